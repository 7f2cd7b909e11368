"""All of a study's figures, as PNG files with an index that the page reads."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from lgi.datasets.catalogue import Dataset
from lgi.datasets.nodes import NodeData
from lgi.files import write_json
from lgi.records import read_history
from lgi.report.curves import curves_figure
from lgi.report.drawings import MOST_NODES, evolution_figure
from lgi.report.fields import field_figure
from lgi.report.style import use_style
from lgi.report.tables import label_cells
from lgi.report.timing_plots import timing_figures
from lgi.runs import record_path
from lgi.settings import NODES
from lgi.study.experiments import Experiment
from lgi.study.plan import Study

INDEX = "index.json"


def draw_figures(study: Study, runs: pd.DataFrame, timings: pd.DataFrame, folder: Path) -> None:
    use_style()
    folder.mkdir(parents=True, exist_ok=True)
    index: list[dict[str, str]] = []
    for section, name, kind, caption, figure in _figures(study, runs, timings):
        file = re.sub(r"[^\w-]", "_", f"{len(index) + 1:02}-{name[:40]}-{kind}") + ".png"
        figure.savefig(folder / file)
        index.append({"section": section, "kind": kind, "file": file, "caption": caption})
        print(f"drew {file}")
    write_json(folder / INDEX, index)


def _figures(study: Study, runs: pd.DataFrame, timings: pd.DataFrame) -> Iterator[tuple[str, str, str, str, Figure]]:
    for experiment in study.experiments:
        own = runs[runs["experiment"] == experiment.name]
        finished = own.assign(label=label_cells(own))[own["status"] == "ok"]
        for name, of_dataset in finished.groupby("dataset", sort=False):
            for found in _dataset_figures(experiment, study.datasets[name], of_dataset):
                yield experiment.name, name, *found
    for name, dataset in study.datasets.items():
        if dataset.reader in ("su2", "plot3d", "field"):
            caption = (
                f"{dataset.label}: the points after cropping and coarsening, seen along z. Models see only pressure."
            )
            yield name, name, "field", caption, field_figure(dataset.label, NodeData.load(dataset.data_path))
    for name, rows in timings.groupby("timing", sort=False):
        for caption, figure in timing_figures(rows):
            yield name, name, "timing", caption, figure


def _dataset_figures(experiment: Experiment, dataset: Dataset, runs: pd.DataFrame) -> Iterator[tuple[str, str, Figure]]:
    histories = {
        label: [read_history(record_path(run_id)) for run_id in group["run_id"]]
        for label, group in runs.groupby("label", sort=False)
    }
    curves = {label: [history.curves for history in group] for label, group in histories.items()}
    caption = f"{dataset.label}: means over the finished runs, as far as half of them trained."
    yield "curves", caption, curves_figure(dataset.label, curves)

    if dataset.task != NODES:
        return
    data = NodeData.load(dataset.data_path)
    for model in experiment.drawn_models if len(data.y) <= MOST_NODES else []:
        for run in runs[runs["model"] == model.name].head(1).itertuples():
            title = f"{dataset.label}: {run.label}"
            caption = f"{title}, with k = {int(run.k)} and seed {run.seed}. h is the homophily of the graph shown."
            caption += " Each point is a patient: do not publish this drawing." * bool(dataset.terms)
            yield "graphs", caption, evolution_figure(title, data, histories[run.label][0].graphs)
