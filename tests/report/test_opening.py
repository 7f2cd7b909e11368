"""The first screens of the paper's report, while it is partly run and when it is finished."""

from dataclasses import replace

import numpy as np
import pytest
from planted_effects import planted
from workflow import ROOT

from lgi.pipeline.study.plan import load_study
from lgi.report.analysis.claims import decide_claims
from lgi.report.analysis.run_table import tabulate_runs
from lgi.report.analysis.selection import mark_chosen
from lgi.report.analysis.spreadsheet import read_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.verdicts import Check, CheckResult, ClaimResult
from lgi.report.pages.answer import claim_sentences
from lgi.report.pages.opening import opening_sections

LACKING = ["ogbn-arxiv", "ogbn-products", "alchemy"]
NO_DATA = "The data was not at hand where the study ran."


def without(results, lost):
    runs = results.runs.copy()
    runs.loc[lost, "status"] = "missing"
    runs.loc[lost, ["val_score", "test_score", "test_latent_homophily"]] = np.nan
    return replace(results, runs=runs.assign(chosen=mark_chosen(runs)))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Planted scores, in which products lead by two points, on all datasets but the three that we lack."""
    study = load_study(ROOT / "config/studies/paper.yaml")
    timings = read_csv(ROOT / "results/recorded/runtime.timings.csv")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("empty"))
        results = StudyResults.from_tables(study, tabulate_runs(study, {}).assign(seconds=1, device="cpu"), timings)
    facts = {name: each | {"unseen": name in LACKING} for name, each in results.facts.items()}
    results = planted(replace(results, facts=facts), lambda runs: 0.02 * (runs["signature"].str.len() > 1))
    return without(results, results.runs["dataset"].isin(LACKING))


def opening(results):
    """Return the sentences, the coverage by the state and the thing covered, and the cells beside the paper's."""
    findings, coverage, beside = opening_sections(results, decide_claims(results), [], [])
    covered = {
        (row.label, link.text): row.entries[1].text for row in coverage.blocks[0].rows for link in row.entries[0].links
    }
    cells = {row.label: [entry.text for entry in row.entries] for row in beside.blocks[0].rows}
    return " ".join(block.text for block in findings.blocks[:2]), covered, cells


@pytest.mark.slow
def test_the_finished_paper_names_what_held_and_what_was_not_run(finished):
    text, covered, cells = opening(finished)
    assert text.startswith("Of the 8 published claims, we reproduce that products beat single spaces")
    assert "may change" not in text
    assert "11 were run, 1 has a stand-in and 3 were not run: ogbn-arxiv, ogbn-products and Alchemy." in text
    kinds = [label.partition(",")[0] for label, _ in covered]
    assert [kinds.count(kind) for kind in ("Datasets", "Tables", "Figures")] == [15, 24, 17]
    assert covered["Datasets, not run", "Alchemy"] == covered["Tables, not run", "18"] == NO_DATA
    assert covered["Tables, partly run", "20"] == f"Alchemy is not run. {NO_DATA}"
    assert "terms" in covered["Figures, withheld", "14"]
    assert covered["Tables, run", "2"] == ""

    scores = 100 * finished.runs.query("experiment == 'components' and model == 'GCN-dDGM-E'")["test_score"]
    ours = f"{scores.mean():.2f} ± {scores.std(ddof=0):.2f}"
    assert cells["CS: GCN-dDGM-E"] == ["Table 16", "87.88 ± 2.55", ours, "no, below"]


@pytest.mark.slow
def test_the_partly_run_paper_judges_no_unfinished_number_and_keeps_its_stand_in(finished):
    runs = finished.runs
    is_cs_e = (runs["dataset"] == "cs") & (runs["model"] == "GCN-dDGM-E")
    text, covered, cells = opening(without(finished, (is_cs_e | (runs["dataset"] == "aero")) & (runs["seed"] > 4)))
    assert "may change" in text
    assert "10 were run, 1 is partly run, 1 has a stand-in and 3 were not run" in text
    assert covered["Datasets, partly run", "CS"] == covered["Tables, partly run", "16"]
    assert covered["Datasets, stand-in", "Aerothermodynamics"].endswith("Some runs have no result yet.")
    assert cells["CS: GCN-dDGM-E"][-1] == "too early to say"


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (
            {"Products beat single spaces": "reproduced", "H alone often beats E alone": "not reproduced"},
            "Of the 2 published claims, we reproduce that products beat single spaces, but do not reproduce that H "
            "often beats E.",
        ),
        (
            {"Products beat single spaces": "inconclusive", "H alone often beats E alone": "not run"},
            "Of the 2 published claims, 1 is inconclusive and 1 is not run.",
        ),
        (
            {"Mine wins": "reproduced", "Mine is fast": "reproduced", "Mine is small": "not reproduced"},
            "Of the 3 published claims, 2 are reproduced and 1 is not reproduced.",
        ),
        ({"Mine wins": "inconclusive"}, "“Mine wins” is inconclusive."),
    ],
)
def test_the_answer_accounts_for_every_claim(verdicts, expected):
    claims = [ClaimResult(claim, [CheckResult(Check("", {}), verdict)]) for claim, verdict in verdicts.items()]
    assert claim_sentences(claims) == [expected]
