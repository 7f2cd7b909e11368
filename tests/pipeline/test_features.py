"""The benchmark of features: that each does its work, as do its peers. No test here compares two measured times."""

import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from planted_timings import planted_timings
from workflow import Workflow

from lgi.data.catalogue import catalogue
from lgi.errors import InputError
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.study.timings import expand_timing
from lgi.pipeline.timing import peers
from lgi.pipeline.timing.cases import Limits
from lgi.pipeline.timing.features.catalogue import FEATURES, GROUPS
from lgi.pipeline.timing.features.entries import OURS, Trial
from lgi.pipeline.timing.features.modules import DynamicEdgeConv
from lgi.pipeline.timing.runner import run_cases
from lgi.report.analysis.spreadsheet import read_csv
from lgi.yaml_files import WORKFLOW_ROOT


def timing_of(data, **more):
    return expand_timing("work", {"measure": "feature", "data": data} | more, catalogue())


def on_cpu(feature, size, folder):
    calls = {method: call for method, call in feature.calls.items() if call.only_on != "cuda"}
    return {method: call.prepare(Trial(size, "cpu", folder))() for method, call in calls.items()}


def test_the_study_speed_times_every_feature_at_two_sizes():
    study = load_study(WORKFLOW_ROOT / "config/studies/speed.yaml")
    timed = {(case.data, case.nodes) for timing in study.timings for case in timing.cases if case.method == OURS}
    features = [feature for group in GROUPS.values() for feature in group]
    assert len(features) == len(FEATURES)
    assert timed >= {(feature.name, times * feature.usual) for feature in features for times in (1, 10)}


@pytest.mark.parametrize("feature", GROUPS["neighbors"], ids=lambda feature: feature.name)
def test_the_peers_find_our_neighbours(feature, tmp_path):
    given = feature.calls[OURS].arguments
    cloud = given["cloud"] or 1500
    found = on_cpu(feature, 2 * cloud if given["cloud"] else cloud, tmp_path)
    ours = found.pop(OURS)[1 if given["queries"] else 0].view(-1, cloud, given["k"]).numpy() % cloud
    assert found
    for theirs in found.values():  # Those that use inner products misplace a few.
        assert (np.asarray(theirs)[..., -given["k"] :] == ours).mean() > 0.995


@pytest.mark.slow
def test_keops_finds_the_neighbours_of_top_k():
    x, y = torch.randn(2, 3, 200, 5, generator=torch.Generator().manual_seed(0))
    assert torch.equal(peers.keops_euclidean_nearest(x, y, 4), peers.top_k_nearest(x, y, 4))


def test_edge_convolutions_agree_whatever_the_search():
    torch.manual_seed(0)
    conv, x = DynamicEdgeConv(6, 4, "lgi"), torch.randn(1200, 6)
    ours, conv.search = conv(x), "torch"
    torch.testing.assert_close(conv(x), ours)


@pytest.mark.parametrize("feature", GROUPS["layers"], ids=lambda feature: feature.name)
def test_a_layers_step_gives_its_weights_gradients(feature, tmp_path):
    for module in on_cpu(feature, 200, tmp_path).values():
        gradients = torch.cat([each.grad.flatten() for each in module.parameters() if each.grad is not None])
        assert gradients.isfinite().all()
        assert gradients.any()


@pytest.mark.slow
@pytest.mark.parametrize("group", ["draws", "estimators", "epochs", "commands"])
def test_each_case_of_a_group_runs(group, tmp_path_factory):
    for feature in GROUPS[group]:
        assert OURS in on_cpu(feature, 300, tmp_path_factory.mktemp("case"))


def test_a_feature_is_compared_with_its_own_peers_and_with_its_smaller_size():
    seconds = {"distinct": 3, "textbook": 8, "dense": 6, "tree": 0.5, OURS: 1}
    timing = timing_of(["draw-equal", "draw-batched", "draw"], nodes=[100, 1000])
    table = planted_timings(timing, lambda case: seconds[case.method] * case.nodes)
    ours = table[(table["method"] == OURS) & (table["nodes"] == 1000)]
    np.testing.assert_allclose(ours["speed_up_over_peer"], [3, np.nan, 0.5])
    np.testing.assert_allclose(ours[["times_default", "times_fewest_nodes"]], [[1, 10]] * 3)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"data": "layer"}, "did you mean 'layers'"),
        ({"data": "draw", "methods": "faiss"}, "faiss"),
        ({"data": "draw", "k": 3}, "k does not apply"),
    ],
)
def test_an_unknown_feature_or_method_is_refused(entry, message):
    with pytest.raises(InputError, match=message):
        timing_of(**entry)


def test_no_case_starts_after_the_deadline():
    timed = run_cases(timing_of("draw-own").cases, Limits(), "cpu", 1, deadline=time.monotonic())
    assert [(timing.status, timing.message) for _, timing in timed] == [("skipped", "no time is left")] * 2


def test_a_commands_memory_is_not_that_of_torch():
    program = "import sys, lgi.pipeline.timing.features.commands; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.slow
def test_a_study_of_features_gives_a_report(tmp_path):
    workflow = Workflow(tmp_path)
    entry = "{measure: feature, data: [draw-equal, init], nodes: [100, 200], seconds: 0, repeats: 1}"
    workflow.run(f"timings: {{mine: {entry}}}", "device=cpu")
    timings = read_csv(tmp_path / "results" / "mine" / "timings.csv")
    assert list(timings["method"]) == ["distinct", OURS, "distinct", OURS, OURS, OURS]
    assert set(timings["status"]) == {"ok"}
    assert FEATURES["init"].description in workflow.page
