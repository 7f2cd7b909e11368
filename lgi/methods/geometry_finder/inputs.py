"""Turns the features or edges that a user passes into distances among distinct, connected nodes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from lgi.data.prepared.matrices import Matrix
from lgi.data.scaling.scaler import fill_sparse, fit_scaler
from lgi.errors import InputError, unknown
from lgi.methods.geometry_finder.coordinates import Surface, from_poincare, split_surfaces, without_noise
from lgi.methods.geometry_finder.distances import Distances, Given, Neighborhoods, Paths, Product

METRICS = ("auto", "euclidean", "cosine", "poincare", "precomputed")
FEWEST_NODES = 20
_MOST_NODE_NUMBER = 50_000_000
_SPARSE_BELOW, _SPARSE_FROM_COLUMNS = 0.25, 32
_EDGES_AT_ONCE = 8192


@dataclass(frozen=True)
class Measured:
    distances: Distances
    places: np.ndarray  # For each of the user's nodes, its number in `distances`, or -1 if it is left out.
    notes: list[str]

    @property
    def count(self) -> int:
        return int(self.places.max()) + 1


def measure(x: Any, edge_index: Any, metric: str, standardize: bool, generator: np.random.Generator) -> Measured:
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    if x is None and edge_index is None:
        raise InputError("give the features as x, or a graph as edge_index")
    if x is None:
        return _of_graph(*_adjacency(_array(edge_index, "edge_index")), generator)
    x = _array(x, "x")
    if x.ndim != 2 or 0 in x.shape:
        raise InputError(f"x must have the shape [nodes, features]; got {x.shape}")
    if edge_index is not None:
        return _of_graph(_measured_edges(x, edge_index, metric, standardize, generator), True, generator)
    if metric == "precomputed" or (metric == "auto" and _is_about_pairs(x)):
        return _of_matrix(x, generator)
    if x.shape[0] == 2 and x.shape[1] > 2:
        raise InputError("x has only two rows; if they are edges, pass them as edge_index=")
    surfaces, rest, places, notes = _coordinates(x, metric, standardize, generator)
    parts: list[Distances] = [Given(surface) for surface in surfaces]
    if rest.shape[1]:
        parts.append(Neighborhoods(rest))
        columns = "1 column" if rest.shape[1] == 1 else f"{rest.shape[1]:,} columns"
        notes.append(f"Distances are shortest paths through each row's nearest neighbours in {columns}.")
    return Measured(Product(parts), places, notes)


def _array(given: Any, name: str) -> Matrix:
    if hasattr(given, "detach"):  # It is a torch tensor.
        given = given.detach().cpu().double()
        if "sparse" in str(given.layout):
            given = given.to_sparse_coo().coalesce()
            given = sparse.coo_array((given.values().numpy(), tuple(given.indices().numpy())), tuple(given.shape))
        else:
            given = given.numpy()
    try:
        array = sparse.csr_array(given, dtype=float, copy=True) if sparse.issparse(given) else np.asarray(given, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if np.isinf(_values(array)).any():
        raise InputError(f"{name} holds an infinite value")
    return array


def _values(x: Matrix) -> np.ndarray:
    return x if isinstance(x, np.ndarray) else x.data


def _require_nodes(count: int, what: str) -> None:
    if count < FEWEST_NODES:
        raise InputError(f"a geometry needs at least {FEWEST_NODES} {what}; there are {count}")


def _is_about_pairs(x: Matrix) -> bool:
    """Whether it is a matrix of distances or of edges. No table of features is square with such a diagonal."""
    if x.shape[0] != x.shape[1] or x.min() < 0 or np.abs(x.diagonal()).max() > 1e-3 * x.max():
        return False
    return bool(abs(x - x.T).max() <= 1e-3 * x.max() or np.ptp((x != 0).sum(axis=1)) == 0)


def _of_matrix(x: Matrix, generator: np.random.Generator) -> Measured:
    count = x.shape[0]
    if x.shape[1] != count or not x.min() >= 0:
        raise InputError("precomputed distances must be a square matrix, with no negative or missing value")
    if (x != 0).sum() < count * (count - 1) / 2:
        measured = _of_graph(*_adjacency(sparse.csr_array(x)), generator)
        return Measured(measured.distances, measured.places, ["x was read as a graph's matrix.", *measured.notes])
    x = x if isinstance(x, np.ndarray) else x.toarray()
    x = (x + x.T) / 2 * (1 - np.eye(count))
    kept, places = _distinct((x == 0).argmax(axis=1), generator)
    return Measured(Given(x[np.ix_(kept, kept)]), places, ["x was read as a matrix of distances."])


def _adjacency(edges: Matrix) -> tuple[sparse.csr_array, bool]:
    """The matrix of the edges, without loops, and whether its entries are lengths."""
    if isinstance(edges, np.ndarray) and (edges.ndim != 2 or not edges.shape[0] == edges.shape[1] > 2):
        if edges.ndim != 2 or 2 not in edges.shape or not edges.size:
            raise InputError(f"edge_index must have the shape [2, edges] or [edges, 2]; got {edges.shape}")
        if not ((edges >= 0) & (edges == edges.round())).all() or edges.max() > _MOST_NODE_NUMBER:
            raise InputError(f"edge_index must hold the numbers of nodes, from 0 to at most {_MOST_NODE_NUMBER:,}")
        ends = (edges if len(edges) == 2 else edges.T).astype(np.int32)
        edges = sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), (ends.max() + 1,) * 2).sign()
    matrix = sparse.coo_array(edges)
    if matrix.shape[0] != matrix.shape[1] or not (matrix.data >= 0).all():
        raise InputError("a graph's matrix must be square, and its entries are lengths, so none may be negative")
    kept = matrix.row != matrix.col
    lengths, ends = matrix.data[kept], np.array([matrix.row[kept], matrix.col[kept]], np.int32)
    if len(np.unique(lengths[lengths > 0])) <= 1:
        return sparse.csr_array((lengths[lengths > 0], tuple(ends[:, lengths > 0])), matrix.shape), False
    # A stored zero joins two equal rows, and has to outlive SciPy's arithmetic.
    return sparse.csr_array((np.maximum(lengths, 1e-9 * lengths.mean()), tuple(ends)), matrix.shape), True


def _of_graph(graph: sparse.csr_array, has_lengths: bool, generator: np.random.Generator) -> Measured:
    paths = Paths.of(graph, has_lengths, generator)
    _require_nodes(len(paths.nodes), "nodes in one connected piece of the graph")
    places = np.full(graph.shape[0], -1)
    places[paths.nodes] = np.arange(len(paths.nodes))
    lengths = ", with the lengths given for its edges" if has_lengths else ""
    notes = [f"Distances are shortest paths in the graph{lengths}."]
    if paths.k:
        notes.append(
            f"It was read as each node's {paths.k} nearest neighbours, which lie farther off where nodes are few."
        )
    if len(paths.nodes) < len(places):
        notes.append(f"Only its largest connected piece is used, with {len(paths.nodes):,} of {len(places):,} nodes.")
    return Measured(paths, places, notes)


def _measured_edges(
    x: Matrix, edge_index: Any, metric: str, standardize: bool, generator: np.random.Generator
) -> sparse.csr_array:
    """The graph in which each edge is as long as the distance between its ends' rows."""
    if metric == "precomputed":
        raise InputError("give precomputed distances or edge_index, not both")
    graph = _adjacency(_array(edge_index, "edge_index"))[0].tocoo()
    if graph.shape[0] > x.shape[0]:
        raise InputError(f"edge_index names node {graph.shape[0] - 1:,}, but x has only {x.shape[0]:,} rows")
    surfaces, rest, places, _ = _coordinates(x, metric, standardize, generator)
    kept = (places[graph.row] >= 0) & (places[graph.col] >= 0)
    graph = sparse.coo_array((graph.data[kept], (graph.row[kept], graph.col[kept])), graph.shape)
    lengths = np.zeros(graph.nnz)
    for start in range(0, graph.nnz, _EDGES_AT_ONCE):
        block = slice(start, start + _EDGES_AT_ONCE)
        first, second = places[graph.row[block]], places[graph.col[block]]
        curved = sum(surface.distances(first, second) ** 2 for surface in surfaces)
        lengths[block] = np.sqrt(((rest[first] - rest[second]) ** 2).sum(axis=1) + curved)
    if not lengths.any():
        raise InputError("no edge joins two different rows of x")
    return sparse.csr_array((np.maximum(lengths, 1e-9 * lengths.mean()), (graph.row, graph.col)), (len(places),) * 2)


