"""Cells of text as numbers, with a decimal point or a decimal comma."""

import numpy as np
import pandas as pd

from lgi.errors import InputError

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-")
_GROUPED = r"[+-]?[1-9]\d{0,2}(?:[,'’\s]\d{3})+(?:\.\d*)?"
_SWAP_MARKS = str.maketrans(".,", ",.")
_TRUTHS = {"true": "1", "false": "0"}


def read_numbers(cells: pd.DataFrame, separator: str, decimal: str | None, advice: str = "") -> np.ndarray:
    """[rows, columns], NaN where a value is missing. Without `decimal`, the whole table must decide the mark."""
    texts = pd.Series(cells.to_numpy(dtype=object).ravel(), dtype=object)
    marks = [decimal] if decimal else [".", ","] if separator == ";" or any("," in text for text in texts) else ["."]
    readings = sorted((_read_with(texts, mark) for mark in marks), key=lambda reading: reading[1].sum())
    (values, unread), (other_values, other_unread) = readings[0], readings[-1]

    def place(wrong: np.ndarray) -> str:
        row, column = divmod(int(wrong.argmax()), cells.shape[1])
        return f"line {cells.index[row]}, column {cells.columns[column]!r}: {cells.iat[row, column]!r}"

    if unread.any():
        mixed = not other_unread[unread.argmax()]
        raise InputError(
            f"{place(unread)} " + ("has another decimal mark than the rest" if mixed else f"is not a number{advice}")
        )
    differs = ~np.isnan(values) & (values != other_values)
    if differs.any() and not other_unread.any():
        raise InputError(
            f"{place(differs)} may have a decimal mark or a thousands mark; set decimal: '.' or decimal: ','"
        )
    if (huge := np.abs(values) > np.finfo(np.float32).max).any():
        raise InputError(f"{place(huge)} is infinite, or too large for 32 bits")
    return values.reshape(cells.shape)


def _read_with(texts: pd.Series, mark: str) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which cells are neither a number nor missing."""
    if mark == ",":
        texts = texts.str.translate(_SWAP_MARKS)
    values = pd.to_numeric(texts, errors="coerce").astype(float)
    odd = texts[values.isna()].str.casefold().str.replace("−", "-").replace(_TRUTHS)
    odd = odd[~odd.isin(MISSING)]
    plain = odd.where(~odd.str.fullmatch(_GROUPED), odd.str.replace(r"[^\d.+-]", "", regex=True))
    values[odd.index] = pd.to_numeric(plain, errors="coerce").astype(float)
    return values.to_numpy(), values.isna().to_numpy() & texts.index.isin(odd.index)
