"""Samplers to measure ours against, written for speed in the way that their libraries invite.

They take distances from inner products, which is fastest and loses float32's accuracy far out in H.
"""

from itertools import product
from typing import Any

import torch
from scipy.spatial import cKDTree
from torch import Tensor

from lgi.geometry.manifold import ProductManifold

_CLIP = 1e-6
_PAIRS_PER_BLOCK = {"cpu": 1 << 20, "cuda": 1 << 26}  # on a CPU, the fastest of 2^17 to 2^22


def textbook_squared_distances(left: list[Tensor], right: list[Tensor], manifold: ProductManifold) -> Tensor:
    """Compute squared distances between points as `manifold.expmap` gives them. Shapes broadcast as in `@`."""
    total = None
    for kind, scale, x, y in zip(manifold.signature, manifold.scales, left, right, strict=True):
        if kind == "E":
            squared = (x.square().sum(-1, keepdim=True) + y.square().sum(-1).unsqueeze(-2) - 2 * x @ y.mT).clamp_min(
                _CLIP
            )
        elif kind == "H":
            cosh = (_lorentz_dual(x) @ y.mT).clamp_min(1 + _CLIP)
            squared = (cosh + (cosh * cosh - 1).sqrt()).log().square()  # torch's acosh is not vectorised
        else:
            squared = (x @ y.mT).clamp(_CLIP - 1, 1 - _CLIP).acos().square()
        total = squared * scale**2 if total is None else torch.addcmul(total, squared, scale**2)
    assert total is not None
    return total


def _lorentz_dual(x: Tensor) -> Tensor:
    return torch.cat([x[..., :1], -x[..., 1:]], dim=-1)


@torch.no_grad()
def gumbel_top_k(log_p: Tensor, k: int, first_row: int = 0) -> Tensor:
    scores = torch.rand_like(log_p).log_().neg_().log_().neg_().add_(log_p)
    scores.diagonal(first_row).fill_(-torch.inf)
    return scores.topk(k).indices


@torch.no_grad()
def textbook_neighbors(z: Tensor, manifold: ProductManifold, k: int, temperature: float | Tensor) -> Tensor:
    points, step = list(manifold.expmap(z)), max(1, _PAIRS_PER_BLOCK[z.device.type] // len(z))
    neighbors = z.new_empty(len(z), k, dtype=torch.int64)
    for row in range(0, len(z), step):
        squared = textbook_squared_distances([part[row : row + step] for part in points], points, manifold)
        neighbors[row : row + step] = gumbel_top_k(squared.sqrt_().mul_(-temperature), k, row)
    return neighbors


@torch.no_grad()
def keops_nearest(z: Tensor, manifold: ProductManifold, k: int) -> Tensor:
    """Find the k nearest in the product manifold, with no noise."""
    from lgi.geometry.sampling.keops import LazyTensor  # That module imports KeOps quietly.

    terms: list[Any] = []
    for kind, scale, points in zip(manifold.signature, manifold.scales, manifold.expmap(z), strict=True):
        x = LazyTensor((_lorentz_dual(points) if kind == "H" else points).contiguous(), axis=0)
        y = LazyTensor(points.contiguous(), axis=1)
        if kind == "E":
            squared = x.sqdist(y)
        elif kind == "H":
            cosh = 1 + ((x | y) - 1).relu()
            squared = (cosh + (cosh.square() - 1).sqrt()).log().square()
        else:
            squared = (x | y).clamp(-1, 1).acos().square()
        terms.append(squared * LazyTensor(scale.square().reshape(1)))
    return sum(terms[1:], terms[0]).argKmin(k + 1, dim=1)[:, 1:]


@torch.no_grad()
def top_k_nearest(x: Tensor, y: Tensor, k: int) -> Tensor:
    """Find the k Euclidean nearest of `x` for each of `y`, both as [clouds, points, dim], in blocks of all pairs."""
    rows = max(1, _PAIRS_PER_BLOCK[x.device.type] // x.shape[1])
    clouds = max(1, rows // y.shape[1])
    # Kept as a list of small tensors, the results would stop glibc from reusing the blocks' memory.
    nearest = x.new_empty(*y.shape[:2], k, dtype=torch.int64)
    for cloud, row in product(range(0, len(x), clouds), range(0, y.shape[1], rows)):
        block = slice(cloud, cloud + clouds), slice(row, row + rows)
        nearest[block] = torch.cdist(y[block], x[block[0]]).topk(k, largest=False).indices
    return nearest


@torch.no_grad()
def keops_euclidean_nearest(x: Tensor, y: Tensor, k: int) -> Tensor:
    """Find what `top_k_nearest` finds, by KeOps."""
    from lgi.geometry.sampling.keops import LazyTensor

    return LazyTensor(y[:, :, None]).sqdist(LazyTensor(x[:, None])).argKmin(k, dim=2)


def brute_force_nearest(z: Tensor, k: int) -> Tensor:
    """Find the k nearest tangent vectors in Euclidean distance, with no noise, from all pairs."""
    from sklearn.neighbors import NearestNeighbors

    points = z.numpy()
    search = NearestNeighbors(n_neighbors=k + 1, algorithm="brute").fit(points)
    return torch.from_numpy(search.kneighbors(points, return_distance=False)[:, 1:])


def kd_tree_nearest(z: Tensor, k: int) -> Tensor:
    """Find the k nearest tangent vectors in Euclidean distance, with no noise."""
    points = z.numpy()
    return torch.from_numpy(cKDTree(points).query(points, k + 1, workers=torch.get_num_threads())[1][:, 1:])
