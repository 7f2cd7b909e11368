"""`lgi.methods.ddgm.network.Network`, forward and back."""

from itertools import zip_longest
from typing import Any

import numpy as np
import torch

from lgi.methods.ddgm.compiled.activations import dropout
from lgi.methods.ddgm.compiled.ddgm import CompiledDDGM, next_seed
from lgi.methods.ddgm.compiled.graphs import drawn_graph, pooling_rows
from lgi.methods.ddgm.compiled.layers import Parameter, Parameters, compile_layer
from lgi.methods.ddgm.compiled.products import CsrMatrix, gather, scatter
from lgi.methods.ddgm.compiled.repeats import Repeated, without_repeats
from lgi.methods.ddgm.network import Network
from lgi.methods.ddgm.receptive_field import ReceptiveField
from lgi.training.runs.settings import Settings


class CompiledNetwork:
    """The compiled form of a torch network. It shares the parameters, and writes their gradients to one vector."""

    def __init__(self, network: Network, settings: Settings) -> None:
        self._settings, self._pooling = settings, network.pooling
        self._takes_graph = network.model.takes_graph
        self.field: ReceptiveField | None = None  # of the last module's graph, if only some outputs are read
        tensors = list(network.parameters())
        sizes = [tensor.numel() for tensor in tensors]
        self.gradient = torch.zeros(sum(sizes))
        parameters: Parameters = {
            tensor: Parameter(tensor.detach().numpy(), gradient.view(tensor.shape).numpy())
            for tensor, gradient in zip(tensors, self.gradient.split(sizes), strict=True)
        }
        self._encoder = compile_layer(network.encoder, settings.activation, parameters)
        self._layers = [compile_layer(layer, settings.activation, parameters) for layer in network.layers]
        self._head = compile_layer(network.head[0], settings.activation, parameters)
        self._output = compile_layer(network.head[2], "none", parameters)
        self.ddgms = [CompiledDDGM(ddgm, settings, parameters) for ddgm in network.ddgms]

    def forward(
        self, x: np.ndarray | CsrMatrix, graph: CsrMatrix | None, starts: np.ndarray | None = None, *, training: bool
    ) -> np.ndarray:
        """The table of outputs. `starts` has the first node of each graph of a batch, and then their number."""
        # Dropout would make equal rows differ.
        can_share = starts is not None and not self._settings.dropout
        rows = without_repeats(x) if can_share and isinstance(x, np.ndarray) else x
        self._encoded: np.ndarray | Repeated
        if isinstance(rows, Repeated):
            self._encoded = rows._replace(distinct=self._encoder.forward(rows.distinct))
        else:
            self._encoded = self._encoder.forward(rows)
        return self.forward_again(graph, starts, training=training)

    def forward_again(self, graph: CsrMatrix | None, starts: np.ndarray | None = None, *, training: bool) -> np.ndarray:
        """Repeat the last pass with new draws. It skips the first layer, which has no dropout and costs most."""
        share = self._settings.dropout
        h: Any = self._encoded  # The first layer turns repeated rows into a plain table.
        graph = graph if self._takes_graph else None
        self._dropout_seeds = []
        for depth, (layer, ddgm) in enumerate(zip_longest(self._layers, self.ddgms)):
            if ddgm is not None:
                field = self.field if ddgm is self.ddgms[-1] else None
                graph = drawn_graph(ddgm.forward(self._ddgm_input(h, depth), graph, starts, field, training=training))
            if training and share:
                self._dropout_seeds.append(next_seed())
                h = dropout(h, share, self._dropout_seeds[-1])
            h = layer.forward(h, graph)
        if self._pooling is not None:
            assert starts is not None
            self._pool = pooling_rows(starts, self._pooling)
            h = gather(*self._pool, h)
        return self._output.forward(self._head.forward(h))

    def _ddgm_input(self, h: np.ndarray, depth: int) -> np.ndarray:
        if depth == 0:
            return h
        width = self._settings.width >> depth - 1
        return np.concatenate([h[:, :width], self.ddgms[depth - 1].embedding], axis=1)

    def backward(self, gradient: np.ndarray, delta: np.ndarray, nodes: np.ndarray) -> float:
        """Fill `self.gradient` from that of the last training pass's outputs, and return the graph loss of `nodes`."""
        gradient = self._head.backward(self._output.backward(gradient))
        if self._pooling is not None:
            gradient = scatter(*self._pool, gradient, len(self._pool.columns))
        for layer in reversed(self._layers):
            gradient = layer.backward(gradient)
            if self._dropout_seeds:
                gradient = dropout(gradient, self._settings.dropout, self._dropout_seeds.pop())
        self._encoder.learn(gradient)
        return sum(ddgm.learn(delta, nodes) for ddgm in self.ddgms)

    @property
    def neighbors(self) -> np.ndarray | None:
        """The last module's draws."""
        return self.ddgms[-1].neighbors if self.ddgms else None
