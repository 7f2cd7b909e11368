from pathlib import Path

from lgi.datasets.catalogue import catalogue
from lgi.datasets.download import fetch
from lgi.scripting import run_script


def main(dataset: str, folder: Path, mirror: str) -> None:
    """Fetch a dataset's raw files. The mirror may be empty."""
    fetch(catalogue()[dataset], folder, Path(mirror) if mirror else None)


if __name__ == "__main__":
    run_script(main)
