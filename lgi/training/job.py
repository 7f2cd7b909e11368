"""A training job: one setup and a block of seeds, in one process so that start-up is paid once."""

import platform
import time
from collections.abc import Callable
from dataclasses import asdict
from importlib.metadata import version

import torch

from lgi import __version__
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import make_split
from lgi.errors import InputError
from lgi.records import Record, source_fingerprint, write_record
from lgi.runs import Setup
from lgi.sampling.neighbors import choose_backend
from lgi.training.task import NodeTask
from lgi.training.trainer import train

_SECONDS_BETWEEN_REPORTS = 30


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("device=cuda was asked for, but torch finds no CUDA device; use device=cpu or device=auto")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def device_name(device: torch.device) -> str:
    return f"cuda ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "cpu"


def run_seeds(setup: Setup, seeds: list[int], device: torch.device) -> None:
    data, settings = NodeData.load(setup.data_path), setup.settings
    torch.set_flush_denormal(True)  # weight decay breeds subnormal numbers, which are slow
    data_hash = data.content_hash()
    versions = {name: version(name) for name in ("torch", "torch-geometric", "numba", "numpy")}
    for seed in seeds:
        label = f"{setup.dataset} {setup.model.name} seed {seed} on {device.type}"
        split = seed % setup.splits
        task = NodeTask(data, make_split(data, settings.protocol, split), settings.features, device)
        result, history, network = train(task, setup.model, settings, seed, _reporter(label, settings.epochs))
        record = Record(
            dataset=setup.dataset,
            model=setup.model.name,
            seed=seed,
            split=split,
            result=result,
            settings=asdict(settings),
            layers=[f"{name} {list(parameter.shape)}" for name, parameter in network.named_parameters()],
            data_hash=data_hash,
            source=source_fingerprint(),
            versions=versions | {"lgi": __version__, "python": platform.python_version()},
            device=device_name(device),
            backend=choose_backend(settings.backend, device) if setup.model.signature else None,
            threads=torch.get_num_threads(),
        )
        write_record(setup.record_path(seed), record, history)
        outcome = f"validation {result.val_score:.3f}" if result.status == "ok" else result.message
        print(f"{label}: {result.status}, {outcome}, {result.epochs_run} epochs in {result.seconds:.1f} s", flush=True)


def _reporter(label: str, epochs: int) -> Callable[[int], None]:
    last = time.monotonic()

    def report(epoch: int) -> None:
        nonlocal last
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            print(f"{label}: epoch {epoch} of {epochs}", flush=True)

    return report
