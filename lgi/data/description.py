"""What a report says of a prepared dataset."""

from typing import Any

import numpy as np
from scipy import sparse

from lgi.data.leakage.warnings import find_warnings, warnings_of_given_split
from lgi.data.measures.signature_index import only_of, pseudo_labels, signature_index
from lgi.data.prepared.matrices import copy_numbers, filled_columns, missing_per_row
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.prepared.nodes import WARNING, NodeData
from lgi.data.readers.tables.spellings import quoted
from lgi.data.scaling.outliers import ordinary_ranges
from lgi.data.splits import FOLDS, make_split

_NEIGHBOURHOODS = (1, 3, 7, 15, 31, 63)
_MOST_INDEXED_CLASSES, _MOST_CLUSTERED_NODES = 200, 50_000


def describe(data: NodeData | MoleculeData) -> dict[str, Any]:
    notes = [] if data.notes is None else data.notes.tolist()
    facts = {
        "counts": data.counts,
        "homophily": data.homophily,
        "constant_columns": _constant_columns(data.x),
        "notes": [note for note in notes if not note.startswith(WARNING)],
    }
    warnings = [note.removeprefix(WARNING) for note in notes if note.startswith(WARNING)]
    if isinstance(data, MoleculeData):
        return facts | _of_targets(data) | ({"warnings": warnings} if warnings else {})
    if data.is_user_data:
        facts |= _of_user_nodes(data, warnings)
    return facts | {
        "duplicate_rows": _duplicate_rows(data.x),
        **_of_labels(data),
        "unlabelled": int((~data.labelled).sum()),
        "missing_values": int(missing_per_row(data.x).sum()),
        "ceiling": one_feature_ceiling(data) if data.positions is not None else None,
        "signature_index": _signature_indices(data),
    }


def _of_labels(data: NodeData) -> dict[str, Any]:
    y = data.y[data.labelled]
    if data.is_regression:
        summary = {"least": y.min(), "greatest": y.max(), "mean": y.mean(), "deviation": y.std()}
        return {"target": {"name": data.how_read.get("label", "y")} | {key: float(at) for key, at in summary.items()}}
    sizes = np.bincount(y, minlength=len(data.class_names))
    return {"class_sizes": dict(zip(data.class_names.tolist(), sizes.tolist(), strict=True))}


def _of_user_nodes(data: NodeData, warnings: list[str]) -> dict[str, Any]:
    facts = {
        "warnings": [*warnings, *find_warnings(data)],
        "warnings_of_given_split": warnings_of_given_split(data),
        "data_hashes": data.hashes,
    }
    more: dict[str, Any] = {} if data.groups is None else {"groups": len(np.unique(data.groups[data.labelled]))}
    if len(outliers := _columns_with_outliers(data.x)):
        names = outliers if data.feature_names is None else data.feature_names[outliers]
        more["wild_columns"] = quoted(map(str, names))  # Stored descriptions list columns with outliers under this key.
    return facts | more


def _columns_with_outliers(x: np.ndarray | sparse.csr_array) -> np.ndarray:
    if isinstance(x, np.ndarray):
        return np.flatnonzero(ordinary_ranges(x)[2])
    filled = filled_columns(x)  # The scaler looks for outliers only in these.
    return filled[ordinary_ranges(x[:, filled].toarray())[2]]


def _of_targets(data: MoleculeData) -> dict[str, Any]:
    if data.class_names is not None:
        sizes = np.bincount(data.y[:, 0].astype(int)).tolist()
        return {"class_sizes": dict(zip(data.class_names.tolist(), sizes, strict=True))}
    binary = np.isin(np.nan_to_num(data.y), (0, 1)).all()
    return {"targets": data.target_names.tolist()} | ({} if binary else {"duplicate_rows": _duplicate_rows(data.y)})


def _signature_indices(data: NodeData) -> dict[str, tuple[int, int, int]]:
    """The Graph Signature Index under each source of labels."""
    classes = len(data.class_names)
    if data.edge_index is None or data.is_regression or classes > _MOST_INDEXED_CLASSES:
        return {}
    labels = {
        "all labels": data.y,
        "the first fold's training labels": only_of(data.y, make_split(data, "cv10", 0).train),
    }
    if len(data.y) <= _MOST_CLUSTERED_NODES:
        labels["k-means clusters of the features"] = pseudo_labels(data.x, classes)
    return {source: signature_index(data.edge_index, each, classes) for source, each in labels.items()}


def _constant_columns(x: np.ndarray | sparse.csr_array) -> int:
    if isinstance(x, np.ndarray):
        return int((~(np.fmin.reduce(x) < np.fmax.reduce(x))).sum())
    return int((x.min(axis=0).toarray() == x.max(axis=0).toarray()).sum())


def _duplicate_rows(x: np.ndarray | sparse.csr_array) -> int:
    """How many rows repeat an earlier one."""
    return x.shape[0] - int(copy_numbers(x).max()) - 1


def one_feature_ceiling(data: NodeData) -> float:
    """An estimate of the best accuracy that any function of the one feature reaches, under `cv10`.

    In one dimension a nearest-neighbour vote approaches that best. Each fold's validation nodes choose its size.
    """
    from sklearn.neighbors import KNeighborsClassifier

    scores = []
    for fold in range(FOLDS):
        train, validation, test = ((data.x[nodes], data.y[nodes]) for nodes in make_split(data, "cv10", fold))
        votes = [KNeighborsClassifier(size).fit(*train) for size in _NEIGHBOURHOODS if size <= len(train[1])]
        scores.append(max(votes, key=lambda vote: vote.score(*validation)).score(*test))
    return float(np.mean(scores))
