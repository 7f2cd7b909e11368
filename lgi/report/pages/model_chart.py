"""The models' test scores with their intervals, in one panel for each dataset."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from lgi.report.analysis.folds import fold_means, folds_are_seeds
from lgi.report.analysis.held_out import score_interval
from lgi.report.analysis.statistics import Estimate, Pairs, estimate, noise_of_test_rows
from lgi.report.pages.blocks import Chart, Line, Panel
from lgi.report.pages.scales import axis_for
from lgi.report.pages.score_columns import ScoreColumn
from lgi.training.runs.metrics import METRIC_NAMES

_MOST_MODELS = 8
_CAPTION = (
    "Each model's mean test score, with its 95 % interval where it has at least four folds. Two intervals can overlap "
    "although one model is clearly ahead, as a paired difference is less noisy than either score."
)


def model_chart(columns: list[ScoreColumn]) -> Chart:
    return Chart("models", list(map(_panel, columns)), _CAPTION)


def _panel(column: ScoreColumn) -> Panel:
    runs, ranked = column.runs, column.ranked
    metric = runs["metric"].iloc[0]
    lines = [_line(label, mean, runs[runs["label"] == label]) for label, mean in ranked[:_MOST_MODELS].items()]
    title = column.title
    if len(ranked) > len(lines):
        title += f": the best {len(lines)} of {len(ranked)} models"
    axis = axis_for(lines, "Test R²" if metric == "r2" else f"Test {METRIC_NAMES[metric]} in %")
    best_possible = 1 if metric == "r2" else 100
    axis = axis._replace(ticks=[tick for tick in axis.ticks if tick[0] <= best_possible])
    return Panel(title, lines, axis, column.key)


def _line(label: str, mean: float, runs: pd.DataFrame) -> Line:
    finished, is_r2 = runs[runs["status"] == "ok"], runs["metric"].iloc[0] == "r2"
    found, scale, form = _interval(finished), 1 if is_r2 else 100, ".3f" if is_r2 else ".1f"
    low, high = scale * np.clip([found.low, found.high], -np.inf if is_r2 else 0, 1)
    text = f"{scale * mean:{form}}" + ("" if math.isnan(low) else f" [{low:{form}}, {high:{form}}]")
    line = Line(label, text.replace("-", "−"), scale * mean, low, high)
    return line if len(finished) == len(runs) else replace(line, note=f"{len(finished)} of {len(runs)} runs")


def _interval(runs: pd.DataFrame) -> Estimate:
    found = score_interval(runs)
    if math.isnan(found.low) and folds_are_seeds(runs):  # The runs have no scores on parts of their one test set.
        scores = fold_means(runs, [])["test_score"].to_numpy(float)
        shared = noise_of_test_rows(runs["dataset"].iloc[0], scores.mean(), 0)
        return estimate([Pairs(scores, np.zeros_like(scores), shared=shared)])
    return found
