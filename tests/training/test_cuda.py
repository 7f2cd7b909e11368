import numpy as np
import pytest
import torch
from pins import CURVES, read, setup_of
from planted_classes import planted
from tiny_runs import train_tiny

from lgi import ProductManifold, sample_neighbors
from lgi.methods.ddgm.learners import torch_learner
from lgi.methods.names import parse_model
from lgi.training.epochs import make_epoch
from lgi.training.learners.building import make_learner
from lgi.training.monitor import Monitor
from lgi.training.runs.settings import Settings
from lgi.training.tasks.nodes import NodeTask

pytestmark = pytest.mark.gpu


def start(model, nodes=300, **settings):
    torch.manual_seed(0)
    data = planted(nodes)
    task = NodeTask(data, 0, Settings(), torch.device("cuda"))
    learner = torch_learner(task, parse_model(model), Settings(backend="triton", **settings))
    return learner, Monitor(learner)


@pytest.mark.parametrize("path", CURVES, ids=lambda path: path.stem)
def test_a_method_trains_on_a_gpu(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record, _ = train_tiny(setup_of(read(path)), device=torch.device("cuda"))
    assert record.result.status == "ok"


@pytest.mark.parametrize("model", ["MLP", "GAT", "GCN-dDGM-EHS", "GATv2-dDGM-EHS"])
def test_a_training_step_does_not_wait_for_the_host(model):
    check_second_epoch_never_waits(*start(model, 5000, modules=2, dropout=0.1))


def test_nor_does_an_epoch_of_lgi():
    model = parse_model("LGI")
    settings = model.make_settings(model.method.recipe | {"backend": "triton"})
    learner = make_learner(NodeTask(planted(5000), 0, settings, torch.device("cuda")), model, settings)
    check_second_epoch_never_waits(learner, Monitor(learner))


def check_second_epoch_never_waits(learner, monitor):
    learner.run_epoch(monitor.observe)
    torch.cuda.set_sync_debug_mode("error")
    try:
        learner.run_epoch(monitor.observe)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert len(monitor.curves()["task_loss"]) == 2


@pytest.mark.parametrize("model", ["GAT", "GCN-dDGM-EHS"])
def test_replayed_epochs_train_as_plain_ones_do(model):
    plain = start(model, log_temperature=0)
    expected = [plain[0].run_epoch(plain[1].observe) for _ in range(8)][-1]
    replayed = start(model, log_temperature=0)
    epoch = make_epoch(*replayed)
    neighbors = [epoch() for _ in range(8)][-1]
    np.testing.assert_allclose(replayed[1].curves()["task_loss"], plain[1].curves()["task_loss"], rtol=1e-3)
    assert expected is None or (neighbors == expected).float().mean() > 0.99  # so each replay drew fresh noise


def test_a_million_points_find_their_nearest():
    generator = torch.Generator().manual_seed(0)
    z = (torch.randn(1_100_000, 3, generator=generator) @ torch.randn(3, 12, generator=generator) * 0.3).cuda()
    manifold, rows = ProductManifold("EHS").cuda(), torch.arange(0, len(z), 50_000)
    drawn = sample_neighbors(z, manifold, 5, 1e12, backend="triton")[rows]
    distances = torch.stack([manifold.distance(z[row], z) for row in rows])
    torch.testing.assert_close(
        distances.gather(1, drawn), distances.topk(6, largest=False).values[:, 1:], rtol=1e-3, atol=1e-6
    )
