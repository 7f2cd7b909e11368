"""The same dDGM network from stock parts, PyG's GCNConv or GATv2Conv and dense torch, to measure our epoch against."""

from collections.abc import Callable
from itertools import pairwise, zip_longest

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, elu
from torch_geometric.nn import GATv2Conv, GCNConv

from lgi.geometry.manifold import ProductManifold
from lgi.nn.graph_loss import RunningReward
from lgi.nn.sparse import SparseMatrix
from lgi.pipeline.timing.peers import gumbel_top_k, textbook_neighbors, textbook_squared_distances
from lgi.training.method import Model
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Batch, Task


def _conv(model: Model, in_channels: int, out_channels: int, *, cached: bool = False) -> nn.Module:
    if model.layer == "GATv2":
        return GATv2Conv(in_channels, out_channels)
    return GCNConv(in_channels, out_channels, cached=cached)


class PeerModule(nn.Module):
    """A dDGM module in dense torch.

    With `whole`, all N × N distances are under autograd, as in the paper's dense baseline. Else only the drawn are.
    """

    def __init__(self, in_channels: int, model: Model, settings: Settings, *, first: bool, whole: bool) -> None:
        super().__init__()
        self.k, self.whole = settings.k, whole
        self.manifold = ProductManifold(model.signature or "", settings.dim, settings.scale)
        widths = pairwise([in_channels, settings.width // 2, self.manifold.tangent_dim])
        self.hidden, self.output = (
            nn.Linear(*pair) if first and model.star else _conv(model, *pair, cached=first) for pair in widths
        )
        self.log_temperature = nn.Parameter(torch.tensor(settings.log_temperature))

    def forward(self, x: Tensor, edge_index: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        """Return the embedding, the drawn neighbours and their log p."""
        graph = () if edge_index is None else (edge_index,)
        z = self.output(elu(self.hidden(x.detach(), *graph)), *graph).tanh()
        points, temperature = list(self.manifold.expmap(z)), self.log_temperature.exp()
        if self.whole:
            log_p = -temperature * textbook_squared_distances(points, points, self.manifold).sqrt()
            neighbors = gumbel_top_k(log_p, self.k)
            return z, neighbors, log_p.gather(1, neighbors)
        neighbors = textbook_neighbors(z, self.manifold, self.k, temperature)
        ends = [part[:, None] for part in points], [part[neighbors] for part in points]
        return z, neighbors, -temperature * textbook_squared_distances(*ends, self.manifold)[:, 0].sqrt()


class PeerNetwork(nn.Module):
    def __init__(self, model: Model, in_channels: int, classes: int, settings: Settings, *, whole: bool) -> None:
        super().__init__()
        signature, widths = model.signature or "", [settings.width // share for share in (1, 1, 2, 4)]
        self.encoder = nn.Linear(in_channels, widths[0])
        self.layers = nn.ModuleList(_conv(model, *pair) for pair in pairwise(widths))
        self.head = nn.Sequential(nn.Linear(widths[-1], widths[-1]), nn.ELU(), nn.Linear(widths[-1], classes))
        self.samplers = nn.ModuleList()
        for place, width in enumerate(widths[: settings.modules]):
            first, inputs = place == 0, width + (place > 0) * settings.dim * len(signature)
            self.samplers.append(PeerModule(inputs, model, settings, first=first, whole=whole))

    def forward(self, x: Tensor, edge_index: Tensor | None) -> tuple[Tensor, Tensor]:
        """Return the logits, and each node's mean log p summed over the modules."""
        h, z, log_p = elu(self.encoder(x)), x[:, :0], x.new_zeros(len(x))
        for layer, sampler in zip_longest(self.layers, self.samplers):
            if sampler is not None:
                z, neighbors, drawn = sampler(torch.cat([h, z], dim=1), edge_index)
                nodes = torch.arange(len(x), device=x.device)[:, None].expand_as(neighbors)
                edge_index, log_p = torch.stack([neighbors, nodes]).flatten(1), log_p + drawn.mean(dim=1)
            h = elu(layer(h, edge_index))
        return self.head(h), log_p


def peer_step(task: Task, batch: Batch, model: Model, settings: Settings, *, whole: bool) -> Callable[[], Tensor]:
    """Make a function that trains on the batch and returns its loss. Unlike ours, it scores and records nothing."""
    x = batch.x.to_dense() if isinstance(batch.x, SparseMatrix) else batch.x
    assert isinstance(x, Tensor)
    edge_index = batch.graph.edge_index if batch.graph is not None and model.needs_graph else None
    network = PeerNetwork(model, x.shape[1], task.outputs, settings, whole=whole).to(task.device)
    optimizer = torch.optim.Adam(network.parameters(), lr=settings.lr, weight_decay=settings.weight_decay, fused=True)
    reward = RunningReward(len(batch.y)).to(task.device)

    def step() -> Tensor:
        logits, log_p = map(batch.select, network(x, edge_index))
        loss = cross_entropy(logits, batch.y)
        optimizer.zero_grad()
        (loss + (reward(logits.argmax(dim=1) == batch.y) * log_p).mean()).backward()
        optimizer.step()
        return loss.detach()

    return step
