"""A graph in a Matrix Market file. The entry in row i and column j is an edge from the i-th node to the j-th."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import mminfo, mmread

from lgi.data.prepared.edges import distinct_edges
from lgi.data.readers.tables.file_formats import TEXT, format_of
from lgi.data.readers.tables.spellings import canonical
from lgi.data.readers.tables.text_files import open_text
from lgi.errors import InputError

_MOST_NODES = 2**31


def is_matrix_market(path: Path) -> bool:
    """Whether its suffix or its first line says so."""
    if path.name.lower().endswith((".mtx", ".mtx.gz")):
        return True
    with path.open("rb") as file:
        return format_of(path) == TEXT and b"%matrixmarket" in file.readline(20).lower()


def read_graph(path: Path, options: Mapping[str, Any]) -> tuple[np.ndarray, int, list[str]]:
    """Read the edges, whose nodes count from 0, the number of nodes, and notes."""
    file = open_text(path, options.get("encoding"))
    content = "".join(f"{text}\n" for text in map(str.strip, file.lines())).encode()
    try:
        rows, columns, entries, _, field, _ = mminfo(io.BytesIO(content))
        if rows != columns or rows > _MOST_NODES:
            raise ValueError(f"a graph needs a row and a column for each node, and it has {rows:,} by {columns:,}")
        if entries > 2 * len(content):  # SciPy would set memory aside for them all.
            raise ValueError(f"it is too short for its {entries:,} entries")
        sources, targets = mmread(io.BytesIO(content), spmatrix=False).nonzero()
    except (ValueError, OverflowError) as error:
        raise InputError(f"it cannot be read as a Matrix Market graph: {error}") from None
    if not len(sources):
        raise InputError("its Matrix Market graph has no edges")
    notes = [] if field == "pattern" else ["The matrix's values are not used, and each that is not zero is an edge."]
    return distinct_edges(np.stack([sources, targets]), rows), rows, [*file.notes, *notes]


def read_graph_of(path: Path, ids: Sequence[str], options: Mapping[str, Any]) -> tuple[np.ndarray, list[str]]:
    """Read the edges among these nodes, which the matrix must have in the same order."""
    edges, count, notes = read_graph(path, options)
    if count != len(ids):
        raise InputError(f"its Matrix Market graph has {count:,} nodes, but the table has {len(ids):,}")
    names = list(map(canonical, ids))
    for first in (0, 1):
        numbers = list(map(str, range(first, first + count)))
        if names != numbers and set(names) == set(numbers):
            raise InputError(
                "the ids number the nodes in another order than their rows, and a Matrix Market file may go by "
                "either; if it goes by the ids, sort the table by them, and else give the edges as pairs of ids"
            )
    return edges, ["The Matrix Market file's rows and columns are the nodes, in the order of their table.", *notes]
