"""The sampled graph that a DDGM layer returns."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True, eq=False)
class LatentGraph:
    """One sampled graph, both as a table of neighbours and as PyG edges.

    Attributes:
        neighbors: int64 [N, k], each node's neighbours in the order sampled, or -1 if its graph is too small.
        neighbor_log_prob: [N, k], the unnormalised log p = -T·d of each neighbour, or 0 for a -1.
        embedding: [N, tangent_dim], the tangent vectors from which the graph was sampled.
        padded: Whether `neighbors` may hold a -1.
        batch: The graph of each node, if the draw was batched.
    """

    neighbors: Tensor
    neighbor_log_prob: Tensor
    embedding: Tensor
    padded: bool = True
    batch: Tensor | None = None

    @property
    def edge_index(self) -> Tensor:
        """The edges [2, E], from the sampled neighbour in row 0 to the node that aggregates from it in row 1."""
        nodes = torch.arange(len(self.neighbors), device=self.neighbors.device)[:, None].expand_as(self.neighbors)
        return torch.stack([self._per_edge(self.neighbors), self._per_edge(nodes)])

    @property
    def log_prob(self) -> Tensor:
        """Each edge's unnormalised log-probability [E], in the order of `edge_index`.

        Gradients reach the embedding, the temperature and the scales through it.
        """
        return self._per_edge(self.neighbor_log_prob)

    @property
    def edge_weight(self) -> Tensor:
        """Weights [E] that carry the task's gradient to the layer, in the order of `edge_index`. Each has the value 1.

        The gradient makes an edge likelier if its message helps more than the others that its target received.
        """
        return self._per_edge(self.neighbor_weight)

    @property
    def neighbor_weight(self) -> Tensor:
        """`edge_weight` as a table [N, k]."""
        change = self.neighbor_log_prob - self.neighbor_log_prob.detach()
        count = (self.neighbors >= 0).sum(dim=1, keepdim=True).clamp_min(1)
        return 1 + change - change.sum(dim=1, keepdim=True) / count

    def _per_edge(self, table: Tensor) -> Tensor:
        return table[self.neighbors >= 0] if self.padded else table.flatten()
