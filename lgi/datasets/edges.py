"""Edge lists and their compressed form."""

import numpy as np
from scipy import sparse


def incoming(edge_index: np.ndarray, count: int, *, symmetrize: bool) -> sparse.csr_array:
    """Row i holds the nodes that send to i, each once."""
    sources, targets = edge_index.astype(np.int32, copy=False)
    matrix = sparse.csr_array((np.ones(len(sources), dtype=bool), (targets, sources)), shape=(count, count))
    return matrix + matrix.T.tocsr() if symmetrize else matrix


def symmetrized(edge_index: np.ndarray, count: int) -> np.ndarray:
    """Both directions of each edge, once, sorted."""
    return np.stack(incoming(edge_index, count, symmetrize=True).tocoo().coords)
