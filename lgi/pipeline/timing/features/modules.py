"""Small networks around lgi's layers and around their peers, as users would write them."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import EdgeConv, GCNConv

from lgi.methods.ddgm.network import build_network
from lgi.methods.names import parse_model
from lgi.nn.ddgm import DDGM
from lgi.nn.graph_loss import RunningReward, graph_loss
from lgi.nn.knn import knn_graph
from lgi.pipeline.timing import peers
from lgi.pipeline.timing.features.generated import CLASSES
from lgi.pipeline.timing.peer_network import PeerNetwork
from lgi.training.runs.settings import Settings

_NEIGHBORS = 8
_NETWORK = "GCN-dDGM-EHS"
_MOST_NODES = 1_000_000


class WeightedConv(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.ddgm, self.conv = DDGM(channels), GCNConv(channels, channels)

    def forward(self, x: Tensor, batch: Tensor | None = None) -> Tensor:
        graph = self.ddgm(x, batch=batch)
        return self.conv(x, graph.edge_index, graph.edge_weight)


class RewardedNetwork(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.network, self.reward = build_network(_NETWORK, channels, CLASSES), RunningReward(_MOST_NODES)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        logits, graphs = self.network(x, edge_index)
        delta = self.reward(logits.argmax(dim=1) == 0, torch.arange(len(x), device=x.device))
        return graph_loss(graphs, delta) - logits.log_softmax(dim=1)[:, 0].mean()


class TextbookNetwork(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.network = PeerNetwork(parse_model(_NETWORK), channels, CLASSES, Settings(), whole=False)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        logits, log_p = self.network(x, edge_index)
        delta = 0.5 - (logits.argmax(dim=1) == 0).float()
        return (delta * log_p).mean() - logits.log_softmax(dim=1)[:, 0].mean()


class DynamicEdgeConv(nn.Module):
    """PyG's `EdgeConv` on the nearest neighbours in one cloud, which `search` finds: lgi, torch or keops."""

    def __init__(self, in_channels: int, out_channels: int, search: str) -> None:
        super().__init__()
        self.conv, self.search = EdgeConv(nn.Sequential(nn.Linear(2 * in_channels, out_channels), nn.ReLU())), search

    def forward(self, x: Tensor) -> Tensor:
        if self.search == "lgi":
            return self.conv(x, knn_graph(x, _NEIGHBORS, loop=True))
        nearest = {"torch": peers.top_k_nearest, "keops": peers.keops_euclidean_nearest}[self.search]
        nodes = torch.arange(len(x), device=x.device).repeat_interleave(_NEIGHBORS)
        return self.conv(x, torch.stack([nearest(x[None], x[None], _NEIGHBORS).flatten(), nodes]))
