"""Choosing one epoch for the networks of several folds, by their errors on all held-out rows together."""

import math
from collections.abc import Sequence
from typing import Protocol

from torch import Tensor, nn

from lgi.errors import NonFiniteError
from lgi.training.runs.settings import Settings
from lgi.training.tasks.objectives import Classes, Objective


class Trainable(Protocol):
    weights: Tensor

    def train_epoch(self, epoch: int) -> object: ...
    def held_out_error(self) -> float: ...


def train_side_by_side(learners: Sequence[Trainable], settings: Settings) -> int:
    """Train the learners in step, restore their weights of the epoch with the least error, and return that epoch."""
    least_error, best_epoch, best_weights = math.inf, 0, []
    for epoch in range(1, settings.epochs + 1):
        for each in learners:
            each.train_epoch(epoch)
        error = sum(each.held_out_error() for each in learners)
        if not math.isfinite(error):
            raise NonFiniteError(f"the loss was not finite by epoch {epoch}")
        if error < least_error:
            least_error, best_epoch, best_weights = error, epoch, [each.weights.clone() for each in learners]
        elif settings.patience is not None and epoch - best_epoch >= settings.patience:
            break
    for each, weights in zip(learners, best_weights, strict=True):
        each.weights.copy_(weights)
    return best_epoch


def squared_error(outputs: Sequence[Tensor], y: Tensor, objective: Objective, weights: Tensor | None = None) -> float:
    """The summed squared error of the mean of several answers. For classes that is the Brier score.

    It is steadier than accuracy on few rows, and unlike the likelihood it forgives one confident mistake.
    """
    if isinstance(objective, Classes):
        chances = sum(each.softmax(dim=1) for each in outputs) / len(outputs)
        errors = (chances - nn.functional.one_hot(y, objective.outputs)).square().sum(dim=1)
        if objective.weights is not None:
            errors = errors * objective.weights[y]
    else:
        errors = (sum(outputs) / len(outputs) - y).square().sum(dim=1)
    return (errors if weights is None else errors * weights).sum().item()
