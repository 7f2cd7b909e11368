import random
from dataclasses import asdict, replace
from threading import Event

import numpy as np
import pytest
import torch
from layouts import chains
from planted_classes import devices, planted, same_weights, subgraphs

from lgi.methods.names import parse_model
from lgi.training.checkpoints import Checkpoint, StoppedError
from lgi.training.runs.records import source_fingerprint
from lgi.training.runs.settings import Settings
from lgi.training.tasks.molecules import MoleculeTask
from lgi.training.tasks.nodes import NodeTask
from lgi.training.trainer import train

CPU = torch.device("cpu")


def stopping(path):
    """A checkpoint whose process has had SIGTERM, and so trains one epoch."""
    stop = Event()
    stop.set()
    return Checkpoint(path, 3600, stop)


def nodes(settings, folder):
    return NodeTask(planted(), 0, settings, CPU)


def molecules(settings, folder):
    return MoleculeTask(chains(60), 0, settings, CPU)


@pytest.mark.parametrize(
    ("make", "model", "settings"),
    [
        (nodes, "GCN-dDGM-EHS", Settings(epochs=12, weight_decay=1e-3)),
        (nodes, "GAT-dDGM*-H", Settings(epochs=200, patience=1, dropout=0.3, modules=2, lr=0.2)),
        (nodes, "MLP", Settings(epochs=5, select_by="loss")),
        (molecules, "GCN-dDGM-ES", Settings(epochs=4, batch_size=16)),
        (subgraphs, "GCN-dDGM-E", Settings(epochs=4)),
    ],
)
def test_a_run_stopped_after_every_epoch_ends_as_an_unbroken_one(make, model, settings, tmp_path):
    task, model = make(settings, tmp_path), parse_model(model)
    unbroken = train(task, model, settings, 3)
    for _ in range(unbroken.result.epochs_run - 1):
        with pytest.raises(StoppedError):
            train(task, model, settings, 3, checkpoint=stopping(tmp_path / "state.npz"))
    resumed = train(task, model, settings, 3, checkpoint=stopping(tmp_path / "state.npz"))
    assert replace(resumed.result, seconds=0) == replace(unbroken.result, seconds=0)
    assert same_weights(resumed, unbroken)
    np.testing.assert_equal(asdict(resumed.history), asdict(unbroken.history))


@devices
def test_a_checkpoint_is_written_on_a_timer(device, tmp_path):
    settings = Settings(epochs=8)
    arguments = NodeTask(planted(), 0, settings, torch.device(device)), parse_model("GCN-dDGM*-E"), settings, 0
    train(*arguments, checkpoint=Checkpoint(tmp_path / "rare.npz", 3600, Event()))
    first = train(*arguments, checkpoint=Checkpoint(tmp_path / "often.npz", 0, Event()))
    assert [path.name for path in tmp_path.iterdir()] == ["often.npz"]
    again = train(*arguments, checkpoint=Checkpoint(tmp_path / "often.npz", 3600, Event()))
    np.testing.assert_allclose(again.history.curves["task_loss"], first.history.curves["task_loss"], rtol=1e-3)


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.99])
def test_a_truncated_checkpoint_is_named_and_its_run_starts_again(kept, tmp_path, capsys):
    settings, path = Settings(epochs=5), tmp_path / "state.npz"
    arguments = nodes(settings, tmp_path), parse_model("MLP"), settings, 0
    unbroken = train(*arguments, checkpoint=Checkpoint(path, 0, Event()))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert same_weights(train(*arguments, checkpoint=Checkpoint(path, 3600, Event())), unbroken)
    assert f"{path} is damaged" in capsys.readouterr().out


def test_a_run_that_other_code_began_says_so(tmp_path):
    earlier = Checkpoint(tmp_path / "state.npz", 0, Event())
    earlier.source = "other"
    earlier.save({"seconds": np.array(1.0)})
    states, later = [], Checkpoint(earlier.path, 0, Event())
    later.resume(states.append)
    assert (states, later.source) == ([{"seconds": 1.0}], f"other+{source_fingerprint()}")


@pytest.mark.parametrize("change", [{"revision": "method 3"}, {"data_hash": "another"}])
def test_a_checkpoint_of_other_code_or_data_is_set_aside(change, tmp_path):
    path, given, states = tmp_path / "setup/state.npz", {"revision": "method 2", "data_hash": "first"}, []
    Checkpoint(path, 0, Event(), **given).save({"seconds": np.array(1.0)})
    saved = path.read_bytes()
    Checkpoint(path, 0, Event(), **given | change).resume(states.append)
    assert (states, path.exists()) == ([], False)
    assert (tmp_path / "setup-outdated1/state.npz").read_bytes() == saved


def test_a_checkpoint_keeps_the_random_state_of_numpy_and_python(tmp_path):
    def draw():
        return random.random(), random.gauss(), np.random.rand(), np.random.randn()

    draw()  # Each generator then holds a spare normal number.
    Checkpoint(tmp_path / "state.npz", 0, Event()).save({})
    unbroken = draw()
    Checkpoint(tmp_path / "state.npz", 0, Event()).resume(dict)
    assert draw() == unbroken


def test_a_checkpoint_goes_by_its_tensors_names(tmp_path, capsys):
    settings, path = Settings(epochs=4), tmp_path / "state.npz"
    task, model = nodes(settings, tmp_path), parse_model("GPRGNN")
    with pytest.raises(StoppedError):
        train(task, model, settings, 0, checkpoint=stopping(path))
    saved = dict(np.load(path))
    np.savez(path, **dict(sorted(saved.items(), key=lambda item: item[0].startswith("weights.gamma"))))
    assert same_weights(
        train(task, model, settings, 1, checkpoint=Checkpoint(path, 3600, Event())), train(task, model, settings, 0)
    )
    for other in (model.make_settings({"epochs": 4, "filter_hops": 3}), settings):
        model = parse_model("MLP") if other is settings else model
        assert same_weights(
            train(task, model, other, 0, checkpoint=Checkpoint(path, 3600, Event())), train(task, model, other, 0)
        )
        assert "does not fit the network; its run starts again" in capsys.readouterr().out
