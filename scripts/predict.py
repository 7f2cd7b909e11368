from pathlib import Path

from lgi.data.prepared.nodes import NodeData
from lgi.report.analysis.predictions import answers_of_model, predict_unlabelled
from lgi.report.analysis.spreadsheet import read_csv, write_csv
from lgi.scripting import run_script


def main(dataset: str, data: Path, runs: Path, output: Path, models: list[Path]) -> None:
    """Write the predicted classes of a dataset's unlabelled nodes: those of its saved model, if it has one."""
    if models:
        predictions = answers_of_model(*models)
    else:
        table = read_csv(runs)
        predictions = predict_unlabelled(NodeData.load(data), table[table["dataset"] == dataset])
    write_csv(predictions, output)
    print(f"{output}: {len(predictions):,} predictions")


if __name__ == "__main__":
    run_script(main)
