"""Reads the files given to `lgi geometry`. Unlike a study's, they need no labels, and edges need no table of nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lgi.data.prepared.matrices import Matrix
from lgi.data.readers.tables import delimited
from lgi.data.readers.tables.number_spellings import NO_NUMBER, is_bound, is_number
from lgi.data.readers.tables.spellings import canonical
from lgi.data.readers.tables.table import RowTable, open_rows
from lgi.data.readers.user.edge_list import read_edge_list
from lgi.data.readers.user.identifiers import read_ids, refuse_summary_row
from lgi.data.readers.user.matrix_market import is_matrix_market, read_graph
from lgi.data.readers.user.node_files import NodeFile, open_nodes
from lgi.errors import InputError, located

_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")


@dataclass(frozen=True, kw_only=True)
class Nodes:
    ids: np.ndarray
    x: Matrix | None = None
    edge_index: np.ndarray | None = None
    labels: np.ndarray | None = None  # They only colour the picture.
    notes: list[str] = field(default_factory=list)


def read_rows(path: Path, options: Mapping[str, Any]) -> Nodes:
    """Read an array, or a table whose numeric columns are features unless they are the id, the label or ignored."""
    with located(path.name):
        if path.suffix.lower() == ".npy":
            return _read_array(path)
        file = _open(path, options)
        table = file.table
        key = table.column(options["id"]) if "id" in options else file.default_id
        label = table.column(options["label"]) if "label" in options else table.find("label")
        label = label or (table.find("y") if file.x is not None else None)
        taken = [name for name in (key, label, *map(table.column, options.get("ignore", []))) if name]
        index = [name for name in table.index_columns if name not in taken]
        others = [name for name in table.columns if name not in taken + index] if file.x is None else []
        texts = table.texts(list(dict.fromkeys(taken + index + others)))
        textual = [name for name in others if not _has_numbers(texts[name])]
        refuse_summary_row(texts[[name for name in (key, *textual) if name]])
        numeric = [name for name in others if name not in textual]
        x = table.numbers(numeric, "; if the column is no feature, name it after --ignore") if numeric else file.x
        ids, notes = read_ids(texts, key, index, has_edge_list="edges" in options)
    if textual:
        notes.append(f"Columns without numbers were left out: {', '.join(textual)}.")
    labels = texts[label].mask(texts[label] == "").to_numpy() if label else None
    return Nodes(ids=ids, x=x, edge_index=file.edge_index, labels=labels, notes=[*table.notes, *notes])


def read_edges(path: Path, nodes: Nodes | None, options: Mapping[str, Any]) -> Nodes:
    """Read an edge list into `nodes`. Without a table, the nodes are those that the edges name."""
    with located(path.name):
        if nodes is not None:
            edge_index, notes = read_edge_list(path, nodes.ids.tolist(), options)
            return replace(nodes, edge_index=edge_index, notes=[*nodes.notes, *notes])
        if is_matrix_market(path):
            edge_index, _, notes = read_graph(path, options)
            used, places = np.unique(edge_index, return_inverse=True)
            return Nodes(ids=(used + 1).astype(str), edge_index=places.reshape(2, -1), notes=notes)
        rows = _split_rows(path, options)[1]
        body = [row for _, row in rows() if _holds_data(row)]
        # A first row that shares no cell with the others is a header. As an edge, it would join nothing anyway.
        cells = dict.fromkeys(cell.strip() for row in body[1:] for cell in row)
        if body and any(cell.strip() in cells for cell in body[0][:2]):
            cells = dict.fromkeys([*map(str.strip, body[0]), *cells])
        names = list({canonical(cell): cell for cell in reversed(cells) if cell}.values())[::-1]
        edge_index, notes = read_edge_list(path, names, options)
    used, places = np.unique(edge_index, return_inverse=True)
    return Nodes(ids=np.array(names)[used], edge_index=places.reshape(2, -1), notes=notes)


def _read_array(path: Path) -> Nodes:
    try:
        x = np.load(path, allow_pickle=False)
    except (ValueError, EOFError) as error:
        raise InputError(f"it is not an array of numbers ({error})") from None
    return Nodes(ids=np.arange(len(np.atleast_1d(x))).astype(str), x=x)


def _holds_data(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and not cells[0].startswith(delimited.COMMENT_MARKS)


def _split_rows(path: Path, options: Mapping[str, Any]) -> tuple[str, delimited.RowReader]:
    """Guess the file's separator, and return it with the rows that it gives."""
    readings = open_rows(path, options)[0]
    separator = delimited.guess_separator({each: delimited.head_of(rows) for each, rows in readings.items()})
    return separator, readings[separator]


def _open(path: Path, options: Mapping[str, Any]) -> NodeFile:
    """Open a table. No column has to be named, so a text file's header is its first row of the usual width.

    If that row is numbers, as `numpy.savetxt` writes it, the columns are called c1, c2 and so on.
    """
    named = [options[key] for key in ("id", "label") if key in options]
    if path.suffix.lower() not in _TEXT_SUFFIXES or is_matrix_market(path):
        return open_nodes(path, options, named)
    separator, rows = _split_rows(path, options)
    head = [row for row in delimited.head_of(rows) if _holds_data(row[1])]
    narrow = [row for row in head if len(row[1]) <= len(head[-1][1])]
    # A title may have more words than the table has columns. So may a header, but then a row of data would follow.
    if separator == " " and narrow and len(set(map(is_number, narrow[0][1]))) == 1:
        head = narrow
    full = (row for row in head if len(row[1]) >= len(head[-1][1]) - 1 and sum(map(bool, row[1])) > 1)
    line, cells = next(full, (0, [""]))
    if not all(map(is_number, cells)):
        file = open_nodes(path, options, named, [cell for cell in cells if cell])
        if separator == " " and set(cells).isdisjoint(file.table.columns):  # A row of data was taken for the header.
            raise InputError(f"line {line} has more names than the rows have cells; put names with spaces in quotes")
        return file
    names = [f"c{number}" for number in range(1, len(cells) + 1)]
    # pandas heads columns that have no names with their numbers.
    first = line + (cells == [str(number) for number in range(len(cells))])

    def headed() -> Any:
        return chain([(0, names)], (row for row in rows() if row[0] >= first))

    return NodeFile(table=RowTable({separator: headed}, names[:1], [], options.get("decimal")))


def _has_numbers(column: pd.Series) -> bool:
    """Whether many of its values are numbers. The others are then missing, or mistakes that get reported."""
    values = list(islice((text for text in column if text.casefold() not in NO_NUMBER), 1000))
    numbers = sum(is_number(text) or is_bound(text) or text.casefold() in ("true", "false") for text in values)
    return 4 * numbers > len(values)
