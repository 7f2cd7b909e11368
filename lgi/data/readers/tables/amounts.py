"""A column of percentages or of sums of money. It may have another decimal mark than the rest of its table."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from lgi.data.readers.tables.number_spellings import (
    OTHER_MARK,
    PERCENT,
    TWO_READINGS,
    CellError,
    to_number,
    unit_of,
    why_no_number,
)


class Amounts(NamedTuple):
    values: np.ndarray
    is_percent: bool
    mark: str | None  # The decimal mark, if the column shows it.
    doubtful: int | None  # The first row that the other mark would read otherwise.


def read_amounts(cells: list[str], known_mark: str | None, table_mark: str | None, advice: str) -> Amounts:
    """Parse a column. Where either decimal mark fits it, `known_mark` decides, or else the likelier one is taken."""
    codes, texts = pd.factorize(np.array(cells, dtype=object))

    def fault(at: int, cause: str) -> CellError:
        return CellError(int((codes == at).argmax()), texts[at], cause)

    readings = {mark: _leading_numbers(texts, mark) for mark in OTHER_MARK}
    fitting = [mark for mark, values in readings.items() if len(values) == len(texts)]
    if not fitting:
        at = max(map(len, readings.values()))
        raise fault(at, why_no_number(texts[at], is_mark_given=False, advice=advice))
    units = [unit_of(text) for text in texts]
    first = next(at for at, unit in enumerate(units) if unit)
    is_percent, values = units[first] == PERCENT, readings[fitting[0]]
    for at, unit in enumerate(units):
        # Among percentages, a plain 0.5 may be a half or a two-hundredth.
        if unit != units[first] and (unit or (is_percent and abs(values[at]) > 0)):
            raise fault(at, f"lacks the unit of {texts[first].strip()!r} in its column; write them all in one unit")
    if len(fitting) == 1:
        return Amounts(values[codes], is_percent, fitting[0], None)
    if not (differs := np.abs(readings["."] - readings[","]) > 0).any():
        return Amounts(values[codes], is_percent, None, None)
    at = int(differs.argmax())
    mark = known_mark or _likely_mark(texts[at], units[first], table_mark)
    if mark is None:
        raise fault(at, TWO_READINGS)
    return Amounts(readings[mark][codes], is_percent, mark, int((codes == at).argmax()))


def _leading_numbers(texts: np.ndarray, mark: str) -> np.ndarray:
    """Parse the texts up to the first that is no number."""
    values = []
    with suppress(ValueError):
        for text in texts:
            values.append(to_number(text, mark))
    return np.array(values)


def _likely_mark(text: str, unit: str | None, table_mark: str | None) -> str | None:
    """Choose the decimal mark for a text such as $1,200, whose only mark has three digits behind it.

    Money seldom has three decimals. So that mark separates thousands, unless the table and the currency both use it
    for decimals.
    """
    if unit == PERCENT:
        return table_mark
    shown, of_currency = "," if "," in text else ".", "," if unit == "€" else "."
    return shown if shown == of_currency == (table_mark or ".") else OTHER_MARK[shown]
