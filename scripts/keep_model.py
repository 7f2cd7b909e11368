import shutil
from pathlib import Path

from lgi.analysis.predictions import best_model
from lgi.analysis.spreadsheet import read_csv
from lgi.files import atomic
from lgi.scripting import run_script


def main(dataset: str, runs: Path, output: Path) -> None:
    """Copy a dataset's best LGI model to where `lgi predict` is pointed."""
    table = read_csv(runs)
    source = best_model(table[table["dataset"] == dataset])
    with atomic(output) as draft:
        shutil.copyfile(source, draft)
    print(f"{output}: from {source}")


if __name__ == "__main__":
    run_script(main)
