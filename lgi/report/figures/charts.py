"""A chart of intervals as a figure, for Markdown, the PDF and users' papers. The page draws its own."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from lgi.plot_style import new_figure
from lgi.report.figures.plots import Drawn
from lgi.report.pages.blocks import TONE_COLORS, Chart, Line, Panel

_INCHES_PER_LINE, _INCHES_PER_PANEL = 0.22, 0.8
_GREY = "#737373"
_LETTERS_ACROSS = 140  # a figure
_MOST_PANELS = 12  # of one figure, so that it fits a page


def chart_figures(chart: Chart) -> Iterator[Drawn]:
    for start in range(0, len(chart.panels), _MOST_PANELS):
        panels = chart.panels[start : start + _MOST_PANELS]
        across = min(2, len(panels))
        panels = [_wrapped(panel, _LETTERS_ACROSS / across) for panel in panels]
        rows = [panels[first : first + across] for first in range(0, len(panels), across)]
        heights = [_INCHES_PER_PANEL + _INCHES_PER_LINE * max(_tops(each.lines)[-1] for each in row) for row in rows]
        figure = new_figure(sum(heights))
        places = figure.subfigures(len(rows), across, height_ratios=heights, squeeze=False)
        for place, panel in zip(places.flat, panels, strict=False):
            _draw_panel(place, panel)
        yield Drawn(figure, chart.caption)


def _has_verdicts(panel: Panel) -> bool:
    return any(line.verdict and not line.is_heading for line in panel.lines)


def _has_side(panel: Panel) -> bool:
    return any(line.verdict or line.basis for line in panel.lines)


def _widths(panel: Panel) -> list[float]:
    """Share a panel's width between its labels, its plot and its numbers."""
    if _has_verdicts(panel):
        return [0.48, 0.23, 0.29]
    return [0.23, 0.5, 0.27] if _has_side(panel) else [0.38, 0.35, 0.27]


def _wrapped(panel: Panel, letters: float) -> Panel:
    def fill(text: str, share: float) -> str:
        return textwrap.fill(text, int(share * letters), break_on_hyphens=False)

    share = _widths(panel)[0]
    lines = [
        replace(line, label=fill(line.label, 0.7 if line.is_heading else share), note=fill(line.note, 1.15 * share))
        for line in panel.lines
    ]
    return panel._replace(title=fill(panel.title, 0.8), lines=lines)


def _tops(lines: list[Line]) -> list[float]:
    """Return where each line starts, and where the last one ends, in lines of text."""
    heights = [
        _height(line.label) + 0.8 * len(line.note.splitlines()) + 0.5 * (line.is_heading or ", " in line.verdict)
        for line in lines
    ]
    return [0, *np.cumsum(heights)]


def _height(label: str) -> float:
    return 1 + 0.9 * label.count("\n")


def _draw_panel(place: FigureBase, panel: Panel) -> None:
    left, axis, right = place.subplots(1, 3, sharey=True, width_ratios=_widths(panel))
    tops = _tops(panel.lines)
    axis.set(xlim=(panel.axis.least, panel.axis.most), ylim=(tops[-1], 0), yticks=[], xlabel=panel.axis.title)
    axis.set_xticks([tick for tick, _ in panel.axis.ticks], [text for _, text in panel.axis.ticks])
    axis.spines["left"].set_visible(False)
    for line, top, bottom in zip(panel.lines, tops, tops[1:], strict=False):
        y, color = top + 0.5 + 0.5 * line.is_heading, TONE_COLORS.get(line.tone, _GREY)
        style = {"va": "center", "in_layout": False}
        weight, height = "bold" if line.is_heading else "normal", _height(line.label)
        left.text(0, y + (height - 1) / 2, line.label, weight=weight, **style)
        left.text(0.02, y + height - 0.5, line.note, color=_GREY, size="small", va="top", in_layout=False)
        right.text(0.55 if _has_side(panel) else 1, y, line.text, ha="right", **style)
        right.text(1, y, line.basis, ha="right", **style)
        verdict, _, caveat = (line.verdict, "", "") if line.is_heading else line.verdict.partition(", ")
        right.text(1, y, verdict, ha="right", color=color, weight="bold", **style)
        right.text(1, y + 0.7, caveat, ha="right", color=color, size="x-small", **style)
        if line.is_drawn:
            for mark in line.thresholds:
                axis.vlines(mark, top, bottom, _GREY if mark else "black", "--" if mark else "-", linewidth=0.8)
            _draw_interval(axis, line, y, color)
    for side in (left, right):
        side.set_axis_off()
    left.set_zorder(1)  # Headings run on over the plot.
    if panel.title:
        place.suptitle(panel.title, weight="bold", size="medium")


def _draw_interval(axis: Axes, line: Line, y: float, color: str) -> None:
    least, most = axis.get_xlim()
    low, high = np.clip([line.low, line.high], least, most)
    if line.mark == "diamond" and line.has_interval:
        axis.fill([low, line.value, high, line.value], [y, y - 0.4, y, y + 0.4], color=color, zorder=3)
    else:
        axis.plot([low, high], [y, y], color=color, linewidth=1.4)
        face = "white" if line.mark == "hollow" else color
        axis.plot(line.value, y, "s", color=color, markersize=5.5, markerfacecolor=face)
    for end, arrow, beyond in ((least, "<", line.low < least), (most, ">", line.high > most)):
        if beyond:
            axis.plot(end, y, arrow, color=color, markersize=5, clip_on=False)
