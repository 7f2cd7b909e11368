"""Inductive tasks on whole graphs, such as molecules: regression, one class of several, or binary labels."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from lgi.datasets.edges import symmetrized
from lgi.datasets.features import fit_scaler
from lgi.datasets.molecules import MoleculeData
from lgi.datasets.splits import make_split
from lgi.errors import InputError
from lgi.nn.graphs import EdgeList
from lgi.settings import Settings
from lgi.training.batches import TRAINING, Batch
from lgi.training.scores import mean_logits, roc_auc

_EVALUATION_BATCH = 1024


class WholeGraphsTask(ABC):
    metric: str

    def __init__(self, data: MoleculeData, split: int, settings: Settings, device: torch.device) -> None:
        self._data, self._settings = data, settings
        self._split = make_split(data, settings.protocol, split)
        atoms = data.take(self._split.train).x
        self._scale = fit_scaler(atoms, settings.features, np.arange(len(atoms)))
        self._y = data.y[:, : settings.targets]
        self.device = device
        self.pooling: str | None = settings.pooling
        self.items, self.features, self.outputs = len(data.y), data.x.shape[1], self._y.shape[1]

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
        arrays = (self._scale(part.x).astype(np.float32, copy=False), bonds, molecules, self._y[molecules], atom_owners)
        x, edges, items, y, owners = (torch.from_numpy(array).to(self.device) for array in arrays)
        environments, in_motif = (
            None if known is None else torch.from_numpy(known).to(self.device)
            for known in (part.environments, part.in_motif)
        )
        graph = EdgeList(edges, len(x), self._settings.self_loops)
        return Batch(x, graph, items, y, owners, environments=environments, in_motif=in_motif)

    def judge(self, outputs: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        return self.losses(outputs, y).mean(), self.rewards(outputs.detach(), y)

    def average(self, draws: list[Tensor]) -> Tensor:
        return torch.stack(draws).mean(dim=0)

    @abstractmethod
    def losses(self, outputs: Tensor, y: Tensor) -> Tensor:
        """One for each graph."""

    @abstractmethod
    def rewards(self, outputs: Tensor, y: Tensor) -> Tensor: ...

    @abstractmethod
    def score(self, outputs: Tensor, y: Tensor) -> tuple[float, dict[str, float]]: ...


class MoleculeTask(WholeGraphsTask):
    """Targets are standardised on the training molecules, so that each weighs the same in the loss."""

    metric = "r2"

    def __init__(self, data: MoleculeData, split: int, settings: Settings, device: torch.device) -> None:
        super().__init__(data, split, settings, device)
        y = self._y[self._split.train].astype(np.float64)
        self._deviation = np.where(np.ptp(y, axis=0) > 0, y.std(axis=0), 1)
        self._y = ((self._y - y.mean(axis=0)) / self._deviation).astype(np.float32)

    def losses(self, outputs: Tensor, y: Tensor) -> Tensor:
        return (outputs - y).square().mean(dim=1)

    def rewards(self, outputs: Tensor, y: Tensor) -> Tensor:
        """R² is undefined for one molecule. Its reward is its term of the training set's R², clipped."""
        return (1 - self.losses(outputs, y)).clamp(-1, 1)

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


class ClassTask(WholeGraphsTask):
    metric = "accuracy"

    def __init__(self, data: MoleculeData, split: int, settings: Settings, device: torch.device) -> None:
        super().__init__(data, split, settings, device)
        self._y, self.outputs = self._y[:, 0].astype(np.int64), data.counts["classes"]

    def losses(self, outputs: Tensor, y: Tensor) -> Tensor:
        return cross_entropy(outputs, y, reduction="none")

    def rewards(self, outputs: Tensor, y: Tensor) -> Tensor:
        return outputs.argmax(dim=1) == y

    def average(self, draws: list[Tensor]) -> Tensor:
        return mean_logits(draws)

    def score(self, outputs: Tensor, y: Tensor) -> tuple[float, dict[str, float]]:
        return self.rewards(outputs, y).double().mean().item(), {}


class BinaryTask(WholeGraphsTask):
    """As in OGB, a label may be missing, and the score is the mean ROC AUC of the tasks that have both kinds."""

    metric = "roc_auc"

    def losses(self, outputs: Tensor, y: Tensor) -> Tensor:
        return _mean_of_known(binary_cross_entropy_with_logits(outputs, y.nan_to_num(), reduction="none"), y)

    def rewards(self, outputs: Tensor, y: Tensor) -> Tensor:
        return _mean_of_known((outputs > 0) == y, y)

    def score(self, outputs: Tensor, y: Tensor) -> tuple[float, dict[str, float]]:
        columns = [(own[truth >= 0], truth[truth >= 0]) for own, truth in zip(outputs.T, y.T, strict=True)]
        areas = [roc_auc(*column) for column in columns if len(column[1].unique()) == 2]
        if not areas:
            raise InputError("a held-out set has graphs of one label only, so its ROC AUC is undefined")
        return torch.stack(areas).mean().item(), {}


def _mean_of_known(values: Tensor, y: Tensor) -> Tensor:
    known = ~y.isnan()
    return (values * known).sum(dim=1) / known.sum(dim=1).clamp_min(1)


TASKS: dict[str, type[WholeGraphsTask]] = {task.metric: task for task in (MoleculeTask, ClassTask, BinaryTask)}
