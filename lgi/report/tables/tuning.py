"""What a table's tuned rows searched, and what their folds chose."""

from collections import defaultdict
from typing import Any

import pandas as pd

from lgi.pipeline.study.experiments import Experiment
from lgi.report.analysis.folds import fold_means
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import Entry, Table
from lgi.report.pages.wording import counted, join_with_and
from lgi.report.tables.cells import NOTHING, labelled, pivot, score_measures

_MOST_ROWS_NAMED = 4
_CELL = ["experiment", "dataset", "model", "variant"]


def search_notes(results: StudyResults, runs: pd.DataFrame) -> list[str]:
    """Write a footnote for each search behind these labelled runs, with its ranges and its number of trials."""
    experiments = {each.name: each for each in results.study.experiments}
    trials = results.runs.groupby(_CELL)["choice"].nunique()
    tuned, searches = runs[runs["choice"] != ""], defaultdict(list)
    for run in tuned.drop_duplicates(["label", "dataset"]).itertuples():
        count = trials[tuple(getattr(run, column) for column in _CELL)]
        searches[_search(experiments[run.experiment], run.choice, count)].append((run.label, run.dataset))
    notes = []
    for search, cells in searches.items():
        labels, datasets = (list(dict.fromkeys(each)) for each in zip(*cells, strict=True))
        rows = join_with_and([f"“{label}”" for label in labels])
        if len(labels) > _MOST_ROWS_NAMED:
            rows = f"the {len(labels)} rows from “{labels[0]}” to “{labels[-1]}”"
        if set(datasets) != set(runs.loc[runs["label"].isin(labels), "dataset"]):
            rows += f" on {join_with_and([results.titles[name] for name in datasets])}"
        notes.append(f"For {rows}, each fold picks by validation score among {search}.")
    return notes


def _search(experiment: Experiment, choice: str, trials: int) -> str:
    """Describe a search, with only the settings that the model's `choice` names, as it may not read the others."""
    spaces = [f"{name} {_space(given)}" for name, given in experiment.searched.items() if f", {name}=" in f", {choice}"]
    return f"{counted(trials, 'random trial' if experiment.is_random else 'trial')}: {'; '.join(spaces)}"


def _space(given: list[Any] | dict[str, Any]) -> str:
    if isinstance(given, dict):
        return f"from {given['from']} to {given['to']}" + (" on a log scale" if given.get("log") else "")
    return " or ".join(", ".join(map(str, given)).rsplit(", ", 1))


def chosen_table(results: StudyResults, runs: pd.DataFrame) -> list[Table]:
    """Tabulate the settings that most folds chose. There is no table if no fold has chosen yet."""
    runs = labelled(runs).query("choice != '' and status == 'ok'")
    datasets = list(runs["dataset"].unique())

    def entry(cell: pd.DataFrame) -> Entry:
        counts = fold_means(cell, [])["choice"].value_counts()
        if counts.empty:
            return NOTHING
        text = counts.index[0].replace(", ", "\n")
        note = f"in {counts.iloc[0]} of {counted(counts.sum(), 'fold')}"
        every = "; ".join(f"{choice} in {counted(count, 'fold')}" for choice, count in counts.items())
        facts, ids = (("All choices", every),), tuple(cell["run_id"])
        return Entry(text, note, runs=ids, measures=score_measures(cell), facts=facts, numbers={"all choices": every})

    caption = "The settings that were chosen most often. Each fold chooses for itself, by its validation score."
    columns = [results.titles[name] for name in datasets]
    return [Table(caption, columns, pivot(runs, datasets, entry))] if datasets else []
