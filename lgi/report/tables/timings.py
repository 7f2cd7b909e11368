"""Runtime tables: cases down, methods across."""

import shlex
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lgi.files import RESULTS
from lgi.pipeline.study.plan import Study
from lgi.report.analysis.timing_table import SUBJECT, with_all_columns
from lgi.report.pages.blocks import ABSENT, OTHER_CODE, Entry, Row, Table
from lgi.report.tables.cells import six_digits
from lgi.report.tables.feature_timings import explain_features, with_every_method

# What a time in seconds is multiplied by, and what it then is.
UNITS = {
    "sampling": (1000, "Milliseconds per graph"),
    "epoch": (100, "Seconds per 100 epochs"),
    "network": (1000, "Milliseconds per epoch, with its evaluation,"),
    "feature": (1000, "Milliseconds per call"),
}
_NOT_IN_CAPTION = {"epoch": [], "network": SUBJECT, "feature": SUBJECT}
_PHRASES = {"nodes": "{:,.0f} nodes", "modules": "modules = {}", "k": "k = {}", "temperature": "T = {:g}"}
_METHODS = {
    "tree": "is lgi's sampler for a CPU. It searches a tree of the points, and so visits few of the pairs of nodes.",
    "triton": "is lgi's sampler for a GPU. It searches a tree of the points in Triton kernels.",
    "dense": "is lgi's sampler in plain torch. It computes the distance of every pair of nodes.",
    "keops": "is lgi's sampler on KeOps. It visits every pair of nodes, but does not store their distances.",
    "textbook": "is a baseline in plain torch. It computes all distances from matrix products, without a gradient, and "
    "trains with PyG's GCNConv.",
    "paper": "is ours and was timed here, so it is no published time. It keeps all N × N distances under autograd, as "
    "the paper's baseline does. Study files call it paper.",
    "keops-knn": "is KeOps's search for nearest neighbours. It draws nothing at random, which is an easier problem.",
    "ckdtree": "is SciPy's k-d tree. It finds Euclidean nearest neighbours and draws nothing at random, which is an "
    "easier problem.",
    "sklearn": "is scikit-learn's brute-force search. It finds Euclidean nearest neighbours and draws nothing at "
    "random, which is an easier problem.",
}


def method_name(method: str) -> str:
    """Name a method for a reader, who would take “paper” for a published time."""
    return "dense baseline" if method == "paper" else method


def describe(row: Any, columns: list[str]) -> str:
    values = {column: getattr(row, column) for column in columns}
    if "method" in values:
        values["method"] = method_name(values["method"])
    return ", ".join(_PHRASES.get(column, "{}").format(value) for column, value in values.items() if pd.notna(value))


def varied(rows: pd.DataFrame) -> list[str]:
    """List the columns that differ between the cases."""
    return [column for column in SUBJECT if rows[column].nunique(dropna=False) > 1]


def timing_command(study: Study, target: str = "") -> str:
    """Spell the command that measures the timings of a named table, or else all of a study's."""
    return shlex.join(["lgi", "run", study.reference, target or f"{RESULTS}/{study.name}/timings.csv"])


