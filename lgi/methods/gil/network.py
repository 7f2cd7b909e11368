"""A GIN that classifies whole graphs or, in GIL, their invariant subgraphs."""

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter

from lgi.methods.base import Model
from lgi.nn.gil import GINEncoder, Selection, SubgraphGenerator
from lgi.nn.graphs import EdgeList
from lgi.nn.predictor import Prediction, Predictor
from lgi.settings import Settings
from lgi.training.batches import Task


class SubgraphNetwork(Predictor):
    """The variant subgraph is read by the invariant one's encoder, as no loss would reach an encoder of its own."""

    def __init__(self, task: Task, settings: Settings, keep: float | None = None) -> None:
        """It classifies the share `keep` of each graph's edges or, without that, the whole graph."""
        super().__init__()
        in_channels, out_channels = task.in_channels, task.outputs
        width, self.pooling = settings.width, settings.pooling
        self.generator = None if keep is None else SubgraphGenerator(in_channels, width, keep, settings.layers)
        self.encoder = GINEncoder(in_channels, width, settings.layers, settings.dropout)
        self.head = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, out_channels))

    def forward(self, x: Tensor, graph: EdgeList, batch: Tensor) -> Prediction:
        return Prediction(self.classify(x, graph.edge_index, batch)[0])

    def classify(self, x: Tensor, edges: Tensor, batch: Tensor) -> tuple[Tensor, Selection | None]:
        selection = None if self.generator is None else self.generator(x, edges, batch)
        given = (edges,) if selection is None else (edges[:, selection.kept], selection.weights)
        return self.head(scatter(self.encoder(x, *given), batch, reduce=self.pooling)), selection

    @torch.no_grad()
    def embed_variant(self, x: Tensor, edges: Tensor, batch: Tensor, selection: Selection | None) -> Tensor:
        """In evaluation mode, so that the normalisation learns nothing from it."""
        self.encoder.eval()
        nodes = self.encoder(x, edges if selection is None else edges[:, ~selection.kept])
        self.encoder.train(self.training)
        return scatter(nodes, batch, reduce="mean")


def build_gin(task: Task, model: Model, settings: Settings) -> SubgraphNetwork:
    return SubgraphNetwork(task, settings)
