from pathlib import Path

from lgi.analysis.evidence import Evidence
from lgi.analysis.spreadsheet import read_csv
from lgi.jobs.environment import launched_study
from lgi.report.outputs import write_report
from lgi.scripting import run_script


def main(study: Path, runs: Path, timings: Path, page: Path) -> None:
    """Write a study's report, from the figures that lie beside it."""
    write_report(Evidence.from_tables(launched_study(study), read_csv(runs), read_csv(timings)), page.parent)
    print(f"The report is {page.resolve()}")


if __name__ == "__main__":
    run_script(main)
