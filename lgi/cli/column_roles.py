"""Guess the role of each column of a user's table from its name and its values."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lgi.data.readers.tables.number_spellings import NO_NUMBER, is_bound, is_number
from lgi.data.readers.tables.spellings import MISSING, canonical, normalise_name, quoted
from lgi.data.readers.tables.table import place
from lgi.data.readers.user.labels import MOST_CLASSES, ambiguous_labels
from lgi.data.readers.user.node_arrays import ArrayTable
from lgi.data.readers.user.node_files import NodeFile
from lgi.data.splits import FOLDS
from lgi.errors import InputError

_LABEL_NAMES = ("label", "labels", "class", "target", "y", "outcome", "diagnosis", "species", "cell type", "kind")
_ID_NAME = re.compile(r"(.* )?(id|name|barcode)")
_GROUP_NAME = re.compile(r"(patient|subject|participant|donor|speaker|group)( ?id)?")
_SPLIT_VALUES = {"train", "training", "val", "valid", "validation", "test"}
_FEW_VALUES, _MOST_CATEGORIES = 20, 50
_IMBALANCE = 5  # The ratio of the largest class to the smallest at which accuracy misleads.
_VALUES_TRIED = 200
_NUMERIC_SHARE = 0.9


class _Column(NamedTuple):
    name: str
    counts: pd.Series  # Of each value that is not missing.
    is_numeric: bool
    is_unique: bool


def guess_roles(file: NodeFile, label: str | None) -> tuple[dict[str, Any], list[str]]:
    """Guess the keys of a study's dataset, such as `label` and `id`, with the reason for each that may surprise."""
    table = file.table
    names = [name for name in table.columns if name not in table.index_columns]
    if isinstance(table, ArrayTable):  # Its other arrays are the features, the edges and the masks.
        names = [table.column(label or "y")]
    if not names:
        raise InputError("it has no column that could be the label")
    texts = table.texts(names)
    columns = {name: _describe(name, texts[name]) for name in names}
    target = columns.pop(table.column(label), None) if label else None
    if label and target is None:
        raise InputError(f"{label!r} is the table's index, and cannot be the label")
    splits = [name for name, each in columns.items() if _is_split(each)]
    target = target or columns.pop(_guess_label([each for each in columns.values() if each.name not in splits]))
    roles: dict[str, Any] = {"label": target.name}
    remarks = []
    if len(target.counts) == 2 and (doubtful := ambiguous_labels(target.counts.index)):
        roles["unlabelled"] = []
        remarks.append(f"The label {quoted(doubtful)} is taken for a class, as there is only one other.")
    if _is_measured(target):
        roles["task"] = "regression"
    elif target.counts.max() >= _IMBALANCE * target.counts.min():
        roles["metric"] = "balanced_accuracy"
    named_ids = [name for name, each in columns.items() if each.is_unique and _ID_NAME.fullmatch(normalise_name(name))]
    candidates = {
        "split": splits,
        "id": named_ids or [name for name, each in list(columns.items())[:1] if each.is_unique and not each.is_numeric],
        "group": [name for name, each in columns.items() if _is_group(each)],
    }
    for role, found in candidates.items():
        if found and (role != "id" or file.x is None):
            roles[role] = columns.pop(found[0]).name
    if file.x is None:
        unused = [name for name, each in columns.items() if _is_no_feature(each)]
        categorical = [name for name, each in columns.items() if not each.is_numeric and name not in unused]
        roles |= {key: found for key, found in (("categorical", categorical), ("ignore", unused)) if found}
        remarks += [f"{name!r} is ignored, as {_why_no_feature(columns[name], texts[name])}." for name in unused]
        remarks += [
            f"{name!r} is categorical, as {_first_word(texts[name])}."
            for name in categorical
            if _has_digits(columns[name])
        ]
    return roles, remarks


