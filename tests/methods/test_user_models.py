"""Users' models, from a study file to their records."""

import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pytest
import torch
from folders import lgi, new_folder, train
from planted_classes import planted
from scipy import sparse
from short_runs import train_here
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tiny_runs import tiny, tiny_setup, train_tiny
from user_files import copy_example
from workflow import Workflow

from lgi.cli.main import main
from lgi.errors import InputError, UserModelError
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.study.user_models import define_model
from lgi.report.analysis.run_table import collect_runs, outcome_of
from lgi.report.analysis.study_results import StudyResults
from lgi.report.figures.rendering import draw_figures
from lgi.report.pages.pictures import read_pictures
from lgi.training import trainer
from lgi.training.checkpoints import StoppedError
from lgi.training.runs.settings import Settings
from lgi.training.tasks.nodes import NodeTask

MODELS = """
import torch
from torch import nn
from lgi import DDGM, Prediction

class Net(nn.Module):
    def __init__(self, in_channels, out_channels, depth=1, shrink=0, hops=0):
        super().__init__()
        self.layers = nn.Sequential(*[nn.BatchNorm1d(in_channels) for _ in range(depth)], nn.LazyLinear(out_channels))
        self.frozen = nn.Parameter(torch.ones(1), requires_grad=False)
        self.shrink, self.hops = shrink, hops

    def forward(self, x, edge_index):
        for _ in range(self.hops):
            x += torch.zeros_like(x).index_add(0, edge_index[1], x[edge_index[0]]) / 5
        return Prediction(self.layers(x) * self.frozen, penalty=self.shrink * self.layers[-1].weight.abs().sum())

class Pooled(nn.Linear):
    def forward(self, x, edge_index, batch):
        return super().forward(x.new_zeros(int(batch.max()) + 1, x.shape[1]).index_add(0, batch, x))

class PerNode(nn.Linear):
    def forward(self, x, edge_index):
        return super().forward(x)

class Summed(nn.Linear):
    def forward(self, x, edge_index, batch):
        return x.new_zeros(int(batch.max()) + 1, self.out_features).index_add(0, batch, super().forward(x))

class Latent(nn.Module):
    def __init__(self, in_channels, out_channels):
        super().__init__()
        self.ddgm, self.head = DDGM(in_channels, "EH", 3, backend="dense"), nn.Linear(in_channels, out_channels)

    def forward(self, x, edge_index):
        assert edge_index is None
        graph = self.ddgm(x)
        return Prediction(self.head(x + x[graph.neighbors].mean(dim=1)), [graph])

class Narrow(nn.Linear):
    def forward(self, x, edge_index):
        return super().forward(x)[:, :2]

class OwnLoss(nn.Linear):
    seen = []

    def forward(self, x, edge_index):
        outputs, scalars = super().forward(x), {"bias": self.bias[0], "never": float("nan")}

        def loss(chosen, y, rows):
            assert torch.equal(outputs[rows], chosen)
            self.seen.append((rows.tolist(), y.tolist()))
            scalars["term"] = nn.functional.cross_entropy(chosen, y.add_(1).remainder_(3).clone())
            rows.zero_()
            return scalars["term"]

        return Prediction(outputs, loss=loss, scalars=scalars)

class Returns(nn.Linear):
    def __init__(self, in_channels, out_channels, what):
        super().__init__(in_channels, out_channels)
        self.what, self.passes = what, 0

    def forward(self, x, edge_index):
        self.passes += 1
        return Prediction(super().forward(x), **eval(f"dict({self.what})"))

class Mlp(nn.Sequential):
    def __init__(self, in_channels, out_channels, sparse=False, spoil=False):
        super().__init__(nn.Linear(in_channels, 8), nn.ELU(), nn.Linear(8, out_channels))
        self.accepts_sparse, self.spoil, self.addresses = sparse, spoil, set()

    def forward(self, x, edge_index):
        assert x.is_sparse == self.accepts_sparse
        values = x.values() if x.is_sparse else x
        self.addresses.add(torch._C._data_address(values))
        if self.spoil:
            values.data *= 2
            edge_index.numpy()[:] += 1
            assert edge_index.min() == 1
        return super().forward(x if self.spoil else 2 * x)

def broken(in_channels, out_channels):
    return 1 / 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "nets.py").write_text(MODELS)
    return tmp_path


def module(build, **settings):
    return define_model("Mine", {"file": "nets.py", "build": build, "settings": settings}, Path())


def estimator(path, **settings):
    return define_model("Theirs", {"estimator": f"sklearn.{path}", "settings": settings}, Path())


def study(models, experiment):
    Path("mine.yaml").write_text(f"models: {{{models}}}\nexperiments:\n  main: {{{experiment}}}\n")
    return load_study(Path("mine.yaml"))


def cells(models, experiment):
    return study(models, experiment).experiments[0].cells


@pytest.mark.parametrize(
    ("data", "build", "arguments", "given", "least"),
    [
        ("graph", "Net", {"hops": 1}, {}, 0.8),
        ("graph", "Net", {"hops": 1}, {"protocol": "links"}, 0.6),
        ("subgraphs", "Net", {"hops": 1}, {"batch_size": 24}, 0.8),
        ("molecules", "Pooled", {}, {"lr": 0.05}, 0.5),
    ],
)
def test_a_module_learns_under_every_loader(data, build, arguments, given, least):
    model = module(build, **arguments)
    record, history = train_tiny(tiny_setup(data, model, epochs=60, **given))
    assert (record.model, record.result.status) == ("Mine", "ok")
    assert record.result.val_score > least
    assert history.curves["task_loss"][-1] < 0.8 * history.curves["task_loss"][0]


def test_a_module_that_takes_no_batch_is_pooled_for():
    ours, theirs = (
        train_tiny(tiny_setup("molecules", module(each), pooling="sum"))[1] for each in ("PerNode", "Summed")
    )
    np.testing.assert_allclose(ours.curves["val_loss"], theirs.curves["val_loss"], rtol=1e-5)


def test_a_penalty_joins_the_loss():
    free, held = (train_tiny(tiny_setup("table", module("Net", shrink=each), epochs=60))[1].curves for each in (0, 5))
    assert not free["graph_loss"].any()
    assert held["graph_loss"][-1] < held["graph_loss"][0] / 5
    assert held["task_loss"][-1] > free["task_loss"][-1] + 0.2


@pytest.mark.parametrize("data", ["table", "subgraphs", "molecules"])
def test_the_tasks_loss_given_as_a_models_own_trains_alike(data):
    loss = "nn.MSELoss()" if data == "molecules" else "nn.functional.cross_entropy"
    ours, theirs = (train_tiny(tiny_setup(data, module("Returns", what=each)))[1] for each in ("", f"loss={loss}"))
    np.testing.assert_allclose(ours.curves["val_loss"], theirs.curves["val_loss"], rtol=1e-5)


def test_a_models_own_loss_trains_it_and_sees_only_the_training_labels():
    data, model = planted(120), module("OwnLoss")
    task = NodeTask(data, 0, Settings(), torch.device("cpu"))
    outcome = trainer.train(task, model, model.make_settings({"epochs": 60, "lr": 0.1}), 0)
    assert outcome.network.module.seen == [(task.roles.train.tolist(), data.y[task.roles.train].tolist())] * 60
    assert outcome.history.curves["train_score"][-1] < 0.1  # It has learned to answer with the next class.
    assert outcome.result.per_target["own_bias"] == outcome.network.module.bias[0].item()


@pytest.mark.parametrize("data", ["table", "subgraphs"])
def test_a_models_scalars_become_curves_and_columns(data):
    record, history = train_tiny(tiny_setup(data, module("OwnLoss"), epochs=5))
    np.testing.assert_allclose(history.curves["own_term"], history.curves["task_loss"], rtol=1e-6)
    columns = outcome_of(record)
    assert columns["own_term"] == history.curves["own_term"][record.result.best_epoch - 1]
    assert "own_never" not in columns


@pytest.mark.parametrize(("is_sparse", "spoil"), [(False, True), (True, False), (True, True)])
def test_inputs_are_copied_only_when_they_are_written_to_and_may_stay_sparse(is_sparse, spoil):
    data = planted(120)
    data = replace(data, x=sparse.csr_array(data.x * (data.x > 1)), edge_index=np.array([[0, 1], [1, 2]]))
    task = NodeTask(data, 0, Settings(features="raw"), torch.device("cpu"))
    plain, other = (
        trainer.train(task, model, model.make_settings({"epochs": 5}), 0)
        for model in (module("Mlp"), module("Mlp", sparse=is_sparse, spoil=spoil))
    )
    np.testing.assert_allclose(other.history.curves["val_loss"], plain.history.curves["val_loss"], rtol=1e-5)
    assert len(plain.network.module.addresses) == len(other.network.module.addresses) == 1


def test_a_latent_graph_is_trained_and_kept():
    record, history = train_tiny(tiny_setup("table", module("Latent"), epochs=5))
    assert np.ptp(history.curves["scale.1.H2"]) > 0
    assert (history.graphs[5].shape, history.embedding.shape, history.spaces) == ((60, 3), (60, 8), "EH")
    assert 0 < record.result.latent_homophily < 1


def test_a_stopped_module_carries_on_with_its_buffers():
    setup, stop = tiny_setup("table", module("Net"), epochs=4), Event()
    whole = train_tiny(setup)[1].curves["val_loss"]
    stop.is_set = iter([False, True, True]).__next__  # it is set during the first epoch
    with pytest.raises(StoppedError):
        train_tiny(setup, stop)
    assert "weights.module.layers.0.running_mean" in np.load(setup.checkpoint_path(0))
    assert np.array_equal(train_tiny(setup)[1].curves["val_loss"], whole)


def test_an_estimator_scores_as_it_does_on_the_exported_folds(monkeypatch):
    mine = study(
        "Logit: {estimator: sklearn.linear_model.LogisticRegression, settings: {C: 1.0}}",
        "datasets: digits, models: logit, C: [0.001, 0.1], seeds: [3]",
    )
    train_here(mine)
    monkeypatch.setattr(sys, "argv", ["lgi", "folds", "Digits"])
    main()
    roles, (x, y) = pd.read_csv("digits.folds.csv")["seed3"], load_digits(return_X_y=True)
    pipelines = [make_pipeline(StandardScaler(), LogisticRegression(C=each)) for each in (0.001, 0.1)]
    train, test = roles == "train", roles == "test"
    runs = collect_runs(mine)
    assert (list(runs["model"]), list(runs["variant"])) == (["Logit"] * 2, ["c=0.001", "c=0.1"])
    assert list(runs["test_score"]) == pytest.approx(
        [p.fit(x[train], y[train]).score(x[test], y[test]) for p in pipelines]
    )


@pytest.mark.parametrize("path", ["svm.SVC", "ensemble.ExtraTreesClassifier", "linear_model.RidgeClassifier"])
def test_an_estimator_is_repeatable_with_or_without_probabilities(path):
    (record, first), (_, again) = (train_tiny(tiny_setup("table", estimator(path))) for _ in range(2))
    assert record.result.val_score > 0.4
    assert first.curves["val_loss"] == again.curves["val_loss"]


def test_an_id_follows_the_code_and_the_settings_but_not_their_place(folder):
    def digest(experiment="", file="nets.py", depth=2):
        models = f"Mine: {{file: {file}, build: Net, settings: {{depth: {depth}}}}}"
        return cells(models, f"datasets: texas, models: Mine, {experiment}")[0].setup.digest

    (folder / "nets.py").write_text("from parts import blocks\n")
    (folder / "parts").mkdir()
    (folder / "parts" / "blocks.py").write_text("from . import sizes\n")
    (folder / "parts" / "sizes.py").write_text("WIDTH = 1\n")
    shutil.copytree(folder, folder / "copy")
    first = digest()
    assert first == digest(file="copy/nets.py") == digest("depth: 2", depth=3) == digest("k: 9, width: 64")
    others = [digest(depth=3), digest(depth=2.0), digest("lr: 0.1")]
    for path in ("nets.py", "parts/sizes.py"):
        (folder / path).write_text((folder / path).read_text() + "EDITED = True\n")
        others.append(digest())
    assert len({first, *others}) == 6


def test_its_settings_may_have_our_names_and_are_tuned_like_ours():
    models = "Mine: {file: nets.py, build: Net, settings: {activation: gelu, k: 30, sizes: [8, 8], epochs: 7}}"
    (cell,) = cells(models, "datasets: texas, models: Mine, activation: silu")
    assert cell.setup.settings.arguments == {"activation": "silu", "k": 30, "sizes": [8, 8]}  # Texas's recipe has a k
    assert (cell.setup.settings.epochs, cell.setup.settings.activation) == (7, "elu")
    assert [each.variant for each in cells(models, "datasets: texas, models: Mine, k: [1, 2]")] == ["k=1", "k=2"]
    tuned = cells(models, "datasets: texas, models: Mine, k: {from: 1, to: 5000}, trials: 4")
    assert {type(each.setup.settings.arguments["k"]) for each in tuned} == {int}
    with pytest.raises(InputError, match="unknown value 'silu'"):
        study(models, "datasets: texas, models: [Mine, MLP], activation: silu")


def test_its_name_wins_over_a_built_in_one():
    (cell,) = cells("PRAT: {estimator: sklearn.svm.SVC}", "datasets: digits, models: prat")
    assert type(cell.setup).from_json(cell.setup.to_json()).model.method.definition["estimator"] == "sklearn.svm.SVC"


@pytest.mark.parametrize(
    ("models", "experiment", "message"),
    [
        ("Mine: {file: absent.py, build: Net}", "", "absent.py is not a Python file"),
        ("Mine: {file: nets.py}", "", "give file and build"),
        ("Mine: {estimator: SVC}", "", "whole import path"),
        ("Mine: {file: nets.py, build: Net, setings: {}}", "", "did you mean 'settings'"),
        ("Mine: {file: nets.py, build: Net, settings: {lr: -1}}", "", "lr: -1 is less than"),
        ("Mine: {file: nets.py, build: Net, settings: {seeds: 1}}", "", "seeds is a key of experiments"),
        ("Mine: {file: nets.py, build: Net, settings: {on: [2020-01-01]}}", "", "on: give a number"),
        ("Mine: {file: nets.py, build: Net, settings: {depth: 1}}", "dept: 2", "did you mean 'depth'"),
        ("Mien: {file: nets.py, build: Net}", "", "did you mean 'Mien'"),
        ("gcn: {file: nets.py, build: Net}", "", "call yours something else"),
        ("../up: {file: nets.py, build: Net}", "", "may hold only letters"),
        ("Mine: {estimator: sklearn.svm.SVC}", "protocol: links", "cannot predict links"),
    ],
)
def test_a_mistake_gets_one_line(models, experiment, message):
    with pytest.raises(InputError, match=message):
        study(models, f"datasets: texas, models: Mine, {experiment}")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: module("Narrow"), r"shape \[60, 2\]; they must have \[60, 3\]"),
        (lambda: module("Returns", what="loss=x.sum()"), "loss must be a function"),
        (lambda: module("Returns", what="loss=nn.CrossEntropyLoss(reduction='none')"), "a tensor of one number"),
        (lambda: module("Returns", what="scalars={'row': x[0]}"), "'row' must be one number"),
        (lambda: module("Returns", what="scalars={f'pass {self.passes}': 1}"), "'pass 1' is missing"),
        (lambda: module("Nett"), "did you mean 'Net'"),
        (lambda: estimator("linear_model.Ridge"), "Ridge is a regressor"),
    ],
)
def test_a_model_that_does_not_fit_is_told_why(make, message):
    with pytest.raises(UserModelError, match=message):
        train_tiny(tiny_setup("table", make()))


@pytest.mark.slow
def test_an_error_shows_its_traceback_and_costs_only_its_own_runs(folder):
    workflow = Workflow(folder)
    text = """
