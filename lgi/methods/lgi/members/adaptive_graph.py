"""A latent graph that learns which of its spaces to keep, and each node's degree."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from lgi.geometry.edges import edge_lengths
from lgi.geometry.manifold import ProductManifold
from lgi.geometry.sampling.neighbors import LARGEST_TEMPERATURE, draw_neighbors, require_samplable, sample_neighbors
from lgi.methods.lgi.members.constants import DEGREE_SPEED, FIRST_SHARPNESS, LEAST_SHARE, SCALE_SPEED
from lgi.methods.lgi.members.plackett_luce import log_inclusion, log_likelihood
from lgi.methods.lgi.members.seeded import SeededLinear, draw_seed

_HIDDEN = 32
_PRICES = {"E": 1.0, "H": 1.2, "S": 1.2}  # a small patch of any space is flat, so curvature must earn its place
_FIRST_TEMPERATURE = 100.0


class Neighbors(NamedTuple):
    indices: Tensor  # [N, k], in the order drawn; -1 once a graph has run out
    next_keys: Tensor  # [N], of the draw that would have come next


class Weighted(NamedTuple):
    drawn: Tensor  # [N, k]
    weights: Tensor  # [N, k]
    embedding: Tensor  # [N, tangent_dim]

    def detached(self) -> "Weighted":
        return Weighted(*(each.detach() for each in self))


class PrunedManifold(ProductManifold):
    """A product whose components can be switched off."""

    shares: Tensor
    prices: Tensor

    def __init__(self, signature: str, dim: int) -> None:
        super().__init__(signature, dim)
        self.register_buffer("shares", torch.full((len(signature),), 1 / len(signature)))
        self.register_buffer("prices", torch.tensor([_PRICES[kind] for kind in signature]), persistent=False)

    @property
    def active(self) -> Tensor:
        return self.shares >= min(LEAST_SHARE, 1 / len(self.signature))

    @property
    def found(self) -> str:
        """The signature of the components that are on."""
        return "".join(kind for kind, on in zip(self.signature, self.active.tolist(), strict=True) if on)

    @property
    def scales(self) -> Tensor:
        return (SCALE_SPEED * self.scale_logits).sigmoid() * self.active

    def complexity(self, z: Tensor) -> Tensor:
        """The components' spreads, in the L1 norm over the L2 norm, which no rescaling can lower. Updates `shares`."""
        variances = z.unflatten(1, (len(self.signature), -1)).var(dim=0, correction=0).sum(dim=1) + 1e-12
        weighted = variances * self.scales.square() + 1e-20
        shares = weighted / weighted.sum()
        self.shares.copy_(shares.detach())
        return shares.sqrt() @ self.prices


class AdaptiveGraph(nn.Module):
    """A learned k-NN graph. It starts as that of its input, whose axes are interleaved over the spaces."""

    def __init__(
        self,
        in_channels: int,
        signature: str,
        dim: int,
        k: int,
        backend: str = "auto",
        generator: torch.Generator = torch.default_generator,
    ) -> None:
        super().__init__()
        self.k, self.backend, self.generator = k, backend, generator
        self.manifold = PrunedManifold(signature, dim)
        width = self.manifold.tangent_dim
        interleaved = torch.arange(width).view(dim, -1).T.flatten()
        noise = torch.randn(in_channels, width, generator=generator, device=generator.device).cpu()
        self.linear = nn.Parameter(torch.eye(in_channels, width)[:, interleaved] + 0.01 * noise)
        self.hidden = SeededLinear(in_channels, _HIDDEN, generator)
        self.bend = nn.Parameter(torch.zeros(_HIDDEN, width + 1))  # the last column is for the degree
        self.degree_logit = nn.Parameter(torch.zeros(()))
        self.log_temperature = nn.Parameter(torch.zeros(()))
        self.log_sharpness = nn.Parameter(torch.zeros(()))

    @property
    def temperature(self) -> Tensor:
        return _FIRST_TEMPERATURE * self.log_temperature.exp()

    def embed(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Tangent vectors, and each node's degree from 1 to k."""
        bent = self.hidden(x).relu() @ self.bend
        share = (DEGREE_SPEED * (bent[:, -1] + self.degree_logit)).sigmoid()
        return x @ self.linear + bent[:, :-1], 1 + (self.k - 1) * share

    @torch.no_grad()
    def draw(self, z: Tensor, bank: Tensor | None = None, groups: Tensor | None = None) -> Neighbors:
        """Draw neighbours in `bank`, or else among the other rows of a group. Evaluation takes the likeliest."""
        temperature = self.temperature if self.training else z.new_tensor(LARGEST_TEMPERATURE)
        if z.is_cpu or not self.training:  # It would make a GPU wait, and training finds the fault in its loss.
            require_samplable(z, self.manifold, temperature)
        seed = draw_seed(self.generator) if self.training else 0
        indices, keys = draw_neighbors(z, self.manifold, self.k + 1, temperature, seed, groups, self.backend, bank=bank)
        return Neighbors(indices[:, :-1], keys[:, -1].to(z.dtype))

    def weigh(self, x: Tensor, drawn: Tensor, bank: Tensor | None = None) -> Weighted:
        """Weights for draws among the rows of `x`, or of the bank. Through them the task reaches the geometry.

        A row's weights sum to 1. They fall with length, and fade out once the draws pass the node's degree.
        """
        z, degrees = self.embed(x)
        if bank is None:
            lengths = edge_lengths(z, drawn.clamp_min(0), self.manifold)
        else:
            lengths = self.manifold.distance(z[:, None], bank[drawn])
        fading = nn.functional.logsigmoid(2 * (degrees[:, None] - torch.arange(self.k, device=z.device) - 0.5))
        logits = (fading - FIRST_SHARPNESS * self.log_sharpness.exp() * lengths).masked_fill(drawn < 0, -1e9)
        weights = logits.T.contiguous().softmax(dim=0).T  # a short last axis is slow
        return Weighted(drawn, weights * (drawn >= 0), z)

    def log_likelihood(self, z: Tensor, listed: Tensor, neighbors: Neighbors) -> Tensor:
        """Compute the log-likelihood [N] of drawing `listed`, per neighbour. A row that holds a -1 counts as 0."""
        drawn = neighbors.indices
        energies = self.temperature * edge_lengths(z, torch.cat([listed, drawn], dim=1).clamp_min(0), self.manifold)
        own, others = energies.split([listed.shape[1], self.k], dim=1)
        unlisted = (drawn >= 0) & (drawn[:, :, None] != listed[:, None]).all(dim=2)
        total = log_likelihood(own, others, log_inclusion(others, neighbors.next_keys), unlisted)
        return total * (listed >= 0).all(dim=1) / listed.shape[1]


def nearest_rows(x: Tensor, count: int, groups: Tensor | None, backend: str) -> Tensor:
    flat = ProductManifold("E", x.shape[1]).to(x.device)
    return sample_neighbors(x, flat, count, LARGEST_TEMPERATURE, seed=0, batch=groups, backend=backend)
