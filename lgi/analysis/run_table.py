"""runs.csv: one row for each run that a study asks for, whatever became of it."""

from dataclasses import asdict, fields
from typing import Any

import pandas as pd

from lgi.records import Result, read_record
from lgi.study.experiments import Cell
from lgi.study.plan import Study

_PROVENANCE = ("device", "backend", "data_hash", "source")
_COLUMNS = [
    *("experiment", "dataset", "model", "k", "variant", "protocol", "seed", "split"),
    *(field.name for field in fields(Result) if field.name != "per_target"),
    *("run_id", *_PROVENANCE),
]


def collect_runs(study: Study) -> pd.DataFrame:
    rows = [
        {"experiment": experiment.name, **_row(cell, seed)}
        for experiment in study.experiments
        for cell in experiment.cells
        for seed in experiment.seeds
    ]
    columns = dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)])  # the targets come last
    return pd.DataFrame(rows, columns=list(columns)).astype({"k": "Int64", "best_epoch": "Int64"})


def _row(cell: Cell, seed: int) -> dict[str, Any]:
    setup = cell.setup
    path = setup.record_path(seed)
    record = read_record(path) if path.exists() else None
    result = asdict(record.result if record else Result(status="missing", metric=setup.metric))
    per_target = result.pop("per_target")
    return {
        "dataset": setup.dataset,
        "model": setup.model.name,
        "k": setup.settings.k if setup.model.signature else None,
        "variant": cell.variant,
        "protocol": setup.settings.protocol,
        "seed": seed,
        "split": seed % setup.splits,
        **result,
        **per_target,
        "run_id": setup.run_id(seed),
        **{name: getattr(record, name, "") for name in _PROVENANCE},
    }
