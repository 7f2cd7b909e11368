"""Checking what an estimator is given beside its rows."""

from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.utils import check_array, check_consistent_length, column_or_1d


def filled_labels(y: Any) -> tuple[Any, np.ndarray | None]:
    """Replace each missing label by one that is there, so that scikit-learn can check them, and mark the others."""
    if y is None:
        return y, None
    labels = np.asarray(y.astype(object) if isinstance(y, pd.Series) else y)
    if labels.dtype.kind in "US" and not isinstance(y, np.ndarray):
        labels = np.array(y, dtype=object)  # NumPy has turned each NaN among the texts into "nan".
    if not (missing := pd.isna(labels)).any():
        return y, None
    if missing.all():
        raise ValueError("every label in y is missing (None, NaN or NA)")
    # Made anew, since the gaps may be all that kept the labels from being integers or texts.
    return np.array(np.where(missing, labels[~missing][0], labels).tolist()), ~missing.ravel()


def checked_weights(sample_weight: Any, count: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(count)
    weights = check_array(sample_weight, ensure_2d=False, dtype=np.float64, copy=True, input_name="sample_weight")
    if weights.shape != (count,):
        raise ValueError(f"sample_weight must have one number for each of the {count} rows; got shape {weights.shape}")
    if (weights < 0).any():
        raise ValueError("sample_weight may not be negative")
    return weights


def scored_labels(y: Any, sample_weight: Any) -> tuple[Any, Any]:
    """The labels and weights for a metric of scikit-learn, under which a row without a label does not count."""
    y, is_known = filled_labels(y)
    return y, sample_weight if is_known is None else is_known * checked_weights(sample_weight, len(y))


def numbered_groups(groups: Any, labelled: np.ndarray) -> np.ndarray:
    """Number the groups of the labelled rows. Those of the others do not matter, and may be missing."""
    check_consistent_length(labelled, groups)
    numbers = np.zeros(len(labelled), dtype=np.int64)
    numbers[labelled] = np.unique(column_or_1d(groups)[labelled], return_inverse=True)[1]
    return numbers


def checked_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        raise ValueError(f"device must be 'cpu', 'cuda' or such as 'cuda:1'; got {name!r}") from None
    if device.type == "cuda" and not torch.cuda.is_available():
        raise ValueError(f"device={name!r} was asked for, but torch finds no CUDA device")
    return device


def checked_edges(edge_index: Any, count: int) -> np.ndarray | None:
    if edge_index is None:
        return None
    edges = edge_index.numpy(force=True) if isinstance(edge_index, torch.Tensor) else np.asarray(edge_index)
    if edges.ndim != 2 or len(edges) != 2 or (edges.size and edges.dtype.kind not in "iu"):
        raise ValueError(f"edge_index must be integers of shape [2, edges]; got {edges.dtype} {edges.shape}")
    if len(outside := edges[(edges < 0) | (edges >= count)]):
        raise ValueError(f"edge_index names row {outside[0]}, but the rows are numbered from 0 to {count - 1}")
    return edges.astype(np.int64)
