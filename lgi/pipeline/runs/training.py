"""A training job: one setup and a block of seeds, in one process so that start-up is paid once."""

import platform
import time
import traceback
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from threading import Event

import numpy as np
import torch

from lgi import __version__
from lgi.errors import FullDiskError, InputError, UserModelError
from lgi.geometry.sampling.backends import choose_backend
from lgi.pipeline.runs.opened_data import OpenedData, open_data
from lgi.pipeline.runs.outdated import set_aside_if_outdated
from lgi.pipeline.runs.setups import Setup, model_path
from lgi.training.checkpoints import Checkpoint, StoppedError
from lgi.training.devices import device_name
from lgi.training.runs.records import History, Record, Result, write_record
from lgi.training.runs.settings import Settings
from lgi.training.side_by_side import Turns, take_turns
from lgi.training.tasks.base import Task
from lgi.training.tasks.mini_batches import SECONDS_BETWEEN_REPORTS
from lgi.training.trainer import train_in_turns


def run_seeds(
    setup: Setup,
    seeds: Iterable[int],
    device: torch.device,
    checkpoint_seconds: float,
    stop: Event,
    *,
    keep_networks: bool = True,
    side_by_side: int = 1,
) -> None:
    """Train the seeds, `side_by_side` at a time. Once `stop` is set, save their checkpoints and raise StoppedError.

    An error in a user's model costs only its seed. UserModelError is raised once the other seeds have run.
    """
    torch.set_flush_denormal(True)  # weight decay breeds subnormal numbers, which are slow
    data = open_data(setup, device)
    failures: list[str] = []

    def run(seed: int) -> Turns[None]:
        if stop.is_set():
            raise StoppedError
        set_aside_if_outdated(setup, seed)
        checkpoint = Checkpoint(
            setup.checkpoint_path(seed), checkpoint_seconds, stop, revision=setup.revision, data_hash=data.content_hash
        )
        try:
            yield from _run_seed(setup, seed, data, device, checkpoint, keep_network=keep_networks)
        except (Exception, SystemExit) as error:
            if isinstance(error, StoppedError | FullDiskError) or setup.model.method.definition is None:
                raise
            is_ours = isinstance(error, InputError)
            said = " ".join((str(error) if is_ours else f"{type(error).__name__}: {error}").split())
            cause = f"{setup.model.name} failed on {setup.dataset}: {said[:300]}"
            if not is_ours and cause not in failures:
                traceback.print_exc()
            print(f"\nSeed {seed} failed: {cause}", flush=True)  # The run table takes the cause from this line.
            failures.append(cause)

    remaining = iter(seeds)
    while runs := [run(seed) for seed in islice(remaining, side_by_side)]:
        take_turns(runs, device)
    if failures:
        raise UserModelError(failures[0])


def _run_seed(
    setup: Setup, seed: int, data: OpenedData, device: torch.device, checkpoint: Checkpoint, *, keep_network: bool
) -> Turns[None]:
    model, settings, split = setup.model, setup.settings, seed % setup.splits
    label = f"{setup.dataset} {model.name} seed {seed} on {device.type}"
    if reason := model.method.cost.skip_reason(settings, data.counts):
        result, history, layers = Result(status="skipped", metric=setup.metric, message=reason), History({}, {}), []
    else:
        task = data.make_task(split, seed)
        settings, choice = choose_recipe(setup, task)
        report = _reporter(label, settings.epochs)
        result, history, learner = yield from train_in_turns(task, model, settings, seed, report, checkpoint)
        result = replace(result, per_target=result.per_target | choice)
        layers = [f"{name} {list(parameter.shape)}" for name, parameter in learner.network.named_parameters()]
        if model.method.runs.saves_model and result.status == "ok":
            learner.save_model(model_path(setup.run_id(seed)))
    samples = "backend" in model.read_settings(settings, setup.task)
    record = Record(
        dataset=setup.dataset,
        model=model.name,
        seed=seed,
        split=split,
        result=result,
        settings=settings.values(),
        layers=layers,
        data_hash=data.content_hash,
        source=checkpoint.source,
        revision=setup.revision,
        versions=_versions(),
        device=device_name(device),
        backend=choose_backend(settings.backend, device) if samples else None,
        threads=torch.get_num_threads(),
    )
    scored = None
    if keep_network and history.scored:
        portable = setup.with_code_moved(Path.cwd(), Path())  # The working folder may be moved or copied.
        scored = replace(history.scored, ids=data.ids, setup=np.array(portable.to_json()))
    write_record(setup.record_path(seed), record, replace(history, scored=scored))
    checkpoint.path.unlink(missing_ok=True)
    outcome = f"validation {result.val_score:.3f}" if result.status == "ok" else result.message
    print(f"{label}: {result.status}, {outcome}, {result.epochs_run} epochs in {result.seconds:.1f} s", flush=True)


def choose_recipe(setup: Setup, task: Task) -> tuple[Settings, dict[str, float]]:
    """Return the settings of a run on this task, and the column of runs.csv that says whether they were adapted."""
    adaptation = setup.model.method.overrides.adaptation
    if adaptation is None or not setup.adapted:
        return setup.settings, {}
    holds = resolve_name(adaptation.holds)(task)
    return setup.adapted_settings if holds else setup.settings, {adaptation.condition: float(holds)}


@cache
def _versions() -> dict[str, str]:
    versions = {name: version(name) for name in ("torch", "torch-geometric", "numba", "numpy")}
    return versions | {"lgi": __version__, "python": platform.python_version()}


def _reporter(label: str, epochs: int) -> Callable[[int], None]:
    last = time.monotonic()

    def report(epoch: int) -> None:
        nonlocal last
        if time.monotonic() - last > SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            print(f"{label}: epoch {epoch} of {epochs}", flush=True)

    return report
