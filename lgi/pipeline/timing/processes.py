"""Run each case in a process of its own, round by round, under caps on its time and memory."""

import multiprocessing
import os
import pkgutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import lgi
from lgi.pipeline.timing.cases import Limits, Timing

_POLL_SECONDS = 0.1
_SECONDS_TO_EXIT = 5
# One thread, and what a training job tells glibc so that it does not fault each epoch's tensors in anew.
_TRAINING_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    "MALLOC_TRIM_THRESHOLD_": str(2**29),
    "MALLOC_MMAP_THRESHOLD_": str(2**27),
}
_PROGRAM = """
import sys
from multiprocessing.connection import Connection
from lgi.pipeline.timing.processes import serve
serve(Connection(int(sys.argv[1])))
"""

Rounds = Generator[None, None, Timing]  # Each step is one round.


class Request(NamedTuple):
    function: str  # As module:name. It takes `arguments` and then a `Pause`, and returns a `Timing`.
    arguments: tuple[Any, ...]
    as_training_job: bool  # It then gets a new interpreter with a job's environment. A fork starts sooner.


def run_in_rounds(request: Request, limits: Limits) -> Rounds:
    """Run a request, and yield after each round. The time between rounds does not count towards the cap."""
    ours, theirs = multiprocessing.Pipe()
    with closing(theirs):
        pid, exit_code = _start(theirs) if request.as_training_job else _fork(theirs)
    process, left = psutil.Process(pid), limits.most_seconds
    try:
        ours.send(request)
        while True:
            deadline = time.monotonic() + left
            while not ours.poll(_POLL_SECONDS):
                if time.monotonic() > deadline:
                    return Timing(status="out of time", message=f"over {round(limits.most_seconds, 1):g} s")
                with suppress(psutil.NoSuchProcess):
                    if process.memory_info().rss > limits.most_gb * 1e9:
                        return Timing(status="out of memory", message=f"over {limits.most_gb:g} GB")
            if (timing := ours.recv()) is not None:
                psutil.wait_procs([process], _SECONDS_TO_EXIT)  # A library may write its cache as it exits.
                return timing
            left = deadline - time.monotonic()
            yield
            ours.send(None)
    except (EOFError, ConnectionError):
        code = exit_code()
        status = "out of memory" if code == -signal.SIGKILL else "failed"
        return Timing(status=status, message=f"exit code {code}; see the log")
    finally:
        _end_with_descendants(process)
        exit_code()
        ours.close()


def interleave(cases: list[Rounds]) -> list[Timing]:
    """Advance each case by one round at a time, so that all feel the same changes in the machine's speed."""
    timings: dict[int, Timing] = {}
    try:
        while len(timings) < len(cases):
            for place in sorted(set(range(len(cases))) - timings.keys()):
                try:
                    next(cases[place])
                except StopIteration as end:
                    timings[place] = end.value
    finally:
        for case in cases:
            case.close()
    return [timings[place] for place in range(len(cases))]


def serve(runner: Connection) -> None:
    """Answer one request, in the case's process."""

    def pause() -> None:
        runner.send(None)
        runner.recv()

    request = runner.recv()
    try:
        timing = pkgutil.resolve_name(request.function)(*request.arguments, pause)
    except (MemoryError, RuntimeError) as error:
        refused = "out of memory" in str(error) or "can't allocate memory" in str(error)  # torch's words
        if not (refused or isinstance(error, MemoryError)):
            raise
        timing = Timing(status="out of memory", message="an allocation was refused")
    sys.stdout.flush()
    runner.send(timing)


def _fork(connection: Connection) -> tuple[int, Callable[[], int | None]]:
    """Fork a case's process, and return its id and a function that waits for its exit code."""
    # Apple's libraries can crash in a child that was forked after torch was loaded.
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "darwin" else "forkserver")
    context.set_forkserver_preload(["lgi.pipeline.timing.preload"])
    child = context.Process(target=serve, args=(connection,))
    child.start()

    def exit_code() -> int | None:
        child.join()
        return child.exitcode

    assert child.pid is not None
    return child.pid, exit_code


def _start(connection: Connection) -> tuple[int, Callable[[], int | None]]:
    path = os.pathsep.join(
        filter(None, [str(Path(lgi.__file__).absolute().parent.parent), os.environ.get("PYTHONPATH")])
    )
    child = subprocess.Popen(
        # -P keeps the current folder, which may hold another lgi, off the path.
        [sys.executable, "-P", "-c", _PROGRAM, str(connection.fileno())],
        env=os.environ | _TRAINING_ENVIRONMENT | {"PYTHONPATH": path},
        pass_fds=[connection.fileno()],
    )
    return child.pid, child.wait


def _end_with_descendants(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
