"""Categorical columns, as one indicator for each value."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lgi.data.prepared.matrices import DENSE_FROM, Matrix
from lgi.data.readers.tables.spellings import MISSING, canonical, distinct_values, quoted
from lgi.errors import InputError

MOST_CATEGORIES = 1000
_MOST_DENSE_INDICATORS = 2**23  # Over all rows. Reading and scaling hold several copies of a dense matrix.


class Categories(NamedTuple):
    values: list[str]  # In the order of their indicators.
    feature_names: list[str]
    notes: list[str]


def find_categories(texts: pd.Series) -> Categories:
    """List a column's categories.

    Only an empty cell is missing, since NA may be North America, and letter case matters, as in AA and aa.
    """
    spellings = {value: spelling for value, spelling in distinct_values(texts)[1].items() if value}
    if len(spellings) > MOST_CATEGORIES:
        raise InputError(f"column {texts.name!r} has {len(spellings):,} categories; the limit is {MOST_CATEGORIES:,}")
    lowered = {value: unicodedata.normalize("NFC", spelling).casefold() for value, spelling in spellings.items()}
    values = sorted(spellings, key=lambda value: (lowered[value], value))
    cases = Counter(value.casefold() for value in values)
    alike = [value for value in values if cases[value.casefold()] > 1]
    # A feature's name is in lower case wherever that is unambiguous, because the hash of stored runs' data covers it.
    names = [f"{texts.name}={value if value in alike else lowered[value]}" for value in values]
    notes = [f"In column {texts.name!r}, letter case tells {quoted(alike)} apart."] if alike else []
    if ambiguous := [value for value in values if value.casefold() in MISSING]:
        notes.append(f"In column {texts.name!r}, {quoted(ambiguous)} is a category. Only an empty cell is missing.")
    return Categories(values, names, notes)


def category_places(texts: pd.Series, values: Mapping[int, str]) -> tuple[np.ndarray, list[str]]:
    """Find the place of each row's indicator, or -1, and list the column's values that have none."""
    codes, spellings = pd.factorize(texts.to_numpy(dtype=object))
    # A saved model may have an indicator for each of two spellings that now count as one.
    places = {canonical(value): at for at, value in values.items()} | {value: at for at, value in values.items()}
    chosen = np.array([places.get(text, places.get(canonical(text), -1)) for text in spellings])
    return chosen[codes], [value for value in dict.fromkeys(map(canonical, spellings[chosen < 0])) if value]


def with_indicators(numbers: np.ndarray, numeric: Sequence[int], chosen: Sequence[np.ndarray], width: int) -> Matrix:
    """Build a feature matrix with `numbers` in the places `numeric`, and a one in each row's `chosen` places.

    It is sparse if it is mostly zeros and its indicators would take much memory.
    """
    count, filled = len(numbers), len(numeric) + len(chosen)
    places = np.array(chosen, dtype=np.int32).reshape(-1, count)
    rows, columns = np.nonzero(places >= 0)[1], places[places >= 0]
    if count * (width - len(numeric)) <= _MOST_DENSE_INDICATORS or filled >= DENSE_FROM * width:
        x = np.zeros((count, width), dtype=numbers.dtype)
        x[:, numeric], x[rows, columns] = numbers, 1
        return x
    ones = sparse.csr_array((np.ones(len(rows), dtype=numbers.dtype), (rows, columns)), shape=(count, width))
    part = sparse.csr_array(numbers)
    return ones + sparse.csr_array((part.data, np.array(numeric, dtype=int)[part.indices], part.indptr), ones.shape)
