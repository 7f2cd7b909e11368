"""The forms of graph that a layer can diffuse over. `propagate` is GCN's D^-1/2 (A + I) D^-1/2 in each."""

from typing import Any

import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag, pad

from lgi.geometry.kernels.cpu.scatter import scatter_rows
from lgi.nn.sparse import SparseMatrix
from lgi.nn.sparsity import SparsityPattern


class EdgeList:
    """An arbitrary graph that is used once, from PyG's `edge_index` or its sparse `adj_t`.

    `self_loops` is "add" for exactly one per node, "keep" for those listed, or "remove".
    """

    def __init__(self, edge_index: Tensor, num_nodes: int, self_loops: str = "add") -> None:
        self.edge_index = _listed_edges(edge_index, num_nodes)
        self.num_nodes = num_nodes
        self.self_loops = self_loops
        # torch.compile cannot trace the lock that `cached_property` takes on Python 3.11.
        self._looped: Tensor | None = None
        self._normalized: tuple[Tensor, Tensor, Tensor] | None = None

    def _masked_edges(self) -> tuple[Tensor, Tensor]:
        """The edges, and a mask of those that count. Removing edges instead would make a GPU wait for the host."""
        edges = self.edge_index
        included = (edges[0] != edges[1]) | (self.self_loops == "keep")
        if self.self_loops != "add":
            return edges, included
        loops = torch.arange(self.num_nodes, device=edges.device)
        return torch.cat([edges, loops.expand(2, -1)], dim=1), torch.cat([included, loops >= 0])

    @property
    def looped(self) -> Tensor:
        if self._looped is None:
            edges, included = self._masked_edges()
            self._looped = edges[:, included]
        return self._looped

    @property
    def normalized(self) -> tuple[Tensor, Tensor, Tensor]:
        """The sources, targets and weights of the edges under GCN's normalisation."""
        if self._normalized is None:
            self._normalized = self._normalize()
        return self._normalized

    def _normalize(self) -> tuple[Tensor, Tensor, Tensor]:
        (sources, targets), included = self._masked_edges()
        degrees = included.new_zeros(self.num_nodes, dtype=torch.float32).index_add_(0, targets, included.float())
        scale = degrees.rsqrt().masked_fill_(degrees == 0, 0)
        return sources, targets, included * scale[sources] * scale[targets]

    def propagate(self, x: Tensor) -> Tensor:
        sources, targets, weights = self.normalized
        return torch.zeros_like(x).index_add_(0, targets, x.index_select(0, sources) * weights[:, None].to(x.dtype))

    def weighted_sum(self, weights: Tensor, values: Tensor) -> Tensor:
        """Sum `values` [N, heads, F] into each node, by `weights` [E, heads] for the edges of `looped`."""
        sources, targets = self.looped
        messages = values.flatten(1).index_select(0, sources).unflatten(1, values.shape[1:]) * weights[..., None]
        return torch.zeros_like(values).flatten(1).index_add_(0, targets, messages.flatten(1)).view_as(values)


def _listed_edges(edges: Tensor, num_nodes: int) -> Tensor:
    """The edges as [2, E]. Row i of a sparse matrix holds the sources of node i, and its values are not used."""
    if edges.layout == torch.strided:
        if edges.dim() != 2 or len(edges) != 2 or edges.is_floating_point():
            raise ValueError(
                "edge_index must be integers of shape [2, edges], or a sparse adj_t; "
                f"got {edges.dtype} {tuple(edges.shape)}"
            )
        return edges
    if edges.shape[:2] != (num_nodes, num_nodes):
        raise ValueError(f"a sparse edge_index must have shape [{num_nodes}, {num_nodes}]; got {tuple(edges.shape)}")
    return edges.to_sparse_coo().coalesce().indices().flip(0)


