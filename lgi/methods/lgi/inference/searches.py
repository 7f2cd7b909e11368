"""The nearest stored rows of new rows.

A few rows are measured against all stored rows, as loading a fast search takes seconds. Where that leaves a tie for the
last place, the fast search decides, so that the neighbours are the same either way.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logit

from lgi.data.prepared.matrices import Matrix
from lgi.methods.lgi.members.constants import BLOCK_ROWS
from lgi.methods.lgi.members.feature_space import find_nearest

_FEW_PAIRS = 500_000
_TIE = 1e-6


class Nearest(NamedTuple):
    distances: np.ndarray  # [rows, count], ascending
    places: np.ndarray  # [rows, count]; -1 once the stored rows run out


def nearest_on_manifold(
    z: np.ndarray, bank: np.ndarray | None, count: int, signature: str, scales: np.ndarray
) -> Nearest:
    """Search among the tangent vectors of `bank`, or else the other rows of `z`, by the product's distance."""
    if bank is not None and len(z) * len(bank) <= _FEW_PAIRS and count < len(bank):
        parts = zip(signature, *(np.split(each, len(signature), axis=1) for each in (z, bank)), scales, strict=True)
        squares = sum(np.square(scale * _distances(kind, u, v.astype(np.float64))) for kind, u, v, scale in parts)
        if found := _least(np.sqrt(squares), count):
            return found
    return _by_sampler(z, bank, count, signature, scales)


def nearest_by_features(points: Matrix, references: Matrix, count: int) -> Nearest:
    """Search among the points of a `FeatureSpace`."""
    if points.shape[0] * references.shape[0] <= _FEW_PAIRS and count < references.shape[0]:
        if isinstance(points, np.ndarray):
            distances = _gaps(points, np.asarray(references))
        else:
            distances = np.maximum(1 - (points @ references.T).toarray(), 0)
        if found := _least(distances, count):
            return found
    return Nearest(*find_nearest(points, references, count))


def _least(distances: np.ndarray, count: int) -> Nearest | None:
    """Take each row's least distances, or return None if some row's last one ties with the next."""
    places = np.sort(distances.argpartition(count, axis=1)[:, : count + 1], axis=1)
    places = np.take_along_axis(places, np.take_along_axis(distances, places, 1).argsort(axis=1, kind="stable"), 1)
    least = np.take_along_axis(distances, places, 1)
    is_clear = least[:, -2] < (1 - _TIE) * least[:, -1]
    return Nearest(least[:, :-1], places[:, :-1]) if is_clear.all() else None


def _distances(kind: str, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The distance of each pair of tangent vectors in one model space, as `lgi.geometry.formulas` defines it."""
    if kind == "E":
        return _gaps(u, v)
    a, b = (np.linalg.norm(each, axis=1, keepdims=True).clip(1e-300) for each in (u, v))
    if kind == "H":
        angular = np.sinh(a) * np.sinh(b.T) * np.square(_gaps(u / a, v / b)) / 4
        return 2 * np.arcsinh(np.sqrt(np.square(np.sinh((a - b.T) / 2)) + angular))
    x, y = (np.hstack([np.cos(r), np.sin(r) * each / r]) for each, r in ((u, a), (v, b)))
    return 2 * np.arctan2(_gaps(x, y), _gaps(x, -y))


def _gaps(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The Euclidean distance of each pair, summed axis by axis, as the matrix product form would cancel."""
    return np.sqrt(sum(np.square(left[:, None] - right) for left, right in zip(u.T, v.T.copy(), strict=True)))


def _by_sampler(z: np.ndarray, bank: np.ndarray | None, count: int, signature: str, scales: np.ndarray) -> Nearest:
    import torch

    from lgi.geometry.manifold import ProductManifold
    from lgi.geometry.sampling.neighbors import LARGEST_TEMPERATURE, draw_neighbors, require_samplable

    manifold = ProductManifold(signature, z.shape[1] // len(signature)).double().requires_grad_(False)
    manifold.scale_logits.copy_(torch.tensor(logit(scales)))
    rows, stored, temperature = (
        torch.tensor(z),
        torch.tensor(z if bank is None else bank),
        torch.tensor(LARGEST_TEMPERATURE),
    )
    require_samplable(rows, manifold, temperature)
    others = None if bank is None else stored.float()
    places = draw_neighbors(rows, manifold, count, temperature, 0, None, "auto", bank=others).indices
    blocks = zip(rows.split(BLOCK_ROWS), places.split(BLOCK_ROWS), strict=True)
    distances = torch.cat([manifold.distance(block[:, None], stored[found]) for block, found in blocks])
    return Nearest(distances.numpy(), places.numpy())
