"""A user's table, whatever its format, as named columns that can be read as text or as numbers."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from sys import intern
from typing import Any

import numpy as np
import pandas as pd

from lgi.data.prepared.nodes import WARNING
from lgi.data.readers.tables.delimited import Row, RowReader, head_of, text_rows
from lgi.data.readers.tables.file_formats import EXCEL, PARQUET, check_size, format_of
from lgi.data.readers.tables.header import UnusualRows, body, find_header, without_mark
from lgi.data.readers.tables.numbers import Blocks, DecimalMarks, read_numbers
from lgi.data.readers.tables.spellings import as_text, normalise_name
from lgi.data.readers.tables.text_files import open_text
from lgi.data.readers.tables.typed_files import parquet_frame, sheet_rows
from lgi.errors import InputError, unknown

INDEX = "Unnamed: 0"  # What pandas calls a first column that has no name, and so what users know it as.
_INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)*|\.\.\.1|__index_level_0__")
_CELLS_PER_BLOCK = 5000  # Larger blocks leave the processor's cache, and take twice as long.


class Table(ABC):
    noun = "column"

    def __init__(self, columns: list[str], decimal: str | None = None) -> None:
        self.columns, self.marks = columns, DecimalMarks(decimal, is_given=bool(decimal))
        self.index_columns = [name for name in columns if _INDEX_NAME.fullmatch(name)]
        self.notes: list[str] = []
        self._spellings = {normalise_name(without_mark(name)): name for name in columns[:1]}
        self._spellings |= {normalise_name(name): name for name in columns} | {name: name for name in columns}

    def find(self, name: str) -> str | None:
        """The table's own spelling of a column's name, if it has the column."""
        return self._spellings.get(name) or self._spellings.get(normalise_name(name))

    def column(self, name: str) -> str:
        if found := self.find(name):
            return found
        raise unknown(self.noun, name, self.columns) if self.columns else InputError(f"it has no {self.noun} {name!r}")

    @property
    def plain_columns(self) -> list[str]:
        """The columns that have one value for each row."""
        return self.columns

    @abstractmethod
    def texts(self, names: Sequence[str]) -> pd.DataFrame:
        """These columns as text. The index numbers the rows as the user sees them, and is named `line` or `row`."""

    def numbers(self, names: Sequence[str], advice: str = "") -> np.ndarray:
        """These columns as numbers [rows, names], with NaN where a value is missing."""
        return self.numbers_in(self.texts(names), advice)

    def texts_and_numbers(
        self, of_text: Sequence[str], numeric: Sequence[str], advice: str = ""
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Read text columns and numeric columns together, so that a text file is read only once."""
        texts = self.texts(of_text)
        return texts, self.numbers(numeric, advice) if numeric else np.empty((len(texts), 0), dtype=np.float32)

    def numbers_in(self, texts: pd.DataFrame, advice: str = "") -> np.ndarray:
        cells = texts.to_numpy(dtype=object).ravel().tolist()
        return self._parse(lambda: iter([cells]), list(texts.columns), partial(place, texts), advice)

    def _parse(self, blocks: Blocks, names: Sequence[str], row_place: Callable[[int], str], advice: str) -> np.ndarray:
        values, notes = read_numbers(blocks, names, row_place, self.marks, advice)
        self.notes += notes
        return values

    @property
    def skipped_row(self) -> int | None:
        """The first empty row that was left out from among the others. It is known once a column has been read."""
        return None


def place(texts: pd.DataFrame | pd.Series, row: int) -> str:
    return f"{texts.index.name} {texts.index[row]}"


