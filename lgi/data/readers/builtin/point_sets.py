"""Sets of points, most of which hide their coordinates among noise columns. `RandomState` keeps its stream fixed."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import RandomState

from lgi.data.catalogue import Dataset
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.readers.builtin.benchmark_tables import read_mnist

_SIDE, _POINTS_OF_A_DIGIT = 28, 48
_SETS, _POINTS, _HIDING_COLUMNS = 2500, 64, 14
_CLUSTERS, _CLUSTER_SPREAD = 5, 0.05
_TREE_DEPTH = 6
# In each space a point then has a correlation above one half with about an eighth of its set.
_CORRELATION_LENGTHS = {"circle": 0.33, "sphere": 0.6, "tree": 8.0}


def read_digit_points(dataset: Dataset, raw: Path) -> MoleculeData:
    """Turn each of MNIST's images into points, by drawing distinct pixels in proportion to their ink."""
    images, generator = read_mnist(dataset, raw), RandomState(0)
    keys = generator.exponential(size=images.x.shape) / (np.asarray(images.x) + 1e-6)
    pixels = keys.argsort(axis=1)[:, :_POINTS_OF_A_DIGIT]
    places = np.stack([pixels % _SIDE, pixels // _SIDE], axis=2) + generator.rand(*pixels.shape, 2)
    x = (places - places.mean(axis=(0, 1))) / places.std()
    columns = dataset.options.get("noise_columns")
    data = _sets(_hidden(x, columns, generator) if columns else x, images.y, "digit")
    return replace(data, class_names=images.class_names, pos_dim=None if columns else np.array(2))


def read_hidden_clusters(dataset: Dataset, raw: Path) -> MoleculeData:
    """Generate sets with tight clusters in a plane. A point must tell its cluster's value."""
    generator = RandomState(0)
    own = np.arange(_SETS)[:, None], generator.randint(_CLUSTERS, size=(_SETS, _POINTS))
    places = generator.randn(_SETS, _CLUSTERS, 2)[own] + _CLUSTER_SPREAD * generator.randn(_SETS, _POINTS, 2)
    return _to_denoise(places, generator.randn(_SETS, _CLUSTERS)[own], generator)


def read_hidden_field(dataset: Dataset, raw: Path) -> MoleculeData:
    """Generate sets on a circle, a sphere or a tree. A point must tell the value of its set's Gaussian random field."""
    generator, space = RandomState(0), dataset.options["space"]
    length = _CORRELATION_LENGTHS[space]
    if space == "tree":
        # A leaf of a binary tree is given by its turns from the root.
        places = generator.choice([-1.0, 1.0], (_SETS, _POINTS, _TREE_DEPTH))
        shared = np.cumprod(places[:, :, None] == places[:, None], axis=3, dtype=np.int8).sum(axis=3)
        covariance = np.exp(-2 * (_TREE_DEPTH - shared) / length)
    else:
        places = generator.randn(_SETS, _POINTS, 2 if space == "circle" else 3)
        places /= np.linalg.norm(places, axis=2, keepdims=True)
        covariance = np.exp((places @ places.mT - 1) / length**2)
    values = np.linalg.cholesky(covariance + 1e-6 * np.eye(_POINTS)) @ generator.randn(_SETS, _POINTS, 1)
    return _to_denoise(places / places.std(), values[..., 0], generator)


def _to_denoise(places: np.ndarray, values: np.ndarray, generator: RandomState) -> MoleculeData:
    """Give each point its hidden place and a reading of its value, with as much noise as signal: alone it has R² ½."""
    readings = values + generator.randn(*values.shape)
    return _sets(np.dstack([_hidden(places, _HIDING_COLUMNS, generator), readings]), values, "value")


def _hidden(places: np.ndarray, columns: int, generator: RandomState) -> np.ndarray:
    """Add noise columns, and mix all columns by one random rotation."""
    x = np.dstack([places, generator.randn(*places.shape[:2], columns)])
    return x @ np.linalg.qr(generator.randn(x.shape[2], x.shape[2])).Q


def _sets(x: np.ndarray, y: np.ndarray, target: str) -> MoleculeData:
    sets, points, features = x.shape
    return MoleculeData(
        x=x.reshape(-1, features).astype(np.float32),
        edge_index=np.empty((2, 0), dtype=np.int32),
        node_starts=np.arange(sets + 1) * points,
        edge_starts=np.zeros(sets + 1, dtype=np.int64),
        y=y.reshape(-1, 1).astype(np.float32),
        target_names=np.array([target]),
    )
