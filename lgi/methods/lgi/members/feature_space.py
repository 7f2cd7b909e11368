"""The coordinates in which diffusion compares rows, and the nearest rows in them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lgi.data.prepared.matrices import Matrix, dense
from lgi.methods.common.laplace import gaussian_weights
from lgi.methods.common.nearest import nearest_rows
from lgi.methods.lgi import LGISettings


@dataclass(frozen=True)
class FeatureSpace:
    """Coordinates in which rows are compared: weighted words by their cosine, and other columns by their distance."""

    has_words: bool
    scales: np.ndarray  # [features]
    axes: np.ndarray | None = None  # [features, components], for a wide table

    def __call__(self, x: Matrix) -> Matrix:
        if self.has_words:
            return unit_rows(sparse.csr_array(x) @ sparse.diags_array(self.scales))
        scaled = dense(x).astype(np.float64) * self.scales
        return scaled if self.axes is None else scaled @ self.axes


def unit_rows(x: sparse.csr_array) -> sparse.csr_array:
    rows = np.arange(x.shape[0]).repeat(np.diff(x.indptr))
    lengths = np.sqrt(np.bincount(rows, np.square(x.data)))[rows]
    values = x.data / np.where(lengths > 0, lengths, 1)
    return sparse.csr_array((values.astype(x.dtype), x.indices, x.indptr), shape=x.shape)


def neighbor_count(settings: LGISettings, *, has_words: bool) -> int:
    """Choose the number of neighbours. A document needs more, as its neighbours are often of another class."""
    return 2 * settings.k if has_words else settings.k


def find_nearest(points: Matrix, references: Matrix, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The distances to each point's nearest references, and those references."""
    from sklearn import config_context  # Importing it takes a second, which a few new rows can save.

    with config_context(working_memory=64):
        return nearest_rows(references, count, "auto", points)


def edge_weights(distances: np.ndarray, *, has_words: bool) -> np.ndarray:
    """The squared cosine, or a Gaussian that is as wide as the row's neighbourhood."""
    if has_words:
        return np.square(np.maximum(1 - distances, 1e-3))
    return gaussian_weights(distances)


def presence(points: Matrix) -> sparse.csr_array:
    return sparse.csr_array(points != 0).astype(np.float32)
