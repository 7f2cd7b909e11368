"""The `tree` backend: branch and bound on the CPU, in near-linear time."""

import numpy as np
import torch
from torch import Tensor

from lgi.kernels.jit import component_kinds, share_threads
from lgi.kernels.lanes import WIDTH
from lgi.kernels.points import EXTRA_FEATURES, describe_points, rotate, sample_covariance
from lgi.kernels.tree_build import build_forest
from lgi.kernels.tree_search import Law, Queries, search
from lgi.sampling.problem import Draws, Problem

_NEGLIGIBLE_ENERGY = 0.25  # in units of T·d


def draw(problem: Problem) -> Draws:
    threads = share_threads()
    law = Law(
        component_kinds(problem.signature),
        _array(problem.scales),
        problem.dim,
        np.float32(problem.temperature.item()),
        problem.squared,
        np.uint64(int(problem.seed)),
    )
    features, flat = _describe(problem.references, problem.signature, law)
    axes, useful = _principal_axes(flat, law)
    flat = _rotated(flat, axes)
    starts, graph = _graphs(problem)
    forest = build_forest(starts, flat, useful, features)
    if problem.queries is problem.references:
        order = forest.order
    else:
        order = np.arange(len(problem.queries))
        features, flat = _describe(problem.queries, problem.signature, law)
        flat = _rotated(flat, axes)
    queries = Queries(order, graph, _array(problem.exclude), flat, features)
    indices, keys = search(forest, queries, law, problem.k, threads)
    return Draws(
        torch.from_numpy(indices).to(problem.queries.device), torch.from_numpy(keys).to(problem.queries.device)
    )


def _array(tensor: Tensor) -> np.ndarray:
    return np.ascontiguousarray(tensor.numpy(force=True))


def _describe(z: Tensor, signature: str, law: Law) -> tuple[np.ndarray, np.ndarray]:
    features = np.zeros((len(z), len(signature) * (law.dim + EXTRA_FEATURES)), np.float32)
    flat = np.empty((len(z), z.shape[1] + signature.count("S")), np.float32)
    describe_points(_array(z), law.kinds, law.scales, features, flat)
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
