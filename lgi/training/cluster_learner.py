"""Learning on batches of METIS parts, as Cluster-GCN does. Scores are still of the whole graph."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from lgi.nn.graphs import StaticGraph
from lgi.training.learner import Losses, Observer
from lgi.training.node_learner import NodeLearner
from lgi.training.scores import score


class ClusterLearner(NodeLearner):
    check_every = 1

    def run_epoch(self, observe: Observer) -> Tensor | None:
        task, history = self.task, []
        for nodes, edges in self._batches():
            places = np.flatnonzero(np.isin(task.roles.train, nodes))
            if len(places):
                graph = StaticGraph(task.tensor(edges), len(nodes), self.settings.self_loops)
                rows = task.tensor(np.searchsorted(nodes, task.roles.train[places]))
                losses = self.losses(self.network(task.inputs_of(nodes), graph), rows, task.tensor(places))
                self.update(losses)
                history.append(torch.stack(losses).detach())
        scored = self.evaluate(self.settings.selection_samples)
        observe(Losses(*torch.stack(history).mean(dim=0)), score(task, scored))
        return scored[0].graphs[-1].neighbors if scored[0].graphs else None

    def _batches(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The nodes of a few random parts, and all edges among them, by their places in the batch."""
        edges = self.task.edges
        assert edges is not None
        batch_of = (torch.randperm(self.settings.parts or 1) // self.settings.parts_per_batch).numpy()
        owners = batch_of[self.task.derived["parts"]]
        inner = edges[:, owners[edges[0]] == owners[edges[1]]]
        for batch in np.unique(owners):
            nodes = np.flatnonzero(owners == batch)
            yield nodes, np.searchsorted(nodes, inner[:, owners[inner[0]] == batch])
