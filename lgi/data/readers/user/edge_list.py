"""A user's edge list: two ids on each row, with or without a header, or two rows of ids, or a matrix."""

import re
from array import array
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lgi.data.prepared.edges import distinct_edges
from lgi.data.readers.tables.delimited import COMMENT_MARKS, Row, guess_separator, head_of, starts_comment
from lgi.data.readers.tables.header import Header, without_mark
from lgi.data.readers.tables.spellings import canonical, normalise_name, quoted
from lgi.data.readers.tables.table import open_rows
from lgi.data.readers.user.matrix_market import is_matrix_market, read_graph_of
from lgi.errors import InputError, unknown

_END_NAMES = [("source", "target"), ("from", "to"), ("src", "dst"), ("id 1", "id 2"), ("node1", "node2")]
_AFFIXES = re.compile(r"node|index|idx|id|name|\s")  # As in source_id and FromNodeId.
_NO_END = re.compile(r"unnamed: 0.*|w|(.* )?(weight|score|value|count|distance|length|type|label|time|year|sign)s?|")
_NAME_THE_ENDS = "head them source and target, or name them with the keys source: and target:"


class _Ids:
    """Finds a node by its id, however that is spelled."""

    def __init__(self, ids: Sequence[str]) -> None:
        self.count = len(ids)
        self.places = {canonical(name): at for at, name in enumerate(ids)} | {name: at for at, name in enumerate(ids)}
        self._marks = tuple(mark for mark in COMMENT_MARKS if not any(name.startswith(mark) for name in ids))

    def find(self, name: str) -> int | None:
        at = self.places.get(name)
        return self.places.get(canonical(name.strip())) if at is None else at

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def count_edges(self, head: list[Row]) -> int:
        """Count the rows that start with two ids."""
        return sum(len(cells) > 1 and cells[0] in self and cells[1] in self for _, cells in head)

    def is_comment(self, cells: list[str]) -> bool:
        """Whether a row is a comment. If ids start with a comment's mark, as hashtags do, a space must follow it."""
        first = cells[0]
        if not starts_comment(first) or first in self:
            return False
        return first.startswith(self._marks) or not first[1:2].strip()


class _Layout(NamedTuple):
    start: int  # The last line before the edges.
    header: Header | None
    ends: tuple[int, int]  # The columns of the source and the target.
    notes: list[str]


def read_edge_list(path: Path, ids: Sequence[str], options: Mapping[str, Any]) -> tuple[np.ndarray, list[str]]:
    """Read each edge once, with notes on how the file was read. The options are encoding, source and target."""
    if is_matrix_market(path):
        return read_graph_of(path, ids, options)
    known = _Ids(ids)
    readings, notes = open_rows(path, {"encoding": options.get("encoding")})
    heads = {separator: head_of(rows) for separator, rows in readings.items()}
    separator = guess_separator(heads, known.count_edges)
    named = (options["source"], options["target"]) if options.get("source") else None
    if not named and (columns := _two_rows(heads[separator], known)) is not None:
        return distinct_edges(columns, known.count), [
            *notes,
            "The edge list has its sources in one row, and its targets in the next.",
        ]
    start, header, ends, found = _find_layout(heads[separator], known, named)
    nodes, widths, wide, ambiguous = array("q"), set(), False, None
    thirds: set[int | None] = set()  # The nodes that a third column names, with None for any other text.
    for line, cells in readings[separator]():
        if line <= start or not any(map(str.strip, cells)) or known.is_comment(cells):
            continue
        if header and header.is_repeated_by(cells):
            continue
        if len(cells) < 2:
            raise InputError(f"line {line} does not hold two ids")
        if header and not header.fits(cells):
            raise header.misfit(line, cells)
        pair = cells[ends[0]], cells[ends[1]]
        for name in pair:
            if (node := known.find(name)) is None:
                if not all(map(str.strip, pair)):
                    raise InputError(f"line {line} does not hold two ids")
                raise InputError(
                    f"line {line}: unknown id {quoted([name.strip()])}, which no row of the node table has"
                )
            nodes.append(node)
        widths.add(filled := len(cells) if len(cells) == 2 else sum(bool(cell.strip()) for cell in cells))
        wide |= filled > 2 + bool(header and not header.names[0])
        if not header and filled > 2:
            thirds.add(known.find(cells[2]))
            if not ambiguous and cells[2] in known:
                ambiguous = line
    if not nodes:
        raise InputError("it lists no edges")
    if ambiguous and len(widths) > 1:
        raise InputError(
            f"line {ambiguous} has more than two ids, and rows differ in width; give each edge its own row"
        )
    if len(thirds) > 1 and None not in thirds:
        raise InputError(
            "it has no header, and its first three columns could all be ids; add a first line that names each column, "
            "with source and target for the two ends"
        )
    edges = distinct_edges(np.asarray(nodes).reshape(-1, 2).T, known.count)
    if wide:
        found.append("The edge list's other columns are not used.")
    if repeated := len(nodes) // 2 - edges.shape[1]:
        found.append(f"{repeated:,} repeated edges count once.")
    return edges, notes + found


