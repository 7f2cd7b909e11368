"""What a user's file of nodes holds, in one form for all formats. Training and `lgi predict` both start here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lgi.data.readers.tables.file_formats import H5AD, NPZ, PYTHON, format_of
from lgi.data.readers.tables.table import Table, open_table
from lgi.data.readers.user.matrix_market import is_matrix_market
from lgi.errors import InputError


@dataclass(frozen=True, kw_only=True)
class NodeFile:
    table: Table  # The columns that describe the nodes. Without `x`, the features are among them.
    x: np.ndarray | sparse.csr_array | None = None
    feature_names: list[str] | None = None  # Those of `x`, if it has any.
    edge_index: np.ndarray | None = None
    masks: dict[str, np.ndarray] = field(default_factory=dict)
    default_id: str | None = None  # The column of ids, unless the user names another.
    has_pos: bool = False  # Whether the last columns of `x` are the nodes' positions.


def open_nodes(path: Path, options: Mapping[str, Any], names: Sequence[str], hints: Sequence[str] = ()) -> NodeFile:
    """Open a file of nodes in any format. A table's header must hold `names`, and may hold `hints`."""
    kind = format_of(path)
    if kind == NPZ:
        from lgi.data.readers.user.node_arrays import open_npz

        return open_npz(path, options)
    if kind == H5AD:
        from lgi.data.readers.user.annotated_matrix import open_h5ad

        return open_h5ad(path, options)
    if kind == PYTHON:
        from lgi.data.readers.user.pyg_objects import open_pyg

        return open_pyg(path, options)
    if is_matrix_market(path):
        raise InputError("it is a Matrix Market file, which can give a graph's edges, but is no table of nodes")
    table = open_table(path, options, names, hints)
    return NodeFile(table=table, default_id=table.find("id"))
