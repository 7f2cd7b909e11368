"""A prepared dataset of nodes, each with a class or a measured value."""

import json
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lgi.data.prepared.arrays import hash_arrays, load_arrays, save_arrays

TRAIN, VALIDATION, TEST = 1, 2, 3  # a node's role in a split; 0 is none
UNLABELLED = -1
WARNING = "Warning: "  # A note that starts so is shown at the top of the report.


@dataclass(frozen=True, kw_only=True)
class NodeData:
    x: np.ndarray | sparse.csr_array  # [N, F] float32, or float64 where that would lose precision; NaN if missing
    y: np.ndarray  # [N] int64 classes or UNLABELLED; for regression, float64 values or NaN
    class_names: np.ndarray  # [classes] text; empty for regression
    edge_index: np.ndarray | None = None  # [2, E] integers
    official_splits: np.ndarray | None = None  # [splits, N] roles
    folds: np.ndarray | None = None  # [N] the data's own ten folds
    fold_x: np.ndarray | None = None  # [folds, N, F] where features were selected within each fold
    ids: np.ndarray | None = None  # [N] text: the user's names for the nodes
    feature_names: np.ndarray | None = None  # [F] text
    positions: np.ndarray | None = None  # [N, 2 or 3] for plots only
    notes: np.ndarray | None = None  # text: what the reader decided or found
    groups: np.ndarray | None = None  # [N] int64: nodes with one number stay in one fold
    strata: np.ndarray | None = None  # [N] int64: nodes with one number are spread evenly over the folds
    reading: np.ndarray | None = None  # JSON text: what `lgi predict` needs to read new rows as these were read
    leak: np.ndarray | None = None  # text: why no split but the data's own can be trusted

    @property
    def counts(self) -> dict[str, int]:
        outputs = {"targets": 1} if self.is_regression else {"classes": len(self.class_names)}
        counts = {"nodes": len(self.y), "features": self.x.shape[1]} | outputs
        return counts if self.edge_index is None else counts | {"edges": self.edge_index.shape[1]}

    @property
    def labelled(self) -> np.ndarray:
        return ~np.isnan(self.y) if self.is_regression else self.y != UNLABELLED

    @property
    def names(self) -> np.ndarray:
        """The nodes' ids or, if they have none, their numbers as text."""
        return np.arange(len(self.y)).astype(str) if self.ids is None else self.ids

    @property
    def is_regression(self) -> bool:
        return self.y.dtype.kind == "f"

    @property
    def is_user_data(self) -> bool:
        """Whether this is a user's dataset. Only those have their outliers clipped."""
        return self.ids is not None

    @property
    def has_blocks(self) -> bool:
        """Whether its folds are blocks of successive rows, in their order."""
        return "blocks" in self.how_read

    @property
    def how_read(self) -> dict[str, Any]:
        return {} if self.reading is None else json.loads(self.reading.item())

    @property
    def homophily(self) -> float | None:
        return None if self.edge_index is None else self.homophily_of(self.edge_index)

    def homophily_of(self, edges: np.ndarray) -> float | None:
        """The share of the edges between labelled nodes that join nodes of one class."""
        if self.is_regression:
            return None
        sources, targets = self.y.astype(np.int32)[edges]
        counted = (sources != UNLABELLED) & (targets != UNLABELLED)
        return float((sources == targets)[counted].mean()) if counted.any() else None

    def with_classes(self, rows: np.ndarray | None = None) -> "NodeData":
        """The data with class labels. A regression target is cut at its quintiles among `rows`, or among all rows."""
        if not self.is_regression:
            return self
        bounds = np.unique(np.quantile(self.y[self.labelled if rows is None else rows], np.linspace(0, 1, 6)))
        y = np.where(self.labelled, np.searchsorted(bounds[1:-1], self.y, side="right"), UNLABELLED)
        names = [f"{low:.4g} to {high:.4g}" for low, high in pairwise(bounds)] or [f"{bounds[0]:.4g}"]
        return replace(self, y=y, class_names=np.array(names))

    def features_of(self, split: int) -> np.ndarray | sparse.csr_array:
        return self.x if self.fold_x is None else self.fold_x[split]

    def content_hash(self) -> str:
        return hash_arrays(self._arrays())

    @property
    def hashes(self) -> list[str]:
        """The data hashes that a run on this data may carry.

        Version 0.1.0 did not hash an npz's masks or a table's index.
        """
        ids = self.ids if self.feature_names is None else np.arange(len(self.y)).astype(str)
        return [self.content_hash(), replace(self, official_splits=None, ids=ids).content_hash()]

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
