"""What is timed, and what comes of it. Imports no torch."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# The peers first, and last the backends that `auto` picks.
METHODS = {
    "sampling": ("textbook", "keops-knn", "ckdtree", "dense", "keops", "tree", "triton"),
    "epoch": ("paper", "textbook", "dense", "keops", "tree", "triton"),
}
QUADRATIC = ("paper", "textbook", "keops-knn", "dense", "keops")
ONLY_ON = {"ckdtree": "cpu", "tree": "cpu", "triton": "cuda"}
GENERATED = {"sampling": ("clustered", "isotropic", "pointcloud"), "epoch": ("pointcloud",)}


@dataclass(frozen=True, kw_only=True)
class Case:
    """One call of a sampler, on the model's manifold, or one training epoch of the model.

    For a `network`, the method is the model that is timed, and `model` the one that it is compared with.
    """

    measure: str
    data: str  # a dataset, or one of GENERATED
    nodes: int | None = None  # of generated data
    model: str = "GCN-dDGM*-EHS"
    modules: int = 1
    k: int = 5
    temperature: float | None = None  # None for the one that training gave, or 40 without training
    method: str
    path: Path | None = field(default=None, compare=False)  # a dataset's prepared file
    recipe: dict[str, Any] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Per case."""

    seconds: float = 3  # spent on repeats, of which there are at least three
    most_seconds: float = 120
    most_gb: float = 12


@dataclass(frozen=True, kw_only=True)
class Timing:
    status: str  # ok, out of time, out of memory, skipped or failed
    message: str = ""
    seconds: float | None = None  # the median
    lower_quartile: float | None = None
    upper_quartile: float | None = None
    repeats: int | None = None
    warm_up_seconds: float | None = None  # with any compilation
    peak_mb: float | None = None  # of the whole process on a CPU, and of torch's tensors on a GPU
    machine: str = ""
