"""Choosing among runs within each fold, on that fold's validation score.

Over ten folds every test node is some fold's validation node, so a choice by the mean over folds would see test labels.
"""

import pandas as pd

from lgi.analysis.folds import fold_of
from lgi.runs.metrics import METRIC_NAMES
from lgi.storage.files import short_hash

HIGHER_IS_BETTER = dict.fromkeys(METRIC_NAMES, True)
UNFINISHED = ("missing", "failed")
_TIE = 1e-6  # scores are float32, so equal means may differ in the seventh place


def merit(runs: pd.DataFrame, column: str) -> pd.Series:
    """The score, signed so that more is better."""
    return runs[column].astype(float) * runs["metric"].map(HIGHER_IS_BETTER).map({True: 1, False: -1}).astype(float)


def lots(names: pd.Series) -> pd.Series:
    """An order for breaking ties, which depends neither on scores nor on how a study lists its models."""
    return names.map(short_hash)


def best_within_folds(runs: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group and seed, the run of the setup whose seeds validate best on that fold, on average.

    A seed on which a rival has yet to run is undecided: it gives that rival, and counts for no setup.
    """
    runs = runs.reset_index(drop=True)
    if runs.empty:
        return runs
    fold = fold_of(runs)
    contest = runs.assign(fold=fold).groupby([*by, "dataset", "protocol", "fold"], dropna=False).ngroup()
    setup, unfinished = runs["run_id"].str.rpartition("/")[0], runs["status"].isin(UNFINISHED)
    undecided = unfinished.groupby([contest, runs["seed"]]).transform("any")
    score = merit(runs, "val_score").mask(undecided).groupby([contest, setup]).transform("mean").fillna(-float("inf"))
    tied = score >= score.groupby(contest).transform("max") - _TIE
    drawn = lots(setup + "/" + fold.astype(str))[tied].sort_values().index
    winner = contest.map(setup[drawn].groupby(contest[drawn]).first())
    kept = runs[unfinished | (~undecided & (setup == winner))]
    return kept[~kept.assign(contest=contest).duplicated(["contest", "seed"])]


def mark_chosen(runs: pd.DataFrame) -> pd.Series:
    """Whether each run stands for its cell, of which an experiment with `choose` has several candidates."""
    cells = runs.assign(k=cell_k(runs), place=range(len(runs)))
    winners = best_within_folds(cells, ["experiment", "model", "k", "variant"])
    return cells["place"].isin(winners["place"])


def cell_k(runs: pd.DataFrame) -> pd.Series:
    """The k that names a run's cell: none where k is chosen."""
    return runs["k"].mask(runs["choice"].str.contains(r"(?:^|, )k=", regex=True))


def chosen(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["chosen"].astype(bool)]
