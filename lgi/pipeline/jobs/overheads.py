"""The CPU seconds that a launch on a workstation spends on everything but its runs. Measured as the costs were."""

import os
from collections.abc import Iterable
from pathlib import Path

import lgi
from lgi.data.catalogue import Dataset
from lgi.data.kinds import MOLECULES, NODES
from lgi.pipeline.jobs.costs import flow_cost, item_count, user_file_bytes
from lgi.pipeline.jobs.planning import Job
from lgi.pipeline.study.geometries import geometry_paths
from lgi.pipeline.study.plan import Study
from lgi.pipeline.study.report_items import ReportItem
from lgi.pipeline.study.timings import TimingStudy
from lgi.pipeline.timing.cases import QUADRATIC, Case, Limits
from lgi.training.runs.records import MOST_DRAWN_NODES

SNAKEMAKE_SECONDS = 2.5
_SECONDS_PER_FEATURE = 12  # the mean over the benchmark's cases
_IMPORT_SECONDS = 3  # for each of preparing, training, timing and drawing
_FORKED_JOB_SECONDS = 0.15
_FIGURE_SECONDS = 1.5
_PARSING_SECONDS_PER_MB = 0.15
_NETWORK, _SAMPLER = "methods/ddgm/compiled", "geometry/kernels/cpu"  # the folders of lgi that hold kernels
_COMPILING_SECONDS = {_NETWORK: 12, _SAMPLER: 16}


def data_seconds(study: Study, jobs: list[Job]) -> float:
    """Estimate the time to prepare missing datasets, find their geometry, and derive the arrays of `jobs`."""
    missing = [dataset for dataset in study.datasets.values() if not dataset.data_path.exists()]
    derived = {path: study.datasets[job.setup.dataset] for job in jobs for path in job.derived if not path.exists()}
    edges = sum(dataset.counts.get("edges", 10 * item_count(dataset)) for dataset in derived.values())
    unfound = {path for path in map(Path, geometry_paths(study)) if not path.exists()}
    geometry = sum(_geometry_seconds(each) for each in study.datasets.values() if each.geometry_path in unfound)
    imports = _IMPORT_SECONDS if missing else 0
    return imports + sum(map(_preparing_seconds, missing)) + geometry + 2e-3 * edges


def _geometry_seconds(dataset: Dataset) -> float:
    return 1.5 + (1.5e-3 * item_count(dataset) if dataset.has_graph else 0)


def _preparing_seconds(dataset: Dataset) -> float:
    megabytes = (dataset.download_mb or 0) + user_file_bytes(dataset) / 1e6
    seconds = 2 * _FORKED_JOB_SECONDS + _PARSING_SECONDS_PER_MB * megabytes
    if dataset.reader == "su2" and dataset.raw_path and not dataset.raw_path.exists():
        seconds += flow_cost(float(dataset.raw_path.parent.name)).seconds
    return seconds + item_count(dataset) * (3e-4 if dataset.task == MOLECULES else 5e-5)


def starting_seconds(jobs: list[Job], *, forked: bool) -> float:
    """Estimate the time to start the jobs. One that is not forked makes its own imports."""
    if not jobs:
        return 0
    return _IMPORT_SECONDS + len(jobs) * (_FORKED_JOB_SECONDS if forked else _IMPORT_SECONDS)


def compiling_seconds(jobs: list[Job]) -> float:
    """Estimate the time to compile the kernels that the jobs use and numba has not cached."""
    needed = [_NETWORK] if jobs else []
    if any(job.setup.model.signature for job in jobs):
        needed.append(_SAMPLER)
    return sum(_COMPILING_SECONDS[name] for name in needed if not _is_cached(Path(lgi.__file__).parent / name))


def _is_cached(folder: Path) -> bool:
    """Whether any of the folder's kernels was compiled since its last edit, in any place where numba keeps them."""
    edited = max(path.stat().st_mtime for path in folder.glob("*.py"))
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        indexes = [*Path(chosen).glob(f"{folder.name}_*/*.nbi")]
    elif os.access(folder, os.W_OK):
        indexes = [*folder.glob("__pycache__/*.nbi")]
    else:
        indexes = [
            *Path(os.environ.get("XDG_CACHE_HOME", "~/.cache")).expanduser().glob(f"numba/{folder.name}_*/*.nbi")
        ]
    return any(index.stat().st_mtime >= edited for index in indexes)


def report_seconds(study: Study) -> float:
    seconds = _IMPORT_SECONDS + _FIGURE_SECONDS * len(study.default_timings)
    for experiment in study.experiments:
        seconds += 0.005 * len(experiment.cells) * len(experiment.seeds)
    for experiment in study.default_experiments:
        datasets = {cell.setup.dataset for cell in experiment.cells}
        drawn = {(cell.setup.dataset, cell.setup.model) for cell in experiment.cells}
        seconds += _FIGURE_SECONDS * len(datasets)
        seconds += _drawing_seconds(study.datasets[name] for name, model in drawn if model in experiment.drawn_models)
    return seconds + sum(_item_seconds(study, item) for item in study.report_items)


def _item_seconds(study: Study, item: ReportItem) -> float:
    datasets = {setup.dataset for setup in item.setups}
    if item.section == "table":
        return 0.2
    if item.show in ("evolution", "graphs"):
        return _drawing_seconds(study.datasets[name] for name in datasets)
    return _FIGURE_SECONDS * (len(datasets) if item.show in ("curves", "geometry", "embedding") else 1)


def _drawing_seconds(datasets: Iterable[Dataset]) -> float:
    sizes = [item_count(dataset) for dataset in datasets if dataset.task == NODES]
    return sum(1 + 8e-4 * nodes for nodes in sizes if nodes <= MOST_DRAWN_NODES)


def timing_seconds(study: Study, timing: TimingStudy) -> float:
    """Estimate a timing's duration on a CPU. `timing_cost` is instead a bound, for a cluster's time limit."""
    cases = [case for case in timing.cases if case.only_on != "cuda"]
    return _IMPORT_SECONDS + sum(
        _case_seconds(case, case.nodes or item_count(study.datasets[case.data]), timing.limits) for case in cases
    )


def _case_seconds(case: Case, nodes: int, limits: Limits) -> float:
    if case.call:
        return _SECONDS_PER_FEATURE
    call = 2.5e-8 * nodes**2 if case.method in QUADRATIC else nodes * (2e-5 if case.method == "ckdtree" else 5e-6)
    calls = case.modules * call * limits.repeats
    is_skipped = calls > 1.5 * limits.most_seconds
    return 0 if is_skipped else min(limits.most_seconds, 0.3 + max(limits.seconds, calls))
