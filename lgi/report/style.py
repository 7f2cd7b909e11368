"""One look for all figures."""

import matplotlib
import seaborn as sns
from matplotlib.figure import Figure

PAGE_WIDTH = 12  # inches


def use_style() -> None:
    sns.set_theme(style="ticks", palette="colorblind", font_scale=0.9)
    matplotlib.rcParams.update(
        {"text.parse_math": False, "savefig.dpi": 110, "axes.spines.top": False, "axes.spines.right": False}
    )


def new_figure(height: float) -> Figure:
    return Figure(figsize=(PAGE_WIDTH, height), layout="constrained")


def colors(count: int) -> list[tuple[float, float, float]]:
    return list(sns.color_palette("colorblind" if count <= 10 else "husl", count))
