"""Training curves."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lgi.report.style import colors, new_figure

_PANELS = {
    "task_loss": "Training loss",
    "val_loss": "Validation loss",
    "val_score": "Validation score",
    "latent_homophily": "Latent homophily",
    "graph_loss": "Graph loss",
    "temperature.1": "Temperature T",
}
_LOGARITHMIC = ("task_loss", "val_loss")
_POINTS = 100
_LINE_STYLES = ("-", "--", ":", "-.")
_HUES = 6

Curves = dict[str, np.ndarray]


def curves_figure(title: str, runs_by_label: dict[str, list[Curves]]) -> Figure:
    """One line per model, and the learned scales of the first model with the most components."""
    panels = {key: name for key, name in _PANELS.items() if any(key in runs[0] for runs in runs_by_label.values())}
    richest = max(runs_by_label, key=lambda label: len(runs_by_label[label][0]))
    scales = [key for key in runs_by_label[richest][0] if key.startswith("scale.1.")]
    rows = 2 if scales else 1
    figure = new_figure(2.9 * rows)
    figure.suptitle(title)
    axes = list(figure.subplots(rows, 4, squeeze=False).flat)
    for axis, (key, name) in zip(axes, panels.items(), strict=False):
        axis.set(title=name, xlabel="Epoch")
        for index, (label, runs) in enumerate(runs_by_label.items()):
            if key in runs[0]:
                style = {"color": colors(_HUES)[index % _HUES], "linestyle": _LINE_STYLES[index // _HUES % 4]}
                _plot_mean(axis, [run[key] for run in runs], label=label, **style)
        if key in _LOGARITHMIC:
            axis.set_yscale("log")
            axis.yaxis.set_major_formatter("{x:g}")
            axis.yaxis.set_minor_formatter("")
    if scales:
        for key in scales:
            _plot_mean(axes[-2], [run[key] for run in runs_by_label[richest]], label=key.removeprefix("scale.1."))
        axes[-2].set(title=f"Scales α of {richest}", xlabel="Epoch")
        axes[-2].legend(frameon=False)
    axes[-1].axis("off")
    axes[-1].legend(*axes[0].get_legend_handles_labels(), loc="center", frameon=False, fontsize="small")
    return figure


def _plot_mean(axis: Axes, runs: list[np.ndarray], **style: Any) -> None:
    """The mean over runs, up to the epoch that half of them reached, averaged in short windows."""
    table = pd.DataFrame(runs).T
    table.index += 1
    mean = table[table.count(axis=1) >= len(runs) / 2].mean(axis=1).rename("value").reset_index()
    binned = mean.groupby(mean.index // max(1, len(mean) // _POINTS)).mean()
    axis.plot(binned["index"], binned["value"], linewidth=1.3, marker="o" if len(binned) == 1 else "", **style)
