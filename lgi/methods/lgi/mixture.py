"""The last step of the ensemble: a weighted sum of its members' answers. Fitting it on held-out rows calibrates it."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from lgi.methods.lgi.answers import (
    ALONG_EDGES,
    COUNTS,
    ENCODER,
    LEARNED,
    LINEAR,
    NEAREST,
    SCORES,
    SOFT_KNN,
    TREES,
    Answers,
    Mixture,
)
from lgi.methods.lgi.plan import Plan
from lgi.training.tasks.objectives import Classes, Objective

_PRIOR_WEIGHTS = {SCORES: 1, ENCODER: 1, SOFT_KNN: 2, TREES: 2, LINEAR: 1, NEAREST: 6, LEARNED: 6}
_PRIOR_WITH_GRAPH = {SCORES: 8, ALONG_EDGES[LINEAR]: 16}
_PRIOR_WITH_WORDS = {LINEAR: 3, COUNTS: 3} | dict.fromkeys(ALONG_EDGES.values(), 4)
_WEIGHT_DEVIATION, _OFFSET_DEVIATION = 0.25, 0.4  # of the Gaussian prior, which decides while held-out rows are few
_MOST_ROWS = 5000


def prior_mixture(names: list[str], outputs: int, plan: Plan) -> Mixture:
    shares = (
        _PRIOR_WEIGHTS | (_PRIOR_WITH_GRAPH if plan.has_graph else {}) | (_PRIOR_WITH_WORDS if plan.has_words else {})
    )
    weights = np.array([shares[name] for name in names], dtype=np.float64)
    return Mixture(names, weights / weights.sum(), np.zeros(outputs), plan.shifts_outputs)


def fit_mixture(
    prior: Mixture, answers: Answers, y: np.ndarray, objective: Objective, row_weights: np.ndarray | None = None
) -> Mixture:
    """The likeliest mixture, given rows whose labels `y` no member was trained on."""
    if len(y) < 2:
        return prior
    rows = slice(None, None, -(-len(y) // _MOST_ROWS))
    stacked, y = np.stack([answers[name][rows] for name in prior.names]).astype(np.float64), y[rows]
    weights = np.ones((len(y), 1)) if row_weights is None else row_weights[rows, None] / row_weights[rows].mean()
    members, start = len(prior.names), np.concatenate([prior.weights, prior.offsets])
    deviations = np.repeat([_WEIGHT_DEVIATION, _OFFSET_DEVIATION], [members, len(prior.offsets)])

    def cost(values: np.ndarray) -> tuple[float, np.ndarray]:
        loss, slopes = _negative_log_likelihood(
            np.tensordot(values[:members], stacked, 1) + values[members:], y, objective, weights
        )
        gradient = np.concatenate([np.tensordot(stacked, slopes, 2), slopes.sum(axis=0)])
        distances = (values - start) / deviations
        return loss + distances @ distances / 2, gradient + distances / deviations

    bounds = [(0, None)] * members + [(None, None) if prior.fits_offsets else (0, 0)] * len(prior.offsets)
    found = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return prior._replace(weights=found[:members], offsets=found[members:])


def cross_fitted(
    prior: Mixture, answers: Answers, y: np.ndarray, objective: Objective, row_weights: np.ndarray | None = None
) -> np.ndarray:
    """The outputs for held-out rows, each half under a mixture fitted on the other, so that their score is fair."""
    outputs = np.empty((len(y), len(prior.offsets)))
    for own, other in ((slice(0, None, 2), slice(1, None, 2)), (slice(1, None, 2), slice(0, None, 2))):
        weights = None if row_weights is None else row_weights[other]
        outputs[own] = fit_mixture(prior, rows_of(answers, other), y[other], objective, weights)(rows_of(answers, own))
    return outputs


def rows_of(answers: Answers, rows: slice | np.ndarray) -> Answers:
    return {name: each[rows] for name, each in answers.items()}


def _negative_log_likelihood(
    outputs: np.ndarray, y: np.ndarray, objective: Objective, weights: np.ndarray
) -> tuple[float, np.ndarray]:
    """The negative log-likelihood, and its gradient. For values it is Gaussian, with the variance that fits best."""
    if not isinstance(objective, Classes):
        variance = (weights * np.square(outputs - y)).mean() + 1e-8
        return len(y) * np.log(variance) / 2, weights * (outputs - y) / variance
    # As in Platt's scaling, rows that are all predicted rightly do not prove that there is never a mistake.
    smoothing = 1 / (len(y) + 2)
    targets = np.eye(objective.outputs)[y] * (1 - smoothing) + smoothing / objective.outputs
    if objective.weights is not None:
        weights = weights * objective.weights.cpu().numpy()[y, None]
    chances = log_softmax(outputs, axis=1)
    return -(weights * targets * chances).sum(), weights * (np.exp(chances) - targets)
