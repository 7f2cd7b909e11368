"""Nodes as named arrays: features `x`, dense or sparse, and beside them labels, ids, edges and masks."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib import format as npy
from scipy import sparse

from lgi.data.prepared.edges import distinct_edges
from lgi.data.prepared.matrices import Matrix, checked_matrix, dense
from lgi.data.readers.tables.file_formats import check_columns, check_size
from lgi.data.readers.tables.spellings import as_text
from lgi.data.readers.tables.table import Table
from lgi.data.readers.user.node_files import NodeFile
from lgi.data.readers.user.splits import MASKS, count_splits
from lgi.errors import InputError

# SciPy stores a matrix's parts under their plain names, and published graphs put attr_ in front.
_FEATURE_PREFIXES, _GRAPH_PREFIX = ("x_", "", "attr_"), "adj_"
_UNREADABLE = (ValueError, EOFError, zipfile.BadZipFile, zlib.error)


class ArrayTable(Table):
    """Arrays with one value for each node. Each is loaded only if it is asked for."""

    noun = "array"

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        super().__init__(list(arrays), decimal=".")
        self._arrays, self.rows = arrays, 0
        self.used: set[str] = set()

    def array(self, name: str) -> Any:
        self.used.add(found := self.column(name))
        try:
            return self._arrays[found]
        except _UNREADABLE as error:
            advice = "store numbers, text by astype(str), and a sparse x as x_data, x_indices, x_indptr and x_shape"
            raise InputError(f"cannot read {name!r} ({error}); {advice}") from None

    @property
    def plain_columns(self) -> list[str]:
        """The arrays of one value for each node that nothing has used, as masks and features are used."""
        names = []
        for name in self.columns:
            with suppress(*_UNREADABLE):
                if name not in self.used and self._arrays[name].shape in ((self.rows,), (self.rows, 1)):
                    names.append(name)
        return names

    def texts(self, names: Sequence[str]) -> pd.DataFrame:
        columns = {}
        for name in names:
            values = self.array(name)
            if values.shape not in ((self.rows,), (self.rows, 1)):
                raise InputError(f"the array {name!r} has shape {values.shape}, but x has {self.rows:,} rows")
            columns[name] = [as_text(value) for value in values.ravel()]
        return pd.DataFrame(columns, index=pd.RangeIndex(self.rows, name="row"), dtype=object)


def open_npz(path: Path, options: Mapping[str, Any]) -> NodeFile:
    """Open an npz. One that is too wide is refused, unless a saved model has that `width`."""
    check_size(path)
    stored = np.load(path)
    if (width := _width(path, ArrayTable(stored))) != options.get("width"):
        check_columns(width)
    return open_arrays(stored, options)


def _width(path: Path, table: ArrayTable) -> int:
    """Count the columns of x without reading it. A faulty x has none here, and gets its message when it is read."""
    with suppress(*_UNREADABLE, KeyError, IndexError, TypeError):
        if (prefix := _sparse_prefix(table)) is not None:
            return int(table.array(f"{prefix}shape")[1])
        with zipfile.ZipFile(path) as archive, archive.open(f"{table.column('x')}.npy") as file:
            is_first_version = npy.read_magic(file) == (1, 0)
            return (npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0)(file)[0][1]
    return 0


def open_arrays(arrays: Mapping[str, Any], options: Mapping[str, Any]) -> NodeFile:
    """Open named arrays as nodes, with a note on each that goes unused. Positions `pos` are further features."""
    table = ArrayTable(arrays)
    ignored = {table.find(name) for name in options.get("ignore", [])}
    prefix, has_pos = _sparse_prefix(table), table.find("pos") not in (None, *ignored)
    parts = []
    if table.find("x") or prefix is not None or not has_pos:
        parts.append(checked_matrix(table.array("x") if prefix is None else _sparse_matrix(table, prefix), "x"))
    if has_pos:
        parts.append(checked_matrix(table.array("pos"), "pos"))
        table.notes.append(
            f"The positions pos are {parts[-1].shape[1]} of the features; ignore: [pos] leaves them out."
        )
    x = _side_by_side(parts)
    table.rows, edges = x.shape[0], None
    if table.find("edge_index"):
        edges = _edges(table.array("edge_index"), table.rows)
    elif _has_adjacency(table):
        edges = edges_of_matrix(_sparse_matrix(table, _GRAPH_PREFIX), table.rows, "the matrix adj")
    masks = {name: table.array(name) for name in table.columns if name.casefold() in MASKS}
    named = [options.get("label", "y"), *(options.get(key) for key in ("id", "group", "split", "blocks")), "ids"]
    used = table.used | ignored | {table.find(name) for name in named if isinstance(name, str)}
    table.notes += [f"The array {name!r} is not used." for name in table.columns if name not in used]
    return NodeFile(table=table, x=x, edge_index=edges, masks=masks, default_id=table.find("ids"), has_pos=has_pos)


def _side_by_side(parts: list[Matrix]) -> Matrix:
    if len(parts) == 1:
        return parts[0]
    x, pos = parts
    if x.shape[0] != pos.shape[0]:
        raise InputError(f"pos has {pos.shape[0]:,} rows, but x has {x.shape[0]:,}; to leave it out, set ignore: [pos]")
    return np.hstack([x, dense(pos)]) if isinstance(x, np.ndarray) else sparse.hstack([x, pos], format="csr")


def outline_npz(path: Path) -> tuple[bool, int]:
    """Find whether an npz has a graph, and how many splits its masks give, without reading its features."""
    with np.load(path) as stored:
        table = ArrayTable(stored)
        try:
            shapes = [table.array(name).shape for name in table.columns if name.casefold() in MASKS]
        except InputError:
            shapes = []
        return bool(table.find("edge_index")) or _has_adjacency(table), max(map(count_splits, shapes), default=0)


def edges_of_matrix(matrix: Any, count: int, name: str) -> np.ndarray:
    """The edges of an adjacency matrix whose row i lists the neighbours that node i aggregates from."""
    if matrix.shape != (count, count):
        raise InputError(f"{name} has shape {matrix.shape}, but there are {count:,} nodes")
    targets, sources = matrix.nonzero()
    if not len(sources):
        raise InputError(f"{name} has no edges")
    return distinct_edges(np.stack([sources, targets]), count)


def _sparse_prefix(table: ArrayTable) -> str | None:
    if table.find("x"):
        return None
    return next((each for each in _FEATURE_PREFIXES if table.find(f"{each}data") and table.find(f"{each}shape")), None)


def _has_adjacency(table: ArrayTable) -> bool:
    return _sparse_prefix(table) is not None and table.find(f"{_GRAPH_PREFIX}data") is not None


def _sparse_matrix(table: ArrayTable, prefix: str) -> sparse.csr_array:
    """Assemble the arrays that `scipy.sparse.save_npz` writes. Without `format`, they are those of a CSR matrix."""
    layout = as_text(table.array(f"{prefix}format").item()) if table.find(f"{prefix}format") else "csr"
    if layout not in ("csr", "csc", "coo"):
        raise InputError(f"its sparse matrix is in the format {layout}; store it as csr, csc or coo")
    names = ("data", "shape", *(("row", "col") if layout == "coo" else ("indices", "indptr")))
    data, shape, *places = (table.array(prefix + name) for name in names)
    try:
        if layout == "coo":
            return sparse.coo_array((data, tuple(places)), shape=tuple(shape)).tocsr()
        matrix = getattr(sparse, f"{layout}_array")((data, *places), shape=tuple(shape))
        matrix.check_format(full_check=True)
    except (ValueError, TypeError) as error:
        raise InputError(f"the parts of its sparse matrix do not fit together ({error})") from None
    return matrix.tocsr()


def _edges(edges: np.ndarray, count: int) -> np.ndarray:
    if edges.ndim != 2 or 2 not in edges.shape or edges.dtype.kind not in "iu" or not edges.size:
        raise InputError(f"edge_index must be integers of shape [2, edges]; got {edges.dtype} {edges.shape}")
    if (outside := (edges < 0) | (edges >= count)).any():
        raise InputError(f"edge_index names the unknown node {edges[outside][0]}; rows are numbered 0 to {count - 1:,}")
    return distinct_edges(edges if len(edges) == 2 else edges.T, count)
