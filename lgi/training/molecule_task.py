"""Inductive regression on whole molecules."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from lgi.datasets.edges import symmetrized
from lgi.datasets.features import fit_scaler
from lgi.datasets.molecules import MoleculeData
from lgi.datasets.splits import make_split
from lgi.nn.graphs import EdgeList
from lgi.settings import Settings
from lgi.training.batches import TRAINING, Batch

_EVALUATION_BATCH = 1024


class MoleculeTask:
    """Targets are standardised on the training molecules, so that each weighs the same in the loss."""

    metric = "r2"

    def __init__(self, data: MoleculeData, split: int, settings: Settings, device: torch.device) -> None:
        self._data, self._settings = data, settings
        self._split = make_split(data, settings.protocol, split)
        training = data.take(self._split.train)
        self._scale = fit_scaler(training.x, settings.features, np.arange(len(training.x)))
        y = training.y[:, : settings.targets].astype(np.float64)
        self._mean, self._deviation = y.mean(axis=0), np.where(np.ptp(y, axis=0) > 0, y.std(axis=0), 1)
        self.device = device
        self.pooling: str | None = settings.pooling
        self.items, self.features, self.outputs = len(data.y), data.x.shape[1], y.shape[1]

    def batches(self, role: int) -> tuple[int, Iterator[Batch]]:
        molecules, size = self._split[role], max(_EVALUATION_BATCH, self._settings.batch_size)
        if role == TRAINING:
            molecules, size = molecules[torch.randperm(len(molecules)).numpy()], self._settings.batch_size
        parts = np.split(molecules, range(size, len(molecules), size))
        return len(parts), map(self.batch, parts)

    def batch(self, molecules: np.ndarray) -> Batch:
        part = self._data.take(molecules)
        bonds, atom_owners = part.as_one_graph()
        if self._settings.symmetrize:
            bonds = symmetrized(bonds, len(part.x)).astype(np.int64)
        targets = ((part.y[:, : self.outputs] - self._mean) / self._deviation).astype(np.float32)
        arrays = (self._scale(part.x), bonds, molecules, targets, atom_owners)
        x, edges, items, y, owners = (torch.from_numpy(array).to(self.device) for array in arrays)
        return Batch(x, EdgeList(edges, len(x), self._settings.self_loops), items, y, owners)

    def judge(self, outputs: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        """R² is undefined for one molecule. Its reward is its term of the training set's R², clipped."""
        errors = (outputs - y).square().mean(dim=1)
        return errors.mean(), (1 - errors.detach()).clamp(-1, 1)

    def average(self, draws: list[Tensor]) -> Tensor:
        return torch.stack(draws).mean(dim=0)

    def score(self, outputs: Tensor, y: Tensor) -> tuple[float, dict[str, float]]:
        truth, errors = y.double().cpu().numpy(), (outputs - y).double().cpu().numpy()
        spread = truth.var(axis=0)
        r2 = 1 - np.divide(np.square(errors).mean(axis=0), spread, out=np.ones_like(spread), where=spread > 0)
        figures = {"mae": np.abs(errors).mean(axis=0) * self._deviation, "r2": r2}
        names = self._data.target_names[: self.outputs]
        return float(r2.mean()), {
            f"test_{kind} {name}": float(value)
            for kind, values in figures.items()
            for name, value in zip(names, values, strict=True)
        }
