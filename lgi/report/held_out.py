"""Tables of how the models did on a user's test rows: every metric, an interval, and each class's recall."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lgi.analysis.evidence import Evidence
from lgi.analysis.folds import fold_means
from lgi.analysis.held_out import score_interval
from lgi.datasets.catalogue import Dataset
from lgi.metrics import CALIBRATION_ERROR, METRIC_NAMES, RECALL, TRIVIAL_SCORE
from lgi.report.blocks import Entry, Row, Table
from lgi.report.cells import NOTHING, labelled, spread

_MOST_CLASSES_UNFOLDED = 20
_OF_VALUES = {"test_score": "R²", "test_rmse": "RMSE", "test_mae target": "Mean absolute error"}
_OF_CLASSES = {f"test_{name}": words[0].upper() + words[1:] for name, words in METRIC_NAMES.items() if name != "r2"}
_OF_CLASSES[CALIBRATION_ERROR] = "Calibration error"


def own_cells(evidence: Evidence) -> Iterator[tuple[Dataset, dict[str, pd.DataFrame]]]:
    """Each of the user's datasets, with the finished runs of each model. The first release's runs are left out."""
    if TRIVIAL_SCORE not in evidence.runs:
        return
    for name, runs in labelled(evidence.runs).dropna(subset=TRIVIAL_SCORE).groupby("dataset", sort=False):
        yield evidence.study.datasets[name], dict(list(runs.groupby("label", sort=False)))


def metric_table(dataset: Dataset, cells: dict[str, pd.DataFrame], sizes: dict[str, int]) -> Table:
    is_regression, metric = dataset.metric == "r2", METRIC_NAMES[dataset.metric]
    columns = _OF_VALUES if is_regression else _OF_CLASSES
    form, scale = (".4g", 1) if is_regression else (".2f", 100)

    def interval(runs: pd.DataFrame) -> Entry:
        found = score_interval(runs)
        low, high = scale * np.clip([found.low, found.high], -np.inf if is_regression else 0, 1)
        return Entry("too few folds" if np.isnan(low) else f"{low:{form}} to {high:{form}}")

    rows = [
        Row(label, [interval(runs), *(_entry(runs, column, form, scale) for column in columns)])
        for label, runs in cells.items()
    ]
    unit = "Errors are in the target's unit." if is_regression else "All are in %."
    if not is_regression:
        unit += " The calibration error is the mean gap between confidence and accuracy, which few test rows inflate."
    if len(sizes) == 2:
        unit += f" Average precision is that of the rarer class, {min(reversed(sizes), key=sizes.__getitem__)!r}."
    whole = "group" if {"group", "group_copies"} & dataset.options.keys() else "row"
    caption = (
        f"{dataset.label}: each metric on the test rows, at the epoch that {metric} chose on validation. {unit} The "
        f"interval covers the choice of test {whole}s. It comes from the folds, corrected for their overlap, or from a "
        "jackknife over ten parts of a single test set."
    )
    caption += " No fold or part divides a group." * (whole == "group")
    return Table(caption, [f"95 % interval of {metric}", *columns.values()], rows)


def recall_table(dataset: Dataset, cells: dict[str, pd.DataFrame], sizes: dict[str, int]) -> list[Table]:
    known = [name for name in sizes if any(RECALL + name in runs for runs in cells.values())]
    rows = [
        Row(name, [Entry(f"{sizes[name]:,}"), *(_entry(runs, RECALL + name, ".1f", 100) for runs in cells.values())])
        for name in known
    ]
    caption = f"{dataset.label}: the recall of each class in %, which is the share of its test rows that were found."
    folded = "Recall of each class" if len(rows) > _MOST_CLASSES_UNFOLDED else ""
    return [Table(caption, ["Labelled rows", *cells], rows, "Class", folded=folded)] if rows else []


def _entry(runs: pd.DataFrame, column: str, form: str, scale: float) -> Entry:
    return Entry(spread(fold_means(runs, [])[column].astype(float), form, scale)) if column in runs else NOTHING
