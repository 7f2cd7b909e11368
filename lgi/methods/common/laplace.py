"""Laplace learning (Zhu et al., 2003), and the weighted k-NN graph that it runs on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

if TYPE_CHECKING:
    from lgi.training.tasks.nodes import NodeTask


def gaussian_weights(distances: np.ndarray) -> np.ndarray:
    """Compute exp(-4 d² / d_k²) for distances [N, k], where d_k is a row's distance to its last neighbour."""
    return np.exp(-4 * np.square(distances / np.maximum(distances[:, -1:], 1e-30)))


def symmetric_graph(weights: np.ndarray, neighbors: np.ndarray) -> sparse.csr_array:
    """Build the matrix of weighted neighbours [N, k], averaged with its transpose."""
    count, k = neighbors.shape
    one_way = sparse.csr_array((weights.ravel(), neighbors.ravel(), k * np.arange(count + 1)), shape=(count, count))
    return sparse.csr_array((one_way + one_way.T) / 2)


def normalized(weights: sparse.csr_array) -> sparse.csr_array:
    """Compute D^-1/2 W D^-1/2."""
    scale = sparse.diags_array(weights.sum(axis=1) ** -0.5)
    return sparse.csr_array(scale @ weights @ scale)


def training_targets(task: "NodeTask") -> np.ndarray:
    """Return the training labels as one-hot rows, or as standardised values."""
    labels = task.train_labels.cpu().numpy()
    return labels.astype(np.float64) if labels.dtype.kind == "f" else np.eye(task.outputs)[labels]


def laplace_learning(
    weights: sparse.csr_array,
    train: np.ndarray,
    targets: np.ndarray,
    *,
    damping: float = 1.0,
    tolerance: float = 1e-8,
    most_steps: int | None = None,
) -> np.ndarray:
    """Compute the mean target at which a random walk from each row first meets a training row.

    A walk survives each hop with the probability `damping`. One that meets no training row counts as 0.
    """
    free, degrees = np.setdiff1d(np.arange(weights.shape[0]), train), weights.sum(axis=1)
    values = np.zeros((weights.shape[0], targets.shape[1]))
    values[train] = targets
    among_free, roots = damping * normalized(weights)[free][:, free], np.sqrt(degrees[free, None])
    right = damping * (weights[free] @ values) / roots
    values[free] = solve(lambda u: u - among_free @ u, right, tolerance, most_steps) / roots
    return values


def solve(
    times: Callable[[np.ndarray], np.ndarray], right: np.ndarray, tolerance: float, most_steps: int | None
) -> np.ndarray:
    """Solve for all columns at once by conjugate gradients. `times` applies a positive definite matrix."""
    from scipy.sparse.linalg import LinearOperator, cg  # `lgi predict` imports this module, and solves nothing.

    operator = LinearOperator((right.size,) * 2, lambda u: times(u.reshape(right.shape)).ravel(), dtype=np.float64)
    return cg(operator, right.ravel(), rtol=tolerance, maxiter=most_steps)[0].reshape(right.shape)
