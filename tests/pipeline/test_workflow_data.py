"""Each kind of dataset through the real workflow."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from layouts import chains, write_github_as_ogb, write_tu
from planted_classes import planted
from predicting import predict_file
from workflow import ROOT, Workflow

from lgi import load_model
from lgi.pipeline.timing.large_graphs import skewed_graph, write_ogb_layout

pytestmark = pytest.mark.slow

STUDY = """
datasets:
  Cells: {nodes: my cells.csv, label: kind, id: name, edges: links.csv}
  blocks: {ogb: layout, undirected: true, stand_in: a large graph}
  chains: {tu: chains.zip}
experiments:
  own: {datasets: cells, models: [LGI, GCN-dDGM-E], seeds: 2, epochs: 60}
  derived: {datasets: cells, models: GCN-GW, ablation: no_positions, parts: 4, seeds: 1, epochs: 2, width: 16}
  batched: {datasets: [blocks, chains], models: GATv2-dDGM-EH, seeds: 1, epochs: 3, batch_size: 50, width: 16}
"""
KINDS = np.array(["<b>bone</b>", "=nerve", "skin"])


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder, data, molecules = tmp_path_factory.mktemp("own"), planted(), chains()
    cells = pd.DataFrame(data.x[:, :3], columns=list("abc")).assign(name=[f"{row:04}" for row in range(300)])
    cells.assign(kind=np.where(np.arange(300) < 30, "", KINDS[data.y])).to_csv(folder / "my cells.csv", index=False)
    pd.DataFrame(cells["name"].to_numpy()[data.edge_index.T]).to_csv(folder / "links.csv", index=False, header=False)
    write_ogb_layout(folder / "layout", *skewed_graph(400, 2000, 8, 3), 0.5, 0.2)
    write_tu(folder / "chains.zip", molecules, molecules.x.argmax(axis=1))
    workflow = Workflow(folder)
    workflow.run(STUDY)
    return workflow


def test_unlabelled_rows_get_predictions_under_their_own_ids(finished):
    predictions = pd.read_csv(finished.folder / "results/mine/predictions/cells.csv", dtype={"id": str})
    assert list(predictions["id"]) == [f"{row:04}" for row in range(30)]
    assert (predictions["prediction"].str.removeprefix("'") == KINDS[planted().y[:30]]).mean() > 0.9
    assert not predictions["prediction"].str.startswith("=").any()
    np.testing.assert_allclose(predictions.iloc[:, 2:].sum(axis=1), 1, atol=1e-3)


def test_the_best_model_is_kept_for_new_rows(finished):
    model, rows = load_model(finished.folder / "results/mine/models/cells.npz"), planted().x[:30, :3]
    assert (model.predict(rows, np.zeros((2, 0), dtype=int)) == KINDS[planted().y[:30]]).mean() > 0.8


def test_the_study_lgi_predict_and_load_model_give_an_unlabelled_row_one_answer(finished, tmp_path):
    path, cells = finished.folder / "results/mine/models/cells.npz", pd.read_csv(finished.folder / "my cells.csv")
    of_study = pd.read_csv(finished.folder / "results/mine/predictions/cells.csv")
    of_command = predict_file(path, shutil.copy(finished.folder / "my cells.csv", tmp_path / "cells.csv"))
    pd.testing.assert_frame_equal(of_command.loc[:29, of_study.columns], of_study)
    np.testing.assert_allclose(load_model(path).predict_proba(cells[:30]), of_study.iloc[:, 2:], atol=1e-4)


def test_the_report_covers_every_kind(finished):
    runs, page = finished.runs, finished.page
    assert set(runs["status"]) == {"ok"}
    assert list(runs["metric"][-2:]) == ["accuracy", "r2"]
    assert f"{runs['test_mae target 2 [as in the file]'].iloc[-1]:.4g}" in page
    assert all(text in page for text in ("blocks (stand-in)", "predictions/cells.csv", "Unlabelled nodes: 30"))
    assert "<b>" not in page
    assert "\nLGI," in (finished.folder / "reports/mine/tables/own.2.csv").read_text()  # its latent homophily
    assert len(list(finished.folder.glob("results/data/blocks/*/*/subgraphs-*/*.npz"))) == 9


def test_only_a_change_of_content_trains_again(finished, tmp_path):
    workflow = Workflow(shutil.copytree(finished.folder, tmp_path / "copy"))
    (workflow.folder / "links.csv").touch()
    assert workflow.plan(STUDY) == []
    with (workflow.folder / "links.csv").open("a") as links:
        links.write("0001,0002\n")
    assert workflow.plan(STUDY).count("train") == 3


def test_what_cannot_be_fetched_is_listed_by_a_dry_run_and_stops_a_real_one(tmp_path):
    study = """
datasets: {cells: {nodes: absent.csv, label: kind}}
experiments: {main: {datasets: [digits, tadpole, cells], models: MLP}}
"""
    workflow = Workflow(tmp_path)
    refused = workflow.call(study)
    for output in (workflow.run(study, "--dry-run"), refused.stdout):
        assert "accept_terms=tadpole" in output
        assert "absent.csv" in output
        assert "Traceback" not in output
    assert refused.returncode == 1
    assert not list(tmp_path.glob("results/**/[!.]*.*"))
    assert "is restricted" not in workflow.run(study, "accept_terms=tadpole", "--dry-run")


def test_one_target_fetches_what_a_study_needs_and_nothing_else(tmp_path):
    study = "experiments: {main: {datasets: [digits, cora, qm9, qm9-5000, aero], models: MLP}}"
    assert Workflow(tmp_path).plan(study, "--", "fetch") == ["download", "download", "fetch"]


@pytest.mark.skipif(
    not shutil.which("SU2_CFD", path=f"{os.environ['PATH']}{os.pathsep}{ROOT / '.cfd' / 'bin'}"), reason="run: make cfd"
)
def test_the_flow_is_meshed_solved_and_learned(tmp_path):
    workflow = Workflow(tmp_path)
    workflow.run("""
datasets: {aero: {mesh_size: 0.012}}
experiments: {main: {datasets: aero, models: GAT-dDGM*-H, seeds: 1, epochs: 150}}
""")
    assert all(text in workflow.page for text in ("Rocket nose (stand-in)", "Pressure-only ceiling", "Rayleigh"))
    assert workflow.runs["test_score"][0] > 0.6


def test_the_real_github_graph_trains_from_ogbs_layout(mirror, tmp_path):
    write_github_as_ogb(mirror, tmp_path / "github")
    workflow = Workflow(tmp_path)
    workflow.run("""
datasets: {github: {ogb: github, undirected: true}}
experiments:
  main: {datasets: github, models: GATv2-dDGM-EHS, protocol: official, seeds: 1, epochs: 2, width: 32, lr: 0.01}
""")
    assert workflow.runs["test_score"][0] > 0.8  # the larger class holds 74 %
