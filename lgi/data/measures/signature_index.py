"""The Graph Signature Index: the signs of the eigenvalues of a graph's class-pair edge density."""

import numpy as np
from scipy import sparse

from lgi.data.prepared.edges import undirected
from lgi.data.prepared.nodes import UNLABELLED

_ZERO = 1e-4


def signature_eigenvalues(edge_index: np.ndarray, labels: np.ndarray, classes: int | None = None) -> np.ndarray:
    """Return the eigenvalues of a graph's matrix of edge densities between classes, in ascending order.

    Entry (i, j) of that matrix is the number of adjacent ordered pairs of nodes of the classes i and j, divided by n_i
    · n_j. The graph is taken as undirected and without self-loops. Nodes labelled -1 are left out, so give that label
    to all but the training nodes. The arguments may be NumPy arrays or CPU tensors.
    """
    labels = np.asarray(labels)
    known = np.flatnonzero(labels != UNLABELLED)
    sizes = np.bincount(labels[known], minlength=classes or 0)
    shares = sparse.csr_array((1 / sizes[labels[known]], (known, labels[known])), shape=(len(labels), len(sizes)))
    return np.linalg.eigvalsh((shares.T @ (undirected(np.asarray(edge_index), len(labels)) @ shares)).toarray())


def signature_index(edge_index: np.ndarray, labels: np.ndarray, classes: int | None = None) -> tuple[int, int, int]:
    """Return the Graph Signature Index: how many `signature_eigenvalues` are positive, zero and negative.

    An eigenvalue within 1e-4 of zero counts as zero.
    """
    values = signature_eigenvalues(edge_index, labels, classes)
    return int((values > _ZERO).sum()), int((abs(values) <= _ZERO).sum()), int((values < -_ZERO).sum())


def only_of(labels: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    return np.where(np.isin(np.arange(len(labels)), nodes), labels, UNLABELLED)


def pseudo_labels(x: np.ndarray | sparse.csr_array, classes: int) -> np.ndarray:
    """Cluster the features by k-means, to stand in for the labels of a graph."""
    from sklearn.cluster import KMeans

    if isinstance(x, sparse.csr_array):  # scikit-learn takes only 32-bit indices
        x = sparse.csr_array((np.nan_to_num(x.data), x.indices.astype(np.int32), x.indptr.astype(np.int32)), x.shape)
    return KMeans(classes, n_init=1, random_state=0).fit_predict(np.nan_to_num(x) if isinstance(x, np.ndarray) else x)
