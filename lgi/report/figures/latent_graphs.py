"""Graphs drawn by a force-directed layout, with nodes coloured by label or prediction."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import networkx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from lgi.data.catalogue import Dataset
from lgi.data.prepared.nodes import NodeData
from lgi.pipeline.runs.setups import record_path
from lgi.plot_style import add_class_legend, class_colors, panel_grid
from lgi.report.analysis.published import published_under
from lgi.report.figures.layout import first_positions, layout
from lgi.report.figures.node_colors import NodeColors
from lgi.report.figures.plots import Drawn
from lgi.training.runs.records import read_history

_MOST_EDGES_DRAWN = 20_000
_MOST_VECTOR_MARKS = 3000
_EXPLAINED = (
    "Nodes are coloured by class, and h is the share of the graph's edges that join nodes of one class. The positions "
    "are a force-directed layout of the graph, and not the latent space."
)


class _Panel(NamedTuple):
    edges: np.ndarray
    positions: np.ndarray
    colors: NodeColors


def evolution(dataset: Dataset, runs: pd.DataFrame, epochs: list[int], published: list[str]) -> Iterator[Drawn]:
    """Draw each run's latent graph at `epochs` and at its last epoch.

    If `epochs` is empty, draw the input graph and every stored epoch.
    """
    prepared = NodeData.load(dataset.data_path)
    data = prepared.with_classes()
    for run in runs.itertuples():
        history = read_history(record_path(run.run_id))
        stored, colors = history.graphs, NodeColors.of(prepared, history.probabilities)
        shown = [epoch for epoch in sorted(stored) if not epochs or epoch in epochs or epoch == max(stored)]
        panels = {} if epochs or data.edge_index is None else {"Input graph": _placed(data.edge_index, colors)}
        positions, frames = first_positions(len(data.y)), []
        for epoch in shown:
            edges = edges_of(stored[epoch])
            positions = layout(edges, positions)
            panels[f"Epoch {epoch}"] = _Panel(edges, positions, colors)
            x, y = np.rint(1000 * positions).astype(int).T.tolist()
            title = _title(f"Epoch {epoch}", edges, data)
            frames.append({"title": title, "x": x, "y": y, "neighbors": stored[epoch].tolist()})
        palette = list(map(to_hex, class_colors(len(data.class_names)).tolist()))
        names = data.class_names.tolist()
        if (colors.classes < 0).any():
            names.append("unlabelled")
        note = _about_missing_labels(data, colors)
        slider = {"colors": palette, "classes": colors.classes.tolist(), "note": note, "frames": frames}
        slider["legend"] = list(zip(names, palette, strict=False))
        caption = f"{dataset.label}: {describe_run(run)}. {_EXPLAINED}{note}{colors.about_outlines}"
        caption += _published_homophily(published, shown)
        figure = _figure(f"{dataset.label}: {run.label}", panels, data)
        yield Drawn(figure, caption, slider, {"": _for_export(stored[max(stored)], data)})


def final_graphs(dataset: Dataset, runs: pd.DataFrame) -> Iterator[Drawn]:
    """Draw the input graph, if any, beside each run's last latent graph."""
    prepared, exports = NodeData.load(dataset.data_path), {}
    data, colors = prepared.with_classes(), NodeColors.of(prepared, None)
    panels = {} if data.edge_index is None else {"Input graph": _placed(data.edge_index, colors)}
    for number, run in enumerate(runs.itertuples(), start=1):
        history = read_history(record_path(run.run_id))
        last, colors = max(history.graphs), NodeColors.of(prepared, history.probabilities)
        panels[f"{run.label}, epoch {last}"] = _placed(edges_of(history.graphs[last]), colors)
        exports[f"-{number}" if len(runs) > 1 else ""] = _for_export(history.graphs[last], data)
    caption = f"{dataset.label}: {'; '.join(map(describe_run, runs.itertuples()))}. {_EXPLAINED}"
    caption += _about_missing_labels(data, colors) + colors.about_outlines
    if data.edge_index is not None and colors.is_predicted.any():
        caption += " The input graph belongs to no run, so its unlabelled nodes are grey."
    if any(panel.edges.shape[1] > _MOST_EDGES_DRAWN for panel in panels.values()):
        caption += f" At most {_MOST_EDGES_DRAWN:,} random edges of a graph are drawn, but the layout and h use all."
    yield Drawn(_figure(dataset.label, panels, data), caption, graphs=exports)


