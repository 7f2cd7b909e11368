"""The `tree` backend: branch and bound on the CPU, in near-linear time."""

import numpy as np
import torch
from torch import Tensor

from lgi.geometry.kernels.cpu.jit import aligned, component_kinds
from lgi.geometry.kernels.cpu.lanes import WIDTH
from lgi.geometry.kernels.cpu.nearest import LARGEST_K, UNANSWERED, Points, nearest
from lgi.geometry.kernels.cpu.points import EXTRA_FEATURES, describe_points, rotate, sample_covariance
from lgi.geometry.kernels.cpu.threads import share_threads
from lgi.geometry.kernels.cpu.tree_build import FEW_POINTS, build_forest, order_points
from lgi.geometry.kernels.cpu.tree_search import Queries, home_leaves, search
from lgi.geometry.kernels.cpu.tree_walk import AXES_PER_STEP, Law
from lgi.geometry.sampling.neighbors import LARGEST_TEMPERATURE
from lgi.geometry.sampling.problem import Draws, Problem

_NEGLIGIBLE_ENERGY = 1.5  # in units of T·d
_FEWEST_TO_ROTATE = 400  # points in a graph; with fewer, finding the axes costs more than they save
# Nearest neighbours are found sooner without a tree, up to so many points or queries in a graph, or so many per axis.
_MOST_TO_SCAN, _MOST_TO_SCAN_PER_AXIS = 128, 16


def draw(problem: Problem) -> Draws:
    law = _law(
        problem.signature,
        _array(problem.scales),
        problem.dim,
        problem.temperature.item(),
        problem.squared,
        int(problem.seed),
    )
    references = _array(problem.references)
    queries = references if problem.queries is problem.references else _array(problem.queries)
    drawn = _draw(queries, references, *_starts(problem), _array(problem.exclude), problem.signature, law, problem.k)
    return Draws(*(torch.from_numpy(each) for each in drawn))


