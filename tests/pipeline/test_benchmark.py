"""That the peers do the work that they are timed for, and that caps give results. No test here compares times."""

from dataclasses import replace

import laws
import numpy as np
import pytest
import torch
from graphs import communities
from planted_classes import planted
from workflow import Workflow

from lgi import ProductManifold, build_network, sample_neighbors
from lgi.methods.ddgm.compiled.network import CompiledNetwork
from lgi.methods.names import parse_model
from lgi.pipeline.timing import inputs, peers
from lgi.pipeline.timing.cases import Case, Limits
from lgi.pipeline.timing.peer_network import PeerNetwork, peer_step
from lgi.pipeline.timing.runner import run_cases
from lgi.pipeline.timing.stopwatch import time_case
from lgi.report.analysis.spreadsheet import read_csv
from lgi.training.runs.settings import Settings
from lgi.training.tasks.nodes import NodeTask

MANIFOLD = ProductManifold("EHS")


@pytest.mark.parametrize(
    "nearest",
    [
        pytest.param(lambda z: peers.textbook_neighbors(z, MANIFOLD, 5, 1e6), id="textbook"),
        pytest.param(lambda z: peers.keops_nearest(z, MANIFOLD, 5), id="keops", marks=pytest.mark.slow),
    ],
)
def test_peers_find_the_nearest_in_the_same_geometry(nearest):
    z = 0.5 * laws.clustered(900, 12)
    distances = MANIFOLD.distance(z[:, None], z[None])
    torch.testing.assert_close(distances.gather(1, nearest(z)), distances.sort().values[:, 1:6], rtol=2e-3, atol=0)


def test_a_networks_epoch_is_timed_with_what_it_derives(tmp_path):
    communities(15).save(tmp_path / "graph.npz")
    case = Case(measure="network", data="graph", model="GPRGNN", method="CUSP", path=tmp_path / "graph.npz")
    timing = time_case(case, tmp_path, "cpu", torch.get_num_threads(), Limits(seconds=0), lambda: None)
    assert (timing.status, timing.repeats, timing.seconds > 0) == ("ok", 3, True)


def test_scikit_learn_and_the_tree_find_the_same_neighbours_of_the_sketch():
    z = torch.from_numpy(inputs.sketched_noise(400))
    ours = sample_neighbors(z, ProductManifold("E", dim=32), 5, 1e15)
    assert torch.equal(peers.brute_force_nearest(z, 5), ours)


@pytest.mark.parametrize(("method", "is_compiled"), [("tree", True), ("dense", False)])
def test_an_epoch_is_timed_on_the_path_that_ships(method, is_compiled, monkeypatch, tmp_path):
    passes, forward = [], CompiledNetwork.forward
    monkeypatch.setattr(
        CompiledNetwork, "forward", lambda *given, **named: passes.append(1) or forward(*given, **named)
    )
    case = Case(measure="epoch", data="pointcloud", nodes=100, method=method)
    assert time_case(case, tmp_path, "cpu", torch.get_num_threads(), Limits(seconds=0), lambda: None).status == "ok"
    assert bool(passes) == is_compiled


def test_the_textbook_sampler_follows_the_law():
    z = 0.5 * laws.clustered(30, 12)
    torch.manual_seed(0)
    draws = np.stack([peers.textbook_neighbors(z, MANIFOLD, 3, 4.0)[2] for _ in range(1500)])
    assert min(laws.conditional_p_values(draws, laws.log_weights(MANIFOLD, z, 2, 4.0))) > laws.SIGNIFICANCE


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("name", ["GCN-dDGM-E", "GCN-dDGM*-EHS", "GATv2-dDGM-EH"])
def test_the_peer_network_is_as_large_as_ours_and_learns(name, whole):
    torch.manual_seed(0)
    model, settings, data = parse_model(name), Settings(modules=2), planted(120)
    networks = PeerNetwork(model, 10, 3, settings, whole=whole), build_network(name, 10, 3, modules=2)
    assert len({sum(parameter.numel() for parameter in network.parameters()) for network in networks}) == 1
    data = replace(data, edge_index=np.stack([np.arange(120), (np.arange(120) + 3) % 120]))  # within classes
    task = NodeTask(data, 0, Settings(), torch.device("cpu"))
    epoch = peer_step(task, task.whole, model, settings, whole=whole)
    losses = [epoch() for _ in range(60)]
    assert losses[-1] < 0.9 * losses[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("limits", "status"), [(Limits(most_seconds=0.3), "out of time"), (Limits(most_gb=0.3), "out of memory")]
)
def test_reaching_a_cap_is_a_result_and_spares_larger_sizes(limits, status):
    cases = [Case(measure="epoch", data="pointcloud", nodes=nodes, method="paper") for nodes in (8000, 9000)]
    timings = [timing for _, timing in run_cases(cases, limits, "cpu", 1)]
    assert [timing.status for timing in timings] == [status, "skipped"]
    assert timings[1].message == f"{status} at 8,000 nodes"


@pytest.mark.slow
def test_a_study_of_timings_alone_gives_a_report(tmp_path):
    study = """
timings:
  calls: {measure: sampling, data: clustered, nodes: [200, 400], methods: [ckdtree, tree, triton], seconds: 0}
  epochs: {measure: epoch, data: breast-cancer, methods: [paper, tree], seconds: 0}
"""
    workflow = Workflow(tmp_path)
    workflow.run(study, "device=cpu")
    timings = read_csv(tmp_path / "results" / "mine" / "timings.csv")
    assert list(timings["method"]) == ["ckdtree", "tree", "ckdtree", "tree", "paper", "tree"]
    assert set(timings["status"]) == {"ok"}
    assert timings["times_default"][2] == pytest.approx(timings["seconds"][2] / timings["seconds"][3])
    assert timings["speed_up_over_paper"][5] == pytest.approx(timings["seconds"][4] / timings["seconds"][5])
    assert "Seconds per 100 epochs" in workflow.page
    assert workflow.page.count("data:image/png") == 2
    assert "Nothing to be done" in workflow.run(study, "device=cpu")
    assert "The report of 6 of 6 timings is " in workflow.lgi(study, "report")
