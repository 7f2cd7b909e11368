from pathlib import Path

from lgi.analysis.spreadsheet import read_csv
from lgi.report.page import render_page
from lgi.scripting import run_script
from lgi.study.plan import load_study


def main(study: Path, runs: Path, summary: Path, timings: Path, figures: Path, output: Path) -> None:
    """Write a study's report as one self-contained page."""
    output.write_text(
        render_page(load_study(study), read_csv(runs), read_csv(summary), read_csv(timings), figures), encoding="utf-8"
    )
    print(f"The report is {output.resolve()}")


if __name__ == "__main__":
    run_script(main)
