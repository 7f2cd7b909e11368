"""Exact neighbours by lgi and by its peers, and draws. A peer returns its own tables, and builds no list of edges."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import torch
from torch import Tensor

from lgi.geometry.manifold import ProductManifold
from lgi.geometry.sampling.neighbors import sample_neighbors
from lgi.nn.knn import knn, knn_graph
from lgi.pipeline.timing import peers
from lgi.pipeline.timing.features import generated
from lgi.pipeline.timing.features.entries import Trial, Work
from lgi.pipeline.timing.inputs import clustered

_DRAWS, _TEMPERATURE = 5, 55.0


def _clouds(
    trial: Trial, cloud: int | None, dim: int, k: int, filled: bool, queries: bool
) -> tuple[Tensor, Tensor, int]:
    """Make points and queries as [clouds, points, dim], and say how many neighbours a peer must find for each query."""
    shape = (trial.size // (cloud or trial.size), cloud or trial.size, dim)
    x, y = (torch.from_numpy(generated.points(shape[0] * shape[1], dim, filled=filled, seed=seed)) for seed in (0, 1))
    x, y = x.view(shape).to(trial.device), y.view(shape).to(trial.device)
    return (x, y, k) if queries else (x, x, k + 1)


def by_lgi(trial: Trial, **given: Any) -> Work:
    x, y, _ = _clouds(trial, **given)
    batch = torch.arange(len(x), device=x.device).repeat_interleave(x.shape[1]) if given["cloud"] else None
    if given["queries"]:
        return partial(knn, x.flatten(0, 1), y.flatten(0, 1), given["k"], batch, batch)
    return partial(knn_graph, x.flatten(0, 1), given["k"], batch)


def by_top_k(trial: Trial, **given: Any) -> Work:
    return partial(peers.top_k_nearest, *_clouds(trial, **given))


def by_keops(trial: Trial, **given: Any) -> Work:
    return partial(peers.keops_euclidean_nearest, *_clouds(trial, **given))


def by_pykdtree(trial: Trial, **given: Any) -> Work:
    from pykdtree.kdtree import KDTree

    return _cloud_by_cloud(lambda x, y, k: KDTree(x).query(y, k)[1], *_clouds(trial, **given))


def by_faiss(trial: Trial, **given: Any) -> Work:
    import faiss

    return _cloud_by_cloud(lambda x, y, k: faiss.knn(y, x, k)[1], *_clouds(trial, **given))


def _cloud_by_cloud(search: Callable[..., object], x: Tensor, y: Tensor, k: int) -> Work:
    return lambda: [search(points, queries, k) for points, queries in zip(x.numpy(), y.numpy(), strict=True)]


class _CityBlocks(ProductManifold):
    def distance(self, u: Tensor, v: Tensor) -> Tensor:
        return (u - v).abs().sum(dim=-1)


def draw(
    trial: Trial, backend: str = "auto", cloud: int | None = None, half_equal: bool = False, own_distance: bool = False
) -> Work:
    manifold = (_CityBlocks if own_distance else ProductManifold)("EHS").to(trial.device)
    z, seeds = torch.from_numpy(clustered(trial.size, manifold.tangent_dim)[0]).to(trial.device), count()
    if half_equal:
        z[::2] = 0
    if backend == "textbook":
        return partial(peers.textbook_neighbors, z, manifold, _DRAWS, _TEMPERATURE)
    batch = torch.arange(trial.size, device=z.device) // cloud if cloud else None
    return lambda: sample_neighbors(z, manifold, _DRAWS, _TEMPERATURE, next(seeds), batch, backend)