class RowTable(Table):
    """A text file or a worksheet. Each request reads the rows once, and keeps only the requested columns."""

    def __init__(
        self, readings: dict[str, RowReader], names: Sequence[str], hints: Sequence[str], decimal: str | None
    ) -> None:
        self._separator, self._header = find_header(readings, names, hints)
        self._rows, self._unusual = readings[self._separator], UnusualRows()
        self.keeps_empty_rows = False
        first, *others = self._header.names
        header = [first or unused_index_name(others), *others]
        for name, count in Counter(normalise_name(name) for name in header if name).items():
            if count > 1:
                raise InputError(f"line {self._header.line}: two columns are called {name!r}")
        self._places = {name: at for at, name in enumerate(header) if name}
        self._unnamed = [at for at, name in enumerate(header) if not name]
        super().__init__(list(self._places), decimal)
        if not first and not any(cells[0] for line, cells in head_of(self._rows) if line > self._header.line):
            del self.columns[0], self.index_columns[0]  # It is a margin, as when a table starts in a sheet's column B.
        self.marks.comma_is_likely = self._separator == ";"
        if self._header.has_row_names:
            self.notes.append("Each row has one cell more than the header, and its first was taken as its name.")

    def texts(self, names: Sequence[str]) -> pd.DataFrame:
        return self._frame(names, [self._texts_in(rows, names) for rows in self._batches()])

    def numbers(self, names: Sequence[str], advice: str = "") -> np.ndarray:
        return self.texts_and_numbers([], names, advice)[1]

    def texts_and_numbers(
        self, of_text: Sequence[str], numeric: Sequence[str], advice: str = ""
    ) -> tuple[pd.DataFrame, np.ndarray]:
        if not numeric:
            return super().texts_and_numbers(of_text, numeric)
        places = [self._places[name] for name in numeric]
        is_run = places == list(range(places[0], places[-1] + 1))
        pick = itemgetter(slice(places[0], places[-1] + 1)) if is_run else itemgetter(*places)
        parts: list[tuple[np.ndarray, np.ndarray]] = []

        def blocks() -> Iterator[list[str]]:
            """Yield the numeric cells. A wrong decimal mark restarts this, so the texts are kept only once."""
            for number, rows in enumerate(self._batches()):
                if number == len(parts):
                    parts.append(self._texts_in(rows, of_text))
                cells: list[str] = []
                for _, row in rows:
                    cells += pick(row)
                yield cells

        def row_place(row: int) -> str:
            return f"line {np.concatenate([lines for lines, _ in parts])[row]}"

        values = self._parse(blocks, numeric, row_place, advice)
        return self._frame(of_text, parts), values

    def _texts_in(self, rows: list[Row], names: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows' line numbers, and their cells in these columns."""
        places = [self._places[name] for name in names]
        cells = [intern(row[at].strip()) for _, row in rows for at in places]  # Equal texts share their memory.
        return np.array([line for line, _ in rows]), np.array(cells, dtype=object).reshape(len(rows), len(places))

    def _frame(self, names: Sequence[str], parts: list[tuple[np.ndarray, np.ndarray]]) -> pd.DataFrame:
        if (line := self._unusual.marked_row) and self._unusual.has_unmarked_rows:
            self.notes.append(
                f"{WARNING}Line {line} starts as a comment does, but has a row's cells and is read as one."
            )
        lines, cells = map(np.concatenate, zip(*parts, strict=True))
        return pd.DataFrame(cells, index=pd.Index(lines, name="line"), columns=list(names), dtype=object)

    @property
    def skipped_row(self) -> int | None:
        return self._unusual.empty_row

    def _batches(self) -> Iterator[list[Row]]:
        rows = body(self._rows, self._header, self._unusual, keep_empty=self.keeps_empty_rows)
        size = _CELLS_PER_BLOCK // self._header.width + 1
        if not (batch := list(islice(rows, size))):
            raise InputError("it has no rows under its header")
        while batch:
            for at in self._unnamed:
                if any(row[at].strip() for _, row in batch):
                    raise InputError(f"column {at + 1} has values but no name in the header; give it one")
            yield batch
            batch = list(islice(rows, size))


class FrameTable(Table):
    """A table with typed columns, as in Parquet. An index other than the row numbers becomes a column."""

    def __init__(self, frame: pd.DataFrame, decimal: str | None = None) -> None:
        frame = frame.rename(columns=as_text)
        if not len(frame):
            raise InputError("it has no rows")
        index_columns = []
        if frame.index.names != [None] or not frame.index.equals(pd.RangeIndex(len(frame))):
            taken = list(frame.columns)
            for name in frame.index.names:
                taken.append(str(name) if name and name not in taken else unused_index_name(taken))
            index_columns = taken[len(frame.columns) :]
            frame = frame.reset_index(names=index_columns)
        if frame.columns.has_duplicates:
            raise InputError(f"two columns are called {frame.columns[frame.columns.duplicated()][0]!r}")
        self._frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))
        super().__init__(list(frame.columns), decimal)
        self.index_columns = list(dict.fromkeys([*index_columns, *self.index_columns]))

    def texts(self, names: Sequence[str]) -> pd.DataFrame:
        columns = {name: [as_text(value) for value in self._frame[name].array] for name in names}
        return pd.DataFrame(columns, index=self._frame.index, dtype=object)

    def numbers(self, names: Sequence[str], advice: str = "") -> np.ndarray:
        frame = self._frame[list(names)]
        typed = np.array([pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes])
        values = np.empty(frame.shape, dtype=np.float32 if (frame.dtypes == np.float32).all() else float)
        values[:, typed] = frame.loc[:, typed].to_numpy(dtype=values.dtype, na_value=np.nan)
        if not typed.all():
            values[:, ~typed] = super().numbers(list(frame.columns[~typed]), advice)
        if (huge := np.abs(values) > np.finfo(np.float32).max).any():
            row, at = np.argwhere(huge)[0]
            raise InputError(f"{place(frame, row)}, column {names[at]!r}: it is infinite, or too large for 32 bits")
        return values


