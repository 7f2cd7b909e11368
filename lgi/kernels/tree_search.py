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
_GUESS_MARGIN = 2.0
_GUESS_MEMORY = 0.2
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


class Seeker(NamedTuple):
    """One query, in its own graph's tree."""

    flat: np.ndarray
    features: np.ndarray
    exclude: int
    stream: np.uint64
    slack: np.float32  # how far rounding may have moved its flat coordinates
    members: np.ndarray  # the tree's points, in order
    first_leaf: int


class Scratch(NamedTuple):
    """One thread's working memory."""

    level_starts: np.ndarray  # the first node of each level of the tree
    bounds: np.ndarray  # by level, for the children of the block that the walk is in
    noises: np.ndarray
    leaf_uniforms: np.ndarray  # by leaf of the present node
    leaf_bounds: np.ndarray
    key_parts: np.ndarray
    best: np.ndarray
    best_keys: np.ndarray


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
        k = indices.shape[1]
        scratch = Scratch(
            np.empty(_LEVELS, np.int64),
            np.empty((_LEVELS, WIDTH), np.float32),
            np.empty((_LEVELS, WIDTH), np.float32),
            np.empty((WIDTH, WIDTH), np.float32),
            np.empty(WIDTH, np.float32),
            np.empty((2, WIDTH), np.float32),
            np.empty(k, np.int64),
            np.empty(k, np.float64),
        )
        for turn in range(np.int64(thread) * _QUERIES_PER_TURN, len(query_order), threads * _QUERIES_PER_TURN):
            _answer_turn(forest, queries, law, query_order[turn : turn + _QUERIES_PER_TURN], scratch, indices, keys)


