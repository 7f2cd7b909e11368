"""Exact Euclidean nearest neighbours: the draw at an infinite temperature, where noise only breaks ties.

A group of 16 queries shares the lanes of a vector, and is compared with one point after another. Each lane keeps a
sorted list of its nearest points. In a small graph the group meets every point. In a large one its queries are near
each other, and it skips the blocks of a tree that are too far from all of them.

A list names a point by its ticket: a permutation of the points' numbers that differs for each query. Tickets order
equal distances, so ties fall at random, and the order of the visits changes nothing.
"""

from typing import NamedTuple

import numpy as np
from numba import prange
from numba.cpython.unsafe.numbers import trailing_zeros

from lgi.geometry.kernels.cpu.jit import aligned, kernel, routine, stage
from lgi.geometry.kernels.cpu.lane_math import Lanes, mix
from lgi.geometry.kernels.cpu.lanes import (
    WIDTH,
    bitmask,
    float_bits,
    from_bits,
    full,
    gather_columns,
    lane_numbers,
    least,
    load,
    repeat,
    sqrt,
    store,
    summed,
    where,
)
from lgi.geometry.kernels.cpu.scratch import LEVELS, Scratch
from lgi.geometry.kernels.cpu.tree_build import Forest

LARGEST_K = 64  # an insertion passes over the whole list
UNANSWERED = -2  # in the rows of a group that met too many ties
_MOST_TIES = 512  # no bound excludes a tie, so many equal points would take quadratic time
_POINTS_PER_STEP = 8
_AXES_PER_LOOK = 32  # at whether some points or boxes are still within reach
_FACTORS = (0x9E3779B9, 0x21F0AAAD, 0x735A2D97)
_INVERSES = tuple(pow(factor, -1, 2**32) for factor in _FACTORS)
_NO_TREE = np.empty(0, np.uint32), np.empty(0, np.uint32), np.empty((0, 1, 2, WIDTH), np.float32)
_GROUP = np.dtype(
    [
        # By lane.
        ("queries", np.uint32, WIDTH),
        ("excluded", np.uint32, WIDTH),
        ("salts", np.uint32, 2 * WIDTH),  # two words each, which choose its tickets
        # The lists, with a vector for each rank.
        ("squares", np.float32, LARGEST_K * WIDTH),
        ("tickets", np.uint32, LARGEST_K * WIDTH),
        # By point of the present step.
        ("met", np.float32, _POINTS_PER_STEP * WIDTH),
        # By depth, for the children of each node on the way down.
        ("firsts", np.uint32, WIDTH),
        ("priorities", np.float32, LEVELS * WIDTH),  # infinite once a child needs no visit
        ("gaps", np.float32, LEVELS * WIDTH * WIDTH),  # squared, from each lane to the child's box
    ]
)


class Points(NamedTuple):
    coordinates: np.ndarray
    starts: np.ndarray  # [graphs + 1] each graph's first position, and then the number of points
    order: np.ndarray  # the point at each position