def unused_index_name(taken: Sequence[str]) -> str:
    return next(name for name in (INDEX, *(f"{INDEX}.{n}" for n in range(1, len(taken) + 1))) if name not in taken)


def open_table(path: Path, options: Mapping[str, Any], names: Sequence[str], hints: Sequence[str] = ()) -> Table:
    """Open the table whose header holds `names` and the most of `hints`.

    The options are encoding, decimal and sheet, and the `column_marks` that another table has shown.
    """
    table: Table
    if format_of(path) == PARQUET:
        table = FrameTable(parquet_frame(path), options.get("decimal"))
    else:
        readings, notes = open_rows(path, options)
        with explained_by(notes):
            table = RowTable(readings, names, hints, options.get("decimal"))
        table.notes += notes
    if format_of(path) == EXCEL:
        table.marks.plain = options.get("decimal", ".")
    table.marks.by_column |= options.get("column_marks", {})
    return table


@contextmanager
def explained_by(notes: Sequence[str]) -> Iterator[None]:
    """Add notes to a refusal, whose cause may be the worksheet or the encoding that was taken."""
    try:
        yield
    except InputError as error:
        raise InputError(" ".join([str(error), *(f"({note})" for note in notes)])) from None


def open_rows(path: Path, options: Mapping[str, Any]) -> tuple[dict[str, RowReader], list[str]]:
    """A file's rows as text, under each separator that it may have, and notes on how it was read."""
    check_size(path)
    if format_of(path) == EXCEL:
        rows, notes = sheet_rows(path, options.get("sheet"), options.get("decimal", "."))
    elif format_of(path) == PARQUET:
        frame = parquet_frame(path)
        frame = frame.reset_index(drop=not any(frame.index.names))
        cells = [frame.columns, *frame.itertuples(index=False, name=None)]
        rows, notes = [(number, [as_text(value) for value in row]) for number, row in enumerate(cells)], []
    else:
        file = open_text(path, options.get("encoding"))
        return text_rows(file), file.notes
    return {"": lambda: iter(rows)}, notes
