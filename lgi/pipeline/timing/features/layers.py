"""The forward and backward pass of any module, in a user's own program."""

from pkgutil import resolve_name
from typing import Any

import torch

from lgi.pipeline.timing.features import generated
from lgi.pipeline.timing.features.entries import Trial, Work

_CHANNELS = 64


def step(trial: Trial, path: str, arguments: tuple[Any, ...], takes: list[str], cloud: int | None) -> Work:
    """Build the module that `path` names. Its `batch` has clouds of the size `cloud`, or one of all points."""
    module = resolve_name(path)(*arguments).to(trial.device)
    available = {
        "x": torch.from_numpy(generated.points(trial.size, _CHANNELS)),
        "edge_index": torch.tensor(generated.graph(trial.size, 1).edge_index, dtype=torch.int64),
        "batch": torch.arange(trial.size) // (cloud or trial.size),
        "pos": torch.from_numpy(generated.points(trial.size, 3)),
    }
    inputs = {name: available[name].to(trial.device) for name in takes}

    def work() -> torch.nn.Module:
        module.zero_grad()
        module(**inputs).sum().backward()
        return module

    return work
