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
    *(field.name for field in fields(Result)),
    *("run_id", *_PROVENANCE),
]


def collect_runs(study: Study) -> pd.DataFrame:
    rows = [
        {"experiment": experiment.name, **_row(cell, seed)}
        for experiment in study.experiments
        for cell in experiment.cells
        for seed in experiment.seeds
    ]
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"k": "Int64", "best_epoch": "Int64"})


def _row(cell: Cell, seed: int) -> dict[str, Any]:
    setup = cell.setup
    path = setup.record_path(seed)
    record = read_record(path) if path.exists() else None
    return {
        "dataset": setup.dataset,
        "model": setup.model.name,
        "k": setup.settings.k if setup.model.signature else None,
        "variant": cell.variant,
        "protocol": setup.settings.protocol,
        "seed": seed,
        "split": seed % setup.splits,
        **asdict(record.result if record else Result(status="missing")),
        "run_id": setup.run_id(seed),
        **{name: getattr(record, name, "") for name in _PROVENANCE},
    }
