"""Training the soft k-NN. Only training rows are neighbours, and never of themselves or of their own group."""

import numpy as np
import torch
from torch import Tensor

from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.early_stopping import squared_error
from lgi.methods.lgi.members.adaptive_graph import Neighbors
from lgi.methods.lgi.members.soft_knn import SoftKnnNetwork, SupportSet
from lgi.methods.lgi.row_weights import weighted_loss, weights_of
from lgi.training.learners.optimizer import Adam
from lgi.training.learners.weights import FlatWeights
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes

_DRAWS_PER_K = 2
_LARGE_TABLE, _SMALL_BATCH, _LARGE_BATCH = 5000, 512, 1024
_PASSES_PER_EPOCH, _FEWEST_STEPS, _MOST_STEPS = 2, 4, 25
_WEIGHT_DECAY, _COLUMN_PRICE = 0.02, 5.0
_LEAST_LOSS = 3e-3
_AVERAGED_STEPS = 33
# Caps on the rows that are searched keep the cost linear in the rows.
_LARGEST_SUPPORT, _LARGEST_SUPPORT_PER_EPOCH, _MOST_HELD_OUT_PER_EPOCH = 30_000, 4096, 2048


class SoftKnnLearner:
    """Trains the soft k-NN.

    In each step, the rows of a random batch draw among each other. `network` is a running average of the steps.
    """

    def __init__(self, task: NodeTask, settings: LGISettings, seed: int, row_weights: Tensor | None = None) -> None:
        self.task, self.settings, self._row_weights = task, settings, row_weights
        self._generator = torch.Generator(task.device).manual_seed(seed)
        self.x = task.tensor(task.features if isinstance(task.features, np.ndarray) else task.features.toarray())
        self._targets = _targets_of(task)
        self._groups = None if task.data.groups is None else task.tensor(task.data.groups[task.roles.train])
        self._live, self.network = self._build(), self._build().eval()
        self._flat, self.weights = FlatWeights(self._live, task.device), FlatWeights(self.network, task.device).vector
        self._optimizer = Adam(self._flat.trained, settings.lr, _WEIGHT_DECAY, decoupled=True)
        self._batch_size = _LARGE_BATCH if len(task.train) > _LARGE_TABLE else _SMALL_BATCH
        self._steps = int(np.clip(_PASSES_PER_EPOCH * len(task.train) // self._batch_size, _FEWEST_STEPS, _MOST_STEPS))
        self._support_order, self._held_out = _rare_classes_first(task, seed), self._shuffled(len(task.validation))

    def train_epoch(self, epoch: int) -> None:
        for step in range((epoch - 1) * self._steps, epoch * self._steps):
            loss = self._loss(self._shuffled(len(self.task.train))[: self._batch_size])
            gradients = torch.autograd.grad(loss, self._flat.parameters, materialize_grads=True)
            self._optimizer.step(torch.cat([each.flatten() for each in gradients]))
            self.weights.lerp_(self._flat.vector, max(1 / _AVERAGED_STEPS, 5 / (step + 5)))

    def held_out_error(self) -> float:
        task, places = self.task, self._held_out[:_MOST_HELD_OUT_PER_EPOCH]
        answers = self.network.answers(self.x[task.validation[places]], self.support(_LARGEST_SUPPORT_PER_EPOCH))
        weights = weights_of(self._row_weights, task.validation[places])
        return squared_error(list(answers.values()), task.validation_labels[places], task.objective, weights)

    def support(self, most: int = _LARGEST_SUPPORT) -> SupportSet:
        places = self._support_order[:most]
        nodes = self.task.train[places]
        return SupportSet(
            self.network.embed(self.x[nodes])[0], self._targets[places], weights_of(self._row_weights, nodes)
        )

    def answers(self, nodes: Tensor) -> dict[str, Tensor]:
        return self.network.answers(self.x[nodes], self.support())

    def _loss(self, places: Tensor) -> Tensor:
        task, network = self.task, self._live
        z, own = network(self.x[task.train[places]])
        neighbors = self._draw(z, places)
        labels, weights = task.train_labels[places], weights_of(self._row_weights, task.train[places])
        soft_knn = network.aggregate(
            network.weigh_draws(z, neighbors), neighbors.indices, self._targets[places], weights
        )
        loss = weighted_loss(task.objective, own, labels, weights) + weighted_loss(
            task.objective, soft_knn, labels, weights
        )
        # Against the logarithm of the loss, a column's price does not depend on how hard the task is.
        return torch.log(_LEAST_LOSS + loss) + _COLUMN_PRICE * network.column_gains.abs().sum() / len(task.train)

    @torch.no_grad()
    def _draw(self, z: Tensor, places: Tensor) -> Neighbors:
        """Draw neighbours within a batch. Groups are split into two sides, and each side draws from the other."""
        count = _DRAWS_PER_K * self.settings.k
        if self._groups is None:
            return self._live.draw(z, count)
        groups, owners = self._groups[places].unique(return_inverse=True)
        sides = self._shuffled(len(groups))[owners] % 2
        found = Neighbors(places.new_full((len(z), count), -1), z.new_zeros(len(z)))
        if len(groups) == 1:
            return found
        for side in (0, 1):
            others = torch.where(sides != side)[0]
            drawn, next_keys = self._live.draw(z[sides == side], count, z[others])
            found.indices[sides == side] = others[drawn].masked_fill(drawn < 0, -1)
            found.next_keys[sides == side] = next_keys
        return found

    def _build(self) -> SoftKnnNetwork:
        task, settings = self.task, self.settings
        has_classes = isinstance(task.objective, Classes)
        network = SoftKnnNetwork(self.x.shape[1], task.outputs, settings, self._generator, has_classes=has_classes)
        network.to(task.device).encoding.fit(
            self.x[:: len(self.x) // _LARGEST_SUPPORT + 1], share_spread=settings.features != "standardize"
        )
        return network

    def _shuffled(self, count: int) -> Tensor:
        return torch.randperm(count, generator=self._generator, device=self.task.device)


def _targets_of(task: NodeTask) -> Tensor:
    objective, labels = task.objective, task.train_labels
    if not isinstance(objective, Classes):
        return labels
    targets = torch.nn.functional.one_hot(labels, task.outputs).float()
    return targets if objective.weights is None else targets * objective.weights


def _rare_classes_first(task: NodeTask, seed: int) -> Tensor:
    """The training rows in a random order that starts with a few of each class, so that a cap loses no class."""
    order = np.random.default_rng(seed).permutation(len(task.train))
    if isinstance(task.objective, Classes):
        labels = task.train_labels.cpu().numpy()[order]
        first = np.concatenate([np.flatnonzero(labels == each)[:20] for each in np.unique(labels)])
        order = np.concatenate([order[first], np.delete(order, first)])
    return task.tensor(order)
