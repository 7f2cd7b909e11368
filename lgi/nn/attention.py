"""PyG's GAT and GATv2 layers. With one head, graphs of fixed degree have a faster path."""

from torch import Tensor, nn
from torch.nn.functional import leaky_relu
from torch_geometric.nn import GATConv, GATv2Conv

from lgi.nn.graphs import FixedDegreeGraph, Graph


class GATLayer(nn.Module):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.conv = GATConv(in_channels, out_channels, add_self_loops=False)

    def reset_parameters(self) -> None:
        self.conv.reset_parameters()

    def forward(self, x: Tensor, graph: Graph | None) -> Tensor:
        conv = self.conv
        if graph is None:
            return conv.lin(x) + conv.bias
        if not isinstance(graph, FixedDegreeGraph):
            return conv(x, graph.looped)
        values = conv.lin(x)
        scores = graph.gather(values @ conv.att_src.flatten()) + (values @ conv.att_dst.flatten())[:, None]
        return graph.attend(leaky_relu(scores, conv.negative_slope), graph.gather(values)) + conv.bias


class GATv2Layer(nn.Module):
    def __init__(self, in_channels: int, out_channels: int) -> None:
        super().__init__()
        self.conv = GATv2Conv(in_channels, out_channels, add_self_loops=False)

    def reset_parameters(self) -> None:
        self.conv.reset_parameters()

    def forward(self, x: Tensor, graph: Graph | None) -> Tensor:
        conv = self.conv
        if graph is None:
            return conv.lin_l(x) + conv.bias
        if not isinstance(graph, FixedDegreeGraph):
            return conv(x, graph.looped)
        messages = graph.gather(conv.lin_l(x))
        scores = leaky_relu(messages + conv.lin_r(x)[:, None], conv.negative_slope) @ conv.att.flatten()
        return graph.attend(scores, messages) + conv.bias


class MultiHeadLayer(nn.Module):
    def __init__(self, name: str, channels: int, heads: int) -> None:
        super().__init__()
        self.conv = {"GAT": GATConv, "GATv2": GATv2Conv}[name](channels, channels // heads, heads, add_self_loops=False)

    def forward(self, x: Tensor, graph: Graph) -> Tensor:
        return self.conv(x, graph.looped)
