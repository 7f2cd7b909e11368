"""All of a study's figures, as PNG and PDF files with an index that the report reads."""

import json
import multiprocessing
import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import networkx
import pandas as pd
from matplotlib.figure import Figure

from lgi.analysis.evidence import Evidence
from lgi.analysis.spreadsheet import write_csv
from lgi.datasets.catalogue import Dataset
from lgi.files import atomic, write_text
from lgi.recorded.drawable import only_drawable
from lgi.records import MOST_DRAWN_NODES, is_recorded, read_history
from lgi.report.blocks import Picture
from lgi.report.cells import labelled
from lgi.report.curvatures import curvature_histograms
from lgi.report.curves import geometry_curves, training_curves
from lgi.report.diagram import method_diagram
from lgi.report.drawings import evolution, final_graphs
from lgi.report.drawn import Drawn
from lgi.report.fields import field_figure
from lgi.report.geometry_figures import geometry_pictures
from lgi.report.measures import across_measures, against_data
from lgi.report.pictures import write_index
from lgi.report.style import use_style
from lgi.report.subgraphs import kept_subgraphs
from lgi.report.surfaces import embeddings
from lgi.report.timing_plots import timing_figures
from lgi.report.trends import against_homophily, against_k
from lgi.runs import record_path
from lgi.settings import MOLECULES, NODES
from lgi.study.exhibits import Exhibit

_WARNING = " Each point is a patient: do not publish this figure or its graph."


class _Order(NamedTuple):
    owner: str
    draw: Callable[[], Iterable[Drawn]]
    restricted: bool = False


def draw_figures(evidence: Evidence, folder: Path, workers: int) -> None:
    orders = list(_orders(only_drawable(evidence)))
    stems = _stems([order.owner for order in orders])
    index: dict[str, list[Picture]] = {}
    with atomic(folder) as draft, ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), use_style) as pool:
        draft.mkdir()
        for order, pictures in zip(orders, pool.map(partial(_fulfil, draft), orders, stems), strict=True):
            index.setdefault(order.owner, []).extend(pictures)
        write_index(draft, index)


def _stems(owners: list[str]) -> list[str]:
    """Of characters that LaTeX and a URL both take as they are."""
    plain = [re.sub(r"[^a-z0-9_]+", "_", owner.lower())[:50] for owner in owners]
    return [
        name if plain.count(name) == 1 else f"{name}-{plain[: place + 1].count(name)}"
        for place, name in enumerate(plain)
    ]


def _fulfil(folder: Path, order: _Order, stem: str) -> list[Picture]:
    pictures = []
    for number, drawn in enumerate(order.draw(), start=1):
        file, exports = stem + f"+{number}" * (number > 1), []
        _lay_out(drawn.figure)
        drawn.figure.savefig(folder / f"{file}.png")
        drawn.figure.savefig(folder / f"{file}.pdf", dpi=150)
        if drawn.frames:
            write_text(folder / f"{file}.json", json.dumps(drawn.frames, separators=(",", ":")))
        for ending, graph in drawn.graphs.items():
            exports += [f"{file}{ending}.edges.csv", f"{file}{ending}.graphml"]
            write_csv(pd.DataFrame(list(graph.edges), columns=["source", "target"]), folder / exports[-2])
            networkx.write_graphml(graph, folder / exports[-1])
        caption = drawn.caption + _WARNING * order.restricted
        pictures.append(Picture(file, caption, order.restricted, drawn.frames is not None, tuple(exports)))
        print(f"drew {file}", flush=True)
    return pictures


