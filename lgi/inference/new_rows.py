"""A user's new rows, as the columns that a model was trained on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lgi.errors import InputError
from lgi.readers.delimited import TextTable, fold, read_table
from lgi.readers.node_table import checked_ids, refuse_summary_row
from lgi.readers.numbers import read_numbers


class NewRows(NamedTuple):
    x: np.ndarray
    ids: np.ndarray
    notes: list[str]


def read_new_rows(path: Path, features: list[str], key: str | None, decimal: str | None, encoding: str) -> NewRows:
    """Columns are found by name, and others are left out. A feature called `column=value` may be a category's."""
    plain = [name for name in features if "=" not in name]
    table = read_table(path, [*(plain or [features[0].partition("=")[0]])[:20], *filter(None, [key])], encoding)
    header = {fold(name): name for name in table.cells.columns}
    refuse_summary_row(table.cells)
    numeric = [name for name in features if "=" not in name or fold(name) in header]
    if absent := [name for name in numeric if fold(name) not in header]:
        raise InputError(f"it lacks {len(absent)} of the model's columns: {', '.join(map(repr, absent[:10]))}")
    cells = table.cells[[header[fold(name)] for name in numeric]]
    columns = dict(zip(numeric, read_numbers(cells, table.separator, decimal).T, strict=True))
    categories, notes = _indicators(table, [name for name in features if name not in columns])
    x = pd.DataFrame(columns | categories)[features].to_numpy(np.float32)
    if missing := int(np.isnan(x).sum()):
        notes.append(f"Missing values, each replaced by its column's training mean: {missing:,}.")
    named = header.get(fold(key or "id"))
    return NewRows(x, checked_ids(table.cells[named]) if named else np.arange(len(x)).astype(str), notes)


def _indicators(table: TextTable, features: list[str]) -> tuple[dict[str, np.ndarray], list[str]]:
    header, found = set(map(fold, table.cells.columns)), {}
    known: dict[str, set[str]] = {}
    for feature in features:
        heads = [feature[:place] for place, letter in enumerate(feature) if letter == "="]
        head = next((head for head in heads if fold(head) in header), heads[0])
        column, value = table.column(head), feature[len(head) + 1 :]
        known.setdefault(column, {""}).add(value)
        found[feature] = (table.cells[column].str.casefold() == value).to_numpy(float)
    unseen = {column: sorted(set(table.cells[column].str.casefold()) - values) for column, values in known.items()}
    return found, [
        f"Column {column!r} has values that training never saw, which count as empty: {', '.join(values[:5])}."
        for column, values in unseen.items()
        if values
    ]
