"""One report with hostile names, in a browser, through pdflatex and as spreadsheets."""

import csv
import re
import shutil
import subprocess
from urllib.parse import unquote, urlparse

import networkx
import numpy as np
import pandas as pd
import pytest
import torch
from planted_classes import planted
from workflow import Workflow

from lgi.errors import InputError
from lgi.geometry.manifold import ProductManifold
from lgi.pipeline.runs.setups import record_path
from lgi.pipeline.study.plan import load_study
from lgi.report.figures.surfaces import poincare_disc, sphere
from lgi.report.pages.writing import render_markdown
from lgi.report.recorded.compact_report import CompactReport
from lgi.training.runs.records import read_history

NAME = "<b>50%_&$"
STUDY = f"""
title: "{NAME} \\\\input{{x}} 細胞"
datasets:
  cells: {{nodes: cells.csv, label: kind, id: name, title: "{NAME}"}}
  sums: {{nodes: cells.csv, label: kind, id: name, title: "=1+1"}}
experiments:
  "$(touch pwned)": {{datasets: [cells, sums], models: [GCN-dDGM*-HS, MLP], seeds: 4, epochs: 12}}
  tuned: {{datasets: cells, models: GCN-kNN, k: [2, 3], choose: k, label: "{NAME}", seeds: 4, epochs: 12}}
claims: {{pointclouds: "$(touch pwned)"}}
tables:
  table1: {{experiments: ["$(touch pwned)", tuned], best: true}}
  table2: {{show: differences, experiments: ["$(touch pwned)", tuned]}}
  table3: {{show: layers, experiments: "$(touch pwned)", datasets: cells}}
figures:
  figure1: {{experiments: "$(touch pwned)", datasets: cells, epochs: [1, 5]}}
  figure2: {{show: embedding, experiments: "$(touch pwned)", datasets: cells}}
"""


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    workflow, data = Workflow(tmp_path_factory.mktemp("hostile")), planted(90)
    cells = pd.DataFrame(data.x[:, :3], columns=list("abc")).assign(name=[f"=n{row}" for row in range(90)])
    cells.assign(kind=np.array([NAME, "=1+1", "_$x^$"])[data.y]).to_csv(workflow.folder / "cells.csv", index=False)
    workflow.run(STUDY)
    return workflow


