"""The curves of a run and its best weights so far, kept on the device so that an epoch never waits for the host."""

import numpy as np
import torch
from torch import Tensor

from lgi.training.learner import Learner, Losses


class Monitor:
    def __init__(self, learner: Learner) -> None:
        self.network = learner.network
        self.settings = learner.settings
        self._weights = learner.weights
        self._best_weights = learner.weights.clone()
        device = self._best_weights.device
        self._names: list[str] = []
        self._rows = torch.empty(0, device=device)
        self._epoch = torch.zeros(1, dtype=torch.int64, device=device)
        self._best_epoch = torch.zeros_like(self._epoch)
        self._best_score = torch.tensor(-torch.inf, device=device)
        self._best_loss = torch.tensor(torch.inf, device=device)

    @torch.no_grad()
    def observe(self, losses: Losses, scores: dict[str, Tensor]) -> None:
        """Note an epoch, before its update. The choice of epoch reads validation figures only."""
        values = {"task_loss": losses.task, "graph_loss": losses.graph, **scores, **self._geometry()}
        if not self._names:
            self._start_curves(list(values))
        self._rows.index_copy_(0, self._epoch, torch.stack([values[name] for name in self._names])[None])
        self._epoch += 1

        score, loss = scores["val_score"], scores["val_loss"]
        better = loss < self._best_loss
        if self.settings.select_by == "score":
            better = (score > self._best_score) | ((score == self._best_score) & better)
        if better.is_cpu and not better:
            return
        bests = (self._best_weights, self._best_epoch, self._best_score, self._best_loss)
        for best, now in zip(bests, (self._weights, self._epoch, score, loss), strict=True):
            torch.where(better, now, best, out=best)

    def _geometry(self) -> dict[str, Tensor]:
        values = {}
        for number, ddgm in enumerate(self.network.ddgms, start=1):
            values[f"temperature.{number}"] = ddgm.temperature
            components = zip(ddgm.manifold.signature, ddgm.manifold.scales, strict=True)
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
        names = ("epoch", "best_epoch", "best_score", "best_loss", "best_weights")
        return {name: getattr(self, f"_{name}") for name in names}

    def state(self) -> dict[str, Tensor]:
        return self._counters() | {f"curve.{name}": torch.from_numpy(curve) for name, curve in self.curves().items()}

    def restore(self, state: dict[str, Tensor]) -> None:
        for name, counter in self._counters().items():
            counter.copy_(state[name])
        self._start_curves([name.removeprefix("curve.") for name in state if name.startswith("curve.")])
        self._rows[: self.epochs_run] = torch.stack([state[f"curve.{name}"] for name in self._names], dim=1)

    def _start_curves(self, names: list[str]) -> None:
        self._names = names
        self._rows = self._rows.new_zeros(self.settings.epochs, len(names))

    def restore_best(self) -> None:
        self._weights.copy_(self._best_weights)

    def curves(self) -> dict[str, np.ndarray]:
        rows = self._rows[: self.epochs_run].cpu().numpy()
        return {name: rows[:, column] for column, name in enumerate(self._names)}
