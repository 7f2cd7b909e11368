"""Inductive tasks on many small graphs or sets of points, such as molecules. Each graph is predicted, or each node."""

from collections.abc import Iterator

import numpy as np
import torch

from lgi.data.prepared.edges import symmetrized
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.scaling.scaler import fit_scaler
from lgi.data.splits import has_one_split, make_split
from lgi.nn.graphs import EdgeList
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Batch
from lgi.training.tasks.mini_batches import TRAINING, MiniBatchTask
from lgi.training.tasks.objectives import BinaryLabels, Classes, Objective, Regression

_EVALUATION_BATCH = 1024


class MoleculeTask(MiniBatchTask):
    def __init__(
        self, data: MoleculeData, split: int, settings: Settings, device: torch.device, metric: str = "r2"
    ) -> None:
        self._data, self._settings, self.device = data, settings, device
        self._split = make_split(data, settings.protocol, split)
        atoms = data.take(self._split.train).x
        self._scale = fit_scaler(atoms, settings.features, np.arange(len(atoms)))
        y = data.y[:, : settings.targets]
        self.objective = self._objective_for(y, metric)
        self._y = self.objective.encode(y)
        self.pooling = None if data.has_node_targets else settings.pooling
        self.has_edges, self.pos_dim = data.edge_index.size > 0, int(data.pos_dim or 0)
        self.has_fixed_test_set = has_one_split(data, settings.protocol)
        self.rewarded, self.in_channels, self.outputs = len(y), data.x.shape[1], self.objective.outputs

    def _objective_for(self, y: np.ndarray, metric: str) -> Objective:
        if metric == Regression.metric:
            return Regression(
                y[self._data.targets_of(self._split.train)], self._data.target_names[: y.shape[1]].tolist()
            )
        if self._data.class_names is None:
            return BinaryLabels(y.shape[1])
        return Classes(len(self._data.class_names), metric)

    def test_groups(self) -> np.ndarray | None:
        return self._data.take(self._split.test).as_one_graph()[1] if self._data.has_node_targets else None

    def batches(self, role: int) -> tuple[int, Iterator[Batch]]:
        molecules, size = self._split[role], max(_EVALUATION_BATCH, self._settings.batch_size)
        if role == TRAINING:
            molecules, size = molecules[torch.randperm(len(molecules)).numpy()], self._settings.batch_size
        parts = np.split(molecules, range(size, len(molecules), size))
        return len(parts), map(self.batch, parts)

    def batch(self, molecules: np.ndarray) -> Batch:
        part = self._data.take(molecules)
        bonds, atom_owners = part.as_one_graph()
        items = self._data.targets_of(molecules)
        if self._settings.symmetrize:
            bonds = symmetrized(bonds, len(part.x)).astype(np.int64)
        return Batch(
            self.tensor(self._scale(part.x).astype(np.float32, copy=False)),
            EdgeList(self.tensor(bonds), len(part.x), self._settings.self_loops),
            self.tensor(self._y[items]),
            items=self.tensor(items),
            owners=self.tensor(atom_owners),
            pos=None if part.pos is None else self.tensor(part.pos),
            environments=None if part.environments is None else self.tensor(part.environments),
            in_motif=None if part.in_motif is None else self.tensor(part.in_motif),
        )
