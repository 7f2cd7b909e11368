"""The `features` setting: how input columns are scaled. Whatever it learns comes from the training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

_BLOCK_ROWS = 65536


@dataclass(frozen=True)
class Scaler:
    """Scales any rows, and gives a missing value its column's mean. Without a mean, sparse rows stay sparse."""

    method: str
    mean: np.ndarray | None = None
    deviation: np.ndarray | None = None

    def __call__(self, rows: Any) -> Any:
        if self.mean is not None:
            rows = _dense(rows)
            if self.method == "standardize":
                return np.nan_to_num((rows - self.mean) / self.deviation).astype(np.float32)
            rows = np.where(np.isnan(rows), self.mean.astype(np.float32), rows)
        return _divide_by_row_sums(rows) if self.method == "row_sum" else rows


def fit_scaler(x: np.ndarray | sparse.csr_array, method: str, train: np.ndarray) -> Scaler:
    if isinstance(x, sparse.csr_array) and method != "standardize":
        return Scaler(method)
    return Scaler(method, *_moments(x, train))


def scale_features(x: np.ndarray | sparse.csr_array, method: str, train: np.ndarray) -> np.ndarray | sparse.csr_array:
    return fit_scaler(x, method, train)(x)


def _dense(rows: Any) -> np.ndarray:
    return rows.toarray() if sparse.issparse(rows) else rows


def _divide_by_row_sums(rows: Any) -> Any:
    sums = abs(rows).sum(axis=1)
    return sparse.diags_array(1 / np.where(sums > 0, sums, 1).astype(np.float32)) @ rows


def _moments(x: np.ndarray | sparse.csr_array, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and deviation, or 1 if it has none. By blocks, as `x` may be mapped from disk."""
    blocks = np.array_split(train, len(train) // _BLOCK_ROWS + 1)
    counts = np.maximum(sum((~np.isnan(_dense(x[block]))).sum(axis=0) for block in blocks), 1)
    mean = sum(np.nansum(_dense(x[block]), axis=0, dtype=np.float64) for block in blocks) / counts
    deviation = np.sqrt(sum(np.nansum((_dense(x[block]) - mean) ** 2, axis=0) for block in blocks) / counts)
    return mean, np.where(deviation > 1e-10 * np.abs(mean), deviation, 1)
