"""Learning on batches of METIS parts. Scores are still of the whole graph."""

import torch
from torch import Tensor

from lgi.training.learner import Losses, Observer
from lgi.training.node_learner import NodeLearner
from lgi.training.parts import batches_of_parts
from lgi.training.scores import score


class ClusterLearner(NodeLearner):
    check_every = 1

    def run_epoch(self, observe: Observer) -> Tensor | None:
        task, history = self.task, []
        for nodes, graph, rows, places in batches_of_parts(task, self.settings):
            losses = self.losses(self.network(task.inputs_of(nodes), graph), rows, places)
            self.update(losses)
            history.append(torch.stack(losses).detach())
        scored = self.evaluate(self.settings.selection_samples)
        observe(Losses(*torch.stack(history).mean(dim=0)), score(task, scored))
        return scored[0].graphs[-1].neighbors if scored[0].graphs else None
