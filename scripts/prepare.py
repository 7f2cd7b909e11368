from pathlib import Path

from lgi.datasets.preparation import prepare
from lgi.errors import InputError
from lgi.scripting import run_script
from lgi.study.plan import load_study


def main(study: Path, name: str, identity: str) -> None:
    """Turn a dataset's raw files into arrays."""
    dataset = load_study(study).datasets[name]
    if dataset.data_path.stem != identity:
        raise InputError(f"{name} has changed since the workflow started; run it again")
    data = prepare(dataset, dataset.raw_path or Path())
    data.save(dataset.data_path)
    print(f"{name}: " + ", ".join(f"{count:,} {what}" for what, count in data.counts.items()))


if __name__ == "__main__":
    run_script(main)
