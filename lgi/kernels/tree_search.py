"""Exact Gumbel top-k by branch and bound; docs/sampling.md has the argument.

A query keeps the k least of key_j = log E_j + T·d_j, for independent standard exponentials E_j. The noise is drawn
from the root down: each block knows the least E inside it, and is skipped if even that E, at the distance of the
block's box, could not beat the k-th best key. All noise is a hash of (seed, query, block), so neither the order of
visits nor the number of threads changes the result.
"""

from typing import NamedTuple

import numpy as np
from numba import prange
from numba.cpython.unsafe.numbers import trailing_zeros

from lgi.kernels.jit import kernel, routine
from lgi.kernels.lane_math import Lanes, exponentials, log, log_floor, mix, uniforms
from lgi.kernels.lanes import WIDTH, bitmask, full, lane_numbers, least, load, repeat, sqrt, store, where
from lgi.kernels.points import squared_distances, squared_gaps
from lgi.kernels.tree_build import LEVEL_BITS, Forest, blocks, root_level

_LEVELS = 10  # enough for 2^32 points
_QUERIES_PER_TURN = 64
_ROUNDING = 2e-6  # the relative error that a float32 bound is allowed


class Queries(NamedTuple):
    order: np.ndarray  # the order in which to answer them; neighbours in it should share leaves
    graph: np.ndarray
    exclude: np.ndarray
    flat: np.ndarray
    features: np.ndarray


class Law(NamedTuple):
    kinds: np.ndarray
    scales: np.ndarray
    dim: int
    temperature: np.float32
    squared: bool
    seed: np.uint64


def search(forest: Forest, queries: Queries, law: Law, k: int, threads: int) -> tuple[np.ndarray, np.ndarray]:
    """Each query's draws and their keys, padded with -1 and infinity."""
    shape = (len(queries.order), k)
    indices, keys = np.empty(shape, np.int64), np.empty(shape, np.float64)
    _search(*forest, *queries, *law, indices, keys, threads)
    return indices, keys


@kernel
def _search(  # numba cannot pass tuples of arrays into a parallel loop
    starts: np.ndarray,
    first_leaf: np.ndarray,
    first_node: np.ndarray,
    order: np.ndarray,
    leaf_flat: np.ndarray,
    leaf_features: np.ndarray,
    boxes: np.ndarray,
    query_order: np.ndarray,
    graph: np.ndarray,
    exclude: np.ndarray,
    flat: np.ndarray,
    features: np.ndarray,
    kinds: np.ndarray,
    scales: np.ndarray,
    dim: int,
    temperature: np.float32,
    squared: bool,
    seed: np.uint64,
    indices: np.ndarray,
    keys: np.ndarray,
    threads: int,
) -> None:
    for thread in prange(threads):
        forest = Forest(starts, first_leaf, first_node, order, leaf_flat, leaf_features, boxes)
        queries = Queries(query_order, graph, exclude, flat, features)
        law = Law(kinds, scales, dim, temperature, squared, seed)
        scratch = np.empty((3, _LEVELS, WIDTH), np.float32)
        path = np.empty(_LEVELS, np.int64)
        best = np.empty(indices.shape[1], np.int64)
        best_keys = np.empty(indices.shape[1], np.float64)
        for turn in range(np.int64(thread) * _QUERIES_PER_TURN, len(query_order), threads * _QUERIES_PER_TURN):
            for query in query_order[turn : turn + _QUERIES_PER_TURN]:
                _answer(forest, queries, law, query, scratch, path, best, best_keys)
                for rank in range(len(best)):
                    indices[query, rank], keys[query, rank] = best[rank], best_keys[rank]


