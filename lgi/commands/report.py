"""`lgi report`: the report from whatever is at hand. It takes no lock, so a sweep may be running."""

from pathlib import Path

import psutil

from lgi.analysis.evidence import Evidence
from lgi.analysis.spreadsheet import write_csv
from lgi.report.outputs import write_everything
from lgi.runs import RESULTS
from lgi.study.config import Config
from lgi.study.plan import Study

_MOST_WORKERS = 4  # it may be typed on a login node


def report_so_far(study: Study, config: Config) -> None:
    evidence, folder = Evidence.at_hand(study, config.device), Path("reports", study.name)
    write_csv(evidence.runs, RESULTS / study.name / "runs.csv")
    write_csv(evidence.timings, RESULTS / study.name / "timings.csv")
    failed = evidence.runs[evidence.runs["status"] == "failed"]
    for message in failed["message"].unique():
        print(f"Warning: {message}")
    write_everything(evidence, folder, min(_MOST_WORKERS, psutil.cpu_count() or 1))
    runs = evidence.runs.drop_duplicates("run_id")
    print(
        f"The report of {(runs['status'] == 'ok').sum():,} of {len(runs):,} runs is {folder.resolve() / 'index.html'}"
    )
