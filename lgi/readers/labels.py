"""A user's labels, as class numbers."""

import numpy as np
import pandas as pd

from lgi.datasets.nodes import UNLABELLED
from lgi.datasets.splits import FOLDS
from lgi.errors import InputError
from lgi.readers.numbers import MISSING

MOST_CLASSES = 1000


def encode_labels(texts: pd.Series, unlabelled: list[str] | None) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class, and the classes' names. An empty label, or one of `unlabelled`, is none."""
    known = texts[~texts.isin(["", *(unlabelled or [])])]
    names = pd.Series(known.unique(), dtype=str)
    doubtful = names[names.str.casefold().isin(MISSING)].tolist()
    if doubtful and unlabelled is None:
        raise InputError(
            f"the label {doubtful[0]!r} may be a class or may mean unlabelled; "
            f"say which with unlabelled: [] or unlabelled: [{doubtful[0]!r}]"
        )
    numbers = pd.to_numeric(names, errors="coerce")
    words = names.str.normalize("NFKC").str.casefold().str.rstrip(".").str.split().str.join(" ")
    meanings = numbers if numbers.notna().all() else words
    if meanings.duplicated().any():
        first, second = names[meanings == meanings[meanings.duplicated()].iloc[0]].iloc[:2]
        raise InputError(f"the labels {first!r} and {second!r} look like one class; spell them alike, or further apart")
    ordered = names[meanings.sort_values().index]
    y = pd.Index(ordered).get_indexer(texts).astype(np.int64)
    check_labels(y, len(ordered))
    return y, ordered.to_numpy(dtype=str)


def check_labels(y: np.ndarray, classes: int) -> None:
    labelled = int((y != UNLABELLED).sum())
    if labelled < FOLDS:
        raise InputError(f"{labelled} nodes have a label, and ten folds need at least {FOLDS}")
    if classes < 2:
        raise InputError("all labelled nodes are of one class, so there is nothing to learn")
    if classes > min(MOST_CLASSES, labelled / 2):
        raise InputError(
            f"the labels take {classes:,} values on {labelled:,} nodes, so they look like ids or measurements; "
            f"the limit is {MOST_CLASSES:,} classes, and half the labelled nodes"
        )
