"""Timing cases one after another, each in a process of its own and under caps on its time and memory."""

import multiprocessing
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil
import torch

from lgi.benchmark.cases import ONLY_ON, QUADRATIC, Case, Limits, Timing
from lgi.benchmark.inputs import save_points
from lgi.benchmark.stopwatch import time_case
from lgi.files import short_hash

_POLL_SECONDS = 0.1
_SECONDS_TO_EXIT = 5
_CALLS_NEEDED = 4  # a warm-up and three repeats
_LONGEST_PREPARATION = 3600


def run_cases(
    cases: Iterable[Case], limits: Limits, device: torch.device, threads: int
) -> Iterator[tuple[Case, Timing]]:
    """Methods that do not run on this kind of device are left out. Smaller sizes should come first."""
    last_of_series: dict[Case, tuple[Case, Timing]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            if ONLY_ON.get(case.method, device.type) != device.type:
                continue
            series = replace(case, nodes=None)
            if reason := _reason_to_skip(case, limits, last_of_series.get(series)):
                yield case, Timing(status="skipped", message=reason)
                continue
            points = Path(folder, short_hash([case.data, case.nodes, case.model]) + ".npz")
            timing = None
            if case.measure == "sampling" and not points.exists():
                patient = replace(limits, most_seconds=_LONGEST_PREPARATION)
                timing = _isolated(save_points, (case, points, device), patient, threads)
            timing = timing or _isolated(time_case, (case, points, limits.seconds, device), limits, threads)
            last_of_series[series] = case, timing
            yield case, timing


def _reason_to_skip(case: Case, limits: Limits, last: tuple[Case, Timing] | None) -> str:
    if case.method.startswith("keops") and find_spec("pykeops") is None:
        return "pykeops is not installed"
    if last is None or last[0].nodes is None or case.nodes is None:
        return ""
    nodes, timing = last[0].nodes, last[1]
    if timing.status.startswith("out of"):
        return f"{timing.status} at {nodes:,} nodes"
    expected = (timing.seconds or 0) * (case.nodes / nodes) ** (2 if case.method in QUADRATIC else 1)
    # Small inputs are mostly overhead, and say little about large ones.
    if (timing.seconds or 0) > 0.1 and expected * _CALLS_NEEDED > 1.5 * limits.most_seconds:
        return f"its time at {nodes:,} nodes puts it past the cap"
    return ""


def _isolated(function: Callable[..., Any], arguments: tuple[Any, ...], limits: Limits, threads: int) -> Any:
    """What the function returns, or a `Timing` that says why it did not."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    results, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(function, arguments, threads, sender))
    child.start()
    sender.close()
    deadline = time.monotonic() + limits.most_seconds
    try:
        while not results.poll(_POLL_SECONDS):
            if time.monotonic() > deadline:
                return Timing(status="out of time", message=f"over {limits.most_seconds:g} s")
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(child.pid).memory_info().rss > limits.most_gb * 1e9:
                    return Timing(status="out of memory", message=f"over {limits.most_gb:g} GB")
        result = results.recv()
        child.join(_SECONDS_TO_EXIT)
        return result
    except EOFError:
        child.join()
        killed = child.exitcode == -signal.SIGKILL
        return Timing(
            status="out of memory" if killed else "failed", message=f"exit code {child.exitcode}; see the log"
        )
    finally:
        child.kill()
        child.join()
        results.close()


def _serve(function: Callable[..., Any], arguments: tuple[Any, ...], threads: int, results: Connection) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    try:
        results.send(function(*arguments))
    except (MemoryError, RuntimeError) as error:
        if not isinstance(error, MemoryError | torch.OutOfMemoryError) and "can't allocate memory" not in str(error):
            raise
        results.send(Timing(status="out of memory", message="an allocation was refused"))


def describe(case: Case, timing: Timing) -> str:
    nodes = f" {case.nodes:,}" if case.nodes else ""
    law = f"modules={case.modules}" if case.measure == "epoch" else f"T={case.temperature or 'default'}"
    label = f"{case.measure} {case.data}{nodes} {case.model} k={case.k} {law} {case.method}"
    if case.measure == "network":
        label = f"epoch {case.data} {case.method}"
    if timing.seconds is None:
        return f"{label}: {timing.status} ({timing.message})"
    return f"{label}: {1000 * timing.seconds:.2f} ms, {timing.peak_mb:.0f} MB"
