"""A report's findings and exports, on planted scores."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from lgi.methods.names import parse_model
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.timing.cases import Timing
from lgi.report.analysis.claims import decide_claims
from lgi.report.analysis.leads import learners_and_baselines, paired_lead
from lgi.report.analysis.run_table import tabulate_runs
from lgi.report.analysis.selection import mark_chosen
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.timing_table import join_timings, tabulate_timings
from lgi.report.pages.blocks import Table
from lgi.report.pages.contents import compose
from lgi.report.pages.markup import render_table
from lgi.report.pages.terminal import terminal_summary
from lgi.report.pages.writing import render_markdown, write_tables
from lgi.report.tables.scores import score_table

STUDY = """
experiments: {main: {datasets: digits, models: [MLP, GCN-kNN, GCN-dDGM*-EH], seeds: 8}}
timings: {Draws: {measure: sampling, data: clustered, nodes: [100, 1000], methods: [textbook, tree]}}
"""
CLAIM = "comparisons: {The graph helps: {experiments: main, first: GCN-dDGM*-EH, second: MLP}}"


@pytest.fixture
def planted(tmp_path, monkeypatch):
    def make(gain, text=STUDY, missing="seed < 0"):
        (tmp_path / "mine.yaml").write_text(text)
        study = load_study(tmp_path / "mine.yaml")
        runs = tabulate_runs(study, {})
        means = runs["model"].map({"MLP": 0.8, "GCN-kNN": 0.6, "Laplace": 0.95}).fillna(0.8 + gain)
        scores = (means + np.random.default_rng(0).normal(0, 0.01, len(runs))).mask(runs.eval(missing))
        runs = runs.assign(status=np.where(scores.isna(), "missing", "ok"), test_score=scores, val_score=scores)
        timed = []
        for case in study.timings[0].cases:
            seconds = case.nodes * {"tree": 1e-5, "textbook": 4e-5}[case.method]
            times = dict.fromkeys(["seconds", "lower_quartile", "upper_quartile", "warm_up_seconds"], seconds)
            timed.append((case, Timing(status="ok", repeats=3, peak_mb=9, machine="cpu", **times)))
        return StudyResults.from_tables(study, runs.assign(seconds=1), join_timings([tabulate_timings("Draws", timed)]))

    monkeypatch.chdir(tmp_path)
    return make


def findings(results):
    (in_full,) = (each for each in compose(results, {}).sections if each.key == "in-full")
    return in_full.blocks[0].lines


def says(text, *parts):
    """Whether one line of the text has all these parts, in this order."""
    return bool(re.search(".*".join(map(re.escape, parts)), text))


def test_the_lead_has_the_corrected_t_interval(planted):
    results = planted(0.05)
    scores = results.runs.pivot(index="seed", columns="model", values="test_score") * 100
    gaps = scores["GCN-dDGM*-EH"] - scores["MLP"]
    reach = stats.t.ppf(1 - 0.025, 7) * (gaps.var() * (1 / 8 + 1 / 8)) ** 0.5
    numbers = [scores["GCN-dDGM*-EH"].mean(), gaps.mean(), gaps.mean() - reach, gaps.mean() + reach]
    score, gap, low, high = (f"{number:.1f}" for number in numbers)
    words = ["GCN-dDGM*-EH", "3 models", score, "leads MLP", gap, low, high, "8 folds", "more than noise", "helps"]
    assert says(findings(results)[0], *words)


@pytest.mark.parametrize(
    ("gain", "missing", "words"),
    [
        (0, "seed < 0", ["within noise", "no clear gain"]),
        (-0.05, "seed < 0", ["Digits: MLP", "highest", "hurts", "GCN-dDGM*-EH trails", "baseline"]),
        (0.05, "seed > 1", ["2 folds", "at least 4", "no result", "18", "24"]),
        (0.05, "model != 'MLP'", ["MLP", "no other model"]),
    ],
)
def test_a_finding_claims_no_more_than_its_runs_show(planted, gain, missing, words):
    assert says(findings(planted(gain, missing=missing))[0], *words)


def test_a_study_opens_with_one_sentence_and_its_models_intervals_on_the_page_and_in_the_terminal(planted):
    results = planted(0.05)
    document = compose(results, {})
    (sentences, chart, *_), text = document.sections[0].blocks, terminal_summary(document)
    scores = 100 * results.runs.pivot(index="seed", columns="model", values="test_score")
    best = scores["GCN-dDGM*-EH"].mean()
    assert sentences.lines == [
        f"Digits: GCN-dDGM*-EH scores highest, {best:.1f} %, clearly ahead of MLP; learning a graph helps."
    ]
    assert sentences.lines[0] in text
    assert [line.label for line in chart.panels[0].lines] == ["GCN-dDGM*-EH", "MLP", "GCN-kNN"]
    for line in chart.panels[0].lines:
        mean, reach = scores[line.label].mean(), stats.t.ppf(0.975, 7) * (scores[line.label].var() / 4) ** 0.5
        assert (line.low, line.value, line.high) == pytest.approx((mean - reach, mean, mean + reach))
        assert says(text, line.label, f"{mean:.1f} [{mean - reach:.1f}, {mean + reach:.1f}]")


@pytest.mark.parametrize(
    ("search", "words"),
    [
        ("k: [2, 3], lr: [0.1, 0.01], choose: [k, lr]", "4 trials: k 2 or 3; lr 0.1 or 0.01."),
        ("lr: {from: 0.001, to: 0.1, log: true}, choose: lr, trials: 3", "3 random trials: lr from 0.001 to 0.1 on a"),
    ],
)
def test_a_tuned_row_states_its_search_and_what_its_folds_chose(planted, search, words):
    results = planted(0, STUDY.replace("[MLP, GCN-kNN, GCN-dDGM*-EH]", f"GCN-kNN, {search}"))
    winner = results.runs["choice"].iloc[-1]
    results.runs.loc[(results.runs["choice"] == winner) & (results.runs["seed"] < 6), "val_score"] = 1
    results.runs.loc[(results.runs["choice"] == winner) & (results.runs["seed"] >= 6), "val_score"] = 0
    results = replace(results, runs=results.runs.assign(chosen=mark_chosen(results.runs)))
    scores, chosen, *_ = compose(results, {}).tables
    assert words in scores.notes[0]
    (entry,) = chosen.rows[0].entries
    assert (entry.text.replace("\n", ", "), entry.note) == (winner, "in 6 of 8 folds")


def test_a_users_model_shows_its_k_as_a_rival_does(planted, tmp_path):
    (tmp_path / "net.py").write_text("class Net:\n    def __init__(self, in_channels, out_channels, k=3): ...")
    text = STUDY.replace("GCN-dDGM*-EH", "Net") + "models: {Net: {file: net.py, build: Net, settings: {k: 7}}}"
    assert [row.entries[0].note for row in compose(planted(0, text), {}).tables[0].rows] == ["", "k = 5", "k = 7"]


def test_a_lead_that_a_fixed_graph_has_too_is_not_put_down_to_learning(planted):
    results = planted(0.1, STUDY.replace("GCN-kNN", "Laplace"))
    assert says(findings(results)[0], "leads the MLP", "more than noise", "hurts")


@pytest.mark.parametrize(
    ("entry", "learns"),
    [
        ("models: [MLP, GCN-dDGM*-E]", True),
        ("models: [MLP, LGI]", False),
        ("models: [MLP, LGI], ablation: no_latent_graph", False),
        ("models: [MLP, Net]", False),
    ],
)
def test_only_a_model_with_a_latent_graph_speaks_for_learning_one(planted, tmp_path, entry, learns):
    (tmp_path / "net.py").write_text("class Net: ...")
    text = STUDY.replace("models: [MLP, GCN-kNN, GCN-dDGM*-EH]", entry) + "models: {Net: {file: net.py, build: Net}}"
    assert ("Learning a graph helps" in findings(planted(0.1, text))[0]) == learns


def test_an_ensemble_without_its_latent_graph_is_no_learner(planted):
    text = STUDY.replace("GCN-dDGM*-EH]", "LGI], ablation: no_latent_graph")
    assert "the best baseline" not in findings(planted(0.1, text))[0]


def test_an_ensembles_lead_is_not_put_down_to_its_graph(planted):
    (found, *_) = findings(planted(0.1, STUDY.replace("GCN-dDGM*-EH", "LGI")))
    assert says(found, "LGI leads the best baseline", "more than noise")
    assert "Learning a graph" not in found


@pytest.mark.parametrize("rival", ["SLAPS", "LDS", "IDGL", "IDGL-ANCH", "Pro-GNN", "Pro-GNN-fs"])
def test_a_rival_that_keeps_no_graph_still_speaks_for_learning_one(planted, rival):
    text = STUDY.replace("digits, models: [MLP, GCN-kNN, GCN-dDGM*-EH]", f"texas, models: [MLP, GCN-kNN, {rival}]")
    assert says(findings(planted(0.1, text))[0], "helps", f"{rival} leads", "baseline")


def test_two_models_are_compared_on_the_seeds_that_both_have(planted):
    more = "seeds: 20}, once: {datasets: digits, models: Logistic}}\ntables: {table1: {experiments: [main, once]}}"
    results = planted(0.1, STUDY.replace("seeds: 8}}", more).replace("MLP, GCN-kNN, ", ""))
    runs = results.runs
    runs.loc[runs["seed"] >= 10, "test_score"] += 0.1
    means = 100 * runs[runs["seed"] < 10].groupby("model")["test_score"].mean()
    gap = means["GCN-dDGM*-EH"] - means["Logistic"]
    runs_by_label = runs.assign(label=runs["model"])
    methods = {name: parse_model(name).method for name in means.index}
    assert 100 * paired_lead(*learners_and_baselines(runs_by_label, methods)).estimate.difference == pytest.approx(gap)


def test_a_learner_with_fewer_folds_is_not_replaced_by_a_worse_one_on_the_rest(planted):
    more = (
        "seeds: 8}, short: {datasets: digits, models: LGI, seeds: 5}}\ntables: {table1: {experiments: [main, short]}}"
    )
    assert re.search(
        "The learned-graph model that validates best leads.*over 5 folds",
        findings(planted(0.1, STUDY.replace("seeds: 8}}", more)))[0],
    )


def test_a_learner_picked_on_validation_is_not_called_the_best_beside_a_higher_score(planted):
    results = planted(0.1, STUDY.replace("GCN-kNN", "LGI"))
    flattered = results.runs["model"] == "GCN-dDGM*-EH"
    results.runs.loc[flattered, ["val_score", "test_score"]] += [0.05, -0.2]
    assert says(findings(results)[0], "Digits: LGI", "highest", "validates best", "trails MLP")


def test_a_users_claim_is_supported_and_never_reproduced(planted):
    results = planted(0.05, STUDY + CLAIM)
    assert findings(results)[0] == "Supported: “The graph helps” (claim 1)."
    assert "reproduced" not in render_markdown(compose(results, {})).lower()


@pytest.mark.parametrize(
    ("firsts", "words"),
    [
        (["GCN-dDGM*-EH", "GCN-kNN"], "Not supported: “Graphs help” (claim 1, though 1 of its 2 checks holds)."),
        (
            ["GCN-dDGM*-EH", "GCN-kNN", "Laplace"],
            "Not supported: “Graphs help” (claim 1, though 2 of its 3 checks hold).",
        ),
        (["GCN-dDGM*-EH", "Laplace"], "Supported: “Graphs help” (claim 1)."),
        (["GCN-kNN"], "Not supported: “Graphs help” (claim 1)."),
    ],
)
def test_a_claim_that_falls_says_how_many_of_its_checks_hold(planted, firsts, words):
    checks = ", ".join(f"{{experiments: main, first: {name}, second: MLP}}" for name in firsts)
    study = STUDY.replace("MLP,", "MLP, Laplace,") + f"comparisons: {{Graphs help: [{checks}]}}"
    assert findings(planted(0.05, study))[0] == words


def test_a_table_gives_no_k_where_a_rival_starts_from_the_input_graph(planted):
    models = "[LDS, IDGL, IDGL-ANCH, Pro-GNN, Pro-GNN-fs, SLAPS]"
    study = STUDY.replace("digits", "[texas, wine]").replace("[MLP, GCN-kNN, GCN-dDGM*-EH]", models)
    results = planted(0, study)
    table = score_table(results, results.runs)
    has_k = [["k = " in entry.note for entry in row.entries] for row in table.rows[:6]]
    assert has_k == [[False, True]] * 5 + [[True, True]]


def test_the_timings_name_only_their_own_methods_and_the_faster(planted):
    text = render_markdown(compose(planted(0), {}))
    assert says(text, "fastest", "tree", "every case", "1,000 nodes", "tree", "10 milliseconds", "textbook 40")
    assert re.search(r"\| 1,000 nodes \| 40<.*\| 10<.*\n\n“textbook” is a baseline", text)
    assert not re.search("keops|ckdtree|triton", text)


def test_a_head_of_two_lines_keeps_them_apart_in_markdown():
    assert "| Model | Texas\\*<br>accuracy |" in render_table(Table("Scores", ["Texas*\naccuracy"], []), "md")


def test_a_cell_counts_its_runs_only_if_some_are_missing(planted):
    table = compose(planted(0, missing="model == 'MLP' and seed == 0"), {}).tables[0]
    assert says(table.caption, "population", "8 of the 10 folds")
    assert [row.entries[0].note for row in table.rows] == ["7 of 8 runs", "k = 5", "k = 5"]


def test_a_model_past_its_size_limit_has_neither_failed_nor_runs_to_come(planted):
    results = planted(0, missing="model == 'GCN-kNN'")
    results = replace(results, runs=results.runs.replace({"status": {"missing": "skipped"}}))
    text = render_markdown(compose(results, {}))
    assert says(text, "| GCN-kNN | skipped", "too large")
    assert says(findings(results)[0], "too large", "GCN-kNN")
    assert says(text, "Runs skipped", ": 8.")
    assert not re.search("failed|may change|may flatter|‡", text)


@pytest.mark.parametrize(("data", "basis"), [("digits", "8 folds"), ("cora-no-edges", "8 seeds")])
def test_a_verdict_on_one_split_counts_seeds(planted, data, basis):
    results = planted(0.05, STUDY.replace("digits", data) + CLAIM)
    assert f": {basis} of 1 dataset;" in render_markdown(compose(results, {}))


def test_measures_stand_by_dataset_and_without_exponents(planted):
    study = """
    experiments: {a: {datasets: &both [wine, digits], models: MLP}, b: {datasets: *both, models: GCN-kNN}}
    tables: {table_cost: {show: measures, experiments: [a, b], measures: epochs_run}}
    timings: {Draws: {measure: sampling, data: clustered, nodes: 100, methods: tree}}
    """
    results = planted(0, study)
    table = compose(replace(results, runs=results.runs.assign(epochs_run=1500)), {}).tables[0]
    assert [row.label for row in table.rows] == ["Wine: MLP", "Wine: GCN-kNN", "Digits: MLP", "Digits: GCN-kNN"]
    assert {row.entries[0].text for row in table.rows} == {"1500 ± 0"}


def test_a_table_says_when_a_name_stands_for_another_network(planted):
    assert compose(planted(0), {}).tables[0].notes == []
    wide = STUDY.replace("GCN-kNN, GCN-dDGM*-EH], seeds: 8", "LGI], seeds: 8, width: 64")  # That is LGI's own width.
    more_labels, network = compose(planted(0, wide), {}).tables[0].notes
    assert says(more_labels, "§", "validation labels")
    assert network.endswith(": “MLP” (width 64).")


def test_exported_verdicts_hold_the_estimate_and_its_interval_as_numbers(planted, tmp_path):
    results = planted(-0.05, STUDY + CLAIM)
    write_tables(results, tmp_path / "tables")
    row = pd.read_csv(tmp_path / "tables/verdicts.csv").iloc[-1]
    found = decide_claims(results)[0].check_results[0].pooled
    exported = row[["Ours", "Ours: against", "Difference", "Difference: low", "Difference: high"]]
    expected = [found.first, found.second, found.difference, found.low, found.high]
    assert list(exported) == [round(100 * number, 1) for number in expected]


def test_a_model_that_leads_by_less_than_claimed_is_not_called_behind(planted, tmp_path):
    study = """
    experiments: {main: {datasets: [digits, wine], models: [MLP, GCN-dDGM*-EH], seeds: 8}}
    comparisons: {Far ahead: {experiments: main, first: GCN-dDGM*-EH, second: MLP, by: 0.15}}
    timings: {Draws: {measure: sampling, data: clustered, nodes: 100, methods: tree}}
    """
    write_tables(planted(0.05, study), tmp_path / "tables")
    assert "datasets above +15.0: 0, below: 2" in (tmp_path / "tables/verdicts.csv").read_text()


def test_exports_hold_numbers_and_a_whole_latex_table(planted, tmp_path):
    results = planted(0.05, missing="model == 'GCN-kNN'")
    write_tables(results, tmp_path / "tables")
    scores = 100 * results.runs.groupby("model", sort=False)["test_score"].agg(["mean", lambda each: each.std(ddof=0)])
    table = pd.read_csv(tmp_path / "tables/main.csv", index_col=0)
    np.testing.assert_allclose(table[["Digits", "Digits: std"]], scores, atol=0.005)
    assert list(pd.read_csv(tmp_path / "tables/runtime.csv")["textbook"]) == [4, 40]
    latex = (tmp_path / "tables/main.tex").read_text()
    best, second = (f"{scores['mean'][model]:.2f}" for model in ("GCN-dDGM*-EH", "MLP"))
    parts = [r"\begin{table}", r"\caption{Test", r"\label{tab:main}", rf"\textbf{{{best}", rf"\underline{{{second}"]
    assert [part for part in parts if part not in latex] == []
    assert "^" not in latex
