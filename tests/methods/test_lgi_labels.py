"""How the model LGI sends labels: the soft k-NN, diffusion, and the mixture of their answers."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from graphs import CPU, communities, run
from scipy import sparse
from scipy.special import softmax

from lgi import LGIClassifier
from lgi.data.prepared.matrices import sparse_if_documents
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import Split
from lgi.methods.common.laplace import laplace_learning
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.learner import LGILearner
from lgi.methods.lgi.members.page_rank import PageRank
from lgi.methods.lgi.members.soft_knn import SoftKnnNetwork
from lgi.methods.lgi.members.soft_knn_learner import SoftKnnLearner
from lgi.methods.lgi.mixture import Mixture, cross_fitted, fit_mixture
from lgi.methods.lgi.plan import plan_for
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes
from lgi.training.tasks.scores import calibration_error


def documents(count=600):
    """Each of three topics favours 120 words of its own, of which a document has about seven. 240 words are noise."""
    y, generator = np.arange(count) % 3, np.random.default_rng(0)
    chances = 0.01 + 0.05 * (np.arange(600) // 120 == y[:, None])
    x = sparse.csr_array((generator.random(chances.shape) < chances).astype(np.float32))
    return NodeData(x=x, y=y, class_names=np.array(list("abc")))


def table(size=40):
    return replace(communities(size), edge_index=None)


@pytest.mark.parametrize(("ablation", "is_near"), [("none", True), ("plain_shares", False)])
@torch.no_grad()
def test_weighted_draws_give_the_chance_of_drawing_a_class(ablation, is_near):
    generator = torch.Generator().manual_seed(0)
    network = SoftKnnNetwork(1, 2, LGISettings(spaces="EH", dim=2, ablation=ablation), generator, has_classes=True)
    z = 0.1 * torch.randn(200, 4, generator=generator)
    targets = torch.eye(2)[(z[:, 0] > 0).long()]
    lengths = network.manifold.distance(z[:, None], z).fill_diagonal_(torch.inf)
    exact = (-network.temperature * lengths).softmax(dim=1) @ targets
    draws = [network.draw(z, 20) for _ in range(30)]
    chances = sum(
        network.aggregate(network.weigh_draws(z, each), each.indices, targets).softmax(dim=1) for each in draws
    )
    assert ((chances / 30 - exact).abs().mean() < 0.015) == is_near


@pytest.mark.parametrize("size", [1, 15])
def test_no_row_draws_itself_or_its_group(size):
    groups, settings = np.arange(120) // size, LGISettings(protocol="random")
    task = NodeTask(replace(table(), groups=groups if size > 1 else None), 0, settings, CPU)
    learner, owners = SoftKnnLearner(task, settings, 0), groups[task.roles.train]
    drawn = learner._draw(learner.network.embed(learner.x[task.train])[0], torch.arange(len(owners))).indices.numpy()
    assert (drawn >= 0).all()
    assert (owners[drawn] != owners[:, None]).all()


def linked_documents():
    return replace(documents(), edge_index=communities(200, 0.02, 0.002).edge_index, y=np.arange(600) // 200)


@pytest.mark.parametrize(
    ("make", "labels"), [(table, 20), (documents, 20), (linked_documents, 20), (lambda: table(100), 200)]
)
def test_no_member_is_sent_a_held_out_label(make, labels):
    data, found = make(), []
    order = np.random.default_rng(0).permutation(len(data.y))
    roles, settings = Split(*np.split(order, [labels, labels + 20])), LGISettings(epochs=1)
    for y in (data.y, np.where(np.isin(np.arange(len(order)), roles.train), data.y, 0)):
        learner = LGILearner(NodeTask(replace(data, y=y), 0, settings, CPU, roles=roles), None, settings)
        learner.train_epoch(1)
        found.append(learner.stored()[0].answers(learner.task.nodes))
    assert len(found[0]) > 2
    np.testing.assert_equal(*found)


def test_diffusion_converges_to_the_solution_of_the_linear_system():
    weights = sparse.diags_array([np.linspace(1, 2, 59)] * 2, offsets=[-1, 1]).tocsr()
    system = np.diag(weights.sum(axis=1)) - 0.999 * weights.toarray()
    system[[0, 59]], right = np.eye(60)[[0, 59]], np.r_[1, np.zeros(58), -1]
    found = laplace_learning(weights, np.array([0, 59]), np.array([[1.0], [-1.0]]), damping=0.999, tolerance=1e-5)
    np.testing.assert_allclose(found[:, 0], np.linalg.solve(system, right), atol=1e-3)


def test_unlabelled_documents_teach_words_that_no_label_has_and_new_documents_gain_too():
    data, new = documents(), documents(900)
    given = {"protocol": "few_labels", "labels_per_class": 3, "epochs": 5}
    whole, undiffused, alone = (
        run(data, "LGI", ablation=each, **given) for each in ("none", "no_diffusion", "no_latent_graph")
    )
    assert whole.result.test_score > max(0.9, undiffused.result.test_score)
    is_unseen = data.x[whole.learner.task.roles.train].sum(axis=0) == 0
    x = sparse.csr_array(new.x[600:].toarray() * is_unseen)
    answers = (each.learner.stored_model().predict(x).probabilities for each in (whole, alone))
    with_graph, without = ((each.argmax(axis=1) == new.y[600:]).mean() for each in answers)
    assert with_graph > 0.9 > 0.5 > without


def test_few_labels_spread_along_a_clean_input_graph():
    data = communities(200, within=0.04, between=0.002, noise=3)
    given = {"protocol": "few_labels", "labels_per_class": 5, "epochs": 10}
    whole, undiffused = (run(data, "LGI", ablation=each, **given).result for each in ("none", "no_diffusion"))
    assert whole.test_score > undiffused.test_score + 0.1


def test_smoothing_along_edges_is_a_truncated_page_rank():
    edges, values = np.array([[0, 1, 1, 3, 3], [1, 0, 2, 2, 3]]), np.random.default_rng(0).normal(size=(5, 2))
    adjacency = np.eye(5) + np.diag([1, 1, 1, 0], 1) + np.diag([1, 1, 1, 0], -1)
    step = 0.9 * adjacency / np.sqrt(np.outer(adjacency.sum(axis=1), adjacency.sum(axis=1)))
    powers = [np.linalg.matrix_power(step, hops) for hops in range(9)]
    np.testing.assert_allclose(
        PageRank.along(edges, 5)(values), (0.1 * sum(powers[:8]) + powers[8]) @ values, atol=1e-6
    )


def test_the_trees_find_thresholds_among_noise():
    x = np.random.default_rng(0).random((1000, 20), dtype=np.float32)
    data = NodeData(x=x, y=(np.sin(20 * x[:, 0]) > 0).astype(int), class_names=np.array(list("ab")))
    whole, treeless = (run(data, "LGI", ablation=each, epochs=5).result for each in ("none", "no_trees"))
    assert whole.test_score > max(0.95, treeless.test_score + 0.1)


def test_dense_documents_are_answered_as_sparse_ones():
    data = documents(90)
    first, second = (
        LGIClassifier(epochs=1, random_state=0).fit(x[:15], data.y[:15], x[15:]).predict_proba(x)
        for x in (data.x, data.x.toarray())
    )
    np.testing.assert_allclose(first, second, atol=1e-6)


def test_sparse_images_and_tables_with_many_categories_are_no_documents():
    data, settings = documents(), LGISettings(protocol="random")
    images = replace(data, x=sparse.random_array(data.x.shape, density=0.2, format="csr", dtype=np.float32, rng=0))
    found = [plan_for(NodeTask(each, 0, settings, CPU), settings).has_soft_knn for each in (data, images)]
    assert found == [False, True]
    assert not sparse.issparse(sparse_if_documents(np.column_stack([data.x.toarray(), 1 + data.y])))


def test_the_mixture_finds_the_true_temperature_and_drops_noise():
    generator = np.random.default_rng(0)
    logits, noise = generator.normal(size=(2, 4000, 3))
    y = (logits + generator.gumbel(size=logits.shape)).argmax(axis=1)
    answers, prior = {"sure": 4 * logits, "noise": noise}, Mixture(["sure", "noise"], np.full(2, 0.5), np.zeros(3))
    mixture = fit_mixture(prior, answers, y, Classes(3))
    np.testing.assert_allclose(mixture.weights, [0.25, 0], atol=0.04)
    before, after = (calibration_error(torch.tensor(each(answers)), torch.tensor(y)) for each in (prior, mixture))
    assert after < 0.03 < 0.1 < before


def test_calibration_changes_no_class_of_a_lone_network():
    learner = run(replace(documents(150), edge_index=communities(50).edge_index), "LGI", epochs=3).learner
    ensemble, mixture = learner.stored()
    answers = ensemble.answers(learner.task.nodes)
    assert list(answers) == ["scores"]
    assert mixture.weights[0] != 1
    np.testing.assert_allclose(mixture(answers), mixture.weights[0] * answers["scores"])


def test_a_validation_rows_label_does_not_reach_its_own_output():
    answers, y = {"only": np.random.default_rng(0).normal(size=(20, 2))}, np.arange(20) // 10
    prior = Mixture(["only"], np.ones(1), np.zeros(2))
    first, second = (cross_fitted(prior, answers, each, Classes(2)) for each in (y, np.r_[1, y[1:]]))
    assert np.array_equal(first[0], second[0])
    assert not np.allclose(softmax(first[1]), softmax(second[1]))


def test_the_calibration_error_is_the_mean_gap_of_each_bin():
    chances = torch.tensor([[0.95, 0.05], [0.95, 0.05], [0.35, 0.65], [0.35, 0.65]])
    assert calibration_error(chances.log(), torch.tensor([0, 1, 1, 1])) == pytest.approx((0.45 + 0.35) / 2)
