"""Draws all of a study's figures, and saves them as PNG and PDF files with an index that the report reads."""

import json
import multiprocessing
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import networkx
import pandas as pd
from matplotlib.figure import Figure

from lgi.data.catalogue import Dataset
from lgi.files import write_text
from lgi.pipeline.safe_outputs import replacing_own_files
from lgi.pipeline.study.report_item_kinds import FIGURE
from lgi.plot_style import use_style
from lgi.report.analysis.claims import decide_claims
from lgi.report.analysis.spreadsheet import write_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.figures.charts import chart_figures
from lgi.report.figures.curves import training_curves
from lgi.report.figures.fields import field_figure
from lgi.report.figures.geometry import geometry_pictures
from lgi.report.figures.held_out import held_out_figure
from lgi.report.figures.kinds import FIGURE_MAKERS
from lgi.report.figures.latent_graphs import evolution
from lgi.report.figures.plots import Drawn, by_dataset, drawable_runs
from lgi.report.figures.timings import timing_figures
from lgi.report.pages.blocks import Picture
from lgi.report.pages.generated_files import figure_files
from lgi.report.pages.opening import charts_of
from lgi.report.pages.pictures import Pictures, write_index
from lgi.report.recorded.drawable import only_drawable
from lgi.report.tables.held_out import user_data_cells

_START_METHOD = "spawn" if sys.platform == "darwin" else "fork"  # Apple's libraries can crash in a forked child.
_WARNING = "Each point is a patient: do not publish this figure or its graph."


class _NamedPlot(NamedTuple):
    owner: str
    draw: Callable[[], Iterable[Drawn]]
    rows_of: Dataset | None = None

    @property
    def restricted(self) -> str | None:
        """The name of the restricted dataset whose single rows it shows, if any."""
        return self.rows_of.name if self.rows_of and self.rows_of.terms else None


def draw_figures(results: StudyResults, folder: Path, workers: int, include_restricted: Collection[str] = ()) -> None:
    """Draw the figures. Single rows of a restricted dataset are drawn only if it is in `include_restricted`."""
    plots = list(_plots(only_drawable(results)))
    with replacing_own_files(folder, figure_files) as draft:
        write_index(draft, _draw_all(plots, draft, workers, include_restricted))


def draw_charts(results: StudyResults, folder: Path, workers: int) -> Pictures:
    """Draw only the charts of claims and models, which need nothing but the tables of runs and timings."""
    return _draw_all(_charts(results), folder, workers, ())


def _draw_all(plots: list[_NamedPlot], folder: Path, workers: int, include_restricted: Collection[str]) -> Pictures:
    stems = _stems([plot.owner for plot in plots])
    index: Pictures = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context(_START_METHOD), use_style) as pool:
        draw = partial(_draw_and_save, folder, include_restricted)
        for plot, pictures in zip(plots, pool.map(draw, plots, stems), strict=True):
            index.setdefault(plot.owner, []).extend(pictures)
            for picture in pictures:
                if picture.file:
                    print(f"drew {picture.file}", flush=True)
    return index


def _stems(owners: list[str]) -> list[str]:
    """Make distinct file names for the figures, of characters that are safe in both LaTeX and a URL."""
    plain = [re.sub(r"[^a-z0-9_]+", "_", owner.lower())[:50] for owner in owners]
    return [
        name if plain.count(name) == 1 else f"{name}-{plain[: index + 1].count(name)}"
        for index, name in enumerate(plain)
    ]


def _draw_and_save(folder: Path, include_restricted: Collection[str], plot: _NamedPlot, stem: str) -> list[Picture]:
    if plot.restricted and plot.restricted not in include_restricted:
        hint = f"To draw it for your own use, add include_restricted={plot.restricted} after --config."
        return [Picture("", hint, restricted=True)]
    pictures = []
    for number, drawn in enumerate(plot.draw(), start=1):
        file, exports = stem if number == 1 else f"{stem}+{number}", []
        _lay_out(drawn.figure)
        drawn.figure.savefig(folder / f"{file}.png")
        drawn.figure.savefig(folder / f"{file}.pdf")
        if drawn.frames:
            write_text(folder / f"{file}.json", json.dumps(drawn.frames, separators=(",", ":")))
        for ending, graph in drawn.graphs.items():
            exports += [f"{file}{ending}.edges.csv", f"{file}{ending}.graphml"]
            write_csv(pd.DataFrame(list(graph.edges), columns=["source", "target"]), folder / exports[-2])
            networkx.write_graphml(graph, folder / exports[-1])
        caption = f"{drawn.caption} {_WARNING}" if plot.restricted else drawn.caption
        pictures.append(Picture(file, caption, bool(plot.restricted), drawn.frames is not None, tuple(exports)))
    return pictures


def _lay_out(figure: Figure) -> None:
    """Fix a figure's layout once. While it has a layout engine, matplotlib draws it twice for each file."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def _charts(results: StudyResults) -> list[_NamedPlot]:
    return [_NamedPlot(each.name, partial(chart_figures, each)) for each in charts_of(results, decide_claims(results))]


def _plots(results: StudyResults) -> Iterator[_NamedPlot]:
    study = results.study
    yield from _charts(results)
    for item in study.report_items:
        if item.section == FIGURE:
            yield from (_NamedPlot(item.name, *plot) for plot in FIGURE_MAKERS[item.show](results, item))
    for experiment in study.default_experiments:
        owner, names = f"experiment {experiment.name}", [model.name for model in experiment.drawn_models]
        for dataset, runs in by_dataset(results, [experiment]):
            firsts = runs[runs["model"].isin(names)].drop_duplicates("model")
            if len(drawn := drawable_runs(results, dataset, firsts, "graphs")):
                yield _NamedPlot(owner, partial(evolution, dataset, drawn, [], []), dataset)
            yield _NamedPlot(owner, partial(training_curves, dataset, runs))
    for dataset, cells in user_data_cells(results):
        classes = list(results.facts[dataset.name].get("class_sizes", {}))
        if classes or dataset.metric == "r2":
            yield _NamedPlot(f"test rows {dataset.name}", partial(held_out_figure, dataset, cells, classes), dataset)
    in_a_figure = {name for item in study.report_items if item.show == "field" for name in item.datasets}
    for name, dataset in study.datasets.items():
        if dataset.is_flow_field and name not in in_a_figure and dataset.data_path.exists():
            yield _NamedPlot(f"dataset {name}", partial(field_figure, dataset), dataset)
        if (findings := results.facts[name].get("geometry")) and dataset.geometry_path.exists():
            yield _NamedPlot(f"geometry {name}", partial(geometry_pictures, dataset, findings), dataset)
    for timing in study.default_timings:
        rows = results.timings[results.timings["timing"] == timing.name]
        yield _NamedPlot(f"timing {timing.name}", partial(timing_figures, rows))
