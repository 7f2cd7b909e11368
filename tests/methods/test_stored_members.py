"""A saved model computes in NumPy what its members compute in torch."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from graphs import CPU, communities, run
from scipy import sparse
from scipy.special import softmax
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from lgi import LGIClassifier, ProductManifold
from lgi.data.prepared.nodes import NodeData
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.answers import SCORES
from lgi.methods.lgi.inference import searches
from lgi.methods.lgi.members.trees import fit_trees
from lgi.nn.graphs import EdgeList
from lgi.training.tasks.nodes import NodeTask

TABLE = replace(communities(), edge_index=None)
WORDS = sparse.csr_array(np.random.default_rng(0).random((120, 300)) < 0.1).astype(np.float32)


@pytest.mark.parametrize("self_loops", ["add", "keep", "remove"])
@torch.no_grad()
def test_new_rows_get_the_answers_of_the_trained_networks(self_loops):
    data = communities()
    data = replace(data, edge_index=np.hstack([data.edge_index, [[0, 1], [0, 1]]]))
    given = {"protocol": "few_labels", "ablation": "no_diffusion", "epochs": 4, "lr": 0.05}
    with torch.enable_grad():
        learner = run(data, "LGI", self_loops=self_loops, **given).learner
    model, (ensemble, mixture) = learner.stored_model(), learner.stored()
    x = data.x[:6] + np.random.default_rng(1).normal(size=(6, 8)).astype(np.float32)
    links = np.array([[0, 50, 100, 3, 120, 121, 125], [120, 121, 122, 123, 124, 125, 125]])

    network, bank, rows = learner.network, learner.at_best()[1], torch.tensor(x)
    network.eval()
    scores, sketch = network.class_scores(torch.cat([learner.task.x, rows])), torch.tensor(learner.sketcher(x))
    graph = EdgeList(torch.tensor(np.hstack([data.edge_index, links])), 126, self_loops)
    z = network.latent.embed(sketch)[0]
    drawn, weights, _ = network.latent.weigh(sketch, network.latent.draw(z, bank.embedding).indices, bank.embedding)
    messages = [network.propagate(scores.along_edges, graph)[120:], network.aggregate(bank.hops[:, drawn], weights)]
    answers = ensemble.soft_knn.network.answers(rows, ensemble.soft_knn.support())
    answers[SCORES] = network.mix(scores.own[120:], messages)
    expected = torch.tensor(mixture({name: each.numpy() for name, each in answers.items()})).softmax(dim=1)

    found = model.predict(x, links)
    np.testing.assert_allclose(found.probabilities, expected, atol=1e-5)
    np.testing.assert_array_equal(found.neighbors, drawn)
    np.testing.assert_allclose(found.weights, weights, atol=1e-5)
    np.testing.assert_allclose(model.embed(x), z, atol=1e-5)


@pytest.mark.parametrize("norm", [1e-3, 1, 8])
@pytest.mark.parametrize("signature", ["E", "H", "S", "EHHS"])
def test_the_search_of_a_few_rows_has_the_manifolds_distance(signature, norm):
    manifold = ProductManifold(signature, 3).double()
    points = norm * np.random.default_rng(0).normal(size=(60, manifold.tangent_dim))
    points[0] = 0
    expected = manifold.distance(torch.tensor(points[:9, None]), torch.tensor(points)).detach().sort()
    found = searches.nearest_on_manifold(points[:9], points, 5, signature, np.full(len(signature), 0.5))
    np.testing.assert_array_equal(found.places, expected.indices[:, :5])
    np.testing.assert_allclose(found.distances, expected.values[:, :5], rtol=1e-6, atol=1e-7)


@pytest.mark.parametrize("x", [TABLE.x, WORDS, (TABLE.x[:, :2] > 0).astype(float)], ids=["table", "words", "ties"])
def test_few_rows_and_many_are_answered_alike(x, monkeypatch):
    model = LGIClassifier(epochs=2, k=3, random_state=0).fit(x[:100:2], TABLE.y[:100:2], unlabelled=x[1:120:2])
    few = model.predict_proba(x[90:])
    monkeypatch.setattr(searches, "_FEW_PAIRS", 0)
    np.testing.assert_allclose(few, model.predict_proba(x[90:]), atol=1e-5)


def test_lgi_predict_on_a_few_rows_imports_no_large_library(tmp_path):
    y = np.where(np.arange(120) % 3, np.nan, TABLE.y)
    LGIClassifier(epochs=1).fit(TABLE.x, y, edge_index=communities().edge_index).save(tmp_path / "model.npz")
    pd.DataFrame(TABLE.x[:8] + 0.1).to_csv(tmp_path / "new.csv", index=False)
    large = {"torch", "numba", "sklearn", "scipy.stats", "scipy.optimize", "matplotlib"}
    program = f"import sys; from lgi.cli.main import main; main(); sys.exit(sorted({large} & set(sys.modules)) or 0)"
    subprocess.run([sys.executable, "-c", program, "predict", tmp_path / "model.npz", tmp_path / "new.csv"], check=True)
    assert len(pd.read_csv(tmp_path / "new.predictions.csv")) == 8


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_the_trees_predict_as_scikit_learn_does(classes, is_weighted):
    generator = np.random.default_rng(0)
    x, weights = generator.normal(size=(400, 4)).astype(np.float32), generator.uniform(0.1, 3, 400)
    y = (x[:, :3] * x[:, 1:]).sum(axis=1).astype(float) if classes == 0 else 1 + x[:, :classes].argmax(axis=1)
    data = NodeData(x=x, y=y, class_names=np.arange(classes and classes + 1).astype(str))  # No row has the class 0.
    task = NodeTask(data, 0, LGISettings(protocol="random"), CPU, "accuracy" if classes else "r2")
    found, train = fit_trees(task, 0, weights if is_weighted else None)(x), task.roles.train

    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    model = kind(l2_regularization=1).fit(x[train], task.train_labels.ravel(), weights[train] if is_weighted else None)
    if classes:
        expected = np.pad(model.predict_proba(x), ((0, 0), (1, 0)))
        np.testing.assert_allclose(np.exp(found) - 0.01 / (classes + 1), expected, atol=1e-9)
    else:
        np.testing.assert_allclose(found[:, 0], model.predict(x), atol=1e-9)


def test_a_saved_model_keeps_its_trees():
    learner = run(replace(communities(150), edge_index=None), "LGI", epochs=2).learner
    ensemble, mixture = learner.stored()
    expected = softmax(mixture(ensemble.answers(learner.task.nodes)), axis=1)
    assert mixture.weights[mixture.names.index("trees")] > 0
    np.testing.assert_allclose(learner.stored_model().predict(learner.task.data.x).probabilities, expected, atol=1e-4)


def test_a_copy_of_the_input_graph_is_answered_as_the_graph_was():
    data = communities()
    learner = run(data, "LGI", epochs=1, protocol="few_labels").learner
    model, name = learner.stored_model(), "linear along edges"
    only = model.with_section("mixture", {"names": [name], "weights": [1.0], "offsets": np.zeros(3)})
    expected = softmax(learner.stored()[0].along_edges[name].values, axis=1)
    np.testing.assert_allclose(only.predict(data.x, 120 + data.edge_index).probabilities, expected, atol=1e-4)
