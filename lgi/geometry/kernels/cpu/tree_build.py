"""A forest of 16-ary k-d trees, one per graph.

The shape of a tree follows from its size. Points fill leaves of 16 in order, leaves fill nodes of 16, and so on up to
one root, so only the last leaf or node of a level is short. All trees are as tall as the largest one needs. Leaves and
nodes are both called blocks, and are numbered level by level from the leaves up, so the roots come last.
"""

from typing import NamedTuple

import numpy as np
from numba import prange
from numba.cpython.unsafe.numbers import trailing_zeros

from lgi.geometry.kernels.cpu.jit import aligned, kernel, routine
from lgi.geometry.kernels.cpu.lane_math import mix
from lgi.geometry.kernels.cpu.lanes import WIDTH, bitmask, full, gather_columns, lane_numbers, least, load, store, where

LEVEL_BITS = 4  # log2 of WIDTH
FEW_POINTS = 2 * WIDTH  # a graph of no more is searched whole
MOST_POINTS = 250_000_000  # the search names a point and one of 16 queries in 32 bits
_SPREAD_SAMPLES = 24
_INDEX_MASK = 0xFFFFFFFF


class Forest(NamedTuple):
    height: int  # the level of the roots; leaves are level 1
    first_root: int
    order: np.ndarray  # [points] the point at each position
    sizes: np.ndarray  # [blocks] how many points each holds
    firsts: np.ndarray  # [blocks] a node's first child, or a leaf's first position
    salts: np.ndarray  # [blocks] 64 scrambled bits, from which its noise is hashed
    leaves: np.ndarray  # [leaves, axes, WIDTH] the points' flat coordinates
    boxes: np.ndarray  # [nodes, axes, 2, WIDTH] the children's low and high corners
    shares: np.ndarray  # [nodes, WIDTH] one over each child's size


def build_forest(starts: np.ndarray, flat: np.ndarray, axes: int) -> Forest:
    """Index points that are sorted by graph, on the first `axes` columns of `flat`."""
    if len(flat) > MOST_POINTS:
        raise ValueError(f"the tree backend takes at most {MOST_POINTS:,} points; got {len(flat):,}")
    height, leaves, sizes, firsts, salts = _lay_out(starts)
    nodes, first_root = len(sizes) - leaves, len(sizes) - (len(starts) - 1)
    tables = aligned(leaves, axes, WIDTH), aligned(nodes, axes, 2, WIDTH), aligned(nodes, WIDTH)
    forest = Forest(height, first_root, order_points(starts, flat), sizes, firsts, salts, *tables)
    _fill_blocks(forest.order, sizes, firsts, *tables, flat)
    return forest


@routine
def blocks(count: int, level: int) -> int:
    """How many blocks of this level `count` points fill."""
    return (count + (1 << LEVEL_BITS * level) - 1) >> LEVEL_BITS * level


@routine
def root_level(count: int) -> int:
    level = 2
    while blocks(count, level) > 1:
        level += 1
    return level


@kernel
def _lay_out(starts: np.ndarray) -> tuple[int, int, np.ndarray, np.ndarray, np.ndarray]:
    """The forest's height, its number of leaves, and each block's size, first child and salt."""
    graphs, height = len(starts) - 1, 2
    for graph in range(graphs):
        height = max(height, root_level(starts[graph + 1] - starts[graph]))
    most = starts[graphs] // (WIDTH - 1) + graphs * height
    sizes, firsts, salts = np.empty(most, np.uint32), np.empty(most, np.uint32), np.empty(most, np.uint64)
    block = leaves = child = 0
    for level in range(1, height + 1):
        span = 1 << LEVEL_BITS * level
        for graph in range(graphs):
            count = starts[graph + 1] - starts[graph]
            for index in range(max(blocks(count, level), np.int64(level == height))):  # an empty graph has a root too
                sizes[block], firsts[block] = min(span, count - index * span), child
                salts[block] = mix(np.uint64(0), block)
                child += blocks(np.int64(sizes[block]), level - 1)
                block += 1
        if level == 1:
            leaves, child = block, 0
    return height, leaves, sizes[:block], firsts[:block], salts[:block]


