"""The distances whose geometry is sought, and flat data to match each kind of them.

Every kind lists its nodes in random order, so the first few hundred serve as landmarks.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from sklearn.metrics import euclidean_distances
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

from lgi.data.prepared.matrices import Matrix
from lgi.methods.geometry_finder.coordinates import Surface
from lgi.methods.geometry_finder.edge_lengths import as_nearest_neighbors, lengths_by_overlap, reaches

NEIGHBORS = 15
_MOST_JOINED_ROWS = 4000
_SPECTRUM_ROWS = 500
_MANY_DIMENSIONS = 20
_SURROGATE_WIDTHS = (2, 3, 4, 5, 6, 8, 11, 16, 32, 128)
_SURROGATE_TRIAL_NODES, _MOST_SURROGATE_NODES = 2000, 20_000
_SOURCES_AT_ONCE = 32
_ROWS_AT_ONCE = 1024  # For sparse rows, scikit-learn's search would hold gigabytes of distances.


class Distances(Protocol):
    def between(self, nodes: int, landmarks: int) -> np.ndarray:
        """The distances [nodes, landmarks] from the first `nodes` nodes to the first `landmarks` of them."""

    def flat_surrogate(self, generator: np.random.Generator) -> "Distances":
        """Gaussian noise of a like dimension, measured in the same way. It shows what curvature gains on flat data."""


@dataclass(frozen=True)
class Given:
    """Distances that need no estimate: a matrix of them, or rows on a known surface."""

    source: np.ndarray | Surface

    def between(self, nodes: int, landmarks: int) -> np.ndarray:
        if isinstance(self.source, Surface):
            return self.source.distances(np.arange(nodes)[:, None], np.arange(landmarks))
        return self.source[:nodes, :landmarks]

    def flat_surrogate(self, generator: np.random.Generator) -> "Given":
        count = min(len(self.source.points if isinstance(self.source, Surface) else self.source), _SPECTRUM_ROWS)
        return Given(euclidean_distances(_noise(count, _variances(self.between(count, count)), generator)))


@dataclass(frozen=True)
class Neighborhoods:
    """Shortest paths through each row's nearest neighbours, which follow the surface that the rows lie on."""

    x: Matrix

    @cached_property
    def _search(self) -> NearestNeighbors:
        joined = self.x[:_MOST_JOINED_ROWS]
        return NearestNeighbors(n_neighbors=min(NEIGHBORS, joined.shape[0] // 3), algorithm="brute").fit(joined)

    def between(self, nodes: int, landmarks: int) -> np.ndarray:
        graph = self._search.kneighbors_graph(mode="distance")
        graph.data = np.maximum(graph.data, 1e-30)  # SciPy would take a length of zero for a missing edge.
        paths = dijkstra(graph.maximum(graph.T), indices=np.arange(landmarks)).T[:nodes]
        if np.isinf(paths).any():  # No path joins separate clusters, so a straight line does.
            paths = np.where(np.isinf(paths), euclidean_distances(self.x[: len(paths)], self.x[:landmarks]), paths)
        if nodes == len(paths):
            return paths
        distances = np.pad(paths, [(0, nodes - len(paths)), (0, 0)])
        for start in range(len(paths), nodes, _ROWS_AT_ONCE):
            block = slice(start, min(start + _ROWS_AT_ONCE, nodes))
            lengths, entries = self._search.kneighbors(self.x[block])
            distances[block] = (lengths[:, :, None] + paths[entries]).min(axis=1)
        return distances

    def flat_surrogate(self, generator: np.random.Generator) -> "Neighborhoods":
        """Make Gaussian noise like these rows.

        Separate clusters keep their centres, because a few far clusters favour H even in flat space.
        """
        joined = self.x[:_MOST_JOINED_ROWS]
        count, clusters = connected_components(self._search.kneighbors_graph(), directed=False)
        if count == 1 or not isinstance(joined, np.ndarray):
            return Neighborhoods(self._noise_like(joined, generator))
        centres = np.stack([joined[clusters == each].mean(axis=0) for each in range(count)])[clusters]
        return Neighborhoods(np.hstack([centres, self._noise_like(joined - centres, generator)]))

    @staticmethod
    def _noise_like(joined: Matrix, generator: np.random.Generator) -> np.ndarray:
        variances = _variances(euclidean_distances(joined[:_SPECTRUM_ROWS]))
        noise = _noise(joined.shape[0], variances, generator)
        dimensions = variances.sum() ** 2 / np.square(variances).sum()
        if dimensions > _MANY_DIMENSIONS:
            # The rows nearest the centre are then hubs that most paths pass, so the noise takes the data's own radii.
            radii = generator.permutation(euclidean_distances(joined, joined.mean(axis=0)[None]))
            # A sample of rows shows too few dimensions, so the noise's angles vary too much. Its radii must keep pace.
            sampled, columns = min(joined.shape[0], _SPECTRUM_ROWS), joined.shape[1]
            true_dimensions = 1 / max(1 / dimensions - 1 / sampled, 1 / columns)
            radii = (radii / radii.mean()) ** np.sqrt(true_dimensions / dimensions) * radii.mean()
            noise *= radii / np.linalg.norm(noise, axis=1, keepdims=True)
        return noise


@dataclass(frozen=True)
class Product:
    """Groups of columns that are measured apart, and joined by Pythagoras' theorem."""

    parts: list[Distances]

    def between(self, nodes: int, landmarks: int) -> np.ndarray:
        return np.sqrt(sum(part.between(nodes, landmarks) ** 2 for part in self.parts))

    def flat_surrogate(self, generator: np.random.Generator) -> "Product":
        return Product([part.flat_surrogate(generator) for part in self.parts])


@dataclass(frozen=True)
class Paths:
    """Shortest paths in the largest connected piece of a graph."""

    graph: sparse.csr_array  # The symmetric matrix of the edges' lengths.
    nodes: np.ndarray  # Those of the piece, in random order.
    has_lengths: bool  # Whether the lengths came with the graph.
    k: int | None  # The number of neighbours, if it is a directed graph of nearest neighbours without lengths.

    @classmethod
    def of(cls, graph: sparse.csr_array, has_lengths: bool, generator: np.random.Generator) -> "Paths":
        nearest = None if has_lengths else as_nearest_neighbors(graph)
        graph = graph.maximum(graph.T) if has_lengths else lengths_by_overlap(graph.maximum(graph.T))
        if nearest is not None:
            scale = sparse.diags_array(np.sqrt(reaches(nearest)))
            graph = sparse.csr_array(scale @ graph @ scale)
        pieces = connected_components(graph, directed=False)[1]
        nodes = generator.permutation(np.flatnonzero(pieces == np.bincount(pieces).argmax()))
        return cls(graph, nodes, has_lengths, None if nearest is None else nearest.nnz // graph.shape[0])

    def between(self, nodes: int, landmarks: int) -> np.ndarray:
        sources = np.array_split(self.nodes[:landmarks], -(-landmarks // _SOURCES_AT_ONCE))
        return np.vstack([dijkstra(self.graph, indices=some)[:, self.nodes[:nodes]] for some in sources]).T

    def flat_surrogate(self, generator: np.random.Generator) -> "Paths":
        """A neighbour graph of Gaussian noise, in the dimension at which its distances vary as much as these."""
        count = len(self.nodes)
        degree = np.median(np.diff(self.graph.indptr)[self.nodes])
        neighbors = int(np.clip(self.k or degree, 5, min(30, count // 3)))

        def noise(width: int, count: int) -> Paths:
            graph = kneighbors_graph(generator.normal(size=(count, width)), neighbors, mode="distance")
            return Paths.of(sparse.csr_array(graph if self.k else graph.maximum(graph.T)), self.has_lengths, generator)

        trials = (noise(width, min(count, _SURROGATE_TRIAL_NODES)) for width in _SURROGATE_WIDTHS)
        gaps = [abs(trial._variation - self._variation) for trial in trials]
        return noise(_SURROGATE_WIDTHS[np.argmin(gaps)], min(count, _MOST_SURROGATE_NODES))

    @cached_property
    def _variation(self) -> float:
        distances = self.between(len(self.nodes), min(len(self.nodes), _SOURCES_AT_ONCE))
        return float(distances.std() / distances.mean())


def _variances(distances: np.ndarray) -> np.ndarray:
    """The principal variances of points that have these distances."""
    squares = distances**2
    gram = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares.mean() - squares) / 2
    variances = np.linalg.eigvalsh(gram) / len(gram)
    return variances[variances > 1e-6 * variances[-1]]


def _noise(count: int, variances: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    return generator.normal(size=(count, len(variances))) * np.sqrt(variances)
