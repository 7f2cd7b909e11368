"""Each number that we know from the paper, beside ours."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from lgi.data.catalogue import catalogue
from lgi.report.analysis.folds import fold_means
from lgi.report.analysis.published import published
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.verdicts import NOT_RUN
from lgi.report.pages.blocks import ABSENT, Entry, Link, Measure, Row, Table
from lgi.report.tables.cells import NOTHING, entry_of, labelled
from lgi.report.tables.scores import published_entry

AGREES, ABOVE, BELOW = "yes", "no, above", "no, below"
_FIRST_HAND, _SECOND_HAND = "LGI-PM", "LGI-PM (second-hand)"
_MEASURES = {
    "accuracy": Measure("test_score", "Test accuracy in %", ".2f", 100),
    "latent_homophily": Measure("latent_homophily", "Latent homophily", ".2f"),
}
_AT_EPOCH = "latent_homophily_epoch_"
_AT_THE_END = Measure("last_latent_homophily", "Latent homophily at the last epoch", ".2f")
_EXTREMES = {"best": max, "highest": max, "worst": min, "lowest": min}
_AGREEMENT = (
    "Two numbers agree within noise if our mean lies within one of the paper's standard deviations of its mean. The "
    "paper does not state its splits, so ours may differ."
)
_OF_EXTREMES = "“Best” and “worst” are picked among the signatures by their mean test score, as the paper picks them."
_UNJUDGED = (
    "These published numbers have no deviation to judge by, or no counterpart here. Each figure's caption has the "
    "published homophily at its earlier epochs."
)


class PublishedCell(NamedTuple):
    label: str
    place: Link  # The paper's table or figure.
    theirs: Entry
    ours: Entry
    agreement: str
    is_second_hand: bool

    @property
    def is_judged(self) -> bool:
        return self.agreement in (AGREES, ABOVE, BELOW)


def published_cells(results: StudyResults) -> list[PublishedCell]:
    rows = published()
    rows = rows[rows["source"].isin([_FIRST_HAND, _SECOND_HAND])]
    rows = rows[~(rows["metric"].str.startswith(_AT_EPOCH) & rows.duplicated(["table", "model"], keep="last"))]
    items, cells = {each.name: each for each in results.study.report_items}, []
    for place, group in rows.groupby("table", sort=False):
        item = items.get(place.lower().replace(" ", ""))
        runs = labelled(results.runs_of(item.experiments) if item and item.experiments else results.runs.iloc[:0])
        for row in group.itertuples():
            ours, link = _ours(results, runs, row), Link(place.capitalize(), item.name if item else "")
            theirs, is_second_hand = published_entry(row.mean, row.std), row.source == _SECOND_HAND
            label = _label(row, results.titles)
            cells.append(PublishedCell(label, link, theirs, ours, _agreement(ours, row), is_second_hand))
    return cells


def _label(row: Any, titles: dict[str, str]) -> str:
    measure = row.metric.replace(_AT_EPOCH, "latent homophily at epoch ").replace("_", " ")
    title = titles.get(row.dataset) or catalogue()[row.dataset].label
    return f"{title}: {row.model}" + ("" if measure == "accuracy" else f", {measure}")


def _ours(results: StudyResults, runs: pd.DataFrame, row: Any) -> Entry:
    if row.metric == "homophily" and (share := results.facts.get(row.dataset, {}).get("homophily")):
        return Entry(f"{share:.2f}")
    measure = _AT_THE_END if row.metric.startswith(_AT_EPOCH) else _MEASURES.get(row.metric)
    if measure is None:
        return NOTHING
    extreme, _, model = row.model.rpartition(" ")
    is_model = runs["model"].str.startswith(f"{model}-") if extreme else runs["model"] == model
    runs = runs[is_model & (runs["dataset"] == row.dataset) & (runs["variant"] == "")]
    if measure is _AT_THE_END:
        runs = runs[runs["epochs_run"] == int(row.metric.removeprefix(_AT_EPOCH))]
    means = fold_means(runs, ["label"]).groupby("label", sort=False)[measure.column].mean().dropna()
    if means.empty:
        return Entry(NOT_RUN, tone=ABSENT)
    label = _EXTREMES[extreme](means.index, key=means.get) if extreme else means.index[0]
    entry = entry_of(runs[runs["label"] == label], (measure,))
    return replace(entry, incomplete=bool((runs["status"] != "ok").any()))


def _agreement(ours: Entry, row: Any) -> str:
    if not row.std or "value" not in ours.numbers:
        return ""
    if ours.incomplete:
        return "too early to say"
    gap = round(float(ours.numbers["value"]) - float(row.mean), 6)
    return AGREES if abs(gap) <= float(row.std) else ABOVE if gap > 0 else BELOW


def beside_paper_tables(cells: list[PublishedCell]) -> tuple[list[Table], list[Table]]:
    """Return the table of the numbers that the paper's text gives and that we have too, and those of the others."""
    compared = [each for each in cells if each.agreement]
    first = _table([each for each in compared if not each.is_second_hand], _AGREEMENT, "beside-the-paper")
    second = _table(
        [each for each in compared if each.is_second_hand],
        "We know these numbers only second-hand, from a machine's reading of the paper's tables.",
        "beside-the-paper-second-hand",
    )
    others = _table([each for each in cells if not each.agreement], _UNJUDGED, "beside-the-paper-others")
    return [replace(each, footnotes=[_OF_EXTREMES]) for each in first], second + others


def _table(cells: list[PublishedCell], caption: str, file: str) -> list[Table]:
    columns = ["Where", "The paper", "Ours", "Within noise"][: 4 if any(each.agreement for each in cells) else 3]
    rows = [
        Row(
            each.label,
            [Entry(each.place.text, links=(each.place,)), each.theirs, each.ours, Entry(each.agreement)][
                : len(columns)
            ],
        )
        for each in cells
    ]
    return [Table(f"Accuracies are in %. {caption}", columns, rows, "Dataset and model", file=file)] if rows else []
