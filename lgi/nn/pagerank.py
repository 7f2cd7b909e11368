"""Generalised PageRank filters, Σ_l γ_l Ã^l H, and GPRGNN (Chien et al. 2021)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from lgi.nn.graphs import Graph
from lgi.nn.predictor import Prediction, Predictor
from lgi.nn.sparse import Features, InputLayer

_TELEPORT, _HIDDEN = 0.1, 64


def pagerank_weights(hops: int) -> nn.Parameter:
    weights = _TELEPORT * (1 - _TELEPORT) ** torch.arange(hops + 1)
    weights[-1] /= _TELEPORT
    return nn.Parameter(weights)


def powers(smooth: Callable[[Tensor], Tensor], h: Tensor, hops: int) -> Tensor:
    """[hops + 1, N, F]"""
    found = [h]
    for _ in range(hops):
        found.append(smooth(found[-1]))
    return torch.stack(found)


def make_encoder(in_channels: int, out_channels: int, input_dropout: float, dropout: float) -> nn.Module:
    first = InputLayer(in_channels, _HIDDEN, input_dropout)
    return nn.Sequential(first, nn.ReLU(), nn.Dropout(dropout), nn.Linear(_HIDDEN, out_channels), nn.Dropout(dropout))


class GPRGNN(Predictor):
    def __init__(self, in_channels: int, out_channels: int, hops: int, input_dropout: float, dropout: float) -> None:
        super().__init__()
        self.encoder = make_encoder(in_channels, out_channels, input_dropout, dropout)
        self.gamma = pagerank_weights(hops)

    def forward(self, x: Features, graph: Graph) -> Prediction:
        return Prediction(
            torch.tensordot(self.gamma, powers(graph.smooth, self.encoder(x), len(self.gamma) - 1), 1), []
        )