def nearest(
    queries: Points, references: Points, forest: Forest | None, exclude: np.ndarray, k: int, seed: int, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """Find each query's k nearest references in its graph, and their distances, padded with -1 and infinity."""
    shape = (len(exclude), k)
    indices, distances = np.empty(shape, np.int64), np.empty(shape, np.float32)
    tree = _NO_TREE if forest is None else (forest.sizes, forest.firsts, forest.boxes)
    scratch = aligned(threads, dtype=_GROUP), aligned(threads, queries.coordinates.shape[1], WIDTH)
    if forest is not None:  # The kernel reads the references by position, so that a leaf's lie together.
        references = references._replace(coordinates=references.coordinates.take(references.order, axis=0))
    _nearest(*queries, *references, *tree, exclude, np.uint64(seed), indices, distances, *scratch)
    return indices, distances


@kernel
def _nearest(
    queries: np.ndarray,
    query_starts: np.ndarray,
    query_order: np.ndarray,
    points: np.ndarray,
    starts: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    firsts: np.ndarray,
    boxes: np.ndarray,
    exclude: np.ndarray,
    seed: np.uint64,
    indices: np.ndarray,
    distances: np.ndarray,
    groups: np.ndarray,
    by_column: np.ndarray,
) -> None:
    k, graphs = indices.shape[1], len(starts) - 1
    for thread in prange(len(groups)):
        group, columns = groups[thread], by_column[thread]
        for graph in range(graphs):
            for first in range(query_starts[graph], query_starts[graph + 1], WIDTH):
                if first * len(groups) // len(queries) != thread:
                    continue
                members = query_order[first : min(first + WIDTH, query_starts[graph + 1])]
                _start(group, columns, members, queries, exclude, seed, k)
                if len(boxes):
                    ties = _walk(group, columns, points, order, sizes, firsts, boxes, len(sizes) - graphs + graph, k)
                else:
                    ties = _meet(group, columns, points, order, starts[graph], starts[graph + 1], k)
                _finish(group, len(members), ties <= _MOST_TIES or not len(boxes), indices, distances)


@stage
def _start(
    group: Scratch,
    columns: np.ndarray,
    members: np.ndarray,
    queries: np.ndarray,
    exclude: np.ndarray,
    seed: np.uint64,
    k: int,
) -> None:
    """Give each lane a query and an empty list. Spare lanes repeat the last query."""
    for lane in range(WIDTH):
        query = members[min(lane, len(members) - 1)]
        salt = mix(mix(seed, 0), query)
        group.queries[lane], group.excluded[lane] = query, exclude[query]
        group.salts[lane], group.salts[WIDTH + lane] = salt, salt >> np.uint64(32)
    whole = len(columns) // WIDTH * WIDTH
    for axis in range(0, whole, WIDTH):
        gather_columns(queries, axis, group.queries, columns, axis * WIDTH)
    for axis in range(whole, len(columns)):
        for lane in range(WIDTH):
            columns[axis, lane] = queries[group.queries[lane], axis]
    for rank in range(k):
        store(group.squares, rank * WIDTH, full(np.inf))


@stage
def _walk(
    group: Scratch,
    columns: np.ndarray,
    points: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    firsts: np.ndarray,
    boxes: np.ndarray,
    root: int,
    k: int,
) -> int:
    """Meet the leaves that are within some lane's reach, depth first and the nearest child first. Count the ties."""
    leaves, block, depth, ties = len(sizes) - len(boxes), root, -1, 0
    while ties <= _MOST_TIES:
        if block < leaves:
            ties += _meet(
                group, columns, points, order, np.int64(firsts[block]), np.int64(firsts[block]) + sizes[block], k
            )
        else:
            depth += 1
            group.firsts[depth] = firsts[block]
            _measure_children(group, columns, boxes[block - leaves], depth, k)
        block = -1
        while block < 0:
            priorities = load(group.priorities, depth * WIDTH)
            if least(priorities) < np.inf:
                child = trailing_zeros(bitmask(priorities == least(priorities)))
                store(group.priorities, depth * WIDTH, where(lane_numbers() == child, np.inf, priorities))
                if bitmask(load(group.gaps, (depth * WIDTH + child) * WIDTH) <= load(group.squares, (k - 1) * WIDTH)):
                    block = group.firsts[depth] + child
            elif depth == 0:
                return ties
            else:
                depth -= 1
    return ties


@routine
def _measure_children(group: Scratch, columns: np.ndarray, boxes: np.ndarray, depth: int, k: int) -> None:
    """Measure from each lane to each child's box. It rounds as `_measure_points` does, so it is a true lower bound."""
    lasts = load(group.squares, (k - 1) * WIDTH)
    for first in range(0, WIDTH, 4):
        s0 = s1 = s2 = s3 = full(0.0)
        for axis in range(len(boxes)):
            x, at = load(columns, axis * WIDTH), axis * 2 * WIDTH + first
            s0, s1 = _plus_box_gap(s0, x, boxes, at), _plus_box_gap(s1, x, boxes, at + 1)
            s2, s3 = _plus_box_gap(s2, x, boxes, at + 2), _plus_box_gap(s3, x, boxes, at + 3)
            if (axis + 1) % _AXES_PER_LOOK == 0 and not bitmask(min(min(s0, s1), min(s2, s3)) <= lasts):
                break
        sums = (s0, s1, s2, s3)
        for step in range(4):
            child, gaps = depth * WIDTH + first + step, sums[step]
            store(group.gaps, child * WIDTH, gaps)
            group.priorities[child] = summed(gaps) if bitmask(gaps <= lasts) else np.inf


@routine
def _plus_box_gap(total: Lanes, x: Lanes, boxes: np.ndarray, at: int) -> Lanes:
    return _plus_square(total, x - min(max(x, repeat(boxes, at)), repeat(boxes, at + WIDTH)))


@stage
def _meet(
    group: Scratch, columns: np.ndarray, points: np.ndarray, order: np.ndarray, start: int, end: int, k: int
) -> int:
    """Enter the points at these positions in the lists. Return how many tied with the last of a list."""
    ties = 0
    for first in range(start, end, _POINTS_PER_STEP):
        wanted, lasts = 0, load(group.squares, (k - 1) * WIDTH)
        if not _measure_points(group, columns, points, first, end, lasts):
            continue
        for step in range(_POINTS_PER_STEP):
            wanted |= (bitmask(load(group.met, step * WIDTH) <= lasts) != 0) << step
        wanted &= (1 << min(end - first, _POINTS_PER_STEP)) - 1
        while wanted:
            step = trailing_zeros(wanted)
            point, squares = order[np.uint64(first + step)], load(group.met, step * WIDTH)
            ties += bitmask(squares == lasts) != 0
            _insert(group, where(load(group.excluded, 0) == point, np.inf, squares), _tickets(group, point), k)
            wanted &= wanted - 1
    return ties


@routine
def _measure_points(
    group: Scratch, columns: np.ndarray, points: np.ndarray, first: int, end: int, lasts: Lanes
) -> bool:
    """Put the squared distances to eight points in `group.met`. Eight sums at once keep the processor busy.

    Stop and return False once all the sums have passed `lasts`, as they can only grow.
    """
    dim, last = len(columns), end - 1
    p0, p1, p2, p3 = first * dim, min(first + 1, last) * dim, min(first + 2, last) * dim, min(first + 3, last) * dim
    p4, p5 = min(first + 4, last) * dim, min(first + 5, last) * dim
    p6, p7 = min(first + 6, last) * dim, min(first + 7, last) * dim
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = full(0.0)
    for start in range(0, dim, _AXES_PER_LOOK):
        for axis in range(start, min(start + _AXES_PER_LOOK, dim)):
            x = load(columns, axis * WIDTH)
            s0, s1 = _plus_square(s0, x - repeat(points, p0 + axis)), _plus_square(s1, x - repeat(points, p1 + axis))
            s2, s3 = _plus_square(s2, x - repeat(points, p2 + axis)), _plus_square(s3, x - repeat(points, p3 + axis))
            s4, s5 = _plus_square(s4, x - repeat(points, p4 + axis)), _plus_square(s5, x - repeat(points, p5 + axis))
            s6, s7 = _plus_square(s6, x - repeat(points, p6 + axis)), _plus_square(s7, x - repeat(points, p7 + axis))
        if not bitmask(min(min(min(s0, s1), min(s2, s3)), min(min(s4, s5), min(s6, s7))) <= lasts):
            return False
    sums = (s0, s1, s2, s3, s4, s5, s6, s7)
    for step in range(_POINTS_PER_STEP):
        store(group.met, step * WIDTH, sums[step])
    return True


@routine
def _plus_square(total: Lanes, gap: Lanes) -> Lanes:
    return total + gap * gap


@routine
def _insert(group: Scratch, squares: Lanes, tickets: Lanes, k: int) -> None:
    """Insert one point in all 16 lists, without a branch. The bits of squares sort as the squares do."""
    bits = float_bits(squares)
    earlier_bits, earlier_tickets, is_placed = bits, tickets, bits < 0
    for at in range(0, k * WIDTH, WIDTH):
        listed_bits, listed_tickets = float_bits(load(group.squares, at)), load(group.tickets, at)
        goes_before = where(tickets < listed_tickets, bits - 1, bits) < listed_bits
        store(group.squares, at, from_bits(min(listed_bits, max(earlier_bits, bits))))
        store(group.tickets, at, where(is_placed, earlier_tickets, where(goes_before, tickets, listed_tickets)))
        earlier_bits, earlier_tickets, is_placed = listed_bits, listed_tickets, goes_before


@routine
def _tickets(group: Scratch, point: int) -> Lanes:
    x = (load(group.salts, 0) + point) * _FACTORS[0]
    x = (x ^ (x >> 16)) * _FACTORS[1] + load(group.salts, WIDTH)
    return (x ^ (x >> 16)) * _FACTORS[2]


@routine
def _holders(group: Scratch, tickets: Lanes) -> Lanes:
    """Invert `_tickets`."""
    x = tickets * _INVERSES[2]
    x = ((x ^ (x >> 16)) - load(group.salts, WIDTH)) * _INVERSES[1]
    return (x ^ (x >> 16)) * _INVERSES[0] - load(group.salts, 0)


@stage
def _finish(group: Scratch, members: int, answered: bool, indices: np.ndarray, distances: np.ndarray) -> None:
    """Write the lists to their queries' rows."""
    k = indices.shape[1]
    for at in range(0, k * WIDTH, WIDTH):
        store(group.tickets, at, _holders(group, load(group.tickets, at)))
        store(group.squares, at, sqrt(load(group.squares, at)))
    for lane in range(members):
        query = group.queries[lane]
        for rank in range(k):
            slot = np.uint64(rank * WIDTH + lane)
            distances[query, rank] = group.squares[slot]
            indices[query, rank] = np.int64(group.tickets[slot]) if group.squares[slot] < np.inf else -1
        if not answered:
            indices[query, 0] = UNANSWERED
