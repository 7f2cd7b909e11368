"""Time the calls of a sampler, the epochs of a model or a feature of the benchmark, in the present process."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import torch

from lgi.data.prepared.nodes import NodeData
from lgi.geometry.sampling.neighbors import sample_neighbors
from lgi.methods.derivations import derivations, derive
from lgi.methods.names import parse_model
from lgi.pipeline.timing import inputs, peers
from lgi.pipeline.timing.cases import QUADRATIC, Case, Limits, Timing
from lgi.pipeline.timing.features.entries import Trial, Work
from lgi.pipeline.timing.repeats import MOST_REPEATS, Measurement, Pause, cpu_name, peak_mb, repeat
from lgi.training.devices import device_name
from lgi.training.epochs import WARM_UP_EPOCHS, Epoch, make_epoch
from lgi.training.learners.building import make_learner
from lgi.training.method import Model
from lgi.training.monitor import Monitor
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Task
from lgi.training.tasks.nodes import NodeTask

_WARM_UP_POINTS = 1000


def prepare_points(case: Case, points: Path, device_type: str, threads: int, pause: Pause) -> Timing:
    inputs.save_points(case, points, _set_up(device_type, threads))
    return Timing(status="ok")


def time_case(case: Case, path: Path, device_type: str, threads: int, limits: Limits, pause: Pause) -> Timing:
    device = _set_up(device_type, threads)
    if case.measure == "sampling":
        work, warm_up = _sampler(case, path, device)
    elif case.call:
        work = warm_up = case.call.prepare(Trial(case.nodes or 0, device_type, path))
    else:
        work = warm_up = _EPOCHS[case.measure](case, device)
    on_gpu = device.type == "cuda"

    def measurement(call: Work) -> Measurement:
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        if on_gpu:
            torch.cuda.synchronize()
        return Measurement(time.perf_counter() - wall, time.process_time() - cpu)

    may_be_replayed = on_gpu and case.measure != "sampling"
    warm_up_seconds = sum(measurement(warm_up).wall for _ in range(WARM_UP_EPOCHS + 1 if may_be_replayed else 1))
    return replace(
        repeat(partial(measurement, work), case.clock, limits, pause),
        warm_up_seconds=warm_up_seconds,
        peak_mb=torch.cuda.max_memory_allocated() / 1e6 if on_gpu else peak_mb(),
        machine=device_name(device) if on_gpu else cpu_name(torch.get_num_threads()),
    )


def _set_up(device_type: str, threads: int) -> torch.device:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    return torch.device(device_type)


def _sampler(case: Case, points: Path, device: torch.device) -> tuple[Work, Work]:
    """Return the call that is timed, and one that warms it up."""
    z, manifold, temperature = inputs.load_points(case, points, device)
    seeds = count()
    others: dict[str, Callable[[torch.Tensor], object]] = {
        "textbook": lambda z: peers.textbook_neighbors(z, manifold, case.k, temperature),
        "keops-knn": lambda z: peers.keops_nearest(z, manifold, case.k),
        "ckdtree": lambda z: peers.kd_tree_nearest(z, case.k),
        "sklearn": lambda z: peers.brute_force_nearest(z, case.k),
    }
    draw = others.get(
        case.method, lambda z: sample_neighbors(z, manifold, case.k, temperature, next(seeds), None, case.method)
    )
    # On a CPU these run the same code on few points as on many, and keep nothing from call to call.
    few_suffice = device.type == "cpu" and case.method in (*QUADRATIC, "ckdtree")
    return partial(draw, z), partial(draw, z[: _WARM_UP_POINTS + case.k] if few_suffice else z)


def _epoch(case: Case, device: torch.device) -> Work:
    task, model, settings = inputs.task_of(case, device), parse_model(case.model), inputs.settings_of(case)
    if case.method in ("paper", "textbook"):
        from lgi.pipeline.timing.peer_network import peer_step  # PyG would add to the others' memory

        return peer_step(task, task.whole, model, settings, whole=case.method == "paper")
    learner = make_learner(task, model, replace(settings, backend=case.method, epochs=2 * MOST_REPEATS))
    return make_epoch(learner, Monitor(learner))


def _network_epoch(case: Case, device: torch.device) -> Work:
    assert case.path is not None
    return network_epoch(NodeData.load(case.path), parse_model(case.method), case.recipe, device)


def network_epoch(data: NodeData, model: Model, recipe: dict[str, Any], device: torch.device) -> Epoch:
    settings = settings_to_time(model, recipe)
    derived = {name: array for each in derivations(model, settings, 0) for name, array in derive(data, each).items()}
    return late_epoch(NodeTask(data, 0, settings, device, derived=derived), model, settings)


def settings_to_time(model: Model, recipe: dict[str, Any]) -> Settings:
    return model.make_settings(recipe | {"epochs": 2 * MOST_REPEATS})


def late_epoch(task: Task, model: Model, settings: Settings) -> Epoch:
    learner = make_learner(task, model, settings)
    learner.epoch = settings.epochs  # It is timed past any first epochs in which a method does less.
    return make_epoch(learner, Monitor(learner))


_EPOCHS = {"epoch": _epoch, "network": _network_epoch}