def timing_table(rows: pd.DataFrame, code: str, command: str = "") -> Table:
    """Tabulate timings. Those of other code than `code` are marked, and each cell's panel gives `command`."""
    rows = with_all_columns(rows)
    first, methods, shown = next(rows.itertuples()), list(rows["method"].unique()), varied(rows) or ["data"]
    scale, unit = UNITS[first.measure]
    default = first.model if first.measure == "network" else "triton" if "triton" in methods else "tree"
    if first.measure == "feature":
        rows, default = with_every_method(rows), first.model
        methods = list(rows["method"].unique())
    entries: dict[str, list[Entry]] = {}
    for row in rows.itertuples():
        entry = replace(_entry(row, scale, default), facts=_facts(row), command=command)
        entries.setdefault(describe(row, shown), []).append(entry)
    generated = rows["data"].isin(["clustered", "isotropic", "sketch"]).all()
    unused = _NOT_IN_CAPTION.get(first.measure, ["modules", "model"] if generated else ["modules"])
    signature = f", in {first.model.rpartition('-')[2]}" if generated and "model" not in shown else ""
    shared = describe(first, [column for column in SUBJECT if column not in (*shown, *unused)])
    if generated and "data" not in shown:
        shared = shared.replace(first.data, f"generated points ({first.data})", 1)
    machines = ", ".join(rows["machine"].dropna().unique()) or "this machine"
    heading = f"{unit} on {machines}"
    if first.clock == "cpu":
        heading += ", as CPU time"
    if shared:
        heading += f": {shared}"
    caption = (
        f"{heading}{signature}. "
        "Lower is faster. Each cell gives the median of the repeats, and under it their quartiles and the peak memory. "
        "On a CPU, that memory is the whole process's."
    )
    columns = list(map(method_name, methods))
    footnotes = [f"“{method_name(method)}” {_METHODS[method]}" for method in methods if method in _METHODS]
    if (rows["source"] != code).any():
        columns = [column + OTHER_CODE for column in columns]
        footnotes.append(f"{OTHER_CODE} Timed with other code than the present version.")
    footnotes += explain_features(rows)
    return Table(caption, columns, [Row(*pair) for pair in entries.items()], "Case", footnotes)


def _entry(row: Any, scale: float, default: str) -> Entry:
    if row.status != "ok":
        return Entry(row.status, row.message, incomplete=row.status == "failed", tone=ABSENT)
    quartiles = f"{three_digits(scale * row.lower_quartile)}–{three_digits(scale * row.upper_quartile)}"
    notes = [f"{'one repeat' if row.repeats == 1 else quartiles} · {row.peak_mb:,.0f} MB"]
    if row.measure == "feature" and pd.notna(row.times_fewest_nodes):
        notes.append(f"{three_digits(row.times_fewest_nodes)}× its time on the fewest nodes")
    if pd.notna(row.times_default) and row.method != default:
        notes.append(f"{three_digits(row.times_default)}× {default}'s time")
    if pd.notna(row.speed_up_over_paper) and row.method != "paper":
        notes.append(f"{three_digits(row.speed_up_over_paper)}× dense baseline's speed")
    numbers = {"lower quartile": scale * row.lower_quartile, "upper quartile": scale * row.upper_quartile}
    numbers["peak MB"] = row.peak_mb
    return Entry(three_digits(scale * row.seconds), "\n".join(notes), numbers=six_digits(numbers))


def _facts(row: Any) -> tuple[tuple[str, str], ...]:
    """List what is known of one timed case, for its panel."""
    scale, unit = UNITS[row.measure]
    facts = {"Timing": row.timing, "Status": f"{row.status} {row.message}", "Data": describe(row, ["data", "nodes"])}
    if row.measure == "network":
        facts["Model"] = row.method
    elif row.measure == "feature":
        facts["Method"] = row.method
    else:
        facts["Model"] = describe(row, ["model", *(["modules"] if row.measure == "epoch" else []), "k", "temperature"])
        facts["Method"] = f"“{method_name(row.method)}” {_METHODS.get(row.method, '')}"
    if row.status == "ok":
        facts |= {
            "Unit": f"{unit.rstrip(',')}, as {'CPU' if row.clock == 'cpu' else 'wall'} time",
            "Median": three_digits(scale * row.seconds),
            "Quartiles": " to ".join(three_digits(scale * each) for each in (row.lower_quartile, row.upper_quartile)),
            "Repeats": f"{row.repeats:,.0f}",
            "Warm-up, not counted": f"{row.warm_up_seconds:.2f} s",
            "Peak memory": f"{row.peak_mb:,.0f} MB",
            "Machine": row.machine,
        }
    return tuple((facts | {"Code": row.source}).items())


def three_digits(number: float) -> str:
    return np.format_float_positional(number, precision=3, fractional=False, trim="-")
