import os
from pathlib import Path

from lgi.scripting import run_script


def main(study: Path, digest: str, output: Path, *, device: str = "auto", threads: int = 1) -> None:
    """Time the cases of the study's timing that has this digest."""
    # Each case's process imports this file again, and its memory is measured.
    from lgi.analysis.spreadsheet import write_csv
    from lgi.analysis.timing_table import tabulate_timings
    from lgi.benchmark.runner import describe, run_cases
    from lgi.gpu_slots import own_gpu
    from lgi.study.plan import load_study
    from lgi.training.job import choose_device

    timing = next(timing for timing in load_study(study).timings if timing.digest == digest)
    done = []
    with own_gpu(int(os.environ.get("LGI_JOBS_PER_GPU", 0)), alone=True):
        for pair in run_cases(timing.cases, timing.limits, choose_device(device), threads):
            print(describe(*pair))
            done.append(pair)
    write_csv(tabulate_timings(timing.name, done), output)


if __name__ == "__main__":
    run_script(main)