class StaticGraph(EdgeList):
    """A graph that serves many epochs, and so is worth compressing once."""

    def __init__(self, edge_index: Tensor, num_nodes: int, self_loops: str = "add") -> None:
        super().__init__(edge_index, num_nodes, self_loops)
        sources, targets, weights = (
            part.cpu().numpy() for part in EdgeList(edge_index, num_nodes, self_loops).normalized
        )
        matrix = sparse.coo_array((weights, (targets, sources)), shape=(num_nodes, num_nodes))
        self._matrix = SparseMatrix(matrix, edge_index.device)
        self._by_heads: dict[int, tuple[SparsityPattern, Tensor]] = {}

    def propagate(self, x: Tensor) -> Tensor:
        return self._matrix @ x

    def weighted_sum(self, weights: Tensor, values: Tensor) -> Tensor:
        """Sum as `EdgeList` does, but on a CPU as one sparse product, so that no message is stored."""
        if not values.is_cpu:
            return super().weighted_sum(weights, values)
        heads = values.shape[1]
        if heads not in self._by_heads:
            # The matrix has a row for each head of each node.
            columns, rows = (self.looped[..., None] * heads + torch.arange(heads)).flatten(1)
            size = self.num_nodes * heads
            places, order = (rows * size + columns).sort(stable=True)
            self._by_heads[heads] = SparsityPattern.at(places, (size, size)), order
        pattern, order = self._by_heads[heads]
        return pattern.times(weights.flatten().index_select(0, order), values.flatten(0, 1)).view_as(values)


class FixedDegreeGraph:
    """A graph in which each node aggregates from itself and k neighbours, so that gathers replace scatters.

    `irregular` says that a row may hold -1 or the node itself; such entries are left out. `factors` [N, k] multiply
    the neighbours' messages.
    """

    def __init__(self, neighbors: Tensor, *, irregular: bool, factors: Tensor | None = None) -> None:
        own = torch.arange(len(neighbors), device=neighbors.device)[:, None]
        self.sources = torch.cat([own, neighbors], dim=1)
        self.absent: Tensor | None = None
        self._factors = None if factors is None else pad(factors, (1, 0), value=1)
        self._weights: Tensor | None = None
        if irregular:
            self.absent = torch.cat([own < 0, (neighbors < 0) | (neighbors == own)], dim=1)
            self.sources = torch.where(self.absent, own, self.sources)

    @property
    def looped(self) -> Tensor:
        edges = torch.stack([self.sources, self.sources[:, :1].expand_as(self.sources)])
        return edges.flatten(1) if self.absent is None else edges[:, ~self.absent]

    def _normalize(self) -> Tensor:
        if self.absent is None:
            return torch.full_like(self.sources, 1 / self.sources.shape[1], dtype=torch.float32)
        present = (~self.absent).float()
        scale = present.sum(dim=1).rsqrt()
        return present * scale[:, None] * scale[self.sources]

    def propagate(self, x: Tensor) -> Tensor:
        if self._weights is None:
            self._weights = self._with_factors(self._normalize())
        return weighted_gather(x, self.sources, self._weights)

    def gather(self, x: Tensor) -> Tensor:
        """Gather each node's own row and those of its neighbours: [N, ...] -> [N, k + 1, ...]."""
        return x.index_select(0, self.sources.flatten()).unflatten(0, self.sources.shape)

    def attend(self, scores: Tensor, messages: Tensor) -> Tensor:
        """The softmax of `scores` [N, k + 1] over each row, applied to gathered `messages` [N, k + 1, F]."""
        if self.absent is not None:
            scores = scores.masked_fill(self.absent, -torch.inf)
        return (self._with_factors(scores.softmax(dim=1))[..., None] * messages).sum(dim=1)

    def _with_factors(self, weights: Tensor) -> Tensor:
        return weights if self._factors is None else weights * self._factors


def weighted_gather(x: Tensor, sources: Tensor, weights: Tensor) -> Tensor:
    """Σ_r weights[i, r] · x[sources[i, r]], for each row i."""
    fits_kernel = not torch.compiler.is_compiling() and x.is_cpu and x.dtype == torch.float32
    if fits_kernel and len(x) == len(sources) and not weights.requires_grad:
        return _WeightedGather.apply(x, sources.contiguous(), weights.contiguous())
    rows = x.index_select(0, sources.flatten()).unflatten(0, sources.shape)
    return (rows * weights[..., None].to(x.dtype)).sum(dim=1)


class _WeightedGather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, sources: Tensor, weights: Tensor) -> Tensor:
        ctx.save_for_backward(sources, weights)
        return embedding_bag(sources, x.detach().contiguous(), mode="sum", per_sample_weights=weights)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        sources, weights = ctx.saved_tensors
        total = grad.new_zeros(grad.shape)
        if torch.is_grad_enabled():  # A second derivative is wanted, and autograd cannot see into the kernel.
            return total.index_add(0, sources.flatten(), (weights[..., None] * grad[:, None]).flatten(0, 1)), None, None
        scatter_rows(grad.contiguous().numpy(), sources.numpy(), weights.numpy(), total.numpy())
        return total, None, None


Graph = EdgeList | FixedDegreeGraph
