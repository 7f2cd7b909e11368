"""The coefficients of one GAT head. An edge's score is column 0 of `ends` at its source plus column 1 at its target."""

import numpy as np

from lgi.compiled.activations import exp
from lgi.kernels.jit import kernel
from lgi.kernels.lanes import WIDTH, full, load, store, summed

_LEAK = np.float32(0.2)


@kernel
def coefficients(starts: np.ndarray, sources: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The softmax of the leaky scores over each node's edges."""
    shares = np.zeros(len(sources) + WIDTH, np.float32)
    for node in range(len(ends)):
        entries, largest = range(np.uint64(starts[node]), np.uint64(starts[node + 1])), np.float32(-np.inf)
        for entry in entries:
            score = ends[np.uint64(sources[entry]), 0] + ends[node, 1]
            shares[entry] = max(score, _LEAK * score)
            largest = max(largest, shares[entry])
        for entry in entries:
            shares[entry] -= largest
    for at in range(0, len(sources), WIDTH):
        store(shares, at, exp(load(shares, at)))
    for node in range(len(ends)):
        entries, total = range(np.uint64(starts[node]), np.uint64(starts[node + 1])), np.float32(0)
        for entry in entries:
            total += shares[entry]
        inverse = np.float32(1) / total
        for entry in entries:
            shares[entry] *= inverse
    return shares[: len(sources)]


@kernel
def ends_gradient(
    starts: np.ndarray,
    sources: np.ndarray,
    shares: np.ndarray,
    ends: np.ndarray,
    values: np.ndarray,
    gradient: np.ndarray,
) -> np.ndarray:
    """From the gradient of Rows(starts, sources, shares) @ values."""
    width, result, pulls = values.shape[1], np.zeros_like(ends), np.empty_like(shares)
    for node in range(len(ends)):
        entries = range(np.uint64(starts[node]), np.uint64(starts[node + 1]))
        mean = at_target = np.float32(0)
        for entry in entries:
            products, at = full(0.0), sources[entry] * width
            for column in range(0, width, WIDTH):
                products = products + load(gradient, node * width + column) * load(values, at + column)
            pulls[entry] = summed(products)
            mean += shares[entry] * pulls[entry]
        for entry in entries:
            source = np.uint64(sources[entry])
            slope = _LEAK + (np.float32(1) - _LEAK) * np.float32(ends[source, 0] + ends[node, 1] > 0)
            change = slope * shares[entry] * (pulls[entry] - mean)
            result[source, 0] += change
            at_target += change
        result[node, 1] = at_target
    return result
