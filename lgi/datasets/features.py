"""The `features` setting: how input columns are scaled before training."""

import numpy as np
from scipy import sparse


def scale_features(x: np.ndarray | sparse.csr_array, method: str, train: np.ndarray) -> np.ndarray | sparse.csr_array:
    if method == "raw":
        return x
    if method == "row_sum":
        sums = abs(x).sum(axis=1)
        return sparse.diags_array(1 / np.where(sums > 0, sums, 1).astype(np.float32)) @ x
    dense = (x.toarray() if isinstance(x, sparse.csr_array) else x).astype(np.float64)
    known = dense[train]
    deviation = np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), 1)
    return ((dense - known.mean(axis=0)) / deviation).astype(np.float32)
