"""The learners of the paper's models on a CPU, whose passes are those of `lgi.methods.ddgm.compiled`."""

import numpy as np
import torch
from torch import Tensor

from lgi.methods.ddgm.compiled.adam import CompiledAdam
from lgi.methods.ddgm.compiled.classes import accuracy, are_right, cross_entropy, homophily
from lgi.methods.ddgm.compiled.graphs import listed_graph
from lgi.methods.ddgm.compiled.network import CompiledNetwork
from lgi.methods.ddgm.compiled.products import CsrMatrix
from lgi.methods.ddgm.network import Network
from lgi.methods.ddgm.receptive_field import receptive_field
from lgi.nn.graphs import EdgeList
from lgi.nn.sparse import Features, SparseMatrix
from lgi.training.learners.base import Learner, Losses, Observer
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Batch, Draw, Scalar, Task
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes

_NO_GRADIENT = np.empty((0, 0), np.float32)


class CompiledNodeLearner(Learner):
    """Trains the compiled network on a whole graph. The scores that a run reports still come from the torch network."""

    check_every = 10
    adam = CompiledAdam
    task: NodeTask

    def __init__(self, task: NodeTask, network: Network, settings: Settings) -> None:
        super().__init__(task, network, settings)
        self.compiled = CompiledNetwork(network, settings)
        x = task.x
        self._x = CsrMatrix(*x.csr_arrays()) if isinstance(x, SparseMatrix) else _table(x)
        self._graph = _rows(task.graph) if network.model.takes_graph else None
        # Unweighted classes have compiled losses and scores. Any other objective is left to torch.
        self._is_plain = isinstance(task.objective, Classes) and task.objective.weights is None
        self._y = np.ascontiguousarray(task.y.numpy())
        self._train, self._validation, self._test, self._nodes = (
            np.ascontiguousarray(each.numpy(), np.int64)
            for each in (task.train, task.validation, task.test, task.nodes)
        )

    def run_epoch(self, observe: Observer) -> Tensor | None:
        logits = self.compiled.forward(self._x, self._graph, training=True)
        neighbors, samples = self.compiled.neighbors, self.settings.selection_samples
        losses = self._differentiate(logits)
        scored = [(logits, neighbors)]
        if not self.network.same_in_eval or samples > 1:
            scored = [
                (self.compiled.forward_again(self._graph, training=False), self.compiled.neighbors)
                for _ in range(samples if self.network.samples_in_eval else 1)
            ]
        if self._is_plain and len(scored) == 1 and self.task.metric == "accuracy":
            observe(losses, self._score(*scored[0]))
        else:
            self.validate(losses, observe, [_draw(*each, self.task) for each in scored])
        self.optimizer.step(self.compiled.gradient)
        return None if neighbors is None else torch.from_numpy(neighbors)

    def _differentiate(self, logits: np.ndarray) -> Losses:
        """Both losses, with their gradient left in `compiled`. Advances the running reward."""
        if not self._is_plain or self.settings.reward != "own":
            return _differentiate_in_torch(self, self.compiled, self.task.whole, logits)
        gradient, delta = np.zeros_like(logits), np.empty(0, np.float32)
        task_loss = cross_entropy(logits, self.task.outputs, self._y, self._train, gradient)
        if self.compiled.ddgms:
            average = self.reward.average.numpy()
            delta = average - are_right(logits, self.task.outputs, self._y, self._train)
            average -= (1 - self.reward.beta) * delta
        return Losses(task_loss, self.compiled.backward(gradient, delta, self._train))

    def _score(self, logits: np.ndarray, neighbors: np.ndarray | None) -> dict[str, Scalar]:
        classes, y = self.task.outputs, self._y
        scores = {
            "train_score": accuracy(logits, classes, y, self._train),
            "val_score": accuracy(logits, classes, y, self._validation),
            "test_score": accuracy(logits, classes, y, self._test),
            "val_loss": cross_entropy(logits, classes, y, self._validation, _NO_GRADIENT),
        }
        if neighbors is not None:
            scores["test_latent_homophily"] = homophily(neighbors, y, self._test)
            scores["latent_homophily"] = homophily(neighbors, y, self._nodes)
        return scores

    def geometry(self) -> list[tuple[Scalar, Tensor | np.ndarray]]:
        return [(ddgm.temperature, ddgm.scales) for ddgm in self.compiled.ddgms]


class CompiledBatchLearner(Learner):
    """Trains the compiled network in mini-batches. The task's loss stays in torch, as it sees only the few outputs."""

    adam = CompiledAdam
    network: Network

    def __init__(self, task: Task, network: Network, settings: Settings) -> None:
        super().__init__(task, network, settings)
        self.compiled = CompiledNetwork(network, settings)

    def run_epoch(self, observe: Observer) -> None:
        self.train_in_batches(self.step, observe)

    def step(self, batch: Batch) -> Losses:
        losses = _differentiate_in_torch(self, self.compiled, batch, self._forward(batch, training=True))
        self.optimizer.step(self.compiled.gradient)
        return losses

    def infer(self, batch: Batch) -> Draw:
        return _draw(self._forward(batch, training=False)[: len(batch.y)], self.compiled.neighbors, self.task)

    def _forward(self, batch: Batch, *, training: bool) -> np.ndarray:
        starts = None if batch.owners is None else batch.owners.numpy().searchsorted(np.arange(len(batch.y) + 1))
        self.compiled.field = receptive_field(self.network, batch)
        return self.compiled.forward(_table(batch.x), _rows(batch.graph), starts, training=training)


def _differentiate_in_torch(learner: Learner, compiled: CompiledNetwork, batch: Batch, table: np.ndarray) -> Losses:
    """Both losses of a table of outputs, with their gradient left in `compiled`. Advances the running reward."""
    used = slice(len(batch.y)) if batch.rows is None else batch.rows.numpy(), slice(learner.task.outputs)
    outputs = torch.from_numpy(table[used]).requires_grad_()
    task_loss, gradient = learner.task.objective.loss(outputs, batch.y), np.zeros_like(table)
    gradient[used] = torch.autograd.grad(task_loss, outputs)[0].numpy()
    delta, nodes = learner.advance_reward(batch, outputs) if compiled.ddgms else (torch.empty(0), None)
    graph_loss = compiled.backward(gradient, delta.numpy(), np.arange(len(delta)) if nodes is None else nodes.numpy())
    return Losses(task_loss.item(), graph_loss)


def _draw(table: np.ndarray, neighbors: np.ndarray | None, task: Task) -> Draw:
    outputs = torch.from_numpy(table[:, : task.outputs].copy())
    return Draw(outputs, None if neighbors is None else torch.from_numpy(neighbors))


def _table(x: Features) -> np.ndarray:
    assert isinstance(x, Tensor)
    return np.ascontiguousarray(x.numpy(), np.float32)


def _rows(graph: EdgeList | None) -> CsrMatrix | None:
    return None if graph is None else listed_graph(graph.edge_index.numpy(), graph.num_nodes, graph.self_loops)
