"""Pseudo-Riemannian attention."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, softplus
from torch_geometric.utils import softmax

from lgi.errors import unknown
from lgi.nn.graphs import EdgeList

_LEARNING = ("free", "fixed", "positive")


class PRATConv(nn.Module):
    """Pseudo-Riemannian attention, which can favour either similar or dissimilar neighbours.

    Its attention logits are an indefinite quadratic form: e(v, u) = Σ_c λ_c (W h_v - W h_u)_c² for a neighbour u, and
    e(v, v) = a Σ_c λ_c (W h_v)_c² for the node itself.

    From "Learning Pseudo-Riemannian Manifolds for Heterophilic Graphs via Graph Signature". A negative λ favours
    similar neighbours, and a positive one dissimilar ones. The heads are joined, and no activation follows.

    Args:
        in_channels: Features per node.
        out_channels: Features out, which the heads share.
        eigenvalues: The initial λ, which is divided by its standard deviation and by the root of its length. Give
            `lgi.signature_eigenvalues` of the training labels.
        heads: Attention heads, each with its own W, λ and a.
        learning: Whether λ is "free", "fixed", or kept "positive" by a softplus.

    Shapes: x [N, in_channels], edge_index [2, E] -> [N, out_channels]. Each node gets one self-loop.
    """

    metric: Tensor

    def __init__(
        self, in_channels: int, out_channels: int, eigenvalues: Tensor, heads: int = 1, *, learning: str = "free"
    ) -> None:
        super().__init__()
        values = torch.as_tensor(eigenvalues, dtype=torch.float64)
        if learning not in _LEARNING:
            raise unknown("learning", learning, _LEARNING)
        if out_channels % heads:
            raise ValueError(f"{out_channels} channels do not divide among {heads} heads")
        if learning == "positive" and values.min() <= 0:
            raise ValueError("a form that is kept positive must start positive")
        self.heads, self.learning = heads, learning
        deviation = values.std(correction=0)
        start = values / (deviation if deviation > 1e-9 * values.abs().max() else 1) / math.sqrt(len(values))
        self._start = (start.expm1().log() if learning == "positive" else start).float().repeat(heads, 1)
        self.project = nn.Linear(in_channels, heads * len(values), bias=False)
        self.values = nn.Linear(in_channels, out_channels)
        self.loop_scale = nn.Parameter(torch.empty(heads))
        if learning == "fixed":
            self.register_buffer("metric", self._start.clone())
        else:
            self.metric = nn.Parameter(self._start.clone())
        self.reset_parameters()

    @torch.no_grad()
    def reset_parameters(self) -> None:
        nn.init.xavier_uniform_(self.project.weight)
        self.values.reset_parameters()
        self.loop_scale.fill_(2)
        self.metric.copy_(self._start)

    @property
    def eigenvalues(self) -> Tensor:
        """The present λ, as [heads, classes]."""
        return softplus(self.metric) if self.learning == "positive" else self.metric

    def forward(self, x: Tensor, edge_index: Tensor | EdgeList) -> Tensor:
        graph = EdgeList(edge_index, len(x)) if isinstance(edge_index, Tensor) else edge_index
        sources, targets = graph.looped
        loops, z = sources == targets, self.project(x)
        # A self-loop measures from the origin, which is the row that the padding adds.
        gaps = z.index_select(0, targets) - pad(z, (0, 0, 0, 1)).index_select(0, sources.masked_fill(loops, len(x)))
        scores = (gaps * gaps) @ torch.block_diag(*self.eigenvalues).T
        weights = softmax(scores * torch.where(loops[:, None], self.loop_scale, 1), targets, num_nodes=len(x))
        return graph.weighted_sum(weights, self.values(x).unflatten(1, (self.heads, -1))).flatten(1)
