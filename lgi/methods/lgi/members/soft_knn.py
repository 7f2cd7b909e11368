"""A soft k-NN in a learned geometry: a class's probability is the chance of drawing a training row of it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from lgi.geometry.edges import edge_lengths
from lgi.geometry.manifold import ProductManifold
from lgi.geometry.sampling.neighbors import LARGEST_TEMPERATURE, draw_neighbors, require_samplable
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.answers import ENCODER, SOFT_KNN
from lgi.methods.lgi.members.adaptive_graph import Neighbors
from lgi.methods.lgi.members.constants import (
    BIN_SCALE,
    BLOCK_ROWS,
    EMBEDDING_SCALE,
    FIRST_VOTE_TEMPERATURE,
    GAIN_SPEED,
    LEAST_PROBABILITY,
    SOFT_LIMIT,
    VOTERS_PER_K,
)
from lgi.methods.lgi.members.plackett_luce import log_inclusion
from lgi.methods.lgi.members.seeded import SeededLinear, draw_seed, dropout

_BINS, _MOST_BINNED_COLUMNS = 4, 128


class SupportSet(NamedTuple):
    """The training rows that can be drawn."""

    embedding: Tensor  # [rows, tangent_dim]
    targets: Tensor  # [rows, outputs]: a one-hot class times its weight, or a standardised value
    weights: Tensor | None = None  # [rows], if they are not equal


class ColumnEncoding(nn.Module):
    """Each column as a softly clipped value, and as ramps between its quartiles, which resolve a skewed column."""

    centre: Tensor
    spread: Tensor
    edges: Tensor
    means: Tensor

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.bins = _BINS if columns <= _MOST_BINNED_COLUMNS else 0
        self.register_buffer("centre", torch.zeros(columns))
        self.register_buffer("spread", torch.ones(columns))
        self.register_buffer("edges", torch.zeros(self.bins + 1, columns))
        self.register_buffer("means", torch.zeros(self.bins, columns))

    def fit(self, x: Tensor, *, share_spread: bool) -> None:
        """Fit the columns' scales and quartiles.

        With `share_spread` the columns keep their relative scales, as the pixels of an image should.
        """
        spread = x.std(dim=0, correction=0)
        self.centre.copy_(x.mean(dim=0))
        self.spread.copy_(spread.square().mean().sqrt() if share_spread else spread)
        self.spread.masked_fill_(self.spread < 1e-12, 1)
        quantiles = np.quantile(x.numpy(force=True), np.linspace(0, 1, self.bins + 1), axis=0)
        self.edges.copy_(torch.from_numpy(quantiles))
        self.means.copy_(self._ramps(x).mean(dim=0))

    def forward(self, x: Tensor) -> Tensor:
        """[rows, columns] -> [rows, 1 + bins, columns]"""
        scaled = (x - self.centre) / self.spread
        clipped = scaled * (1 + (scaled / SOFT_LIMIT).square()).rsqrt()
        return torch.cat([clipped[:, None], BIN_SCALE * (self._ramps(x) - self.means)], dim=1)

    def _ramps(self, x: Tensor) -> Tensor:
        widths = self.edges.diff(dim=0)
        return ((x[:, None] - self.edges[:-1]) * torch.where(widths > 1e-12, 1 / widths, 0)).clamp_(0, 1)


class SoftKnnNetwork(nn.Module):
    """Embeds each row in a product manifold, and also predicts for it directly."""

    def __init__(
        self, columns: int, outputs: int, settings: LGISettings, generator: torch.Generator, *, has_classes: bool
    ) -> None:
        super().__init__()
        self.settings, self.generator, self.has_classes = settings, generator, has_classes
        self.manifold, self.encoding = ProductManifold(settings.spaces, settings.dim), ColumnEncoding(columns)
        width, channels = 2 * settings.width, 1 + self.encoding.bins
        self.first = SeededLinear(channels * columns, width, generator)
        self.second = SeededLinear(width, width, generator)
        self.head = SeededLinear(width, self.manifold.tangent_dim + outputs, generator)
        self.linear = SeededLinear(columns, self.manifold.tangent_dim, generator)
        self.column_shifts = nn.Parameter(torch.zeros(columns))
        self.channel_shifts = nn.Parameter(torch.zeros(channels, 1))
        self.log_temperature = nn.Parameter(torch.zeros(()))

    @property
    def column_gains(self) -> Tensor:
        return 1 + GAIN_SPEED * self.column_shifts

    @property
    def temperature(self) -> Tensor:
        return FIRST_VOTE_TEMPERATURE * (GAIN_SPEED * self.log_temperature).exp()

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Tangent vectors, and the direct prediction."""
        coded = self.encoding(x) * (self.column_gains * (1 + GAIN_SPEED * self.channel_shifts))
        hidden = nn.functional.silu(self.first(coded.flatten(1)))
        kept = dropout(hidden, self.settings.dropout, self.generator, training=self.training)
        outputs, width = self.head(nn.functional.silu(self.second(kept))), self.manifold.tangent_dim
        return EMBEDDING_SCALE * (outputs[:, :width] + self.linear(coded[:, 0])), outputs[:, width:]

    def draw(self, z: Tensor, count: int, bank: Tensor | None = None) -> Neighbors:
        """Draw neighbours among the rows of `bank`, or else the other rows of `z`. Evaluation takes the nearest."""
        temperature = self.temperature if self.training else z.new_tensor(LARGEST_TEMPERATURE)
        if z.is_cpu or not self.training:  # It would make a GPU wait, and each epoch's evaluation finds the fault.
            require_samplable(z, self.manifold, temperature)
        seed, bank = draw_seed(self.generator) if self.training else 0, None if bank is None else bank.detach().float()
        indices, keys = draw_neighbors(
            z, self.manifold, count + 1, temperature, seed, None, self.settings.backend, bank=bank
        )
        return Neighbors(indices[:, :-1], keys[:, -1].to(z.dtype))

    def weigh_draws(self, z: Tensor, neighbors: Neighbors) -> Tensor:
        """Weigh each draw by its chance over its chance of being among the draws, as in priority sampling.

        Equal weights would be biased, because a row that holds nearly all the chance can be drawn only once.
        """
        energies = self.temperature * edge_lengths(z, neighbors.indices.clamp_min(0), self.manifold)
        if self.settings.ablation == "plain_shares":
            return _normalized(energies.detach() - energies, neighbors.indices)
        return _normalized(-energies - log_inclusion(energies, neighbors.next_keys), neighbors.indices)

    def aggregate(self, weights: Tensor, drawn: Tensor, targets: Tensor, row_weights: Tensor | None = None) -> Tensor:
        """Logits, or values, from weighted draws [rows, k] among the rows of `targets`."""
        if row_weights is not None:
            weights = weights * row_weights[drawn]
            weights = weights / weights.sum(dim=1, keepdim=True).clamp_min(1e-30)
        sums = nn.functional.embedding_bag(drawn.clamp_min(0), targets, mode="sum", per_sample_weights=weights)
        if not self.has_classes:
            return sums
        return (sums / sums.sum(dim=1, keepdim=True).clamp_min(1e-12) + LEAST_PROBABILITY / sums.shape[1]).log()

    @torch.no_grad()
    def embed(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """`forward` in blocks, which bounds its memory."""
        z, own = zip(*map(self, x.split(BLOCK_ROWS)), strict=True)
        return torch.cat(z), torch.cat(own)

    @torch.no_grad()
    def nearest(self, z: Tensor, count: int, bank: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's nearest rows of `bank`, and their chances among themselves."""
        found = self.draw(z, count, bank).indices
        blocks = zip(z.split(BLOCK_ROWS), found.split(BLOCK_ROWS), strict=True)
        lengths = torch.cat([self.manifold.distance(rows[:, None], bank[senders]) for rows, senders in blocks])
        return found, _normalized(-self.temperature * lengths, found)

    @torch.no_grad()
    def answers(self, x: Tensor, support: SupportSet) -> dict[str, Tensor]:
        z, own = self.embed(x)
        neighbors, weights = self.nearest(z, VOTERS_PER_K * self.settings.k, support.embedding)
        return {ENCODER: own, SOFT_KNN: self.aggregate(weights, neighbors, support.targets, support.weights)}


def _normalized(logits: Tensor, drawn: Tensor) -> Tensor:
    return logits.masked_fill(drawn < 0, -1e9).softmax(dim=1) * (drawn >= 0)
