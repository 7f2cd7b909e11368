"""A prepared node-classification dataset and its file: plain arrays in an npz, with no pickles."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from lgi import formats
from lgi.files import atomic

TRAIN, VALIDATION, TEST = 1, 2, 3  # a node's role in a split; 0 is none


@dataclass(frozen=True, kw_only=True)
class NodeData:
    x: np.ndarray | sparse.csr_array  # [N, F] float32
    y: np.ndarray  # [N] int64
    class_names: np.ndarray  # [classes] text
    edge_index: np.ndarray | None = None  # [2, E] int64
    official_splits: np.ndarray | None = None  # [splits, N] roles

    @property
    def counts(self) -> dict[str, int]:
        counts = {"nodes": len(self.y), "features": self.x.shape[1], "classes": len(self.class_names)}
        return counts if self.edge_index is None else counts | {"edges": self.edge_index.shape[1]}

    @property
    def homophily(self) -> float | None:
        """The share of the listed edges whose ends have one label."""
        return None if self.edge_index is None else float(np.equal(*self.y[self.edge_index]).mean())

    def content_hash(self) -> str:
        digest = hashlib.sha256()
        for name, array in self._arrays().items():
            digest.update(f"{name} {array.dtype} {array.shape}".encode())
            digest.update(np.ascontiguousarray(array).tobytes())
        return digest.hexdigest()[:12]

    def _arrays(self) -> dict[str, np.ndarray]:
        arrays = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        if isinstance(self.x, sparse.csr_array):
            parts = {"x_data": self.x.data, "x_indices": self.x.indices, "x_indptr": self.x.indptr}
            arrays |= parts | {"x_shape": np.array(self.x.shape)}
        return arrays

    def save(self, path: Path) -> None:
        with atomic(path) as draft:
            np.savez_compressed(draft, allow_pickle=False, format_version=formats.PREPARED_DATA, **self._arrays())

    @classmethod
    def load(cls, path: Path) -> "NodeData":
        with np.load(path) as stored:
            arrays = dict(stored)
        formats.check_version(path, int(arrays.pop("format_version")), formats.PREPARED_DATA)
        if "x" not in arrays:
            parts = tuple(arrays.pop(f"x_{part}") for part in ("data", "indices", "indptr"))
            arrays["x"] = sparse.csr_array(parts, shape=tuple(arrays.pop("x_shape")))
        return cls(**arrays)
