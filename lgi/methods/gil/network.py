"""A GIN that classifies whole graphs or, in GIL, their invariant subgraphs."""

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter

from lgi.errors import InputError
from lgi.methods.gil import GilSettings
from lgi.nn.gil import GINEncoder, Selection, SubgraphGenerator, concrete_mask
from lgi.nn.graphs import EdgeList
from lgi.nn.predictor import Prediction, Predictor
from lgi.training.method import Model
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Task


class SubgraphNetwork(Predictor):
    """A GIN classifier, with or without a generator of subgraphs.

    The variant subgraph is read by the invariant one's encoder, as no loss would reach an encoder of its own.
    """

    def __init__(self, task: Task, settings: Settings, keep: float | None = None) -> None:
        """Build a classifier of the share `keep` of each graph's edges or, without that, of the whole graph."""
        super().__init__()
        if task.pooling is None:
            raise InputError("GIN and GIL predict whole graphs, and this dataset has a target for each node")
        in_channels, out_channels = task.in_channels, task.outputs
        width, self.pooling = settings.width, settings.pooling
        self.options = settings if isinstance(settings, GilSettings) and keep is not None else GilSettings()
        mlp, self.reads_embeddings = self.options.edge_score == "mlp", self.options.classifier_input == "embeddings"
        self.generator = None if keep is None else SubgraphGenerator(in_channels, width, keep, settings.layers, mlp=mlp)
        self.encoder = GINEncoder(
            width if self.reads_embeddings else in_channels, width, settings.layers, settings.dropout
        )
        self.head = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, out_channels))

    def forward(self, x: Tensor, graph: EdgeList, batch: Tensor) -> Prediction:
        return Prediction(self.classify(x, graph.edge_index, batch)[0])

    def classify(self, x: Tensor, edges: Tensor, batch: Tensor) -> tuple[Tensor, Selection | None]:
        if self.generator is None:
            return self.head(scatter(self.encoder(x, edges), batch, reduce=self.pooling)), None
        embeddings = self.generator.encoder(x, edges)
        selection = self.generator.select(embeddings, edges, batch)
        seen, weights = self._masked(selection, edges, len(x))
        nodes, graphs = self.encoder(embeddings if self.reads_embeddings else x, seen, weights), None
        if not self.options.pool_lone_nodes:
            linked, graphs = seen.unique(), int(batch.max()) + 1
            nodes, batch = nodes[linked], batch[linked]
        return self.head(scatter(nodes, batch, dim_size=graphs, reduce=self.pooling)), selection

    def _masked(self, selection: Selection, edges: Tensor, nodes: int) -> tuple[Tensor, Tensor]:
        """The edges that the classifier sees, and their weights."""
        if self.options.edge_mask == "top":
            return edges[:, selection.kept], selection.weights
        return edges, concrete_mask(selection.scores, edges, nodes) if self.training else selection.scores.sigmoid()

    @torch.no_grad()
    def embed_variant(self, x: Tensor, edges: Tensor, batch: Tensor, selection: Selection | None) -> Tensor:
        """Embed each graph's dropped edges. It runs in evaluation mode, so the normalisation learns nothing from it."""
        was_training = self.training
        self.eval()
        if self.reads_embeddings and self.generator is not None:
            x = self.generator.encoder(x, edges)
        nodes = self.encoder(x, edges if selection is None else edges[:, ~selection.kept])
        self.train(was_training)
        return scatter(nodes, batch, reduce="mean")


def build_gin(task: Task, model: Model, settings: Settings) -> SubgraphNetwork:
    return SubgraphNetwork(task, settings)
