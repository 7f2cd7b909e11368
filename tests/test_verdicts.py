"""Verdicts on run tables with planted effects, and on pure noise."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from workflow import ROOT

from lgi.analysis.claims import CLAIMS, judge_claims
from lgi.analysis.evidence import Evidence
from lgi.analysis.pairing import pair_the_best, with_model_parts
from lgi.analysis.selection import best_within_folds, chosen, mark_chosen
from lgi.analysis.statistics import Pairs, estimate
from lgi.analysis.timing_table import join_timings, tabulate_timings
from lgi.analysis.verdicts import Check, judge
from lgi.benchmark.cases import Timing
from lgi.study.plan import load_study


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("empty"))
        return Evidence.at_hand(load_study(ROOT / "config/studies/paper.yaml"), "cpu")


def planted(evidence, effect, seed=0, noise=0.01):
    """Folds differ in difficulty far more than models do, so only a paired test finds the effect."""
    runs, generator = with_model_parts(evidence.runs), np.random.default_rng(seed)
    run, fold = pd.factorize(runs["run_id"])[0], runs.groupby(["dataset", "seed"]).ngroup().to_numpy()
    gain = np.asarray(effect(runs), dtype=float)
    level = 0.7 + 0.08 * generator.normal(size=fold.max() + 1)[fold] + gain
    validation, test, homophily = level + noise * generator.normal(size=(3, run.max() + 1))[:, run]
    homophily = pd.Series(
        homophily
        - level
        + 5 * gain
        + runs["dataset"].map({name: facts["homophily"] for name, facts in evidence.facts.items()}).astype(float)
    )
    done = evidence.runs.assign(status="ok", val_score=validation, test_score=test, test_latent_homophily=homophily)
    return replace(evidence, runs=done.assign(chosen=mark_chosen(done)))


def verdicts(evidence):
    return dict(zip(CLAIMS, (judgement.verdict for judgement in judge_claims(evidence)), strict=True))


def test_with_no_runs_no_claim_is_run(untrained):
    assert set(verdicts(untrained).values()) == {"not run"}


@pytest.mark.parametrize(
    ("claim", "favoured", "if_helped", "if_harmed"),
    [
        ("products", lambda runs: runs["signature"].str.len() > 1, "reproduced", "not reproduced"),
        ("hyperbolic", lambda runs: runs["signature"] == "H", "reproduced", "not reproduced"),
        ("heterophily", lambda runs: runs["star"], "reproduced", "not reproduced"),
        ("homophily", lambda runs: runs["star"], "reproduced", "not reproduced"),
        ("modules", lambda runs: runs["modules"] > 1, "not reproduced", "reproduced"),
        ("pointclouds", lambda runs: runs["star"], "inconclusive", "not reproduced"),  # its flow field is a stand-in
        ("ogb", lambda runs: runs["signature"] != "", "reproduced", "not reproduced"),
    ],
)
def test_a_planted_effect_decides_its_claim(untrained, claim, favoured, if_helped, if_harmed):
    found = [verdicts(planted(untrained, lambda runs: gain * favoured(runs)))[claim] for gain in (0.08, -0.08)]  # noqa: B023
    assert found == [if_helped, if_harmed]


@pytest.mark.parametrize(("speed", "verdict"), [(1, "reproduced"), (-1, "not reproduced")])
def test_planted_timings_decide_the_claim_of_speed(untrained, speed, verdict):
    generator = np.random.default_rng(0)

    def timing(case):
        gain = (case.modules * len(case.model) ** 3 * len(case.data) / 1000) ** speed if case.method == "paper" else 1
        return case, Timing(status="ok", seconds=gain * generator.lognormal(0, 0.02))

    tables = [tabulate_timings(each.name, map(timing, each.cases)) for each in untrained.study.timings[:2]]
    assert verdicts(replace(untrained, timings=join_timings(tables)))["symbolic"] == verdict


@pytest.mark.parametrize("seed", range(4))
def test_pure_noise_reproduces_no_effect(untrained, seed):
    found = verdicts(planted(untrained, lambda runs: np.zeros(len(runs)), seed, noise=0.05))
    assert found.pop("modules") != "not reproduced"
    assert "reproduced" not in found.values()


def test_false_verdicts_stay_under_five_percent_over_many_checks():
    generator = np.random.default_rng(0)

    def any_reproduced():
        checks = {str(claim): [Check("", {"data": Pairs(*generator.normal(size=(2, 10)))})] for claim in range(12)}
        return any(judgement.verdict == "reproduced" for judgement in judge(checks, set()))

    assert 0 < np.mean([any_reproduced() for _ in range(400)]) < 0.05


def test_the_best_of_many_gains_nothing_from_noise_though_folds_share_nodes():
    """Under cv10 fold s validates on what fold s + 1 tests. A choice by the mean over folds would gain 1.8 here."""
    luck = np.random.default_rng(0).normal(size=(200, 20, 10))
    index = pd.MultiIndex.from_product(map(range, luck.shape), names=["dataset", "model", "seed"])
    scores = {"val_score": np.roll(luck, -1, axis=2).ravel(), "test_score": luck.ravel()}
    runs = pd.DataFrame(scores, index).reset_index().assign(status="ok", metric="accuracy", protocol="cv10")
    best = best_within_folds(runs, [])
    assert best["val_score"].mean() > 1.7
    assert abs(best["test_score"].mean()) < 0.07


def test_test_scores_do_not_move_a_choice(untrained):
    runs = planted(untrained, lambda runs: np.zeros(len(runs))).runs
    assert mark_chosen(runs.assign(test_score=-runs["test_score"])).equals(runs["chosen"])
    tuned = chosen(runs).query("experiment == 'tuned baselines' and dataset == 'cora' and model == 'MLP'")
    assert sorted(tuned["seed"]) == list(range(10))


def test_a_fold_with_a_rival_still_to_run_is_undecided(untrained):
    runs = planted(untrained, lambda runs: np.zeros(len(runs))).runs.query("experiment == 'components'")
    waiting = (runs["model"] == "GCN-dDGM-EH") & (runs["seed"] < 3)
    runs = runs.assign(status=runs["status"].mask(waiting, "missing"))
    assert len(pair_the_best(runs, runs[runs["model"] == "GCN-dDGM-E"], [])["cs"].first) == 7


def test_intervals_agree_with_scipy_and_widen_as_stated():
    first, second, third = np.random.default_rng(0).normal(size=(3, 10))
    plain = estimate([Pairs(first, second)])
    np.testing.assert_allclose(plain[2:], stats.ttest_rel(first, second).confidence_interval())
    np.testing.assert_allclose(
        estimate([Pairs(first, second)], 5)[2:], stats.ttest_rel(first, second).confidence_interval(0.99)
    )
    overlapping = estimate([Pairs(first, second, 1 / 8)])
    assert (overlapping.high - overlapping.low) / (plain.high - plain.low) == pytest.approx(1.5)  # √(1 + 10/8)
    welch = stats.ttest_ind(first, -3 * third, equal_var=False).confidence_interval()
    np.testing.assert_allclose(
        estimate([Pairs(first, 0 * first), Pairs(3 * third, 0 * third)])[2:], np.array(welch) / 2
    )
    assert np.isnan(estimate([Pairs(first[:3], second[:3])]).low)
