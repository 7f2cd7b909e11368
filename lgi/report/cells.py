"""Arranging runs into the cells of a table: models down, datasets across."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from lgi.analysis.folds import fold_means
from lgi.analysis.selection import cell_k, chosen
from lgi.report.blocks import FAILED, OTHER_CODE, Entry, Row

NOTHING = Entry("–")
_MARKED_PLACES = 3


def labelled(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs that stand for their cells, with `label`: the model, and whatever settings tell it from the others."""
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


def count_outdated(runs: pd.DataFrame) -> int:
    """A table that was recorded before methods had revisions lacks the column."""
    return int(runs["outdated"].sum()) if "outdated" in runs else 0


def entry_of(runs: pd.DataFrame, text: Callable[[pd.DataFrame], str], *notes: str) -> Entry:
    """`text` is given the finished runs, with the seeds of each fold averaged."""
    finished = runs[runs["status"] == "ok"]
    marks = OTHER_CODE * bool(count_outdated(runs)) + FAILED * bool((~runs["status"].isin(["ok", "missing"])).any())
    folds = fold_means(runs, [])
    basis = f"{len(finished)} of {len(runs)} runs" + f" on {len(folds)} folds" * (len(folds) < len(finished))
    note = ", ".join(filter(None, [basis, *notes]))
    shown = text(folds) if len(finished) else "no result"
    return Entry(shown, note, incomplete=len(finished) < len(runs), marks=marks, runs=tuple(runs["run_id"]))


def spread(values: pd.Series, form: str, scale: float = 1) -> str:
    """The deviation is the population's, as the paper's appears to be."""
    values = scale * values.dropna()
    if values.empty:
        return NOTHING.text
    return f"{values.mean():{form}}" + (f" ± {values.std(ddof=0):{form}}" if len(values) > 1 else "")


def pivot(runs: pd.DataFrame, datasets: list[str], entry: Callable[[pd.DataFrame], Entry]) -> list[Row]:
    found = {key: entry(cell) for key, cell in runs.groupby(["label", "dataset"], sort=False)}
    return [Row(label, [found.get((label, name), NOTHING) for name in datasets]) for label in runs["label"].unique()]


def with_places(rows: list[Row], datasets: list[str], merits: pd.Series) -> list[Row]:
    """`merits` is by label and dataset. Ties share a place."""
    places = merits.groupby(level="dataset").rank(method="min", ascending=False)
    marked = places[places <= _MARKED_PLACES].astype(int).to_dict()
    return [
        replace(
            row,
            entries=[
                replace(entry, place=marked.get((row.label, name)))
                for entry, name in zip(row.entries, datasets, strict=True)
            ],
        )
        for row in rows
    ]


def set_apart(rows: list[Row]) -> list[Row]:
    return [replace(row, style="rule") for row in rows[:1]] + rows[1:]
