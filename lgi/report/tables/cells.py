"""Arranging runs into the cells of a table: models down, datasets across."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from lgi.methods.names import built_in_model
from lgi.report.analysis.folds import fold_means
from lgi.report.analysis.selection import cell_k, chosen
from lgi.report.pages.blocks import ABSENT, FAILED, MORE_LABELS, SOME_STALLED, Entry, Measure, Row
from lgi.report.pages.wording import counted, number_text, plain_number
from lgi.training.runs.metrics import METRIC_NAMES, STALLED

NOTHING = Entry("–")
METRICS = {name: f"{words} in %" for name, words in METRIC_NAMES.items()} | {"r2": "R² over the targets"}
_MARKED_RANKS = 2


def labelled(runs: pd.DataFrame) -> pd.DataFrame:
    """Keep the runs that the cells show, and add `label`: the model, with any settings that distinguish its row."""
    runs = chosen(runs)
    k = cell_k(runs)
    sweeps_k = k.groupby([runs["dataset"], runs["model"], runs["variant"]]).nunique().max() > 1 if len(runs) else False
    labels = [
        ", ".join(filter(None, [model, f"k={int(value)}" if sweeps_k and pd.notna(value) else "", variant]))
        for model, value, variant in zip(runs["model"], k, runs["variant"], strict=True)
    ]
    runs = runs.assign(label=pd.array(labels, dtype=str)).drop_duplicates(["label", "run_id"])
    # Two experiments may give one model different settings, which must not be averaged.
    kind = runs["settings"].where(runs["choice"] == "", runs["experiment"])
    clashes = kind.groupby([runs["dataset"], runs["label"]]).transform("nunique") > 1
    return runs.assign(label=runs["label"].mask(clashes, runs["label"] + " (" + runs["experiment"].astype(str) + ")"))


def score_measures(runs: pd.DataFrame) -> tuple[Measure, ...]:
    metric = runs["metric"].iloc[0]
    name, form, scale = ("R²", ".3f", 1) if metric == "r2" else (METRICS[metric], ".2f", 100)
    return Measure("test_score", f"Test {name}", form, scale), Measure("val_score", f"Validation {name}", form, scale)


def entry_of(runs: pd.DataFrame, measures: tuple[Measure, ...], *notes: str) -> Entry:
    """Make a cell of the first measure's mean and standard deviation over the folds, after averaging their seeds."""
    if set(runs["status"]) == {"skipped"}:
        return Entry("skipped", "too large for this model", runs=tuple(runs["run_id"]), tone=ABSENT, measures=measures)
    finished, shown = runs[runs["status"] == "ok"], measures[0]
    marks = "" if runs["status"].isin(["ok", "missing"]).all() else FAILED
    if shown.column == "test_score" and _fits_validation(finished):
        marks += MORE_LABELS
    stalled = int(finished[STALLED].sum()) if STALLED in finished else 0  # Tables of release 0.1 lack the column.
    if stalled:
        marks, notes = marks + SOME_STALLED, (f"{stalled} stalled", *notes)
    folds, incomplete = fold_means(runs, []), len(finished) < len(runs)
    if incomplete:
        basis = f"{len(finished)} of {len(runs)} runs"
        if len(folds) < len(finished):
            basis += f" on {len(folds)} folds"
        notes = (basis, *notes)
    numbers = _mean_and_std(folds[shown.column].astype(float), shown) if len(finished) else {}
    return Entry(
        (" ± ".join(numbers.values()) or NOTHING.text) if len(finished) else "no result",
        ", ".join(filter(None, notes)),
        incomplete=incomplete,
        marks=marks,
        runs=tuple(runs["run_id"]),
        tone=ABSENT if finished.empty else "",
        measures=measures,
        folds=len(folds),
        facts=tuple(_means(folds, measures, len(finished))),
        numbers=numbers,
    )


def _means(folds: pd.DataFrame, measures: tuple[Measure, ...], runs: int) -> Iterator[tuple[str, str]]:
    basis = counted(runs, "run") + (
        f", averaged within {counted(len(folds), 'fold')} first" if len(folds) < runs else ""
    )
    for measure in measures:
        if measure.column in folds and pd.notna(mean := folds[measure.column].astype(float).mean()):
            yield measure.name, f"{measure.scale * mean:{measure.form}}, as the mean of {basis}"


