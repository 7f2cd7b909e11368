"""Time and memory against whichever quantity a timing sweeps."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from lgi.pipeline.timing.cases import METHODS, PEERS
from lgi.plot_style import colors, new_figure
from lgi.report.analysis.timing_table import with_all_columns
from lgi.report.figures.plots import Drawn
from lgi.report.tables.timings import UNITS, describe, varied

_SWEEPS = {"nodes": "Nodes", "k": "k", "modules": "Modules", "temperature": "Temperature T"}
_ALL_METHODS = list(dict.fromkeys(METHODS["sampling"] + METHODS["epoch"] + PEERS))
_MOST_PANELS = 24
_CAPTION = (
    "Lower is better. Dashed lines are baselines, and solid ones are lgi's. A line ends early where its method "
    "reached the limit of time or memory."
)


def timing_figures(rows: pd.DataFrame) -> Iterator[Drawn]:
    rows = with_all_columns(rows)
    done = rows[rows["status"] == "ok"]
    sweep = next((column for column in _SWEEPS if done[column].nunique() > 1), None)
    if sweep is None or (done["measure"] == "feature").any():  # Their table says all that two sizes can.
        return
    done = done[done[sweep].notna()]
    by_temperature = done["method"].nunique() == 1 and sweep != "temperature" and done["temperature"].nunique() > 1
    hue = "temperature" if by_temperature else "method"
    others = [column for column in varied(done) if column not in (sweep, hue)] or ["data"]
    panels = [panel for _, panel in done.groupby(others, sort=False, dropna=False)][:_MOST_PANELS]
    scale, unit = UNITS[done["measure"].iloc[0]]
    plots = [(unit, "seconds", scale)]
    if sweep == "nodes":
        plots.append(("Peak memory in MB", "peak_mb", 1))
    for label, column, factor in plots:
        columns = 3 if len(panels) % 3 == 0 else min(4, len(panels))
        figure = new_figure(3.1 * -(-len(panels) // columns) + 0.6)
        figure.set_figwidth(min(figure.get_figwidth(), 6.5 * columns))
        axes = figure.subplots(-(-len(panels) // columns), columns, squeeze=False, sharey=True).flatten()
        for axis, panel in zip(axes, panels, strict=False):
            axis.set_title(describe(next(panel.itertuples()), others))
            _plot(axis, panel, sweep, hue, column, factor)
        for axis in axes[len(panels) :]:
            axis.axis("off")
        figure.supylabel(label, fontsize="medium")
        lines = {line.get_label(): line for axis in axes for line in axis.get_lines()}
        figure.legend(lines.values(), lines, loc="outside lower center", ncols=len(lines), frameon=False)
        yield Drawn(figure, f"{label.rstrip(',')}. {_CAPTION}")


def _plot(axis: Axes, panel: pd.DataFrame, sweep: str, hue: str, column: str, factor: float) -> None:
    for index, (name, line) in enumerate(panel.groupby(hue, sort=False)):
        color = colors(10)[_ALL_METHODS.index(name) if hue == "method" else index % 10]
        style, label = "--" if name in PEERS else "-", describe(next(line.itertuples()), [hue])
        axis.plot(line[sweep], factor * line[column], style, color=color, marker="o", markersize=4, label=label)
    logarithmic = sweep in ("nodes", "temperature") and panel[sweep].min() > 0
    axis.set(xlabel=_SWEEPS[sweep], xscale="log" if logarithmic else "linear", yscale="log")
    for side in (axis.xaxis, axis.yaxis):
        side.set_major_formatter("{x:,.10g}")
        side.set_minor_formatter("")
    if sweep != "nodes":
        axis.set_xticks(panel[sweep].unique())
    else:
        axis.xaxis.set_major_formatter(EngFormatter(sep=""))
    low, high = axis.get_ylim()
    if high < 20 * low:  # too few powers of ten to read the axis by
        axis.yaxis.set_minor_formatter("{x:,.10g}")
        axis.tick_params(axis="y", which="minor", labelsize="x-small")
