"""A study's findings in plain sentences: a short one for each dataset, and all of them in full."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from lgi.methods.geometry_finder.finding import describe_space
from lgi.report.analysis.folds import folds_are_seeds
from lgi.report.analysis.leads import WITHOUT_GRAPH, Lead, lead_of_best, learners_and_baselines, paired_lead
from lgi.report.analysis.statistics import FEWEST_PAIRS
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.verdicts import REPRODUCED, ClaimResult
from lgi.report.pages.blocks import Block, Bullets, Paragraph
from lgi.report.pages.score_columns import ScoreColumn
from lgi.report.pages.wording import claim_verdict, counted, join_with_and
from lgi.report.tables.timing_methods import fastest
from lgi.training.method import Method
from lgi.training.runs.metrics import METRIC_NAMES, PART_SCORE

_MOST_GEOMETRIES_DESCRIBED = 3
_OF_AN_ENSEMBLE = {"helps": "leads", "hurts": "trails", "shows no clear gain": "has no clear lead"}
_HOW_TO_READ = (
    "A point is one percentage point. Each difference is paired, which means that both models were tested on the same "
    "rows, and it counts as more than noise if its 95 % interval excludes zero. A baseline uses no graph or a fixed "
    "one. The best baseline and the best learned-graph model are picked within each fold, by validation score. That "
    "score flatters a model that chose among many epochs, so the pick need not be the model with the highest test "
    "score."
)


class Finding(NamedTuple):
    short: str
    full: str


def findings_in_full(results: StudyResults, claim_results: list[ClaimResult], scores: list[Finding]) -> list[Block]:
    lines = [*_claim_findings(claim_results), *(each.full for each in scores), *_geometry_findings(results)]
    lines += timing_findings(results)
    blocks: list[Block] = [Bullets(lines)]
    if any("% interval" in each.full for each in scores):
        blocks.append(Paragraph(_HOW_TO_READ, aside=True))
    return blocks if lines else []


def _claim_findings(claim_results: list[ClaimResult]) -> Iterator[str]:
    by_verdict = defaultdict(list)
    for each in claim_results:
        by_verdict[claim_verdict(each)].append(f"“{each.claim}” (claim {each.number}{_checks_that_hold(each)})")
    for verdict, claims in sorted(by_verdict.items(), key=lambda pair: pair[0].startswith(("inconclusive", "not run"))):
        yield f"{verdict.capitalize()}: {'; '.join(claims)}."


def _checks_that_hold(claim_result: ClaimResult) -> str:
    """Say how many of a claim's checks hold, if only some do. The claim's verdict alone would hide them."""
    checks = claim_result.deciding
    held = sum(each.verdict == REPRODUCED and not each.on_stand_in for each in checks)
    if held in (0, len(checks)):
        return ""
    return f", though {held} of its {len(checks)} checks {'holds' if held == 1 else 'hold'}"


def score_findings(results: StudyResults, columns: list[ScoreColumn]) -> Iterator[Finding]:
    models = [cell.setup.model for each in results.study.experiments for cell in each.cells]
    methods = {model.name: model.method for model in models}
    for title, _, runs, ranked in columns:
        best, learning = _best_model(runs, ranked), _learned_graph(runs, ranked, methods)
        short, sentences = (
            "; ".join(each.short for each in [best, *learning]),
            [each.full for each in [best, *learning]],
        )
        skipped = runs["status"] == "skipped"
        if lacking := int((runs.loc[~skipped, "status"] != "ok").sum()):
            short += f" ({lacking:,} of {len(runs):,} runs have no result)"
            sentences.append(f"This may change, as there is no result for {lacking:,} of the {len(runs):,} runs.")
        if skipped.any():
            sentences.append(
                f"The dataset is too large for {join_with_and(list(runs.loc[skipped, 'model'].unique()))}."
            )
        yield Finding(f"{title}: {short}.", f"{title}: {' '.join(sentences)}")


def _best_model(runs: pd.DataFrame, ranked: pd.Series) -> Finding:
    metric, names = runs["metric"].iloc[0], [_name(label) for label in ranked.index[:2]]
    score = f"{ranked.iloc[0]:.3f}" if metric == "r2" else f"{100 * ranked.iloc[0]:.1f} %"
    if len(ranked) == 1:
        full = f"{names[0]} has a test {METRIC_NAMES[metric]} of {score}. There is no other model to compare it with."
        return Finding(f"{names[0]} scores {score}", full)
    short = f"{names[0]} scores highest, {score}"
    sentences = [f"{names[0]} has the highest test {METRIC_NAMES[metric]} of {len(ranked)} models, {score}."]
    if lead := lead_of_best(runs, ranked, ranked.index[1]):
        sentences.append(f"It {_comparison(lead, names[1], runs)}.")
    else:
        sentences.append(f"It shares no finished fold with the second, {names[1]}.")
    if lead and lead.has_interval:
        side = "clearly ahead of" if lead.estimate.low > 0 else "on shared folds behind"
        short += f", {side if lead.exceeds_noise else 'within noise of'} {names[1]}"
    else:
        short += ", on too few folds to tell from noise"
    if WITHOUT_GRAPH in ranked.index and not any(name.startswith(WITHOUT_GRAPH) for name in names):
        lead = lead_of_best(runs, ranked, WITHOUT_GRAPH)
        if lead and lead.survives_selection(len(ranked)):
            sentences.append(f"It {_comparison(lead, 'the MLP, which uses no graph,', runs)}.")
    return Finding(short, " ".join(sentences))


def _learned_graph(runs: pd.DataFrame, ranked: pd.Series, methods: dict[str, Method]) -> list[Finding]:
    learners, baselines = learners_and_baselines(runs[runs["label"].isin(ranked.index)], methods)
    lead = paired_lead(learners, baselines)
    if lead is None or not lead.has_interval:
        return []
    effect = "helps" if lead.estimate.difference > 0 else "hurts"
    effect = effect if lead.exceeds_noise else "shows no clear gain"
    subject, other = (
        _name(side["label"].iloc[0]) if side["label"].nunique() == 1 else picked
        for side, picked in (
            (learners, "the learned-graph model that validates best"),
            (baselines, "the best baseline"),
        )
    )
    evidence = "" if len(ranked) == 2 else f": {subject} {_comparison(lead, other, runs)}"
    if any(methods[name].description.is_ensemble for name in learners["model"].unique()):
        full = f"{subject[0].upper()}{subject[1:]} {_comparison(lead, other, runs)}."
        return [Finding(f"against the baselines, {subject} {_OF_AN_ENSEMBLE[effect]}", full)] if evidence else []
    return [Finding(f"learning a graph {effect}", f"Learning a graph {effect} here{evidence}.")]


def _comparison(lead: Lead, other: str, runs: pd.DataFrame) -> str:
    """Word a lead as the rest of a sentence, such as “leads GCN by 2.1 points (…), which is more than noise”."""
    found, is_r2 = lead.estimate, runs["metric"].iloc[0] == "r2"
    sign = -1 if found.difference < 0 else 1
    size, *ends = (sign * value for value in (found.difference, found.low, found.high))

    def text(value: float) -> str:
        digits = 2 if 0 < abs(value) < 0.0005 else 1
        return (f"{value:.{digits + 2}f}" if is_r2 else f"{100 * value:.{digits}f}").replace("-", "−")

    gap = f"{'leads' if sign > 0 else 'trails'} {other} by {text(size)}{'' if is_r2 else ' points'}"
    gap = gap if size > 1e-6 else f"ties with {other}"
    basis = counted(len(lead.pairs.first), _unit_of_pairs(runs))
    if not lead.has_interval:
        return f"{gap} over {basis}; telling that from noise takes at least {FEWEST_PAIRS}"
    noise = "more than noise" if lead.exceeds_noise else "within noise"
    return f"{gap} (95 % interval {text(min(ends))} to {text(max(ends))}, over {basis}), which is {noise}"


def _unit_of_pairs(runs: pd.DataFrame) -> str:
    if runs[runs["status"] == "ok"].filter(like=PART_SCORE).notna().any(axis=1).all():
        return "test-set part"
    if folds_are_seeds(runs):
        return "seed"
    return "fold" if runs["protocol"].iloc[0] == "cv10" else "split"


def _name(label: str) -> str:
    """Put the settings of a row's label in brackets, so that it can stand in a sentence."""
    model, _, settings = label.partition(", ")
    return f"{model} ({settings})" if settings else model


def _geometry_findings(results: StudyResults) -> Iterator[str]:
    subjects = defaultdict(list)
    for name, facts in results.facts.items():
        for source, finding in facts.get("geometry", {}).items():
            if finding["rows"]:
                row = finding["rows"][0]
                subjects[row["signature"], source].append((results.titles[name], row))
    if sum(map(len, subjects.values())) > _MOST_GEOMETRIES_DESCRIBED:
        parts = [
            f"{space} for the {source} of {join_with_and([title for title, _ in found])}"
            for (space, source), found in subjects.items()
        ]
    else:
        parts = [
            f"{describe_space(row)}, for the {source} of {title}"
            for (_, source), found in subjects.items()
            for title, row in found
        ]
    if parts:
        yield f"Geometry: the simplest space that fits the distances is {'; '.join(parts)}."


def timing_findings(results: StudyResults) -> Iterator[str]:
    for name, rows in results.timings.groupby("timing", sort=False):
        if sentence := fastest(rows):
            yield f"{name} (timing): {sentence}"
