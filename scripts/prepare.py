from pathlib import Path

from lgi.datasets.catalogue import catalogue
from lgi.datasets.readers import prepare
from lgi.scripting import run_script


def main(dataset: str, output: Path, raw: Path) -> None:
    """Turn a dataset's raw files into arrays."""
    data = prepare(catalogue()[dataset], raw)
    data.save(output)
    print(f"{dataset}: " + ", ".join(f"{count:,} {what}" for what, count in data.counts.items()))


if __name__ == "__main__":
    run_script(main)
