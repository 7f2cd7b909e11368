"""A user's npz: features `x`, labels, and optionally `edge_index` and `ids`."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lgi.datasets.catalogue import Dataset
from lgi.datasets.nodes import NodeData
from lgi.errors import InputError, located, unknown
from lgi.readers.labels import encode_labels


def read_npz(dataset: Dataset, raw: Path) -> NodeData:
    path, options = dataset.own_files["nodes"], dataset.options
    with located(path.name), np.load(path) as stored:
        x, labels = _array(stored, "x"), _array(stored, options.get("label", "y"))
        if x.ndim != 2 or x.dtype.kind not in "biuf" or not x.size:
            raise InputError(f"x must be numbers of shape [nodes, features]; got {x.dtype} {x.shape}")
        if (np.abs(x.astype(np.float64)) > np.finfo(np.float32).max).any():
            raise InputError("x has a value that is infinite, or too large for 32 bits")
        named = "id" in options or "ids" in stored
        ids = _array(stored, options.get("id", "ids")).astype(str) if named else np.arange(len(x)).astype(str)
        for name, array in {"the labels": labels, "the ids": ids}.items():
            if array.shape not in ((len(x),), (len(x), 1)):
                raise InputError(f"{name} have shape {array.shape}, but x has {len(x):,} rows")
        if (repeated := pd.Index(ids.ravel()).duplicated()).any():
            raise InputError(f"duplicate id {str(ids.ravel()[repeated][0])!r}")
        y, class_names = encode_labels(_label_texts(labels.ravel()), options.get("unlabelled"))
        edges = _edges(_array(stored, "edge_index"), len(x)) if "edge_index" in stored else None
        used = {"x", options.get("label", "y"), options.get("id", "ids"), "edge_index"}
        notes = np.array([f"The array {name!r} is not used." for name in stored if name not in used], dtype=str)
    x = np.ascontiguousarray(x, dtype=np.float32)
    return NodeData(x=x, y=y, class_names=class_names, edge_index=edges, ids=ids.ravel(), notes=notes)


def _array(stored: Any, name: str) -> np.ndarray:
    spellings = {key.casefold(): key for key in stored}
    if name.casefold() not in spellings:
        raise InputError(f"it has no array {name!r}") if not spellings else unknown("array", name, stored)
    try:
        return stored[name if name in stored else spellings[name.casefold()]]
    except (ValueError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read {name!r} ({error}); store numbers, or text by astype(str)") from None


def _label_texts(labels: np.ndarray) -> pd.Series:
    """Among numbers, -1 and NaN mean unlabelled."""
    if labels.dtype.kind not in "if":
        return pd.Series(labels.astype(str), dtype=object).str.strip()
    texts = pd.Series(labels.astype(str), dtype=object).str.removesuffix(".0")
    if set(texts) == {"-1", "1"}:  # the other convention, for two classes
        return texts
    return texts.mask(texts.isin(["-1", "nan"]), "")


def _edges(edges: np.ndarray, count: int) -> np.ndarray:
    if edges.ndim != 2 or 2 not in edges.shape or edges.dtype.kind not in "iu" or not edges.size:
        raise InputError(f"edge_index must be integers of shape [2, edges]; got {edges.dtype} {edges.shape}")
    if (outside := (edges < 0) | (edges >= count)).any():
        raise InputError(f"edge_index names the unknown node {edges[outside][0]}; rows are numbered 0 to {count - 1:,}")
    return np.ascontiguousarray(np.unique(edges if len(edges) == 2 else edges.T, axis=1), dtype=np.int64)
