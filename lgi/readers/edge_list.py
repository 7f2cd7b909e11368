"""A user's edge list: two ids on each row, with or without a header."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from lgi.errors import InputError
from lgi.readers.delimited import HEAD_ROWS, SEPARATORS, Row, fold, read_text, rows_of

_END_NAMES = [("source", "target"), ("from", "to"), ("src", "dst"), ("id 1", "id 2"), ("node1", "node2")]


def read_edge_list(path: Path, ids: list[str], encoding: str) -> tuple[np.ndarray, list[str]]:
    """The edges, each once, and notes on how the file was read."""
    text, places = read_text(path, encoding), {name: place for place, name in enumerate(ids)}
    heads = {separator: list(islice(rows_of(text, separator), HEAD_ROWS)) for separator in SEPARATORS + " "}

    def merit(separator: str) -> tuple[int, int]:
        rows = [cells for _, cells in heads[separator] if len(cells) > 1]
        return sum(any(cell in places for cell in cells) for cells in rows), len(rows)

    separator = max(heads, key=merit)
    header_line, columns, notes = _find_header(heads[separator], places)
    header = dict(heads[separator]).get(header_line)
    edges, wide = [], False
    for line, cells in rows_of(text, separator):
        if line <= header_line or cells == header:
            continue
        if len(cells) <= max(columns):
            raise InputError(f"line {line} does not hold two ids")
        for name in (cells[column] for column in columns if cells[column] not in places):
            raise InputError(f"line {line}: unknown id {name!r}, which no row of the node table has")
        edges.append([places[cells[column]] for column in columns])
        wide |= sum(map(bool, cells)) > 2
    if not edges:
        raise InputError("it lists no edges")
    distinct = np.unique(edges, axis=0).T
    notes += ["The edge list's other columns are not used."] * wide
    notes += [f"{len(edges) - distinct.shape[1]:,} repeated edges count once."] * (distinct.shape[1] < len(edges))
    return np.ascontiguousarray(distinct), notes


def _find_header(head: list[Row], places: dict[str, int]) -> tuple[int, tuple[int, int], list[str]]:
    """The last line before the edges, and the columns of their two ends."""
    above: list[Row] = []
    for line, cells in head:
        names = [fold(cell) for cell in cells]
        for source, target in _END_NAMES:
            if source in names and target in names:
                return line, (names.index(source), names.index(target)), []
        if len(cells) > 1 and any(cell in places for cell in cells[:2]):
            break
        above.append((line, cells))
    pairs = [(line, cells) for line, cells in above if sum(map(bool, cells)) > 1]
    shapes = {_shape(name) for name in places}
    if len(pairs) > 1 or (pairs and all(_shape(cell) in shapes for cell in pairs[0][1][:2])):
        line, cells = pairs[-1]
        raise InputError(f"line {line}: unknown id {cells[0]!r}; if the edges start lower, head them source and target")
    if pairs and not pairs[0][1][0]:
        raise InputError(f"line {pairs[0][0]}: the first column has no name; head the two ends source and target")
    notes = [f"Line {line} of the edge list, {', '.join(cells)}, was taken as its header." for line, cells in pairs]
    return above[-1][0] if above else 0, (0, 1), notes


def _shape(name: str) -> str:
    """Ids that differ only in their digits are of one series."""
    return re.sub(r"\d+", "0", name)
