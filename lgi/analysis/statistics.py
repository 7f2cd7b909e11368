"""Intervals for differences between models that were trained on the same folds."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

FEWEST_PAIRS = 4  # fewer accuracies can agree by chance, and would seem to have no spread
ALPHA = 0.05
# Test nodes per training node. Official splits are taken to be of the Geom-GCN kind, 20 to 48. Sets of few labels
# hardly overlap, so their intervals cover the choice of labels on the nodes at hand.
_TEST_TO_TRAIN = {"cv10": 1 / 8, "random": 1 / 3, "official": 20 / 48, "links": 10 / 85, "few_labels": 0}


class Pairs(NamedTuple):
    """Two measurements on each fold of one dataset."""

    first: np.ndarray
    second: np.ndarray
    overlap: float = 0  # 0 where pairs are independent


class Estimate(NamedTuple):
    first: float
    second: float
    low: float  # of first - second; NaN where there are too few pairs
    high: float

    @property
    def difference(self) -> float:
        return self.first - self.second


def overlap_of(protocol: str, splits: int) -> float:
    """Seeds on a single split are independent, and say nothing of other splits."""
    return _TEST_TO_TRAIN[protocol] if splits > 1 else 0


def with_enough_pairs(datasets: Iterable[Pairs]) -> list[Pairs]:
    """Or all, if none has."""
    given = list(datasets)
    return [pairs for pairs in given if len(pairs.first) >= FEWEST_PAIRS] or given


def estimate(datasets: Iterable[Pairs], comparisons: int = 1) -> Estimate:
    """The mean difference over the datasets, each weighing the same, with a 95 % interval.

    Training sets overlap, so a dataset's variance has Nadeau and Bengio's (2003) correction. The variances are joined
    as by Welch and Satterthwaite, and the level is Bonferroni's for the number of comparisons.
    """
    used = with_enough_pairs(datasets)
    first, second = np.mean([(pairs.first.mean(), pairs.second.mean()) for pairs in used], axis=0).tolist()
    counts = np.array([len(pairs.first) for pairs in used])
    if counts.min() < FEWEST_PAIRS:
        return Estimate(first, second, np.nan, np.nan)
    spreads = np.array([np.var(pairs.first - pairs.second, ddof=1) for pairs in used])
    variances = spreads * (1 / counts + [pairs.overlap for pairs in used]) / len(used) ** 2
    reach = 0.0
    if variances.any():
        freedom = variances.sum() ** 2 / (variances**2 / (counts - 1)).sum()
        reach = float(stdtrit(freedom, 1 - ALPHA / comparisons / 2) * np.sqrt(variances.sum()))
    return Estimate(first, second, first - second - reach, first - second + reach)
