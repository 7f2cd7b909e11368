"""Paper-style tables of scores."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from lgi.analysis.comparisons import measure_of
from lgi.analysis.evidence import Evidence
from lgi.analysis.folds import fold_means
from lgi.analysis.pairing import pair_up, with_model_parts
from lgi.analysis.published import published_under
from lgi.analysis.selection import best_within_folds, merit
from lgi.analysis.statistics import estimate
from lgi.metrics import METRIC_NAMES
from lgi.report.blocks import Entry, Row, Table
from lgi.report.cells import NOTHING, entry_of, labelled, pivot, set_apart, spread, with_places
from lgi.report.wording import difference_text

_METRICS = {name: f"{words} in %" for name, words in METRIC_NAMES.items()} | {"r2": "R² over the targets"}


def score_table(evidence: Evidence, runs: pd.DataFrame, *, best: bool = False, published: Iterable[str] = ()) -> Table:
    runs = labelled(runs)
    metrics = dict(zip(runs["dataset"], runs["metric"].map(_METRICS), strict=True))
    metrics |= {
        name: "R²"
        for name, words in metrics.items()
        if words == _METRICS["r2"] and evidence.study.datasets[name].has_ids
    }
    datasets, titles = list(metrics), evidence.titles
    if len(set(metrics.values())) > 1:
        titles = {name: f"{titles[name]}\n{metric}" for name, metric in metrics.items()}

    def entry(cell: pd.DataFrame) -> Entry:
        return entry_of(cell, _score, _k_note(cell))

    folds = fold_means(runs, ["label"])
    merits = merit(folds, "test_score").groupby([folds["label"], folds["dataset"]]).mean().round(4)
    rows = with_places(pivot(runs, datasets, entry), datasets, merits)
    caption = (
        f"Test {' or '.join(dict.fromkeys(metrics.values()))}, mean ± standard deviation, at the epoch chosen on "
        "validation. The three highest means of each column are marked; a mark is not a test of significance."
    )
    caption += _choices(runs)
    if best:
        rows += set_apart(pivot(_best_of_each_kind(runs), datasets, lambda cell: entry_of(cell, _score)))
        caption += " The best space is chosen within each fold, on validation."
    quoted, footnotes = _published_rows(list(published), runs, ("accuracy", "roc_auc"))
    rows += set_apart(_reference_rows(evidence, metrics)) + set_apart(quoted)
    return Table(caption, [titles[name] for name in datasets], rows, footnotes=footnotes)


def _score(runs: pd.DataFrame) -> str:
    return spread(runs["test_score"], *((".3f", 1) if runs["metric"].iloc[0] == "r2" else (".2f", 100)))


def _k_note(runs: pd.DataFrame) -> str:
    values = runs.loc[runs["status"] == "ok", "k"].dropna()
    return f"{'mostly ' * (values.nunique() > 1)}k = {int(values.mode().iloc[0])}" if len(values) else ""


def _choices(runs: pd.DataFrame) -> str:
    """A sentence on the settings that are chosen, if any are."""
    phrases = []
    for variant, choice in runs.loc[runs["choice"] != "", ["variant", "choice"]].drop_duplicates().to_numpy():
        names = ", ".join(pair.partition("=")[0] for pair in choice.split(", "))
        phrases.append(f"{names} in the rows marked “{variant}”" if variant else names)
    return f" Chosen within each fold, on its validation score: {'; '.join(dict.fromkeys(phrases))}." * bool(phrases)


def _best_of_each_kind(runs: pd.DataFrame) -> pd.DataFrame:
    latent = with_model_parts(runs).query("signature != ''")
    kinds = (latent["signature"].str.len() > 1).map({False: ", best single space", True: ", best product"})
    return best_within_folds(latent.assign(label=latent["family"].astype(str) + kinds.astype(str)), ["label"])


def _reference_rows(evidence: Evidence, metrics: dict[str, str]) -> list[Row]:
    def largest_class(facts: dict[str, Any]) -> float | None:
        sizes = facts.get("class_sizes")
        return max(sizes.values()) / sum(sizes.values()) if sizes else None

    accuracy = _METRICS["accuracy"]
    references = {
        "Largest class": [
            largest_class(evidence.facts[name]) if metrics[name] == accuracy else None for name in metrics
        ],
        "Pressure-only ceiling (estimate)": [evidence.facts[name].get("ceiling") for name in metrics],
    }
    return [
        Row(label, [Entry(f"{100 * share:.2f}") if share else NOTHING for share in shares])
        for label, shares in references.items()
        if any(shares)
    ]


def _published_rows(names: list[str], runs: pd.DataFrame, metrics: tuple[str, ...]) -> tuple[list[Row], list[str]]:
    datasets, found = list(runs["dataset"].unique()), published_under(names)
    found = found[found["dataset"].isin(datasets) & found["metric"].isin(metrics)]
    rows, sources = [], {}
    for (source, model), figures in found.groupby(["source", "model"], sort=False):
        whose = "the paper" if source == "LGI-PM" else source
        texts = dict(
            zip(figures["dataset"], (figures["mean"] + " ± " + figures["std"]).str.removesuffix(" ± "), strict=True)
        )
        entries = [Entry(texts[name], tone="published") if name in texts else NOTHING for name in datasets]
        rows.append(Row(f"{model}, published by {whose}", entries))
        first = figures.iloc[0]
        protocols = ", or ".join(figures["protocol"].str.partition(";")[0].unique())
        sources[whose] = f"{first['citation'].partition(',')[0]}; {protocols}"
    splits = "" if (runs["protocol"] == "official").any() else ", and not on our splits"
    footnotes = [f"Published by {whose}: not run here{splits} ({where})." for whose, where in sources.items()]
    return rows, footnotes


def target_tables(evidence: Evidence, runs: pd.DataFrame) -> list[Table]:
    """For each regression dataset: targets down, models across."""
    prefix, tables = "test_mae ", []
    for name, own in labelled(runs[runs["metric"] == "r2"]).groupby("dataset", sort=False):
        cells, rows = dict(list(own.groupby("label", sort=False))), []
        for column in own.dropna(axis=1, how="all").filter(regex=f"^{prefix}.*]$"):
            target = column.removeprefix(prefix)
            entries = [
                replace(
                    entry_of(cell, lambda done: spread(done[column], ".4g")),  # noqa: B023
                    note=f"R² {cell[f'test_r2 {target}'].mean():.3f}" if cell[column].notna().any() else "",
                )
                for cell in cells.values()
            ]
            rows.append(Row(target, entries))
        caption = f"{evidence.titles[name]}: each target's mean absolute error on the test molecules, in its unit."
        tables += [Table(caption, list(cells), rows, "Target")] * bool(rows)
    return tables


def homophily_table(evidence: Evidence, runs: pd.DataFrame, published: Iterable[str] = ()) -> Table:
    def entry(cell: pd.DataFrame) -> Entry:
        found = entry_of(cell, lambda done: spread(done["latent_homophily"], ".2f"))
        test, last = fold_means(cell, [])[["test_latent_homophily", "last_latent_homophily"]].mean()
        return (
            found
            if pd.isna(test)
            else replace(found, note=f"test nodes {test:.2f} · last epoch {last:.2f}\n{found.note}")
        )

    runs = labelled(with_model_parts(runs).query("metric != 'r2'"))
    runs = runs[(runs["signature"] != "") | runs["label"].isin(runs.dropna(subset="latent_homophily")["label"])]
    datasets = list(runs["dataset"].unique())
    given = [evidence.facts[name]["homophily"] for name in datasets]
    inputs = Row("Input graph", [NOTHING if value is None else Entry(f"{value:.2f}") for value in given])
    quoted, footnotes = _published_rows(list(published), runs, ("latent_homophily",))
    rows = [inputs] * any(value is not None for value in given) + pivot(runs, datasets, entry) + set_apart(quoted)
    caption = (
        "Latent homophily: the share of drawn edges that join nodes of one class, at the chosen epoch. Over all nodes "
        "it also rewards memorising the training labels; over the test nodes' edges it does not."
    )
    return Table(caption, [evidence.titles[name] for name in datasets], rows, footnotes=footnotes)


def measure_table(evidence: Evidence, runs: pd.DataFrame, measures: list[str]) -> Table:
    """Of any columns of the run table: models and datasets down, measures across."""
    runs = labelled(runs)
    runs = runs.assign(**{name: measure_of(runs, name) for name in measures})
    rows = [
        Row(
            f"{evidence.titles[dataset]}: {label}",
            [entry_of(cell, lambda done: spread(done[name], ".3g")) for name in measures],  # noqa: B023
        )
        for (dataset, label), cell in runs.groupby(["dataset", "label"], sort=False)
    ]
    return Table("Mean ± standard deviation, at the epoch chosen on validation.", measures, rows, "Dataset and model")


def difference_table(evidence: Evidence, runs: pd.DataFrame) -> Table:
    """Each model's score, over its paired difference from the first model's."""
    runs = labelled(runs)
    datasets, first = list(runs["dataset"].unique()), runs["label"].iloc[0]
    reference = runs[runs["label"] == first]
    comparisons = len(runs[runs["label"] != first].drop_duplicates(["label", "dataset"]))

    def entry(cell: pd.DataFrame) -> Entry:
        found, pairs = entry_of(cell, _score), pair_up(cell, reference, [])
        if cell["label"].iloc[0] == first or not any(len(each.first) for each in pairs.values()):
            return found
        gap = estimate(pairs.values(), comparisons)
        side = ", worse" if gap.high < 0 else ", better" if gap.low > 0 else ""
        unit = "plain" if cell["metric"].iloc[0] == "r2" else "points"
        return replace(found, note=f"{difference_text(gap, unit)}{side}\n{found.note}")

    caption = (
        f"Test scores, over each one's difference from {first} on the same folds. The 95 % intervals are corrected "
        f"for overlapping folds and for this table's {comparisons} comparisons."
    )
    caption += _choices(runs)
    return Table(caption, [evidence.titles[name] for name in datasets], pivot(runs, datasets, entry))
