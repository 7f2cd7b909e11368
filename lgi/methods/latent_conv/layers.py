"""The layers that can fill a block of the network for sets. Each maps `(h, points)` to features of the same width."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch_geometric import nn as pyg
from torch_geometric.utils import scatter

from lgi.geometry.manifold import ProductManifold
from lgi.methods.latent_conv import LatentConvSettings
from lgi.nn.ddgm import DDGM
from lgi.nn.knn import knn_graph
from lgi.nn.latent_conv import LatentConv
from lgi.nn.latent_graph import LatentGraph
from lgi.nn.neighbor_aggregation import NeighborAggregation
from lgi.nn.normalization import Standardize
from lgi.training.runs.settings import Settings


@dataclass(frozen=True)
class Points:
    """A batch of sets as the network was given it. A layer that samples a graph adds it to `graphs`."""

    x: Tensor
    batch: Tensor
    pos: Tensor | None
    graphs: list[LatentGraph] = field(default_factory=list)


class Latent(nn.Module):
    def __init__(self, settings: LatentConvSettings) -> None:
        super().__init__()
        self.conv = LatentConv(
            settings.width, settings.width, settings.k, signature=settings.manifold, dim=settings.dim
        )

    def forward(self, h: Tensor, points: Points) -> Tensor:
        return self.conv(h, points.batch, pos=points.pos)


class Pointwise(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.mlp = _mlp(width, width)

    def forward(self, h: Tensor, points: Points) -> Tensor:
        return self.mlp(h)


class VirtualNode(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.collect, self.combine = _mlp(2 * width, width), _mlp(2 * width, width)

    def forward(self, h: Tensor, points: Points) -> Tensor:
        pooled = torch.cat([scatter(h, points.batch, reduce=kind) for kind in ("mean", "max")], dim=1)
        return self.combine(torch.cat([h, self.collect(pooled)[points.batch]], dim=1))


class FixedNeighbors(nn.Module):
    def __init__(self, settings: Settings, coordinates: int) -> None:
        super().__init__()
        self.k, self.manifold = settings.k, ProductManifold("E", coordinates)
        self.standardize, self.standardize_places = (
            Standardize(settings.width),
            Standardize(coordinates, isotropic=True),
        )
        self.aggregate = NeighborAggregation(settings.width, settings.width, coordinates)

    def forward(self, h: Tensor, points: Points) -> Tensor:
        z = self.standardize_places(points.x if points.pos is None else points.pos)
        return self.aggregate.nearest(self.standardize(h), z, self.manifold, self.k, points.batch)


class DynamicEdgeConv(nn.Module):
    """PyG's `DynamicEdgeConv`, in which a point is its own nearest neighbour."""

    def __init__(self, settings: Settings, *, is_first: bool) -> None:
        super().__init__()
        self.k, self.is_first = settings.k, is_first
        self.conv = pyg.EdgeConv(_mlp(2 * settings.width, settings.width))

    def forward(self, h: Tensor, points: Points) -> Tensor:
        places = points.pos if self.is_first and points.pos is not None else h
        return self.conv(h, knn_graph(places, self.k, points.batch, loop=True))


class GravNet(nn.Module):
    """The layer of Qasim et al. (2019), with the constant 10 and the parameters' names of PyG's `GravNetConv`."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.k, width = settings.k, settings.width
        self.lin_s, self.lin_h = nn.Linear(width, settings.dim), nn.Linear(width, width)
        self.lin_out1, self.lin_out2 = nn.Linear(width, width, bias=False), nn.Linear(2 * width, width)

    def forward(self, h: Tensor, points: Points) -> Tensor:
        places = self.lin_s(h)
        sources, targets = knn_graph(places, self.k, points.batch, loop=True)
        squares = (places.index_select(0, sources) - places.index_select(0, targets)).square().sum(dim=1, keepdim=True)
        messages = self.lin_h(h).index_select(0, sources) * (-10 * squares).exp()
        pooled = [scatter(messages, targets, dim_size=len(h), reduce=kind) for kind in ("mean", "max")]
        return self.lin_out1(h) + self.lin_out2(torch.cat(pooled, dim=1))


class Rewarded(nn.Module):
    """Aggregates over a graph that only the paper's graph loss trains."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.standardize = Standardize(settings.width)
        self.ddgm = DDGM(settings.width, "E", settings.k, dim=settings.dim)
        self.aggregate = NeighborAggregation(settings.width, settings.width, settings.dim)

    def forward(self, h: Tensor, points: Points) -> Tensor:
        h = self.standardize(h)
        graph = self.ddgm(h, batch=points.batch)
        points.graphs.append(graph)
        return self.aggregate(h, graph.embedding.detach(), graph.neighbors, self.ddgm.manifold)


def _mlp(in_channels: int, width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(in_channels, width), nn.ReLU(), nn.Linear(width, width))
