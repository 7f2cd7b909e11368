"""A recorded study's tables and compact report, from which its whole report can be made again."""

import json
import lzma
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from PIL import Image

from lgi.errors import DamagedFileError
from lgi.files import write_json, write_text
from lgi.pipeline.recorded.packs import RECORDED, read_packs
from lgi.pipeline.recorded.thinning import ThinRun
from lgi.pipeline.recorded.uses import runs_of
from lgi.pipeline.safe_outputs import replacing_own_files
from lgi.pipeline.study.plan import Study
from lgi.report.analysis.run_table import outcome_of, outcomes_in, tabulate_runs
from lgi.report.analysis.spreadsheet import read_csv, write_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import Document
from lgi.report.pages.contents import compose
from lgi.report.pages.generated_files import compact_report_files
from lgi.report.pages.pictures import Pictures, read_pictures, without_restricted, write_index
from lgi.report.pages.writing import render_markdown

_CONTEXT = "context.json"
_COLORS = 128
_DPI = 110  # Git keeps every version of a figure, so these are only sharp enough for a screen.


@dataclass(frozen=True)
class CompactReport:
    study: Study
    root: Path  # the folder that holds results/ and reports/

    @property
    def packs(self) -> Path:
        return self.root / RECORDED / self.study.name

    @property
    def runs(self) -> Path:
        return self.root / RECORDED / f"{self.study.name}.csv"

    @property
    def timings(self) -> Path:
        return self.root / RECORDED / f"{self.study.name}.timings.csv"

    @property
    def folder(self) -> Path:
        return self.root / "reports" / "recorded" / self.study.name

    @property
    def figures(self) -> Path:
        return self.folder / "figures"

    def exists(self) -> bool:
        return all(path.exists() for path in (self.runs, self.timings, self.folder / _CONTEXT))

    def read_packs(self) -> dict[str, ThinRun]:
        """Read the study's packed runs. Those that it shares with the study it extends are packed only there."""
        inherited = read_packs(self.root / RECORDED / self.study.extends) if self.study.extends else {}
        packed, asked = inherited | read_packs(self.packs), runs_of(self.study.experiments)
        return {run_id: run for run_id, run in packed.items() if run_id in asked}

    def read(self) -> tuple[StudyResults, Pictures]:
        try:
            return self._results(self.folder), read_pictures(self.figures)
        except (ValueError, TypeError, FileNotFoundError) as error:
            raise DamagedFileError(
                f"{self.runs}, its timings or {self.folder} is damaged ({error}); get it back from git"
            ) from None

    def gather(self, results: StudyResults, packed: dict[str, ThinRun]) -> StudyResults:
        """Return `results` with its runs replaced by the recorded ones, and completed by the recorded timings.

        The packs may be ahead of the table, the table may hold runs that were never packed, and the study may have
        changed since either was written.
        """
        if self.exists():
            results = completed(results, self.read()[0])
        outcomes = outcomes_in(read_csv(self.runs)) if self.runs.exists() else {}
        runs = tabulate_runs(self.study, outcomes | {name: outcome_of(run.record) for name, run in packed.items()})
        # A record outlives the present version. Its code is that of its timings, which are marked if theirs differs.
        sources = (results.timings if len(results.timings) else runs)["source"].replace("", None).mode()
        return replace(results, runs=runs, code=sources.get(0, results.code))

    def write(self, results: StudyResults, pictures: Pictures, folders: dict[str, Path]) -> None:
        """Write the tables, small figures and Markdown. `folders` says where each owner's pictures are."""
        write_csv(results.runs, self.runs)
        write_csv(results.timings, self.timings)
        plain = {owner: [replace(each, exports=()) for each in group] for owner, group in pictures.items()}
        with replacing_own_files(self.folder, compact_report_files) as draft:
            write_json(draft / _CONTEXT, {"facts": results.facts, "layers": results.layers, "code": results.code})
            write_index(draft / "figures", plain)
            for owner, group in plain.items():
                for each in (each for each in group if not each.restricted):
                    _copy_compactly(folders[owner] / f"{each.file}.png", draft / "figures" / f"{each.file}.png")
                    if each.has_slider:
                        packed = _packed_frames(folders[owner] / f"{each.file}.json")
                        (draft / "figures" / f"{each.file}.json.xz").write_bytes(packed)
            write_text(draft / "README.md", render_markdown(_document(self._results(draft), plain)))

    def document(self) -> Document:
        """Compose the compact report again from the recorded tables alone."""
        return _document(*self.read())

    def _results(self, folder: Path) -> StudyResults:
        context = json.loads((folder / _CONTEXT).read_bytes())
        return StudyResults(study=self.study, runs=read_csv(self.runs), timings=read_csv(self.timings), **context)


def completed(results: StudyResults, earlier: StudyResults) -> StudyResults:
    """Add to `results` the timings, descriptions and layers that only the `earlier` recording has."""
    asked = {timing.name for timing in results.study.timings}
    kept = earlier.timings[earlier.timings["timing"].isin(asked - set(results.timings["timing"]))]
    tables = [table for table in (kept, results.timings) if len(table)]
    facts = {name: earlier.facts.get(name, new) if new.get("unseen") else new for name, new in results.facts.items()}
    for name, new in facts.items():  # Data may be prepared here without its geometry having been found.
        if geometry := new.get("geometry") or earlier.facts.get(name, {}).get("geometry"):
            facts[name] = new | {"geometry": geometry}
    timings = pd.concat(tables, ignore_index=True) if tables else results.timings
    return replace(results, timings=timings, facts=facts, layers=earlier.layers | results.layers)


def _packed_frames(path: Path) -> bytes:
    """Compress the epochs of a figure's slider, unless they were recorded before."""
    return lzma.compress(path.read_bytes()) if path.exists() else path.with_suffix(".json.xz").read_bytes()


def _copy_compactly(source: Path, target: Path) -> None:
    with Image.open(source) as image:
        if image.mode == "P":  # it was recorded before
            target.write_bytes(source.read_bytes())
        else:
            scale = min(1, _DPI / image.info.get("dpi", [_DPI])[0])
            smaller = image.convert("RGB").resize((round(scale * image.width), round(scale * image.height)))
            # The default method would give a rare class the colour of a common one.
            smaller.quantize(_COLORS, Image.Quantize.MAXCOVERAGE).save(target, optimize=True)


def _document(results: StudyResults, pictures: Pictures) -> Document:
    return compose(as_recorded(results), without_restricted(pictures))


def as_recorded(results: StudyResults) -> StudyResults:
    """Forget which runs the recording had reused. A recorded report would warn of them, though it trains none."""
    return replace(results, runs=results.runs.assign(reused=""))
