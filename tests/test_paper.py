"""The study of the whole paper: its targets, and each table and figure from real, very short runs on stand-ins."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from layouts import chains, write_tu
from short_runs import train_here
from workflow import ROOT, Workflow

from lgi.analysis.evidence import Evidence
from lgi.analysis.timing_table import join_timings, tabulate_timings
from lgi.benchmark.cases import Timing
from lgi.benchmark.large_graphs import skewed_graph, write_ogb_layout
from lgi.datasets.catalogue import catalogue
from lgi.report.blocks import Heading, Picture, Table
from lgi.report.contents import compose
from lgi.report.figures import draw_figures
from lgi.report.pictures import read_pictures
from lgi.study import plan
from lgi.study.jobs import plan_jobs
from lgi.study.own_data import define_dataset

PAPER = ROOT / "config/studies/paper.yaml"


def test_the_paper_has_its_datasets_tables_and_figures():
    study = plan.load_study(PAPER)
    assert len(study.datasets.keys() - {"aero-7"}) == 15
    numbered = {f"table{number}" for number in range(1, 25)} | {f"figure{number}" for number in range(1, 18)}
    assert numbered <= {exhibit.name for exhibit in study.exhibits}


def test_every_graph_of_the_laptops_table_2_gets_twenty_latent_runs():
    jobs = plan_jobs(plan.load_study(PAPER.with_stem("laptop")).reduced_to("table2"), only_this_code=False).values()
    runs = pd.Series([job.setup.dataset for job in jobs if job.setup.model.signature for _ in job.seeds]).value_counts()
    assert (len(runs), runs.min()) == (9, 20)


@pytest.mark.slow
def test_the_whole_paper_passes_a_dry_run(tmp_path):
    shown = Workflow(tmp_path).run("", "--dry-run", "--quiet", "rules", "--config", "study=paper")
    assert "Missing: tadpole is restricted" in shown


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
        across, along = np.random.default_rng(0).random((2, 120))
        field = {"x": across, "y": along, "p": across + along / 9, "u": 100 + 700 * across}
        pd.DataFrame(field).to_csv(folder / "field.csv", index=False)
        entry = {"field": "field.csv", "pressure": "p", "velocity": "u", "classes": dataset.options["classes"]}
    else:
        np.savez(folder / f"{dataset.name}.npz", x=x, y=y, **({"edge_index": edges} if dataset.has_graph else {}))
        entry = {"nodes": f"{dataset.name}.npz"}
    made = define_dataset("generated", entry | {"stand_in": dataset.title, "title": dataset.title}, folder)
    return replace(made, name=dataset.name, recipes=dataset.recipes)


@pytest.mark.slow
def test_every_table_and_figure_is_rendered(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = plan.read_yaml(PAPER)
    for entry in content["experiments"].values():
        entry |= {"epochs": 1, "seeds": 1, "eval_samples": 1} | (
            {"k": [2, 3]} if entry.get("k") == [3, 5, 7, 10] else {}
        )
    stand_ins = {name: stand_in(catalogue()[name], tmp_path) for name in plan.load_study(PAPER).datasets}
    monkeypatch.setattr(plan, "catalogue", lambda: stand_ins)
    monkeypatch.setattr(plan, "read_yaml", lambda path, read=plan.read_yaml: content if path == PAPER else read(path))
    study = plan.load_study(PAPER)
    train_here(study)
    # Timing is tested with the benchmark. Here its cases only fill the tables.
    timed = Timing(status="ok", seconds=1, lower_quartile=1, upper_quartile=1, peak_mb=1, machine="none")
    tables = [tabulate_timings(each.name, [(case, timed) for case in each.cases]) for each in study.timings]
    evidence = replace(Evidence.at_hand(study, "cpu"), timings=join_timings(tables))
    assert set(evidence.runs["status"]) == {"ok"}

    draw_figures(evidence, tmp_path / "figures", workers=1)
    document = compose(evidence, read_pictures(tmp_path / "figures"))
    blocks = [block for each in document.sections if each.title in ("Tables", "Figures") for block in each.blocks]
    following = [blocks[place + 1] for place, block in enumerate(blocks) if isinstance(block, Heading)]
    assert [type(block) for block in following] == [
        Table if each.section == "table" else Picture for each in study.exhibits
    ]
    scored = [table for table in document.tables if any(entry.runs for row in table.rows for entry in row.entries)]
    assert all("stand-in" in " ".join([table.caption, *table.columns]) for table in scored)
