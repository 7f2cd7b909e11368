"""Answers for all rows from few labels, by diffusion over graphs of the features. Only training labels are sent."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from lgi.data.prepared.matrices import Matrix
from lgi.methods.common.laplace import laplace_learning, normalized, solve, training_targets
from lgi.methods.lgi.answers import COUNTS, LEARNED, LINEAR, NEAREST
from lgi.methods.lgi.members.feature_graphs import FeatureGraphs
from lgi.methods.lgi.members.feature_space import presence
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes

_DAMPING = 0.999  # below 1, so that rows which no label reaches have an answer too
_MOST_STEPS = 1000  # of conjugate gradients
_SHARPNESS, _LARGEST_SHIFT = 8.0, 1.5
_LINEAR_SMOOTHING, _LINEAR_HOPS, _RIDGE, _LINEAR_SHARPNESS = 0.8, 8, 1.0, 2.0
_COUNT_SMOOTHING, _COUNT_HOPS, _COUNT_ROUNDS, _LABEL_WEIGHT, _BACKGROUND = 0.5, 3, 3, 5.0, 0.3


class Diffused(NamedTuple):
    """One answer for all rows. A new row gets `kept` of its neighbours' mean, and what its own features add."""

    values: np.ndarray  # [rows, outputs]
    kept: float = 1.0
    slopes: np.ndarray | None = None  # [features, outputs]
    offset: np.ndarray | None = None  # [outputs]


def diffuse(graphs: FeatureGraphs, task: NodeTask, row_weights: np.ndarray | None = None) -> dict[str, Diffused]:
    train, targets = task.roles.train, training_targets(task)
    has_classes = isinstance(task.objective, Classes)
    propagator = normalized(graphs.nearest)
    of_labels = np.ones((len(train), 1)) if row_weights is None else row_weights[train, None]
    mean = (of_labels * targets).sum(axis=0) / of_labels.sum()
    diffused = {
        LINEAR: _smoothed_linear(
            graphs.points, propagator, train, targets - mean, np.sqrt(of_labels), has_classes=has_classes
        )
    }
    if graphs.space.has_words:
        # A walk among documents soon leaves its class, so they are not diffused to convergence.
        if has_classes:
            diffused[COUNTS] = _word_counts(
                graphs.points, propagator, train, of_labels * targets, diffused[LINEAR].values
            )
        return diffused
    for name, weights in {NEAREST: graphs.nearest, LEARNED: graphs.learned}.items():
        if weights is not None:
            walk = weights if row_weights is None else _drawn_to_heavy_rows(weights, train, of_labels)
            values = laplace_learning(
                walk, train, targets - mean, damping=_DAMPING, tolerance=1e-5, most_steps=_MOST_STEPS
            )
            diffused[name] = Diffused(_as_logits(values, mean) if has_classes else values)
    return diffused


def _drawn_to_heavy_rows(graph: sparse.csr_array, train: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
    """Multiply the edges of each training row by its weight, and so the chance that a walk ends there."""
    factors = np.ones(graph.shape[0])
    factors[train] = weights[:, 0]
    return sparse.csr_array(sparse.diags_array(factors) @ graph @ sparse.diags_array(factors))


def _as_logits(values: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Convert diffused values to logits by their direction alone, as all are small far from the labels.

    The classes are then shifted towards their shares among the labels, as one label in a dense spot can claim most
    rows. The shift is bounded, because the labels' shares need not be the data's.
    """
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    logits, shifts = _SHARPNESS * values / (lengths + 1e-4), np.zeros(len(shares))
    for _ in range(10):
        shifts += np.log((shares + 1e-9) / softmax(logits + shifts, axis=1).mean(axis=0))
        shifts = shifts.clip(-_LARGEST_SHIFT, _LARGEST_SHIFT)
    return logits + shifts


def _smoothed_linear(
    points: Matrix,
    propagator: sparse.csr_array,
    train: np.ndarray,
    centred: np.ndarray,
    roots: np.ndarray,
    *,
    has_classes: bool,
) -> Diffused:
    """Ridge regression on the features after smoothing. It is solved in the dual, so they are never made dense.

    `roots` has the square root of each training row's weight.
    """
    mean = np.asarray(points.mean(axis=0)).ravel()

    def slopes_of(duals: np.ndarray) -> np.ndarray:
        sources = np.zeros((points.shape[0], duals.shape[1]), np.float32)
        sources[train[: len(duals)]] = duals
        smoothed = _propagate(propagator, sources, _LINEAR_SMOOTHING, _LINEAR_HOPS)
        return points.T @ smoothed - np.outer(mean, smoothed.sum(axis=0))

    def values_of(slopes: np.ndarray) -> np.ndarray:
        return _propagate(propagator, points @ slopes - mean @ slopes, _LINEAR_SMOOTHING, _LINEAR_HOPS)

    typical_square = np.square(slopes_of(np.eye(min(len(train), 32)))).sum(axis=0).mean() + 1e-30

    def times(u: np.ndarray) -> np.ndarray:
        return roots * (values_of(slopes_of(roots * u))[train] / typical_square) + _RIDGE * u

    slopes = slopes_of(roots * solve(times, roots * centred, 1e-2, _MOST_STEPS)) / typical_square
    values = values_of(slopes)
    scale = _LINEAR_SHARPNESS / (values.std() + 1e-12) if has_classes else 1
    return Diffused(scale * values, _LINEAR_SMOOTHING, scale * slopes, -scale * mean @ slopes)


def _word_counts(
    points: Matrix, propagator: sparse.csr_array, train: np.ndarray, targets: np.ndarray, start: np.ndarray
) -> Diffused:
    """Naive Bayes by expectation-maximisation, which learns from the unlabelled rows the words that no label has.

    Each document is scored without its own counts, or it would only confirm the guess that it started with.
    """
    present = presence(points)
    rows, words = present.nonzero()
    by_row = sparse.csr_array((present.data, np.arange(len(words)), present.indptr), (present.shape[0], len(words)))
    floor = _BACKGROUND * (present.sum(axis=0)[:, None] + 1) / (len(words) + present.shape[1])
    logits = start
    for _ in range(_COUNT_ROUNDS):
        members = softmax(logits, axis=1).astype(np.float32)
        members[train] = _LABEL_WEIGHT * targets
        counts = present.T @ members
        totals = counts.sum(axis=0) + 1e-9
        own = by_row @ np.log((counts[words] - members[rows]).clip(0) / totals + floor[words])
        values = _propagate(propagator, own - own.mean(axis=1, keepdims=True), _COUNT_SMOOTHING, _COUNT_HOPS)
        scale = _LINEAR_SHARPNESS / (values.std() + 1e-12)
        logits = (start + scale * values) / 2
    slopes = scale * np.log(counts / totals + floor)
    return Diffused(
        scale * values, _COUNT_SMOOTHING, slopes - slopes.mean(axis=1, keepdims=True), np.zeros(len(totals))
    )


def _propagate(propagator: sparse.csr_array, values: np.ndarray, share: float, hops: int) -> np.ndarray:
    """Personalised PageRank, in which a row takes `share` from its neighbours at each hop."""
    smoothed = values = values.astype(propagator.dtype)
    for _ in range(hops):
        smoothed = share * (propagator @ smoothed) + (1 - share) * values
    return smoothed
