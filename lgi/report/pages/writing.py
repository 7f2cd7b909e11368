"""Writing a report's files: each table in four formats, the page, and the same report in Markdown and as a PDF."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Collection
from pathlib import Path

from lgi.files import write_text
from lgi.pipeline.safe_outputs import replacing_own_files
from lgi.report.analysis.spreadsheet import write_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.summary import summarize
from lgi.report.pages.blocks import Document
from lgi.report.pages.contents import compose
from lgi.report.pages.exports import as_grid
from lgi.report.pages.generated_files import page_files, table_files
from lgi.report.pages.markup import render_table, templates
from lgi.report.pages.page import render_page
from lgi.report.pages.pictures import read_pictures
from lgi.report.pages.terminal import terminal_summary
from lgi.report.pages.warnings import print_warnings, score_warnings

_LATEX_SECONDS = 300


def write_everything(
    results: StudyResults, folder: Path, workers: int, include_restricted: Collection[str] = ()
) -> None:
    from lgi.report.figures.rendering import draw_figures  # the plotting libraries take seconds to import

    write_tables(results, folder / "tables")
    draw_figures(results, folder / "figures", workers, include_restricted)
    write_report(results, folder)


def write_tables(results: StudyResults, folder: Path) -> None:
    with replacing_own_files(folder, table_files) as draft:
        write_csv(summarize(results.runs), draft / "summary.csv")
        for table in compose(results, {}).tables:
            if table.file:
                write_csv(as_grid(table), draft / f"{table.file}.csv", header=False)
                for suffix in ("html", "md", "tex"):
                    write_text(draft / f"{table.file}.{suffix}", render_table(table, suffix))


def render_markdown(document: Document) -> str:
    return templates("md").get_template("report.md").render(document=document, targets=document.targets)


def write_report(results: StudyResults, folder: Path) -> None:
    """Write the report in all formats, from the figures that are in `folder`."""
    document = compose(results, read_pictures(folder / "figures"))
    with replacing_own_files(folder, page_files) as draft:
        latex = templates("tex").get_template("report.tex").render(document=document)
        texts = {"report.md": render_markdown(document), "report.tex": latex}
        for name, text in texts.items():
            write_text(draft / name, text)
        write_text(draft / "summary.txt", terminal_summary(document))
        downloads = ({"report.pdf": None} if _typeset(draft, folder) else {}) | texts
        print_warnings(score_warnings(results))
        write_text(draft / "index.html", render_page(document, results, folder / "figures", downloads))


def _typeset(draft: Path, folder: Path) -> bool:
    """Compile the draft's report.tex with the figures of `folder`. A failure returns False, and costs only the PDF."""
    if shutil.which("pdflatex") is None:
        return False
    with tempfile.TemporaryDirectory() as scratch:
        command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "-output-directory"]
        try:
            done = subprocess.run(
                [*command, scratch, str(draft / "report.tex")],
                cwd=folder,
                env=os.environ | {"max_print_line": "500"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_LATEX_SECONDS,
            )
        except subprocess.TimeoutExpired:
            print(f"Warning: there is no PDF, as pdflatex took over {_LATEX_SECONDS} s on {folder / 'report.tex'}")
            return False
        if done.returncode:
            cause = next((line for line in done.stdout.splitlines() if line.startswith("!")), done.stderr.strip())
            print(f"Warning: there is no PDF, as pdflatex failed on {folder / 'report.tex'}: {cause}")
            return False
        shutil.copyfile(Path(scratch, "report.pdf"), draft / "report.pdf")
    return True
