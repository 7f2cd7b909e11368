"""A user's matrix of features, in the form in which it is kept."""

from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from lgi.data.scaling.outliers import sample_of, typical_spread
from lgi.errors import InputError

Matrix: TypeAlias = np.ndarray | sparse.csr_array

DENSE_FROM = 0.25  # With this share of non-zero values, a dense matrix takes only twice the memory.
FEWEST_WORDS = 257
DENSEST_DOCUMENTS = 0.15  # PubMed's abstracts fill a tenth of their columns, and MNIST's images a fifth.
_FULL_COLUMN = 0.9
_MOST_ROUNDING = 1e-3  # As a share of a column's spread.


def checked_matrix(x: Any, name: str) -> Matrix:
    """Validate a feature matrix. A sparse one stays sparse, unless it is so full that it is treated as dense."""
    if getattr(x, "ndim", 0) != 2 or x.dtype.kind not in "biuf" or 0 in x.shape:
        found = f"{x.dtype} {x.shape}" if hasattr(x, "dtype") else type(x).__name__
        raise InputError(f"{name} must be numbers of shape [nodes, features]; got {found}")
    if sparse.issparse(x) and x.nnz >= DENSE_FROM * x.shape[0] * x.shape[1]:
        x = x.toarray()
    values = (x := sparse.csr_array(x)).data if sparse.issparse(x) else x
    if values.size and values.dtype.kind == "f":
        extremes = np.abs([np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)], dtype=float)
        if (extremes > np.finfo(np.float32).max).any():
            raise InputError(f"{name} has a value that is infinite, or too large for 32 bits")
    if isinstance(x, np.ndarray):
        return x
    if np.isnan(x.data).any():
        raise InputError("a sparse matrix may not hold NaN; make it dense, or fill its missing values")
    return x


def sparse_if_mostly_zero(x: Matrix) -> Matrix:
    """Convert a dense matrix that is mostly zeros, such as a bag of words, to a sparse one."""
    if isinstance(x, np.ndarray) and np.count_nonzero(x) < DENSE_FROM * x.size and not np.isnan(x).any():
        return sparse.csr_array(x.astype(np.promote_types(x.dtype, np.float32), copy=False))
    return x


def sparse_if_documents(x: Matrix) -> Matrix:
    """Convert a dense bag of words to a sparse one. A column that is nearly full marks a table with many categories."""
    if not isinstance(x, np.ndarray) or x.shape[1] < FEWEST_WORDS or np.isnan(x).any():
        return x
    filled = np.count_nonzero(x, axis=0) / len(x)
    return sparse.csr_array(x) if filled.mean() < DENSEST_DOCUMENTS and filled.max() < _FULL_COLUMN else x


def narrowed(x: Matrix) -> Matrix:
    """Convert the matrix to float32, unless a column would lose its detail, as Unix times do."""
    if isinstance(x, np.ndarray):
        return np.ascontiguousarray(x, dtype=np.float64 if _loses_precision(sample_of(x)) else np.float32)
    if x.dtype != np.float32 and _loses_precision((rows := sample_of(x))[:, filled_columns(rows)].toarray()):
        return x.astype(np.float64)
    index = np.int32 if max(x.nnz, *x.shape) < 2**31 else np.int64
    parts = x.data.astype(np.float32, copy=False), x.indices.astype(index, copy=False), x.indptr.astype(index)
    return sparse.csr_array(parts, shape=x.shape)


def copy_numbers(x: Matrix) -> np.ndarray:
    """A number for each row, which is the same for rows that are equal."""
    if isinstance(x, np.ndarray):
        keys = (hash(row.tobytes()) for row in x)
    else:
        rows = (slice(start, end) for start, end in pairwise(x.indptr))
        keys = (hash(x.indices[row].tobytes() + x.data[row].tobytes()) for row in rows)
    seen: dict[int, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.int64)


def missing_per_row(x: Matrix) -> np.ndarray:
    if isinstance(x, np.ndarray):
        return np.isnan(x).sum(axis=1)
    return np.diff(np.searchsorted(np.flatnonzero(np.isnan(x.data)), x.indptr))


def dense(x: Any) -> np.ndarray:
    return x.toarray() if sparse.issparse(x) else x


def column_of(x: Matrix, at: int) -> np.ndarray:
    return x[:, at] if isinstance(x, np.ndarray) else x[:, [at]].toarray()[:, 0]


def filled_columns(x: sparse.csr_array) -> np.ndarray:
    """The places of the columns that are mostly not zero. A missing value is not zero."""
    stored, zeros = (np.bincount(places, minlength=x.shape[1]) for places in (x.indices, x.indices[x.data == 0]))
    return np.flatnonzero(2 * (stored - zeros) > x.shape[0])


def _loses_precision(rows: np.ndarray) -> bool:
    if rows.dtype.itemsize <= 2 or rows.dtype == np.float32:
        return False
    rows = rows.astype(np.float64)
    rows = rows[:, (np.abs(rows - rows.astype(np.float32)) > 0).any(axis=0)]
    centre, spread = typical_spread(rows)
    rounding = np.spacing(np.abs(centre).astype(np.float32)) / 2
    # A spread of a few steps of float64 is the noise of a computed constant.
    return bool(((rounding > _MOST_ROUNDING * spread) & (spread > 1e-12 * np.abs(centre))).any())
