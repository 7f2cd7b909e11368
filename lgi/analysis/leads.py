"""Which model leads on one dataset, and by how much. A report's findings are made from this."""

import math
from typing import NamedTuple

import pandas as pd

from lgi.analysis.folds import fold_means
from lgi.analysis.pairing import pair_the_best
from lgi.analysis.selection import merit
from lgi.analysis.statistics import Estimate, estimate

BASELINE = "MLP"


class Lead(NamedTuple):
    """A difference in test score, paired by fold."""

    estimate: Estimate
    pairs: int

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.estimate.low)

    @property
    def exceeds_noise(self) -> bool:
        return self.estimate.low > 0 or self.estimate.high < 0


def ranking(runs: pd.DataFrame) -> pd.Series:
    """The mean test score of each `label` that has a finished run, with the best first."""
    folds = fold_means(runs, ["label"]).dropna(subset="test_score")
    order = merit(folds, "test_score").groupby(folds["label"], sort=False).mean()
    return folds.groupby("label")["test_score"].mean()[order.sort_values(ascending=False, kind="stable").index]


def lead_of_the_first(runs: pd.DataFrame, ranked: pd.Series) -> Lead | None:
    """The lead of the best model over the second.

    The test scores picked these two, so the interval is widened to hold for every pair that they could have picked.
    """
    first, second = (runs[runs["label"] == label] for label in ranked.index[:2])
    return _lead(first, second, math.comb(len(ranked), 2))


def gain_of_learned_graphs(runs: pd.DataFrame, learners: set[str]) -> Lead | None:
    """The lead of the models named in `learners` over the MLP. Each fold takes each side's best on validation."""
    return _lead(runs[runs["model"].isin(learners)], runs[runs["model"] == BASELINE], 1)


def _lead(first: pd.DataFrame, second: pd.DataFrame, comparisons: int) -> Lead | None:
    for pairs in pair_the_best(first, second, []).values():
        if len(pairs.first):
            return Lead(estimate([pairs], comparisons), len(pairs.first))
    return None
