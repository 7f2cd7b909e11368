"""Exact nearest neighbours, with the arguments and results of PyG's functions of the same names."""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from lgi.errors import unknown
from lgi.geometry.sampling.neighbors import is_traced, largest_coordinate, nearest_neighbors

_FLOWS = ("source_to_target", "target_to_source")
_HARMLESS_EXPONENT = 10  # Points within 2^±10 of unit size are searched as they are.


def knn(
    x: Tensor,
    y: Tensor,
    k: int,
    batch_x: Tensor | None = None,
    batch_y: Tensor | None = None,
    cosine: bool = False,
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Tensor:
    """Find the k nearest points of `x` for each point of `y`, exactly.

    Args:
        x, y: Points [N, F] and [M, F].
        k: Neighbours per point. A point gets fewer if its cloud in `x` has fewer.
        batch_x, batch_y: The cloud of each point, in any order. Neighbours are of the same cloud.
        cosine: Use the cosine distance in place of the Euclidean one.
        num_workers, batch_size: As in PyG, and without effect. The search uses torch's threads.

    Returns:
        int64 [2, pairs], with the points of `y` in row 0, ascending, and their neighbours in row 1, nearest first.
    """
    if batch_x is None and batch_y is not None:
        batch_x = batch_y.new_zeros(len(x))
    if batch_y is None and batch_x is not None:
        batch_y = batch_x.new_zeros(len(y))
    search = _operator if is_traced(x) else _search
    return search(y.detach(), k, batch_y, x.detach(), batch_x, cosine, allow_self=True, neighbors_first=False)


def knn_graph(
    x: Tensor,
    k: int,
    batch: Tensor | None = None,
    loop: bool = False,
    flow: str = "source_to_target",
    cosine: bool = False,
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Tensor:
    """Join each point to its k nearest others, exactly.

    Args:
        x: Points [N, F].
        k: Neighbours per point. A point gets fewer if its cloud has fewer.
        batch: The cloud of each point, in any order. Edges stay inside a cloud.
        loop: Let a point be its own neighbour.
        flow: With "source_to_target" the neighbours are in row 0, and with "target_to_source" in row 1.
        cosine, num_workers, batch_size: As in `knn`.

    Returns:
        int64 [2, edges], in the order of the points, and for each with its nearest neighbour first.
    """
    if flow not in _FLOWS:
        raise unknown("flow", flow, _FLOWS)
    search = _operator if is_traced(x) else _search
    return search(x.detach(), k, batch, None, None, cosine, allow_self=loop, neighbors_first=flow == "source_to_target")


def _search(
    points: Tensor,
    k: int,
    batch: Tensor | None,
    bank: Tensor | None,
    bank_batch: Tensor | None,
    cosine: bool,
    *,
    allow_self: bool,
    neighbors_first: bool,
) -> Tensor:
    """Pair the points with their nearest neighbours, among themselves or in a bank."""
    if bank is None:
        (points,) = _unit_sized(points, cosine=cosine)
    else:
        bank, points = _unit_sized(bank, points, cosine=cosine)
    neighbors = nearest_neighbors(points, k, batch, allow_self=allow_self, bank=bank, bank_batch=bank_batch)
    return _pairs(neighbors, neighbors_first=neighbors_first)


# Only traced code calls this, as its first call spends seconds on importing torch's compiler.
_operator = torch.library.custom_op("lgi::nearest_pairs", _search, mutates_args=(), tags=(torch.Tag.cudagraph_unsafe,))


@_operator.register_fake
def _shape_of_pairs(points: Tensor, *_: Any, **__: Any) -> Tensor:
    return points.new_empty(2, torch.library.get_ctx().new_dynamic_size(), dtype=torch.int64)


def _pairs(neighbors: Tensor, *, neighbors_first: bool) -> Tensor:
    """List the pairs [2, pairs] of a row and its neighbours, without the padding."""
    # On a few hundred points, these steps in torch would take longer than the search.
    library: Any = np if neighbors.is_cpu else torch
    found = neighbors.numpy() if neighbors.is_cpu else neighbors
    rows = library.broadcast_to(library.arange(len(found), device=found.device)[:, None], found.shape)
    pairs = library.stack([found, rows] if neighbors_first else [rows, found]).reshape(2, -1)
    if len(found) and found[:, -1].min() < 0:
        pairs = pairs[:, found.ravel() >= 0]
    return torch.as_tensor(pairs, device=neighbors.device).contiguous()


def _unit_sized(*sets: Tensor, cosine: bool) -> list[Tensor]:
    """Convert sets of points to float32 of about unit size, with the same neighbours."""
    points = [each.unsqueeze(1) if each.dim() == 1 else each for each in sets]
    if any(each.dim() != 2 or each.shape[1] != points[0].shape[1] for each in points):
        shapes = " and ".join(str(tuple(each.shape)) for each in sets)
        raise ValueError(f"points must have the shapes [N, F] and [M, F]; got {shapes}")
    if any(each.dtype != torch.float32 for each in points) and not points[0].is_mps:  # which has no float64
        points = [each.double() for each in points]
        if not cosine and len(points[0]):  # float32 would lose small gaps between large coordinates.
            points = [each - points[0].mean(dim=0) for each in points]
    sizes = [largest_coordinate(each) for each in points]
    if not all(map(math.isfinite, sizes)):
        raise ValueError("points must be finite")
    if abs(exponent := math.frexp(max(sizes))[1]) > _HARMLESS_EXPONENT:
        points = [each * 2.0 ** -max(exponent, -120) for each in points]  # A power of two rounds nothing.
    return [(normalize(each, eps=1e-30) if cosine else each).float() for each in points]
