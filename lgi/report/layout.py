"""Where a graph's nodes are drawn."""

import numpy as np
import rustworkx

from lgi import formats
from lgi.datasets.arrays import hash_arrays
from lgi.errors import DamagedFileError
from lgi.files import atomic
from lgi.runs import RESULTS

_ITERATIONS = 60
_KEPT = RESULTS / "data" / ".layouts"
_KEPT_FROM_NODES = 1000  # smaller layouts take a moment


def first_positions(count: int) -> np.ndarray:
    return np.random.default_rng(0).random((count, 2))


def layout(edges: np.ndarray, start: np.ndarray) -> np.ndarray:
    """In the unit square. Starting from an earlier epoch's positions keeps clusters in their places."""
    if len(start) < _KEPT_FROM_NODES:
        return _spring_layout(edges, start)
    path = _KEPT / f"{hash_arrays({'edges': edges, 'start': start, 'iterations': np.array(_ITERATIONS)})}.npz"
    try:
        return formats.read_npz(path, "it is made again")["positions"]
    except (FileNotFoundError, DamagedFileError):
        positions = _spring_layout(edges, start)
    with atomic(path) as draft:
        np.savez(draft, positions=positions)
    return positions


def _spring_layout(edges: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Fruchterman-Reingold, with a hidden hub that keeps separate components in view."""
    count = len(start)
    graph = rustworkx.PyGraph(multigraph=False)
    graph.add_nodes_from(range(count + 1))
    graph.add_edges_from([(source, target, 1.0) for source, target in edges.T.tolist() if source != target])
    graph.add_edges_from([(node, count, 2 / count**0.5) for node in range(count)])
    known = {node: (x, y) for node, (x, y) in enumerate([*start.tolist(), (0.5, 0.5)])}
    found = rustworkx.spring_layout(graph, pos=known, weight_fn=float, num_iter=_ITERATIONS, seed=0)
    positions = np.array([found[node] for node in range(count)])
    return (positions - positions.min(axis=0)) / np.ptp(positions, axis=0).max()
