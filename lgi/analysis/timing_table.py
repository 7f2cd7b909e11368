"""timings.csv: one row for each case that was timed, whatever became of it."""

from collections.abc import Iterable
from dataclasses import asdict, fields

import pandas as pd

from lgi.benchmark.cases import Case, Timing
from lgi.records import source_fingerprint

SUBJECT = ["data", "nodes", "model", "modules", "k", "temperature"]  # what methods are compared on
_COLUMNS = ["timing", "measure", *SUBJECT, "method", *(field.name for field in fields(Timing)), "source"]


def tabulate_timings(name: str, timings: Iterable[tuple[Case, Timing]]) -> pd.DataFrame:
    rows = [
        {"timing": name, **asdict(case), **asdict(timing), "source": source_fingerprint()} for case, timing in timings
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def join_timings(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Adds each time over that of the default backend or the first network, and the speed-up over `paper`."""
    table = pd.concat(tables or [tabulate_timings("", [])], ignore_index=True).astype(
        {"nodes": "Int64", "seconds": float}
    )
    compared = [table[column] for column in ["timing", *SUBJECT]]

    def seconds_of(rows: pd.Series) -> pd.Series:
        return table["seconds"].where(rows).groupby(compared, dropna=False).transform("max")

    method = table["method"]
    relative = table["seconds"] / seconds_of(method.isin(["tree", "triton"]) | (method == table["model"]))
    speed_up = seconds_of(method == "paper") / table["seconds"]
    return table.assign(times_default=relative, speed_up_over_paper=speed_up)
