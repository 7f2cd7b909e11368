"""The base of tasks whose validation and test sets are also scored in mini-batches."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from lgi.training.tasks.base import Assessment, Batch, Infer, Task
from lgi.training.tasks.held_out import part_scores
from lgi.training.tasks.scores import count_edges

TRAINING, VALIDATING, TESTING = range(3)
SECONDS_BETWEEN_REPORTS = 30


class _Pass(NamedTuple):
    outputs: Tensor
    y: Tensor
    edges: Tensor | None  # [2]: the latent edges to a node's own class, and all


class MiniBatchTask(Task):
    has_fixed_test_set = False  # True if every seed tests the same items

    @abstractmethod
    def batches(self, role: int) -> tuple[int, Iterator[Batch]]:
        """Return the number of mini-batches of one role, and the mini-batches. Training ones are shuffled."""

    def score(self, outputs: Tensor, y: Tensor) -> Tensor:
        return self.objective.score(outputs, y)

    def test_groups(self) -> np.ndarray | None:
        """A number for each test item, which those that are not independent share."""
        return None

    def reported_batches(self, role: int) -> Iterator[Batch]:
        """The batches, with a line of progress in the log if they take long."""
        count, batches = self.batches(role)
        name, pause = ("training", "validating", "testing")[role], SECONDS_BETWEEN_REPORTS
        yield from tqdm(batches, name, count, unit="batch", delay=pause, mininterval=pause)

    def training_batches(self) -> Iterator[Batch]:
        return self.reported_batches(TRAINING)

    def validate(self, infer: Infer) -> Assessment:
        """Score the validation set only, since the test set can be many times as large as the training set."""
        return Assessment(self._scores(self._evaluate(VALIDATING, infer)))

    def assess(self, infer: Infer) -> Assessment:
        validation, test = self._evaluate(VALIDATING, infer), self._evaluate(TESTING, infer)
        scores = self._scores(validation) | {"test_score": self.score(test.outputs, test.y)}
        if validation.edges is not None and test.edges is not None:
            scores["latent_homophily"] = torch.div(*(validation.edges + test.edges))
            scores["test_latent_homophily"] = torch.div(*test.edges)
        metrics = self.objective.metrics(test.outputs, test.y)
        if self.has_fixed_test_set:
            metrics |= part_scores(self.objective, test.outputs, test.y, self.test_groups())
        return Assessment(scores, metrics, trivial_score=self.objective.trivial_score(validation.y))

    def _scores(self, validation: _Pass) -> dict[str, Tensor]:
        outputs, y, edges = validation
        scores = {"val_score": self.score(outputs, y), "val_loss": self.objective.loss(outputs, y)}
        return scores if edges is None else scores | {"latent_homophily": torch.div(*edges)}

    def _evaluate(self, role: int, infer: Infer) -> _Pass:
        outputs, truths, edges = [], [], []
        for batch in self.reported_batches(role):
            draws = infer(batch)
            outputs.append(self.objective.average([batch.select(draw.outputs) for draw in draws]))
            truths.append(batch.y)
            if batch.node_labels is not None and draws[0].neighbors is not None:
                edges.append(torch.stack(count_edges(draws[0].neighbors[: len(batch.y)], batch.node_labels)).sum(dim=1))
        return _Pass(torch.cat(outputs), torch.cat(truths), torch.stack(edges).sum(dim=0) if edges else None)
