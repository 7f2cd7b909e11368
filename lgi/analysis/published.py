"""Published results, which are shown beside ours and never in their place."""

from functools import cache

import pandas as pd

from lgi.storage.yaml_files import WORKFLOW_ROOT


@cache
def published() -> pd.DataFrame:
    """Read reports/published.csv as text, so that each number keeps its published digits."""
    return pd.read_csv(WORKFLOW_ROOT / "reports" / "published.csv", dtype=str, keep_default_na=False)


def published_under(names: list[str]) -> pd.DataFrame:
    """The published rows that belong to the named models, tables or figures."""
    rows = published()
    return rows[rows["model"].isin(names) | rows["table"].isin(names)]


def paper_figure(dataset: str, model: str) -> str:
    rows = published()
    (mean,) = rows.loc[(rows["source"] == "LGI-PM") & (rows["dataset"] == dataset) & (rows["model"] == model), "mean"]
    return str(mean)
