"""The paper's eight claims, each as checks on the runs or timings that a study names for it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from lgi.analysis.comparisons import check_of
from lgi.analysis.evidence import Evidence
from lgi.analysis.pairing import by_dataset, pair_the_best, pair_up, with_model_parts
from lgi.analysis.published import paper_figure
from lgi.analysis.selection import chosen
from lgi.analysis.statistics import Pairs
from lgi.analysis.verdicts import Check, Judgement, judge

_HETEROPHILIC_BELOW = 0.5
_FEWEST_MODELS_TO_CORRELATE = 4


class Grounds(NamedTuple):
    runs: pd.DataFrame
    timings: pd.DataFrame
    heterophilic: dict[str, float]  # each such dataset's homophily

    @property
    def latent(self) -> pd.DataFrame:
        return self.runs[self.runs["signature"] != ""]

    def of(self, model: str) -> pd.DataFrame:
        return self.runs[self.runs["model"] == model]


def judge_claims(evidence: Evidence) -> list[Judgement]:
    runs, timings, study = with_model_parts(chosen(evidence.runs)), evidence.timings, evidence.study
    homophily = {name: facts["homophily"] for name, facts in evidence.facts.items() if facts["homophily"] is not None}
    heterophilic = {name: value for name, value in homophily.items() if value < _HETEROPHILIC_BELOW}
    claims = {}
    for key, (statement, checks) in CLAIMS.items() if study.claims else ():
        names = study.claims.get(key, [])
        own = runs[runs["experiment"].isin(names)].drop_duplicates("run_id")
        claims[statement] = checks(Grounds(own, timings[timings["timing"].isin(names)], heterophilic))
    for statement, comparisons in study.comparisons.items():
        claims[statement] = [check_of(each, evidence.runs) for each in comparisons]
    return judge(claims, {name for name, dataset in study.datasets.items() if dataset.stand_in})


def _quoted(dataset: str, first: str, second: str) -> str:
    return f"{paper_figure(dataset, first)} against {paper_figure(dataset, second)}"


def _products(grounds: Grounds) -> list[Check]:
    runs = grounds.latent
    is_product = runs["signature"].str.len() > 1
    pairs = pair_the_best(runs[is_product], runs[~is_product], ["family"])
    paper = f"On CS, {_quoted('cs', 'GCN-dDGM-EHHSS', 'GCN-dDGM-E')}"
    return [Check("The best product against the best single space", pairs, paper)]


def _hyperbolic(grounds: Grounds) -> list[Check]:
    runs = grounds.latent[grounds.latent["plain_dim"]]
    hyperbolic, euclidean = (runs[runs["signature"] == kind] for kind in "HE")
    return [Check("H against E", pair_the_best(hyperbolic, euclidean, ["family"]))]


def _heterophily(grounds: Grounds) -> list[Check]:
    runs = grounds.latent[grounds.latent["dataset"].isin(list(grounds.heterophilic))]
    in_both = runs[runs.groupby(["dataset", "signature"])["star"].transform("nunique") == 2]
    modules = pair_the_best(in_both[in_both["star"]], in_both[~in_both["star"]], [])
    squirrel = runs[runs["star"] & (runs["dataset"] == "squirrel")]
    return [Check("dDGM* against dDGM", modules)] + [
        Check(
            f"On Squirrel, the best dDGM* against the {rival}",
            pair_the_best(squirrel, grounds.of(rival), []),
            _quoted("squirrel", "best GCN-dDGM*", rival),
        )
        for rival in ("MLP", "GCN")
    ]


def _homophily(grounds: Grounds) -> list[Check]:
    runs = grounds.latent[grounds.latent["dataset"].isin(list(grounds.heterophilic))]
    runs = runs[runs["status"] == "ok"].dropna(subset="test_latent_homophily")
    starred = runs[runs["star"]]
    given = starred["dataset"].map(grounds.heterophilic)
    gains = by_dataset(starred.assign(first=starred["test_latent_homophily"], second=given))
    low, high = (paper_figure("texas", f"{end} GCN-dDGM*") for end in ("lowest", "highest"))
    paper = f"On Texas, {low} to {high} over all nodes, against {paper_figure('texas', 'input graph')}"

    keys, measures = ["dataset", "protocol", "seed", "split"], ["test_latent_homophily", "test_score"]
    correlations = [
        (*key, np.corrcoef(fold[measures].to_numpy(dtype=float).T)[0, 1], 0.0)
        for key, fold in runs.groupby(keys, sort=False)
        if len(fold) >= _FEWEST_MODELS_TO_CORRELATE and fold[measures].nunique().min() > 1
    ]
    trend = by_dataset(pd.DataFrame(correlations, columns=[*keys, "first", "second"]))
    return [
        Check("Homophily of the test nodes' latent edges against the input graph's", gains, paper, "plain"),
        Check("Its correlation with accuracy over a fold's models, against none", trend, unit="plain", margin=0.1),
    ]


def _modules(grounds: Grounds) -> list[Check]:
    runs = grounds.latent[grounds.latent["dataset"] != "pubmed"]
    pairs = pair_the_best(runs[runs["modules"] > 1], runs[runs["modules"] == 1], ["model"])
    return [Check("Several modules against one, except on PubMed", pairs, denies=True)]


def _symbolic(grounds: Grounds) -> list[Check]:
    keys = ["data", "model", "modules", "k"]
    timed = grounds.timings[(grounds.timings["status"] == "ok") & (grounds.timings["measure"] == "epoch")]
    logs = timed.assign(log=np.log(timed["seconds"].astype(float)))
    both = logs[logs["method"] == "paper"].merge(logs[logs["method"] == "keops"], on=keys, suffixes=("_paper", ""))
    cases = both.assign(gain=both["log_paper"] - both["log"]).groupby(keys, as_index=False)[["gain", "log"]].mean()
    # CiteSeer has more nodes than Cora, and of the models the longer name has more components.
    sizes = cases["data"].map({"cora": 1, "citeseer": 2})
    cases = cases.assign(data=sizes, model=cases["model"].map(len)).dropna(subset="data")

    def extremes(key: str, column: str) -> tuple[np.ndarray, np.ndarray]:
        """At the largest and the smallest value of `key`, all else being equal."""
        groups = cases.sort_values(key).groupby([other for other in keys if other != key])[column]
        varies = groups.size() > 1
        return groups.last()[varies].to_numpy(), groups.first()[varies].to_numpy()

    def check(title: str, sides: tuple[np.ndarray, np.ndarray], *, denies: bool = False) -> Check:
        pairs = {"timings": Pairs(*sides)} if len(sides[0]) else {}
        return Check(title, pairs, unit="times", margin=np.log(1.25 if denies else 1.1), denies=denies)

    gains = cases["gain"].to_numpy()
    return [
        check("The speed of keops against the dense baseline's", (gains, np.zeros_like(gains))),
        check("That gain with the most modules against the fewest", extremes("modules", "gain")),
        check("That gain with the most components against the fewest", extremes("model", "gain")),
        check("That gain on CiteSeer against Cora", extremes("data", "gain")),
        check("The time of keops at the largest k against the smallest", extremes("k", "log"), denies=True),
    ]


def _pointclouds(grounds: Grounds) -> list[Check]:
    pairs = pair_up(grounds.latent, grounds.of("MLP"), [])
    tadpole = {name: pairs.pop(name) for name in ["tadpole"] if name in pairs}
    return [
        Check("On TadPole, the mean latent-graph model against the MLP", tadpole),
        Check("On the flow field, the same", pairs),
    ]


def _ogb(grounds: Grounds) -> list[Check]:
    best = {"ogbn-arxiv": "GATv2-dDGM*-EHS", "ogbn-products": "GATv2-dDGM-E"}
    return [
        Check(
            f"On {name}, the best latent-graph model against the {rival}",
            pair_the_best(grounds.latent[grounds.latent["dataset"] == name], grounds.of(rival), []),
            _quoted(name, model, rival),
            margin=0.005,  # the paper's own gain on ogbn-products is half a point
        )
        for name, model in best.items()
        for rival in ("MLP", "GATv2")
    ]


CLAIMS: dict[str, tuple[str, Callable[[Grounds], list[Check]]]] = {
    "products": ("Products beat single spaces", _products),
    "hyperbolic": ("H alone often beats E alone", _hyperbolic),
    "heterophily": ("On heterophilic graphs dDGM* beats dDGM, and on Squirrel the MLP and the GCN", _heterophily),
    "homophily": ("Latent graphs are more homophilic than heterophilic inputs, and accuracy follows", _homophily),
    "modules": ("Extra modules do not help", _modules),
    "symbolic": ("Symbolic matrices are faster than dense ones, more so at size, whatever k is", _symbolic),
    "pointclouds": ("Latent-graph models beat the MLP on TadPole and Aerothermodynamics", _pointclouds),
    "ogb": ("On OGB the best latent-graph model beats the MLP and GATv2", _ogb),
}
