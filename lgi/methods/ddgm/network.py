"""The paper's networks. The MLP, the GNNs and the latent-graph models share one architecture."""

from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from lgi.errors import InputError, unknown
from lgi.methods import baselines, ddgm
from lgi.methods.names import parse_model
from lgi.nn.conv import make_activation, make_layer
from lgi.nn.ddgm import DDGM
from lgi.nn.graphs import EdgeList, FixedDegreeGraph, Graph
from lgi.nn.latent_graph import LatentGraph
from lgi.nn.predictor import Prediction, Predictor
from lgi.nn.sparse import Features, InputLayer
from lgi.training.method import Model
from lgi.training.runs.settings import NetworkSettings, names_of

_DIRECTIONS = ("in", "out", "both")
_GRADIENTS = ("reward", "task")


class NetworkOutput(NamedTuple):
    logits: Tensor  # [nodes or pooled graphs, out_channels]
    graphs: list[LatentGraph]  # one per module


class Network(Predictor):
    """linear F→w | diffusion w→w→w/2→w/4 | linear w/4→w/4→outputs, with module m before diffusion layer m.

    With `pooling`, each graph of the batch is pooled before the last two layers.
    """

    def __init__(
        self, model: Model, in_channels: int, out_channels: int, settings: NetworkSettings, pooling: str | None = None
    ) -> None:
        super().__init__()
        widths = [settings.width, settings.width, settings.width // 2, settings.width // 4]
        if not 1 <= settings.modules < len(widths):
            raise InputError(f"modules must be 1, 2 or 3; got {settings.modules}")
        if settings.edge_direction not in _DIRECTIONS:
            raise unknown("edge_direction", settings.edge_direction, _DIRECTIONS)
        if settings.graph_gradient not in _GRADIENTS:
            raise unknown("graph_gradient", settings.graph_gradient, _GRADIENTS)
        settings.check_gradient()
        self.model = model
        self.settings = settings
        self.pooling = pooling
        self.activation = make_activation(settings.activation)
        self.dropout = nn.Dropout(settings.dropout)
        self.encoder = InputLayer(in_channels, widths[0])
        self.layers = nn.ModuleList(make_layer(model.layer or "GCN", *pair) for pair in pairwise(widths))
        self.head = nn.Sequential(
            nn.Linear(widths[-1], widths[-1]), self.activation, nn.Linear(widths[-1], out_channels)
        )
        self.samplers = nn.ModuleList()
        if model.signature is not None and model.layer is not None:
            embedding_width = 0
            for width in widths[: settings.modules]:
                sampler = make_sampler(width + embedding_width, model.layer, model.signature, settings)
                embedding_width = sampler.manifold.tangent_dim
                self.samplers.append(sampler)

    def __getstate__(self) -> dict[str, Any]:
        """Store the model by its name, because a method's hooks cannot be pickled."""
        return super().__getstate__() | {"model": self.model.name}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state | {"model": parse_model(state["model"])})

    @property
    def same_in_eval(self) -> bool:
        return self.settings.dropout == 0 and self.settings.sample_in_eval

    def predict(self, x: Features, graph: EdgeList | None, owners: Tensor | None, pos: Tensor | None) -> Prediction:
        return Prediction(*self(x, graph, owners))

    def forward(
        self, x: Features, edge_index: Tensor | Graph | None = None, batch: Tensor | None = None
    ) -> NetworkOutput:
        if self.model.takes_graph and edge_index is None:
            raise ValueError(f"{self.model.name} needs edge_index; without a graph use MLP or a dDGM* model")
        graph = edge_index if self.model.takes_graph else None
        if isinstance(graph, Tensor):
            graph = EdgeList(graph, x.shape[0])
        h = self.activation(self.encoder(x))
        latent: list[LatentGraph] = []
        for layer, sampler in zip_longest(self.layers, self.samplers):
            if sampler is not None:
                latent.append(sampler(self._sampler_input(h, latent), graph, batch))
                graph = diffusion_graph(latent[-1], self.settings)
            h = self.activation(layer(self.dropout(h), graph))
        if self.pooling is not None:
            from torch_geometric.utils import scatter  # importing PyG takes seconds

            h = scatter(h, h.new_zeros(len(h), dtype=torch.int64) if batch is None else batch, reduce=self.pooling)
        return NetworkOutput(self.head(h), latent)

    def _sampler_input(self, h: Tensor, earlier: list[LatentGraph]) -> Tensor:
        return torch.cat([h, earlier[-1].embedding], dim=1) if earlier else h


def diffusion_graph(latent: LatentGraph, settings: NetworkSettings) -> Graph:
    if settings.edge_direction == "in":
        factors = latent.neighbor_weight if settings.graph_gradient == "task" else None
        return FixedDegreeGraph(latent.neighbors, irregular=latent.padded or settings.allow_self, factors=factors)
    edges = latent.edge_index.flip(0)
    if settings.edge_direction == "both":
        count = len(latent.neighbors)
        pairs = torch.cat([edges[0] * count + edges[1], edges[1] * count + edges[0]]).unique()
        edges = torch.stack([pairs // count, pairs % count])
    return EdgeList(edges, len(latent.neighbors))


def make_sampler(in_channels: int, layer: str, signature: str, settings: NetworkSettings) -> DDGM:
    return DDGM(
        in_channels,
        signature,
        settings.k,
        dim=settings.component_dim(signature),
        hidden_channels=settings.hidden_width(signature),
        layer=layer,
        activation=settings.activation,
        squash=settings.squash,
        scale=settings.scale,
        scale_euclidean=settings.scale_euclidean,
        log_temperature=settings.log_temperature,
        log_temperature_limit=settings.log_temperature_limit,
        squared=settings.squared,
        allow_self=settings.allow_self,
        detach_input=settings.detach_input,
        sample_in_eval=settings.sample_in_eval,
        backend=settings.backend,
    )


def build_network(name: str, in_channels: int, out_channels: int, **settings: Any) -> Network:
    """A network by its name in the paper, such as "GCN", "GCN-dDGM-EHS" or "GAT-dDGM*-EHH".

    `settings` are the network settings of docs/settings.md. The module maps `(x, edge_index=None, batch=None)` to
    `(logits, graphs)`, with one `LatentGraph` per dDGM module.
    """
    valid = names_of(NetworkSettings)
    if others := [key for key in settings if key not in valid]:
        raise unknown("setting", others[0], valid)
    model = parse_model(name)
    if model.method.inputs.rewire:
        raise InputError(f"{model.name} is a model of study files; here, build {model.layer} and give it your graph")
    if model.method not in (*baselines.METHODS, *ddgm.METHODS):
        raise InputError(f"{model.name} is a model of study files; docs/api.md lists the layers that it is made of")
    return Network(model, in_channels, out_channels, NetworkSettings(**settings))
