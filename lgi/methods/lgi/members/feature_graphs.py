"""Graphs of all rows that no label has shaped: the features' nearest neighbours, and a graph learned from those."""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from lgi.data.prepared.matrices import Matrix, dense
from lgi.methods.common.laplace import gaussian_weights, symmetric_graph
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.members.feature_space import FeatureSpace, edge_weights, find_nearest, neighbor_count, unit_rows
from lgi.training.learners.optimizer import Adam
from lgi.training.tasks.nodes import NodeTask

_MOST_REFERENCES = 20_000  # Only so many rows can be neighbours, which keeps the cost linear in the rows.
_MOST_COLUMNS, _COMPONENTS = 64, 50
_SHARED_UNIT = 10  # Columns whose deviations are within this factor are taken to have one unit.
_TOPICS, _RARE_WORD = 16, 5
_DIMENSIONS, _NEGATIVES, _STEPS_PER_EPOCH, _MOST_STEPS, _RATE = 8, 10, 5, 300, 0.2


class FeatureGraphs(NamedTuple):
    space: FeatureSpace
    points: Matrix  # of all rows
    references: np.ndarray  # the rows that can be neighbours
    nearest: sparse.csr_array  # symmetric weights
    learned: sparse.csr_array | None  # likewise; words learn their weights instead


def feature_graphs(task: NodeTask, settings: LGISettings, seed: int, *, has_words: bool) -> FeatureGraphs:
    x, generator, learns = task.features, np.random.default_rng(seed), settings.ablation != "fixed_graph"
    references = np.sort(generator.permutation(x.shape[0])[:_MOST_REFERENCES])
    if has_words:
        space = FeatureSpace(True, _word_weights(sparse.csr_array(x[references]), learns=learns))
    else:
        space = _table_space(
            dense(x[references]), task.scaler.deviation if settings.features == "standardize" else None
        )
    points = space(x)
    distances, neighbors = _nearest_others(points, references, neighbor_count(settings, has_words=has_words))
    nearest, learned = symmetric_graph(edge_weights(distances, has_words=has_words), neighbors), None
    if learns and isinstance(points, np.ndarray):
        steps = min(_STEPS_PER_EPOCH * settings.epochs, _MOST_STEPS)
        embedding = _neighbor_embedding(points, neighbors[:, : -(-2 * settings.k // 3)], steps, generator)
        distances, neighbors = _nearest_others(embedding, references, 3 * settings.k // 2)
        learned = symmetric_graph(np.sqrt(gaussian_weights(distances)), neighbors)
    return FeatureGraphs(space, points, references, nearest, learned)


def _table_space(x: np.ndarray, deviations: np.ndarray | None) -> FeatureSpace:
    """Choose the scales and axes in which a table's rows are compared.

    Standardising, by `deviations`, inflates a column that is nearly constant, such as a pixel at the rim. So columns
    that seem to share a unit get it back, and others are scaled by their range.
    """
    scales, ranges = np.ones(x.shape[1]), np.ptp(x, axis=0).astype(np.float64)
    if deviations is not None and ranges.any():
        spreads = (x.std(axis=0) * deviations)[ranges > 0]
        shares_unit = spreads.max() < _SHARED_UNIT * np.quantile(spreads, 0.25)
        scales = deviations / spreads.max() if shares_unit else 1 / np.where(ranges > 0, ranges, np.inf)
    if x.shape[1] <= _MOST_COLUMNS:
        return FeatureSpace(False, scales)
    centred = (x - x.mean(axis=0)) * scales.astype(np.float32)
    return FeatureSpace(False, scales, randomized_svd(centred, _COMPONENTS, n_iter=4, random_state=0)[2].T)


def _word_weights(x: sparse.csr_array, *, learns: bool) -> np.ndarray:
    """The inverse document frequency, times how well the leading topics explain where the word occurs.

    A word that the other words cannot predict is noise, and should not decide which documents are neighbours.
    """
    documents = (x != 0).sum(axis=0)
    weights = 1 + np.log((1 + x.shape[0]) / (1 + documents))
    if learns:
        rows = unit_rows(x @ sparse.diags_array((documents + _RARE_WORD) ** -0.5))
        _, strengths, topics = randomized_svd(rows, _TOPICS + 1, n_iter=5, random_state=0)
        # The first direction is only the mean document.
        explained = np.square(topics[1:].T * strengths[1:]).sum(axis=1) / ((rows * rows).sum(axis=0) + 1e-9)
        weights *= explained**0.25
    return weights.astype(np.float32)


def _neighbor_embedding(points: np.ndarray, near: np.ndarray, steps: int, generator: np.random.Generator) -> np.ndarray:
    """Fit an embedding in which a row is likelier to draw one of its `near` rows than one of a few random ones.

    The chance falls as 1 / (1 + d²). That heavy tail lets clusters move apart, which cuts the stray edges between them.
    """
    count, centred = len(points), points - points.mean(axis=0)
    start = centred @ randomized_svd(centred, _DIMENSIONS, n_iter=4, random_state=0)[2].T
    z = torch.from_numpy(np.ascontiguousarray(start / (start[:, 0].std() or 1), dtype=np.float32))
    optimizer = Adam(z, 1.0, 0.0)
    for step in range(steps):
        positives = near[np.arange(count), generator.integers(near.shape[1], size=count)]
        others = torch.from_numpy(np.append(positives, generator.integers(count, size=_NEGATIVES * count)))
        free = z.clone().requires_grad_()
        squares = (free - free.index_select(0, others).view(-1, *z.shape)).square().sum(dim=2)
        loss = -(-squares.log1p()).log_softmax(dim=0)[0].sum()
        optimizer.step(torch.autograd.grad(loss, free)[0])
        # Taking only a part of Adam's step lowers its rate to nothing by the end.
        z.lerp_(free.detach(), 1 - _RATE * (1 - step / steps))
    return z.numpy()


def _nearest_others(points: Matrix, references: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    distances, places = find_nearest(points, points[references], count + 1)
    neighbors = references[places]
    is_left_out = neighbors == np.arange(len(neighbors))[:, None]
    is_left_out[:, -1] |= ~is_left_out.any(axis=1)
    return distances[~is_left_out].reshape(len(neighbors), -1), neighbors[~is_left_out].reshape(len(neighbors), -1)
