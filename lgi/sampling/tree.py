"""The `tree` backend: branch and bound on the CPU, in near-linear time."""

import numpy as np
import torch
from torch import Tensor

from lgi.kernels.jit import component_kinds, share_threads
from lgi.kernels.lanes import WIDTH
from lgi.kernels.points import EXTRA_FEATURES, describe_points, rotate, sample_covariance
from lgi.kernels.tree_build import build_forest
from lgi.kernels.tree_search import Law, Queries, search
from lgi.sampling.neighbors import LARGEST_TEMPERATURE
from lgi.sampling.problem import Draws, Problem

_NEGLIGIBLE_ENERGY = 0.25  # in units of T·d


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
    drawn = _draw(queries, references, *_graphs(problem), _array(problem.exclude), problem.signature, law, problem.k)
    return Draws(*(torch.from_numpy(each).to(problem.queries.device) for each in drawn))


def draw_among(
    z: np.ndarray,
    signature: str,
    scales: np.ndarray,
    temperature: float,
    k: int,
    seed: int,
    *,
    squared: bool,
    allow_self: bool,
    starts: np.ndarray | None = None,
) -> np.ndarray:
    """The indices that `draw_neighbors` gives, for float32 arrays whose numbers are known to be in range.

    `starts` [graphs + 1] holds each graph's first row of `z`, and then the number of rows.
    """
    law = _law(signature, scales, z.shape[1] // len(signature), min(temperature, LARGEST_TEMPERATURE), squared, seed)
    starts = np.array([0, len(z)]) if starts is None else starts
    graph = np.arange(len(starts) - 1).repeat(np.diff(starts))
    exclude = np.full(len(z), -1) if allow_self else np.arange(len(z))
    return _draw(z, z, starts, graph, exclude, signature, law, k)[0]


def _law(signature: str, scales: np.ndarray, dim: int, temperature: float, squared: bool, seed: int) -> Law:
    return Law(component_kinds(signature), scales, dim, np.float32(temperature), squared, np.uint64(seed))


def _draw(
    queries: np.ndarray,
    references: np.ndarray,
    starts: np.ndarray,
    graph: np.ndarray,
    exclude: np.ndarray,
    signature: str,
    law: Law,
    k: int,
) -> tuple[np.ndarray, np.ndarray]:
    threads = share_threads()
    features, flat = _describe(references, signature, law)
    axes, useful = _principal_axes(flat, law)
    flat = _rotated(flat, axes)
    forest = build_forest(starts, flat, useful, features)
    if queries is references:
        order = forest.order
    else:
        order = np.arange(len(queries))
        features, flat = _describe(queries, signature, law)
        flat = _rotated(flat, axes)
    return search(forest, Queries(order, graph, exclude, flat, features), law, k, threads)


def _array(tensor: Tensor) -> np.ndarray:
    return np.ascontiguousarray(tensor.numpy(force=True))


def _describe(z: np.ndarray, signature: str, law: Law) -> tuple[np.ndarray, np.ndarray]:
    features = np.zeros((len(z), len(signature) * (law.dim + EXTRA_FEATURES)), np.float32)
    flat = np.empty((len(z), z.shape[1] + signature.count("S")), np.float32)
    describe_points(z, law.kinds, law.scales, features, flat)
    return features, flat


def _principal_axes(flat: np.ndarray, law: Law) -> tuple[np.ndarray, int]:
    """A rotation after which boxes fit the points closely, and how many of its axes are worth reading.

    Leaving an axis out only loosens the bounds. The matrix has zero columns up to a whole number of vectors.
    """
    variances, vectors = np.linalg.eigh(sample_covariance(flat))
    lost = np.sqrt(2 * np.abs(variances).cumsum())
    useful = max(1, int((lost * law.temperature > _NEGLIGIBLE_ENERGY).sum()))
    axes = np.zeros((len(vectors), -(-len(vectors) // WIDTH) * WIDTH), np.float32)
    axes[:, : len(vectors)] = vectors[:, ::-1]
    return axes, useful


def _rotated(flat: np.ndarray, axes: np.ndarray) -> np.ndarray:
    rotated = np.empty((len(flat), axes.shape[1]), np.float32)
    rotate(flat, axes, rotated)
    return rotated


def _graphs(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Where each graph's references start, and each query's graph, with graphs numbered from zero."""
    if problem.query_graphs is None or problem.reference_graphs is None:
        return np.array([0, len(problem.references)]), np.zeros(len(problem.queries), np.int64)
    query_graphs, reference_graphs = _array(problem.query_graphs), _array(problem.reference_graphs)
    names = np.union1d(query_graphs, reference_graphs)
    return np.append(np.searchsorted(reference_graphs, names), len(reference_graphs)), names.searchsorted(query_graphs)
