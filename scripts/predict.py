from pathlib import Path

from lgi.analysis.predictions import predict_unlabelled
from lgi.analysis.spreadsheet import read_csv, write_csv
from lgi.datasets.nodes import NodeData
from lgi.scripting import run_script


def main(dataset: str, data: Path, runs: Path, output: Path) -> None:
    """Write the predicted classes of a dataset's unlabelled nodes."""
    table = read_csv(runs)
    predictions = predict_unlabelled(NodeData.load(data), table[table["dataset"] == dataset])
    write_csv(predictions, output)
    print(f"{output}: {len(predictions):,} predictions")


if __name__ == "__main__":
    run_script(main)
