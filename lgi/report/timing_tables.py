"""Runtime tables: cases down, methods across."""

from typing import Any

import numpy as np
import pandas as pd

from lgi.analysis.timing_table import SUBJECT, with_all_columns
from lgi.benchmark.cases import PRESENT
from lgi.report.blocks import OTHER_CODE, Entry, Row, Table

# What a time in seconds is multiplied by, and what it then is.
UNITS = {
    "sampling": (1000, "Milliseconds per graph"),
    "epoch": (100, "Seconds per 100 epochs"),
    "network": (1000, "Milliseconds per epoch, with its evaluation,"),
    "run": (1, "Seconds per run, from reading its data to writing its record,"),
    "study": (1, "Seconds from the command to the report, in an empty folder,"),
}
METHODS_EXPLAINED = (
    "tree, triton, dense and keops are lgi's exact samplers. The others are peers. textbook selects in dense torch "
    "from matrix products, without gradient, and trains with PyG's GCNConv. paper does so with all N × N distances "
    "under autograd, as the paper's dense baseline does. keops-knn and ckdtree find nearest neighbours with no noise, "
    "the second in Euclidean space only, and so solve an easier problem. Each timing had the machine to itself, in a "
    "process of its own, after a warm-up that took any compilation."
)
_UNSAID = {"epoch": [], "network": SUBJECT, "run": ["modules", "k"], "study": SUBJECT}
_SKLEARN = "sklearn is scikit-learn's brute-force search for Euclidean nearest neighbours, with no noise."
_PHRASES = {"nodes": "{:,.0f} nodes", "modules": "modules = {}", "k": "k = {}", "temperature": "T = {:g}"}


def describe(row: Any, columns: list[str]) -> str:
    values = {column: getattr(row, column) for column in columns}
    return ", ".join(_PHRASES.get(column, "{}").format(value) for column, value in values.items() if pd.notna(value))


def varied(rows: pd.DataFrame) -> list[str]:
    """A run's k and modules follow from its dataset and model."""
    columns = ["data", "model"] if (rows["measure"] == "run").any() else SUBJECT
    return [column for column in columns if rows[column].nunique(dropna=False) > 1]


def timing_table(rows: pd.DataFrame, code: str) -> Table:
    rows = with_all_columns(rows)
    first, methods, shown = next(rows.itertuples()), list(rows["method"].unique()), varied(rows) or ["data"]
    scale, unit = UNITS[first.measure]
    earlier = next((revision for revision in rows["revision"] if revision != PRESENT), None)
    default = first.model if first.measure == "network" else "triton" if "triton" in methods else "tree"
    table: dict[str, list[Entry]] = {}
    for row in rows.itertuples():
        table.setdefault(describe(row, shown), []).append(_entry(row, scale, default, earlier))
    generated = rows["data"].isin(["clustered", "isotropic", "sketch"]).all()
    unused = _UNSAID.get(first.measure, ["modules", *["model"] * bool(generated)])
    signature = f", in {first.model.rpartition('-')[2]}" if generated and "model" not in shown else ""
    shared = describe(first, [column for column in SUBJECT if column not in (*shown, *unused)])
    machines = ", ".join(rows["machine"].dropna().unique()) or "this machine"
    whose = "that of the largest process" if first.measure == "study" else "the whole process's"
    caption = (
        f"{unit} on {machines}{', as CPU time' * (first.clock == 'cpu')}{': ' * bool(shared)}{shared}{signature}. "
        f"The median of the repeats, over their quartiles and the peak memory, which on a CPU is {whose}."
    )
    footnotes = [f"{OTHER_CODE} Timed with other code than the present version."] * bool((rows["source"] != code).any())
    sides = dict.fromkeys(zip(rows["method"], rows["revision"], strict=True))
    columns = [
        method + f" at {revision}" * (revision != PRESENT) + OTHER_CODE * len(footnotes) for method, revision in sides
    ]
    footnotes += [_SKLEARN] * ("sklearn" in methods)
    return Table(caption, columns, [Row(*pair) for pair in table.items()], "Case", footnotes)


def _entry(row: Any, scale: float, default: str, earlier: str | None) -> Entry:
    if row.status != "ok":
        return Entry(row.status, row.message, incomplete=row.status == "failed")
    quartiles = f"{three_digits(scale * row.lower_quartile)}–{three_digits(scale * row.upper_quartile)}"
    notes = [f"{'one repeat' if row.repeats == 1 else quartiles} · {row.peak_mb:,.0f} MB"]
    if row.measure == "run" and row.epochs > 1:
        notes.append(f"{three_digits(1000 * row.seconds / row.epochs)} ms for each of {row.epochs:,.0f} epochs")
    if pd.notna(row.speed_up_over_revision):
        notes.append(f"{three_digits(row.speed_up_over_revision)}× {earlier}'s speed")
    if row.measure == "study":
        ratio = row.wall_speed_up_over_revision
        speed_up = f", {three_digits(ratio)}× {earlier}'s speed" if pd.notna(ratio) else ""
        notes.append(f"{three_digits(row.wall_seconds)} s of wall time{speed_up}")
    if pd.notna(row.times_default) and row.method != default and row.revision == PRESENT:
        notes.append(f"{three_digits(row.times_default)}× {default}'s time")
    if pd.notna(row.speed_up_over_paper) and row.method != "paper":
        notes.append(f"{three_digits(row.speed_up_over_paper)}× paper's speed")
    return Entry(three_digits(scale * row.seconds), "\n".join(notes))


def three_digits(number: float) -> str:
    return np.format_float_positional(number, precision=3, fractional=False, trim="-")
