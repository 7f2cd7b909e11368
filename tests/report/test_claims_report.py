"""A study with controls and repeated seeds: its choices, verdicts, tables and forest plots, whole and half run."""

from dataclasses import replace

import numpy as np
import pytest
from planted_effects import claim_results, planted, verdict_of

from lgi.pipeline.study.plan import load_study
from lgi.report.analysis.claims import decide_claims
from lgi.report.analysis.selection import best_within_folds, chosen, mark_chosen
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.summary import summarize
from lgi.report.figures.charts import chart_figures
from lgi.report.figures.rendering import draw_figures
from lgi.report.pages.blocks import Chart
from lgi.report.pages.claim_charts import forest, overview
from lgi.report.pages.contents import compose
from lgi.report.pages.pictures import read_pictures

STUDY = """
experiments:
  small: {datasets: texas, models: &latent [GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-EH, GCN-dDGM*-EHS], seeds: 30}
  large: {datasets: [squirrel, cora], models: *latent}
  wide: {datasets: &all [texas, squirrel, cora], models: GCN-dDGM*-E, dim: [8, 12]}
  plain: {datasets: *all, models: [MLP, GCN]}
  tuned: {datasets: *all, models: [MLP, GCN], label: tuned, width: [16, 128], choose: width, seeds: 20}
  planted:
    datasets: [planted-e, planted-h, planted-s, planted-hs]
    models: [MLP, GCN-kNN, GCN-dDGM*-E, GCN-dDGM*-H, GCN-dDGM*-S, GCN-dDGM*-HS]
    dim_counts: total
claims:
  baselines: [small, large, plain, tuned]
  products: [small, large, wide]
  curvature: [small, large, wide]
  planted: planted
tables:
  table1: {experiments: small, best: true}
  table2: {experiments: small, show: differences}
"""
PRODUCTS = "The best product against the best single space"


@pytest.fixture(scope="module")
def untrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    (folder / "mine.yaml").write_text(STUDY)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return StudyResults.at_hand(load_study(folder / "mine.yaml"), "cpu")


def is_product(runs):
    return runs["signature"].str.len() > 1


@pytest.fixture(scope="module")
def finished(untrained):
    return planted(untrained, lambda runs: 0.05 * is_product(runs))


def without(results, query):
    runs = results.runs.copy()
    lost = runs.eval(query)
    runs.loc[lost, "status"] = "missing"
    runs.loc[lost, ["val_score", "test_score", "test_latent_homophily"]] = np.nan
    return replace(results, runs=runs.assign(chosen=mark_chosen(runs)))


def table_rows(results, file):
    """Only the table in question is made."""
    report_items = [each for each in results.study.report_items if each.name == file]
    shown = [experiment for each in report_items for experiment in each.experiments]
    study = replace(
        results.study, report_items=report_items, experiments=shown, **({"claims": {}} if report_items else {})
    )
    (table,) = (each for each in compose(replace(results, study=study), {}).tables if each.file == file)
    return {row.label: row.entries for row in table.rows}


def is_planted(runs):
    return runs["dataset"] == "planted-" + runs["signature"].str.lower()


@pytest.mark.parametrize(
    ("claim", "gain", "expected"),
    [
        ("baselines", lambda runs: 0.05 * runs["star"], "reproduced"),
        ("baselines", lambda runs: 0.05 * runs["star"] + 0.1 * (runs["variant"] == "tuned"), "not reproduced"),
        ("curvature", lambda runs: 0.05 * is_product(runs), "reproduced"),
        ("curvature", lambda runs: 0.02 * runs["dimensions"], "not reproduced"),
        ("planted", lambda runs: 0.05 * is_planted(runs), "reproduced"),
        ("planted", lambda runs: 0.05 * (runs["signature"] == "E"), "not reproduced"),
    ],
)
def test_a_planted_effect_decides_a_control(untrained, claim, gain, expected):
    assert verdict_of(planted(untrained, gain, noise=0.005), claim) == expected


def test_a_model_that_always_trails_one_baseline_does_not_beat_them(untrained):
    def gain(runs):
        return 0.2 * runs["star"] + 0.24 * (runs["model"] == np.where(runs["dataset"] == "cora", "GCN", "MLP"))

    assert verdict_of(planted(untrained, gain), "baselines") == "not reproduced"


def test_ties_go_to_no_model_by_its_place_in_the_list(finished):
    tied = finished.runs.query("experiment in ['small', 'large']").assign(val_score=0.5)
    winners = best_within_folds(tied, [])
    assert set(winners["run_id"]) == set(best_within_folds(tied[::-1], [])["run_id"])
    assert winners["model"].nunique() == 4


def test_a_choice_rests_on_the_mean_of_a_folds_seeds(finished):
    runs = finished.runs.query("experiment == 'tuned' and dataset == 'texas' and model == 'MLP'")
    best = runs.groupby(["split", "choice"])["val_score"].mean().unstack().idxmax(axis=1)
    assert list(chosen(runs).sort_values("seed")["choice"]) == 2 * list(best)


def test_tables_average_a_folds_seeds_first(finished):
    results = without(finished, "seed >= 25")
    runs = results.runs.query("experiment == 'small' and model == 'GCN-dDGM*-H'")
    folds = runs.groupby("split")["test_score"].mean()
    (entry,) = table_rows(results, "table1")["GCN-dDGM*-H"]
    assert entry.text == f"{100 * folds.mean():.2f} ± {100 * folds.std(ddof=0):.2f}"
    assert entry.note.startswith("25 of 30 runs on 10 folds")
    row = summarize(results.runs).query("experiment == 'small' and model == 'GCN-dDGM*-H'").iloc[0]
    assert list(row[["ok", "test_score", "test_score_std"]]) == pytest.approx([25, folds.mean(), folds.std(ddof=0)])


