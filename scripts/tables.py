from pathlib import Path

from lgi.analysis.spreadsheet import read_csv, write_csv
from lgi.analysis.summary import summarize
from lgi.scripting import run_script


def main(runs: Path, output: Path) -> None:
    """Summarise each cell of a run table."""
    summary = summarize(read_csv(runs))
    write_csv(summary, output)
    print(f"{output}: {len(summary)} cells")


if __name__ == "__main__":
    run_script(main)
