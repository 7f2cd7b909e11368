"""Paper-style tables: models down, datasets across."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

_MARKED_PLACES = 3
_METRICS = {"accuracy": "accuracy in %", "roc_auc": "ROC AUC in %", "r2": "R² over the targets"}


@dataclass(frozen=True)
class Entry:
    text: str
    note: str = ""
    place: int | None = None  # 1 to 3 among the best of its column
    incomplete: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    columns: list[str]
    rows: dict[str, list[Entry]]
    corner: str = "Model"


def label_cells(cells: pd.DataFrame) -> pd.Series:
    """A name for each row's model, with whatever settings its experiment sweeps."""
    sweeps_k = cells.groupby(["dataset", "model"])["k"].nunique().max() > 1

    def label(cell: Any) -> str:
        k = f"k={int(cell.k)}" if sweeps_k and pd.notna(cell.k) else ""
        return ", ".join(filter(None, [cell.model, k, cell.variant]))

    return pd.Series([label(cell) for cell in cells.itertuples()], index=cells.index)


def score_table(cells: pd.DataFrame, titles: dict[str, str], facts: dict[str, dict[str, Any]]) -> Table:
    def entry(cell: Any) -> Entry:
        note = f"{cell.ok} of {cell.runs} runs" + (f", k = {int(cell.k)}" if pd.notna(cell.k) else "")
        spell = (lambda score: f"{score:.3f}") if cell.metric == "r2" else _percent
        text = f"{spell(cell.test_score)} ± {spell(cell.test_score_std)}" if cell.ok else "no result"
        return Entry(text, note, int(cell.rank) if cell.rank <= _MARKED_PLACES else None, cell.ok < cell.runs)

    metrics = dict(zip(cells["dataset"], cells["metric"].map(_METRICS), strict=True))
    if len(set(metrics.values())) > 1:
        titles = {name: f"{titles[name]}\n{metric}" for name, metric in metrics.items()}
    caption = (
        f"Test {' or '.join(dict.fromkeys(metrics.values()))}, mean ± standard deviation, at the epoch chosen on "
        "validation. The three highest means of each column are marked; a mark is not a test of significance."
    )
    table = _pivot(caption, cells, [entry(cell) for cell in cells.itertuples()], titles)
    references = {
        "Largest class": [
            _largest_class(facts[name]) if metric == _METRICS["accuracy"] else None for name, metric in metrics.items()
        ],
        "Pressure-only ceiling (estimate)": [facts[name].get("ceiling") for name in metrics],
    }
    for label, shares in references.items():
        if any(shares):
            table.rows[label] = [Entry(_percent(share) if share else "–") for share in shares]
    return table


def _percent(share: float) -> str:
    return f"{100 * share:.2f}"


def _largest_class(facts: dict[str, Any]) -> float:
    return max(facts["class_sizes"].values()) / sum(facts["class_sizes"].values())


def target_table(cells: pd.DataFrame, title: str) -> Table:
    """For one regression dataset: targets down, models across."""
    prefix, rows = "test_mae ", {}
    for column in cells.dropna(axis=1, how="all").filter(regex=f"^{prefix}.*]$"):
        target = column.removeprefix(prefix)
        figures = zip(cells[column], cells[f"{column}_std"], cells[f"test_r2 {target}"], strict=True)
        rows[target] = [
            Entry(f"{mae:.4g} ± {spread:.2g}", f"R² {r2:.3f}") if pd.notna(mae) else Entry("–")
            for mae, spread, r2 in figures
        ]
    return Table(
        f"{title}: each target's mean absolute error on the test molecules, in its unit.",
        list(label_cells(cells)),
        rows,
        "Target",
    )


def homophily_table(cells: pd.DataFrame, titles: dict[str, str], input_homophily: dict[str, float | None]) -> Table:
    def entry(cell: Any) -> Entry:
        if not cell.ok:
            return Entry("no result", incomplete=True)
        if pd.isna(cell.latent_homophily):
            return Entry("–")
        note = f"test nodes {cell.test_latent_homophily:.2f} · last epoch {cell.last_latent_homophily:.2f}"
        return Entry(f"{cell.latent_homophily:.2f} ± {cell.latent_homophily_std:.2f}", note, None, cell.ok < cell.runs)

    caption = (
        "Latent homophily: the share of drawn edges that join nodes of one class, at the chosen epoch. Over all nodes "
        "it also rewards memorising the training labels; over the test nodes' edges it does not."
    )
    table = _pivot(caption, cells, [entry(cell) for cell in cells.itertuples()], titles)
    given = [input_homophily[name] for name in cells["dataset"].unique()]
    if all(value is None for value in given):
        return table
    inputs = [Entry("no graph" if value is None else f"{value:.2f}") for value in given]
    return Table(caption, table.columns, {"Input graph": inputs, **table.rows})


def _pivot(caption: str, cells: pd.DataFrame, entries: list[Entry], titles: dict[str, str]) -> Table:
    labels, datasets = label_cells(cells), list(cells["dataset"].unique())
    found = dict(zip(zip(labels, cells["dataset"], strict=True), entries, strict=True))
    rows = {label: [found.get((label, dataset), Entry("–")) for dataset in datasets] for label in labels}
    return Table(caption, [titles[dataset] for dataset in datasets], rows)
