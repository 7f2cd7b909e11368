"""`load_study` and `load_run`: what a study stored, in Python."""

import random
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from folders import lgi, new_folder, train
from tiny_runs import tiny_setup, train_tiny
from workflow import Workflow

from lgi import load_run, load_study
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import node_split
from lgi.methods.names import example_models
from lgi.pipeline.study import plan
from lgi.report.analysis.run_table import collect_runs
from lgi.report.analysis.spreadsheet import write_csv
from lgi.yaml_files import CONFIG

RELEASED = Path(__file__).parents[1] / "released_folders"
CODE = """
import torch
from torch import nn
from lgi import DDGM, Prediction

class Net(nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.turn, self.norm = torch.randn(in_channels, in_channels), nn.BatchNorm1d(in_channels)
        self.ddgm, self.head = DDGM(in_channels, "EH", 3, sample_in_eval=False), nn.Linear(in_channels, out_channels)

    def forward(self, x, edge_index):
        x = self.norm(x @ self.turn)
        graph = self.ddgm(x)
        return Prediction(self.head(x + x[graph.neighbors].mean(dim=1)), [graph])
"""
STUDY = """
datasets: {cells: {nodes: cells.csv, label: kind, id: name}}
models: {Mine: {file: code/net.py, build: Net}}
experiments:
  main: {datasets: cells, models: [Mine, GCN-dDGM*-EH, MLP, Laplace], seeds: [1], epochs: 60, sample_in_eval: false}
"""
NAMES = [f"cell {number}" for number in np.random.default_rng(0).permutation(200)]
KINDS = np.arange(200) % 3


