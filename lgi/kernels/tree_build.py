"""A forest of 16-ary k-d trees, one per graph.

The shape of a tree follows from its size. Points fill leaves of 16 in order, leaves fill nodes of 16, and so on up to
one root, so only the last leaf or node of a level is short. A node stores its children's boxes by column.
"""

from typing import NamedTuple

import numpy as np
import torch
from numba import prange
from numba.cpython.unsafe.numbers import trailing_zeros

from lgi.kernels.jit import kernel, routine
from lgi.kernels.lane_math import Lanes
from lgi.kernels.lanes import WIDTH, bitmask, full, lane_numbers, least, load, where

LEVEL_BITS = 4  # log2 of WIDTH
_SPREAD_SAMPLES = 24
_INDEX_MASK = 0xFFFFFFFF


class Forest(NamedTuple):
    starts: np.ndarray  # [graphs + 1] each graph's first position
    first_leaf: np.ndarray  # [graphs + 1]
    first_node: np.ndarray  # [graphs + 1] a tree's nodes are stored level by level, lowest first
    order: np.ndarray  # [points] the point at each position
    flat: np.ndarray  # [leaves, axes, WIDTH]
    features: np.ndarray  # [leaves, features, WIDTH]
    boxes: np.ndarray  # [nodes, axes, 2, WIDTH] low and high corners


def build_forest(starts: np.ndarray, flat: np.ndarray, axes: int, features: np.ndarray) -> Forest:
    """Index points that are sorted by graph, on the first `axes` columns of `flat`."""
    first_leaf, first_node = _count_blocks(starts)
    forest = Forest(
        starts,
        first_leaf,
        first_node,
        _order_points(starts, flat),
        _aligned(first_leaf[-1], axes, WIDTH),
        _aligned(first_leaf[-1], features.shape[1], WIDTH),
        _aligned(first_node[-1], axes, 2, WIDTH),
    )
    _fill_leaves(starts, first_leaf, forest.order, flat, forest.flat)
    _fill_leaves(starts, first_leaf, forest.order, features, forest.features)
    forest.boxes.fill(0)  # unused lanes are read, and a stray subnormal would be slow
    _fill_boxes(starts, first_leaf, first_node, forest.flat, forest.boxes)
    return forest


def _aligned(*shape: int) -> np.ndarray:
    """An array that starts on a cache line, so that no vector straddles two."""
    return torch.empty(*map(int, shape), dtype=torch.float32, device="cpu").numpy()


@routine
def blocks(count: int, level: int) -> int:
    """How many blocks of this level `count` points fill. Leaves are level 1."""
    return (count + (1 << LEVEL_BITS * level) - 1) >> LEVEL_BITS * level


@routine
def root_level(count: int) -> int:
    level = 2
    while blocks(count, level) > 1:
        level += 1
    return level


@kernel
def _count_blocks(starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first_leaf, first_node = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.int64)
    for graph in range(len(starts) - 1):
        count = starts[graph + 1] - starts[graph]
        first_leaf[graph + 1] = first_leaf[graph] + blocks(count, 1)
        first_node[graph + 1] = first_node[graph]
        for level in range(2, root_level(count) + 1):
            first_node[graph + 1] += blocks(count, level)
    return first_leaf, first_node


@kernel
def _order_points(starts: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """Halve every range of points along its widest axis, round after round, until each is one leaf."""
    entries = np.arange(len(flat))  # a point's index in the low half, its sort key in the high half
    ranges = np.empty((len(flat) // WIDTH + len(starts), 3), np.int64)  # start, cut, end
    halves = np.empty_like(ranges)
    pending = 0
    for graph in range(len(starts) - 1):
        pending = _enqueue(ranges, pending, starts[graph], starts[graph + 1])
    while pending:
        _split_ranges(ranges[:pending], entries, flat)
        count, pending = pending, 0
        for index in range(count):
            pending = _enqueue(halves, pending, ranges[index, 0], ranges[index, 1])
            pending = _enqueue(halves, pending, ranges[index, 1], ranges[index, 2])
        ranges, halves = halves, ranges
    for position in range(len(entries)):
        entries[position] &= _INDEX_MASK
    return entries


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
def _fill_leaves(
    starts: np.ndarray, first_leaf: np.ndarray, order: np.ndarray, table: np.ndarray, leaves: np.ndarray
) -> None:
    for leaf in prange(len(leaves)):
        start, end = _leaf_range(starts, first_leaf, np.int64(leaf))
        _copy_by_column(table, order[start:end], leaves[leaf])


@routine
def _leaf_range(starts: np.ndarray, first_leaf: np.ndarray, leaf: int) -> tuple[int, int]:
    """A leaf's first position and the end of its graph, which bisection finds."""
    graph, beyond = 0, len(starts) - 1
    while beyond - graph > 1:
        middle = (graph + beyond) // 2
        graph, beyond = (middle, beyond) if first_leaf[middle] <= leaf else (graph, middle)
    return starts[graph] + (leaf - first_leaf[graph]) * WIDTH, starts[graph + 1]


@kernel
def _fill_boxes(
    starts: np.ndarray, first_leaf: np.ndarray, first_node: np.ndarray, leaves: np.ndarray, boxes: np.ndarray
) -> None:
    for graph in range(len(starts) - 1):
        for index in range(first_leaf[graph + 1] - first_leaf[graph]):
            for axis in range(leaves.shape[1]):
                column = load(leaves[first_leaf[graph] + index], axis * WIDTH)
                _set_box(boxes[first_node[graph] + index // WIDTH, axis], index % WIDTH, column, column)
        _enclose_nodes(boxes[first_node[graph] : first_node[graph + 1]], starts[graph + 1] - starts[graph])


@routine
def _copy_by_column(table: np.ndarray, members: np.ndarray, leaf: np.ndarray) -> None:
    for lane in range(WIDTH):
        row = table[members[min(lane, len(members) - 1)]]  # a short leaf repeats its last point
        for column in range(len(leaf)):
            leaf[column, lane] = row[column]


@routine
def _set_box(corners: np.ndarray, lane: int, lows: Lanes, highs: Lanes) -> None:
    corners[0, lane] = least(lows)
    corners[1, lane] = -least(0.0 - highs)


@routine
def _enclose_nodes(boxes: np.ndarray, count: int) -> None:
    """Give each node above the lowest level of one tree the boxes of its children."""
    below = 0
    for level in range(2, root_level(count)):
        above = below + blocks(count, level)
        for node in range(blocks(count, level)):
            used = lane_numbers() < blocks(count, level - 1) - node * WIDTH
            for axis in range(boxes.shape[1]):
                lows = where(used, load(boxes[below + node, axis], 0), np.inf)
                highs = where(used, load(boxes[below + node, axis], WIDTH), -np.inf)
                _set_box(boxes[above + node // WIDTH, axis], node % WIDTH, lows, highs)
        below = above
