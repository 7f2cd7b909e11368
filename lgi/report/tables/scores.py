"""Paper-style tables of scores."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from lgi.methods.names import built_in_model
from lgi.report.analysis.comparisons import measure_of
from lgi.report.analysis.folds import fold_means
from lgi.report.analysis.pairing import pair_up, with_model_parts
from lgi.report.analysis.published import published_under
from lgi.report.analysis.selection import best_within_folds
from lgi.report.analysis.statistics import estimate
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import Entry, Measure, Row, Table
from lgi.report.pages.wording import difference_text
from lgi.report.tables.cells import (
    METRICS,
    NOTHING,
    entry_of,
    labelled,
    pivot,
    score_measures,
    six_digits,
    with_folds,
    with_ranks,
    with_rule_above,
)
from lgi.report.tables.networks import changed_networks
from lgi.report.tables.tuning import search_notes

_REFERENCES = {
    "Largest class": "is the accuracy of always predicting the most common class, which any useful model must beat.",
    "Pressure-only ceiling (estimate)": "is the accuracy of a nearest-neighbour vote on pressure. It estimates the "
    "best that any model of that one feature can do.",
}
_HOMOPHILY = (
    Measure("latent_homophily", "Latent homophily (share of edges)", ".2f"),
    Measure("test_latent_homophily", "Of the test nodes' edges", ".2f"),
    Measure("last_latent_homophily", "At the last epoch", ".2f"),
)


def score_table(
    results: StudyResults, runs: pd.DataFrame, *, best: bool = False, published: Iterable[str] = ()
) -> Table:
    runs = _with_shown_k(results, labelled(runs))
    metrics = dict(zip(runs["dataset"], runs["metric"].map(METRICS), strict=True))
    metrics |= {
        name: "R²" for name, words in metrics.items() if words == METRICS["r2"] and results.study.datasets[name].has_ids
    }
    datasets, titles = list(metrics), results.titles
    if len(set(metrics.values())) > 1:
        titles = {name: f"{titles[name]}\n{metric}" for name, metric in metrics.items()}

    def entry(cell: pd.DataFrame) -> Entry:
        return entry_of(cell, score_measures(cell), _k_note(cell))

    folds = fold_means(runs, ["label"])
    means = folds["test_score"].astype(float).groupby([folds["label"], folds["dataset"]]).mean().round(4)
    rows = with_ranks(pivot(runs, datasets, entry), datasets, means)
    if best:
        rows += with_rule_above(
            pivot(_best_of_each_kind(runs), datasets, lambda cell: entry_of(cell, score_measures(cell)))
        )
    rows, basis = with_folds(rows, runs)
    caption = (
        f"Test {' or '.join(dict.fromkeys(metrics.values()))}, {basis}. Each run is tested at the epoch with its best "
        "validation score. In each column the highest mean is bold and the second is underlined, which is not a test "
        "of significance."
    )
    if best:
        caption += " For the rows of the best space or product, each fold picks a signature by validation score."
    if runs["k"].notna().any():
        caption += " k is the number of neighbours that each node is given."
    quoted, footnotes = _published_rows(list(published), runs, ("accuracy", "roc_auc"))
    references = _reference_rows(results, metrics)
    rows += with_rule_above(references) + with_rule_above(quoted)
    footnotes = search_notes(results, runs) + changed_networks(runs) + footnotes
    if references:
        footnotes.insert(0, " ".join(f"“{row.label}” {_REFERENCES[row.label]}" for row in references))
    return Table(caption, [titles[name] for name in datasets], rows, footnotes=footnotes)


def _with_shown_k(results: StudyResults, runs: pd.DataFrame) -> pd.DataFrame:
    """Add the k of a user's model, and blank k where a model starts from the dataset's own graph and so uses none."""
    own = {name for name in runs["model"].unique() if built_in_model(name) is None}
    given = {text: json.loads(text).get("k") for text in runs["settings"].unique()}
    whole = runs["settings"].map({text: k for text, k in given.items() if type(k) is int})
    k = runs["k"].astype(float).mask(runs["model"].isin(own), whole.astype(float))
    models = filter(None, map(built_in_model, runs["model"].unique()))
    refiners = [model.name for model in models if model.method.refines_graph]
    graphs = [name for name, dataset in results.study.datasets.items() if dataset.has_graph]
    return runs.assign(k=k.mask(runs["model"].isin(refiners) & runs["dataset"].isin(graphs)))


def _k_note(runs: pd.DataFrame) -> str:
    values = runs.loc[runs["status"] == "ok", "k"].dropna()
    if values.empty:
        return ""
    note = f"k = {int(values.mode().iloc[0])}"
    return f"mostly {note}" if values.nunique() > 1 else note


def _best_of_each_kind(runs: pd.DataFrame) -> pd.DataFrame:
    latent = with_model_parts(runs).query("signature != ''")
    kinds = (latent["signature"].str.len() > 1).map({False: ", best single space", True: ", best product"})
    return best_within_folds(latent.assign(label=latent["family"].astype(str) + kinds.astype(str)), ["label"])


def _reference_rows(results: StudyResults, metrics: dict[str, str]) -> list[Row]:
    def largest_class(facts: dict[str, Any]) -> float | None:
        sizes = facts.get("class_sizes")
        return max(sizes.values()) / sum(sizes.values()) if sizes else None

    accuracy = METRICS["accuracy"]
    largest = [largest_class(results.facts[name]) if metrics[name] == accuracy else None for name in metrics]
    ceilings = [results.facts[name].get("ceiling") for name in metrics]
    return [
        Row(label, [Entry(f"{100 * share:.2f}") if share else NOTHING for share in shares])
        for label, shares in zip(_REFERENCES, (largest, ceilings), strict=True)
        if any(shares)
    ]


def _published_rows(names: list[str], runs: pd.DataFrame, metrics: tuple[str, ...]) -> tuple[list[Row], list[str]]:
    datasets, found = list(runs["dataset"].unique()), published_under(names)
    found = found[found["dataset"].isin(datasets) & found["metric"].isin(metrics)]
    rows, sources = [], {}
    for (source, model), scores in found.groupby(["source", "model"], sort=False):
        whose = source.replace("LGI-PM", "the paper")
        entries = {score.dataset: published_entry(score.mean, score.std) for score in scores.itertuples()}
        rows.append(Row(f"{model}, published by {whose}", [entries.get(name, NOTHING) for name in datasets]))
        first = scores.iloc[0]
        protocols = ", or ".join(scores["protocol"].str.partition(";")[0].unique())
        sources[whose] = f"{first['citation'].partition(',')[0]}; {protocols}"
    splits = "" if (runs["protocol"] == "official").any() else ", and not on our splits"
    footnotes = [
        f"Rows published by {whose} are quoted. They were not run here{splits} ({where})."
        for whose, where in sources.items()
    ]
    return rows, footnotes


def published_entry(mean: str, std: str) -> Entry:
    numbers = {"value": mean, "std": std} if std else {"value": mean}
    return Entry(" ± ".join(numbers.values()), tone="published", numbers=numbers)


def target_tables(results: StudyResults, runs: pd.DataFrame) -> list[Table]:
    """Tabulate the errors on each regression dataset, with targets down and models across."""
    prefix, tables = "test_mae ", []
    for name, group in labelled(runs[runs["metric"] == "r2"]).groupby("dataset", sort=False):
        cells, rows = dict(list(group.groupby("label", sort=False))), []
        for column in group.dropna(axis=1, how="all").filter(regex=f"^{prefix}.*]$"):
            target = column.removeprefix(prefix)
            measures = Measure(column, f"Mean absolute error of {target}", ".4g"), Measure(f"test_r2 {target}", "R²")
            entries = [
                entry_of(cell, measures, f"R² {cell[f'test_r2 {target}'].mean():.3f}" if cell[column].count() else "")
                for cell in cells.values()
            ]
            rows.append(Row(target, entries))
        rows, basis = with_folds(rows, group)
        caption = (
            f"{results.titles[name]}: the mean absolute error of each target on the test molecules, in the target's "
            f"unit, {basis}. Lower is better."
        )
        if rows:
            tables.append(Table(caption, list(cells), rows, "Target"))
    return tables


def homophily_table(results: StudyResults, runs: pd.DataFrame, published: Iterable[str] = ()) -> Table:
    def entry(cell: pd.DataFrame) -> Entry:
        found = entry_of(cell, _HOMOPHILY)
        test, last = fold_means(cell, [])[["test_latent_homophily", "last_latent_homophily"]].mean()
        if pd.isna(test):
            return found
        return replace(found, note=f"test nodes {test:.2f} · last epoch {last:.2f}\n{found.note}".strip())

    runs = labelled(with_model_parts(runs).query("metric != 'r2'"))
    runs = runs[(runs["signature"] != "") | runs["label"].isin(runs.dropna(subset="latent_homophily")["label"])]
    datasets = list(runs["dataset"].unique())
    given = [results.facts[name]["homophily"] for name in datasets]
    quoted, footnotes = _published_rows(list(published), runs, ("latent_homophily",))
    rows, basis = with_folds(pivot(runs, datasets, entry), runs)
    rows += with_rule_above(quoted)
    caption = (
        f"Latent homophily, {basis}. It is the share of the learned graph's edges that join nodes of one class, at the "
        "epoch with the best validation score. A model can raise it by memorising the training labels, so each cell "
        "also gives it for the test nodes' edges alone."
    )
    if any(value is not None for value in given):
        rows.insert(0, Row("Input graph", [NOTHING if value is None else Entry(f"{value:.2f}") for value in given]))
        caption += " “Input graph” is the same share for the dataset's own graph."
    return Table(caption, [results.titles[name] for name in datasets], rows, footnotes=footnotes)


def measure_table(results: StudyResults, runs: pd.DataFrame, measures: list[str]) -> Table:
    """Tabulate any columns of the run table, with a row for each dataset and model."""
    runs = labelled(runs)
    runs = runs.assign(**{name: measure_of(runs, name) for name in measures})
    rows = [
        Row(
            f"{results.titles[dataset]}: {label}",
            [entry_of(cell, (Measure(name, name, _form_of(cell[name])),)) for name in measures],
        )
        for dataset, group in runs.groupby("dataset", sort=False)
        for label, cell in group.groupby("label", sort=False)
    ]
    rows, basis = with_folds(rows, runs)
    caption = f"Each measure, {basis}. One that changes in training is from the epoch with the best validation score."
    return Table(caption, measures, rows, "Dataset and model")


def _form_of(values: pd.Series) -> str:
    """Choose a format of three significant digits, or of whole numbers where those would soon need an exponent."""
    return ".0f" if values.abs().max() >= 100 else ".3g"


def difference_table(results: StudyResults, runs: pd.DataFrame) -> Table:
    """Tabulate each model's score, with its paired difference from the first model's under it."""
    runs = labelled(runs)
    datasets, first = list(runs["dataset"].unique()), runs["label"].iloc[0]
    reference = runs[runs["label"] == first]
    others = runs[runs["label"] != first]
    comparisons = len(others.drop_duplicates(["label", "dataset"]))
    paired = {label: pair_up(group, reference, []) for label, group in others.groupby("label")}

    def entry(cell: pd.DataFrame) -> Entry:
        found = entry_of(cell, score_measures(cell))
        pairs = paired.get(cell["label"].iloc[0], {}).get(cell["dataset"].iloc[0])
        if pairs is None or not len(pairs.first):
            return found
        gap = estimate([pairs])
        side = ", worse" if gap.high < 0 else ", better" if gap.low > 0 else ""
        unit = "plain" if cell["metric"].iloc[0] == "r2" else "points"
        scale = found.measures[0].scale
        numbers = six_digits({"difference": scale * gap.difference, "low": scale * gap.low, "high": scale * gap.high})
        numbers |= found.numbers
        return replace(found, note=f"{difference_text(gap, unit)}{side}\n{found.note}".strip(), numbers=numbers)

    rows, basis = with_folds(pivot(runs, datasets, entry), runs)
    caption = (
        f"Test {' or '.join(runs['metric'].map(METRICS).unique())}, {basis}. Under each score is its difference from "
        f"{first} on the same folds, with a 95 % interval in brackets. The intervals allow for the overlap of the "
        "training sets."
    )
    if comparisons > 1:
        caption += f" Each is for its own comparison, so among these {comparisons} some may miss zero by chance."
    footnotes = search_notes(results, runs) + changed_networks(runs)
    return Table(caption, [results.titles[name] for name in datasets], rows, footnotes=footnotes)
