"""The cases of a timing, their limits and their results."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lgi.pipeline.timing.features.catalogue import FEATURES
from lgi.pipeline.timing.features.entries import OURS, Call, Feature

# The peers first, and last the backends that `auto` picks.
METHODS = {
    "sampling": ("textbook", "keops-knn", "ckdtree", "dense", "keops", "tree", "triton"),
    "epoch": ("paper", "textbook", "dense", "keops", "tree", "triton"),
}
ON_REQUEST = {"sampling": ("sklearn",), "epoch": ()}  # peers that a timing has only if it names them
PEERS = ("paper", "textbook", "keops-knn", "ckdtree", "sklearn")
QUADRATIC = ("paper", "textbook", "keops-knn", "sklearn", "dense", "keops")
_ONLY_ON = {"ckdtree": "cpu", "sklearn": "cpu", "tree": "cpu", "triton": "cuda"}
GENERATED = {"sampling": ("clustered", "isotropic", "sketch", "pointcloud"), "epoch": ("pointcloud",)}


@dataclass(frozen=True, kw_only=True)
class Case:
    """One call of a sampler on the model's manifold, or one training epoch of the model.

    For a `network`, the method is the model that is timed, and `model` the one that it is compared with. For a
    `feature`, `data` is its name, and `model` is lgi.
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
    recipe: dict[str, Any] = field(default_factory=dict, compare=False)  # settings
    clock: str = "wall"  # or cpu

    @property
    def call(self) -> Call | None:
        return FEATURES[self.data].calls[self.method] if self.measure == "feature" else None

    @property
    def only_on(self) -> str | None:
        return self.call.only_on if self.call else _ONLY_ON.get(self.method)

    @property
    def needs(self) -> str | None:
        """The optional package that it is skipped without."""
        if self.call:
            return self.call.needs
        return "pykeops" if self.method.startswith("keops") else None


def cases_of(feature: Feature, sizes: list[int]) -> list[Case]:
    return [
        Case(measure="feature", data=feature.name, nodes=nodes, model=OURS, method=method)
        for nodes in sizes
        for method in feature.calls
    ]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The time, memory and repeats that each case is given."""

    seconds: float = 3  # spent on repeats
    most_seconds: float = 120
    most_gb: float = 12
    repeats: int = 3  # the fewest


@dataclass(frozen=True, kw_only=True)
class Timing:
    status: str  # ok, out of time, out of memory, skipped or failed
    message: str = ""
    seconds: float | None = None  # the median, by the case's clock
    lower_quartile: float | None = None
    upper_quartile: float | None = None
    repeats: int | None = None
    warm_up_seconds: float | None = None  # with any compilation
    peak_mb: float | None = None  # of the whole process on a CPU, and of torch's tensors on a GPU
    machine: str = ""
    wall_seconds: float | None = None  # the median, whatever the case's clock