@pytest.fixture
def report(finished):
    return finished.folder / "reports" / "mine"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_works_offline_in_a_narrow_browser(finished, report):
    from playwright.sync_api import sync_playwright

    requests, errors = [], []
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 360, "height": 700}
        )
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: errors.append(message.text))
        page.goto((report / "index.html").as_uri())
        assert page.inner_text("h1").startswith(NAME)
        assert page.locator("b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator(".models .strip").first.bounding_box()["width"] > 300
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        for link in map(urlparse, page.evaluate("[...document.links].map(link => link.href)")):
            if link.scheme == "data":
                continue
            assert (report / unquote(link.path)).is_file()
            assert not link.fragment or page.locator(f"#{link.fragment}").count() == 1

        page.click(".slider summary")
        page.wait_for_selector(".slider output:has-text('Epoch 1,')")
        assert sorted(page.locator(".slider .legend li").all_inner_texts()) == sorted([NAME, "=1+1", "_$x^$"])
        first = page.evaluate("document.querySelector('canvas').toDataURL()")
        page.locator(".slider input").fill("2")
        assert page.inner_text(".slider output").startswith("Epoch 12, h = ")
        assert page.evaluate("document.querySelector('canvas').toDataURL()") != first

        page.locator("a.number").first.click()
        run, shown = finished.runs.iloc[0], page.inner_text(".runs[open]")
        assert all(
            text in shown
            for text in ("epochs=12", run["data_hash"], run["source"], "cpu", f"lgi rerun {run['run_id']}")
        )
        page.click(".runs[open] .close")
        assert page.locator(".runs:visible").count() == 0
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == [(report / "index.html").as_uri()]


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext")
def test_the_pdf_compiles_and_keeps_names_as_text(finished, report):
    text = subprocess.run(["pdftotext", report / "report.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert f"{NAME} \\input{{x}}" in text
    assert "_$x^$" in text  # in a figure's legend
    assert f"{100 * finished.runs['test_score'][:4].mean():.2f}" in text
    assert (report / "tables/table1.tex").read_text().strip() in (report / "report.tex").read_text()


@pytest.mark.slow
def test_no_spreadsheet_cell_is_a_formula(finished, report):
    cells = [
        cell for path in report.rglob("*.csv") for row in csv.reader(path.read_text().splitlines()) for cell in row
    ]
    assert {"'=1+1", "'=n0"} <= set(cells)
    assert [cell for cell in cells if cell.startswith(("=", "+", "@"))] == []
    assert not (finished.folder / "pwned").exists()
    assert not re.search(r"(?<!\\)<b>", (report / "report.md").read_text())


@pytest.mark.slow
def test_a_tuned_cell_holds_each_folds_best_on_validation(finished, report):
    tuned = finished.runs.query("experiment == 'tuned'")
    winners = tuned[tuned["chosen"]]
    assert list(winners.sort_values("seed")["val_score"]) == list(tuned.groupby("seed")["val_score"].max())
    best = 100 * winners["test_score"]
    table = pd.read_csv(report / "tables/table1.csv", index_col=0)
    shown = table.loc[f"GCN-kNN, {NAME}", [NAME, f"{NAME}: std"]]
    assert list(shown) == pytest.approx([best.mean(), best.std(ddof=0)], abs=0.0051)


@pytest.mark.slow
def test_the_layers_are_those_of_the_trained_network(finished, report):
    record = (finished.folder / record_path(finished.runs["run_id"][0])).read_text()
    count = sum(
        np.prod(list(map(int, re.findall(r"\d+", shape))), dtype=int)
        for shape in re.findall(r'\w \[([\d, ]*)\]"', record)
    )
    assert pd.read_csv(report / "tables/table3.csv", index_col=0).loc["Parameters"].iloc[0] == str(count)


@pytest.mark.slow
def test_the_exported_graph_is_the_recorded_one(finished, report):
    neighbors = read_history(finished.folder / record_path(finished.runs["run_id"][0])).graphs[12]
    graph = networkx.read_graphml(report / "figures/figure1.graphml")
    assert set(graph.edges) == {(f"=n{other}", f"=n{node}") for node, row in enumerate(neighbors) for other in row}
    assert graph.nodes["=n0"]["class"] == NAME
    assert len(pd.read_csv(report / "figures/figure1.edges.csv")) == neighbors.size


@pytest.mark.slow
def test_one_table_is_a_target_and_agrees_with_the_report(finished, report, tmp_path):
    workflow = Workflow(shutil.copytree(finished.folder, tmp_path / "copy"))
    assert "rule train" not in workflow.run(STUDY, "--nolock", "table2")
    assert (workflow.folder / "reports/mine/parts/table2/tables/table2.md").read_text() == (
        report / "tables/table2.md"
    ).read_text()


@pytest.mark.slow
def test_a_recorded_report_regenerates_from_its_run_table(finished, tmp_path):
    workflow = Workflow(shutil.copytree(finished.folder, tmp_path / "copy"))
    workflow.lgi(STUDY, "record")
    shutil.rmtree(workflow.folder / "results/runs")
    study, table = load_study(workflow.folder / "mine.yaml"), workflow.folder / "results/recorded/mine.csv"
    recorded = (workflow.folder / "reports/recorded/mine/README.md").read_text()
    assert render_markdown(CompactReport(study, workflow.folder).document()) == recorded
    pd.read_csv(table).assign(test_score=0.5).to_csv(table, index=False)
    assert render_markdown(CompactReport(study, workflow.folder).document()) != recorded


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("table1:", "all:"), "table 'all': its name becomes a target"),
        (("show: layers", "show: layer"), "did you mean 'layers'"),
        ((", tuned], best", ", tunde], best"), "unknown experiment 'tunde'; did you mean 'tuned'"),
        (("choose: k", "choose: kk"), "unknown swept setting 'kk'"),
        (("datasets: cells, epochs", "datasets: cora, epochs"), "no run of"),
        (("{pointclouds:", "{pointcloud:"), "did you mean 'pointclouds'"),
    ],
)
def test_a_mistake_in_a_table_or_claim_is_named(edit, message, tmp_path):
    (tmp_path / "mine.yaml").write_text(STUDY.replace(*edit))
    with pytest.raises(InputError, match=message):
        load_study(tmp_path / "mine.yaml")


def test_points_on_the_disc_and_sphere_keep_the_manifolds_distances():
    u, v = np.random.default_rng(0).normal(size=(2, 50, 2))
    x, y = poincare_disc(u), poincare_disc(v)
    room = (1 - (x**2).sum(axis=1)) * (1 - (y**2).sum(axis=1))
    drawn = {
        "H": np.arccosh(1 + 2 * ((x - y) ** 2).sum(axis=1) / room),
        "S": np.arccos((sphere(u) * sphere(v)).sum(axis=1)),
    }
    for kind, distances in drawn.items():
        true = ProductManifold(kind, dim=2, scale=0.5).distance(torch.tensor(u), torch.tensor(v)).detach()
        np.testing.assert_allclose(distances / 2, true, rtol=1e-5)
