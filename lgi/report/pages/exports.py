"""A table as a grid of numbers for a spreadsheet."""

import pandas as pd

from lgi.report.pages.blocks import ABSENT, Entry, Table


def as_grid(table: Table) -> pd.DataFrame:
    """Convert a table for a CSV file. Each column is followed by its notes and its other numbers.

    The head is a row like any other, so that its text is guarded against formulas too.
    """
    columns: list[list[object]] = [[table.corner, *(row.label for row in table.rows)]]
    for index, name in enumerate(table.columns):
        cells = [_fields(row.entries[index]) for row in table.rows]
        for key in dict.fromkeys(["value", "note", *(key for cell in cells for key in cell)]):
            columns.append([name if key == "value" else f"{name}: {key}", *(cell.get(key, "") for cell in cells)])
    return pd.DataFrame(columns).T.replace("\n", "; ", regex=True)


def _fields(entry: Entry) -> dict[str, str]:
    if entry.tone == ABSENT:
        value, notes = "", [entry.marks, f"{entry.text}.", entry.note]
    else:
        value, notes = "" if entry.text == "–" else entry.text, [entry.marks, entry.note]
    return {"value": value, "note": " ".join(filter(None, notes))} | entry.numbers
