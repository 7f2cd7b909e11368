"""A job's seeds trained side by side, against the same seeds trained one at a time."""

import time
from contextlib import chdir
from dataclasses import asdict, replace
from itertools import count
from threading import Event

import numpy as np
import pytest
import torch
from pins import CURVES, read, setup_of
from tiny_runs import prepare_tiny, tiny_setup

from lgi.pipeline.runs.training import run_seeds
from lgi.training.checkpoints import StoppedError
from lgi.training.epochs import Epoch
from lgi.training.runs.records import read_history, read_record

CPU, CUDA = torch.device("cpu"), torch.device("cuda")


def job(folder, setup, seeds, side_by_side, device=CPU, stop=None):
    """Train the seeds in a folder, and return all that each one stored but its time."""
    folder.mkdir(exist_ok=True)
    with chdir(folder):
        for seed in seeds:
            prepare_tiny(setup, seed % setup.splits)
        run_seeds(setup, seeds, device, 3600, stop or Event(), side_by_side=side_by_side)
        return {seed: stored(setup.record_path(seed)) for seed in seeds}


def stored(path):
    record = read_record(path)
    with np.load(path.with_suffix(".npz")) as arrays:
        return asdict(replace(record, result=replace(record.result, seconds=0))) | dict(arrays)


def before_each_epoch(monkeypatch, action):
    start = Epoch.start
    monkeypatch.setattr(Epoch, "start", lambda epoch: action() or start(epoch))


@pytest.mark.parametrize("path", CURVES, ids=lambda path: path.stem)
def test_a_method_stores_the_same_beside_another_seed(path, tmp_path):
    setup = setup_of(read(path))
    np.testing.assert_equal(job(tmp_path / "two", setup, [0, 1], 2), job(tmp_path / "one", setup, [0, 1], 1))


def test_runs_take_turns_and_do_not_mind_which_neighbours_stop_early(tmp_path, monkeypatch):
    setup = tiny_setup("graph", "GCN-dDGM-EH", epochs=200, patience=12, dropout=0.3)
    alone = job(tmp_path / "alone", setup, range(5), 1)
    assert len({run["result"]["epochs_run"] for run in alone.values()}) > 1
    turns, outside = [], torch.get_rng_state()
    before_each_epoch(monkeypatch, lambda: turns.append(torch.initial_seed()))
    np.testing.assert_equal(job(tmp_path / "mixed", setup, [4, 1, 3, 0, 2], 3), alone)
    assert turns[:6] == [4, 1, 3, 4, 1, 3]
    assert torch.equal(torch.get_rng_state(), outside)


@pytest.mark.parametrize(("stopped_at", "saved"), [(1, [0]), (3, [0, 1, 2]), (8, [0, 1, 2])])
@pytest.mark.parametrize("resumed_with", [1, 4])
def test_a_stop_saves_each_run_that_has_begun(stopped_at, saved, resumed_with, tmp_path, monkeypatch):
    setup = tiny_setup("graph", "GCN-dDGM-E", epochs=6, dropout=0.3)
    unbroken, stop, epochs = job(tmp_path / "unbroken", setup, range(4), 1), Event(), count(1)
    before_each_epoch(monkeypatch, lambda: stop.set() if next(epochs) == stopped_at else None)
    with pytest.raises(StoppedError):
        job(tmp_path / "broken", setup, range(4), 3, stop=stop)
    assert [seed for seed in range(4) if (tmp_path / "broken" / setup.checkpoint_path(seed)).exists()] == saved
    np.testing.assert_equal(job(tmp_path / "broken", setup, range(4), resumed_with), unbroken)
    assert next(epochs) - 1 == 4 * 6  # None was trained twice.


def test_each_run_records_its_share_of_the_time(tmp_path, monkeypatch):
    setup, begun = tiny_setup("graph", "MLP", epochs=50), []
    before_each_epoch(monkeypatch, lambda: begun.append(None))
    monkeypatch.setattr(time, "perf_counter", lambda: float(len(begun)))  # An epoch takes a second.
    job(tmp_path, setup, range(4), 4)
    seconds = [read_record(tmp_path / setup.record_path(seed)).result.seconds for seed in range(4)]
    assert seconds == pytest.approx([50] * 4, abs=3)


def losses(folder, setup, seed):
    return read_history(folder / setup.record_path(seed)).curves["task_loss"]


@pytest.mark.gpu
@pytest.mark.parametrize("model", ["GCN", "GCN-dDGM-EHS", "GATv2-dDGM*-E"])
@pytest.mark.parametrize("seeds", [2, 16])
def test_replayed_runs_draw_the_same_numbers_side_by_side(model, seeds, tmp_path):
    # Other dropout masks or edges would move these losses by far more than the order of a GPU's sums does.
    setup = tiny_setup("graph", model, epochs=15, dropout=0.5, log_temperature=0)
    job(tmp_path / "one", setup, range(seeds), 1, CUDA)
    job(tmp_path / "all", setup, range(seeds), seeds, CUDA)
    for seed in range(seeds):
        np.testing.assert_allclose(*(losses(tmp_path / each, setup, seed) for each in ("all", "one")), rtol=1e-3)


@pytest.mark.gpu
def test_replayed_runs_resume_side_by_side(tmp_path, monkeypatch):
    setup = tiny_setup("graph", "GCN-dDGM-EHS", epochs=15, dropout=0.5, log_temperature=0)
    job(tmp_path / "unbroken", setup, range(3), 1, CUDA)
    stop, finish, epochs = Event(), Epoch.finish, count(1)
    monkeypatch.setattr(Epoch, "finish", lambda epoch: (next(epochs) == 20 and stop.set()) or finish(epoch))
    with pytest.raises(StoppedError):
        job(tmp_path / "broken", setup, range(3), 3, CUDA, stop)
    job(tmp_path / "broken", setup, range(3), 3, CUDA)
    for seed in range(3):
        np.testing.assert_allclose(
            *(losses(tmp_path / each, setup, seed) for each in ("broken", "unbroken")), rtol=1e-3
        )
