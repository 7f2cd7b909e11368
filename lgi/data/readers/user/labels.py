"""A user's labels, as class numbers or as the values of a measured target."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lgi.data.prepared.nodes import UNLABELLED
from lgi.data.readers.tables.number_spellings import number_in
from lgi.data.readers.tables.spellings import MISSING, canonical, distinct_values, text_array
from lgi.data.readers.tables.table import Table
from lgi.data.splits import FOLDS
from lgi.errors import InputError

MOST_CLASSES = 1000
_MOST_FRACTIONAL_CLASSES, _MOST_SCATTERED_CLASSES = 10, 20
_ADVICE = "to predict a measured value, set task: regression"


class Labels(NamedTuple):
    y: np.ndarray
    class_names: np.ndarray
    notes: list[str]


def encode_labels(texts: pd.Series, options: Mapping[str, Any]) -> Labels:
    """Return each row's class and the class names. An empty label, or one listed in `unlabelled`, is missing."""
    unlabelled = options.get("unlabelled")
    codes, spellings = distinct_values(texts)
    none = {"", *map(canonical, unlabelled or [])}
    notes = []
    values = [value for value in spellings if value not in none]
    ambiguous = ambiguous_labels(values)
    if ambiguous and unlabelled is None:
        raise InputError(
            f"the label {ambiguous[0]!r} may be a class or may mean unlabelled; "
            f"say which with unlabelled: [] or unlabelled: [{ambiguous[0]!r}]"
        )
    check_labels(np.array([UNLABELLED if value in none else 0 for value in spellings])[codes], len(values))
    numbers = pd.to_numeric(pd.Series([re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", each) for each in values]), errors="coerce")
    is_numeric = bool(numbers.notna().all())
    meanings = numbers.tolist() if is_numeric else [_as_words(value) for value in values]
    if alike := _lookalikes([spellings[value] for value in values], meanings):
        if "task" not in options:
            raise InputError(
                f"the labels {alike} look like one class; spell them alike, or set task: classification to keep both"
            )
        notes.append(f"The labels {alike} are two classes.")
    sizes = numbers.to_numpy(float) if is_numeric else np.array([number_in(value) for value in values], dtype=float)
    if "task" not in options and not np.isnan(sizes).any() and _look_measured(sizes):
        raise InputError(
            f"the label has {len(values):,} values that look measured; {_ADVICE}, or else task: classification"
        )
    ordered = [value for _, value in sorted(zip(meanings, values, strict=True))]
    classes = {value: number for number, value in enumerate(ordered)}
    y = np.array([classes.get(value, UNLABELLED) for value in spellings], dtype=np.int64)[codes]
    return Labels(y, text_array([spellings[value] for value in ordered]), notes)


def ambiguous_labels(values: Collection[str]) -> list[str]:
    """The labels that may mean unlabelled. Beside + or beside 1 alone, - and -1 are the negative class."""
    found = [value for value in values if value.casefold() in MISSING and not (value == "-" and "+" in values)]
    return [*found, "-1"] if "-1" in values and set(values) != {"-1", "1"} else found


def read_targets(texts: pd.Series, table: Table, options: Mapping[str, Any]) -> Labels:
    """Read each row's measured value, or NaN. Here -1 is a value like any other."""
    codes, spellings = distinct_values(texts)
    none = set(map(canonical, options.get("unlabelled") or []))
    known = texts.mask(np.array([value in none for value in spellings])[codes], "")
    advice = "; a regression needs numbers, and unlabelled: lists the texts that mean none"
    y = table.numbers_in(known.to_frame(), advice)[:, 0].astype(np.float64)
    _check_count(int((~np.isnan(y)).sum()), 2 * FOLDS)  # R² needs two values in a fold.
    if np.nanmin(y) == np.nanmax(y):
        raise InputError("all labelled nodes have one value, so there is nothing to learn")
    return Labels(y, np.array([], dtype=str), [])


def check_labels(y: np.ndarray, classes: int) -> None:
    labelled = int((y != UNLABELLED).sum())
    _check_count(labelled, FOLDS)
    if classes < 2:
        raise InputError("all labelled nodes are of one class, so there is nothing to learn")
    if classes > min(MOST_CLASSES, labelled / 2):
        raise InputError(
            f"the labels take {classes:,} values on {labelled:,} nodes, so they look like ids or measurements; "
            f"{_ADVICE}. The limit is {MOST_CLASSES:,} classes, and half the labelled nodes"
        )


def _check_count(labelled: int, fewest: int) -> None:
    if labelled < fewest:
        raise InputError(f"{labelled} nodes have a label, and ten folds need at least {fewest}")


def _as_words(value: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", value).casefold().rstrip(".").split())


def _lookalikes(names: list[str], meanings: list[Any]) -> str | None:
    seen: dict[Any, str] = {}
    for name, meaning in zip(names, meanings, strict=True):
        if (first := seen.setdefault(meaning, name)) != name:
            return f"{first!r} and {name!r}"
    return None


def _look_measured(values: np.ndarray) -> bool:
    """Whether numeric labels look like measurements. Classes are few, or are numbered without gaps from 0 or 1."""
    if (values != np.round(values)).any():
        return len(values) > _MOST_FRACTIONAL_CLASSES
    is_numbering = values.min() in (-1, 0, 1) and np.ptp(values) == len(values) - 1
    return len(values) > _MOST_SCATTERED_CLASSES and not is_numbering
