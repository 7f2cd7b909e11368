"""The studies of the paper: their targets, each table and figure from very short runs, and our recorded results."""

import os
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from layouts import chains, write_field, write_tu
from short_runs import train_here
from workflow import ROOT, Workflow

from lgi.data.catalogue import catalogue
from lgi.data.download import fetch, find_in_mirror
from lgi.pipeline.jobs.planning import plan_jobs
from lgi.pipeline.study import plan
from lgi.pipeline.study.user_data import define_dataset
from lgi.pipeline.timing.large_graphs import skewed_graph, write_ogb_layout
from lgi.report.analysis.run_table import tabulate_runs
from lgi.report.analysis.spreadsheet import read_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import Heading, Paragraph, Picture, Table
from lgi.report.pages.contents import compose
from lgi.report.pages.markup import templates
from lgi.report.pages.pictures import read_pictures
from lgi.report.pages.writing import render_markdown, write_everything
from lgi.report.recorded.compact_report import CompactReport

PAPER = ROOT / "config/studies/paper.yaml"
ADDED_DATASETS = {"aero-7", "github-subgraphs", "planted-e", "planted-h", "planted-s", "planted-hs"}
NUMBER_OR_VERDICT = re.compile(
    r"−?\d[\d,]*\d(?:\.\d+)?(?:e[+-]\d+)?|−?\d(?:\.\d+)?(?:e[+-]\d+)?"
    r"|\b(?:(?:not )?(?:reproduced|supported)|inconclusive|not run|provisional|better|worse)\b"
)


def test_the_paper_has_its_datasets_tables_and_figures():
    study = plan.load_study(PAPER)
    assert len(study.datasets.keys() - ADDED_DATASETS) == 15
    numbered = {f"table{number}" for number in range(1, 25)} | {f"figure{number}" for number in range(1, 18)}
    assert numbered <= {item.name for item in study.report_items}


@pytest.mark.parametrize("name", ["paper", "overnight"])
def test_the_cells_of_a_column_have_the_same_seeds(name):
    for item in plan.load_study(PAPER.with_stem(name)).report_items:
        for part in item.parts:
            seeds = {(cell.setup.dataset, tuple(each.seeds)) for each in part for cell in each.cells}
            assert len(seeds) == len(dict(seeds)), item.name


def test_ddgm_is_tuned_as_much_as_the_baselines():
    runs = tabulate_runs(plan.load_study(PAPER), {}).query("variant in ('tuned', '12 dimensions, tuned')")
    for dataset, group in runs.groupby("dataset"):
        searches = {key: frozenset(each["choice"]) for key, each in group.groupby(["model", "variant"])}
        latent = [len(search) for (model, _), search in searches.items() if "dDGM" in model]
        if dataset in ("pubmed", "cs", "physics"):
            assert latent == [4]
        else:
            assert (len(latent), len(set(searches.values()))) == (2, 1)


def test_every_graph_of_the_laptops_table_2_gets_twenty_latent_runs():
    jobs = plan_jobs(plan.load_study(PAPER.with_stem("laptop")).reduced_to("table2")).values()
    runs = pd.Series([job.setup.dataset for job in jobs if job.setup.model.signature for _ in job.seeds]).value_counts()
    assert (len(runs), runs.min()) == (9, 20)


@pytest.mark.slow
def test_the_whole_paper_passes_a_dry_run(tmp_path):
    shown = Workflow(tmp_path).run("", "--dry-run", "--quiet", "rules", "--config", "study=paper")
    assert "Missing: tadpole is restricted" in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "datasets", "jobs"), [("figure2", {"texas"}, 1), ("table16", {"cs"}, 80), ("table24", set(), 0)]
)
def test_one_target_trains_only_what_it_needs(target, datasets, jobs, tmp_path):
    shown = Workflow(tmp_path).run("", "--dry-run", target, "--config", "study=paper")
    assert set(re.findall(r"wildcards: dataset=([\w-]+)", shown)) == datasets
    assert shown.count("rule train:") == jobs


def stand_in(dataset, folder):
    """Generated data of the same kind, under the same name."""
    x, y, edges = skewed_graph(40, 150, 6, 3)
    if dataset.task == "molecules":
        write_tu(folder / "chains.zip", chains(30), chains(30).x.argmax(axis=1))
        entry = {"tu": "chains.zip"}
    elif dataset.task == "subgraphs":
        write_ogb_layout(folder / dataset.name, x, y, edges, 0.5, 0.2)
        entry = {"ogb": dataset.name}
    elif dataset.is_flow_field:
        write_field(folder / "field.csv")
        entry = {"field": "field.csv", "pressure": "p", "velocity": "u", "classes": dataset.options["classes"]}
    else:
        np.savez(folder / f"{dataset.name}.npz", x=x, y=y, **({"edge_index": edges} if dataset.has_graph else {}))
        entry = {"nodes": f"{dataset.name}.npz"}
    made = define_dataset("generated", entry | {"stand_in": dataset.title, "title": dataset.title}, folder)
    return replace(made, name=dataset.name, recipes=dataset.recipes)


