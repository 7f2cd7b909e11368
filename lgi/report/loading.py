"""A study's table of runs, for users' own analyses."""

from os import PathLike
from pathlib import Path

import pandas as pd

from lgi.errors import InputError, unknown
from lgi.files import RESULTS
from lgi.report.analysis.spreadsheet import read_csv


def load_study(name: str | PathLike[str], directory: str | PathLike[str] = ".") -> pd.DataFrame:
    """Read a study's `runs.csv`, which has one row for each run of each experiment.

    Args:
        name: The study's name, or its file.
        directory: The folder in which it ran.
    """
    results, path = Path(directory).expanduser() / RESULTS, Path(name)
    name = path.stem if path.suffix.lower() in (".yaml", ".yml") else path.name
    if (table := results / name / "runs.csv").is_file():
        return read_csv(table)
    if others := [each.parent.name for each in results.glob("*/runs.csv")]:
        raise InputError(f"there is no {table}: {unknown('study', name, others)}")
    raise InputError(f"there is no {table}; `lgi run` writes it, and `lgi report` does so from the runs so far")
