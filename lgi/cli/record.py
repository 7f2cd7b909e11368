"""`lgi record`: a study's runs, its tables and a compact report, where git keeps them.

No rule writes there. Snakemake would take such a file as done, and show a new user our numbers as theirs.
It takes no lock, so the study may be running.
"""

import tempfile
from pathlib import Path

from lgi.cli.report import drawing_workers
from lgi.errors import InputError
from lgi.pipeline.recorded.packs import add_packs
from lgi.pipeline.recorded.thinning import ThinRun, thin
from lgi.pipeline.recorded.uses import parts_drawn, runs_of
from lgi.pipeline.runs.setups import record_path
from lgi.pipeline.safe_outputs import refuse_to_overwrite
from lgi.pipeline.study.config import Config
from lgi.pipeline.study.inputs import input_files
from lgi.pipeline.study.plan import Study
from lgi.report.analysis.run_table import outcomes_in
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.pictures import without_charts
from lgi.report.recorded.compact_report import CompactReport
from lgi.training.runs.records import difference, is_recorded, read_record


def record(study: Study, config: Config, root: Path, *, runs_only: bool = False) -> None:
    if not root.is_dir():
        raise InputError(f"{root} is not a folder")
    report = CompactReport(study, root)
    refuse_to_overwrite([report.runs, report.timings], input_files(study, config.study_path), "move it away")
    packed = _add_runs(report)
    if not runs_only:
        _write_report(report, packed, config.device)


def _write_report(report: CompactReport, packed: dict[str, ThinRun], device: str) -> None:
    from lgi.report.recorded.figures import draw_recorded  # the plotting libraries take seconds to import

    study = report.study
    results = report.gather(StudyResults.at_hand(study, device), packed)
    recorded = outcomes_in(results.runs).keys()
    if not recorded and results.timings.empty:
        raise InputError(f"{study.name} has no finished run here; run it first")
    earlier = report.read()[1] if report.exists() else {}
    lacks_runs = bool(recorded - packed.keys())
    lacks_data = not all(dataset.data_path.exists() for dataset in study.datasets.values() if not dataset.terms)
    with tempfile.TemporaryDirectory() as scratch:
        figures = Path(scratch, "figures")
        drawn = draw_recorded(results, list(packed.values()), figures, drawing_workers())
        # A picture that cannot be drawn as fully here stays as it was recorded.
        kept = {
            owner: pictures
            for owner, pictures in without_charts(earlier).items()
            if lacks_runs or (lacks_data and len(pictures) > len(drawn.get(owner, [])))
        }
        report.write(results, drawn | kept, dict.fromkeys(drawn, figures) | dict.fromkeys(kept, report.figures))
    print(f"Wrote {report.runs}, {report.timings} and {report.folder}")


def _add_runs(report: CompactReport) -> dict[str, ThinRun]:
    """Pack the study's runs that are new here, and return all of its runs that are packed."""
    study, folder = report.study, report.packs
    asked, drawn, packed, added = runs_of(study.experiments), parts_drawn(study), report.read_packs(), {}
    for run_id, (setup, _) in asked.items():
        wanted = set() if study.datasets[setup.dataset].terms else drawn.get(run_id, set())
        try:
            if is_recorded(record_path(run_id)) and _needs_packing(run_id, packed.get(run_id), wanted):
                added[run_id] = thin(run_id, wanted)
        except InputError as error:
            print(f"Warning: a run is left out, as {error}")
    add_packs(folder, list(added.values()))
    print(f"Added {len(added):,} runs to {folder}, which now holds {len(packed | added):,} of {len(asked):,}.")
    for run_id in sorted(added.keys() & packed.keys()):
        if change := difference(packed[run_id].record, added[run_id].record):
            print(f"Warning: {run_id} was trained again, and the new run counts from here on: {change}")
    return packed | added


def _needs_packing(run_id: str, known: ThinRun | None, wanted: set[str]) -> bool:
    """Whether a run needs packing. A reused copy never replaces a recorded run, which may be newer."""
    ours = read_record(record_path(run_id))
    if known is None or ours.reused:
        return known is None
    theirs = known.record
    is_other_run = difference(ours, theirs) or ours.source != theirs.source or theirs.reused
    return bool(is_other_run or wanted.intersection(known.omitted))
