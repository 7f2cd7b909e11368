"""A user's new rows, in any format, as the columns that a model was trained on."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lgi.data.prepared.matrices import Matrix, missing_per_row
from lgi.data.readers.tables.file_formats import EXCEL, TEXT, check_size, format_of, read_by_library
from lgi.data.readers.tables.spellings import normalise_name, quoted
from lgi.data.readers.tables.table import FrameTable, RowTable, Table, open_table
from lgi.data.readers.tables.text_files import WINDOWS, open_text
from lgi.data.readers.user.categories import category_places, with_indicators
from lgi.data.readers.user.identifiers import read_ids, refuse_summary_row
from lgi.data.readers.user.node_files import NodeFile, open_nodes
from lgi.errors import InputError

_OF_THE_MATRIX = ("layer", "obsm", "obsp", "build")


class NewRows(NamedTuple):
    x: Matrix
    ids: np.ndarray
    edge_index: np.ndarray | None  # Among the new rows, if their file has a graph.
    is_empty: np.ndarray  # Whether all of a row's values are missing.
    notes: list[str]


def read_new_rows(path: Path, features: list[str], reading: Mapping[str, Any], options: Mapping[str, Any]) -> NewRows:
    """Read the rows as `reading` says that the training data was read, unless `options` or the file say otherwise.

    Columns are found by name, and others are left out.
    """
    kept = {name: reading[name] for name in _OF_THE_MATRIX if name in reading} | _encoding_of(path, reading)
    kept["width"] = len(features)
    if not reading.get("pos"):
        kept["ignore"] = ["pos"]
    if "sheet" in reading and format_of(path) == EXCEL and _has_sheet(path, reading["sheet"]):
        kept["sheet"] = reading["sheet"]
    if "column_marks" in reading and "decimal" not in options:
        kept["column_marks"] = reading["column_marks"]
    if "decimal" in reading and "decimal" not in options:
        # The training data's mark settles what 5.600 means. A file that it cannot read must show its own.
        with suppress(InputError):
            return _read(path, features, reading, kept | {"decimal": reading["decimal"]} | dict(options))
    return _read(path, features, reading, kept | dict(options))


def rows_of_frame(frame: pd.DataFrame, features: list[str], reading: Mapping[str, Any]) -> Matrix:
    """Read a DataFrame as a file of typed columns is read."""
    table = FrameTable(frame, reading.get("decimal"))
    numeric, categories = _columns(table, features, reading)
    texts = table.texts(list(categories))
    return _from_columns(table, texts, numeric, categories, len(features), "categories" in reading)[0]


def edge_options(reading: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The options for a new edge list. If it has the columns that were the ends in training, they are so again."""
    options = _encoding_of(options["edges"], reading) | dict(options)
    if "source" in reading and "source" not in options:
        ends = {name: reading[name] for name in ("source", "target")}
        with suppress(InputError):
            open_table(options["edges"], {"encoding": options.get("encoding")}, list(ends.values()))
            return options | ends
    return options


def _encoding_of(path: Path, reading: Mapping[str, Any]) -> dict[str, Any]:
    """Take the training file's encoding, unless this file is Unicode, which that encoding would garble unnoticed."""
    if "encoding" not in reading or format_of(path) != TEXT:
        return {}
    with suppress(InputError):
        file = open_text(path, None)
        if next(file.lines()) and file.encoding != WINDOWS:
            return {}
    return {"encoding": reading["encoding"]}


def _has_sheet(path: Path, name: str) -> bool:
    check_size(path)
    with read_by_library(path), pd.ExcelFile(path, engine="openpyxl") as book:
        return normalise_name(name) in [normalise_name(str(each)) for each in book.sheet_names]