def order_points(starts: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """Halve every range of points along its widest axis, round after round, until each is one leaf."""
    entries = np.arange(len(flat))  # a point's index in the low half, its sort key in the high half
    ranges = _ranges_between(starts[None], FEW_POINTS)
    while len(ranges):
        _split_ranges(ranges, entries, flat)
        ranges = _ranges_between(ranges, 0)
    return entries & _INDEX_MASK


@kernel
def _ranges_between(bounds: np.ndarray, few: int) -> np.ndarray:
    """The start, cut and end of each range between a row's bounds that has more than `few` points and needs a cut."""
    ranges, pending = np.empty((bounds.size, 3), np.int64), 0
    for row in range(len(bounds)):
        for place in range(bounds.shape[1] - 1):
            if bounds[row, place + 1] - bounds[row, place] > few:
                pending = _enqueue(ranges, pending, bounds[row, place], bounds[row, place + 1])
    return ranges[:pending]


@routine
def _enqueue(ranges: np.ndarray, pending: int, start: int, end: int) -> int:
    """Add a range that is more than a leaf, with a cut that leaves whole blocks on its left."""
    if end - start <= WIDTH:
        return pending
    level = root_level(end - start) - 1
    ranges[pending, 0] = start
    ranges[pending, 1] = start + (blocks(end - start, level) // 2 << LEVEL_BITS * level)
    ranges[pending, 2] = end
    return pending + 1


@kernel
def _split_ranges(ranges: np.ndarray, entries: np.ndarray, flat: np.ndarray) -> None:
    bits = flat.view(np.int32)
    for index in prange(len(ranges)):
        start, cut, end = ranges[index, 0], ranges[index, 1], ranges[index, 2]
        _split(entries[start:end], cut - start, flat, bits)


@routine
def _split(entries: np.ndarray, cut: int, flat: np.ndarray, bits: np.ndarray) -> None:
    axis = _widest_axis(entries, flat)
    for position in range(len(entries)):
        point = entries[position] & _INDEX_MASK
        key = np.int64(bits[np.uint64(point), np.uint64(axis)])
        entries[position] = (key ^ (key >> 31 & 0x7FFFFFFF)) << 32 | point  # sorts as the floats do
    _select(entries, cut)


@routine
def _widest_axis(entries: np.ndarray, flat: np.ndarray) -> int:
    """The axis of greatest variance among a few evenly spaced points."""
    columns = flat.shape[1]
    step = max(1, len(entries) // _SPREAD_SAMPLES)
    widest, best = 0, np.float32(1)
    for start in range(0, columns, WIDTH):
        origin = load(flat, (entries[0] & _INDEX_MASK) * columns + start)
        total = squares = full(0.0)
        count = 0
        for position in range(0, len(entries), step):
            offset = load(flat, (entries[position] & _INDEX_MASK) * columns + start) - origin
            total, squares, count = total + offset, squares + offset * offset, count + 1
        narrowness = total * total - squares * count
        if least(narrowness) < best:
            best = least(narrowness)
            widest = start + trailing_zeros(bitmask(narrowness == best))
    return widest


@routine
def _select(entries: np.ndarray, cut: int) -> None:
    """Move the `cut` smallest of distinct entries to the front: quickselect, with no branch in its inner loop."""
    low, high = np.int64(0), np.int64(len(entries))
    while low < cut < high:
        quarter = (high - low) // 4
        a, b, c = low + quarter, (low + high) // 2, high - 1 - quarter
        if (entries[a] < entries[b]) != (entries[b] < entries[c]):
            b = a if (entries[b] < entries[a]) == (entries[a] < entries[c]) else c
        pivot = entries[b]
        entries[b] = entries[high - 1]
        smaller = np.uint64(low)
        for position in range(np.uint64(low), np.uint64(high - 1)):
            entry = entries[position]
            entries[position] = entries[smaller]
            entries[smaller] = entry
            smaller += np.uint64(entry < pivot)
        middle = np.int64(smaller)
        entries[high - 1] = entries[middle]
        entries[middle] = pivot
        if middle < cut:
            low = middle + 1
        else:
            high = middle


@kernel
def _fill_blocks(
    order: np.ndarray,
    sizes: np.ndarray,
    firsts: np.ndarray,
    leaves: np.ndarray,
    boxes: np.ndarray,
    shares: np.ndarray,
    flat: np.ndarray,
) -> None:
    """Store each block's members by column, and find its own box. Unused lanes lie at infinity, out of any reach."""
    axes, columns = leaves.shape[1], flat.shape[1]
    lows, highs = np.empty((len(sizes), columns), np.float32), np.empty((len(sizes), columns), np.float32)
    members, by_column = np.empty(WIDTH, np.int64), np.empty((WIDTH, WIDTH), np.float32)
    for block in range(len(sizes)):
        node, held, member = block - len(leaves), np.int64(0), np.int64(firsts[block]) - 1
        children = 0
        for lane in range(WIDTH):
            if held < sizes[block]:
                member, children = member + 1, children + 1
                held += 1 if node < 0 else np.int64(sizes[member])
            members[lane] = order[member] if node < 0 else member if held else 0
            if node >= 0:
                shares[node, lane] = 1 / sizes[members[lane]]
        for start in range(0, axes, WIDTH):
            for side in range(2):
                table, corners = flat if node < 0 else highs if side else lows, highs if side else lows
                corner = load(table, members[0] * columns + start)
                for lane in range(1, WIDTH):
                    row = load(table, members[lane] * columns + start)
                    corner = max(corner, row) if side else min(corner, row)
                store(corners, block * columns + start, corner)
                if node < 0 and side:
                    continue
                gather_columns(table, start, members, by_column, 0)
                for axis in range(start, min(start + WIDTH, axes)):
                    column = where(lane_numbers() < children, load(by_column, (axis - start) * WIDTH), np.inf)
                    if node < 0:
                        store(leaves, (block * axes + axis) * WIDTH, column)
                    else:
                        store(boxes, ((node * axes + axis) * 2 + side) * WIDTH, column)
