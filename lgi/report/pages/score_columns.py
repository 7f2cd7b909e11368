"""The runs on which each dataset's finding rests."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from lgi.report.analysis.leads import ranking
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import key_of
from lgi.report.tables.cells import labelled

SCORE_KINDS = ("scores", "differences")


class ScoreColumn(NamedTuple):
    title: str  # The dataset's, with the table's if the dataset has several findings.
    key: str  # Of the heading above its table, if it has one.
    runs: pd.DataFrame
    ranked: pd.Series


def score_columns(results: StudyResults) -> list[ScoreColumn]:
    """Find the columns of the score tables that have models to compare.

    Of the named tables that show one dataset under one protocol, only the first counts. A dataset whose models all
    stand in different tables is compared across them.
    """
    study, found, seen = results.study, [], set[object]()
    items = [each for each in study.report_items if each.show in SCORE_KINDS]
    named = [(each.title, each.name, part) for each in items for part in each.parts]
    tables = [*named, *((each.name, key_of("experiment", each.name), [each]) for each in study.default_experiments)]
    for index, (name, key, experiments) in enumerate(tables):
        for subject, runs in labelled(results.runs_of(experiments)).groupby(["dataset", "protocol"], sort=False):
            if runs.loc[runs["status"] == "ok", "label"].nunique() > 1 and (index >= len(named) or subject not in seen):
                found.append((name, key, runs))
                seen.add(subject)
    asked = results.runs[results.runs["experiment"].isin([each.name for each in study.experiments])]
    for subject, runs in asked.groupby(["dataset", "protocol"], sort=False):
        if subject not in seen and (runs["status"] == "ok").any():
            found.append((runs["protocol"].iloc[0], "", labelled(runs.drop_duplicates("run_id"))))
    repeats, columns = Counter(runs["dataset"].iloc[0] for _, _, runs in found), []
    for name, key, runs in found:
        dataset = runs["dataset"].iloc[0]
        title = results.titles[dataset] + (f" ({name})" if repeats[dataset] > 1 else "")
        if len(ranked := ranking(runs)):
            columns.append(ScoreColumn(title, key, runs, ranked))
    return columns
