from pathlib import Path

from lgi.datasets.preparation import load_prepared
from lgi.jobs.environment import launched_study
from lgi.jobs.planning import layers_path
from lgi.methods.ddgm.layer_list import list_layers
from lgi.scripting import run_script
from lgi.storage.files import write_json


def main(study: Path, output: Path) -> None:
    """Build the networks of a table of layers, and list what they hold."""
    loaded = launched_study(study)
    exhibit = next(each for each in loaded.exhibits if layers_path(each) == output)
    datasets = [loaded.datasets[name] for name in {setup.dataset for setup in exhibit.setups}]
    counts = {each.name: each.counts if "features" in each.counts else load_prepared(each).counts for each in datasets}
    write_json(output, {setup.key: list_layers(setup, counts[setup.dataset]) for setup in exhibit.setups})
    print(f"{exhibit.name}: {len(exhibit.setups)} networks")


if __name__ == "__main__":
    run_script(main)
