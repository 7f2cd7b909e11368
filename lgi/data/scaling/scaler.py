"""The `features` setting: how input columns are scaled. Means and deviations come from the training rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from lgi.data.prepared.matrices import dense, filled_columns
from lgi.data.scaling.outliers import ordinary_ranges
from lgi.data.scaling.tails import compress_tails, fit_tails

_BLOCK_ROWS = 65536
_BLOCK_VALUES = 2**22
_SPARSELY = "standardize_sparsely"
# How far a value may lie outside the ordinary training values, in multiples of their range.
_MARGIN, _MARGIN_WITH_OUTLIERS = 2.0, 0.5
_MOST_SPARSE_SIZES = 100  # The same for a sparse column, in multiples of its typical non-zero value.
_FAR_DEVIATIONS = 30  # For a scaler that has no bounds.


@dataclass(frozen=True)
class Scaler:
    """Scales feature rows, and fills each missing value with its column's mean.

    Without a deviation, sparse rows stay sparse.

    Heavy `tails` are compressed before all else, and the other arrays describe the compressed values.

    A value below `low` or above `high` is first moved there. Where the two are equal, a column has no effect.
    """

    method: str
    mean: np.ndarray | None = None
    deviation: np.ndarray | None = None
    low: np.ndarray | None = None
    high: np.ndarray | None = None
    tails: np.ndarray | None = None

    def __call__(self, rows: Any) -> Any:
        if self.method == _SPARSELY:
            return self._scale_sparse(sparse.csr_array(rows))
        if self.mean is not None and self.deviation is None:
            rows = fill_sparse(sparse.csr_array(rows), self.mean)
        elif self.mean is not None:
            rows = compress_tails(dense(rows), self.tails)
            rows = rows if self.low is None else np.clip(rows, self.low, self.high)
            if self.method == "standardize":
                return np.nan_to_num((rows - self.mean) / self.deviation).astype(np.float32)
            rows = np.where(np.isnan(rows), self.mean.astype(np.float32), rows)
        rows = rows.astype(np.float32, copy=False)
        return _divide_by_row_sums(rows) if self.method == "row_sum" else rows

    def far_columns(self, rows: Any) -> np.ndarray:
        """For each row, the first column in which it lies far outside the training rows, or -1."""
        if self.mean is None or self.deviation is None:
            return np.full(rows.shape[0], -1)
        low, high = self.low, self.high
        if low is None or high is None:
            low, high = (self.mean + side * _FAR_DEVIATIONS * self.deviation for side in (-1, 1))
        found, size = [], _BLOCK_VALUES // rows.shape[1] + 1
        for start in range(0, rows.shape[0], size):
            block = compress_tails(dense(rows[start : start + size]), self.tails)
            far = ((block < low) | (block > high)) & (low < high)
            found.append(np.where(far.any(axis=1), far.argmax(axis=1), -1))
        return np.concatenate(found)

    def _scale_sparse(self, rows: sparse.csr_array) -> sparse.csr_array:
        """Scale sparse rows. Only columns that have a mean are centred, and those are mostly non-zero already."""
        assert self.mean is not None
        assert self.deviation is not None
        centred = np.flatnonzero(self.mean)
        factors = np.where((self.mean == 0) & (self.low != self.high), 1 / self.deviation, 0).astype(np.float32)
        values = np.nan_to_num(rows.data * factors[rows.indices]).astype(np.float32, copy=False)
        np.clip(values, -_MOST_SPARSE_SIZES, _MOST_SPARSE_SIZES, out=values)
        scaled = sparse.csr_array((values, rows.indices, rows.indptr), shape=rows.shape)
        if not len(centred):
            return scaled
        of_centred = {name: value[centred] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        block = sparse.csr_array(Scaler("standardize", **of_centred)(rows[:, centred]))
        return scaled + sparse.csr_array((block.data, centred[block.indices], block.indptr), shape=rows.shape)


def fit_scaler(
    x: np.ndarray | sparse.csr_array,
    method: str,
    train: np.ndarray,
    *,
    robust: bool = False,
    target: np.ndarray | None = None,
) -> Scaler:
    """Fit a scaler to the training rows.

    `robust`, which users' data gets, clips outliers, compresses heavy tails and disables constant columns. `target`
    has a regression's values for those rows, and NaN where one may not be used.
    """
    if method == _SPARSELY:
        if isinstance(x, sparse.csr_array):
            return _fit_sparse(x, train, target)
        method = "standardize"
    if isinstance(x, sparse.csr_array) and method != "standardize":
        return Scaler(method, _sparse_means(x[train]) if robust else None)
    if not robust:
        return Scaler(method, *_moments(x, train))
    if isinstance(x, sparse.csr_array):
        return _fit_sparse(x, train, target)
    return _fit_standardizing(x[train], target) if method == "standardize" else _fit_robust(x[train], method)


def scale_features(
    x: np.ndarray | sparse.csr_array, method: str, train: np.ndarray, *, robust: bool = False
) -> np.ndarray | sparse.csr_array:
    return fit_scaler(x, method, train, robust=robust)(x)


def _fit_standardizing(rows: np.ndarray, target: np.ndarray | None) -> Scaler:
    plain = _fit_robust(rows, "standardize")
    assert plain.deviation is not None
    ordinary = np.where((rows < plain.low) | (rows > plain.high), np.nan, rows)
    if (tails := fit_tails(ordinary, plain.deviation, target)) is None:
        return plain
    return replace(_fit_robust(compress_tails(rows, tails), "standardize"), tails=tails)


def _fit_robust(rows: np.ndarray, method: str) -> Scaler:
    low, high, has_outliers = ordinary_ranges(rows)
    if has_outliers.any():
        rows = np.where((rows < low) | (rows > high), np.nan, rows)
    mean, deviation = _moments(rows, np.arange(len(rows)), least_spread=1e-13)
    margin = np.where(has_outliers, _MARGIN_WITH_OUTLIERS, _MARGIN) * (high - low)
    varies = high > low
    return Scaler(method, mean, deviation, np.where(varies, low - margin, mean), np.where(varies, high + margin, mean))


def _fit_sparse(x: sparse.csr_array, train: np.ndarray, target: np.ndarray | None) -> Scaler:
    """Standardise the mostly non-zero columns, and divide each other column by its typical non-zero value.

    That value is the geometric mean, which one outlier hardly moves, and which leaves binary columns unchanged. It is
    taken over all rows, because a few labelled rows lack most words, and unlabelled rows still reach the model through
    the graph.
    """
    width, is_set = x.shape[1], np.abs(x.data) > 0
    counts = np.bincount(x.indices[is_set], minlength=width)
    sizes = np.exp(np.bincount(x.indices[is_set], np.log(np.abs(x.data[is_set])), width) / np.maximum(counts, 1))
    high = np.where(counts > 0, _MOST_SPARSE_SIZES * sizes, 0)
    parts = {"mean": np.zeros(width), "deviation": sizes, "low": -high, "high": high}
    filled = filled_columns(x)
    of_filled = _fit_standardizing(x[:, filled][train].toarray(), target)
    if of_filled.tails is not None:
        parts["tails"] = np.full((width, 2), np.nan)
    for name, values in parts.items():
        values[filled] = getattr(of_filled, name)
    return replace(of_filled, method=_SPARSELY, **parts)


def _sparse_means(rows: sparse.csr_array) -> np.ndarray:
    missing = np.bincount(rows.indices[np.isnan(rows.data)], minlength=rows.shape[1])
    return np.bincount(rows.indices, np.nan_to_num(rows.data), rows.shape[1]) / np.maximum(rows.shape[0] - missing, 1)


def fill_sparse(rows: sparse.csr_array, mean: np.ndarray) -> sparse.csr_array:
    """Replace each missing value by its column's mean."""
    if (missing := np.isnan(rows.data)).any():
        rows = rows.copy()
        rows.data[missing] = mean[rows.indices[missing]]
    return rows


def _divide_by_row_sums(rows: Any) -> Any:
    sums = abs(rows).sum(axis=1)
    return sparse.diags_array(1 / np.where(sums > 0, sums, 1).astype(np.float32)) @ rows


def _moments(
    x: np.ndarray | sparse.csr_array, train: np.ndarray, least_spread: float = 1e-10
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, which is 1 for a constant column.

    They are computed in blocks, because `x` may be mapped from disk.
    """
    blocks = np.array_split(train, len(train) // _BLOCK_ROWS + 1)
    counts = np.maximum(sum((~np.isnan(dense(x[block]))).sum(axis=0) for block in blocks), 1)
    mean = sum(np.nansum(dense(x[block]), axis=0, dtype=np.float64) for block in blocks) / counts
    deviation = np.sqrt(sum(np.nansum((dense(x[block]) - mean) ** 2, axis=0) for block in blocks) / counts)
    return mean, np.where(deviation > least_spread * np.abs(mean), deviation, 1)
