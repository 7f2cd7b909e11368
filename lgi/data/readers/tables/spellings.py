"""Which texts stand for the same name or value."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?", "-", "."])
# An exponent must have its sign, as programs write it, because 1E5 may be a well of a plate.
_WRITTEN_AS_FLOAT = re.compile(r"-0|[+-]?\d+(\.0*|,00?|(\.\d+)?[eE]\+\d\d)")
_LOOKALIKES = str.maketrans("−\u00a0\u202f", "-  ")  # The minus sign, and the spaces that do not break.
_MOST_PADDED_BYTES = 2**24


def normalise_name(name: str) -> str:
    """Normalise a column's name, so that letter case, accents' encoding, spaces, _ and - make no difference."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").replace("-", " ").split())


def canonical(value: str) -> str:
    """Normalise a value's spelling: accents are composed, and 1.0 is 1. Letter case and leading zeros are kept."""
    if value.isalnum() and value.isascii():
        return value
    value = value.rstrip("\0")  # Exports of a fixed width pad with it, and NumPy drops it.
    if not value.isascii():
        value = unicodedata.normalize("NFC", value).translate(_LOOKALIKES)
    if _WRITTEN_AS_FLOAT.fullmatch(value):
        number = Decimal(value.replace(",", "."))
        if number == number.to_integral_value():
            return f"{number.to_integral_value():f}" if number else "0"
    return value


def distinct_values(texts: pd.Series) -> tuple[np.ndarray, dict[str, str]]:
    """Factorise a column into each row's code and the distinct values, each with its first spelling."""
    codes, spellings = pd.factorize(texts.to_numpy(dtype=object))
    merged, values = pd.factorize(np.array([canonical(text) for text in spellings], dtype=object))
    first = np.unique(merged, return_index=True)[1]
    return merged[codes], dict(zip(values, spellings[first], strict=True))


def as_text(value: Any) -> str:
    """A typed cell as a text file would hold it."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace").strip()
    if pd.isna(value) is True:
        return ""
    return str(value).removesuffix(".0")


def text_array(texts: Sequence[str] | np.ndarray) -> np.ndarray:
    """An array of texts. It holds Python strings where NumPy's padding to the longest would waste much memory."""
    lengths = np.fromiter(map(len, texts), dtype=np.int64, count=len(texts))
    padded = 4 * len(texts) * lengths.max(initial=0)
    return np.array(texts, dtype=object if padded > max(_MOST_PADDED_BYTES, 40 * lengths.sum()) else str)


def quoted(names: Iterable[str], most: int = 5) -> str:
    """The first few of some names, for a message."""
    listed = list(names)
    shown = ", ".join(repr(name if len(name) <= 60 else f"{name[:60]}…") for name in listed[:most])
    return shown if len(listed) <= most else f"{shown} and {len(listed) - most:,} more"
