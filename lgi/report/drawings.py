"""Graphs drawn by a force-directed layout, with nodes coloured by class."""

import numpy as np
import rustworkx
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lgi.datasets.nodes import NodeData
from lgi.report.style import PAGE_WIDTH, colors, new_figure

MOST_NODES = 6000  # the layout's time is quadratic, and more points only overplot
_ITERATIONS = 60
_UNLABELLED_COLOR = (0.85, 0.85, 0.85)
_MOST_CLASSES_IN_LEGEND = 20


def evolution_figure(title: str, data: NodeData, graphs: dict[int, np.ndarray]) -> Figure:
    """The input graph, if any, and the latent graph at each stored epoch."""
    panels = {f"Epoch {epoch}": _edges(neighbors) for epoch, neighbors in sorted(graphs.items())}
    if data.edge_index is not None:
        panels = {"Input graph": data.edge_index, **panels}
    columns = 3 if len(panels) in (5, 6) else 4
    rows = -(-len(panels) // columns)
    figure = new_figure(rows * PAGE_WIDTH / columns * 0.9 + 0.7)
    figure.suptitle(title)
    axes = figure.subplots(rows, columns, squeeze=False).flatten()
    palette = np.array(colors(len(data.class_names)))
    positions = np.random.default_rng(0).random((len(data.y), 2))
    for axis in axes:
        axis.axis("off")
    for axis, (name, edges) in zip(axes, panels.items(), strict=False):
        positions = _layout(edges, positions)  # each starts from the last, so that clusters keep their places
        _draw(axis, edges, positions, np.vstack([palette, _UNLABELLED_COLOR])[data.y])
        homophily = data.homophily_of(edges)
        axis.set_title(name if homophily is None else f"{name}, h = {homophily:.2f}")
    if len(palette) <= _MOST_CLASSES_IN_LEGEND:
        marks = [Line2D([], [], marker="o", linestyle="", color=tuple(color)) for color in palette]
        figure.legend(marks, list(data.class_names), loc="outside lower center", ncols=10, frameon=False, title="Class")
    return figure


def _edges(neighbors: np.ndarray) -> np.ndarray:
    nodes = np.broadcast_to(np.arange(len(neighbors))[:, None], neighbors.shape)
    drawn = (neighbors >= 0) & (neighbors != nodes)
    return np.stack([neighbors[drawn], nodes[drawn]])


def _layout(edges: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Fruchterman-Reingold in the unit square, with a hidden hub that keeps separate components in view."""
    count = len(start)
    graph = rustworkx.PyGraph(multigraph=False)
    graph.add_nodes_from(range(count + 1))
    graph.add_edges_from([(source, target, 1.0) for source, target in edges.T.tolist() if source != target])
    graph.add_edges_from([(node, count, 2 / count**0.5) for node in range(count)])
    known = {node: (x, y) for node, (x, y) in enumerate([*start.tolist(), (0.5, 0.5)])}
    found = rustworkx.spring_layout(graph, pos=known, weight_fn=float, num_iter=_ITERATIONS, seed=0)
    positions = np.array([found[node] for node in range(count)])
    return (positions - positions.min(axis=0)) / np.ptp(positions, axis=0).max()


def _draw(axis: Axes, edges: np.ndarray, positions: np.ndarray, node_colors: np.ndarray) -> None:
    opacity = float(np.clip(12 / edges.shape[1] ** 0.5, 0.03, 0.5))
    axis.add_collection(LineCollection(list(positions[edges.T]), colors="0.3", linewidths=0.4, alpha=opacity))
    size = float(np.clip(250 / len(positions) ** 0.5, 2, 20))
    axis.scatter(positions[:, 0], positions[:, 1], c=node_colors, s=size, linewidths=0, zorder=2)
    axis.set_aspect("equal")
