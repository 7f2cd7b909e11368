"""Rough time and memory, from a dataset's size. The rates were measured on one CPU thread."""

import math
from collections.abc import Sized
from dataclasses import replace
from typing import NamedTuple

from lgi.data.catalogue import Dataset
from lgi.data.kinds import SUBGRAPHS
from lgi.pipeline.runs.setups import Setup
from lgi.pipeline.study.timings import TimingStudy
from lgi.training.method import Size

_START_SECONDS = 6
_SHORT_SECONDS = 120
_BLOCKS = (2, 5, 10)  # of seeds; each divides the ten folds
_SECONDS_PER_CASE = 4
_BYTES_PER_USER_ROW = 200  # a guess, as a user's file is not read before its job
_PROCESS_MB, _CUDA_MB = 1500, 1500
_MB_PER_NODE = 0.004
_QM9_MB = 1500  # Its file holds several small tensors for each molecule, and is loaded whole even for a subset.
_MARGIN = 3
_TRITON_MINUTES = 5  # The first job on a GPU compiles the sampler, and the others wait for it.
_GROWTH_PER_RETRY = 1.5


class Cost(NamedTuple):
    seconds: float
    mb: float

    @property
    def is_short(self) -> bool:
        return self.seconds < _SHORT_SECONDS

    def minutes_to_ask(self, attempt: int, most_hours: float, gpus: int = 0) -> int:
        minutes = (3 + (_TRITON_MINUTES if gpus else 0) + _MARGIN * self.seconds / 60) * _growth(attempt)
        return math.ceil(min(minutes, round(60 * most_hours, 6)))

    def mb_to_ask(self, attempt: int, gpus: int = 0) -> int:
        return math.ceil((_PROCESS_MB + (_CUDA_MB if gpus else 0) + self.mb) * _growth(attempt))


def _growth(attempt: int) -> float:
    """Return the factor by which a retry asks for more. It stops growing, as preemption needs no more room."""
    return _GROWTH_PER_RETRY ** min(attempt - 1, 2)


def epoch_seconds(setup: Setup, dataset: Dataset) -> float:
    return setup.model.method.cost.epoch_seconds(setup.model, setup.settings, _size(dataset))


def _size(dataset: Dataset) -> Size:
    counts = dataset.counts
    items = counts.get("graphs") or item_count(dataset)
    return Size(dataset.task, items, counts.get("edges", 5 * items), counts.get("features", 0))


def _most_epochs(setup: Setup, dataset: Dataset) -> int:
    if _is_skipped(setup, dataset):
        return 0
    return setup.settings.epochs if setup.model.method.runs.trains else 1


def _is_skipped(setup: Setup, dataset: Dataset) -> bool:
    """Whether the method skips this dataset, as far as is known before the data is read."""
    return {"nodes", "features"} <= dataset.counts.keys() and bool(
        setup.model.method.cost.skip_reason(setup.settings, dataset.counts)
    )


def run_seconds(setup: Setup, dataset: Dataset) -> float:
    """Estimate a run's time on one core.

    Under `patience`, the best epoch is taken to come a third of the way for dDGM, and else as the method says.
    """
    most, patience = _most_epochs(setup, dataset), setup.settings.patience
    best = most * (0.35 if setup.model.signature else setup.model.method.cost.best_epoch_share)
    epochs = most if patience is None else min(most, best + patience)
    return epochs * epoch_seconds(setup, dataset)


def seeds_per_job(setup: Setup, dataset: Dataset) -> int:
    """Choose how many seeds share a job: the dataset's number, or more if the job stays short."""
    seconds = run_seconds(setup, dataset)
    return max([dataset.seeds_per_job, *(count for count in _BLOCKS if count * seconds < _SHORT_SECONDS)])


def training_cost(setup: Setup, seeds: Sized, dataset: Dataset) -> Cost:
    """Estimate a job's time and memory if no run stops early, and each takes the costlier of its method's recipes."""
    if setup.adapted:
        recipes = (setup.settings, setup.adapted_settings)
        return max(training_cost(replace(setup, settings=each, adapted={}), seeds, dataset) for each in recipes)
    settings = setup.settings
    seconds = _START_SECONDS + len(seeds) * _most_epochs(setup, dataset) * epoch_seconds(setup, dataset)
    spread = settings.modules * max(1, settings.width / 32) if setup.task != SUBGRAPHS else 0
    extra = 0 if _is_skipped(setup, dataset) else setup.model.method.cost.extra_mb(settings, _size(dataset))
    return Cost(seconds, 2 * _data_mb(dataset) + _MB_PER_NODE * item_count(dataset) * (1 + spread) / 2 + extra)


def preparation_cost(dataset: Dataset) -> Cost:
    mb = _data_mb(dataset)
    unpacked = _QM9_MB if dataset.reader == "qm9" else 0
    return Cost(30 + mb / 2, 3 * mb + _MB_PER_NODE * item_count(dataset) + unpacked)


def deriving_cost(dataset: Dataset) -> Cost:
    cost = preparation_cost(dataset)
    return Cost(
        cost.seconds + 2e-3 * dataset.counts.get("edges", 10 * item_count(dataset)),
        cost.mb + 0.02 * item_count(dataset),
    )


def flow_cost(mesh_size: float) -> Cost:
    points = (0.004 / mesh_size) ** 2  # as a multiple of the built-in mesh's
    return Cost(120 * points**1.5, 200 * points)


def timing_cost(timing: TimingStudy) -> Cost:
    limits, nodes = timing.limits, [case.nodes or 20_000 for case in timing.cases]
    if timing.cases[0].call:  # A feature's size says little of its cost.
        return Cost(limits.most_seconds * len(nodes), 1000 * limits.most_gb)
    seconds = sum(min(limits.most_seconds, _SECONDS_PER_CASE + limits.seconds + count / 1e5) for count in nodes)
    whole = any(case.method == "paper" for case in timing.cases)
    return Cost(seconds, 1000 * limits.most_gb if whole else min(1000 * limits.most_gb, _MB_PER_NODE * max(nodes)))


def user_file_bytes(dataset: Dataset) -> int:
    paths = [file for path in dataset.user_files.values() for file in (path, *path.rglob("*"))]
    return sum(path.stat().st_size for path in paths if path.is_file())


def item_count(dataset: Dataset) -> int:
    """Count a dataset's nodes or molecules, or estimate them from the size of a user's files."""
    known = dataset.counts.get("nodes") or dataset.counts.get("graphs") or dataset.options.get("points")
    return known or 1 + user_file_bytes(dataset) // _BYTES_PER_USER_ROW


def _data_mb(dataset: Dataset) -> float:
    dense = 4 * item_count(dataset) * dataset.counts.get("features", 0)
    return max(dense / 1e6, dataset.download_mb or 0, 3 * user_file_bytes(dataset) / 1e6)