def count_entry(count: int) -> Entry:
    return Entry(f"{count:,}", numbers={"value": str(count)})


def difference_entry(value: float, unit: str, note: str = "") -> Entry:
    return Entry(number_text(value, unit), note, numbers={"value": plain_number(value, unit)})


def six_digits(numbers: dict[str, float]) -> dict[str, str]:
    """Spell the numbers of a cell's note for `Entry.numbers`, and leave out those that are missing."""
    return {name: f"{value:.6g}" for name, value in numbers.items() if pd.notna(value)}


def _fits_validation(runs: pd.DataFrame) -> bool:
    setups = {(built_in_model(name), text) for name, text in zip(runs["model"], runs["settings"], strict=True)}
    return any(
        model.method.description.fits_validation(model.make_settings(json.loads(text)))
        for model, text in setups
        if model
    )


def with_folds(rows: list[Row], runs: pd.DataFrame) -> tuple[list[Row], str]:
    """Return the rows, with a note in each cell that has an unusual number of folds, and the words for the caption."""
    counts = Counter(entry.folds for row in rows for entry in row.entries if entry.folds and not entry.incomplete)
    usual = counts.most_common(1)[0][0] if counts else 0
    by_dataset = runs.groupby(["dataset", "protocol"])
    one_split = (by_dataset["split"].nunique() == 1) & (by_dataset["seed"].nunique() > 1)
    noun = "seed" if one_split.all() else "fold" if set(runs["protocol"]) == {"cv10"} else "split"

    def noted(entry: Entry) -> Entry:
        if entry.incomplete or entry.folds in (0, usual):
            return entry
        return replace(entry, note=f"{entry.note}, {counted(entry.folds, noun)}".removeprefix(", "))

    if not usual:
        words = f"over the finished {noun}s"
    elif noun == "fold" and usual < 10:
        words = f"over {usual} of the 10 folds"
    else:
        words = f"over {counted(usual, noun)}"
    if noun == "seed":
        words += " on one split"
    if len(counts) > 1:
        words += ", unless a cell gives another number"
    if set(counts) != {1}:
        words = f"as the mean ± the population standard deviation {words}"
    if one_split.any() and not one_split.all():
        words += ". Where a dataset has only one split, its seeds count as splits"
    if (by_dataset["seed"].nunique() > by_dataset["split"].nunique())[~one_split].any():
        words += f". Seeds that share a {noun} are averaged first"
    return [replace(row, entries=list(map(noted, row.entries))) for row in rows], words


def _mean_and_std(values: pd.Series, measure: Measure) -> dict[str, str]:
    """Format the mean and the population standard deviation, which is what the paper appears to give."""
    values = measure.scale * values.dropna()
    if values.empty:
        return {}
    numbers = {"value": format(values.mean(), measure.form)}
    if len(values) > 1:
        numbers["std"] = format(values.std(ddof=0), measure.form)
    return numbers


def pivot(runs: pd.DataFrame, datasets: list[str], entry: Callable[[pd.DataFrame], Entry]) -> list[Row]:
    found = {key: entry(cell) for key, cell in runs.groupby(["label", "dataset"], sort=False)}
    return [Row(label, [found.get((label, name), NOTHING) for name in datasets]) for label in runs["label"].unique()]


def with_ranks(rows: list[Row], datasets: list[str], means: pd.Series) -> list[Row]:
    """Mark the best two entries of each column. `means` is indexed by label and dataset, and ties share a rank."""
    ranks = means.groupby(level="dataset").rank(method="min", ascending=False)
    marked = ranks[ranks <= _MARKED_RANKS].astype(int).to_dict()
    return [
        replace(
            row,
            entries=[
                replace(entry, rank=marked.get((row.label, name)))
                for entry, name in zip(row.entries, datasets, strict=True)
            ],
        )
        for row in rows
    ]


def with_rule_above(rows: list[Row]) -> list[Row]:
    return [replace(rows[0], style="rule"), *rows[1:]] if rows else []
