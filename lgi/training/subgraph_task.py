"""Node classification on neighbour-sampled subgraphs."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from lgi.datasets.features import fit_scaler
from lgi.datasets.subgraphs import Batches
from lgi.nn.graphs import EdgeList
from lgi.offline_ogb import import_ogb
from lgi.settings import Settings
from lgi.training.batches import Batch, in_order
from lgi.training.scores import mean_logits


class SubgraphTask:
    """Without `uses_graph` a batch holds its targets alone: their neighbours would betray the graph to a dDGM*."""

    metric = "accuracy"
    pooling: str | None = None

    def __init__(self, source: Batches, settings: Settings, device: torch.device, *, uses_graph: bool) -> None:
        self._source, self._uses_graph, self._self_loops = source, uses_graph, settings.self_loops
        self._scale = fit_scaler(source.graph.x, settings.features, source.split.train)
        self._evaluator = import_ogb("nodeproppred").Evaluator("ogbn-arxiv")  # ogbn-products has the same one
        self.device = device
        self.items, self.features = source.graph.x.shape
        self.outputs = len(source.graph.class_names)

    def batches(self, role: int) -> tuple[int, Iterator[Batch]]:
        numbers = in_order(self._source.by_role[role], role)
        return len(numbers), map(self._batch, numbers)

    def _batch(self, number: int) -> Batch:
        nodes = targets = self._source.targets[number]
        graph, data = None, self._source.graph
        if self._uses_graph:
            nodes, edges = self._source.subgraph(number)
            graph = EdgeList(self._tensor(edges).long(), len(nodes), self._self_loops)
        labels = self._tensor(data.y[nodes])
        x = self._tensor(self._scale(data.x[nodes]))
        return Batch(x, graph, self._tensor(targets), labels[: len(targets)], node_labels=labels)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def judge(self, outputs: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        return cross_entropy(outputs, y), outputs.detach().argmax(dim=1) == y

    def average(self, draws: list[Tensor]) -> Tensor:
        return mean_logits(draws)

    def score(self, outputs: Tensor, y: Tensor) -> tuple[float, dict[str, float]]:
        columns = {"y_true": y[:, None].cpu().numpy(), "y_pred": outputs.argmax(dim=1, keepdim=True).cpu().numpy()}
        return self._evaluator.eval(columns)["acc"], {}