def _distinct(keys: np.ndarray, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """One row for each key, in random order, and every row's place among those."""
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    _require_nodes(len(firsts), "distinct rows")
    kept = generator.permutation(np.sort(firsts))
    places = np.empty(len(keys), dtype=int)
    places[kept] = np.arange(len(kept))
    return kept, places[firsts[groups]]


def _coordinates(
    x: Matrix, metric: str, standardize: bool, generator: np.random.Generator
) -> tuple[list[Surface], Matrix, np.ndarray, list[str]]:
    """The distinct rows, as surfaces and other columns, with every row's place among them and notes on the reading."""
    notes = []
    if missing := int(np.isnan(_values(x)).sum()):
        means = fit_scaler(x, "raw", np.arange(x.shape[0]), robust=True).mean
        assert means is not None
        x = np.where(np.isnan(x), means, x) if isinstance(x, np.ndarray) else fill_sparse(x, means)
        notes.append(f"Missing values, each given its column's mean: {missing:,}.")
    if metric in ("auto", "euclidean"):
        spans = x.max(axis=0) - x.min(axis=0)
        x = x[:, np.flatnonzero((spans if isinstance(spans, np.ndarray) else spans.toarray()) > 0)]
    if x.shape[1] >= _SPARSE_FROM_COLUMNS and (x != 0).sum() < _SPARSE_BELOW * x.shape[0] * x.shape[1]:
        x = sparse.csr_array(x)
        if metric == "auto":
            metric = "cosine"
            notes.append("The rows are mostly zeros, so only their directions are compared.")
    elif not isinstance(x, np.ndarray):
        x = x.toarray()
    if metric == "cosine":
        x = normalize(x)
    # A random sum of the columns tells rows apart. Unlike a matrix product, it rounds equal rows alike.
    weights = np.random.default_rng(0).normal(size=x.shape[1])
    keys, places = (x * weights).sum(axis=1), np.full(x.shape[0], -1)
    usable = np.flatnonzero(keys) if metric == "cosine" else np.arange(len(keys))
    firsts, places[usable] = _distinct(keys[usable], generator)
    kept = usable[firsts]
    if len(usable) < len(places):
        notes.append(f"Rows of zeros, which have no direction and are left out: {len(places) - len(usable):,}.")
    if len(kept) < len(usable):
        notes.append(f"Repeated rows, which count once: {len(usable) - len(kept):,}.")
    x = x[kept]
    surfaces: list[Surface] = []
    if metric == "poincare":
        return [from_poincare(x if isinstance(x, np.ndarray) else x.toarray())], x[:, :0], places, notes
    if metric == "auto" and isinstance(x, np.ndarray):
        surfaces, x, found = split_surfaces(x)
        notes += found
    # Standardising would bend a surface that lies hidden in many noisy columns, so that is sought first.
    hidden, rest, found = _split_signal(x, metric)
    if standardize and x.shape[1] and metric != "cosine" and not hidden:
        notes.append("The columns were standardised.")
        hidden, rest, found = _split_signal(_standardized(x, keeps_unit=not surfaces), metric)
    # Distances are computed from inner products, which a large offset would swamp.
    rest = rest - rest.mean(axis=0) if isinstance(rest, np.ndarray) else rest
    return surfaces + hidden, rest, places, list(dict.fromkeys(notes + found))


def _split_signal(x: Matrix, metric: str) -> tuple[list[Surface], Matrix, list[str]]:
    """`split_surfaces` on the principal axes that stand out of the noise, if the rows have such axes."""
    if metric != "auto" or not isinstance(x, np.ndarray) or (signal := without_noise(x)) is x:
        return [], x, []
    surfaces, rest, notes = split_surfaces(signal)
    note = f"Of {x.shape[1]:,} columns, only {signal.shape[1]} principal axes stand out of the noise."
    return surfaces, rest, [note, *notes]


def _standardized(x: Matrix, *, keeps_unit: bool) -> Matrix:
    """Scale the columns as a study does. With `keeps_unit`, columns that were already alike keep their size."""
    scaler = fit_scaler(x, "standardize", np.arange(x.shape[0]), robust=True)
    assert scaler.deviation is not None
    return scaler(x).astype(np.float64) * (np.median(scaler.deviation) if keeps_unit else 1)
