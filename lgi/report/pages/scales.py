"""The axis of a chart of intervals: its ends and its ticks."""

import math

import numpy as np

from lgi.report.pages.blocks import Axis, Line

_MOST_TICKS = 6


def axis_for(lines: list[Line], title: str, *, is_log_ratio: bool = False) -> Axis:
    """Choose an axis that holds all points and thresholds, and a typical interval. The widest may run off it."""
    drawn = [line for line in lines if line.is_drawn]
    marks = [mark for line in drawn for mark in (line.value, *line.thresholds)] or [0, 1]
    reaches = [line.high - line.value for line in drawn if line.has_interval]
    room = max(1.15 * float(np.median(reaches or [0])), 0.1 * (max(marks) - min(marks)), 1e-3)
    least, most = min(marks) - room, max(marks) + room
    if is_log_ratio:
        ratios = {float(f"{math.exp(mark):.2g}") for mark in _round_numbers(least, most)}
        ticks = [(math.log(ratio), f"{ratio:g}×") for ratio in sorted(ratios) if least <= math.log(ratio) <= most]
    else:
        ticks = [(mark, f"{mark:zg}".replace("-", "−")) for mark in _round_numbers(least, most)]
    return Axis(title, least, most, ticks)


def _round_numbers(least: float, most: float) -> list[float]:
    smallest = (most - least) / _MOST_TICKS
    power = 10 ** math.floor(math.log10(smallest))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= smallest)
    return [round(count * step, 10) for count in range(math.ceil(least / step), math.floor(most / step) + 1)]
