"""timings.csv: one row for each case that was timed, whatever became of it."""

from collections.abc import Iterable
from dataclasses import asdict, fields

import pandas as pd

from lgi.pipeline.timing.cases import PEERS, Case, Timing
from lgi.training.runs.records import source_fingerprint

SUBJECT = ["data", "nodes", "model", "modules", "k", "temperature"]  # what methods are compared on
_COLUMNS = [
    *("timing", "measure", *SUBJECT, "method"),
    *(field.name for field in fields(Timing)),
    *("source", "clock"),
]
_RATIOS = [
    "times_default",
    "speed_up_over_paper",
    "speed_up_over_peer",
    "times_peer",
    "times_least_k",
    "times_fewest_nodes",
]


def tabulate_timings(name: str, timings: Iterable[tuple[Case, Timing]]) -> pd.DataFrame:
    rows = [
        {"timing": name, **asdict(case), **asdict(timing), "source": source_fingerprint()} for case, timing in timings
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def join_timings(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Join the timings' tables, and add the ratios within each timing.

    `times_default` compares with the backend that `auto` picks, with the first network, or with lgi.
    """
    table = with_all_columns(pd.concat(tables or [tabulate_timings("", [])], ignore_index=True)).astype(
        {"nodes": "Int64", "seconds": float, "wall_seconds": float}
    )
    seconds, method = table["seconds"], table["method"]

    def least(rows: pd.Series, alike: list[str], column: str = "seconds") -> pd.Series:
        """For each row, the least value of `column` among the `rows` that agree with it in the columns `alike`."""
        groups = [table[name] for name in ["timing", *alike]]
        return table[column].where(rows).groupby(groups, dropna=False).transform("min")

    default = method.isin(["tree", "triton"]) | (method == table["model"])
    but_k = [*(name for name in SUBJECT if name != "k"), "method"]
    at_least_k = table["k"] == least(table["k"].notna(), but_k, "k")
    but_nodes = [*(name for name in SUBJECT if name != "nodes"), "method"]
    at_fewest = (table["nodes"] == least(table["nodes"].notna(), but_nodes, "nodes")).fillna(False).astype(bool)
    is_peer = method.isin(PEERS) | ((table["measure"] == "feature") & (method != table["model"]))
    default &= ~is_peer
    over_peer = (least(is_peer, SUBJECT) / seconds).where(~is_peer)
    return table.assign(
        times_default=seconds / least(default, SUBJECT),
        speed_up_over_paper=least(method == "paper", SUBJECT) / seconds,
        speed_up_over_peer=over_peer,
        times_peer=1 / over_peer,
        times_least_k=(seconds / least(at_least_k, but_k)).where(~at_least_k),
        times_fewest_nodes=(seconds / least(at_fewest, but_nodes)).where(~at_fewest),
    )


def with_all_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Add the columns that a table from an earlier version of lgi lacks."""
    whole = table.reindex(columns=list(dict.fromkeys([*_COLUMNS, *_RATIOS, *table])))
    return whole.astype({"clock": object}).fillna({"clock": Case.clock})