def test_more_seeds_are_not_more_folds(finished):
    products = claim_results(finished)["products"]
    assert (products.verdict, products.provisional, products.check_results[0].counts) == ("reproduced", False, [10] * 3)


def test_a_half_run_study_says_what_its_verdict_rests_on(finished):
    results = without(finished, "dataset == 'cora' or (dataset == 'squirrel' and model == 'GCN-dDGM*-H' and seed > 1)")
    rows = table_rows(results, "verdicts")
    verdict = rows["1. Products beat single spaces"][0]
    assert (verdict.text, verdict.note.partition(":")[0]) == ("reproduced", "provisional")
    basis = rows[PRODUCTS][2].note
    assert basis == "10 folds of 1 dataset\nruns lacking on Squirrel, Cora"


@pytest.mark.parametrize("lost", ["seed >= 0", "seed > 0", "model == 'GCN-dDGM*-E' or seed > 2"])
def test_too_few_runs_decide_nothing(finished, lost):
    rows = table_rows(without(finished, lost), "verdicts")
    assert {entries[0].text for entries in rows.values()} <= {"", "not run", "inconclusive"}


@pytest.mark.parametrize("table", ["table1", "table2"])
def test_a_table_without_results_says_so(finished, table):
    assert table_rows(without(finished, "seed >= 0"), table)["GCN-dDGM*-H"][0].text == "no result"


def test_an_undecided_check_says_what_it_could_have_seen(untrained):
    results = planted(untrained, lambda runs: np.zeros(len(runs)), noise=0.1)
    products = claim_results(results)["products"]
    assert products.verdict == "inconclusive"
    note = table_rows(results, "verdicts")[PRODUCTS][3].note
    assert f"could have seen +{100 * products.check_results[0].pooled.detectable:.1f}" in note


def test_selection_by_test_score_takes_the_best_mean_test_scores(finished):
    means = (
        100 * finished.runs.query("experiment == 'large' and dataset == 'cora'").groupby("model")["test_score"].mean()
    )
    product, single = means[["GCN-dDGM*-EH", "GCN-dDGM*-EHS"]].max(), means[["GCN-dDGM*-E", "GCN-dDGM*-H"]].max()
    entries = table_rows(finished, "verdicts-papers-way")["Cora, GCN-dDGM*"]
    assert [entry.text for entry in entries[:3]] == [f"{product:.1f}", f"{single:.1f}", f"{product - single:+.1f}"]


def test_a_gain_from_dimensions_alone_counts_for_the_papers_claim(untrained):
    results = planted(untrained, lambda runs: 0.02 * runs["dimensions"], noise=0.002)
    products = claim_results(results)["products"]
    assert products.verdict == "reproduced"
    assert products.check_results[0].pooled.difference == pytest.approx(0.16, abs=0.002)
    entries = table_rows(results, "verdicts-papers-way")["Cora, GCN-dDGM*"]
    assert [float(entries[place].text) for place in (2, 5)] == pytest.approx([16, 16], abs=0.3)


def test_a_forest_plot_puts_each_estimate_where_it_is(finished):
    products = claim_results(finished)["products"]
    (drawn,), finding = chart_figures(forest(products, finished.titles)), products.check_results[0]
    axis = drawn.figure.axes[1]
    squares = [line.get_xdata()[0] for line in axis.lines if line.get_marker() == "s"]
    names = ("texas", "squirrel", "cora")
    assert squares == [100 * each.by_dataset[name].difference for each in products.check_results for name in names]
    corners = axis.patches[0].get_xy()[:3, 0]
    assert list(corners) == [100 * getattr(finding.pooled, place) for place in ("low", "difference", "high")]


def test_the_first_chart_shows_the_check_that_decides_a_claim(untrained):
    results = planted(untrained, lambda runs: 0.05 * runs["star"] + 0.1 * (runs["variant"] == "tuned"), noise=0.005)
    claim = claim_results(results)["baselines"]
    assert {each.verdict for each in claim.check_results} == {"reproduced", "not reproduced"}
    (line,) = overview([claim]).panels[0].lines
    assert (line.verdict, line.link) == ("not supported", "claim-0")
    assert line.value == 100 * min(each.pooled.difference for each in claim.check_results)


@pytest.mark.parametrize(("protocol", "count"), [("official", "4 seeds"), ("cv10", "4 folds")])
def test_a_forest_plot_counts_seeds_where_a_dataset_has_one_split(protocol, count, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text(
        f"experiments: {{main: {{datasets: cora, models: [GCN, MLP], protocol: {protocol}, seeds: 4}}}}\n"
        "comparisons: {The graph helps: {experiments: main, first: GCN, second: MLP}}"
    )
    results = planted(StudyResults.at_hand(load_study(tmp_path / "mine.yaml"), "cpu"), lambda runs: np.zeros(len(runs)))
    (drawn,) = chart_figures(forest(*decide_claims(results), results.titles))
    assert count in [text.get_text() for text in drawn.figure.axes[2].texts]


@pytest.mark.slow
def test_the_report_has_a_forest_plot_for_each_claim_with_results(finished, tmp_path):
    results = without(finished, "experiment == 'planted' or (dataset == 'cora' and seed > 1)")
    results = replace(results, study=replace(results.study, report_items=[], experiments=[]))
    draw_figures(results, tmp_path / "figures", workers=1)
    blocks = compose(results, read_pictures(tmp_path / "figures")).sections[1].blocks
    files = [picture.file for block in blocks if isinstance(block, Chart) for picture in block.pictures]
    assert files == ["claim_1", "claim_0", "claim_9"]
    assert all((tmp_path / "figures" / f"{file}.pdf").exists() for file in files)
