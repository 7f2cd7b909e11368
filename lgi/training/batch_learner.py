"""Learning in mini-batches, with the running reward kept by global id."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor
from tqdm import tqdm

from lgi.models import Model
from lgi.nn.network import Network
from lgi.nn.predictor import Prediction, Predictor
from lgi.settings import Settings
from lgi.training.batches import TESTING, TRAINING, VALIDATING, Batch, BatchTask
from lgi.training.learner import SECONDS_BETWEEN_REPORTS, Assessment, Learner, Losses, Observer
from lgi.training.scores import count_edges


class _Pass(NamedTuple):
    score: Tensor
    loss: Tensor
    per_target: dict[str, float]
    edges: Tensor  # [2]: those to a node's own class, and all


class BatchLearner(Learner):
    def __init__(self, task: BatchTask, model: Model, settings: Settings, network: Predictor | None = None) -> None:
        if network is None:
            network = Network(model, task.features, task.outputs, settings, task.pooling)
        super().__init__(network, task.items, settings, task.device)
        self.task = task

    def run_epoch(self, observe: Observer) -> None:
        observe(self.train_pass(), self.validate(self.settings.selection_samples))

    def train_pass(self) -> Losses:
        """One step on each training batch. Returns the mean losses."""
        history = [torch.stack(self.step(batch)).detach() for batch in self._batches(TRAINING)]
        return Losses(*torch.stack(history).mean(dim=0))

    def step(self, batch: Batch) -> Losses:
        losses = self.losses(batch)
        self.update(losses)
        return losses

    def losses(self, batch: Batch) -> Losses:
        outputs, graphs = self.predict(batch)
        task_loss, reward = self.task.judge(outputs, batch.y)
        delta = self.reward(reward, batch.items)
        if batch.owners is None:
            return Losses(task_loss, self.graph_loss(graphs, delta, torch.arange(len(delta), device=delta.device)))
        return Losses(task_loss, self.graph_loss(graphs, delta[batch.owners], None))

    def validate(self, samples: int) -> dict[str, Tensor]:
        """Each epoch's figures. They leave out the test set, which can be many times the training set."""
        return self._scores(self._evaluate(VALIDATING, samples))

    def assess(self, samples: int) -> Assessment:
        validation, test = (self._evaluate(role, samples) for role in (VALIDATING, TESTING))
        scores = self._scores(validation._replace(edges=validation.edges + test.edges)) | {"test_score": test.score}
        if "latent_homophily" in scores:
            scores["test_latent_homophily"] = test.edges[0] / test.edges[1]
        return Assessment(scores, test.per_target)

    def predict(self, batch: Batch) -> Prediction:
        outputs, graphs = self.network(batch.x, batch.graph, batch.owners)
        return Prediction(outputs[: len(batch.items)], graphs)

    def infer(self, batch: Batch) -> tuple[Tensor, Tensor | None]:
        """The outputs in evaluation mode, and the last module's neighbours."""
        with self.evaluating():
            outputs, graphs = self.predict(batch)
        return outputs, graphs[-1].neighbors if graphs else None

    def _scores(self, validation: _Pass) -> dict[str, Tensor]:
        scores = {"val_score": validation.score, "val_loss": validation.loss}
        if self.network.ddgms and self.task.pooling is None:
            scores["latent_homophily"] = validation.edges[0] / validation.edges[1]
        return scores

    @torch.no_grad()
    def _evaluate(self, role: int, samples: int) -> _Pass:
        outputs, truths, edges = [], [], self.weights.new_zeros(2)
        for batch in self._batches(role):
            draws, graphs = zip(*(self.infer(batch) for _ in self.draws(samples)), strict=True)
            outputs.append(self.task.average(list(draws)))
            truths.append(batch.y)
            if batch.node_labels is not None and graphs[0] is not None:
                edges += torch.stack(count_edges(graphs[0][: len(batch.items)], batch.node_labels)).sum(dim=1)
        joined = torch.cat(outputs), torch.cat(truths)
        score, per_target = self.task.score(*joined)
        return _Pass(self.weights.new_tensor(score), self.task.judge(*joined)[0], per_target, edges)

    def _batches(self, role: int) -> Iterator[Batch]:
        count, batches = self.task.batches(role)
        name, pause = ("training", "validating", "testing")[role], SECONDS_BETWEEN_REPORTS
        yield from tqdm(batches, name, count, unit="batch", delay=pause, mininterval=pause)
