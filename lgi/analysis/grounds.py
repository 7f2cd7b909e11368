"""The runs, timings and datasets on which one claim is judged."""

from typing import NamedTuple

import pandas as pd

from lgi.analysis.evidence import Evidence
from lgi.analysis.pairing import with_model_parts
from lgi.analysis.selection import chosen
from lgi.datasets.catalogue import Dataset

_HETEROPHILIC_BELOW = 0.5


class Grounds(NamedTuple):
    runs: pd.DataFrame  # those that stand for their cells
    candidates: pd.DataFrame  # with those that lost a choice too
    timings: pd.DataFrame
    datasets: dict[str, Dataset]
    heterophilic: dict[str, float]  # each such dataset's homophily

    @property
    def latent(self) -> pd.DataFrame:
        return self.runs[self.runs["signature"] != ""]

    def of(self, model: str) -> pd.DataFrame:
        return self.runs[self.runs["model"] == model]


def grounds_of(evidence: Evidence, key: str) -> Grounds:
    """The experiments or timings that the study names under one key of `claims`."""
    names = evidence.study.claims.get(key, [])
    runs = with_model_parts(evidence.runs[evidence.runs["experiment"].isin(names)])
    homophily = {name: facts["homophily"] for name, facts in evidence.facts.items() if facts["homophily"] is not None}
    return Grounds(
        chosen(runs),
        runs,
        evidence.timings[evidence.timings["timing"].isin(names)],
        evidence.study.datasets,
        {name: value for name, value in homophily.items() if value < _HETEROPHILIC_BELOW},
    )
