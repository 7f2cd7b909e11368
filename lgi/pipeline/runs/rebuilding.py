"""Building a stored run's network and its inputs again, as its job built them."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from lgi.errors import InputError
from lgi.methods.user.source import checksum, entry_files
from lgi.nn.sparse import SparseMatrix
from lgi.pipeline.runs.opened_data import open_data
from lgi.pipeline.runs.setups import Setup
from lgi.pipeline.runs.training import choose_recipe
from lgi.training.learners.building import make_learner
from lgi.training.tasks.base import Task
from lgi.training.tasks.whole_graph import WholeGraphTask


def rebuild_network(setup: Setup, seed: int, directory: Path, weights: dict[str, Tensor]) -> nn.Module:
    if definition := setup.model.method.definition:
        _require_same_code(definition)
    task = _task(setup, seed, directory)
    with _seeded(seed):  # A module may hold random numbers that are not in its state.
        built = make_learner(task, setup.model, choose_recipe(setup, task)[0]).network
    network = built.get_submodule("module") if definition else built
    network.load_state_dict(network.state_dict() | weights)
    return network.eval()


def rebuild_inputs(setup: Setup, seed: int, directory: Path) -> tuple[Any, Any]:
    task = _task(setup, seed, directory)
    if not isinstance(task, WholeGraphTask):
        raise InputError(f"{setup.dataset} is scored in mini-batches, so a run on it has no single input")
    if setup.model.method.definition is None:
        return task.x, task.graph
    x = task.x.to_dense() if isinstance(task.x, SparseMatrix) else task.x
    return x, None if task.graph is None else task.graph.edge_index


def _task(setup: Setup, seed: int, directory: Path) -> Task:
    return open_data(setup, torch.device("cpu"), directory).make_task(seed % setup.splits, seed)


def _require_same_code(definition: dict[str, Any]) -> None:
    (file,) = entry_files(definition)
    if not file.is_file() or checksum([file], Path(definition["folder"])) != definition["checksum"]:
        raise InputError(
            f"{file}, or a module that it imports, has changed or moved since this run. "
            "Put it back, or build the module yourself and load run.weights into it"
        )


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Seed torch as the trainer does, and afterwards give the caller's random states back."""
    of_python, of_numpy = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        random.setstate(of_python)
        np.random.set_state(of_numpy)
