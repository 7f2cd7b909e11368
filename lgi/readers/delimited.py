"""Tables of text as people save them: any common separator, with blank rows, and perhaps a title above the header."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd

from lgi.errors import InputError, unknown

SEPARATORS = ",;\t|"
HEAD_ROWS = 50  # the header must be among these
MOST_COLUMNS = 50_000

Row = tuple[int, list[str]]  # a line number and its cells


@dataclass(frozen=True)
class TextTable:
    cells: pd.DataFrame  # indexed by line number
    separator: str

    def column(self, name: str) -> str:
        """The header's own spelling of a name."""
        spellings = {fold(column): column for column in self.cells.columns}
        if fold(name) not in spellings:
            raise unknown("column", name, self.cells.columns)
        return spellings[fold(name)]


def fold(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").replace("-", " ").split())


def read_text(path: Path, encoding: str) -> str:
    try:
        return path.read_text(encoding)
    except (UnicodeError, LookupError):
        raise InputError(
            f"it is not {encoding} text; save it as CSV in UTF-8, or set encoding: (as in cp1252)"
        ) from None


def rows_of(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not blank."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quote left open?") from None


def read_table(path: Path, names: list[str], encoding: str, hints: Sequence[str] = ()) -> TextTable:
    """The table under the header that holds `names`, and the most of `hints`."""
    text = read_text(path, encoding)
    separator, header_line, header = _find_header(text, names, hints)
    if len(header) > MOST_COLUMNS:
        raise InputError(f"it has {len(header):,} columns; the limit is {MOST_COLUMNS:,}")
    width = max(place for place, name in enumerate(header) if name) + 1
    header, rows = header[:width], {}
    for line, cells in rows_of(text, separator):
        if line <= header_line or cells[:width] == header:
            continue
        if len(cells) < width or any(cells[width:]):
            raise InputError(f"line {line} has {len(cells)} cells, but the header on line {header_line} has {width}")
        rows[line] = cells[:width]
    if not rows:
        raise InputError("it has no rows under its header")
    named = pd.Index([fold(name) for name in header if name])
    if named.has_duplicates:
        raise InputError(f"line {header_line}: two columns are called {named[named.duplicated()][0]!r}")
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype=object)
    return TextTable(_without_unnamed(table), separator)


def _find_header(text: str, names: list[str], hints: Sequence[str]) -> tuple[str, int, list[str]]:
    """The fullest row that holds the most of `names`. A title may hold one too, but has fewer cells."""
    wanted = {fold(name) for name in (*names, *hints)}
    heads = [(separator, *row) for separator in SEPARATORS for row in islice(rows_of(text, separator), HEAD_ROWS)]
    if not heads:
        raise InputError("it is empty")
    separator, line, header = max(
        heads, key=lambda head: (len(wanted & set(map(fold, head[2]))), sum(map(bool, head[2])))
    )
    for name in names:
        if fold(name) not in map(fold, header):
            raise unknown("column", name, filter(None, header))
    return separator, line, header


def _without_unnamed(table: pd.DataFrame) -> pd.DataFrame:
    """Drop columns with no name that are empty, or that number the rows as pandas and R do."""
    for place in (table.columns == "").nonzero()[0]:
        cells = table.iloc[:, place]
        if (cells != "").any() and not (place == 0 and cells.str.isdecimal().all() and cells.is_unique):
            raise InputError(f"column {place + 1} has values but no name in the header; give it one")
    return table.loc[:, table.columns != ""]
