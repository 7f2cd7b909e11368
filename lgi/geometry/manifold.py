"""The product manifold, with its learned scales."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from lgi.geometry.formulas import EXPMAPS, product_distance
from lgi.geometry.signature import check_signature

_CURVATURE_SIGNS = {"E": 0.0, "H": -1.0, "S": 1.0}


class ProductManifold(nn.Module):
    """A product of model spaces with the distance sqrt(Σ (α_c d_c)²), where α_c = sigmoid(a_c) is learned.

    Points are given as tangent vectors at the origin, with one slice for each component. A subclass may replace
    `distance`. The sampler then measures every pair with it, which takes quadratic time and linear memory.

    Args:
        signature: One letter per component: E (Euclidean, at most once), H (hyperbolic) or S (spherical).
        dim: The dimension of every component, or a sequence with one for each.
        scale: The initial α of each component, strictly between 0 and 1.
        scale_euclidean: If False, the α of E stays 1, as in the paper's main text. Its appendix learns it.
    """

    fixed: Tensor

    def __init__(
        self, signature: str, dim: int | Sequence[int] = 4, scale: float = 0.5, *, scale_euclidean: bool = True
    ) -> None:
        super().__init__()
        check_signature(signature)
        self.signature = signature
        self.dim = tuple(dim) if isinstance(dim, Sequence) else dim
        if len(self.dims) != len(signature):
            raise ValueError(f"dim must be one number, or one for each component of {signature}; got {dim}")
        if min(self.dims) < 1:
            raise ValueError(f"dim must be at least 1; got {dim}")
        if not 0 < scale < 1:
            raise ValueError(f"scale is a sigmoid, so it must lie strictly between 0 and 1; got {scale}")
        self.initial_scale = scale
        self.scale_logits = nn.Parameter(torch.empty(len(signature)))
        fixed = torch.tensor(
            [float(kind == "E" and not scale_euclidean) for kind in signature]
        )  # so it can be averaged
        self.register_buffer("fixed", fixed, persistent=False)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        nn.init.constant_(self.scale_logits, math.log(self.initial_scale / (1 - self.initial_scale)))

    @property
    def dims(self) -> tuple[int, ...]:
        """The dimension of each component."""
        return self.dim if isinstance(self.dim, tuple) else (self.dim,) * len(self.signature)

    @property
    def tangent_dim(self) -> int:
        """The length of a tangent vector."""
        return sum(self.dims)

    @property
    def scales(self) -> Tensor:
        """The learned scale α of each component."""
        return self.scale_logits.sigmoid().masked_fill(self.fixed > 0, 1)

    @property
    def curvatures(self) -> Tensor:
        """The curvature that each scale implies: 0 for E, -1/α² for H and 1/α² for S."""
        scales = self.scales
        return scales.new_tensor([_CURVATURE_SIGNS[kind] for kind in self.signature]) / scales.square()

    def expmap(self, v: Tensor) -> tuple[Tensor, ...]:
        """Map tangent vectors to points, with one tensor for each component, at unit curvature.

        Points of H and S have one more coordinate than dimensions. Their first is along the axis through the origin.
        """
        return tuple(EXPMAPS[kind](part) for kind, part in zip(self.signature, self.split(v), strict=True))

    def distance(self, u: Tensor, v: Tensor) -> Tensor:
        """The geodesic distance between the points that the tangent vectors `u` and `v` map to.

        Both have the shape [..., tangent_dim] and are broadcast, and the result has the shape [...].
        """
        dtype, device = torch.promote_types(torch.promote_types(u.dtype, v.dtype), torch.float32), u.device
        if u.is_mps:  # Apple's GPUs have no float64.
            u, v = u.cpu(), v.cpu()
        return product_distance(padded(u, self), padded(v, self), self.signature, self.scales).to(dtype).to(device)

    def split(self, v: Tensor) -> tuple[Tensor, ...]:
        """Split tangent vectors into one slice for each component."""
        self._check_length(v)
        return v.split(self.dims, dim=-1)

    def _check_length(self, v: Tensor) -> None:
        if v.shape[-1:] != (self.tangent_dim,):
            raise ValueError(
                f"{self.signature} with dim={self.dim} takes vectors of length {self.tangent_dim}; "
                f"got shape {tuple(v.shape)}"
            )

    def get_extra_state(self) -> Tensor:
        """Save the signature as the signs of its curvatures. As floats, they survive casting or averaging a state."""
        return self.scale_logits.new_tensor([_CURVATURE_SIGNS[kind] for kind in self.signature])

    def set_extra_state(self, state: Tensor) -> None:
        """Do nothing, because loading a state checks the signature and never changes it."""

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *arguments: Any) -> None:
        """Refuse the state of other spaces, whose parameters have the same shapes. Older states name no spaces."""
        signs = state_dict.setdefault(f"{prefix}_extra_state", self.get_extra_state())
        saved = "".join("HES"[1 + (sign > 0.5) - (sign < -0.5)] for sign in signs.tolist())
        if saved == self.signature:
            super()._load_from_state_dict(state_dict, prefix, *arguments)
        else:
            errors = arguments[-1]
            errors.append(f"the state of {prefix[:-1] or 'the manifold'} is for {saved}, but this is {self.signature}")

    def extra_repr(self) -> str:
        return f"{self.signature!r}, dim={self.dim}"


def has_own_distance(manifold: ProductManifold) -> bool:
    """Whether a subclass has replaced `distance`, so that no kernel can stand in for it."""
    return type(manifold).distance is not ProductManifold.distance


def padded(v: Tensor, manifold: ProductManifold) -> Tensor:
    """Give all components of tangent vectors the largest one's dimension. The added zeros change no distance."""
    widest = max(manifold.dims)
    if min(manifold.dims) == widest:
        manifold._check_length(v)
        return v
    return torch.cat([nn.functional.pad(part, (0, widest - part.shape[-1])) for part in manifold.split(v)], dim=-1)
