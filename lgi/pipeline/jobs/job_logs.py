"""Read from a job's log whether it was stopped, and why it or one of its seeds failed."""

import re
import signal
from pathlib import Path

JOB_STOPPED = "Stopped by SIGTERM"
WORKFLOW_STOPPED = "Stopped with the workflow. The same command carries on."
_ONE_AT_A_TIME = "Going on one at a time.\n"
_JOB_FAILED = re.compile(r"^Failed with exit code (\d+)\s*\Z", re.MULTILINE)
_SEED_FAILED = re.compile(r"^Seed (\d+) failed(?:: (.*)| with exit code (\d+))$", re.MULTILINE)
_FRAME = re.compile(r'^  File "(.*)", line (\d+) in (.*)$', re.MULTILINE)  # as faulthandler prints it
_SIGNALLED = 128  # A shell adds the number of the signal that ended a process to this.
_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGALRM)


def read_log(path: Path) -> str:
    """Read a job's log, without a failed attempt to train its seeds side by side, which costs no run."""
    return path.read_text(errors="replace").rpartition(_ONE_AT_A_TIME)[2]


def was_stopped(log: str) -> bool:
    if (ending := _JOB_FAILED.search(log)) and int(ending[1]) - _SIGNALLED in _STOPS:
        return True
    return log.rstrip().endswith("KeyboardInterrupt") or JOB_STOPPED in log or WORKFLOW_STOPPED in log


def failed_seeds(log: str) -> dict[int, str]:
    """Return the cause for each seed that failed while its job went on."""
    causes, start = {}, 0
    for line in _SEED_FAILED.finditer(log):
        causes[int(line[1])] = line[2] or _cause(log[start : line.start()], int(line[3]))
        start = line.end()
    return causes


def failure_in(log: str) -> str:
    """Say why the job as a whole failed, or return "" if it did not."""
    if was_stopped(log):
        return ""
    rest = _SEED_FAILED.split(log)[-1]
    if ending := _JOB_FAILED.search(rest):
        return _cause(rest[: ending.start()], int(ending[1]))
    return _last_error(rest)


def _cause(output: str, exit_code: int) -> str:
    """Say why a process that wrote `output` ended with this code."""
    number = exit_code - _SIGNALLED
    if number == signal.SIGKILL:
        return "killed, as happens when memory runs out"
    if number in list(signal.Signals):
        return f"crashed with {signal.Signals(number).name} ({signal.strsignal(number)}){_place_of_crash(output)}"
    return _last_error(output) or f"failed with exit code {exit_code}"


def _last_error(output: str) -> str:
    last = output.rstrip().rpartition("\n")[2]
    is_error = last.startswith("Error: ") or "Traceback (most recent call last)" in output
    return last.removeprefix("Error: ") if is_error else ""


def _place_of_crash(output: str) -> str:
    """Name the innermost call, leaving out those in installed libraries if there is any other."""
    frames = _FRAME.findall(output.rpartition("Current thread")[2])
    if not frames:
        return ""
    path, line, function = min(frames, key=lambda frame: "/lib/python" in frame[0])
    return f" in {function} ({Path(path).name}, line {line})"
