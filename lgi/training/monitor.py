"""The curves of a run and its best weights so far, kept on the device so that an epoch never waits for the host."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lgi.training.learners.base import Learner, Losses
from lgi.training.learners.own_terms import require_same_scalars
from lgi.training.runs.metrics import OWN
from lgi.training.tasks.base import Scalar


class Monitor:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self.settings = learner.settings
        self._signatures = [ddgm.manifold.signature for ddgm in learner.network.ddgms]
        self._weights = learner.weights
        self.best_weights = learner.weights.clone()
        device = self.best_weights.device
        self._names: list[str] = []
        self._own_names: set[str] = set()
        self._rows = torch.empty(0, device=device)
        self._epoch = torch.zeros(1, dtype=torch.int64, device=device)
        self._best_epoch = torch.zeros_like(self._epoch)
        self._best_score = torch.tensor(-torch.inf, device=device)
        self._best_loss = torch.tensor(torch.inf, device=device)

    @torch.no_grad()
    def observe(self, losses: Losses, scores: Mapping[str, Scalar]) -> None:
        """Record an epoch before its update. Only validation scores decide whether it is the best so far."""
        values = {"task_loss": losses.task, "graph_loss": losses.graph, **scores, **self._geometry(), **losses.own}
        if not self._names:
            self._start_curves(list(values))
        require_same_scalars(self._own_names, set(losses.own))
        if self._learner.pretraining_epochs and self._learner.epoch <= self._learner.pretraining_epochs + 1:
            self._best_score.fill_(-torch.inf)
            self._best_loss.fill_(torch.inf)
        if self._rows.is_cpu:
            self._note_on_host(values)
        else:
            self._note_on_device(
                {name: torch.as_tensor(value, device=self._rows.device) for name, value in values.items()}
            )

    def _note_on_host(self, values: dict[str, Scalar]) -> None:
        """Record an epoch in NumPy, since tensor operations would take a large share of a small graph's epoch."""
        row = self._rows.numpy()[self.epochs_run]
        row[:] = [float(values[name]) for name in self._names]
        self._epoch.numpy()[0] += 1
        score, loss = (float(row[self._names.index(name)]) for name in ("val_score", "val_loss"))
        best_score, best_loss = self._best_score.item(), self._best_loss.item()
        if self._is_better(score, loss, best_score, best_loss):
            if self.settings.select_by == "either":
                score, loss = max(score, best_score), min(loss, best_loss)
            self.best_weights.copy_(self._weights)
            self._best_epoch.copy_(self._epoch)
            self._best_score.fill_(score)
            self._best_loss.fill_(loss)

    def _note_on_device(self, values: dict[str, Tensor]) -> None:
        self._rows.index_copy_(0, self._epoch, torch.stack([values[name] for name in self._names])[None])
        self._epoch += 1
        score, loss = values["val_score"], values["val_loss"]
        better = self._is_better(score, loss, self._best_score, self._best_loss)
        if self.settings.select_by == "either":
            score, loss = score.maximum(self._best_score), loss.minimum(self._best_loss)
        bests = (self.best_weights, self._best_epoch, self._best_score, self._best_loss)
        for best, now in zip(bests, (self._weights, self._epoch, score, loss), strict=True):
            torch.where(better, now, best, out=best)

    def _is_better(self, score: Any, loss: Any, best_score: Any, best_loss: Any) -> Any:
        """Whether an epoch beats the best so far. The arguments may be numbers or tensors."""
        if self.settings.select_by == "loss":
            return loss < best_loss
        if self.settings.select_by == "either":
            return (score > best_score) | (loss < best_loss)
        return (score > best_score) | ((score == best_score) & (loss < best_loss))

    def _geometry(self) -> dict[str, Scalar]:
        values: dict[str, Scalar] = {}
        for number, (temperature, scales) in enumerate(self._learner.geometry(), start=1):
            values[f"temperature.{number}"] = temperature
            components = zip(self._signatures[number - 1], scales, strict=True)
            values |= {
                f"scale.{number}.{kind}{place}": scale for place, (kind, scale) in enumerate(components, start=1)
            }
        return values

    @property
    def best_epoch(self) -> int:
        return int(self._best_epoch)

    @property
    def epochs_run(self) -> int:
        return int(self._epoch)

    @property
    def finite(self) -> bool:
        return bool(self._rows[: self.epochs_run, :2].isfinite().all())  # the two losses

    def _counters(self) -> dict[str, Tensor]:
        names = ("epoch", "best_epoch", "best_score", "best_loss")
        return {name: getattr(self, f"_{name}") for name in names}

    def state(self) -> dict[str, Tensor]:
        return self._counters() | {f"curve.{name}": torch.from_numpy(curve) for name, curve in self.curves().items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, counter in self._counters().items():
            counter.copy_(state[name])
        self._start_curves([name.removeprefix("curve.") for name in state if name.startswith("curve.")])
        self._rows[: self.epochs_run] = torch.stack([state[f"curve.{name}"] for name in self._names], dim=1)

    def _start_curves(self, names: list[str]) -> None:
        self._names, self._own_names = names, {name for name in names if name.startswith(OWN)}
        self._rows = self._rows.new_zeros(self._learner.epochs, len(names))

    def own_scalars(self) -> dict[str, float]:
        """The scalars that the network reported in the best epoch, without those that are not finite."""
        best = zip(self._names, self._rows[self.best_epoch - 1].tolist(), strict=True)
        return {name: value for name, value in best if name in self._own_names and np.isfinite(value)}

    def restore_best(self) -> None:
        self._weights.copy_(self.best_weights)

    def curves(self) -> dict[str, np.ndarray]:
        rows = self._rows[: self.epochs_run].cpu().numpy()
        return {name: rows[:, column] for column, name in enumerate(self._names)}
