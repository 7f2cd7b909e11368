"""Columns of text as numbers. The cells together must show whether the decimal mark is a point or a comma."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from sys import intern

import numpy as np

from lgi.data.readers.tables.amounts import read_amounts
from lgi.data.readers.tables.number_spellings import (
    OTHER_MARK,
    TWO_READINGS,
    UNIT_SIGN,
    CellError,
    is_readable,
    to_number,
    why_no_number,
)
from lgi.data.readers.tables.spellings import normalise_name, quoted
from lgi.errors import InputError

_LARGEST = float(np.finfo(np.float32).max)

Blocks = Callable[[], Iterator[list[str]]]  # Each call starts at the top. A block has the cells of some whole rows.


@dataclass
class DecimalMarks:
    """What is known of a table's decimal marks. Reading its numbers adds to it."""

    plain: str | None = None  # That of the numbers without a unit.
    is_given: bool = False
    comma_is_likely: bool = False
    by_column: dict[str, str] = field(default_factory=dict)  # Those of percentages and money, by normalised name.


def read_numbers(
    blocks: Blocks, names: Sequence[str], row_place: Callable[[int], str], marks: DecimalMarks, advice: str
) -> tuple[np.ndarray, list[str]]:
    """Parse the columns `names`, with NaN for missing values, and with notes. `row_place` says where a row is.

    The values are float32 only if that loses nothing.
    """

    def refusal(error: CellError, row: int, at: int) -> InputError:
        return InputError(f"{row_place(row)}, column {names[at]!r}: {quoted([error.text.strip()])} {error.cause}")

    try:
        reading = _read_plain(blocks, len(names), marks, advice)
    except CellError as error:
        raise refusal(error, *divmod(error.index, len(names))) from None
    if reading.marks_seen:
        marks.plain = reading.mark
    values = np.concatenate(reading.values, dtype=float if reading.with_units else None).reshape(-1, len(names))
    percentages, notes = [], []
    for at, texts in _columns(blocks, reading.with_units, len(names)).items():
        key = normalise_name(names[at])
        known = marks.by_column.get(key, marks.plain if marks.is_given else None)
        try:
            column = read_amounts(texts, known, marks.plain, advice)
        except CellError as error:
            raise refusal(error, error.index, at) from None
        values[:, at] = column.values
        if column.mark:
            marks.by_column[key] = column.mark
        if column.is_percent:
            percentages.append(names[at])
        if (row := column.doubtful) is not None:
            notes.append(f"In column {names[at]!r}, {texts[row].strip()!r} is read as {column.values[row]:.12g}.")
    if percentages:
        notes.append(f"Percentages are read as fractions, so that 50% is 0.5: {quoted(percentages)}.")
    return values, notes


@dataclass
class _Reading:
    mark: str
    values: list[np.ndarray] = field(default_factory=list)
    marks_seen: set[str] = field(default_factory=set)
    with_units: set[int] = field(default_factory=set)  # The columns that have percentages or sums of money.
    fault: tuple[int, str] | None = None  # The index and text of the first cell that is no number.


def _read_plain(blocks: Blocks, width: int, marks: DecimalMarks, advice: str) -> _Reading:
    """Read the cells that have no unit, with the one decimal mark that fits them all."""
    reading = _read_with(blocks, width, marks.plain or ".")
    may_be_comma = "," in reading.marks_seen or (marks.comma_is_likely and reading.marks_seen)
    if not marks.plain and (may_be_comma or reading.fault):
        other = _read_with(blocks, width, ",")
        if not reading.fault and not other.fault:
            _refuse_difference(blocks, reading, other)
        reading = max(reading, other, key=lambda each: each.fault[0] if each.fault else math.inf)
    if reading.fault:
        index, text = reading.fault
        raise CellError(index, text, why_no_number(text, is_mark_given=bool(marks.plain), advice=advice))
    return reading


def _read_with(blocks: Blocks, width: int, mark: str) -> _Reading:
    reading, start = _Reading(mark), 0
    for texts in blocks():
        joined = "".join(texts)
        values = _convert_quickly(texts, joined, mark)
        if values is None and UNIT_SIGN.search(joined):
            reading.with_units |= {index % width for index, text in enumerate(texts) if UNIT_SIGN.search(text)}
            texts = ["" if UNIT_SIGN.search(text) else text for text in texts]
            joined = "".join(texts)
        reading.marks_seen |= {each for each in OTHER_MARK if each in joined}
        try:
            values = np.array([to_number(text, mark) for text in texts]) if values is None else values
        except ValueError:
            reading.fault = next((at, text) for at, text in enumerate(texts, start) if not is_readable(text, mark))
            reading.values.clear()
            break
        if (huge := np.abs(values) > _LARGEST).any():
            raise CellError(start + int(huge.argmax()), texts[huge.argmax()], "is infinite, or too large for 32 bits")
        narrow = values.astype(np.float32)
        reading.values.append(narrow if np.array_equal(narrow, values, equal_nan=True) else values)
        start += len(texts)
    return reading


def _convert_quickly(texts: list[str], joined: str, mark: str) -> np.ndarray | None:
    """Parse a block if it holds only plain numbers and gaps, as most do."""
    if "_" not in joined and OTHER_MARK[mark] not in joined:
        plain = texts if mark == "." else [text.replace(",", ".") for text in texts]
        with suppress(ValueError):
            return np.array(plain, dtype=float)
        with suppress(ValueError):
            return np.array(["nan" if text in ("", "NA") else text for text in plain], dtype=float)
    return None


def _refuse_difference(blocks: Blocks, one: _Reading, other: _Reading) -> None:
    start = 0
    for texts, values, other_values in zip(blocks(), one.values, other.values, strict=True):
        if (differs := ~np.isnan(values) & (values != other_values)).any():
            raise CellError(start + int(differs.argmax()), texts[differs.argmax()], TWO_READINGS)
        start += len(texts)


def _columns(blocks: Blocks, places: set[int], width: int) -> dict[int, list[str]]:
    columns: dict[int, list[str]] = {at: [] for at in sorted(places)}
    for texts in blocks() if places else ():
        for at, column in columns.items():
            column += map(intern, texts[at::width])  # Equal texts share their memory.
    return columns
