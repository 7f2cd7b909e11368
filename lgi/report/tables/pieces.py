"""Cutting a long or wide table into pieces that each fit a page of the PDF, or of the printed HTML page.

LaTeX's longtable cannot take its place: a longtable cannot be scaled, so a wide one would run into the margin.
"""

import math
import textwrap
from collections.abc import Iterable
from dataclasses import replace

from lgi.report.pages.blocks import Entry, Row, Table
from lgi.report.tables.cells import NOTHING

# The columns of a table of prose, as shares of the text's width, by the number of columns after the first.
_PROSE_WIDTHS = {2: [0.27, 0.4, 0.25], 3: [0.4, 0.13, 0.2, 0.17], 4: [0.3, 0.13, 0.15, 0.14, 0.16]}
_LETTERS_PER_LINE = 120
# A page holds 78 lines. The rest is left for a heading, the caption, the rules and the footnotes.
_LINES_OF_PROSE, _LINES_OF_NUMBERS = 60, 46
# A table with more columns, or more letters across, would be shrunk until it could not be read.
_MOST_COLUMNS, _MOST_LETTERS = 12, 150
_LETTERS_BETWEEN_COLUMNS = 3
_MOST_PRINTED_LETTERS = 125  # A browser shrinks nothing.
_MOST_LETTERS_OF_A_NOTE = 20


def prose_widths(table: Table) -> list[float]:
    return _PROSE_WIDTHS[len(table.columns)]


def pieces(table: Table) -> list[Table]:
    return [replace(narrow, rows=rows) for narrow in _by_columns(table, _MOST_LETTERS) for rows in _by_rows(narrow)]


def printed_pieces(table: Table) -> list[Table]:
    """Cut a table for a browser's printer, which wraps a cell's notes."""

    def wrapped(entry: Entry) -> Entry:
        lines = (textwrap.fill(line, _MOST_LETTERS_OF_A_NOTE) for line in entry.note.splitlines())
        return replace(entry, note="\n".join(lines))

    rows = [replace(row, entries=list(map(wrapped, row.entries))) for row in table.rows]
    return _by_columns(replace(table, rows=rows), _MOST_PRINTED_LETTERS)


def _by_columns(table: Table, letters: int) -> list[Table]:
    """Cut a table into pieces of about equal width, each without the rows that are empty in its columns."""
    if table.prose:
        return [table]
    count, most = len(table.columns), _most_columns(table, letters)
    if count <= most:
        return [table]
    width, cut = math.ceil(count / math.ceil(count / most)), []
    for span in (slice(start, start + width) for start in range(0, count, width)):
        rows = [replace(row, entries=row.entries[span]) for row in table.rows]
        filled = [row for row in rows if any(entry != NOTHING for entry in row.entries)]
        cut.append(replace(table, columns=table.columns[span], rows=filled))
    return cut


def _most_columns(table: Table, letters: int) -> int:
    """Count how many neighbouring columns fit beside the rows' labels, wherever they start."""
    labels = _letters([table.corner, *(row.label for row in table.rows)])
    room = max(letters - labels, letters // 2)  # No cut makes very long labels fit.
    cells = [_texts(row) for row in table.rows]
    widths = [_letters(column) + _LETTERS_BETWEEN_COLUMNS for column in zip(table.columns, *cells, strict=True)]
    for most in range(_MOST_COLUMNS, 1, -1):
        if all(sum(widths[start : start + most]) <= room for start in range(len(widths))):
            return most
    return 1


def _texts(row: Row) -> list[str]:
    return [f"{entry.text}\n{entry.note}" for entry in row.entries]


def _letters(texts: Iterable[str]) -> int:
    return max(len(line) for text in texts for line in text.split("\n"))


def _by_rows(table: Table) -> list[list[Row]]:
    most = _LINES_OF_PROSE if table.prose else _LINES_OF_NUMBERS
    cut: list[list[Row]] = []
    for row in table.rows:
        if not cut or sum(_lines(table, each) for each in [*cut[-1], row]) > most:
            ends_in_a_heading = cut and len(cut[-1]) > 1 and cut[-1][-1].style == "head"
            cut.append([cut[-1].pop()] if ends_in_a_heading else [])
        cut[-1].append(row)
    return cut


def _lines(table: Table, row: Row) -> int:
    if not table.prose:
        return max((len(text.splitlines()) for text in _texts(row)), default=1)
    cells = [row.label, *_texts(row)]
    return max(
        sum(len(textwrap.wrap(line, int(share * _LETTERS_PER_LINE))) for line in cell.splitlines())
        for cell, share in zip(cells, prose_widths(table), strict=False)
    )
