"""`lgi report`: the report from whatever is at hand. It takes no lock, so a sweep may be running."""

from dataclasses import replace
from pathlib import Path

import psutil

from lgi.errors import InputError
from lgi.files import RESULTS
from lgi.pipeline.safe_outputs import refuse_to_overwrite
from lgi.pipeline.study.config import Config, recorded_roots
from lgi.pipeline.study.inputs import input_files
from lgi.pipeline.study.plan import Study
from lgi.report.analysis.spreadsheet import write_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.writing import write_report, write_tables
from lgi.report.recorded.compact_report import CompactReport
from lgi.report.recorded.unpacking import unpack

_MOST_WORKERS = 4  # it may be typed on a login node
_RECORDED = "These are the study's recorded results. Nothing was trained to make this page."


def drawing_workers() -> int:
    return min(_MOST_WORKERS, psutil.cpu_count() or 1)


def report_so_far(study: Study, config: Config) -> None:
    from lgi.report.figures.rendering import draw_figures  # the plotting libraries take seconds to import

    results, folder = StudyResults.at_hand(study, config.device), Path("reports", study.name)
    tables = {RESULTS / study.name / "runs.csv": results.runs, RESULTS / study.name / "timings.csv": results.timings}
    refuse_to_overwrite(tables, input_files(study, config.study_path), "move it, or rename the study")
    for path, table in tables.items():
        write_csv(table, path)
    failed = results.runs[results.runs["status"] == "failed"]
    for message in failed["message"].unique():
        print(f"Warning: {message}")
    write_tables(results, folder / "tables")
    draw_figures(results, folder / "figures", drawing_workers(), config.include_restricted)
    write_report(results, folder)
    _announce(results, folder)


def report_recorded(study: Study, config: Config) -> None:
    """Write the report of the recorded results.

    It has a folder of its own, because the workflow would take reports/<study>/index.html for its own output.
    """
    places = [CompactReport(study, root) for root in config.reuse or recorded_roots()]
    report = next((each for each in places if each.exists() or each.packs.is_dir()), None)
    if report is None:
        raise InputError(
            f"{study.name} is not recorded in {' or '.join(str(each.root) for each in places)}; "
            "to read a clone's results, add reuse=FOLDER after --config"
        )
    described = replace(study, description=f"{study.description} {_RECORDED}".strip())
    folder = Path("reports", study.name, "recorded")
    results = unpack(replace(report, study=described), folder / "figures", drawing_workers())
    write_tables(results, folder / "tables")
    write_report(results, folder)
    _announce(results, folder)


def _announce(results: StudyResults, folder: Path) -> None:
    runs, timings = results.runs.drop_duplicates("run_id"), results.timings
    rows, noun = (timings, "timings") if runs.empty and not timings.empty else (runs, "runs")
    print(f"\n{(folder / 'summary.txt').read_text(encoding='utf-8')}")
    finished, skipped = ((rows["status"] == status).sum() for status in ("ok", "skipped"))
    aside = f", with {skipped:,} more skipped as too large," if skipped else ""
    print(f"The report of {finished:,} of {len(rows):,} {noun}{aside} is {folder.resolve() / 'index.html'}")
