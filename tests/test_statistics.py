"""Pooled intervals against independent references, and verdicts' rates of error with the noise of real folds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from workflow import ROOT

from lgi.analysis.calibration import NINE_GRAPHS, fold_noise, simulate
from lgi.analysis.pairing import pair_up
from lgi.analysis.papers_way import leads_by_chance
from lgi.analysis.spreadsheet import read_csv
from lgi.analysis.statistics import Pairs, estimate
from lgi.analysis.verdicts import Check, decide_claim


def folds(mean, error, count=10):
    """Differences with exactly this mean and standard error."""
    unit = stats.zscore(np.arange(count), ddof=1)
    return Pairs(mean + error * np.sqrt(count) * unit, np.zeros(count))


def interval(found):
    return found.low, found.high


def test_one_datasets_interval_agrees_with_scipy_and_widens_as_stated():
    first, second = np.random.default_rng(0).normal(size=(2, 10))
    plain, reference = estimate([Pairs(first, second)]), stats.ttest_rel(first, second)
    np.testing.assert_allclose(interval(plain), reference.confidence_interval())
    np.testing.assert_allclose(interval(estimate([Pairs(first, second)], 5)), reference.confidence_interval(0.99))
    assert estimate([Pairs(first, second, 1 / 8)]).error / plain.error == pytest.approx(1.5)  # √(1 + 10/8)
    assert np.isnan(estimate([Pairs(first[:3], second[:3])]).low)


def test_datasets_that_agree_weigh_by_their_precision():
    found = estimate([folds(0.02, 0.03), folds(0.01, 0.003)])
    assert found.between == 0
    np.testing.assert_allclose(found.weights, [1 / 101, 100 / 101])
    assert found.difference == pytest.approx(1.02 / 101)


def test_real_differences_between_precise_datasets_give_the_t_interval_of_their_means():
    means = [0.01, 0.05, -0.02, 0.03, 0.08]
    found = estimate([folds(mean, 1e-6) for mean in means])
    assert found.between == pytest.approx(np.std(means, ddof=1))
    np.testing.assert_allclose(interval(found), stats.ttest_1samp(means, 0).confidence_interval(), rtol=1e-5)


def test_a_dataset_whose_folds_all_agree_does_not_take_the_whole_weight():
    assert estimate([folds(0, 0), folds(0.001, 0.01)]).weights == pytest.approx((0.5, 0.5))


def test_power_is_that_of_the_noncentral_t_distribution():
    found = estimate([folds(0, 0.004)])
    critical = stats.t.ppf(0.975, 9)
    assert found.power(0.01) == pytest.approx(stats.nct.sf(critical, 9, 0.01 / 0.004), abs=1e-3)
    assert stats.nct.sf(critical, 9, found.detectable / 0.004) == pytest.approx(0.8, abs=1e-3)


def test_the_level_is_shared_among_the_checks_that_can_decide():
    check, aside = Check("", {"data": folds(0.025, 0.01)}), Check("", {"data": folds(0, 1)}, aside=True)
    assert (
        decide_claim("", [check, aside, Check("", {"copy": folds(0, 1)})], {"copy"}).findings[0].verdict == "reproduced"
    )
    assert decide_claim("", [check, check], set()).verdict == "inconclusive"


def test_gains_of_very_different_sizes_still_decide_if_each_dataset_has_one():
    def verdict(least):
        return decide_claim("", [Check("", {"a": folds(least, 0.002), "b": folds(0.5, 0.002)})], set()).verdict

    assert (verdict(0.02), verdict(0)) == ("reproduced", "inconclusive")


@pytest.fixture(scope="module")
def noise():
    found = fold_noise(read_csv(ROOT / "results/recorded/overnight.csv"))
    assert set(found) == set(NINE_GRAPHS)
    return found


@pytest.mark.slow
@pytest.mark.parametrize("dependent", [True, False])
def test_with_real_noise_false_verdicts_are_rare_and_one_point_is_found(noise, dependent):
    without, with_a_point = (simulate(noise, effect, dependent=dependent, trials=1000) for effect in (0, 0.01))
    assert without["reproduced"] <= 50
    assert with_a_point["not reproduced"] <= 50
    assert with_a_point["reproduced"] >= 800


def test_the_best_of_seven_leads_the_best_of_three_by_half_a_standard_error():
    """The expected maxima of seven and of three standard normal variables are 1.352 and 0.846."""
    generator = np.random.default_rng(0)
    scores = generator.normal(size=(400, 10)) + 9 * generator.normal(size=(400, 1)) + np.arange(10)
    assert leads_by_chance(scores, 7).mean() == pytest.approx((1.352 - 0.846) / np.sqrt(400), rel=0.05)


@pytest.mark.parametrize(
    ("dataset", "protocol", "ratio"),
    [("minesweeper", "official", 25 / 50), ("minesweeper", "cv10", 10 / 80), ("texas", "official", 20 / 48)],
)
def test_the_correction_for_overlap_follows_the_sizes_of_a_datasets_splits(dataset, protocol, ratio):
    runs = pd.DataFrame({"seed": range(10), "split": range(10), "val_score": 0.5, "test_score": 0.5})
    runs = runs.assign(dataset=dataset, protocol=protocol, status="ok", metric="accuracy")
    first, second = (runs.assign(run_id=[f"{side}{seed}" for seed in range(10)]) for side in "ab")
    assert pair_up(first, second, [])[dataset].overlap == ratio
