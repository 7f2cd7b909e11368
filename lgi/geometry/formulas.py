"""Maps and distances of the unit-curvature model spaces, on tangent vectors at the origin (last axis).

Every `where` guards the argument of the branch that it discards, as a NaN there would reach the gradient.
"""

from itertools import groupby

import torch
from torch import Tensor
from torch.linalg import vector_norm

_SERIES_BELOW = 1e-4
_RADIUS_OF_ORIGIN = 1e-10
_LOGARITHMS_ABOVE = 300.0  # exp(a + b) overflows float64 at 709


def safe_sqrt(x: Tensor) -> Tensor:
    """The square root, with value and slope 0 where x <= 0."""
    vanishes = x <= 0
    return x.masked_fill(vanishes, 1).sqrt().masked_fill(vanishes, 0)


def _length(v: Tensor) -> Tensor:
    """The norm, whose derivatives of every order are 0 at the origin. Torch's own has NaN as its second."""
    return safe_sqrt(v.square().sum(dim=-1))


def _radius(v: Tensor) -> Tensor:
    """The norm, for a formula that is even in it. Just off zero, such a formula has its right second derivative."""
    squares = v.square().sum(dim=-1)
    return torch.where(squares > 0, squares, squares + _RADIUS_OF_ORIGIN**2).sqrt()


def _damped_sinhc(r: Tensor) -> Tensor:
    """exp(-r) sinh(r) / r, which neither overflows nor divides by zero."""
    large = r.clamp_min(_SERIES_BELOW)
    return torch.where(r < _SERIES_BELOW, 1 - r + r * r * (2 - r) / 3, -torch.expm1(-2 * large) / (2 * large))


def euclidean_expmap(v: Tensor) -> Tensor:
    return v


def hyperbolic_expmap(v: Tensor) -> Tensor:
    """(cosh r, sinh r · v / r) on the hyperboloid, with r = |v|."""
    r = vector_norm(v, dim=-1, keepdim=True)
    return torch.cat([r.cosh(), r.exp() * _damped_sinhc(r) * v], dim=-1)


def spherical_expmap(v: Tensor) -> Tensor:
    """(cos r, sin r · v / r) on the unit sphere, with r = |v|."""
    r = _radius(v)[..., None]
    return torch.cat([r.cos(), torch.sinc(r / torch.pi) * v], dim=-1)


def euclidean_distance(u: Tensor, v: Tensor) -> Tensor:
    return _length(u - v)


def hyperbolic_distance(u: Tensor, v: Tensor) -> Tensor:
    """The distance in H, from the tangent vectors' norms a, b and directions p, q.

    It solves sinh²(d/2) = sinh²((a-b)/2) + sinh a · sinh b · |p-q|² / 4.
    """
    a, b = _radius(u), _radius(v)
    gap = a - b

    p, q = u / a.clamp_min(1)[..., None], v / b.clamp_min(1)[..., None]
    chord = p - q
    # Far out, sinh a · sinh b would blow the rounding of parallel directions up into a distance.
    chord = chord.masked_fill(chord.abs() <= 2 * torch.finfo(u.dtype).eps * p.abs(), 0)
    # Both are a·b·|p-q|². The first needs no direction, so its gradient is right at the origin.
    spread = torch.where(torch.minimum(a, b) < 1, (u - v).square().sum(-1) - gap * gap, a * b * chord.square().sum(-1))
    angular = _damped_sinhc(a) * _damped_sinhc(b) * spread

    far = torch.maximum(a, b) > _LOGARITHMS_ABOVE
    squared_sinh = (gap.masked_fill(far, 0) / 2).sinh().square() + (a + b).masked_fill(far, 0).exp() * angular / 4
    radial = angular <= 0
    log_angular = a + b + angular.masked_fill(radial, 1).log()
    far_distance = torch.where(radial, gap.abs(), torch.logaddexp(gap.abs(), log_angular))
    return torch.where(far, far_distance, 2 * safe_sqrt(squared_sinh).asinh())


def spherical_distance(u: Tensor, v: Tensor) -> Tensor:
    """2 atan2(|x-y|, |x+y|) of the points x, y on the sphere, which is accurate at both ends of the range."""
    x, y = spherical_expmap(u), spherical_expmap(v)
    return 2 * torch.atan2(_length(x - y), _length(x + y))


EXPMAPS = {"E": euclidean_expmap, "H": hyperbolic_expmap, "S": spherical_expmap}
DISTANCES = {"E": euclidean_distance, "H": hyperbolic_distance, "S": spherical_distance}


def product_distance(u: Tensor, v: Tensor, signature: str, scales: Tensor) -> Tensor:
    """sqrt(Σ (α_c d_c)²) in float64, where each component takes an equal slice of the last axis."""
    # Adjacent components of one kind share a call, as a GPU's time goes into launching these small kernels.
    kinds, counts = zip(*[(kind, len(list(same))) for kind, same in groupby(signature)], strict=True)
    # At norm r, H magnifies the rounding of a direction by exp(r), so float32 arithmetic would not do.
    left, right = (each.double().unflatten(-1, (len(signature), -1)).split(counts, dim=-2) for each in (u, v))
    distances = torch.cat([DISTANCES[kind](a, b) for kind, a, b in zip(kinds, left, right, strict=True)], dim=-1)
    return _length(distances * scales.to(distances.device))
