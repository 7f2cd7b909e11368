"""The ranges of the training values, which show whether new rows as a whole are on another scale."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lgi.data.prepared.matrices import Matrix
from lgi.data.scaling.outliers import sample_of

_BLOCK_VALUES = 2**22
# Another unit multiplies values, so the margin is a share of each bound. The year after the last one lies within it.
_MARGIN = 0.25
_LEAST_SHARE, _FEWEST_ROWS = 1 / 3, 3
_FALSE_ALARMS = 1e-4  # for a file whose rows are drawn as the training rows were


class ValueRanges(NamedTuple):
    """The range of each column, and last that of the rows' sizes. Zeros are left out, as no scale changes them.

    Any subset of honest rows, such as one class, stays within these ranges, though its means and spreads may differ.
    """

    low: np.ndarray
    high: np.ndarray
    counts: np.ndarray  # of the values behind each range

    @classmethod
    def of(cls, x: Matrix) -> "ValueRanges":
        width = x.shape[1]
        low, high, counts = np.full(width, np.inf), np.full(width, -np.inf), np.zeros(width, dtype=np.int64)
        for entries in _blocks(x):
            np.minimum.at(low, entries.col, entries.data)
            np.maximum.at(high, entries.col, entries.data)
            counts += np.bincount(entries.col, minlength=width)
        counts[(low == high) & (counts == x.shape[0])] = 0  # The model ignores a constant column.
        low[counts == 0] = high[counts == 0] = 0
        sizes = np.concatenate([_row_sizes(entries, low, high) for entries in _blocks(x)])
        return cls(
            np.append(low, sizes.min(initial=1)), np.append(high, sizes.max(initial=0)), np.append(counts, len(sizes))
        )

    def mismatch(self, x: Matrix, names: list[str]) -> str | None:
        """Say how the rows differ in scale from the training rows, if they do."""
        rows, last = sample_of(x), len(self.counts) - 1
        entries = _entries(rows)
        sizes = _row_sizes(entries, self.low[:last], self.high[:last])
        values, places = np.append(entries.data, sizes), np.append(entries.col, np.full(len(sizes), last))
        low, high = self.low - _MARGIN * np.abs(self.low), self.high + _MARGIN * np.abs(self.high)
        outside = np.bincount(places[(values < low[places]) | (values > high[places])], minlength=last + 1)
        found = np.flatnonzero((outside >= max(_FEWEST_ROWS, _LEAST_SHARE * rows.shape[0])) & (self.counts > 1))
        if not len(found):
            return None
        from scipy.stats import betabinom  # Importing it takes a second, which honest rows can save.

        # The chance that a new value falls outside the range of n others has the law Beta(2, n - 1).
        chances = betabinom.sf(outside[found] - 1, np.bincount(places)[found], 2, self.counts[found] - 1)
        found = found[chances * (last + 1) < _FALSE_ALARMS]
        if not len(found):
            return None
        if found[0] == last:
            return f"their values are {'smaller' if np.median(sizes) < self.low[last] else 'larger'} throughout"
        at, others = found[0], int((found < last).sum()) - 1
        new = values[places == at]
        said = f"column {names[at]!r} runs from {new.min():.4g} to {new.max():.4g}, "
        said += f"and in training from {self.low[at]:.4g} to {self.high[at]:.4g} (without zeros)"
        return f"{said}; {others:,} more columns differ too" if others else said


def _blocks(x: Matrix) -> Iterator[sparse.coo_array]:
    size = x.shape[0] if sparse.issparse(x) else _BLOCK_VALUES // x.shape[1] + 1
    for start in range(0, x.shape[0], size):
        yield _entries(x[start : start + size])


def _entries(rows: Matrix) -> sparse.coo_array:
    """The values that are neither zero nor missing."""
    entries = sparse.coo_array(rows.astype(np.float64))
    entries.data[np.isnan(entries.data)] = 0
    entries.eliminate_zeros()
    return entries


def _row_sizes(entries: sparse.coo_array, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Each row's mean value, with each column's largest training value as its unit. Empty rows are left out."""
    units = np.maximum(np.abs(low), np.abs(high))[entries.col]
    rows, shares = entries.row[units > 0], np.abs(entries.data[units > 0]) / units[units > 0]
    counts = np.bincount(rows)
    return np.bincount(rows, shares)[counts > 0] / counts[counts > 0]