models:
  Broken: {file: nets.py, build: broken}
  Bayes: {estimator: sklearn.naive_bayes.GaussianNB}
experiments:
  main: {datasets: breast-cancer, models: [Broken, Bayes], seeds: 2}
"""
    done = workflow.call(text)
    assert (done.returncode, done.stdout.count("return 1 / 0")) == (1, 1)
    assert "breast-cancer Broken, seed 0, 1: Broken failed on breast-cancer: ZeroDivisionError" in done.stdout
    assert list(workflow.runs["status"]) == ["failed", "failed", "ok", "ok"]
    assert "Broken failed on breast-cancer: ZeroDivisionError" in workflow.page
    assert workflow.plan(text).count("train") == 1


def test_the_example_gives_a_verdict_and_a_latex_table(folder):
    """test_packaging.py runs it from the installed package."""
    lgi(train(new_folder(folder, copy_example(folder))), "report")
    assert set(collect_runs(load_study(folder / "mine.yaml"))["status"]) == {"ok"}
    assert "Mine against GCN-dDGM*-EHS" in (folder / "reports/mine/index.html").read_text()
    assert "{Mine} &" in (folder / "reports/mine/tables/table1.tex").read_text()


def test_any_model_with_a_latent_graph_is_drawn(folder):
    np.savez("rows.npz", x=tiny("table")[1].x, y=tiny("table")[1].y)
    Path("mine.yaml").write_text("""
datasets: {rows: {nodes: rows.npz}}
models: {Latent: {file: nets.py, build: Latent}, Plain: {file: nets.py, build: PerNode}}
experiments: {main: {datasets: rows, models: [Latent, Plain, LGI], epochs: 2, seeds: 1}}
figures:
  figure_graphs: {show: evolution, experiments: main, epochs: 2}
  figure_points: {show: embedding, experiments: main}
  figure_scales: {show: geometry, experiments: main}
""")
    mine = load_study(Path("mine.yaml"))
    train_here(mine)
    draw_figures(StudyResults.at_hand(mine, "cpu"), folder / "figures", 1)
    drawn = {
        owner: [re.search("Latent|Plain|LGI", each.caption)[0] for each in pictures]
        for owner, pictures in read_pictures(folder / "figures").items()
        if owner.startswith("figure_")
    }
    assert drawn == {
        "figure_graphs": ["Latent", "LGI"],
        "figure_points": ["Latent", "LGI"],
        "figure_scales": ["Latent"],
    }