@routine
def _answer(
    forest: Forest,
    queries: Queries,
    law: Law,
    query: int,
    scratch: np.ndarray,
    level_starts: np.ndarray,
    best: np.ndarray,
    best_keys: np.ndarray,
) -> None:
    """Walk one tree depth first, always into the child with the least bound."""
    for rank in range(len(best)):
        best[rank], best_keys[rank] = -1, np.inf
    graph = queries.graph[query]
    start, count = forest.starts[graph], forest.starts[graph + 1] - forest.starts[graph]
    if count == 0:
        return
    top = root_level(count)
    level_starts[2] = forest.first_node[graph]
    for level in range(2, top):
        level_starts[level + 1] = level_starts[level] + blocks(count, level)

    flat, features, exclude = queries.flat[query], queries.features[query], queries.exclude[query]
    axes, first_leaf = forest.flat.shape[1], forest.first_leaf[graph]
    slack = np.float32(_ROUNDING)
    for axis in range(axes):
        slack += np.float32(_ROUNDING) * abs(flat[axis])
    bounds, noises, exact = scratch[0], scratch[1], scratch[2]
    stream = mix(mix(law.seed, 0), query)
    limit = np.float32(np.inf)

    level, block = top, 0
    noise = np.float32(least(exponentials(uniforms(stream))) * WIDTH / count)  # the least of 16 is Exp(1) / 16
    while True:
        size = min(count - (block << LEVEL_BITS * level), 1 << LEVEL_BITS * level)
        u = _child_uniforms(stream, level, block, size)
        span = 1 << LEVEL_BITS * (level - 1)
        used = lane_numbers() < blocks(size, level - 1)
        last = blocks(size, level - 1) - 1
        shares = where(lane_numbers() == last, np.float32(1) / np.float32(size - last * span), np.float32(1) / np.float32(span))
        child_noises = noise + exponentials(u) * shares
        gaps = _squared_box_gaps(forest.boxes, (level_starts[level] + block) * axes * 2 * WIDTH, flat, axes)
        child_bounds = where(used, log_floor(child_noises) + _least_energy(gaps, slack, law), np.inf)
        store(noises, level * WIDTH, child_noises)

        while True:
            bound = least(child_bounds)
            if not bound < limit:
                if level == top:
                    return
                level, block = level + 1, block >> LEVEL_BITS
                child_bounds = load(bounds, level * WIDTH)
                continue
            lane = trailing_zeros(bitmask(child_bounds == bound))
            child_bounds = where(lane_numbers() == lane, np.inf, child_bounds)
            child, noise = block * WIDTH + lane, noises[level, lane]
            if level > 2:
                store(bounds, level * WIDTH, child_bounds)
                level, block = level - 1, child
                break

            members = min(count - child * WIDTH, WIDTH)
            leaf = first_leaf + child
            u = _child_uniforms(stream, 1, child, members)
            gaps = squared_gaps(forest.flat, leaf * axes * WIDTH, flat, 0, axes)
            # u never exceeds the exponential made from it.
            hopeful = bitmask(log_floor(noise + u) + _least_energy(gaps, slack, law) < limit) & (1 << members) - 1
            if hopeful:
                at = leaf * forest.features.shape[1] * WIDTH
                squared = squared_distances(forest.features, at, features, law.kinds, law.scales, law.dim)
                energy = (squared if law.squared else sqrt(squared)) * law.temperature
                log_noise = log(noise + exponentials(u))
                store(exact, 0, energy)
                store(exact, WIDTH, log_noise)
                hopeful &= bitmask(energy + log_noise < limit)
                while hopeful:
                    member = trailing_zeros(hopeful)
                    hopeful &= hopeful - 1
                    point = forest.order[start + child * WIDTH + member]
                    if point != exclude:
                        # Added in float64, so that noise still orders equal distances at any temperature.
                        _offer(best, best_keys, point, np.float64(exact[0, member]) + np.float64(exact[1, member]))
                worst = best_keys[len(best) - 1]
                limit = np.float32(worst + (abs(worst) + 1) * _ROUNDING)


@routine
def _child_uniforms(stream: np.uint64, level: int, block: int, size: int) -> Lanes:
    """A uniform number for each child of a block of `size` points; zero for the one that holds the least noise."""
    name = (block * _LEVELS + level) * 2
    holder = np.int64((mix(stream, name) >> np.uint64(32)) * np.uint64(size) >> np.uint64(32))
    return where(lane_numbers() == holder >> LEVEL_BITS * (level - 1), 0.0, uniforms(mix(stream, name + 1)))


@routine
def _squared_box_gaps(boxes: np.ndarray, at: int, point: np.ndarray, axes: int) -> Lanes:
    total = full(0.0)
    for axis in range(axes):
        x = repeat(point, axis)
        gap = min(max(x, load(boxes, at + 2 * axis * WIDTH)), load(boxes, at + (2 * axis + 1) * WIDTH)) - x
        total = total + gap * gap
    return total


@routine
def _least_energy(squared_gap: Lanes, slack: np.float32, law: Law) -> Lanes:
    distance = max(sqrt(squared_gap) * (1 - _ROUNDING) - slack, 0.0)
    return (distance * distance if law.squared else distance) * law.temperature


@routine
def _offer(best: np.ndarray, best_keys: np.ndarray, point: int, key: float) -> None:
    rank = len(best) - 1
    if key < best_keys[rank]:
        while rank > 0 and key < best_keys[rank - 1]:
            best[rank], best_keys[rank] = best[rank - 1], best_keys[rank - 1]
            rank -= 1
        best[rank], best_keys[rank] = point, key
