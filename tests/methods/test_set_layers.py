"""The rivals of `LatentConv` on sets, against PyG's own classes."""

import pytest
import torch
from torch.testing import assert_close
from torch_geometric.nn import GravNetConv, MessagePassing

from lgi.methods.latent_conv.layers import DynamicEdgeConv, GravNet, Points
from lgi.training.runs.settings import Settings

SETTINGS = Settings(width=6, k=4, dim=3)
BATCH = torch.tensor([0] * 12 + [1] * 3 + [2] * 9)


def nearest_edges(places):
    """The edges of PyG's `knn(places, places)`, by measuring every pair."""
    lengths, sources = (
        torch.cdist(places, places).masked_fill(BATCH[:, None] != BATCH, torch.inf).topk(4, largest=False)
    )
    return torch.stack([sources, torch.arange(len(places))[:, None].expand_as(sources)])[:, lengths.isfinite()]


class PygMessages(MessagePassing):
    """`GravNetConv` cannot be built without pyg-lib, so this borrows its messages and has its aggregation."""

    def forward(self, x, edge_index, edge_weight):
        return self.propagate(edge_index, x=x, edge_weight=edge_weight)

    def message(self, x_j, edge_weight):
        return GravNetConv.message(self, x_j, edge_weight)


def test_gravnet_has_the_messages_of_pygs():
    torch.manual_seed(0)
    layer, h = GravNet(SETTINGS), 0.3 * torch.randn(len(BATCH), 6)
    places = layer.lin_s(h)
    edges = nearest_edges(places)
    weights = torch.exp(-10 * torch.pairwise_distance(places[edges[0]], places[edges[1]], eps=0) ** 2)
    pooled = PygMessages(aggr=["mean", "max"])(layer.lin_h(h), edges, weights)
    assert_close(layer(h, Points(h, BATCH, None)), layer.lin_out1(h) + layer.lin_out2(pooled))


@pytest.mark.parametrize("is_first", [True, False])
def test_edgeconv_searches_the_positions_first_and_then_its_input(is_first):
    torch.manual_seed(0)
    layer, h, pos = DynamicEdgeConv(SETTINGS, is_first=is_first), torch.randn(len(BATCH), 6), torch.randn(len(BATCH), 2)
    assert_close(layer(h, Points(h, BATCH, pos)), layer.conv(h, nearest_edges(pos if is_first else h)))