def draw_among(
    z: np.ndarray,
    signature: str,
    scales: np.ndarray,
    temperature: float,
    k: int,
    seed: int,
    wanted: np.ndarray | None = None,
    *,
    squared: bool,
    allow_self: bool,
    starts: np.ndarray | None = None,
) -> np.ndarray:
    """The indices that `draw_neighbors` gives, for float32 arrays whose numbers are known to be in range.

    `starts` [graphs + 1] holds each graph's first row of `z`, and then the number of rows. With the mask `wanted`, only
    those rows are sure to be filled.
    """
    law = _law(signature, scales, z.shape[1] // len(signature), min(temperature, LARGEST_TEMPERATURE), squared, seed)
    starts = np.array([0, len(z)]) if starts is None else np.unique(starts)  # an empty graph would shift the noise
    exclude = np.full(len(z), -1) if allow_self else np.arange(len(z))
    return _draw(z, z, starts, starts, exclude, signature, law, k, wanted)[0]


def nearest_among(z: Tensor, k: int, graphs: Tensor | None, *, allow_self: bool) -> Tensor:
    """Find the Euclidean nearest neighbours [N, k] of float32 points that are sorted by graph."""
    starts = None if graphs is None else _starts_of(_array(graphs))
    law = ("E", np.ones(1, np.float32), LARGEST_TEMPERATURE)
    return torch.from_numpy(draw_among(_array(z), *law, k, 0, squared=False, allow_self=allow_self, starts=starts))


def _law(signature: str, scales: np.ndarray, dim: int, temperature: float, squared: bool, seed: int) -> Law:
    return Law(component_kinds(signature), scales, dim, np.float32(temperature), squared, np.uint64(seed))


def _draw(
    queries: np.ndarray,
    references: np.ndarray,
    query_starts: np.ndarray,
    starts: np.ndarray,
    exclude: np.ndarray,
    signature: str,
    law: Law,
    k: int,
    wanted: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    if len(references) == 0:
        return np.full((len(queries), k), -1), np.full((len(queries), k), np.inf)
    if signature != "E" or law.temperature < np.float32(LARGEST_TEMPERATURE) or k > LARGEST_K:
        return _sample(queries, references, query_starts, starts, exclude, signature, law, k, wanted)
    indices, distances = _find_nearest(queries, references, query_starts, starts, exclude, k, int(law.seed))
    keys = distances * np.float64(law.temperature * law.scales[0] ** (1 + law.squared))
    if law.squared:
        keys *= distances
    if (left := indices[:, 0] == UNANSWERED).any():
        drawn, drawn_keys = _sample(queries, references, query_starts, starts, exclude, signature, law, k, left)
        indices[left], keys[left] = drawn[left], drawn_keys[left]
    return indices, keys


def _find_nearest(
    queries: np.ndarray,
    references: np.ndarray,
    query_starts: np.ndarray,
    starts: np.ndarray,
    exclude: np.ndarray,
    k: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    threads, most_to_scan = share_threads(), max(_MOST_TO_SCAN, _MOST_TO_SCAN_PER_AXIS * references.shape[1])
    if np.minimum(starts[1:] - starts[:-1], query_starts[1:] - query_starts[:-1]).max() <= most_to_scan:
        forest, order, query_order = None, np.arange(len(references)), np.arange(len(queries))
    else:
        forest = build_forest(starts, _in_whole_vectors(references), references.shape[1])
        order = forest.order
        query_order = order if queries is references else order_points(query_starts, _in_whole_vectors(queries))
    sets = Points(queries, query_starts, query_order), Points(references, starts, order)
    return nearest(*sets, forest, exclude, k, seed, threads)


def _in_whole_vectors(z: np.ndarray) -> np.ndarray:
    if z.shape[1] % WIDTH == 0:
        return z
    padded = np.zeros((len(z), _round_up(z.shape[1])), np.float32)  # `np.pad` takes three times as long.
    padded[:, : z.shape[1]] = z
    return padded


def _sample(
    queries: np.ndarray,
    references: np.ndarray,
    query_starts: np.ndarray,
    starts: np.ndarray,
    exclude: np.ndarray,
    signature: str,
    law: Law,
    k: int,
    wanted: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Draw at any temperature, for all queries or for those that the mask `wanted` marks."""
    threads, graph = share_threads(), np.arange(len(starts) - 1).repeat(query_starts[1:] - query_starts[:-1])
    features, flat = _describe(references, signature, law)
    width = references.shape[1] + signature.count("S")
    largest = (starts[1:] - starts[:-1]).max()
    axes, useful = None, width if largest > FEW_POINTS else 1  # graphs that are searched whole need no bounds
    if largest > _FEWEST_TO_ROTATE:
        axes, useful = _principal_axes(flat, width, law)
        rotate(flat, axes)
    forest = build_forest(starts, flat, _round_up(useful, AXES_PER_STEP))
    if queries is references:
        query_features, order = features, forest.order
        homes = np.arange(len(forest.leaves)).repeat(forest.sizes[: len(forest.leaves)])
    else:
        query_features, flat = _describe(queries, signature, law)
        if axes is not None:
            rotate(flat, axes)
        homes = home_leaves(*forest, graph, flat)
        order = homes.argsort(kind="stable")
        homes = homes[order]
    if wanted is not None:
        order, homes = order[wanted[order]], homes[wanted[order]]
    return search(forest, features, Queries(order, homes, graph, exclude, flat, query_features), law, k, threads)


def _array(tensor: Tensor) -> np.ndarray:
    return np.ascontiguousarray(tensor.numpy(force=True))


def _round_up(count: int, step: int = WIDTH) -> int:
    return -(-count // step) * step


def _describe(z: np.ndarray, signature: str, law: Law) -> tuple[np.ndarray, np.ndarray]:
    features = aligned(_round_up(len(z)), _round_up(z.shape[1] + sum(EXTRA_FEATURES[kind] for kind in signature)))
    flat = aligned(len(features), _round_up(z.shape[1] + signature.count("S")))
    describe_points(z, law.kinds, law.scales, features, flat)
    return features[: len(z)], flat[: len(z)]


def _principal_axes(flat: np.ndarray, width: int, law: Law) -> tuple[np.ndarray, int]:
    """A rotation of the first `width` columns after which boxes fit the points closely, and how many axes to read.

    Leaving an axis out only loosens the bounds. The matrix has zero columns up to a whole number of vectors.
    """
    variances, vectors = np.linalg.eigh(sample_covariance(flat, width))
    lost = np.sqrt(2 * np.abs(variances).cumsum())
    axes = np.zeros((width, flat.shape[1]), np.float32)
    axes[:, :width] = vectors[:, ::-1]
    return axes, max(1, int((lost * law.temperature > _NEGLIGIBLE_ENERGY).sum()))


def _starts_of(graphs: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], (graphs[1:] != graphs[:-1]).nonzero()[0] + 1, [len(graphs)]])


def _starts(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Find where each graph starts, and where the last one ends, among the queries and among the references."""
    if problem.query_graphs is None or problem.reference_graphs is None:
        return np.array([0, len(problem.queries)]), np.array([0, len(problem.references)])
    of_queries, of_references = _array(problem.query_graphs), _array(problem.reference_graphs)
    if problem.query_graphs is problem.reference_graphs:
        starts = _starts_of(of_queries)
        return starts, starts
    names = np.union1d(
        _array(problem.query_graphs.unique_consecutive()), _array(problem.reference_graphs.unique_consecutive())
    )
    query_starts, starts = (
        np.append(graphs.searchsorted(names), len(graphs)) for graphs in (of_queries, of_references)
    )
    return query_starts, starts