def _two_rows(head: list[Row], known: _Ids) -> np.ndarray | None:
    """Read the edges of a file that holds an `edge_index` as it is: a row of sources above a row of targets."""
    rows = [cells for _, cells in head if not known.is_comment(cells)]
    if len(rows) == 3:  # pandas numbers the columns, and perhaps the rows.
        index = int(not rows[0][0])
        if rows[0][index:] == [str(at) for at in range(len(rows[0]) - index)]:
            rows = [cells[index:] for cells in rows[1:]]
    if len(rows) != 2 or len(rows[0]) != len(rows[1]) or len(rows[0]) <= 3:
        return None
    if _named_ends([cells[0] for cells in rows], None) == (0, 1):
        rows = [cells[1:] for cells in rows]
    ends = [[known.find(cell) for cell in cells] for cells in rows]
    if 2 * ends[0].count(None) >= len(ends[0]):  # It is a header.
        return None
    for cells, nodes in zip(rows, ends, strict=True):
        if None in nodes:
            raise InputError(f"unknown id {quoted([cells[nodes.index(None)]])}, which no row of the node table has")
    return np.array(ends)


def _find_layout(head: list[Row], known: _Ids, named: tuple[str, str] | None) -> _Layout:
    rows = [row for row in head if not known.is_comment(row[1])]
    if rows and len(rows[-1][1]) >= max(known.count, 4):
        raise InputError("it has a column for each node, and so looks like an adjacency matrix; list one edge a row")
    above: list[Row] = []
    for line, cells in head:
        below = [row for row in rows if row[0] > line]
        if known.is_comment(cells):
            # A comment is the header only if it names each column.
            cells = cells[1:] if cells[0] in COMMENT_MARKS and below and len(cells) > len(below[0][1]) else cells
            if not below or len(cells) != len(below[0][1]):
                continue
        if ends := _named_ends(cells, named):
            header = Header.above(below, line, cells)
            return _Layout(line, header, (ends[0] + header.has_row_names, ends[1] + header.has_row_names), [])
        if (line, cells) not in rows:
            continue
        if not named and _is_edge(cells, known):
            break
        above.append((line, cells))
    if named:
        names = next((cells for _, cells in rows if sum(map(bool, cells)) > 1), ["source", "target"])
        absent = next((name for name in named if normalise_name(name) not in map(normalise_name, names)), named[1])
        raise unknown("column", absent, filter(None, names))
    return _layout_without_names(above, rows[len(above) :], known)


def _is_edge(cells: list[str], known: _Ids) -> bool:
    if cells[:3] == ["", "0", "1"]:  # This is how pandas heads an index and columns that have no names.
        return False
    return len(cells) > 1 and (any(cell in known for cell in cells[:2]) or sum(cell in known for cell in cells) > 1)


def _named_ends(cells: list[str], named: tuple[str, str] | None) -> tuple[int, int] | None:
    names = [normalise_name(cell) for cell in (without_mark(cells[0]), *cells[1:])]
    bare = [_AFFIXES.sub("", name) for name in names]
    searches = [(names, normalise_name(named[0]), normalise_name(named[1]))] if named else []
    searches = searches or [(spelled, *pair) for spelled in (names, bare) for pair in _END_NAMES]
    for spelled, source, target in searches:
        if spelled.count(source) == spelled.count(target) == 1 and source != target:
            return spelled.index(source), spelled.index(target)
    return None


def _layout_without_names(above: list[Row], below: list[Row], known: _Ids) -> _Layout:
    """Find the columns of an edge list whose header is unknown.

    `above` are the rows before the first that holds an id, of which one may be a header and the others a title.
    """
    pairs = [(line, cells) for line, cells in above if sum(map(bool, cells)) > 1]
    shapes = {_shape(name) for name in known.places}
    for line, cells in above:
        if sum(map(bool, cells)) == 1 and cells[0] in known:
            raise InputError(f"line {line} does not hold two ids")
    if not pairs:
        return _Layout(above[-1][0] if above else 0, None, (0, 1), [])
    line, cells = pairs[-1]
    if len(pairs) > 1 or all(_shape(cell) in shapes for cell in cells[:2]):
        raise InputError(f"line {line}: unknown id {cells[0]!r}; if the edges start lower, head them source and target")
    header = Header.above(below, line, cells)
    columns = [at for at, name in enumerate(header.names) if name]
    if len(columns) > 2:
        fitting = [row for _, row in below if header.fits(row)]
        columns = [at for at in columns if not _NO_END.fullmatch(normalise_name(header.names[at]))]
        columns = [at for at in columns if 2 * sum(row[at] in known for row in fitting) > len(fitting)]
    if len(columns) != 2:
        raise InputError(f"line {line}: which of {quoted(cells)} are the two ends is unclear; {_NAME_THE_ENDS}")
    source, target = (header.names[at] for at in columns)
    note = f"Line {line} of the edge list was taken as its header, and {source!r} and {target!r} as the ends."
    return _Layout(line, header, (columns[0], columns[1]), [note])


def _shape(name: str) -> str:
    """An id with its digits masked, so that the ids of one series are equal."""
    return re.sub(r"\d+", "0", name)
