"""Run Snakemake with its log in a file, a display of progress, and the findings at the end."""

import ctypes
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from lgi.cli.failed_launch import ONLY_RUNS_FAILED, explain_failure
from lgi.cli.progress import Bar, Lines, Tracker
from lgi.cli.status import TRAINING_AGAIN, print_unscored
from lgi.files import RESULTS
from lgi.pipeline.study.config import load_config
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.workflow.environment import planned_data
from lgi.pipeline.workflow.events import EVENTS_FILE, JOB_FAILED, JOB_STARTED, STOPPING
from lgi.pipeline.workflow.study_outputs import KEPT, refuse_other_study
from lgi.yaml_files import read_yaml

_PASSED_ON = ("Warning", "Missing: ", "Reused ", "device=auto chose the ", TRAINING_AGAIN, KEPT)
_SECONDS_TO_SEE_CTRL_C = 3
_PR_SET_PDEATHSIG = 1


def launch(command: list[str], options: Namespace) -> int:
    """Run Snakemake's `command`, whose parsed arguments are `options`, and return the exit code."""
    from snakemake.cli import parse_config

    typed_in, overrides = Path.cwd(), dict[str, object]()
    for path in options.configfile or []:
        overrides |= read_yaml(Path(path))
    folder = Path(options.directory or ".")
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    config = load_config(overrides | parse_config(options.config), typed_in)
    study = load_study(config.study_path)
    refuse_other_study(study, config.study_path)
    os.environ.update(planned_data(study))  # A user's `build` function is then not called a second time.
    items = [each.name for each in study.report_items if options.targets == [each.name]]
    tracker = Tracker(study.reduced_to(*items) if items else study, config, options.cores or 1)
    # Each launch has a log of its own, so that one that is refused leaves a running one's whole.
    log = RESULTS / "logs" / "launches" / f"{study.name}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("w") as output, log.open(errors="replace") as written, tempfile.NamedTemporaryFile("r") as events:
        os.environ[EVENTS_FILE] = events.name
        process = subprocess.Popen(command, cwd=typed_in, stdout=output, stderr=output, preexec_fn=_end_with_parent)
        watch = _Watch(process, tracker, _Tail(written), _Tail(events.file))
        try:
            watch.until_it_ends()
        except BrokenPipeError:  # Nobody reads the progress any more, so the jobs are stopped as by Ctrl-C.
            process.send_signal(signal.SIGINT)
            process.wait()
            raise
    is_whole = set(options.targets) <= {"all", "report"} and not options.until and not options.omit_from
    if watch.stopped_by:
        print(f"Stopped. Finished runs are kept. To carry on, repeat the command:\n  lgi {shlex.join(sys.argv[1:])}")
        return 128 + watch.stopped_by
    if tracker.has_begun:
        print_unscored(tracker.runs, "diverged")
    if process.returncode:
        explain_failure(study, log, a_job_failed=watch.a_job_failed)
        if is_whole and watch.has_report:
            print_summary(Path("reports", study.name))
        print(f"Snakemake's whole log is {log.resolve()}")
    elif is_whole:
        print_summary(Path("reports", study.name))
    else:
        print(f"Done. The outputs are in {Path('reports', study.name, 'parts', *items) if items else RESULTS}.")
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def print_summary(folder: Path) -> None:
    """Print the findings that were written beside a report, and the report's path."""
    with suppress(FileNotFoundError):  # An earlier version wrote none.
        print(f"\n{(folder / 'summary.txt').read_text(encoding='utf-8')}")
    print(f"The report is {folder.resolve() / 'index.html'}")


class _Tail:
    """Reads a file that another process is writing."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._unfinished_line = file, ""

    def new_lines(self) -> list[str]:
        *lines, self._unfinished_line = (self._unfinished_line + self._file.read()).split("\n")
        return lines


class _Watch:
    """Follows a running Snakemake through its events, shows lgi's own lines of its log, and passes signals on to it."""

    def __init__(self, process: subprocess.Popen[bytes], tracker: Tracker, log: _Tail, events: _Tail) -> None:
        self._process, self._tracker, self._log, self._events = process, tracker, log, events
        self._said = set[str]()
        self._interrupt_at: float | None = None
        self.stopped_by, self.has_report, self.a_job_failed = 0, False, False

    def until_it_ends(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._on_signal)
        display = Bar() if sys.stdout.isatty() else Lines()
        next_look, has_ended = 0.0, False
        while not has_ended:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.5)
            has_ended = self._process.returncode is not None
            self._read_events()
            for line in self._messages():
                display.say(line)
            now = time.monotonic()
            if self._tracker.has_begun and (now >= next_look or has_ended):  # What the launch has to say comes first.
                with suppress(FileNotFoundError):  # Snakemake removes a job's log as the job starts again.
                    display.show(self._tracker.measure())
                next_look = now + 30 * (time.monotonic() - now)  # Looking then takes little from the jobs.
            if self._interrupt_at and now > self._interrupt_at:
                self._interrupt_at = None
                self._process.send_signal(signal.SIGINT)
        display.close()

    def _on_signal(self, number: int, _: object) -> None:
        """Pass a signal on.

        Ctrl-C is passed on only if Snakemake did not get it from the terminal too, because a second one would interrupt
        its clean-up.
        """
        self.stopped_by = number
        if number == signal.SIGINT:
            self._interrupt_at = time.monotonic() + _SECONDS_TO_SEE_CTRL_C
        else:
            self._process.send_signal(number)

    def _read_events(self) -> None:
        for line in self._events.new_lines():
            event, _, rule = line.partition(" ")
            if event == JOB_STARTED:
                self._tracker.note_start(rule)
            elif event == JOB_FAILED:
                self.a_job_failed = True
            elif event == STOPPING:
                self._interrupt_at = None

    def _messages(self) -> Iterator[str]:
        for line in self._log.new_lines():
            self.has_report |= line.startswith(("The report is ", "The report of ", ONLY_RUNS_FAILED))
            if line.startswith(_PASSED_ON) and line not in self._said:
                self._said.add(line)
                yield line


def _end_with_parent() -> None:
    """Have the kernel kill this process when `lgi run` dies, so that no unseen Snakemake is left."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell ignores it for a command in the background.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
