"""Runtime tables: cases down, methods across."""

from typing import Any

import numpy as np
import pandas as pd

from lgi.analysis.timing_table import SUBJECT
from lgi.report.blocks import OTHER_CODE, Entry, Row, Table

# What a time in seconds is multiplied by, and what it then is.
UNITS = {
    "sampling": (1000, "Milliseconds per graph"),
    "epoch": (100, "Seconds per 100 epochs"),
    "network": (1000, "Milliseconds per epoch, with its evaluation,"),
}
METHODS_EXPLAINED = (
    "tree, triton, dense and keops are lgi's exact samplers. The others are peers. textbook selects in dense torch "
    "from matrix products, without gradient, and trains with PyG's GCNConv. paper does so with all N × N distances "
    "under autograd, as the paper's dense baseline does. keops-knn and ckdtree find nearest neighbours with no noise, "
    "the second in Euclidean space only, and so solve an easier problem. Each timing had the machine to itself, in a "
    "process of its own, after a warm-up that took any compilation."
)
_PHRASES = {"nodes": "{:,.0f} nodes", "modules": "modules = {}", "k": "k = {}", "temperature": "T = {:g}"}


def describe(row: Any, columns: list[str]) -> str:
    values = {column: getattr(row, column) for column in columns}
    return ", ".join(_PHRASES.get(column, "{}").format(value) for column, value in values.items() if pd.notna(value))


def varied(rows: pd.DataFrame) -> list[str]:
    return [column for column in SUBJECT if rows[column].nunique(dropna=False) > 1]


def timing_table(rows: pd.DataFrame, code: str) -> Table:
    first, methods, shown = next(rows.itertuples()), list(rows["method"].unique()), varied(rows) or ["data"]
    scale, unit = UNITS[first.measure]
    default = first.model if first.measure == "network" else "triton" if "triton" in methods else "tree"
    table: dict[str, list[Entry]] = {}
    for row in rows.itertuples():
        table.setdefault(describe(row, shown), []).append(_entry(row, scale, default))
    generated = rows["data"].isin(["clustered", "isotropic"]).all()
    unused = {"epoch": [], "network": SUBJECT}.get(first.measure, ["modules", *["model"] * bool(generated)])
    signature = f", in {first.model.rpartition('-')[2]}" if generated and "model" not in shown else ""
    shared = describe(first, [column for column in SUBJECT if column not in (*shown, *unused)])
    machines = ", ".join(rows["machine"].dropna().unique()) or "this machine"
    caption = (
        f"{unit} on {machines}{': ' * bool(shared)}{shared}{signature}. The median of the repeats, over their "
        "quartiles and the peak memory, which on a CPU is the whole process's."
    )
    footnotes = [f"{OTHER_CODE} Timed with other code than the present version."] * bool((rows["source"] != code).any())
    columns = [method + OTHER_CODE * len(footnotes) for method in methods]
    return Table(caption, columns, [Row(*pair) for pair in table.items()], "Case", footnotes)


def _entry(row: Any, scale: float, default: str) -> Entry:
    if row.status != "ok":
        return Entry(row.status, row.message, incomplete=row.status == "failed")
    quartiles = f"{_short(scale * row.lower_quartile)}–{_short(scale * row.upper_quartile)}"
    notes = [f"{quartiles} · {row.peak_mb:,.0f} MB"]
    if pd.notna(row.times_default) and row.method != default:
        notes.append(f"{_short(row.times_default)}× {default}'s time")
    if pd.notna(row.speed_up_over_paper) and row.method != "paper":
        notes.append(f"{_short(row.speed_up_over_paper)}× paper's speed")
    return Entry(_short(scale * row.seconds), "\n".join(notes))


def _short(number: float) -> str:
    return np.format_float_positional(number, precision=3, fractional=False, trim="-")
