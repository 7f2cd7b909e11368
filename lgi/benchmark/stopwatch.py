"""Timing one case, in the present process."""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import torch

from lgi.benchmark import inputs, peers
from lgi.benchmark.cases import Case, Timing
from lgi.datasets.derived import derive
from lgi.datasets.nodes import NodeData
from lgi.models import parse_model
from lgi.runs import derivations
from lgi.sampling.neighbors import sample_neighbors
from lgi.settings import Settings
from lgi.training.epochs import WARM_UP_EPOCHS, make_epoch
from lgi.training.job import device_name
from lgi.training.learners import make_learner
from lgi.training.monitor import Monitor
from lgi.training.node_learner import NodeLearner
from lgi.training.task import NodeTask

_FEWEST_REPEATS, _MOST_REPEATS = 3, 100


def time_case(case: Case, points: Path, seconds: float, device: torch.device) -> Timing:
    torch.manual_seed(0)
    work = _sampler(case, points, device) if case.measure == "sampling" else _EPOCHS[case.measure](case, device)

    def lap() -> float:
        started = time.perf_counter()
        work()
        if device.type == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter() - started

    warm_up = sum(lap() for _ in range(WARM_UP_EPOCHS + 1 if device.type == "cuda" else 1))
    laps: list[float] = []
    while len(laps) < _FEWEST_REPEATS or (len(laps) < _MOST_REPEATS and sum(laps) < seconds):
        laps.append(lap())
    lower, median, upper = np.quantile(laps, [0.25, 0.5, 0.75]).tolist()
    return Timing(
        status="ok",
        seconds=median,
        lower_quartile=lower,
        upper_quartile=upper,
        repeats=len(laps),
        warm_up_seconds=warm_up,
        peak_mb=_peak_bytes(device) / 1e6,
        machine=device_name(device) if device.type == "cuda" else f"cpu ({torch.get_num_threads()} threads)",
    )


def _peak_bytes(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.max_memory_allocated()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _sampler(case: Case, points: Path, device: torch.device) -> Callable[[], object]:
    z, manifold, temperature = inputs.load_points(case, points, device)
    seeds = count()
    others: dict[str, Callable[[], object]] = {
        "textbook": lambda: peers.textbook_neighbors(z, manifold, case.k, temperature),
        "keops-knn": lambda: peers.keops_nearest(z, manifold, case.k),
        "ckdtree": lambda: peers.kd_tree_nearest(z, case.k),
    }
    return others.get(
        case.method, lambda: sample_neighbors(z, manifold, case.k, temperature, next(seeds), None, case.method)
    )


def _epoch(case: Case, device: torch.device) -> Callable[[], object]:
    task, model, settings = inputs.task_of(case, device), parse_model(case.model), inputs.settings_of(case)
    if case.method in ("paper", "textbook"):
        from lgi.benchmark.peer_network import peer_epoch  # PyG would add to the others' memory

        return peer_epoch(task, model, settings, whole=case.method == "paper")
    learner = NodeLearner(task, model, replace(settings, backend=case.method, epochs=2 * _MOST_REPEATS))
    return make_epoch(learner, Monitor(learner))


def _network_epoch(case: Case, device: torch.device) -> Callable[[], object]:
    assert case.path is not None
    model, settings = parse_model(case.method), replace(Settings(**case.recipe), epochs=2 * _MOST_REPEATS)
    data = NodeData.load(case.path)
    derived = {name: array for each in derivations(model, settings, 0) for name, array in derive(data, each).items()}
    learner = make_learner(NodeTask(data, 0, settings, device, derived=derived), model, settings)
    return make_epoch(learner, Monitor(learner))


_EPOCHS = {"epoch": _epoch, "network": _network_epoch}
