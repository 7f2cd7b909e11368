"""The graphs of the control models, each made once before training and without any label. Row 0 is the sender."""

import numpy as np
from scipy import sparse

from lgi.data.prepared.nodes import NodeData
from lgi.data.scaling.scaler import scale_features
from lgi.data.splits import node_split
from lgi.methods.common.nearest import edges_from, nearest_rows
from lgi.methods.controls import JaccardSettings, NearestSettings
from lgi.training.runs.settings import Settings

_EDGES_PER_BLOCK = 50_000


def self_loops(data: NodeData, settings: Settings, split: int, seed: int) -> np.ndarray:
    return edges_from(np.arange(len(data.y))[:, None])


def random_edges(data: NodeData, settings: Settings, split: int, seed: int) -> np.ndarray:
    count, generator = len(data.y), np.random.default_rng(seed)
    steps = [1 + generator.choice(count - 1, min(settings.k, count - 1), replace=False) for _ in range(count)]
    return edges_from((np.arange(count)[:, None] + np.stack(steps)) % count)


def nearest_edges(data: NodeData, settings: NearestSettings, split: int, seed: int) -> np.ndarray:
    train = node_split(data, settings.protocol, split, settings.labels_per_class).train
    x = scale_features(data.features_of(split), settings.features, train, robust=data.is_user_data)
    return edges_from(nearest_rows(x, settings.k, settings.knn_metric)[1])


def alike_edges(data: NodeData, settings: JaccardSettings, split: int, seed: int) -> np.ndarray:
    assert data.edge_index is not None
    similarity = jaccard_similarity(data.features_of(split), data.edge_index)
    return data.edge_index[:, similarity >= settings.jaccard_threshold]


def jaccard_similarity(x: np.ndarray | sparse.csr_array, edges: np.ndarray) -> np.ndarray:
    """For each edge, the share of its ends' non-zero features that both have."""
    present = sparse.csr_array(abs(x) > 0, dtype=np.int32)
    blocks = np.array_split(edges, edges.shape[1] // _EDGES_PER_BLOCK + 1, axis=1)
    shared = np.concatenate([present[sources].multiply(present[targets]).sum(axis=1) for sources, targets in blocks])
    return shared / np.maximum(present.sum(axis=1)[edges].sum(axis=0) - shared, 1)
