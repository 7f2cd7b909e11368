from pathlib import Path

from lgi.analysis.evidence import Evidence
from lgi.analysis.spreadsheet import read_csv
from lgi.jobs.environment import launched_study
from lgi.report.outputs import write_tables
from lgi.scripting import run_script


def main(study: Path, runs: Path, timings: Path, summary: Path) -> None:
    """Write the summary of each cell and, beside it, each of the report's tables."""
    write_tables(Evidence.from_tables(launched_study(study), read_csv(runs), read_csv(timings)), summary.parent)
    print(f"wrote {summary.parent}")


if __name__ == "__main__":
    run_script(main)