def real_or_stand_in(dataset, folder):
    """The real data if a mirror has it. All of QM9 would take an hour, so its slice stands in."""
    mirror = Path(os.environ["LGI_MIRROR"]) if os.environ.get("LGI_MIRROR") else None
    if dataset.name == "qm9":
        dataset = replace(catalogue()["qm9-5000"], name="qm9", stand_in="all of QM9")
    if not (dataset.files and all(find_in_mirror(dataset, file, mirror) for file in dataset.files)):
        return stand_in(dataset, folder)
    fetch(dataset, dataset.raw_path, mirror)
    return dataset


def numbers_and_verdicts(markdown):
    """Read the numbers and verdicts of each table's cells, without the heads, the rows' labels or any other words."""
    tables = []
    for text in re.findall(r"(?:^\|.*\n)+", markdown, flags=re.MULTILINE):
        rows = [re.split(r"(?<!\\)\|", line)[2:-1] for line in text.splitlines()[2:]]
        tables.append([[NUMBER_OR_VERDICT.findall(cell) for cell in row] for row in rows])
    return tables


REPORT = r"""It leads by 2.2 points.

| Claim | Verdict | Ours | Difference |
|---|---|---|---|
| 1. H beats E | **not reproduced** | 77.0 against 79.2<br><sub>10 folds</sub> | −2.2 \[−4.0, −0.4\] |
"""


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("It leads by 2.2 points.", "Its lead is over 2 points.", True),
        ("1. H beats E", "Claim one", True),
        ("against", "versus", True),
        ("77.0", "77.1", False),
        ("−4.0", "−4.1", False),
        ("−0.4", "+0.4", False),
        ("10 folds", "9 folds", False),
        ("not reproduced", "reproduced", False),
        ("not reproduced", "inconclusive", False),
    ],
)
def test_reports_differ_by_a_score_an_interval_or_a_verdict_and_not_by_their_wording(old, new, is_same):
    assert old in REPORT
    assert (numbers_and_verdicts(REPORT.replace(old, new)) == numbers_and_verdicts(REPORT)) == is_same


@pytest.mark.slow
@pytest.mark.parametrize("folder", sorted((ROOT / "reports/recorded").iterdir()), ids=lambda folder: folder.name)
def test_a_recorded_report_follows_from_its_recorded_tables(folder):
    study = plan.load_study(PAPER.with_stem(folder.name))
    runs = read_csv(ROOT / f"results/recorded/{folder.name}.csv")
    asked = {cell.setup.run_id(seed) for each in study.experiments for cell in each.cells for seed in each.seeds}
    assert set(runs.loc[runs["status"] != "missing", "run_id"]) == asked
    document = CompactReport(study, ROOT).document()
    made, recorded = map(numbers_and_verdicts, (render_markdown(document), (folder / "README.md").read_text()))
    shown = [table for table in document.tables if not table.collapsed]
    assert len(shown) == len(made) == len(recorded) > 0
    for table, ours, theirs in zip(shown, made, recorded, strict=True):
        if table.file != "choices":  # Its cells are sentences, and not results.
            assert ours == theirs, table.file
    assert r"\begin{tabular}" in templates("tex").get_template("report.tex").render(document=document)
    assert sum(path.stat().st_size for path in folder.rglob("*")) < 5e6
    assert not list(folder.glob("figures/figure1[45]*"))  # TadPole's patients


@pytest.mark.slow
def test_every_table_and_figure_is_rendered(tmp_path, monkeypatch):
    """From runs of one epoch, and the timings that the study overnight recorded."""
    monkeypatch.chdir(tmp_path)
    content = plan.read_study(PAPER)
    for entry in content["experiments"].values():
        entry |= {"epochs": 1, "seeds": 1, "eval_samples": 1} | (
            {"k": [2, 3]} if entry.get("k") == [3, 5, 7, 10] else {}
        )
    datasets = {name: real_or_stand_in(catalogue()[name], tmp_path) for name in plan.load_study(PAPER).datasets}
    monkeypatch.setattr(plan, "catalogue", lambda: datasets)
    monkeypatch.setattr(plan, "read_study", lambda path: content)
    study = plan.load_study(PAPER)
    train_here(study)
    timings = read_csv(ROOT / "results/recorded/overnight.timings.csv")
    results = replace(StudyResults.at_hand(study, "cpu"), timings=timings)
    assert set(results.runs["status"]) == {"ok"}

    write_everything(results, tmp_path, workers=1)
    document = compose(results, read_pictures(tmp_path / "figures"))
    blocks = [block for each in document.sections if each.title in ("Tables", "Figures") for block in each.blocks]
    blocks = [block for block in blocks if not isinstance(block, Paragraph) or block.warning]
    following = [blocks[place + 1] for place, block in enumerate(blocks) if isinstance(block, Heading)]
    assert [type(block) for block in following] == [
        Table if each.section == "table" else Picture for each in study.report_items
    ]
    scored = [table for table in document.tables if any(entry.runs for row in table.rows for entry in row.entries)]
    for table in scored:
        names = {run.partition("/")[0] for row in table.rows for entry in row.entries for run in entry.runs}
        marked = "stand-in" in " ".join([table.caption, *table.columns, *(row.label for row in table.rows)])
        assert marked == any(datasets[name].stand_in for name in names)