def _describe(name: str, texts: pd.Series) -> _Column:
    counts = texts[texts != ""].value_counts()
    if len(counts) <= MOST_CLASSES:  # Count as the reader does, where that is cheap.
        counts = counts.groupby(canonical, sort=False).sum()
    of_numbers, of_words = (counts[~counts.index.str.casefold().isin(gaps)] for gaps in (NO_NUMBER, MISSING))
    if _is_numeric(of_numbers[:_VALUES_TRIED]) and (len(of_numbers) > 1 or len(of_words) == len(of_numbers)):
        return _Column(name, of_numbers, True, len(of_numbers) == len(texts))
    if len(of_words) != 1:  # Beside one other word, None or - is a value.
        counts = of_words
    return _Column(name, counts, False, len(counts) == len(texts))


def _is_numeric(counts: pd.Series) -> bool:
    """Whether nearly all cells, or nearly all of many values, are numbers. The reader then names the others."""
    is_plain = np.array([_is_plain(value) for value in counts.index], dtype=bool)
    if counts[is_plain].sum() >= _NUMERIC_SHARE * counts.sum():
        return True
    with_bounds = is_plain.sum() + sum(map(is_bound, counts.index))
    return len(counts) > _FEW_VALUES and with_bounds >= _NUMERIC_SHARE * len(counts)


def _is_plain(text: str) -> bool:
    return is_number(text) or text.casefold() in ("true", "false")


def _guess_label(columns: list[_Column]) -> str:
    """Pick a column with a label's name, or else the last with a few values, text first, or else the last of all."""
    varied = [each for each in columns if len(each.counts) > 1]
    if not varied:
        raise InputError("it has no column whose values differ, so there is nothing to learn")
    named = [each for name in _LABEL_NAMES for each in varied if normalise_name(each.name) == name]
    last = [each for each in varied[-1:] if not each.is_numeric and len(each.counts) <= _MOST_CATEGORIES]
    last += [each for each in varied[-1:] if each.is_numeric and not _is_measured(each)]
    worded = [each for each in reversed(varied) if not each.is_numeric and len(each.counts) <= _FEW_VALUES]
    return [*named, *last, *worded, varied[-1]][0].name


def _is_measured(column: _Column) -> bool:
    values = pd.to_numeric(column.counts.index.to_series(), errors="coerce")
    is_numbering = values.min() in (0, 1) and set(values.sort_values().diff().dropna()) == {1}
    return column.is_numeric and len(values) > _FEW_VALUES and not (is_numbering and column.counts.median() > 2)


def _is_split(column: _Column) -> bool:
    values = {value.casefold() for value in column.counts.index}
    return len(values) > 1 and "test" in values and values <= _SPLIT_VALUES


def _is_group(column: _Column) -> bool:
    return (
        bool(_GROUP_NAME.fullmatch(normalise_name(column.name)))
        and not column.is_unique
        and len(column.counts) >= FOLDS
    )


def _is_no_feature(column: _Column) -> bool:
    """Whether a column is empty, names the rows, or is text with too many distinct values."""
    is_varied_text = not column.is_numeric and len(column.counts) > min(_MOST_CATEGORIES, column.counts.sum() / 2)
    return (
        column.counts.empty
        or is_varied_text
        or (column.is_unique and bool(_ID_NAME.fullmatch(normalise_name(column.name))))
    )


def _why_no_feature(column: _Column, texts: pd.Series) -> str:
    if column.counts.empty:
        return "it has no values"
    if column.is_numeric:
        return "it seems to name the rows"
    return f"{_first_word(texts)}, and its {len(column.counts):,} values are too many for categories"


def _has_digits(column: _Column) -> bool:
    """Whether most values start with a digit, so that the user may take the column for numeric."""
    return 2 * column.counts[column.counts.index.str.match(r"\W*\d")].sum() > column.counts.sum()


def _first_word(texts: pd.Series) -> str:
    words = (at for at, text in enumerate(texts) if text.casefold() not in MISSING and not _is_plain(text))
    row = next(words, 0)
    return f"{quoted([texts.iloc[row]])} on {place(texts, row)} is not a number"
