"""runs.csv: one row for each run that a study asks for, whatever became of it."""

import json
from dataclasses import asdict, fields
from typing import Any

import pandas as pd

from lgi.analysis.selection import mark_chosen
from lgi.errors import InputError
from lgi.records import Result
from lgi.study.experiments import Cell
from lgi.study.plan import Study
from lgi.study.standing import Standing, stand_of_runs

_PROVENANCE = ("device", "backend", "data_hash", "source")
_COLUMNS = [
    *("experiment", "dataset", "model", "k", "variant", "protocol", "seed", "split"),
    *(field.name for field in fields(Result) if field.name != "per_target"),
    *("run_id", *_PROVENANCE, "settings", "choice", "chosen"),
]


def collect_runs(study: Study, *, strict: bool = False) -> pd.DataFrame:
    """A record that cannot be read is a failed row or, if `strict`, an error."""
    standings = stand_of_runs(study)
    unreadable = [each.cause for each in standings.values() if each.state == "failed" and not each.log]
    if strict and unreadable:
        raise InputError("; ".join(unreadable))
    rows = [
        {"experiment": experiment.name, **_row(cell, standings[cell.setup.run_id(seed)])}
        for experiment in study.experiments
        for cell in experiment.cells
        for seed in experiment.seeds
    ]
    columns = dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)])  # the targets come last
    scores = {name: float for name in _COLUMNS if name.endswith(("_score", "_homophily"))}
    runs = pd.DataFrame(rows, columns=list(columns)).astype(
        {"k": "Int64", "best_epoch": "Int64", "choice": str} | scores
    )
    return runs.assign(chosen=mark_chosen(runs))


def _row(cell: Cell, standing: Standing) -> dict[str, Any]:
    setup, seed, record = cell.setup, standing.seed, standing.record
    status = "failed" if standing.state == "failed" else "missing"
    result = asdict(record.result if record else Result(status=status, message=standing.cause, metric=setup.metric))
    per_target = result.pop("per_target")
    return {
        "dataset": setup.dataset,
        "model": setup.model.name,
        "k": setup.settings.k if setup.model.has_k else None,
        "variant": cell.variant,
        "protocol": setup.settings.protocol,
        "seed": seed,
        "split": seed % setup.splits,
        **result,
        **per_target,
        "run_id": setup.run_id(seed),
        **{name: getattr(record, name, "") for name in _PROVENANCE},
        "settings": json.dumps(setup.settings.changed()),
        "choice": cell.choice,
    }
