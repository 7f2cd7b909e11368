"""Exact Gumbel top-k by branch and bound; docs/sampling.md has the argument.

A query keeps the k least of key_j = log E_j + T·d_j, for independent standard exponentials E_j. It guesses its k-th
key, and finds every key below that guess. If they are fewer than k, it walks again with a higher one. So a guess
decides how long the search takes, and not what it finds. Sixteen queries walk together.
"""

from typing import NamedTuple

import numpy as np
from numba import prange
from numba.cpython.unsafe.numbers import trailing_zeros

from lgi.geometry.kernels.cpu.guesses import (
    MOST_WALKS,
    first_guess,
    first_trend,
    measure_spacings,
    raised_guess,
    updated,
)
from lgi.geometry.kernels.cpu.jit import aligned, kernel, routine, stage
from lgi.geometry.kernels.cpu.lane_math import exponentials, mix, uniforms
from lgi.geometry.kernels.cpu.lanes import (
    WIDTH,
    bitmask,
    full,
    gather_columns,
    lane_numbers,
    least,
    load,
    signed_to_float,
    store,
    summed,
)
from lgi.geometry.kernels.cpu.scratch import PAIRS, QUERIES_PER_CHUNK, QUEUE, SCRATCH, VISITS, Scratch
from lgi.geometry.kernels.cpu.shortlist import Shortlist, enter_pairs, keep_draws, set_energies, sort_tags, write_draws
from lgi.geometry.kernels.cpu.tree_build import FEW_POINTS, Forest
from lgi.geometry.kernels.cpu.tree_walk import (
    ROUNDING,
    Law,
    draw_uniforms,
    queue_blocks,
    queue_points,
    raise_floors,
    squared_box_gaps,
)

_SPARE_SLOTS = 48  # of a shortlist beyond 2k; once they are full, it is cut down and the cutoff falls


class Queries(NamedTuple):
    order: np.ndarray  # those to answer, in order; neighbours in it should be near each other
    homes: np.ndarray  # a leaf near each, in that order
    graph: np.ndarray
    exclude: np.ndarray
    flat: np.ndarray
    features: np.ndarray


def search(
    forest: Forest, features: np.ndarray, queries: Queries, law: Law, k: int, threads: int
) -> tuple[np.ndarray, np.ndarray]:
    """The draws and their keys, padded with -1 and infinity. Only the rows in `queries.order` are filled."""
    shape = (len(queries.exclude), k)
    indices, keys = np.empty(shape, np.int64), np.empty(shape, np.float64)
    scratches, by_column = aligned(threads, dtype=SCRATCH), aligned(threads, 2, features.shape[1], WIDTH)
    lists = aligned(threads, 4, (2 * min(k, len(features)) + _SPARE_SLOTS + PAIRS) * WIDTH)
    _search(*forest, features, *queries, *law, indices, keys, scratches, lists, lists.view(np.uint32), by_column)
    return indices, keys


@kernel
def home_leaves(
    height: int,
    first_root: int,
    order: np.ndarray,
    sizes: np.ndarray,
    firsts: np.ndarray,
    salts: np.ndarray,
    leaves: np.ndarray,
    boxes: np.ndarray,
    shares: np.ndarray,
    graph: np.ndarray,
    flat: np.ndarray,
) -> np.ndarray:
    """The leaf that each query reaches by always entering the nearest box."""
    homes = np.empty(len(flat), np.int64)
    for query in range(len(flat)):
        block = first_root + graph[query]
        while block >= len(leaves) and sizes[block]:
            gaps = squared_box_gaps(boxes, block - len(leaves), flat, query * flat.shape[1])
            block = firsts[block] + trailing_zeros(bitmask(gaps == least(gaps)))
        homes[query] = block if sizes[block] else 0
    return homes


