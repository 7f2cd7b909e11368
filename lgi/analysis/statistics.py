"""Intervals for differences between models that were trained on the same folds. docs/verdicts.md has the method."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri, ndtr, stdtrit

from lgi.datasets.catalogue import catalogue
from lgi.runs.metrics import PARTS

FEWEST_PAIRS = 4  # fewer accuracies can agree by chance, and would seem to have no spread
ALPHA = 0.05
WANTED_POWER = 0.8
# Test nodes per training node. Official splits are of the Geom-GCN kind, 20 to 48, unless the catalogue says otherwise.
# Sets of few labels hardly overlap, so their intervals cover the choice of labels on the nodes at hand.
_TEST_TO_TRAIN = {"cv10": 1 / 8, "random": 1 / 3, "official": 20 / 48, "links": 10 / 85, "few_labels": 0}
_NO_VARIANCE = 1e-14  # what rounding to float32 leaves of none
_QUANTILES = (np.arange(400) + 0.5) / 400


class Pairs(NamedTuple):
    """Two measurements, such as two models' test scores, on each fold of one dataset."""

    first: np.ndarray
    second: np.ndarray
    overlap: float = 0  # 0 where pairs are independent
    planned: int = 0  # how many folds the study asks for
    whole: bool = True  # False if a run that belongs to them has no result
    are_seeds: bool = False  # True if the dataset has one split, so that its seeds stand for folds

    @property
    def variance(self) -> float:
        """The variance of the mean difference, with Nadeau and Bengio's (2003) correction for shared training rows."""
        return float(np.var(self.first - self.second, ddof=1)) * (1 / len(self.first) + self.overlap)


class Estimate(NamedTuple):
    first: float
    second: float
    weights: tuple[float, ...]  # each dataset's share
    error: float = np.nan  # the standard error of the difference; NaN where there are too few pairs
    freedom: float = np.nan
    critical: float = np.nan  # how many standard errors the interval reaches
    between: float = 0  # the standard deviation of the datasets' true differences

    @property
    def difference(self) -> float:
        return self.first - self.second

    @property
    def low(self) -> float:
        return self.difference - self.critical * self.error

    @property
    def high(self) -> float:
        return self.difference + self.critical * self.error

    def power(self, effect: float) -> float:
        """The chance that a true difference of `effect` gives an interval above zero, at the observed spread."""
        estimated_errors = np.sqrt(chdtri(self.freedom, _QUANTILES) / self.freedom)
        return float(ndtr(effect / self.error - self.critical * estimated_errors).mean())

    @property
    def detectable(self) -> float:
        """The smallest true difference that the study would detect with `WANTED_POWER`."""
        return brentq(lambda effect: self.power(effect) - WANTED_POWER, 0, 4 * self.critical * self.error)


def overlap_of(dataset: str, protocol: str, splits: int) -> float:
    """The ratio of test to training rows in Nadeau and Bengio's correction.

    It is 0 for seeds on a single split, which are independent of each other but say nothing about other splits.
    """
    if splits <= 1 or protocol == PARTS:
        return 0
    listed = catalogue()[dataset].test_to_train if protocol == "official" and dataset in catalogue() else None
    return _TEST_TO_TRAIN[protocol] if listed is None else listed


def with_enough_pairs(datasets: dict[str, Pairs]) -> dict[str, Pairs]:
    """Keep the datasets that have enough folds for an interval. If none has, keep them all."""
    return {name: pairs for name, pairs in datasets.items() if len(pairs.first) >= FEWEST_PAIRS} or datasets


def estimate(datasets: Iterable[Pairs], comparisons: int = 1) -> Estimate:
    """A random-effects mean of the datasets' differences, with a 95 % interval at Bonferroni's level."""
    given = list(datasets)
    means = np.array([(pairs.first.mean(), pairs.second.mean()) for pairs in given])
    counts = np.array([len(pairs.first) for pairs in given])
    if counts.min() < FEWEST_PAIRS:
        first, second = means.mean(axis=0).tolist()
        return Estimate(first, second, (1 / len(given),) * len(given))
    within = _never_zero(np.array([pairs.variance for pairs in given]))
    between = _variance_between(means[:, 0] - means[:, 1], within)
    precisions = 1 / (within + between)
    weights = precisions / precisions.sum()
    # The shares of the pooled variance that each dataset's folds estimate. The datasets' scatter estimates the rest.
    shares = weights * within * precisions
    freedom = 1 / ((shares**2 / (counts - 1)).sum() + (1 - shares.sum()) ** 2 / max(len(given) - 1, 1))
    # After Meier (1953): weights that are themselves estimates favour datasets whose folds agree by luck.
    variance = (1 + 4 * (shares * (1 - weights) / (counts - 1)).sum()) / precisions.sum()
    first, second = (weights @ means).tolist()
    critical = float(stdtrit(freedom, 1 - ALPHA / comparisons / 2))
    return Estimate(first, second, tuple(weights.tolist()), variance**0.5, float(freedom), critical, between**0.5)


def _never_zero(variances: np.ndarray) -> np.ndarray:
    """Raise zero variances to the smallest other one, so that no dataset takes all the weight."""
    real = variances[variances > _NO_VARIANCE]
    return np.maximum(variances, real.min() if len(real) else _NO_VARIANCE)


def _variance_between(differences: np.ndarray, within: np.ndarray) -> float:
    """Paule and Mandel's (1982) estimate of the variance between the datasets' true differences."""

    def excess(between: float) -> float:
        precisions = 1 / (within + between)
        mean = np.average(differences, weights=precisions)
        return float(precisions @ (differences - mean) ** 2) - (len(differences) - 1)

    if len(differences) == 1 or excess(0) <= 0:
        return 0
    return brentq(excess, 0, 2 * np.var(differences, ddof=1))
