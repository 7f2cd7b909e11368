from pathlib import Path

from lgi.datasets.description import describe
from lgi.datasets.preparation import load_prepared
from lgi.jobs.environment import launched_study
from lgi.report.cautions import data_cautions, print_cautions
from lgi.report.datasets import remarks
from lgi.scripting import run_script
from lgi.storage.files import write_json


def main(study: Path, name: str, output: Path) -> None:
    """Write a prepared dataset's counts, classes and oddities."""
    plan = launched_study(study)
    dataset = plan.datasets[name]
    facts = describe(load_prepared(dataset))
    write_json(output, facts)
    print(f"{name}: {' '.join(remarks(dataset, facts))}")
    print_cautions([f"{dataset.label}: {sentence}" for sentence in data_cautions(plan, dataset, facts)])


if __name__ == "__main__":
    run_script(main)
