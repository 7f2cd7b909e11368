"""A recorded study's results and figures, as its whole report needs them."""

import lzma
import shutil
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path

from PIL import Image

from lgi.errors import DamagedFileError
from lgi.pipeline.recorded.uses import runs_of
from lgi.pipeline.safe_outputs import replacing_own_files
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.study.report_items import ReportItem
from lgi.report.analysis.run_table import tabulate_runs
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.timing_table import join_timings
from lgi.report.pages.blocks import Picture
from lgi.report.pages.generated_files import figure_files
from lgi.report.pages.pictures import Pictures, without_charts, without_restricted, write_index
from lgi.report.recorded.compact_report import CompactReport, as_recorded, completed
from lgi.yaml_files import CONFIG, read_yaml


def unpack(report: CompactReport, folder: Path, workers: int) -> StudyResults:
    """Return the recorded results, and put their figures into `folder`. The charts are drawn from these results."""
    from lgi.report.figures.rendering import draw_charts  # the plotting libraries take seconds to import

    study, source = report.study, report if report.exists() else _recorded_part(report)
    results = report.gather(
        StudyResults.from_tables(study, tabulate_runs(study, {}), join_timings([])), report.read_packs()
    )
    pictures: Pictures = {}
    if source:
        theirs, pictures = source.read()
        if source is not report:
            results, pictures = _borrowed(results, theirs, pictures)
    shown = without_restricted(without_charts(pictures))
    with replacing_own_files(folder, figure_files) as draft:
        for picture in (each for group in shown.values() for each in group if each.file):
            _unpack_picture(picture, (source or report).figures, draft)
        with redirect_stdout(StringIO()):
            write_index(draft, shown | draw_charts(results, draft, workers))
    return as_recorded(results)


def _recorded_part(report: CompactReport) -> CompactReport | None:
    """Find a built-in study that extends this one and has a compact report, as overnight does for paper."""
    paths = sorted((CONFIG / "studies").glob("*.yaml"))
    extending = (path for path in paths if read_yaml(path).get("extends") == report.study.reference)
    return next((each for path in extending if (each := CompactReport(load_study(path), report.root)).exists()), None)


def _borrowed(results: StudyResults, theirs: StudyResults, pictures: Pictures) -> tuple[StudyResults, Pictures]:
    """Take another study's timings and descriptions, and its figures but for those that would show other runs here."""

    def content(item: ReportItem) -> tuple[object, ...]:
        return item.name, item.show, item.epochs, item.timing, item.datasets, runs_of(item.experiments).keys()

    ours = list(map(content, results.study.report_items))
    different = {item.name for item in theirs.study.report_items if content(item) not in ours}
    kept = {owner: group for owner, group in pictures.items() if owner not in different}
    return replace(completed(results, theirs), code=theirs.code), kept


def _unpack_picture(picture: Picture, source: Path, folder: Path) -> None:
    """Copy a recorded PNG figure with its slider's epochs, and save it as a PDF too, which LaTeX reads."""
    path = source / f"{picture.file}.png"
    try:
        with Image.open(path) as image:
            image.convert("RGB").save(folder / f"{path.stem}.pdf", resolution=150, quality=90)
        shutil.copyfile(path, folder / path.name)
        if picture.has_slider:
            path = path.with_suffix(".json.xz")
            (folder / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
    except (OSError, lzma.LZMAError) as error:
        raise DamagedFileError(f"{path} is damaged ({error}); get it back from git") from None