def _read(path: Path, features: list[str], reading: Mapping[str, Any], options: Mapping[str, Any]) -> NewRows:
    hints = [name for each in features for name in _sources(each)]
    file = open_nodes(path, options, [options["id"]] if "id" in options else [], hints)
    table = file.table
    key = table.column(options["id"]) if "id" in options else table.find(reading.get("id", "")) or file.default_id
    numeric, categories = _columns(table, features, reading) if file.x is None else ({}, {})
    used = {*numeric.values(), *categories}
    if "id" not in options and key in used:
        key = None
    index = [name for name in table.index_columns if name != key and name not in used]
    if isinstance(table, RowTable):
        table.keeps_empty_rows = not key and not index  # Where ids are row numbers, each row must count.
    first = [key or table.columns[0]] if file.x is None and (key or table.columns[0] not in used) else []
    texts = table.texts(list(dict.fromkeys([*first, *([key] if key else []), *index, *categories])))
    refuse_summary_row(texts[first])
    ids, notes = read_ids(texts, key, index, has_edge_list="edges" in options)
    if file.x is None:
        x, unseen = _from_columns(table, texts, numeric, categories, len(features), "categories" in reading)
        if unseen:
            notes.append(f"Categories that training never saw count as empty: {', '.join(unseen[:5])}.")
    else:
        x = _from_matrix(file, features)
    missing = missing_per_row(x)
    has_number = missing < (len(numeric) if file.x is None else x.shape[1])
    has_category = (texts[list(categories)].to_numpy() != "").any(axis=1)
    if missing.any():
        notes.append(f"Missing values, each replaced by its column's training mean: {int(missing.sum()):,}.")
    return NewRows(x, ids, file.edge_index, ~(has_number | has_category), [*dict.fromkeys(table.notes), *notes])


def _columns(
    table: Table, features: list[str], reading: Mapping[str, Any]
) -> tuple[dict[int, str], dict[str, dict[int, str]]]:
    """The table's column for each numeric feature, and for each categorical column the value of each indicator."""
    numeric: dict[int, str] = {}
    categories: dict[str, dict[int, str]] = {}
    absent = []
    known = [(name, value) for name, values in reading.get("categories", {}).items() for value in values]
    indicated = dict(enumerate(known, start=len(features) - len(known)))
    for at, feature in enumerate(features):
        if "categories" in reading:
            source, value = indicated.get(at, (feature, None))
        else:  # Older models have only their features' names.
            source = next((name for name in _sources(feature) if table.find(name)), feature.partition("=")[0])
            value = None if source == feature else feature[len(source) + 1 :]
        if (column := table.find(source)) is None:
            absent.append(source)
        elif value is None:
            numeric[at] = column
        else:
            categories.setdefault(column, {})[at] = value
    _refuse_absent(list(dict.fromkeys(absent)))
    return numeric, categories


def _from_columns(
    table: Table,
    texts: pd.DataFrame,
    numeric: dict[int, str],
    categories: dict[str, dict[int, str]],
    width: int,
    keeps_case: bool,
) -> tuple[Matrix, list[str]]:
    numbers = table.numbers(list(numeric.values())).astype(float) if numeric else np.empty((len(texts), 0))
    chosen, unseen = [], []
    for name, values in categories.items():
        column = texts[name] if keeps_case else texts[name].map(str.casefold)
        places, others = category_places(column, values)
        chosen.append(places)
        unseen += [f"{name}={value}" for value in sorted(others)]
    return with_indicators(numbers, list(numeric), chosen, width), unseen


def _from_matrix(file: NodeFile, features: list[str]) -> Matrix:
    """Select the model's columns: by name if both the file and the model have names, and else by position."""
    assert file.x is not None
    if file.feature_names is None or features == [str(at) for at in range(len(features))]:
        if file.x.shape[1] != len(features):
            raise InputError(f"it has {file.x.shape[1]:,} features, but the model has {len(features):,}")
        return file.x
    names = file.feature_names
    places = {normalise_name(name): at for at, name in enumerate(names)} | {name: at for at, name in enumerate(names)}
    chosen = [places.get(name, places.get(normalise_name(name))) for name in features]
    _refuse_absent([name for name, at in zip(features, chosen, strict=True) if at is None])
    return file.x if names == features else file.x[:, np.array(chosen)]


def _refuse_absent(names: list[str]) -> None:
    if names:
        raise InputError(f"its header lacks {len(names):,} of the model's columns: {quoted(names, 10)}")


def _sources(feature: str) -> list[str]:
    """The columns that it may come from: one of its own name, or that of the category `column=value`."""
    return [feature, *(feature[:place] for place, letter in enumerate(feature) if letter == "=")]