@routine
def _answer_turn(
    forest: Forest,
    queries: Queries,
    law: Law,
    turn: np.ndarray,
    scratch: Scratch,
    indices: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Close queries have like k-th keys, so each starts from a guess at its own. One too low costs a second walk."""
    mean, spread = np.inf, 1.0
    for query in turn:
        guess = np.float32(mean + _GUESS_MARGIN * spread)
        while True:
            _answer(forest, queries, law, query, guess, scratch)
            if guess == np.inf or _limit(scratch) < guess:
                break
            guess = np.float32(np.inf)
        for rank in range(indices.shape[1]):
            indices[query, rank], keys[query, rank] = scratch.best[rank], scratch.best_keys[rank]
        worst = keys[query, -1]
        if max(mean, worst) == np.inf:
            mean = worst
        else:
            spread += _GUESS_MEMORY * (abs(worst - mean) - spread)
            mean += _GUESS_MEMORY * (worst - mean)


@routine
def _answer(forest: Forest, queries: Queries, law: Law, query: int, limit: np.float32, scratch: Scratch) -> None:
    for rank in range(len(scratch.best)):
        scratch.best[rank], scratch.best_keys[rank] = -1, np.inf
    graph, flat = queries.graph[query], queries.flat[query]
    start, count = forest.starts[graph], forest.starts[graph + 1] - forest.starts[graph]
    slack = np.float32(_ROUNDING)
    for axis in range(len(flat)):
        slack += np.float32(_ROUNDING) * abs(flat[axis])
    scratch.level_starts[2] = forest.first_node[graph]
    for level in range(2, root_level(count)):
        scratch.level_starts[level + 1] = scratch.level_starts[level] + blocks(count, level)
    if count:
        stream = mix(mix(law.seed, 0), query)
        members, exclude = forest.order[start : start + count], queries.exclude[query]
        seeker = Seeker(flat, queries.features[query], exclude, stream, slack, members, forest.first_leaf[graph])
        _walk(forest, seeker, law, scratch, limit)


@routine
def _walk(forest: Forest, seeker: Seeker, law: Law, scratch: Scratch, limit: np.float32) -> None:
    """Depth first, always into the child with the least bound."""
    count = len(seeker.members)
    level = top = root_level(count)
    block = np.int64(0)
    noise = np.float32(least(exponentials(uniforms(seeker.stream))) * WIDTH / count)  # the least of 16 is Exp(1) / 16
    while True:
        bounds = _bound_children(forest, seeker, law, scratch, level, block, noise)
        if level == 2:
            limit = _search_leaves(forest, seeker, law, scratch, block, bounds, limit)
            bounds = full(np.inf)
        while not least(bounds) < limit:
            if level == top:
                return
            level, block = level + 1, block >> LEVEL_BITS
            bounds = load(scratch.bounds, level * WIDTH)
        lane = _least_lane(bounds)
        store(scratch.bounds, level * WIDTH, where(lane_numbers() == lane, np.inf, bounds))
        noise = scratch.noises[level, lane]
        level, block = level - 1, block * WIDTH + lane


@routine
def _bound_children(
    forest: Forest, seeker: Seeker, law: Law, scratch: Scratch, level: int, block: int, noise: np.float32
) -> Lanes:
    """Draw the least noise in each child of a block whose least is `noise`, and bound each child's keys."""
    span = 1 << LEVEL_BITS * (level - 1)
    size = min(len(seeker.members) - block * WIDTH * span, WIDTH * span)
    last = blocks(size, level - 1) - 1
    shares = where(
        lane_numbers() == last, np.float32(1) / np.float32(size - last * span), np.float32(1) / np.float32(span)
    )
    noises = noise + exponentials(_child_uniforms(seeker.stream, level, block, size)) * shares
    store(scratch.noises, level * WIDTH, noises)
    axes = forest.flat.shape[1]
    gaps = _squared_box_gaps(forest.boxes, (scratch.level_starts[level] + block) * axes * 2 * WIDTH, seeker.flat, axes)
    return where(last < lane_numbers(), np.inf, log_floor(noises) + _least_energy(gaps, seeker.slack, law))


@routine
def _search_leaves(
    forest: Forest, seeker: Seeker, law: Law, scratch: Scratch, node: int, bounds: Lanes, limit: np.float32
) -> np.float32:
    """Screen a node's leaves in a loop with no branch to mispredict, then settle the hopeful ones, best first."""
    while least(bounds) < limit:
        # Until there is a limit, take one leaf at a time.
        chosen = bounds < limit if limit < np.inf else bounds == least(bounds)
        bounds, pending = where(chosen, np.inf, bounds), bitmask(chosen)
        if pending & (pending - 1):  # several
            pending = _near_enough(forest, seeker, law, scratch, node, pending, limit)
        store(scratch.leaf_bounds, 0, full(np.inf))
        while pending:
            lane = trailing_zeros(pending)
            pending &= pending - 1
            scratch.leaf_bounds[lane] = _screen_leaf(forest, seeker, law, scratch, node * WIDTH + lane)
        leaf_bounds = load(scratch.leaf_bounds, 0)
        while least(leaf_bounds) < limit:
            lane = _least_lane(leaf_bounds)
            leaf_bounds = where(lane_numbers() == lane, np.inf, leaf_bounds)
            limit = _settle_leaf(forest, seeker, law, scratch, node * WIDTH + lane, limit)
    return limit


@routine
def _near_enough(
    forest: Forest, seeker: Seeker, law: Law, scratch: Scratch, node: int, leaves: int, limit: np.float32
) -> int:
    """Those of `leaves` that are still hopeful with their nearest point in place of their box. This draws no noise."""
    axes, pending = forest.flat.shape[1], leaves
    while pending:
        lane = trailing_zeros(pending)
        pending &= pending - 1
        at = (seeker.first_leaf + node * WIDTH + lane) * axes * WIDTH
        scratch.leaf_bounds[lane] = least(squared_gaps(forest.flat, at, seeker.flat, 0, axes))
    energies = _least_energy(load(scratch.leaf_bounds, 0), seeker.slack, law)
    return leaves & bitmask(log_floor(load(scratch.noises, 2 * WIDTH)) + energies < limit)


@routine
def _screen_leaf(forest: Forest, seeker: Seeker, law: Law, scratch: Scratch, leaf: int) -> np.float32:
    """A bound on the leaf's keys from its points' own noise and flat coordinates."""
    axes, lane = forest.flat.shape[1], leaf & WIDTH - 1
    u = _child_uniforms(seeker.stream, 1, leaf, min(len(seeker.members) - leaf * WIDTH, WIDTH))
    store(scratch.leaf_uniforms, lane * WIDTH, u)
    gaps = squared_gaps(forest.flat, (seeker.first_leaf + leaf) * axes * WIDTH, seeker.flat, 0, axes)
    # u never exceeds the exponential made from it.
    return least(log_floor(repeat(scratch.noises, 2 * WIDTH + lane) + u) + _least_energy(gaps, seeker.slack, law))


@routine
def _settle_leaf(
    forest: Forest, seeker: Seeker, law: Law, scratch: Scratch, leaf: int, limit: np.float32
) -> np.float32:
    """Offer the leaf's points by their exact keys, and return the new limit."""
    at, lane = (seeker.first_leaf + leaf) * forest.features.shape[1] * WIDTH, leaf & WIDTH - 1
    squared = squared_distances(forest.features, at, seeker.features, law.kinds, law.scales, law.dim)
    energy = (squared if law.squared else sqrt(squared)) * law.temperature
    log_noise = log(repeat(scratch.noises, 2 * WIDTH + lane) + exponentials(load(scratch.leaf_uniforms, lane * WIDTH)))
    store(scratch.key_parts, 0, energy)
    store(scratch.key_parts, WIDTH, log_noise)
    hopeful = bitmask(energy + log_noise < limit) & (1 << min(len(seeker.members) - leaf * WIDTH, WIDTH)) - 1
    while hopeful:
        member = np.uint64(trailing_zeros(hopeful))
        hopeful &= hopeful - 1
        point = seeker.members[np.uint64(leaf * WIDTH) + member]
        # Added in float64, so that noise still orders equal distances at any temperature.
        key = np.float64(scratch.key_parts[0, member]) + np.float64(scratch.key_parts[1, member])
        _offer(scratch.best, scratch.best_keys, point, np.inf if point == seeker.exclude else key)
    return min(limit, _limit(scratch))


@routine
def _limit(scratch: Scratch) -> np.float32:
    worst = scratch.best_keys[len(scratch.best) - 1]
    return np.float32(worst + (abs(worst) + 1) * _ROUNDING)


@routine
def _least_lane(values: Lanes) -> int:
    return trailing_zeros(bitmask(values == least(values)))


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
    """Insert into the sorted list, by exchanges that need no branch."""
    for rank in range(len(best)):
        held = best_keys[rank]
        exchange = (best[rank] ^ point) & -np.int64(key < held)
        best[rank] ^= exchange
        point ^= exchange
        best_keys[rank], key = min(held, key), max(held, key)
