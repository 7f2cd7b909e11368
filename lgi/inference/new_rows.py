"""A user's new rows, as the columns that a model was trained on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from lgi.errors import InputError
from lgi.readers.delimited import fold, read_table
from lgi.readers.node_table import checked_ids, refuse_summary_row
from lgi.readers.numbers import read_numbers


class NewRows(NamedTuple):
    x: np.ndarray
    ids: np.ndarray
    notes: list[str]


def read_new_rows(path: Path, features: list[str], key: str | None, decimal: str | None, encoding: str) -> NewRows:
    """Columns are found by name, and others are left out."""
    table = read_table(path, [key] if key else [], encoding, [name for each in features for name in _sources(each)])
    header = {fold(name): name for name in table.cells.columns}
    sources = {each: next((name for name in _sources(each) if fold(name) in header), None) for each in features}
    if absent := list(dict.fromkeys(each.partition("=")[0] for each, source in sources.items() if source is None)):
        raise InputError(f"it lacks {len(absent)} of the model's columns: {', '.join(map(repr, absent[:10]))}")
    named = header.get(fold(key or "id"))
    if named or fold(table.cells.columns[0]) not in {fold(str(source)) for source in sources.values()}:
        refuse_summary_row(table.cells[[named or table.cells.columns[0]]])

    numeric = [each for each, source in sources.items() if source == each]
    cells = table.cells[[header[fold(name)] for name in numeric]]
    columns = dict(zip(numeric, read_numbers(cells, table.separator, decimal).T, strict=True))
    notes = []
    for source in dict.fromkeys(source for each, source in sources.items() if source and source != each):
        found = source + "=" + table.cells[header[fold(source)]].str.casefold()
        known = [each for each in features if sources[each] == source]
        columns |= {each: (found == each).to_numpy(float) for each in known}
        if unseen := sorted(set(found) - {*known, f"{source}="}):
            notes.append(f"Categories that training never saw count as empty: {', '.join(unseen[:5])}.")
    x = pd.DataFrame(columns)[features].to_numpy(np.float32)
    if missing := int(np.isnan(x).sum()):
        notes.append(f"Missing values, each replaced by its column's training mean: {missing:,}.")
    return NewRows(x, checked_ids(table.cells[named]) if named else np.arange(len(x)).astype(str), notes)


def _sources(feature: str) -> list[str]:
    """The columns that it may come from: one of its own name, or that of the category `column=value`."""
    return [feature, *(feature[:place] for place, letter in enumerate(feature) if letter == "=")]
