"""Command lines, from their start to their exit. No torch is imported here, as it would count as their memory."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from lgi.pipeline.timing.cases import Case, Limits, Timing
from lgi.pipeline.timing.features import generated
from lgi.pipeline.timing.features.entries import Trial
from lgi.pipeline.timing.repeats import Measurement, Pause, cpu_name, megabytes, repeat

_PROGRAMS = {"python": [sys.executable], "lgi": [sys.executable, "-m", "lgi"]}
_STUDY = """
geometry: false
datasets: {{table: {{{dataset}}}}}
experiments: {{main: {{datasets: table, {experiment}}}}}
"""
_SHORT_RUNS = "models: [MLP, GCN-dDGM*-EHS], seeds: 1, epochs: 20"

Launch = Callable[[], tuple[Measurement, float]]  # also gives the peak memory, in MB


def time_command(case: Case, folder: Path, device_type: str, threads: int, limits: Limits, pause: Pause) -> Timing:
    assert case.call is not None
    launch: Launch = case.call.prepare(Trial(case.nodes or 0, device_type, folder))
    warm_up, peak = launch()
    timing = repeat(lambda: launch()[0], case.clock, limits, pause)
    machine = cpu_name(1) if device_type == "cpu" else device_type
    return replace(timing, warm_up_seconds=warm_up.wall, peak_mb=peak, machine=machine)


def command(trial: Trial, line: str, before: tuple[str, ...], files: str, cold: bool) -> Launch:
    """Prepare a folder, and return what runs `line` in a copy of it."""
    _FILES[files](trial)
    for each in before:
        _run(each, trial, trial.folder, {})

    def launch() -> tuple[Measurement, float]:
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(trial.folder, Path(folder, "work"))
            return _run(line, trial, copy, {"NUMBA_CACHE_DIR": str(Path(folder, "kernels"))} if cold else {})

    return launch


def _run(line: str, trial: Trial, folder: Path, environment: dict[str, str]) -> tuple[Measurement, float]:
    program, *arguments = shlex.split(line.format(size=trial.size, device=trial.device))
    start = time.perf_counter()
    child = subprocess.Popen(
        [*_PROGRAMS[program], *arguments], cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, line)
    return Measurement(time.perf_counter() - start, usage.ru_utime + usage.ru_stime), megabytes(usage.ru_maxrss)


def _write_table(trial: Trial) -> None:
    x, values = generated.table(trial.size)
    table = pd.DataFrame(x).add_prefix("x")
    table.assign(label=np.where(values > 0, "high", "low")).to_csv(trial.folder / "table.csv", index=False)
    table.head(8).add(0.1).to_csv(trial.folder / "new.csv", index=False)
    _write_study(trial, "nodes: table.csv, label: label", _SHORT_RUNS)


def _write_categories(trial: Trial) -> None:
    numbers = pd.DataFrame(np.random.default_rng(0).integers(1000, size=(trial.size, 3)), columns=list("abc"))
    ("v" + numbers.astype(str)).assign(label=numbers.sum(axis=1) % 2).to_csv(trial.folder / "table.csv", index=False)
    _write_study(trial, "nodes: table.csv, label: label, categorical: [a, b, c]", _SHORT_RUNS)


def _write_graph(trial: Trial) -> None:
    data = generated.citations(trial.size)
    parts = {f"x_{name}": getattr(data.x, name) for name in ("data", "indices", "indptr", "shape")}
    np.savez(trial.folder / "graph.npz", y=data.y, edge_index=np.asarray(data.edge_index), **parts)
    _write_study(trial, "nodes: graph.npz", "models: GCN-dDGM-EHS, seeds: 10, epochs: 300")


def _write_study(trial: Trial, dataset: str, experiment: str) -> None:
    (trial.folder / "study.yaml").write_text(_STUDY.format(dataset=dataset, experiment=experiment))


_FILES = {"table": _write_table, "categories": _write_categories, "graph": _write_graph}