@kernel
def _search(  # numba cannot pass tuples of arrays into a parallel loop
    height: int,
    first_root: int,
    order: np.ndarray,
    sizes: np.ndarray,
    firsts: np.ndarray,
    salts: np.ndarray,
    leaves: np.ndarray,
    boxes: np.ndarray,
    shares: np.ndarray,
    features: np.ndarray,
    query_order: np.ndarray,
    homes: np.ndarray,
    graph: np.ndarray,
    exclude: np.ndarray,
    flat: np.ndarray,
    query_features: np.ndarray,
    kinds: np.ndarray,
    scales: np.ndarray,
    dim: int,
    temperature: np.float32,
    squared: bool,
    seed: np.uint64,
    indices: np.ndarray,
    keys: np.ndarray,
    scratches: np.ndarray,
    lists: np.ndarray,
    list_words: np.ndarray,
    by_column: np.ndarray,
) -> None:
    for thread in prange(len(scratches)):
        forest = Forest(height, first_root, order, sizes, firsts, salts, leaves, boxes, shares)
        law = Law(kinds, scales, dim, temperature, squared, seed)
        shortlist = Shortlist(lists[thread, 0], lists[thread, 1], list_words[thread, 2], list_words[thread, 3])
        count = len(query_order)
        chunks = -(-count // QUERIES_PER_CHUNK)
        for chunk in range(np.int64(thread), chunks, len(scratches)):
            start, end = count * chunk // chunks, count * (chunk + 1) // chunks
            queries = Queries(query_order[start:end], homes[start:end], graph, exclude, flat, query_features)
            _search_chunk(
                scratches[thread], forest, features, queries, law, shortlist, by_column[thread], indices, keys
            )


@stage
def _search_chunk(
    scratch: Scratch,
    forest: Forest,
    features: np.ndarray,
    queries: Queries,
    law: Law,
    shortlist: Shortlist,
    by_column: np.ndarray,
    indices: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Answer a chunk of queries. After a walk, those with too few keys keep a lane, and the next take the others."""
    for pair in range(PAIRS):
        scratch.queries[pair % WIDTH] = scratch.pair_points[pair] = 0  # unused lanes are read too
    measure_spacings(scratch, forest.leaves, queries.order, queries.homes, queries.flat, law, by_column)
    k, occupied, upcoming = keys.shape[1], np.int64(0), 0
    # Keys among equal points are noise alone, and would spoil the guesses for other points, as theirs would in turn.
    apart = equal = first_trend(k, len(features))
    while occupied or upcoming < len(queries.order):
        while occupied < WIDTH and upcoming < len(queries.order):
            scratch.places[occupied], scratch.walks[occupied] = upcoming, 0
            spacing = scratch.spacings[upcoming]
            scratch.guesses[occupied] = first_guess(apart if spacing else equal, spacing)
            occupied, upcoming = occupied + 1, upcoming + 1
        _queue_roots(scratch, occupied, forest, queries, law.seed, k)
        _walk(scratch, forest, features, queries, law, shortlist, by_column, indices, keys)
        waiting = np.int64(0)
        for lane in range(occupied):
            query, place, guess = scratch.queries[lane], scratch.places[lane], scratch.guesses[lane]
            spacing = scratch.spacings[place]
            trend = apart if spacing else equal
            if scratch.counts[lane] >= k:
                trend = updated(trend, spacing, keys[query, k - 1])
                apart, equal = (trend, equal) if spacing else (apart, trend)
            elif guess < np.inf:
                scratch.places[waiting], scratch.walks[waiting] = place, scratch.walks[lane] + 1
                scratch.guesses[waiting] = raised_guess(trend, spacing, guess, scratch.walks[waiting])
                waiting += 1
            else:
                for rank in range(scratch.counts[lane], k):
                    indices[query, rank], keys[query, rank] = -1, np.inf
        occupied = waiting


@stage
def _queue_roots(scratch: Scratch, occupied: int, forest: Forest, queries: Queries, seed: np.uint64, k: int) -> None:
    """Start a walk: fill in each lane, and draw the least noise of its whole tree."""
    at, columns = forest.height * QUEUE, queries.flat.shape[1]
    for lane in range(occupied):
        query = np.uint32(queries.order[scratch.places[lane]])
        root, stream = forest.first_root + queries.graph[query], mix(mix(seed, 0), query)
        if forest.sizes[root] <= max(k + 1, FEW_POINTS) or scratch.walks[lane] == MOST_WALKS:
            scratch.guesses[lane] = np.inf
        magnitudes = full(0.0)
        for column in range(0, columns, WIDTH):
            x = load(queries.flat, query * columns + column)
            magnitudes = magnitudes + max(x, 0.0 - x)
        scratch.queries[lane], scratch.streams[lane], scratch.excluded[lane] = query, stream, queries.exclude[query]
        scratch.slacks[lane], scratch.entries[at + lane] = ROUNDING * (1 + summed(magnitudes)), root * WIDTH + lane
        scratch.floors[at + lane], scratch.counts[lane] = least(uniforms(stream)), forest.sizes[root]
    sizes = signed_to_float(load(scratch.counts, 0))
    store(scratch.floors, at, exponentials(load(scratch.floors, at)) * WIDTH / sizes)  # the least of 16 is Exp(1) / 16
    store(scratch.counts, 0, lane_numbers() * 0)
    store(scratch.cutoffs, 0, load(scratch.guesses, 0))
    scratch.heads[forest.height], scratch.ends[forest.height] = at, at + occupied


@routine
def _walk(
    scratch: Scratch,
    forest: Forest,
    features: np.ndarray,
    queries: Queries,
    law: Law,
    shortlist: Shortlist,
    by_column: np.ndarray,
    indices: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Empty the queues, always from the lowest that holds anything, and write each lane's least keys."""
    for column in range(0, features.shape[1], WIDTH):
        gather_columns(queries.features, column, scratch.queries, by_column[0], column * WIDTH)
    level, longest = forest.height, np.int64(0)
    while True:
        cutoffs = load(scratch.cutoffs, 0)
        store(scratch.limits, 0, cutoffs + (max(cutoffs, 0.0 - cutoffs) + 1.0) * ROUNDING)
        while level <= forest.height and (longest + PAIRS) * WIDTH < len(shortlist.points):
            head = np.int64(scratch.heads[level])
            count = min(scratch.ends[level] - head, VISITS if level else PAIRS)
            scratch.heads[level] = head + count
            if count == 0:
                level += 1
            elif level == 0:
                set_energies(scratch, head, count, forest.order, features, by_column, law)
                enter_pairs(scratch, head, count, shortlist)
                longest = np.int64(-least(0.0 - signed_to_float(load(scratch.counts, 0))))
            else:
                draw_uniforms(scratch, head, count, level, forest.sizes, forest.salts)
                level -= 1
                scratch.heads[level] = level * QUEUE
                if level:
                    raise_floors(scratch, head, count, forest.shares, len(forest.leaves))
                    scratch.ends[level] = queue_blocks(scratch, head, count, level * QUEUE, forest, queries.flat, law)
                else:
                    scratch.ends[level] = queue_points(scratch, head, count, forest, queries.flat, law)
        write_draws(scratch, shortlist, sort_tags(scratch, shortlist, longest), indices, keys)
        if level > forest.height:
            return
        keep_draws(scratch, shortlist, indices, keys)
        longest = keys.shape[1]
