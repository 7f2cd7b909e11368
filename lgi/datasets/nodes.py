"""A prepared node-classification dataset."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from lgi.datasets.arrays import hash_arrays, load_arrays, save_arrays

TRAIN, VALIDATION, TEST = 1, 2, 3  # a node's role in a split; 0 is none
UNLABELLED = -1


@dataclass(frozen=True, kw_only=True)
class NodeData:
    x: np.ndarray | sparse.csr_array  # [N, F] float32; NaN where a value is missing
    y: np.ndarray  # [N] int64, or UNLABELLED
    class_names: np.ndarray  # [classes] text
    edge_index: np.ndarray | None = None  # [2, E] integers
    official_splits: np.ndarray | None = None  # [splits, N] roles
    folds: np.ndarray | None = None  # [N] the data's own ten folds
    fold_x: np.ndarray | None = None  # [folds, N, F] where features were selected within each fold
    ids: np.ndarray | None = None  # [N] text: the user's names for the nodes
    feature_names: np.ndarray | None = None  # [F] text
    positions: np.ndarray | None = None  # [N, 2 or 3] for plots only
    notes: np.ndarray | None = None  # text: what the reader decided or found

    @property
    def counts(self) -> dict[str, int]:
        counts = {"nodes": len(self.y), "features": self.x.shape[1], "classes": len(self.class_names)}
        return counts if self.edge_index is None else counts | {"edges": self.edge_index.shape[1]}

    @property
    def labelled(self) -> np.ndarray:
        return self.y != UNLABELLED

    @property
    def homophily(self) -> float | None:
        return None if self.edge_index is None else self.homophily_of(self.edge_index)

    def homophily_of(self, edges: np.ndarray) -> float | None:
        """Of the edges between labelled nodes, the share whose ends have one label."""
        sources, targets = self.y.astype(np.int32)[edges]
        counted = (sources != UNLABELLED) & (targets != UNLABELLED)
        return float((sources == targets)[counted].mean()) if counted.any() else None

    def features_of(self, split: int) -> np.ndarray | sparse.csr_array:
        return self.x if self.fold_x is None else self.fold_x[split]

    def content_hash(self) -> str:
        return hash_arrays(self._arrays())

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        if isinstance(self.x, sparse.csr_array):
            parts = {"x_data": self.x.data, "x_indices": self.x.indices, "x_indptr": self.x.indptr}
            arrays |= parts | {"x_shape": np.array(self.x.shape)}
        return arrays

    def save(self, path: Path) -> None:
        save_arrays(path, self._arrays())

    @classmethod
    def load(cls, path: Path) -> "NodeData":
        arrays = load_arrays(path)
        if "x" not in arrays:
            parts = tuple(arrays.pop(f"x_{part}") for part in ("data", "indices", "indptr"))
            arrays["x"] = sparse.csr_array(parts, shape=tuple(arrays.pop("x_shape")))
        return cls(**arrays)
