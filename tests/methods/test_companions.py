"""What holds for every companion method, and for the shared parts that they brought."""

from dataclasses import replace
from threading import Event

import networkx
import numpy as np
import pytest
import torch
from graphs import CPU, communities, edges_of, motifs, run
from scipy import sparse

from lgi.data.links import split_links
from lgi.data.splits import make_split
from lgi.methods import all_methods
from lgi.methods.names import parse_model
from lgi.nn.sparse import SparseMatrix
from lgi.training.checkpoints import Checkpoint, StoppedError
from lgi.training.learners.optimizer import Adam

ON_NODES = [
    ("PRAT", {}),
    ("PRAT", {"backbone": "residual", "metric_start": "kmeans"}),
    ("GATv2", {"backbone": "plain"}),
    ("GCN", {"backbone": "bare"}),
    ("CUSP", {"components": "H4 S4 E4"}),
    ("GPRGNN", {}),
    ("LGI", {"reward_weight": 1}),
    ("LGI", {"parts": 6, "parts_per_batch": 2}),
    ("GCN-GW", {}),
    ("GAT-GW", {"parts": 6, "parts_per_batch": 3}),
    ("GCNII-GW", {"layers": 4}),
    ("SGC-GW", {"layers": 3}),
    ("GCN-dDGM-EH-GW", {"parts": 6, "parts_per_batch": 3}),
]
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])


def state_of(outcome):
    return torch.cat([each.flatten() for each in outcome.network.state_dict().values() if each.is_floating_point()])


@devices
@pytest.mark.parametrize(("name", "settings"), ON_NODES)
def test_it_learns_from_the_graph(name, settings, device):
    data = communities(150, within=0.07, between=0.003)
    assert run(data, name, device, **settings).result.test_score > 0.85 > run(data, "MLP").result.test_score


@pytest.mark.parametrize(("name", "settings"), ON_NODES)
def test_test_labels_change_nothing_that_it_learns(name, settings):
    data = communities()
    labels, test = data.y.copy(), make_split(data, "random", 0).test
    labels[test] = 0
    honest, altered = (run(each, name, epochs=3, **settings) for each in (data, replace(data, y=labels)))
    assert torch.equal(state_of(honest), state_of(altered))


@pytest.mark.parametrize(
    "name", sorted({each.name.format(layer="GCN", signature="E") for each in all_methods() if each.options.ablations})
)
def test_each_ablation_trains_differently(name):
    method = parse_model(name).method
    data = communities(210 if name == "LGI" else 15) if "nodes" in method.inputs.tasks else motifs(5)
    ablations = ["none", *method.options.ablations]
    # Some parts of LGI serve only where labels are few, others only from 200 labels, and they show only in its result.
    of_lgi = {"protocol": "few_labels", "labels_per_class": 70, "input_dropout": 0.5}
    given = {"epochs": 3, "penalty": 1} | (of_lgi if name == "LGI" else {})
    outcomes = [run(data, name, ablation=each, **given) for each in ablations]
    traces = {
        each.history.curves["task_loss"].tobytes() + repr(each.result.per_target).encode() * (name == "LGI")
        for each in outcomes
    }
    assert len(traces) == len(ablations)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("GCN-GW", {"parts": 4}),
        ("LGI", {"reward_weight": 1}),
        ("GIL", {"batch_size": 8}),
        ("CUSP", {"protocol": "links"}),
        ("PRAT", {"warmup_steps": 3}),
    ],
)
def test_a_stopped_run_carries_on_to_the_same_state(name, settings, tmp_path):
    data, stop = motifs(5) if name == "GIL" else communities(15), Event()
    stop.set()
    with pytest.raises(StoppedError):
        run(data, name, checkpoint=Checkpoint(tmp_path / "run.npz", 0, stop), epochs=3, **settings)
    resumed = run(data, name, checkpoint=Checkpoint(tmp_path / "run.npz", 99, Event()), epochs=3, **settings)
    whole = run(data, name, epochs=3, **settings)
    assert np.array_equal(resumed.history.curves["val_loss"], whole.history.curves["val_loss"])
    assert torch.equal(state_of(resumed), state_of(whole))


def test_links_are_split_into_disjoint_edges_and_true_non_edges():
    graph = networkx.gnm_random_graph(50, 400, seed=0)
    train, validation, test = ([tuple(pair) for pair in each.T] for each in split_links(edges_of(graph), 50, 3))
    assert (len(train), len(validation), len(test)) == (340, 40, 80)
    assert sorted(train + validation[:20] + test[:40]) == sorted(tuple(sorted(edge)) for edge in graph.edges)
    absent = set(validation[20:] + test[40:])
    assert len(absent) == 60
    assert not any(graph.has_edge(*pair) or pair[0] == pair[1] for pair in absent)


@devices
@pytest.mark.parametrize("name", ["CUSP", "GCN"])
def test_links_inside_communities_are_predicted(name, device):
    result = run(communities(within=0.4, between=0.002), name, device, protocol="links").result
    assert (result.metric, result.test_score > 0.75, result.per_target["average precision"] > 0.65) == (
        "roc_auc",
        True,
        True,
    )


def test_dropout_of_sparse_features_has_the_gradient_of_what_it_kept():
    matrix = SparseMatrix(sparse.random_array((30, 20), density=0.3, rng=0), CPU).dropout(0.5)
    weight, upstream = torch.randn(20, 4, requires_grad=True), torch.randn(30, 4)
    (matrix @ weight).backward(upstream)
    assert 50 < matrix.to_dense().count_nonzero() < 130
    torch.testing.assert_close(weight.grad, matrix.to_dense().T @ upstream)


def test_adamw_with_a_warm_up_equals_torchs():
    ours = torch.randn(9)
    theirs = ours.clone().requires_grad_()
    adam, reference = (
        Adam(ours, 0.1, 0.3, decoupled=True, warmup_steps=4),
        torch.optim.AdamW([theirs], 0.1, weight_decay=0.3),
    )
    schedule = torch.optim.lr_scheduler.LinearLR(reference, 1 / 4, total_iters=3)
    for gradient in torch.randn(7, 9):
        theirs.grad = gradient
        adam.step(gradient.clone())
        reference.step()
        schedule.step()
    torch.testing.assert_close(ours, theirs.detach())
