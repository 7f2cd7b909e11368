"""A prepared dataset of small graphs or sets of points, with a row of targets for each graph or for each node."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from lgi.data.prepared.arrays import hash_arrays, load_arrays, ranges, save_arrays


@dataclass(frozen=True, kw_only=True)
class MoleculeData:
    x: np.ndarray  # [atoms, F] float32 or one-hot bytes, molecule after molecule
    edge_index: np.ndarray  # [2, bonds] int32, counting atoms within each molecule
    node_starts: np.ndarray  # [molecules + 1]
    edge_starts: np.ndarray  # [molecules + 1]
    y: np.ndarray  # [molecules or atoms, targets] float32: values, binary labels with NaN for missing ones, or a class
    target_names: np.ndarray  # [targets] text, with the unit in brackets
    notes: np.ndarray | None = None
    pos_dim: np.ndarray | None = None  # one number: so many of the last columns of x are positions
    class_names: np.ndarray | None = None  # [classes] text, where the one target is a class
    official_splits: np.ndarray | None = None  # [splits, molecules] roles
    environments: np.ndarray | None = None  # [molecules] of generated graphs: the kind of base
    in_motif: np.ndarray | None = None  # [bonds] likewise: whether it is one that decides the label

    groups: np.ndarray | None = None  # [molecules] of a user's graphs: those with one number stay in one fold
    strata: np.ndarray | None = None  # [molecules] likewise: those with one number are spread evenly over the folds

    folds = homophily = None

    @property
    def graphs(self) -> int:
        return len(self.node_starts) - 1

    @property
    def has_node_targets(self) -> bool:
        return len(self.y) != self.graphs

    @property
    def pos(self) -> np.ndarray | None:
        return None if self.pos_dim is None else self.x[:, -int(self.pos_dim) :]

    @property
    def counts(self) -> dict[str, int]:
        sizes = {"graphs": self.graphs, "nodes": len(self.x), "edges": self.edge_index.shape[1]}
        outputs = {"targets": self.y.shape[1]} if self.class_names is None else {"classes": len(self.class_names)}
        return sizes | {"features": self.x.shape[1]} | outputs

    @property
    def labelled(self) -> np.ndarray:
        return np.ones(self.graphs, dtype=bool)

    def atoms_of(self, molecules: np.ndarray) -> np.ndarray:
        return ranges(self.node_starts[molecules], self.node_starts[molecules + 1] - self.node_starts[molecules])

    def targets_of(self, molecules: np.ndarray) -> np.ndarray:
        """The rows of `y` that belong to these molecules."""
        return self.atoms_of(molecules) if self.has_node_targets else molecules

    def take(self, molecules: np.ndarray) -> "MoleculeData":
        atoms, bonds = (starts[molecules + 1] - starts[molecules] for starts in (self.node_starts, self.edge_starts))
        chosen_bonds = ranges(self.edge_starts[molecules], bonds)
        return replace(
            self,
            x=self.x[self.atoms_of(molecules)],
            edge_index=self.edge_index[:, chosen_bonds],
            node_starts=np.append(0, np.cumsum(atoms)),
            edge_starts=np.append(0, np.cumsum(bonds)),
            y=self.y[self.targets_of(molecules)],
            official_splits=None if self.official_splits is None else self.official_splits[:, molecules],
            environments=None if self.environments is None else self.environments[molecules],
            groups=None if self.groups is None else self.groups[molecules],
            strata=None if self.strata is None else self.strata[molecules],
            in_motif=None if self.in_motif is None else self.in_motif[chosen_bonds],
        )

    def as_one_graph(self) -> tuple[np.ndarray, np.ndarray]:
        """Return all bonds, with the atoms numbered across the dataset, and the molecule of each atom."""
        edges = self.edge_index + np.repeat(self.node_starts[:-1], np.diff(self.edge_starts))
        return edges, np.repeat(np.arange(self.graphs), np.diff(self.node_starts))

    def content_hash(self) -> str:
        return hash_arrays(self.arrays())

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value for name, value in vars(self).items() if value is not None}

    def save(self, path: Path) -> None:
        save_arrays(path, self.arrays())

    @classmethod
    def load(cls, path: Path) -> "MoleculeData":
        return cls(**load_arrays(path))
