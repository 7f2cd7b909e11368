"""A layer that learns where points lie, and aggregates from their nearest neighbours there."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from lgi.geometry.manifold import ProductManifold
from lgi.nn.neighbor_aggregation import NeighborAggregation
from lgi.nn.normalization import Standardize

_GAIN_RATE = 3.0  # Adam's steps are small, and a short training should be able to switch a coordinate on or off.


class LatentConv(nn.Module):
    """A graph convolution that learns its own graph, and that any loss trains.

    It places the points on a product manifold by a linear map of their features. Each point then aggregates messages
    from its k nearest neighbours there, and joins them with its own features. A message and its weight depend on the
    distance that it travels, and so the task's gradient moves the points.

    The layer standardises its input as batch normalisation does: by the batch in training, and by moving averages in
    evaluation. So the features' units do not matter, and evaluation treats each cloud on its own.

    Args:
        in_channels: Features per point.
        out_channels: Outputs per point. No activation follows them.
        k: Neighbours per point. A point gets fewer if its cloud has fewer.
        signature: The components of the manifold, such as "EHS". E is Euclidean, H hyperbolic and S spherical.
        dim: The dimension of every component, or a sequence with one for each.
        manifold: Any `ProductManifold`, or a subclass with its own `distance`. It replaces `signature` and `dim`.

    Shapes: x [N, in_channels], batch [N], pos [N, at most the manifold's dimension] -> [N, out_channels].
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        k: int = 8,
        *,
        signature: str = "E",
        dim: int | Sequence[int] = 8,
        manifold: ProductManifold | None = None,
    ) -> None:
        super().__init__()
        for name, value in (("in_channels", in_channels), ("out_channels", out_channels), ("k", k)):
            if value < 1:
                raise ValueError(f"{name} must be at least 1; got {value}")
        self.in_channels, self.out_channels, self.k = in_channels, out_channels, k
        self.manifold = ProductManifold(signature, dim) if manifold is None else manifold
        tangent_dim = self.manifold.tangent_dim
        self.standardize = Standardize(in_channels)
        self.standardize_pos = Standardize(tangent_dim, isotropic=True)
        self.embed = nn.Sequential(
            nn.Linear(in_channels, tangent_dim, bias=False), Standardize(tangent_dim, isotropic=True)
        )
        self.gain = nn.Parameter(torch.zeros(tangent_dim))
        self.aggregate = NeighborAggregation(in_channels, out_channels, tangent_dim)

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.gain)
        for module in self.modules():
            if module is not self and hasattr(module, "reset_parameters"):
                module.reset_parameters()  # type: ignore[operator]

    def forward(self, x: Tensor, batch: Tensor | None = None, *, pos: Tensor | None = None) -> Tensor:
        """Convolve the clouds that `batch` names. With `pos`, training starts from the nearest neighbours by those."""
        if x.dim() != 2 or x.shape[1] != self.in_channels:
            raise ValueError(f"x must have shape [points, {self.in_channels}]; got {tuple(x.shape)}")
        x = self.standardize(x).to(self.gain.dtype)
        learned = self.embed(x)
        start = learned if pos is None else self.standardize_pos(self._padded(pos, x))
        z = start + _GAIN_RATE * self.gain * learned
        return self.aggregate.nearest(x, z, self.manifold, self.k, batch)

    def _padded(self, pos: Tensor, x: Tensor) -> Tensor:
        tangent_dim = self.manifold.tangent_dim
        if pos.dim() != 2 or pos.shape[0] != x.shape[0] or pos.shape[1] > tangent_dim:
            raise ValueError(
                f"pos must have a row for each of {x.shape[0]} points, and at most the manifold's {tangent_dim} "
                f"columns; got shape {tuple(pos.shape)}"
            )
        return nn.functional.pad(pos, (0, tangent_dim - pos.shape[1]))

    def extra_repr(self) -> str:
        return f"{self.in_channels}, {self.out_channels}, k={self.k}"
