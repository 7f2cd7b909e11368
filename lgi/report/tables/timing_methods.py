"""Which timed method was faster."""

import pandas as pd

from lgi.report.analysis.timing_table import SUBJECT, with_all_columns
from lgi.report.pages.wording import join_with_and
from lgi.report.tables.timings import UNITS, describe, method_name, three_digits, varied


def fastest(rows: pd.DataFrame) -> str:
    """Say which method was fastest, and by how much in the last case. It is empty if no case has two times."""
    rows = with_all_columns(rows)
    done = rows[rows["status"] == "ok"]
    cases = [case.sort_values("seconds") for _, case in done.groupby(SUBJECT, sort=False, dropna=False)]
    if not (cases := [case for case in cases if len(case) > 1]):
        return ""
    wins = pd.Series([method_name(case["method"].iloc[0]) for case in cases]).value_counts()
    first, second, *_ = cases[-1].itertuples()
    (scale, unit), faster = UNITS[first.measure], method_name(first.method)
    lead = (
        f"{faster} takes {three_digits(scale * first.seconds)} {unit.lower().partition(',')[0]} and "
        f"{method_name(second.method)} {three_digits(scale * second.seconds)}, so {faster} is "
        f"{three_digits(second.seconds / first.seconds)} times as fast"
    )
    if first.repeats > 1 and first.upper_quartile >= second.lower_quartile:
        lead += ", which is within the scatter of the repeats"
    if len(cases) == 1:
        return f"{lead}."
    winners = f"{join_with_and([f'{side} in {count}' for side, count in wins.items()])} of the {len(cases)} cases"
    winners = f"{wins.index[0]} in every case" if len(wins) == 1 else winners
    return f"The fastest method is {winners}. With {describe(first, varied(rows))}, {lead}."
