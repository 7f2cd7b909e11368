"""The graphs of the control models, each made once before training and without any label."""

import numpy as np
from scipy import sparse

from lgi.datasets.features import scale_features
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import node_split
from lgi.settings import Settings

_EDGES_PER_BLOCK = 50_000


def fixed_edges(kind: str, data: NodeData, settings: Settings, split: int, seed: int) -> np.ndarray:
    """[2, E], with the sender in row 0."""
    count = len(data.y)
    k = min(settings.k, count - 1)
    if kind == "loops":
        return _from_rows(np.arange(count)[:, None])
    if kind == "random":
        generator = np.random.default_rng(seed)
        steps = np.stack([1 + generator.choice(count - 1, k, replace=False) for _ in range(count)])
        return _from_rows((np.arange(count)[:, None] + steps) % count)
    x = data.features_of(split)
    if kind == "kNN":
        from sklearn.neighbors import NearestNeighbors

        x = scale_features(x, settings.features, node_split(data, settings, split).train, guarded=data.is_own)
        return _from_rows(NearestNeighbors(n_neighbors=k, metric=settings.knn_metric).fit(x).kneighbors()[1])
    assert data.edge_index is not None
    return data.edge_index[:, jaccard_similarity(x, data.edge_index) >= settings.jaccard_threshold]


def jaccard_similarity(x: np.ndarray | sparse.csr_array, edges: np.ndarray) -> np.ndarray:
    """For each edge, the share of its ends' non-zero features that both have."""
    present = sparse.csr_array((np.nan_to_num(x) if isinstance(x, np.ndarray) else x) != 0, dtype=np.int32)
    blocks = np.array_split(edges, edges.shape[1] // _EDGES_PER_BLOCK + 1, axis=1)
    shared = np.concatenate([present[sources].multiply(present[targets]).sum(axis=1) for sources, targets in blocks])
    return shared / np.maximum(present.sum(axis=1)[edges].sum(axis=0) - shared, 1)


def _from_rows(neighbors: np.ndarray) -> np.ndarray:
    return np.stack([neighbors.ravel(), np.repeat(np.arange(len(neighbors)), neighbors.shape[1])])
