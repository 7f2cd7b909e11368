"""The learners of the paper's models on a CPU, whose passes are those of `lgi.compiled`."""

import numpy as np
import torch
from torch import Tensor

from lgi.compiled.classes import accuracy, are_right, cross_entropy, homophily
from lgi.compiled.graphs import listed_graph
from lgi.compiled.network import CompiledNetwork
from lgi.compiled.products import Rows
from lgi.models import Model
from lgi.nn.graphs import EdgeList
from lgi.nn.network import Network
from lgi.nn.sparse import SparseMatrix
from lgi.settings import Settings
from lgi.training.batch_learner import BatchLearner
from lgi.training.batches import Batch, BatchTask
from lgi.training.learner import Figure, Losses, Observer
from lgi.training.node_learner import NodeLearner
from lgi.training.scores import score_draws
from lgi.training.task import NodeTask

_NO_GRADIENT = np.empty((0, 0), np.float32)


class CompiledNodeLearner(NodeLearner):
    """The scores that a run reports still come from the torch network."""

    def __init__(self, task: NodeTask, model: Model, settings: Settings) -> None:
        super().__init__(task, model, settings)
        assert isinstance(self.network, Network)
        self.compiled = CompiledNetwork(self.network, settings)
        x = task.x
        assert isinstance(x, Tensor | SparseMatrix)
        self._x = Rows(*(part.numpy() for part in x.rows)) if isinstance(x, SparseMatrix) else _table(x)
        self._graph = _rows(task.graph) if model.takes_graph else None
        self._y, self._train, self._validation, self._test, self._nodes = (
            np.ascontiguousarray(each.numpy(), np.int64)
            for each in (task.y, task.train, task.validation, task.test, task.nodes)
        )

    def run_epoch(self, observe: Observer) -> Tensor | None:
        logits = self.compiled.forward(self._x, self._graph, training=True)
        neighbors, samples = self.compiled.neighbors, self.settings.selection_samples
        losses = self._differentiate(logits)
        scored = [(logits, neighbors)]
        if not self.network.same_in_eval or samples > 1:
            scored = [
                (self.compiled.forward_again(self._graph, training=False), self.compiled.neighbors)
                for _ in self.draws(samples)
            ]
        observe(losses, self._score(scored))
        self.optimizer.step(self.compiled.gradient)
        return None if neighbors is None else torch.from_numpy(neighbors)

    def _differentiate(self, logits: np.ndarray) -> tuple[float, float]:
        """Both losses, with their gradient left in `compiled`. Advances the running reward."""
        gradient, delta = np.zeros_like(logits), np.empty(0, np.float32)
        task_loss = cross_entropy(logits, self.task.outputs, self._y, self._train, gradient)
        if self.compiled.ddgms:
            average = self.reward.average.numpy()
            delta = average - are_right(logits, self.task.outputs, self._y, self._train)
            average -= (1 - self.reward.beta) * delta
        return task_loss, self.compiled.backward(gradient, delta, self._train)

    def _score(self, draws: list[tuple[np.ndarray, np.ndarray | None]]) -> dict[str, Figure]:
        classes, y = self.task.outputs, self._y
        if len(draws) > 1 or self.task.metric != "accuracy":
            outputs = [torch.from_numpy(logits[:, :classes]) for logits, _ in draws]
            graphs = [torch.from_numpy(neighbors) for _, neighbors in draws if neighbors is not None]
            return dict(score_draws(self.task, outputs, graphs))
        logits, neighbors = draws[0]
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

    def geometry(self) -> list[tuple[Figure, Tensor | np.ndarray]]:
        return [(ddgm.temperature, ddgm.scales) for ddgm in self.compiled.ddgms]


class CompiledBatchLearner(BatchLearner):
    """The task's loss stays in torch, as it sees only the few outputs."""

    def __init__(self, task: BatchTask, model: Model, settings: Settings) -> None:
        super().__init__(task, model, settings)
        assert isinstance(self.network, Network)
        self.compiled = CompiledNetwork(self.network, settings)

    def step(self, batch: Batch) -> Losses:
        table = self._forward(batch, training=True)
        used = np.s_[: len(batch.items), : self.task.outputs]
        outputs = torch.from_numpy(table[used]).requires_grad_()
        task_loss, reward = self.task.judge(outputs, batch.y)
        gradient = np.zeros_like(table)
        gradient[used] = torch.autograd.grad(task_loss, outputs)[0].numpy()
        delta = self.reward(reward, batch.items)
        delta = delta if batch.owners is None else delta[batch.owners]
        graph_loss = self.compiled.backward(gradient, delta.numpy(), np.arange(len(delta)))
        self.optimizer.step(self.compiled.gradient)
        return Losses(task_loss, torch.tensor(graph_loss, dtype=torch.float32))

    def infer(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        outputs = self._forward(batch, training=False)[: len(batch.items), : self.task.outputs]
        neighbors = self.compiled.neighbors
        return torch.from_numpy(outputs.copy()), None if neighbors is None else torch.from_numpy(neighbors)

    def _forward(self, batch: Batch, *, training: bool) -> np.ndarray:
        starts = None if batch.owners is None else batch.owners.numpy().searchsorted(np.arange(len(batch.items) + 1))
        return self.compiled.forward(_table(batch.x), _rows(batch.graph), starts, training=training)


def _table(x: Tensor) -> np.ndarray:
    return np.ascontiguousarray(x.numpy(), np.float32)


def _rows(graph: EdgeList | None) -> Rows | None:
    return None if graph is None else listed_graph(graph.edge_index.numpy(), graph.num_nodes, graph.self_loops)