def _lay_out(figure: Figure) -> None:
    """While a figure has a layout engine, matplotlib draws it twice for each file."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def _orders(evidence: Evidence) -> Iterator[_Order]:
    study = evidence.study
    for exhibit in study.exhibits:
        yield from _of_exhibit(evidence, exhibit) if exhibit.section == "figure" else ()
    for experiment in study.unexhibited_experiments:
        owner, names = f"experiment {experiment.name}", [model.name for model in experiment.drawn_models]
        for name, runs in _finished(evidence.runs_of([experiment])).groupby("dataset", sort=False):
            dataset, drawn = study.datasets[name], runs[runs["model"].isin(names)].drop_duplicates("model")
            drawn = _with_graphs(drawn)
            if len(drawn) and _is_drawable(evidence, dataset):
                yield _Order(owner, partial(evolution, dataset, drawn, [], []), bool(dataset.terms))
            yield _Order(owner, partial(training_curves, dataset, runs))
    exhibited = {name for exhibit in study.exhibits if exhibit.show == "field" for name in exhibit.datasets}
    for name, dataset in study.datasets.items():
        if dataset.is_flow_field and name not in exhibited and dataset.data_path.exists():
            yield _Order(f"dataset {name}", partial(field_figure, dataset))
        if (findings := evidence.facts[name].get("geometry")) and dataset.geometry_path.exists():
            yield _Order(f"geometry {name}", partial(geometry_pictures, dataset, findings), bool(dataset.terms))
    for timing in study.unexhibited_timings:
        rows = evidence.timings[evidence.timings["timing"] == timing.name]
        yield _Order(f"timing {timing.name}", partial(timing_figures, rows))


def _of_exhibit(evidence: Evidence, exhibit: Exhibit) -> Iterator[_Order]:
    datasets, owner = evidence.study.datasets, exhibit.name
    if exhibit.show == "diagram":
        yield _Order(owner, method_diagram)
    elif exhibit.show == "timing":
        yield _Order(owner, partial(timing_figures, evidence.timings_of(exhibit)))
    elif exhibit.show == "field":
        prepared = [datasets[name] for name in exhibit.datasets if datasets[name].data_path.exists()]
        yield from (_Order(owner, partial(field_figure, dataset)) for dataset in prepared)
    elif exhibit.show == "curvature":
        yield _Order(owner, partial(curvature_histograms, exhibit.setups, evidence.titles))
    elif draw := _across_datasets(evidence, exhibit):
        yield from (_Order(owner, partial(draw, _finished(evidence.runs_of(part)))) for part in exhibit.parts)
    else:
        for name, runs in _finished(evidence.runs_of(exhibit.experiments)).groupby("dataset", sort=False):
            yield from _of_runs(evidence, exhibit, datasets[name], runs)


def _across_datasets(evidence: Evidence, exhibit: Exhibit) -> Callable[[pd.DataFrame], Iterator[Drawn]] | None:
    datasets, titles = evidence.study.datasets, evidence.titles
    values = {name: (datasets[name].options | evidence.facts[name]).get(exhibit.against) for name in datasets}
    draws: dict[str, Callable[[pd.DataFrame], Iterator[Drawn]]] = {
        "against_k": partial(against_k, titles=titles),
        "against_homophily": partial(against_homophily, titles=titles),
        "against_data": partial(against_data, measures=exhibit.measures, name=exhibit.against, values=values),
        "measures": partial(across_measures, measures=exhibit.measures, titles=titles),
    }
    return draws.get(exhibit.show)


def _of_runs(evidence: Evidence, exhibit: Exhibit, dataset: Dataset, runs: pd.DataFrame) -> Iterator[_Order]:
    if exhibit.show == "curves":
        yield _Order(exhibit.name, partial(training_curves, dataset, runs))
    elif exhibit.show == "geometry":
        yield _Order(exhibit.name, partial(geometry_curves, dataset, runs))
    elif exhibit.show == "subgraphs":
        if dataset.task == MOLECULES and dataset.data_path.exists():
            yield _Order(exhibit.name, partial(kept_subgraphs, dataset, runs))
    elif len(latent := _with_graphs(runs)) and _is_drawable(evidence, dataset):
        over_epochs = partial(evolution, epochs=exhibit.epochs, published=exhibit.published)
        draws: dict[str, Callable[..., Iterator[Drawn]]] = {
            "evolution": over_epochs,
            "graphs": final_graphs,
            "embedding": embeddings,
        }
        yield _Order(exhibit.name, partial(draws[exhibit.show], dataset, latent), bool(dataset.terms))


def _finished(runs: pd.DataFrame) -> pd.DataFrame:
    runs = labelled(runs)
    return runs[(runs["status"] == "ok") & runs["run_id"].map(lambda run_id: is_recorded(record_path(run_id)))]


def _with_graphs(runs: pd.DataFrame) -> pd.DataFrame:
    """The runs that kept a latent graph, or the embedding that it was drawn from."""
    return runs[
        runs["run_id"]
        .map(lambda run_id: bool(read_history(record_path(run_id)).parts.keys() & {"graphs", "embedding"}))
        .astype(bool)
    ]


def _is_drawable(evidence: Evidence, dataset: Dataset) -> bool:
    nodes = evidence.facts[dataset.name]["counts"].get("nodes", 0)
    return dataset.task == NODES and nodes <= MOST_DRAWN_NODES and dataset.data_path.exists()
