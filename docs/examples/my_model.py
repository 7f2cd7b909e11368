import torch
from torch import nn
from torch_geometric.nn import SAGEConv


class Net(nn.Module):
    """GraphSAGE layers, and a classifier that sees the output of every one of them."""

    def __init__(self, in_channels: int, out_channels: int, depth: int = 2, hidden: int = 32) -> None:
        super().__init__()
        self.encoder = nn.Linear(in_channels, hidden)
        self.layers = nn.ModuleList(SAGEConv(hidden, hidden) for _ in range(depth))
        self.head = nn.Sequential(nn.Dropout(0.5), nn.Linear((depth + 1) * hidden, out_channels))

    def forward(self, x: torch.Tensor, edge_index: torch.Tensor) -> torch.Tensor:
        states = [self.encoder(x).relu()]
        for layer in self.layers:
            states.append(layer(states[-1], edge_index).relu())
        return self.head(torch.cat(states, dim=1))
