import json
from pathlib import Path

import torch

from lgi.data.prepared.nodes import NodeData
from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.inference.final_fit import fit_on_all_labels
from lgi.report.analysis.predictions import best_setup
from lgi.report.analysis.spreadsheet import read_csv
from lgi.scripting import run_script


def main(dataset: str, data: Path, runs: Path, output: Path, *, threads: int = 1) -> None:
    """Fit LGI on all of a dataset's labels, with the settings that validated best, for `lgi predict`."""
    table = read_csv(runs)
    run = best_setup(table[table["dataset"] == dataset])
    settings = LGISettings.from_changed(json.loads(run["settings"]))
    torch.set_num_threads(threads)
    torch.manual_seed(0)  # The batches of METIS parts come from the global generator.
    fit_on_all_labels(NodeData.load(data), settings, run["metric"], 0, torch.device("cpu")).save(output)
    print(f"{output}: fitted on all labels, with the settings {run['settings']}")


if __name__ == "__main__":
    run_script(main)
