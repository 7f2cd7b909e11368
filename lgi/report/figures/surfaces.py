"""An embedding's components: E in the plane, H on the Poincaré disc and S on the sphere."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Circle

from lgi.data.catalogue import Dataset
from lgi.data.prepared.nodes import NodeData
from lgi.methods.names import parse_model
from lgi.pipeline.runs.setups import record_path
from lgi.plot_style import add_class_legend, panel_grid
from lgi.report.figures.latent_graphs import describe_run
from lgi.report.figures.node_colors import NodeColors
from lgi.report.figures.plots import Drawn
from lgi.training.runs.records import read_history

_NAMES = {"E": "the plane", "H": "the Poincaré disc", "S": "the sphere"}


def embeddings(dataset: Dataset, runs: pd.DataFrame) -> Iterator[Drawn]:
    data = NodeData.load(dataset.data_path)
    nodes, size = np.arange(len(data.y)), float(np.clip(400 / len(data.y) ** 0.5, 3, 25))
    for run in runs.itertuples():
        history = read_history(record_path(run.run_id))
        embedding = history.embedding
        if embedding is None or not np.isfinite(embedding).all():
            continue
        colors = NodeColors.of(data, history.probabilities)
        signature = history.spaces or parse_model(run.model).signature or "E"
        figure, axes = panel_grid(len(signature), 0.95, extra=1)
        parts = np.split(embedding.astype(float), len(signature), axis=1)
        for axis, kind, part in zip(axes, signature, parts, strict=True):
            points, opacity = _draw_surface(axis, kind, _widest_plane(part))
            axis.scatter(*points.T, s=size, zorder=2, **colors.marks(nodes, opacity))
            axis.set(title=f"{kind}, on {_NAMES[kind]}", aspect="equal")
        figure.suptitle(f"{dataset.label}: {run.label}")
        add_class_legend(figure, colors.names)
        caption = f"{dataset.label}: {describe_run(run)}, at its best epoch. The positions are the latent space."
        if parts[0].shape[1] > 2:
            caption += " Each component is projected onto its two widest tangent directions."
        if "S" in signature:
            caption += " The sphere is seen from above its origin; faint points are on its far side."
        caption += " Rings are one unit of distance apart in H, and 30° in S."
        yield Drawn(figure, caption + colors.about_predictions + colors.about_outlines)


def poincare_disc(tangents: np.ndarray) -> np.ndarray:
    norms = np.linalg.norm(tangents, axis=1, keepdims=True)
    return np.tanh(norms / 2) * tangents / np.maximum(norms, 1e-12)


def sphere(tangents: np.ndarray) -> np.ndarray:
    """Map two-dimensional tangent vectors onto the unit sphere, whose origin is the pole (0, 0, 1)."""
    norms = np.linalg.norm(tangents, axis=1, keepdims=True)
    return np.hstack([np.sinc(norms / np.pi) * tangents, np.cos(norms)])


def _widest_plane(tangents: np.ndarray) -> np.ndarray:
    """Project onto the two principal axes, without centring, since distances from the origin matter."""
    padded = np.pad(tangents, [(0, 0), (0, max(0, 2 - tangents.shape[1]))])
    return padded @ np.linalg.eigh(padded.T @ padded)[1][:, :-3:-1]


def _draw_surface(axis: Any, kind: str, tangents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Draw the surface, and return each point's place and opacity."""
    solid = np.ones(len(tangents))
    if kind == "E":
        return tangents, solid
    axis.axis("off")
    axis.set(xlim=(-1.03, 1.03), ylim=(-1.03, 1.03))
    axis.add_patch(Circle((0, 0), 1, facecolor="0.97", edgecolor="0.3"))
    for radius in np.tanh(np.arange(1, 5) / 2) if kind == "H" else np.sin(np.radians([30, 60])):
        axis.add_patch(Circle((0, 0), radius, fill=False, edgecolor="0.8", linewidth=0.7))
    for angle in np.radians(range(0, 180, 30)):
        axis.plot(*np.outer([np.cos(angle), np.sin(angle)], [-1, 1]), color="0.85", linewidth=0.7, zorder=1)
    if kind == "H":
        return poincare_disc(tangents), solid
    points = sphere(tangents)
    return points[:, :2], np.where(points[:, 2] >= 0, 1, 0.25)
