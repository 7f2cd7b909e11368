"""What a runtime table needs for the benchmark's features, each of which has peers of its own."""

import pandas as pd

from lgi.pipeline.timing.features.catalogue import FEATURES
from lgi.pipeline.timing.features.entries import OURS


def with_every_method(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each case a row for each method, with lgi first. A method that is not its peer has a dash as its status."""
    methods = pd.DataFrame({"method": sorted(rows["method"].unique(), key=lambda method: method != OURS)})
    cases = rows[["timing", "measure", "data", "nodes", "model", "source", "clock"]].drop_duplicates(["data", "nodes"])
    whole = cases.merge(methods, how="cross").merge(rows.drop(columns=["k", "modules"]), how="left")
    return whole.reindex(columns=rows.columns).fillna({"status": "–", "message": ""})


def explain_features(rows: pd.DataFrame) -> list[str]:
    names = rows.loc[rows["measure"] == "feature", "data"].unique()
    return [f"“{name}” is {FEATURES[name].description}." for name in names if name in FEATURES]
