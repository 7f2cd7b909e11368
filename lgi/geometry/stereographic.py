"""The κ-stereographic model of a space of constant curvature (Bachmann, Bécigneul and Ganea 2020)."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

_TINY = 1e-12  # keeps a norm's gradient finite at the origin
# Where the chart ends in float32: artanh is infinite at the ball's rim, and tan at the sphere's far pole.
_RIM, _POLE = 1 - 1e-5, math.pi / 2 - 0.02


class Stereographic(nn.Module):
    """A space of kind E, H or S whose curvature is learned and keeps its sign. Coordinates lie along `dim`."""

    def __init__(self, kind: str, magnitude: float = 1.0, dim: int = -1) -> None:
        super().__init__()
        self.kind, self.dim = kind, dim
        self.raw = None if kind == "E" else nn.Parameter(torch.tensor(math.log(math.expm1(magnitude))))

    @property
    def curvature(self) -> Tensor:
        return torch.zeros(()) if self.raw is None else softplus(self.raw) * (1 if self.kind == "S" else -1)

    def exp0(self, v: Tensor) -> Tensor:
        return v if self.raw is None else v * self.exp0_factor(self.inner(v, v))

    def log0(self, x: Tensor) -> Tensor:
        if self.raw is None:
            return x
        length = self._length(self.inner(x, x))
        return x * ((length.atan() if self.kind == "S" else length.clamp_max(_RIM).atanh()) / length)

    def exp0_factor(self, squared_norms: Tensor) -> Tensor:
        """What `exp0` multiplies a vector by."""
        if self.raw is None:
            return torch.ones_like(squared_norms)
        length = self._length(squared_norms)
        return (length.clamp_max(_POLE).tan() if self.kind == "S" else length.tanh().clamp_max(_RIM)) / length

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        """Möbius addition, x ⊕ y."""
        if self.raw is None:
            return x + y
        xy, xx, yy = (self.curvature * self.inner(*pair) for pair in ((x, y), (x, x), (y, y)))
        divisor = (1 - 2 * xy + xx * yy).clamp_min(_TINY)
        return x * ((1 - 2 * xy - yy) / divisor) + y * ((1 + xx) / divisor)

    def inner(self, x: Tensor, y: Tensor) -> Tensor:
        return (x * y).sum(self.dim, keepdim=True)

    def _length(self, squared_norms: Tensor) -> Tensor:
        return (self.curvature.abs() * squared_norms + _TINY).sqrt()
