"""Time a list of cases, each in a process of its own. Imports no torch."""

import math
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from lgi.files import short_hash
from lgi.pipeline.timing.cases import QUADRATIC, Case, Limits, Timing
from lgi.pipeline.timing.finished import FinishedCases
from lgi.pipeline.timing.processes import Request, Rounds, interleave, run_in_rounds

_LONGEST_PREPARATION = 3600
_MOST_INTERLEAVED = 4  # They are all in memory at once.


def run_cases(
    cases: Iterable[Case],
    limits: Limits,
    device: str,
    threads: int,
    finished: FinishedCases | None = None,
    deadline: float = math.inf,
) -> Iterator[tuple[Case, Timing]]:
    """Time the cases on `device`, cpu or cuda, and leave out the methods that do not run on it.

    Smaller sizes should come first, as their times tell which larger ones to skip. No case runs past the
    `deadline`, on the clock `time.monotonic`.
    """
    last_of_series: dict[Case, tuple[Case, Timing]] = {}
    runnable = [case for case in cases if case.only_on in (None, _device_of(case, device))]
    with tempfile.TemporaryDirectory() as folder:
        for group in _groups(runnable):
            limits = replace(limits, most_seconds=min(limits.most_seconds, deadline - time.monotonic()))
            reasons = {
                case: _reason_to_skip(case, limits, last_of_series.get(replace(case, nodes=None))) for case in group
            }
            compared = [case for case in group if not reasons[case]]
            timings = finished.get(compared) if finished else None
            if timings is None:
                timings = interleave([_rounds(case, limits, device, threads, Path(folder)) for case in compared])
                if finished:
                    finished.add(compared, timings)
            timed = dict(zip(compared, timings, strict=True))
            last_of_series |= {replace(case, nodes=None): (case, timing) for case, timing in timed.items()}
            for case in group:
                yield case, timed.get(case) or Timing(status="skipped", message=reasons[case])


def _device_of(case: Case, device: str) -> str:
    return "cpu" if case.clock == "cpu" else device


def _groups(cases: list[Case]) -> Iterator[list[Case]]:
    """Group the cases to interleave: under the CPU clock, those that a ratio compares. Others run alone."""

    def work(case: Case) -> Case:
        return replace(case, method="", k=0) if case.clock == "cpu" else case

    for _, alike in groupby(cases, work):
        group = list(alike)
        yield from (group[start : start + _MOST_INTERLEAVED] for start in range(0, len(group), _MOST_INTERLEAVED))


def _reason_to_skip(case: Case, limits: Limits, last: tuple[Case, Timing] | None) -> str:
    if limits.most_seconds <= 0:
        return "no time is left"
    if case.needs and find_spec(case.needs) is None:
        return f"{case.needs} is not installed"
    if last is None or last[0].nodes is None or case.nodes is None:
        return ""
    nodes, timing = last[0].nodes, last[1]
    if timing.status.startswith("out of"):
        return f"{timing.status} at {nodes:,} nodes"
    expected = (timing.seconds or 0) * (case.nodes / nodes) ** (2 if case.method in QUADRATIC else 1)
    # Small inputs are mostly overhead, and say little about large ones.
    if (timing.seconds or 0) > 0.1 and expected * (1 + limits.repeats) > 1.5 * limits.most_seconds:
        return f"its time at {nodes:,} nodes puts it past the cap"
    return ""


def _rounds(case: Case, limits: Limits, device: str, threads: int, folder: Path) -> Rounds:
    on_cpu_clock = case.clock == "cpu"
    # The points that a sampler shares with its peers, or a feature's own folder.
    path = Path(tempfile.mkdtemp(dir=folder)) if case.call else folder / _points_name(case)
    arguments = case, path, _device_of(case, device), 1 if on_cpu_clock else threads
    if case.measure == "sampling" and not path.exists():
        preparing = Request("lgi.pipeline.timing.stopwatch:prepare_points", arguments, on_cpu_clock)
        prepared = yield from run_in_rounds(preparing, replace(limits, most_seconds=_LONGEST_PREPARATION))
        if prepared.status != "ok":
            return prepared
    request = Request("lgi.pipeline.timing.stopwatch:time_case", (*arguments, limits), on_cpu_clock)
    if case.call and case.call.is_command:
        request = Request("lgi.pipeline.timing.features.commands:time_command", (*arguments, limits), True)
    return (yield from run_in_rounds(request, limits))


def _points_name(case: Case) -> str:
    return f"{short_hash([case.data, case.nodes, case.model])}.npz"


def describe(case: Case, timing: Timing) -> str:
    if case.measure == "network":
        label = f"epoch {case.data} {case.method}"
    elif case.measure == "feature":
        label = f"{case.data} {case.nodes:,} {case.method}"
    else:
        nodes = f" {case.nodes:,}" if case.nodes else ""
        setting = f"modules={case.modules}" if case.measure == "epoch" else f"T={case.temperature or 'default'}"
        label = f"{case.measure} {case.data}{nodes} {case.model} k={case.k} {setting} {case.method}"
    if timing.seconds is None:
        return f"{label}: {timing.status} ({timing.message})"
    unit = "ms of CPU time" if case.clock == "cpu" else "ms"
    return f"{label}: {1000 * timing.seconds:.2f} {unit}, {timing.peak_mb:.0f} MB"