def describe_run(run: Any) -> str:
    if pd.isna(run.k):
        return f"{run.label}, with seed {run.seed}"
    return f"{run.label}, with k = {int(run.k)} and seed {run.seed}"


def edges_of(neighbors: np.ndarray) -> np.ndarray:
    nodes = np.broadcast_to(np.arange(len(neighbors))[:, None], neighbors.shape)
    drawn = (neighbors >= 0) & (neighbors != nodes)
    return np.stack([neighbors[drawn], nodes[drawn]])


def _placed(edges: np.ndarray, colors: NodeColors) -> _Panel:
    return _Panel(edges, layout(edges, first_positions(len(colors.classes))), colors)


def _about_missing_labels(data: NodeData, colors: NodeColors) -> str:
    if data.labelled.all():
        return ""
    return f" h counts only the edges between two labelled nodes, whose number follows it.{colors.about_predictions}"


def _published_homophily(names: list[str], epochs: list[int]) -> str:
    rows = published_under(names)
    known = dict(zip(rows["metric"].str.removeprefix("latent_homophily_epoch_"), rows["mean"], strict=True))
    quoted = ", ".join(f"{known[str(epoch)]} at epoch {epoch}" for epoch in epochs if str(epoch) in known)
    return f" Published, for the paper's own run and data: {quoted}." if quoted else ""


def _for_export(neighbors: np.ndarray, data: NodeData) -> networkx.DiGraph:
    """Convert a latent graph for export. An edge points from the sampled neighbour to the node that sampled it."""
    names = [_xml_text(str(name)) for name in (range(len(data.y)) if data.ids is None else data.ids)]
    classes = [*map(_xml_text, data.class_names.tolist()), ""]
    graph = networkx.DiGraph()
    graph.add_nodes_from((name, {"class": classes[label]}) for name, label in zip(names, data.y, strict=True))
    graph.add_edges_from((names[source], names[target]) for source, target in edges_of(neighbors).T)
    return graph


def _xml_text(text: str) -> str:
    """Spell out each character that XML cannot hold, as in \\x1b."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", lambda found: ascii(found[0])[1:-1], text)


def _title(name: str, edges: np.ndarray, data: NodeData) -> str:
    if (homophily := data.homophily_of(edges)) is None:
        return name
    if data.labelled.all():
        return f"{name}, h = {homophily:.2f}"
    return f"{name}, h = {homophily:.2f}\nover {data.labelled[edges].all(axis=0).sum():,} of {edges.shape[1]:,} edges"


def _figure(title: str, panels: dict[str, _Panel], data: NodeData) -> Figure:
    figure, axes = panel_grid(len(panels), 0.95, extra=1)
    figure.suptitle(title)
    room = figure.get_figwidth() / axes[0].get_gridspec().ncols / 3
    for axis, (name, panel) in zip(axes, panels.items(), strict=True):
        _draw(axis, *panel, room)
        axis.set_title(_title(name, panel.edges, data))
    add_class_legend(figure, data.class_names)
    return figure


def _draw(axis: Axes, edges: np.ndarray, positions: np.ndarray, colors: NodeColors, room: float) -> None:
    """Draw one graph, with its nodes in a random order so that no class hides another."""
    generator = np.random.default_rng(0)
    edges, order = generator.permutation(edges, axis=1)[:, :_MOST_EDGES_DRAWN], generator.permutation(len(positions))
    opacity = float(np.clip(12 / max(1, edges.shape[1]) ** 0.5, 0.03, 0.5))
    style: dict[str, Any] = {"rasterized": edges.shape[1] > _MOST_VECTOR_MARKS}
    axis.add_collection(LineCollection(positions[edges.T], colors="0.3", linewidths=0.4, alpha=opacity, **style))
    size = room * float(np.clip(250 / len(positions) ** 0.5, 2, 20))
    axis.scatter(positions[order, 0], positions[order, 1], s=size, zorder=2, **colors.marks(order), **style)
    axis.set_aspect("equal")
    axis.axis("off")
