"""Telling from the training labels alone whether a graph's edges join nodes that are alike."""

import numpy as np
from scipy.stats import rankdata

from lgi.data.prepared.edges import undirected
from lgi.data.prepared.nodes import NodeData
from lgi.training.tasks.nodes import NodeTask

_LEAST_HOMOPHILY = 0.5  # About here PRAT's two recipes tie on the mixing graphs.


def training_homophily(data: NodeData, train: np.ndarray) -> float | None:
    """Compute the correlation of the labels at the two ends of the edges between training nodes.

    For classes this is the adjusted homophily, or Newman's assortativity, and for a regression target the rank
    correlation. It is 0 for edges that ignore the labels. It is None without such an edge, or with only one label.
    """
    assert data.edge_index is not None
    y, adjacency = data.y[train], undirected(data.edge_index, len(data.y))[train]
    # The degrees count the edges to all nodes, so that mean and variance are known where few edges join training nodes.
    degrees, inner = adjacency.sum(axis=1), adjacency[:, train]
    if inner.nnz == 0 or len(np.unique(y[degrees > 0])) < 2:
        return None
    labels = rankdata(y)[:, None] if data.is_regression else y[:, None] == np.unique(y)
    centered = labels - np.average(labels, axis=0, weights=degrees)
    covariance = (centered * (inner @ centered)).sum() / inner.nnz
    return float(covariance / np.average(np.square(centered).sum(axis=1), weights=degrees))


def is_heterophilic(task: NodeTask) -> bool:
    """Whether the training edges show that smoothing would mix unlike nodes. Without evidence, they do not."""
    homophily = training_homophily(task.data, task.roles.train)
    return homophily is not None and homophily < _LEAST_HOMOPHILY


def is_homophilic(task: NodeTask) -> bool:
    return not is_heterophilic(task)
