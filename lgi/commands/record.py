"""`lgi record`: a study's tables of runs and timings, and a compact report, where git keeps them.

No rule writes there. Snakemake would take such a file as done, and show a new user our numbers as theirs.
"""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
from PIL import Image

from lgi.analysis.evidence import Evidence
from lgi.analysis.spreadsheet import read_csv, write_csv
from lgi.errors import InputError
from lgi.files import atomic, write_json, write_text
from lgi.report.blocks import Picture
from lgi.report.contents import compose
from lgi.report.outputs import render_markdown
from lgi.report.pictures import INDEX, read_pictures, write_index
from lgi.runs import RESULTS
from lgi.study.plan import Study

_CONTEXT = "context.json"
_COLORS = 128


def record(study: Study) -> None:
    tables, figures = RESULTS / study.name, Path("reports", study.name, "figures")
    if not all(path.exists() for path in (tables / "runs.csv", tables / "timings.csv", figures / INDEX)):
        raise InputError(f"{study.name} has no report here; make it first")
    evidence = Evidence.from_tables(study, read_csv(tables / "runs.csv"), read_csv(tables / "timings.csv"))
    sources = pd.concat([evidence.runs["source"], evidence.timings["source"]]).replace("", None).mode()
    evidence = replace(evidence, code=sources.get(0, evidence.code))  # a record outlives the present version
    pictures = {
        owner: [Picture(each.file, each.caption, each.restricted) for each in own]
        for owner, own in read_pictures(figures).items()
    }
    runs, timings, folder = _places(study, Path())
    write_csv(evidence.runs, runs)
    write_csv(evidence.timings, timings)
    with atomic(folder) as draft:
        write_json(draft / _CONTEXT, {"facts": evidence.facts, "layers": evidence.layers, "code": evidence.code})
        write_index(draft / "figures", pictures)
        for name in (f"{each.file}.png" for own in pictures.values() for each in own if not each.restricted):
            Image.open(figures / name).convert("RGB").quantize(_COLORS).save(draft / "figures" / name, optimize=True)
        write_text(draft / "README.md", _markdown(evidence, draft))
    print(f"Wrote {runs}, {timings} and {folder}")


def recorded_markdown(study: Study, root: Path) -> str:
    """The compact report, made again from the recorded tables alone."""
    runs, timings, folder = _places(study, root)
    context = json.loads((folder / _CONTEXT).read_bytes())
    return _markdown(Evidence(study=study, runs=read_csv(runs), timings=read_csv(timings), **context), folder)


def _markdown(evidence: Evidence, folder: Path) -> str:
    pictures = {
        owner: [replace(each, file="") if each.restricted else each for each in own]
        for owner, own in read_pictures(folder / "figures").items()
    }
    return render_markdown(compose(evidence, pictures))


def _places(study: Study, root: Path) -> tuple[Path, Path, Path]:
    tables = root / RESULTS / "recorded"
    return (
        tables / f"{study.name}.csv",
        tables / f"{study.name}.timings.csv",
        root / "reports" / "recorded" / study.name,
    )
