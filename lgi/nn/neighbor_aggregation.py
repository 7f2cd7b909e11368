"""Messages from each point's neighbours, which depend on where those lie."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from lgi.geometry.edges import edge_lengths
from lgi.geometry.manifold import ProductManifold
from lgi.geometry.sampling.neighbors import sample_neighbors
from lgi.nn.normalization import RunningMean

_KNOTS, _REACH = 24, 2.0  # A message is a piecewise linear function of its edge's length, up to twice the usual one.
_FEWEST_CHANNELS = 32
_LOG_TEMPERATURE = 1.5  # With softer weights, hidden coordinates are found late or never.


class NeighborAggregation(nn.Module):
    """Maps a point's own features, and the weighted mean and the maximum of its messages, to its output.

    A message depends on the features of both ends, on their offset in the tangent space, and on their distance d. The
    mean's weights are softmax(-T·d). Offsets and distances are in units of the mean distance between neighbours.
    """

    def __init__(self, in_channels: int, out_channels: int, tangent_dim: int) -> None:
        super().__init__()
        channels = max(out_channels, _FEWEST_CHANNELS)
        self.own = nn.Linear(in_channels, channels)
        self.difference = nn.Linear(in_channels + tangent_dim, channels, bias=False)
        self.radial = nn.Parameter(torch.empty(_KNOTS, channels))
        self.output = nn.Linear(in_channels + 2 * channels, out_channels)
        self.log_temperature = nn.Parameter(torch.empty(()))
        self.usual_length = RunningMean(1, 1.0)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.radial)  # A random function of the length would push the points about.
        nn.init.constant_(self.log_temperature, _LOG_TEMPERATURE)

    def nearest(self, x: Tensor, z: Tensor, manifold: ProductManifold, k: int, batch: Tensor | None) -> Tensor:
        """Aggregate from the k nearest points of the same cloud."""
        return self(x, z, sample_neighbors(z, manifold, k, math.inf, seed=0, batch=batch), manifold)

    def forward(self, x: Tensor, z: Tensor, neighbors: Tensor, manifold: ProductManifold) -> Tensor:
        """Aggregate `x` [N, in_channels] from `neighbors` [N, k], which -1 pads. `z` has the tangent vectors."""
        missing, own = neighbors < 0, torch.arange(x.shape[0], device=x.device)[:, None]
        # A repeated neighbour leaves the maximum as it is. A point that is alone hears itself.
        neighbors = neighbors.where(~missing, neighbors[:, :1].where(~missing[:, :1], own))
        # Only the ratios of the scales matter. Their size would drift in training, and the moving average would lag it.
        lengths = edge_lengths(z, neighbors, manifold) / manifold.scales.mean()
        unit = self.usual_length(lengths.mean(dim=1, keepdim=True)) + 1e-6
        lengths = lengths / unit

        # A linear map of the ends' difference is a difference of linear maps, which are computed once for each point.
        places = z / (_REACH * unit)
        sent = self.difference(torch.cat([x, places.to(x.dtype)], dim=1))
        messages = sent.index_select(0, neighbors.flatten()).unflatten(0, neighbors.shape)
        messages = messages + (self.own(x) - sent)[:, None]  # In place on a view, its backward pass would copy it all.
        messages = messages.add_(_hats(lengths).to(x.dtype) @ self.radial).relu_()

        weights = (-self.log_temperature.exp() * lengths).masked_fill(missing, -1e9).softmax(dim=1)
        mean = (weights[..., None].to(messages.dtype) * messages).sum(dim=1)
        return self.output(torch.cat([x, mean, _largest(messages)], dim=1))


def _hats(lengths: Tensor) -> Tensor:
    """Expand lengths [N, k] into hat functions at even steps."""
    steps = lengths[..., None] * ((_KNOTS - 1) / _REACH) - torch.arange(_KNOTS, device=lengths.device)
    return (1 - steps.abs()).relu_()


def _largest(messages: Tensor) -> Tensor:
    """The maximum of messages [N, k, C] over k. On a CPU, pooling is several times as fast as `max`."""
    return max_pool2d(messages[:, :, None].permute(0, 3, 1, 2), (messages.shape[1], 1)).flatten(1)
