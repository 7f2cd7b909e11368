"""Intervals for one model's scores on a user's data, which treat a group of rows as one piece of evidence."""

import pandas as pd

from lgi.analysis.statistics import Estimate, Pairs, estimate, overlap_of
from lgi.runs.metrics import PART_SCORE, PARTS, TRIVIAL_SCORE


def parts_as_folds(runs: pd.DataFrame, column: str = "test_score") -> pd.DataFrame:
    """Replace each run on a single split by one row for each part of its test set.

    Seeds on a single split all test the same rows, so their scatter says nothing about other rows. The parts' jackknife
    values take the place of folds. This applies only if `column` holds the test score.
    """
    parts = [name for name in runs if name.startswith(PART_SCORE)]
    if not parts or not runs[column].astype(float).equals(runs["test_score"].astype(float)):
        return runs
    has_part = runs[parts].notna().groupby([runs["dataset"], runs["protocol"]]).transform("any")
    divided = [
        runs.assign(
            **{column: runs[name]},
            protocol=PARTS,
            split=number,
            seed=runs["seed"] * len(parts) + number,
            run_id=runs["run_id"] + f".{number}",
        )[has_part[name]]
        for number, name in enumerate(parts)
    ]
    return pd.concat([runs[~has_part.any(axis=1)], *divided], ignore_index=True)


def score_interval(runs: pd.DataFrame, *, over_trivial: bool = False) -> Estimate:
    """The 95 % interval of one model's test score on one dataset, or of its lead over a constant prediction."""
    runs = parts_as_folds(runs.assign(floor=runs[TRIVIAL_SCORE] if over_trivial else 0.0))
    splits = runs["split"].nunique()
    folds = runs.groupby("split")[["test_score", "floor"]].mean()
    overlap = overlap_of(runs["dataset"].iloc[0], runs["protocol"].iloc[0], splits)
    return estimate([Pairs(folds["test_score"].to_numpy(float), folds["floor"].to_numpy(float), overlap)])