def write_cells(folder):
    x = 1.5 * np.eye(3, 4)[KINDS] + np.random.default_rng(0).normal(size=(200, 4))
    table = pd.DataFrame(x, columns=list("abcd")).assign(name=NAMES, kind=np.array(list("xyz"))[KINDS])
    table.to_csv(folder / "cells.csv", index=False)
    (folder / "code").mkdir()
    (folder / "code/net.py").write_text(CODE)
    return folder


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A working folder that has been moved since its study ran."""
    first = train(write_cells(new_folder(tmp_path_factory.mktemp("loading") / "first", STUDY)))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(first)
        write_csv(collect_runs(plan.load_study(first / "mine.yaml")), Path("results/mine/runs.csv"))
    return first.rename(first.with_name("moved"))


def run_of(folder, model):
    return load_run(load_study("mine", folder).set_index("model").loc[model, "run_id"], folder)


def test_a_run_holds_its_row_of_the_study_and_its_curves(folder):
    runs = load_study("mine.yaml", directory=str(folder))
    assert list(runs["model"]) == ["Mine", "GCN-dDGM*-EH", "MLP", "Laplace"]
    for row in runs.to_dict("records"):
        run = load_run(row["run_id"], str(folder))
        for name in ("run_id", "model", "seed", "test_score", "best_epoch", "test_macro_f1"):
            assert run.record[name] == pytest.approx(row[name])
        assert list(run.curves.index) == list(range(1, row["epochs_run"] + 1))
        assert run.curves.loc[row["best_epoch"], "val_score"] == run.curves["val_score"].max()
        assert list(run.ids) == NAMES


@pytest.mark.parametrize("model", ["Mine", "GCN-dDGM*-EH"])
def test_the_network_gives_the_scores_graph_and_embedding_of_the_scored_epoch(folder, model):
    run = run_of(folder, model)
    assert run.lacks == {}
    assert run.record["best_epoch"] < run.record["epochs_run"]
    answer = run.network()(*run.inputs())
    logits, (graph,) = answer.outputs if model == "Mine" else answer.logits, answer.graphs
    split = node_split(NodeData.load(next(folder.glob("results/data/cells/*.npz"))), "cv10", 1, 5)
    is_right = logits.argmax(dim=1).numpy() == KINDS
    assert is_right[split.test].mean() == pytest.approx(run.record["test_score"])
    assert is_right[split.validation].mean() == pytest.approx(run.record["val_score"])
    torch.testing.assert_close(run.embedding, graph.embedding)
    assert torch.equal(run.edge_index, graph.edge_index)
    sources, targets = KINDS[run.edge_index.numpy()]
    assert (sources == targets).mean() == pytest.approx(run.record["latent_homophily"])
    assert run.weights.keys() == run.network().state_dict().keys()


def test_building_a_network_leaves_the_random_states_alone(folder):
    def states():
        return torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()

    before = states()
    run_of(folder, "Mine").network()
    assert states() == before


def test_a_run_says_what_its_model_does_not_have(folder):
    assert list(run_of(folder, "MLP").lacks) == ["edge_index", "embedding"]
    with pytest.raises(ValueError, match="has no edge_index: MLP gives no latent graph"):
        _ = run_of(folder, "MLP").edge_index
    with pytest.raises(ValueError, match="has no network: Laplace is not a torch module"):
        run_of(folder, "Laplace").network()


def test_the_weights_outlast_the_code_and_the_prepared_data(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "code/net.py").write_text(CODE.replace("mean", "sum"))
    with pytest.raises(ValueError, match=r"net\.py, or a module that it imports, has changed"):
        run_of(copy, "Mine").network()
    shutil.rmtree(copy / "results/data")
    run = run_of(copy, "Mine")
    assert (list(run.lacks), list(run.ids), run.weights["head.weight"].shape) == (["network"], NAMES, (3, 4))


def test_a_wrong_name_is_answered_with_what_is_there(folder, tmp_path):
    with pytest.raises(ValueError, match="did you mean 'mine'"):
        load_study("nine", folder)
    with pytest.raises(ValueError, match="`lgi run` writes it"):
        load_study("mine", tmp_path)
    with pytest.raises(ValueError, match="there is no run 'cells/MLP/0/seed0'"):
        load_run("cells/MLP/0/seed0", folder)


@pytest.mark.parametrize("release", ["77217ce", "021b097"])
def test_the_runs_of_earlier_releases_open_with_what_they_have(release):
    for row in load_study("mine", RELEASED / release).itertuples():
        run = load_run(row.run_id, RELEASED / release)
        assert (run.record["test_score"], len(run.curves)) == (row.test_score, row.epochs_run)
        assert bool(run.graphs) == (row.model != "MLP")
        if "dDGM" in row.model:
            assert run.embedding.shape == (569, 4)
        assert "weights, network" in repr(run)
        with pytest.raises(ValueError, match=r"earlier release.*`lgi rerun`"):
            run.network()
        if row.dataset == "rows":
            assert len(set(run.ids)) == 40


def each_method():
    models = {model.method.name: model for model in example_models("EH")}.values()
    return [model for model in models if model.method.runs.trains]


@pytest.mark.slow
@pytest.mark.parametrize("model", each_method(), ids=str)
def test_every_methods_network_is_built_again_with_its_weights(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    setup = tiny_setup("graph" if "nodes" in model.method.inputs.tasks else "motifs", model, epochs=1)
    train_tiny(setup)
    run = load_run(setup.run_id(0))
    torch.testing.assert_close(dict(run.network().state_dict()), run.weights, rtol=0, atol=0)
    assert ("edge_index" not in run.lacks) == model.method.keeps_graph


@pytest.mark.parametrize("kind", ["molecules", "subgraphs"])
def test_a_run_in_mini_batches_keeps_its_network(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train_tiny(setup := tiny_setup(kind, "GCN-dDGM-E", epochs=1))
    run = load_run(setup.run_id(0))
    assert list(run.lacks) == ["ids", "edge_index", "embedding"]
    assert torch.equal(run.network().head[0].weight, run.weights["head.0.weight"])


def test_only_the_large_studies_keep_no_networks():
    names = ("paper", "laptop", "beyond", "quickstart", "small")
    kept = [plan.load_study(CONFIG / "studies" / f"{name}.yaml").keep_networks for name in names]
    assert kept == [False, False, False, True, True]


@pytest.mark.slow
def test_a_study_may_keep_no_networks_under_the_same_ids_and_a_rerun_keeps_one(folder, tmp_path):
    study = STUDY.replace("Mine, GCN-dDGM*-EH, MLP, Laplace", "MLP") + "keep_networks: false\n"
    Workflow(write_cells(tmp_path)).run(study, "--until", "collect")
    run, kept = run_of(tmp_path, "MLP"), run_of(folder, "MLP")
    assert (run.run_id, list(run.ids)) == (kept.run_id, NAMES)
    assert "keep_networks: false" in run.lacks["weights"]
    lgi(tmp_path, "rerun", run.run_id)
    torch.testing.assert_close(run_of(tmp_path, "MLP").weights, kept.weights, atol=1e-3, rtol=1e-3)
