"""`python -m lgi.benchmark`: the timings that matter on a GPU, on generated data and within ten minutes."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import torch

from lgi.pipeline.timing.cases import METHODS, Case, Limits, Timing, cases_of
from lgi.pipeline.timing.features.catalogue import FEATURES, features_named
from lgi.pipeline.timing.features.entries import OURS, Trial
from lgi.pipeline.timing.runner import describe, run_cases
from lgi.report.analysis.spreadsheet import write_csv
from lgi.report.analysis.timing_table import join_timings, tabulate_timings
from lgi.scripting import run_script
from lgi.training.devices import choose_device, device_name
from lgi.training.epochs import WARM_UP_EPOCHS

_LIMITS = Limits(seconds=0.5, repeats=1, most_seconds=60)
_PROFILED = "LGI"  # Its epoch has been slower on a GPU than on one thread of a CPU.
_PROFILED_OPERATORS = 15


def main(
    features: list[str], *, device: str = "auto", minutes: float = 10, output: Path = Path("benchmark.csv")
) -> None:
    """Time lgi against its peers: the named features or groups of the study `speed`, or else those for a GPU."""
    chosen, deadline = choose_device(device), time.monotonic() + 60 * minutes
    print(f"On {device_name(chosen)} with torch {torch.__version__}")
    cases = [case for each in features_named(features) for case in cases_of(each, each.sizes)]
    if not features:
        print(_profile(chosen), flush=True)
    done: list[tuple[Case, Timing]] = []
    for compared in _comparisons(cases or _for_a_gpu(), chosen, deadline):
        ours = compared[-1][1].seconds
        for case, timing in compared:
            ratio = f", {timing.seconds / ours:.1f}× {compared[-1][0].method}'s time" if timing.seconds and ours else ""
            print(describe(case, timing) + ratio, flush=True)
        done += compared
        write_csv(join_timings([tabulate_timings("benchmark", done)]), output)
    print(f"Wrote {output}")


def _for_a_gpu() -> list[Case]:
    """List the cases with the usual sizes first, so that a slow machine loses only large ones."""
    sized = [(feature, feature.usual_on_gpu) for feature in FEATURES.values() if feature.usual_on_gpu]
    usual, large = ([case for each, size in sized for case in cases_of(each, [times * size])] for times in (1, 10))
    on_one_thread = [replace(case, clock="cpu") for case in usual if case.data in (_PROFILED, "GCN-dDGM-EHS")]
    epoch = Case(measure="epoch", data="pointcloud", nodes=20_000, method="")
    epochs = [replace(epoch, method=method) for method in METHODS["epoch"]]
    million = [replace(epoch, nodes=1_000_000, method=method) for method in ("tree", "triton")]
    return [*usual, *on_one_thread, *epochs, *large, *million]


def _comparisons(cases: list[Case], device: torch.device, deadline: float) -> Iterator[list[tuple[Case, Timing]]]:
    timed = run_cases(cases, _LIMITS, device.type, torch.get_num_threads(), deadline=deadline)
    for _, compared in groupby(timed, key=lambda pair: replace(pair[0], method="")):
        yield list(compared)


def _profile(device: torch.device) -> str:
    """Tabulate the operators in which an epoch spends most of the host's time, with their time on the device."""
    feature = FEATURES[_PROFILED]
    epoch = feature.calls[OURS].prepare(Trial(feature.usual, device.type, Path()))
    for _ in range(WARM_UP_EPOCHS + 1):
        epoch()
    with torch.profiler.profile() as profile:
        epoch()
    table = profile.key_averages().table(sort_by="self_cpu_time_total", row_limit=_PROFILED_OPERATORS)
    return f"The profile of {feature.description}:\n{table}"


if __name__ == "__main__":
    run_script(main)
