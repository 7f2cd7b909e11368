"""Choosing among runs within each fold, on that fold's validation score.

Over ten folds every test node is some fold's validation node, so a choice by the mean over folds would see test labels.
"""

import pandas as pd

HIGHER_IS_BETTER = {"accuracy": True, "roc_auc": True, "r2": True}
_UNFINISHED = ("missing", "failed")


def merit(runs: pd.DataFrame, column: str) -> pd.Series:
    """The score, signed so that more is better."""
    return runs[column].astype(float) * runs["metric"].map(HIGHER_IS_BETTER).map({True: 1, False: -1}).astype(float)


def best_within_folds(runs: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """One row for each group and seed. A fold in which a rival has yet to run is undecided, and gives that rival."""
    order = merit(runs, "val_score").fillna(-float("inf")).mask(runs["status"].isin(_UNFINISHED), float("inf"))
    ranked = runs.reset_index(drop=True).loc[(-order).to_numpy().argsort(kind="stable")]
    return ranked.drop_duplicates([*by, "dataset", "protocol", "seed"]).sort_index()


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
