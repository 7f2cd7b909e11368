"""`lgi.nn.ddgm.DDGM` with its share of the graph loss."""

import math
from functools import partial

import numpy as np
import torch

from lgi.errors import NonFiniteError
from lgi.geometry.kernels.cpu.jit import component_kinds
from lgi.geometry.sampling.neighbors import LARGEST_TEMPERATURE
from lgi.geometry.sampling.tree import draw_among
from lgi.methods.ddgm.compiled.layers import Input, Parameters, compile_layer
from lgi.methods.ddgm.compiled.lengths import weighted_lengths
from lgi.methods.ddgm.compiled.products import CsrMatrix
from lgi.methods.ddgm.receptive_field import ReceptiveField
from lgi.nn.ddgm import DDGM
from lgi.training.runs.settings import Settings


def next_seed() -> int:
    """Draw a seed from torch's generator, which a checkpoint keeps."""
    return int(torch.randint(2**62, ()))


class CompiledDDGM:
    def __init__(self, ddgm: DDGM, settings: Settings, parameters: Parameters) -> None:
        self._settings, self._manifold = settings, ddgm.manifold
        self._kinds, self._fixed = component_kinds(ddgm.manifold.signature), ddgm.manifold.fixed.numpy() > 0
        self._hidden = compile_layer(ddgm.hidden, settings.activation, parameters)
        self._output = compile_layer(ddgm.output, settings.squash, parameters)
        self._log_temperature = parameters[ddgm.log_temperature]
        self._scale_logits = parameters[ddgm.manifold.scale_logits]
        self._limit = settings.log_temperature_limit or math.inf

    def forward(
        self,
        x: Input,
        graph: CsrMatrix | None,
        starts: np.ndarray | None,
        field: ReceptiveField | None,
        *,
        training: bool,
    ) -> np.ndarray:
        """Set `temperature`, `scales`, `embedding` and `neighbors`, and return the last."""
        settings = self._settings
        self._z = self._output.forward(self._hidden.forward(x, graph), graph)
        self.embedding = np.ascontiguousarray(self._z[:, : self._manifold.tangent_dim])
        with np.errstate(over="ignore", invalid="ignore"):
            self.temperature = float(
                np.exp(np.minimum(np.maximum(self._log_temperature.value, -self._limit), self._limit))
            )
            self.scales = np.where(self._fixed, np.float32(1), 1 / (1 + np.exp(-self._scale_logits.value)))
        if not math.isfinite(self.temperature + float(self.scales.sum() + self.embedding.sum())):
            raise NonFiniteError("the embedding, its scales and its temperature must be finite")
        temperature = self.temperature if training or settings.sample_in_eval else math.inf
        draw = partial(
            draw_among,
            self.embedding,
            self._manifold.signature,
            self.scales,
            min(temperature, LARGEST_TEMPERATURE),
            settings.k,
            next_seed(),
            squared=settings.squared,
            allow_self=settings.allow_self,
            starts=starts,
        )
        self.neighbors = draw() if field is None else field.draw(draw, len(self._z), settings.k)
        self._padded = starts is not None or len(self._z) <= settings.k
        return self.neighbors

    def learn(self, delta: np.ndarray, nodes: np.ndarray) -> float:
        """Return `lgi.graph_loss` of the last draw, and set the gradients of its weighted form."""
        settings = self._settings
        edges = int(np.count_nonzero(self.neighbors[nodes] >= 0)) if self._padded else len(nodes) * settings.k
        factor = -self.temperature / (max(1, edges) if settings.graph_loss_reduction == "mean" else 1)
        loss, of_z, of_scales = weighted_lengths(
            self._z,
            self._kinds,
            self.scales,
            self._manifold.dims[0],
            settings.squared,
            self.neighbors,
            nodes,
            delta * factor,
        )
        weight = settings.graph_loss_weight
        self._log_temperature.gradient[...] = weight * loss if abs(self._log_temperature.value) <= self._limit else 0
        self._scale_logits.gradient[:] = weight * of_scales * self.scales * (1 - self.scales)
        if weight != 1:
            of_z *= weight
        self._hidden.learn(self._output.backward(of_z))
        return loss
