"""The model LGI: its likelihood, its geometry, its gates and its bank."""

from itertools import permutations

import numpy as np
import pytest
import torch
from graphs import communities, run
from sklearn.datasets import load_digits

from lgi import ProductManifold, sample_neighbors
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import few_label_split
from lgi.methods.lgi.members.adaptive_graph import AdaptiveGraph
from lgi.methods.lgi.members.plackett_luce import log_inclusion, log_likelihood


def test_the_chances_of_all_ordered_lists_sum_to_one():
    energies, lists = torch.tensor([0.3, 1.0, 2.5, -1.0]), torch.tensor(list(permutations(range(4), 2)))
    unlisted = (torch.arange(4) != lists[..., None]).all(dim=1)
    chances = log_likelihood(energies[lists], energies.expand(12, -1), torch.zeros(12, 4), unlisted).exp()
    p = (-energies).softmax(dim=0)
    torch.testing.assert_close(chances, p[lists].prod(dim=1) / (1 - p[lists[:, 0]]))


@torch.no_grad()
def test_the_draws_estimate_the_normaliser_without_bias():
    torch.manual_seed(0)
    graph, bank, z = AdaptiveGraph(4, "EH", 2, k=5), torch.randn(200, 4), torch.full((5000, 4), 0.3)
    graph.log_temperature.fill_(-3)
    energies, neighbors = graph.temperature * graph.manifold.distance(z[0], bank), graph.draw(z, bank)
    drawn = energies[neighbors.indices]
    estimates, exact = (-drawn - log_inclusion(drawn, neighbors.next_keys)).exp().sum(dim=1), (-energies).exp().sum()
    assert (-drawn).exp().sum(dim=1).mean() < exact / 2
    assert estimates.mean().item() == pytest.approx(exact.item(), rel=0.02)


@pytest.mark.parametrize(("planted", "temperature"), [("E", 8), ("H", 8), ("S", 16), ("HS", 8)])
def test_the_space_in_which_neighbours_were_drawn_is_the_one_left_on(planted, temperature):
    torch.manual_seed(0)
    discs = [torch.nn.functional.normalize(torch.randn(300, 2)) * 3 * torch.rand(300, 1).sqrt() for _ in planted]
    x, axes = torch.cat(discs, dim=1), torch.eye(2 * len(planted))
    listed, graph = (
        sample_neighbors(x, ProductManifold(planted, 2), 5, temperature, seed=0),
        AdaptiveGraph(len(axes), "EHS", 2, 10),
    )
    graph.linear.data = torch.cat([axes[:, :2], axes[:, :2], axes[:, -2:]], dim=1)
    graph.log_temperature.data.fill_(-2.5)
    optimizer = torch.optim.Adam(graph.parameters(), 0.01)
    for _ in range(200):
        z = graph.embed(x)[0]
        optimizer.zero_grad()
        (-graph.log_likelihood(z, listed, graph.draw(z)).mean() + 0.3 * graph.manifold.complexity(z)).backward()
        optimizer.step()
    assert graph.manifold.found == planted


@torch.no_grad()
def test_with_a_space_switched_off_it_finds_the_nearest_in_the_others():
    torch.manual_seed(0)
    graph, z = AdaptiveGraph(6, "EHS", 2, k=4).eval(), torch.randn(400, 6)
    graph.manifold.shares[1] = 0
    rest = z[:, [0, 1, 4, 5]]
    nearest = ProductManifold("ES", 2).distance(rest[:, None], rest).argsort(dim=1)[:, 1:5]
    assert torch.equal(graph.draw(z).indices, nearest)


@pytest.mark.parametrize(("logit", "degree"), [(-9, 1), (9, 8)])
def test_a_nodes_degree_decides_how_many_draws_count(logit, degree):
    graph, x = AdaptiveGraph(3, "E", 3, k=8), torch.zeros(30, 3)
    graph.degree_logit.data.fill_(logit)
    weights = graph.weigh(x, graph.draw(x).indices).weights
    torch.testing.assert_close(weights.sum(dim=1), torch.ones(30))
    assert ((weights > weights[:, :1] / 2).sum(dim=1) == degree).all()


def test_the_task_alone_moves_the_geometry_and_the_degrees():
    given = {"protocol": "few_labels", "epochs": 3, "neighborhood_weight": 0, "simplicity_weight": 0}
    latent = run(communities(15), "LGI", **given).network.latent
    assert latent.manifold.scale_logits.all()
    assert latent.bend.any(dim=0)[-1]
    assert latent.bend[:, 0].any()


@pytest.mark.parametrize(("within", "noise"), [(0.25, 2.5), (0.03, 0.4)])
def test_the_gate_of_the_input_graph_follows_its_worth(within, noise):
    result = run(communities(100, within, 0.03, noise), "LGI", epochs=20).result
    assert result.test_score > 0.9
    assert (result.per_target["gate of input graph"] > 0.4) == (within > 0.03)


def test_the_latent_graph_carries_few_labels_along_the_data():
    x, y = load_digits(return_X_y=True)
    data = NodeData(x=x.astype(np.float32), y=y, class_names=np.arange(10).astype(str))
    given = {"protocol": "few_labels", "epochs": 8, "width": 64, "k": 10, "filter_hops": 4}
    whole, ablated = (run(data, "LGI", ablation=each, **given).result for each in ("none", "no_latent_graph"))
    assert whole.test_score > ablated.test_score + 0.03


@pytest.mark.parametrize(("draw_from", "leaves"), [("all", True), ("part", False)])
def test_in_batches_a_node_draws_from_all_parts_unless_told_not_to(draw_from, leaves):
    outcome = run(communities(15), "LGI", epochs=2, parts=9, draw_from=draw_from)
    parts, drawn = outcome.learner.task.derived["parts"], outcome.history.graphs[2]
    assert ((parts[drawn] != parts[:, None]) & (drawn >= 0)).any() == leaves


def test_the_curvature_of_cliques_suggests_spheres():
    cliques = communities(8, within=1, between=0)
    assert set(run(cliques, "LGI", epochs=1, spaces="ricci").learner.stored_model().signature) == {"S"}


def test_few_labels_are_that_many_of_each_class():
    y = np.repeat([0, 1, -1, 2], [40, 30, 10, 7])
    train, validation, test = few_label_split(y, 3, 5)
    assert [np.bincount(y[nodes]).tolist() for nodes in (train, validation, test)] == [[5, 5, 2]] * 2 + [[30, 20, 3]]
    assert len({*train, *validation, *test}) == 77
    assert set(train) != set(few_label_split(y, 4, 5).train)
