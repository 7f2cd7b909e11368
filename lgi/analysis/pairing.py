"""From rows of the run table to pairs of scores on the same folds."""

import json

import pandas as pd

from lgi.analysis.selection import best_within_folds
from lgi.analysis.statistics import Pairs, overlap_of
from lgi.models import built_in_model, parse_model

_FOLD = ["dataset", "protocol", "seed"]


def with_model_parts(runs: pd.DataFrame) -> pd.DataFrame:
    """Adds `signature`, `star`, `family` (the name without the signature), `modules`, and `plain_dim`."""
    # A user's model has none of these parts, and so counts as the MLP does.
    models = {name: built_in_model(name) or parse_model("MLP") for name in runs["model"].unique()}
    settings = {text: json.loads(text) for text in runs["settings"].unique()}
    return runs.assign(
        signature=runs["model"].map({name: model.signature or "" for name, model in models.items()}).astype(str),
        star=runs["model"].map({name: model.star for name, model in models.items()}).astype(bool),
        family=runs["model"].map({name: name.replace(f"-{model.signature}", "") for name, model in models.items()}),
        modules=runs["settings"].map({text: given.get("modules", 1) for text, given in settings.items()}),
        plain_dim=runs["settings"].map({text: "dim" not in given for text, given in settings.items()}).astype(bool),
    )


def pair_up(first: pd.DataFrame, second: pd.DataFrame, on: list[str], column: str = "test_score") -> dict[str, Pairs]:
    """By dataset. Rows that agree in `on` are paired on each fold, and the pairs of a fold are averaged."""
    sides = [side[side["status"] == "ok"].dropna(subset=column) for side in (first, second)]
    joined = sides[0].merge(sides[1], on=[*_FOLD, *on], suffixes=("", "_other"))
    return by_dataset(joined.assign(first=joined[column], second=joined[f"{column}_other"]))


def pair_the_best(
    first: pd.DataFrame, second: pd.DataFrame, on: list[str], column: str = "test_score"
) -> dict[str, Pairs]:
    return pair_up(best_within_folds(first, on), best_within_folds(second, on), on, column)


def by_dataset(rows: pd.DataFrame) -> dict[str, Pairs]:
    """From the columns `first` and `second`. Of a dataset's protocols only the first is used."""
    found = {}
    for name, own in rows.groupby("dataset", sort=False):
        protocol = own["protocol"].iloc[0]
        own = own[own["protocol"] == protocol]
        splits = own["split"].nunique()
        # Seeds that share a fold are not new evidence about the data.
        folds = own.groupby("split" if splits > 1 else "seed")[["first", "second"]].mean()
        found[name] = Pairs(
            folds["first"].to_numpy(float), folds["second"].to_numpy(float), overlap_of(protocol, splits)
        )
    return found
