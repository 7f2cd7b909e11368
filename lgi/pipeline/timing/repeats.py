"""Repeat some work, and sum up its times."""

import resource
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lgi.pipeline.timing.cases import Limits, Timing

MOST_REPEATS = 100

Pause = Callable[[], None]  # It returns once the cases that are interleaved with this one have had a round.


class Measurement(NamedTuple):
    wall: float
    cpu: float


def repeat(measurement: Callable[[], Measurement], clock: str, limits: Limits, pause: Pause) -> Timing:
    """Measure repeatedly, in `limits.repeats` rounds with a pause between them.

    A quick case then spans the same time as a slow one that it is compared with.
    """
    measurements: list[Measurement] = []
    for round_number in range(1, limits.repeats + 1):
        share = round_number / limits.repeats
        measurements.append(measurement())
        while (
            len(measurements) + 1 <= share * MOST_REPEATS
            and sum(each.wall for each in measurements) < share * limits.seconds
        ):
            measurements.append(measurement())
        if round_number < limits.repeats:
            pause()
    lower, median, upper = np.quantile([getattr(each, clock) for each in measurements], [0.25, 0.5, 0.75]).tolist()
    return Timing(
        status="ok",
        seconds=median,
        lower_quartile=lower,
        upper_quartile=upper,
        repeats=len(measurements),
        wall_seconds=float(np.median([each.wall for each in measurements])),
    )


def peak_mb() -> float:
    return megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def megabytes(maxrss: int) -> float:
    return maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def cpu_name(threads: int) -> str:
    return "cpu (1 thread)" if threads == 1 else f"cpu ({threads} threads)"
