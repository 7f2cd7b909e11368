"""Repeating some work and summing up its times. Every revision runs this file, so it imports nothing else of lgi."""

import resource
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lgi.benchmark.cases import Limits, Timing

MOST_REPEATS = 100

Pause = Callable[[], None]  # It returns once the cases that take turns with this one have had theirs.


class Lap(NamedTuple):
    wall: float
    cpu: float


def repeat(lap: Callable[[], Lap], clock: str, limits: Limits, pause: Pause) -> Timing:
    """The laps are spread over `limits.repeats` turns, so that a quick case spans the same time as a slow rival."""
    laps: list[Lap] = []
    for turn in range(1, limits.repeats + 1):
        share = turn / limits.repeats
        laps.append(lap())
        while len(laps) + 1 <= share * MOST_REPEATS and sum(each.wall for each in laps) < share * limits.seconds:
            laps.append(lap())
        if turn < limits.repeats:
            pause()
    lower, median, upper = np.quantile([getattr(each, clock) for each in laps], [0.25, 0.5, 0.75]).tolist()
    return Timing(
        status="ok",
        seconds=median,
        lower_quartile=lower,
        upper_quartile=upper,
        repeats=len(laps),
        wall_seconds=float(np.median([each.wall for each in laps])),
    )


def peak_mb(of: int = resource.RUSAGE_SELF) -> float:
    return resource.getrusage(of).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def cpu_name(count: int, unit: str = "thread") -> str:
    return f"cpu ({count} {unit}{'s' * (count > 1)})"
