"""What a report says of a prepared dataset."""

from typing import Any

import numpy as np
from scipy import sparse

from lgi.datasets.molecules import MoleculeData
from lgi.datasets.nodes import NodeData
from lgi.datasets.signature_index import only_of, pseudo_labels, signature_index
from lgi.datasets.splits import FOLDS, make_split

_NEIGHBOURHOODS = (1, 3, 7, 15, 31, 63)
_MOST_INDEXED_CLASSES, _MOST_CLUSTERED_NODES = 200, 50_000


def describe(data: NodeData | MoleculeData) -> dict[str, Any]:
    facts = {
        "counts": data.counts,
        "homophily": data.homophily,
        "constant_columns": _constant_columns(data.x),
        "notes": [] if data.notes is None else data.notes.tolist(),
    }
    if isinstance(data, MoleculeData):
        return facts | _of_targets(data)
    sizes = np.bincount(data.y[data.labelled], minlength=len(data.class_names))
    return facts | {
        "duplicate_rows": _duplicate_rows(data.x),
        "class_sizes": dict(zip(data.class_names.tolist(), sizes.tolist(), strict=True)),
        "unlabelled": int((~data.labelled).sum()),
        "missing_values": int(np.isnan(data.x).sum()) if isinstance(data.x, np.ndarray) else 0,
        "ceiling": one_feature_ceiling(data) if data.positions is not None else None,
        "signature_index": _signature_indices(data),
    }


def _of_targets(data: MoleculeData) -> dict[str, Any]:
    if data.class_names is not None:
        sizes = np.bincount(data.y[:, 0].astype(int)).tolist()
        return {"class_sizes": dict(zip(data.class_names.tolist(), sizes, strict=True))}
    binary = np.isin(np.nan_to_num(data.y), (0, 1)).all()
    return {"targets": data.target_names.tolist()} | ({} if binary else {"duplicate_rows": _duplicate_rows(data.y)})


def _signature_indices(data: NodeData) -> dict[str, tuple[int, int, int]]:
    """By where the labels come from."""
    classes = len(data.class_names)
    if data.edge_index is None or classes > _MOST_INDEXED_CLASSES:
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
    if isinstance(x, np.ndarray):
        return len(x) - len({hash(row.tobytes()) for row in x})
    rows = zip(np.split(x.indices, x.indptr[1:-1]), np.split(x.data, x.indptr[1:-1]), strict=True)
    return x.shape[0] - len({hash(columns.tobytes() + values.tobytes()) for columns, values in rows})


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
