"""The score network: a node's own prediction, the input graph's and a latent graph's, mixed by gates."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.members.adaptive_graph import AdaptiveGraph, Weighted
from lgi.methods.lgi.members.constants import GATE_SPEED
from lgi.methods.lgi.members.seeded import SeededLinear, dropout
from lgi.nn.graphs import Graph, weighted_gather
from lgi.nn.predictor import Predictor
from lgi.nn.sparse import Features

_SOURCES = ("own features", "input graph", "latent graph")


class ClassScores(NamedTuple):
    """Three sets of logits [N, classes]: a node's own, and those that it sends along each graph."""

    own: Tensor
    along_edges: Tensor
    along_draws: Tensor


class Bank(NamedTuple):
    """A memory bank of the nodes that can be drawn."""

    embedding: Tensor  # [N, tangent_dim]
    hops: Tensor  # [filter_hops, N, classes]: the logits that they send, after 0, 1, … hops of the latent graph


class ScoreNetwork(Predictor):
    """An MLP whose logits are propagated over the input graph and a latent graph.

    Logits, and not hidden states, spread over the graphs. So a hop is cheap, and a new node needs only a `Bank`.
    """

    def __init__(
        self,
        in_channels: int,
        sketch_width: int,
        outputs: int,
        settings: LGISettings,
        generator: torch.Generator,
        *,
        has_graph: bool,
        has_latent_graph: bool,
    ) -> None:
        super().__init__()
        self.settings, self.generator = settings, generator
        self.encoder = SeededLinear(in_channels, settings.width, generator)
        self.head = SeededLinear(settings.width, len(_SOURCES) * outputs, generator)
        self.hop_weights = nn.Parameter(torch.full((2, settings.filter_hops), 1 / settings.filter_hops))
        self.latent = None
        if has_latent_graph:
            self.latent = AdaptiveGraph(
                sketch_width, settings.spaces, settings.dim, settings.k, settings.backend, generator
            )
        present = (True, has_graph, self.latent is not None)
        self.sources = [name for name, there in zip(_SOURCES, present, strict=True) if there]
        self.gate_logits = nn.Parameter(torch.zeros(len(self.sources)))

    @property
    def spaces(self) -> str:
        return "E" if self.settings.ablation == "no_latent_graph" else self.settings.spaces

    @property
    def gates(self) -> Tensor:
        return (GATE_SPEED * self.gate_logits).softmax(dim=0)

    def metrics(self) -> dict[str, float]:
        return {f"gate of {name}": gate for name, gate in zip(self.sources, self.gates.tolist(), strict=True)}

    def forward(self, x: Features, graph: Graph | None, latent: Weighted | None) -> tuple[Tensor, Bank | None]:
        """The logits of a whole graph, whose nodes have drawn each other."""
        scores = self.class_scores(x)
        messages, bank = [] if graph is None else [self.propagate(scores.along_edges, graph)], None
        if latent is not None:
            drawn, weights, z = latent
            sources, hops = drawn.clamp_min(0), [scores.along_draws]
            # Only the last hop's weights get a gradient, which spares the others' backward pass most of its work.
            for _ in self.hop_weights[1, 1:]:
                hops.append(weighted_gather(hops[-1], sources, weights.detach()))
            bank = Bank(z, torch.stack(hops))
            messages.append(weighted_gather(torch.tensordot(self.hop_weights[1], bank.hops, 1), sources, weights))
        return self.mix(scores.own, messages), bank

    def class_scores(self, x: Features) -> ClassScores:
        hidden = self.encoder(dropout(x, self.settings.input_dropout, self.generator, training=self.training)).relu()
        kept = dropout(hidden, self.settings.dropout, self.generator, training=self.training)
        return ClassScores(*self.head(kept).chunk(len(_SOURCES), dim=1))

    def propagate(self, logits: Tensor, graph: Graph) -> Tensor:
        """Σ_l γ_l Ã^l logits, from l = 1."""
        total = torch.zeros_like(logits)
        for weight in self.hop_weights[0].flip(0):
            total = graph.propagate(total + weight * logits)
        return total

    def aggregate(self, hops: Tensor, weights: Tensor) -> Tensor:
        """The latent graph's message to each row. `hops` is a bank's at the draws: [filter_hops, rows, k, classes]."""
        return (torch.tensordot(self.hop_weights[1], hops, 1) * weights[..., None]).sum(dim=1)

    def mix(self, own: Tensor, messages: list[Tensor]) -> Tensor:
        return torch.tensordot(self.gates, torch.stack([own, *messages]), 1)
