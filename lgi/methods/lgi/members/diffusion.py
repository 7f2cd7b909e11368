"""Answers for all rows from few labels, by diffusion over a graph. Only training labels are sent."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from lgi.data.prepared.matrices import Matrix
from lgi.methods.common.laplace import laplace_learning, normalized, solve, training_targets
from lgi.methods.lgi.answers import ALONG_EDGES, COUNTS, LEARNED, LINEAR, NEAREST
from lgi.methods.lgi.members.feature_graphs import FeatureGraphs
from lgi.methods.lgi.members.feature_space import presence
from lgi.methods.lgi.members.page_rank import PageRank
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes

_DAMPING = 0.999  # below 1, so that rows which no label reaches have an answer too
_MOST_STEPS = 1000  # of conjugate gradients
_SHARPNESS, _LARGEST_SHIFT = 8.0, 1.5
_LINEAR_SMOOTHING, _COUNT_SMOOTHING = (0.8, 8), (0.5, 3)  # shares and hops
_RIDGE, _LINEAR_SHARPNESS = 1.0, 2.0
_COUNT_ROUNDS, _LABEL_WEIGHT, _BACKGROUND = 3, 5.0, 0.3


class Diffused(NamedTuple):
    """One answer for all rows. A new row gets `kept` of its neighbours' mean, and what its own features add."""

    values: np.ndarray  # [rows, outputs]
    kept: float = 1.0
    slopes: np.ndarray | None = None  # [features, outputs]
    offset: np.ndarray | None = None  # [outputs]
    sources: np.ndarray | None = None  # [rows, outputs]: the values before smoothing


class _Labels(NamedTuple):
    rows: np.ndarray
    targets: np.ndarray  # [rows, outputs]: one-hot classes, or standardised values
    weights: np.ndarray  # [rows, 1]
    has_classes: bool

    @classmethod
    def of(cls, task: NodeTask, row_weights: np.ndarray | None) -> "_Labels":
        rows = task.roles.train
        weights = np.ones((len(rows), 1)) if row_weights is None else row_weights[rows, None]
        return cls(rows, training_targets(task), weights, isinstance(task.objective, Classes))

    @property
    def mean(self) -> np.ndarray:
        return (self.weights * self.targets).sum(axis=0) / self.weights.sum()


def diffuse(graphs: FeatureGraphs, task: NodeTask, row_weights: np.ndarray | None = None) -> dict[str, Diffused]:
    """Diffuse over the graphs of the features."""
    labels, propagator = _Labels.of(task, row_weights), normalized(graphs.nearest)
    smoothings = PageRank(propagator, *_LINEAR_SMOOTHING), PageRank(propagator, *_COUNT_SMOOTHING)
    diffused = _smoothed_models(graphs, labels, *smoothings)
    if graphs.space.has_words:  # A walk among documents soon leaves its class, so they are not diffused to convergence.
        return diffused
    train, mean = labels.rows, labels.mean
    for name, weights in {NEAREST: graphs.nearest, LEARNED: graphs.learned}.items():
        if weights is not None:
            walk = weights if row_weights is None else _drawn_to_heavy_rows(weights, train, labels.weights)
            values = laplace_learning(
                walk, train, labels.targets - mean, damping=_DAMPING, tolerance=1e-5, most_steps=_MOST_STEPS
            )
            diffused[name] = Diffused(_as_logits(values, mean) if labels.has_classes else values)
    return diffused


def diffuse_along_edges(
    graphs: FeatureGraphs, task: NodeTask, row_weights: np.ndarray | None = None
) -> dict[str, Diffused]:
    """Diffuse over the input graph."""
    assert task.edges is not None
    smooth = PageRank.along(task.edges, len(task.y))
    diffused = _smoothed_models(graphs, _Labels.of(task, row_weights), smooth, smooth)
    return {ALONG_EDGES[name]: each for name, each in diffused.items()}


def _smoothed_models(
    graphs: FeatureGraphs, labels: _Labels, of_linear: PageRank, of_counts: PageRank
) -> dict[str, Diffused]:
    diffused = {LINEAR: _smoothed_linear(graphs.points, of_linear, labels)}
    if graphs.space.has_words and labels.has_classes:
        diffused[COUNTS] = _word_counts(graphs.points, of_counts, labels, diffused[LINEAR].values)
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


def _smoothed_linear(points: Matrix, smooth: PageRank, labels: _Labels) -> Diffused:
    """Ridge regression on the features after smoothing. It is solved in the dual, so they are never made dense."""
    train, centred, roots = labels.rows, labels.targets - labels.mean, np.sqrt(labels.weights)
    mean = np.asarray(points.mean(axis=0)).ravel()

    def slopes_of(duals: np.ndarray) -> np.ndarray:
        sources = np.zeros((points.shape[0], duals.shape[1]), np.float32)
        sources[train[: len(duals)]] = duals
        smoothed = smooth(sources)
        return points.T @ smoothed - np.outer(mean, smoothed.sum(axis=0))

    def sources_of(slopes: np.ndarray) -> np.ndarray:
        return points @ slopes - mean @ slopes

    typical_square = np.square(slopes_of(np.eye(min(len(train), 32)))).sum(axis=0).mean() + 1e-30

    def times(u: np.ndarray) -> np.ndarray:
        return roots * (smooth(sources_of(slopes_of(roots * u)))[train] / typical_square) + _RIDGE * u

    slopes = slopes_of(roots * solve(times, roots * centred, 1e-2, _MOST_STEPS)) / typical_square
    sources = sources_of(slopes)
    values = smooth(sources)
    scale = _LINEAR_SHARPNESS / (values.std() + 1e-12) if labels.has_classes else 1
    return Diffused(scale * values, smooth.share, scale * slopes, -scale * mean @ slopes, scale * sources)


def _word_counts(points: Matrix, smooth: PageRank, labels: _Labels, start: np.ndarray) -> Diffused:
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
        members[labels.rows] = _LABEL_WEIGHT * labels.weights * labels.targets
        counts = present.T @ members
        totals = counts.sum(axis=0) + 1e-9
        own = by_row @ np.log((counts[words] - members[rows]).clip(0) / totals + floor[words])
        own -= own.mean(axis=1, keepdims=True)
        values = smooth(own)
        scale = _LINEAR_SHARPNESS / (values.std() + 1e-12)
        logits = (start + scale * values) / 2
    slopes = scale * np.log(counts / totals + floor)
    slopes -= slopes.mean(axis=1, keepdims=True)
    return Diffused(scale * values, smooth.share, slopes, np.zeros(len(totals)), scale * own)
