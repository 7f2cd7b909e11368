"""One network for sets of points, in which only the layer that finds and aggregates neighbours varies."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch_geometric.nn import BatchNorm, GraphConv
from torch_geometric.utils import scatter

from lgi.methods.latent_conv import LatentConvSettings, layers
from lgi.nn.graphs import EdgeList
from lgi.nn.predictor import Prediction, Predictor
from lgi.nn.sparse import Features
from lgi.training.learners.base import GradientLearner, Observer
from lgi.training.method import Model
from lgi.training.runs.settings import Settings
from lgi.training.tasks.molecules import MoleculeTask


class SetNetwork(Predictor):
    """An encoder of points, residual blocks and a head. Where the data has edges, each block first convolves on them.

    A set is predicted from its points' maximum and their `pooling`.
    """

    def __init__(self, task: MoleculeTask, settings: Settings, make_layer: Callable[[int], nn.Module]) -> None:
        super().__init__()
        width, blocks, self.pooling = settings.width, range(settings.layers), task.pooling
        self.encoder = nn.Sequential(nn.Linear(task.in_channels, width), nn.ReLU(), nn.Linear(width, width))
        self.on_edges = nn.ModuleList(_Block(GraphConv(width, width), width) for _ in blocks if task.has_edges)
        self.blocks = nn.ModuleList(_Block(make_layer(place), width) for place in blocks)
        pooled = width if self.pooling is None else 2 * width
        self.head = nn.Sequential(nn.Linear(pooled, 2 * width), nn.ReLU(), nn.Linear(2 * width, task.outputs))

    def predict(self, x: Features, graph: EdgeList | None, owners: Tensor | None, pos: Tensor | None) -> Prediction:
        return self(x, graph, owners, pos)

    def forward(self, x: Tensor, graph: EdgeList, batch: Tensor, pos: Tensor | None = None) -> Prediction:
        points, h = layers.Points(x, batch, pos), self.encoder(x)
        for place, block in enumerate(self.blocks):
            if self.on_edges:
                h = self.on_edges[place](h, graph.looped)
            h = block(h, points)
        if self.pooling is not None:
            h = torch.cat([scatter(h, batch, reduce=kind) for kind in (self.pooling, "max")], dim=1)
        return Prediction(self.head(h), points.graphs)


class _Block(nn.Module):
    def __init__(self, layer: nn.Module, width: int) -> None:
        super().__init__()
        self.layer, self.norm = layer, BatchNorm(width, allow_single_element=True)

    def forward(self, h: Tensor, given: Tensor | layers.Points) -> Tensor:
        return h + self.norm(self.layer(h, given)).relu()


class CosineLearner(GradientLearner):
    """Lowers the learning rate along half a cosine, from one epoch to the next."""

    def run_epoch(self, observe: Observer) -> Tensor | None:
        self.optimizer.lr = self.settings.lr * (1 + math.cos(math.pi * (self.epoch - 1) / self.epochs)) / 2
        return super().run_epoch(observe)


def build(task: MoleculeTask, model: Model, settings: LatentConvSettings) -> CosineLearner:
    makers: dict[str, Callable[[int], nn.Module]] = {
        "LatentConv": lambda place: layers.Latent(settings),
        "DeepSets": lambda place: layers.Pointwise(settings.width),
        "VirtualNode": lambda place: layers.VirtualNode(settings.width),
        "FixedKNN": lambda place: layers.FixedNeighbors(settings, task.pos_dim or task.in_channels),
        "EdgeConv": lambda place: layers.DynamicEdgeConv(settings, is_first=place == 0),
        "GravNet": lambda place: layers.GravNet(settings),
        "RewardConv": lambda place: layers.Rewarded(settings),
    }
    return CosineLearner(task, SetNetwork(task, settings, makers[model.name]), settings)
