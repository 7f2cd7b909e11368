"""What identifies a run and a job, and where their files live. Imports no torch."""

import json
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lgi.files import short_hash
from lgi.methods import WORKSPACE
from lgi.models import Model, parse_model
from lgi.settings import LINKS, NODES, RICCI, Settings

RESULTS = Path("results")
_IDENTITY_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Batching:
    """What decides a graph's sampled subgraphs, so that all models share them."""

    protocol: str
    split: int
    batch_size: int
    fanout: int
    hops: int


@dataclass(frozen=True)
class Derivation:
    """Arrays that are computed once from a dataset's graph, and shared by all runs that ask for the same."""

    kind: str  # a key of lgi.datasets.derived.DERIVERS
    options: dict[str, Any]

    def path(self, data_path: Path) -> Path:
        return data_path.with_suffix("") / "derived" / f"{self.kind}-{short_hash(self.options)}.npz"


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A dataset, a model and settings: all of a run but its seed. Studies that share a setup share its runs."""

    dataset: str
    data_identity: str
    model: Model
    settings: Settings
    splits: int  # how many the protocol offers; seed s uses split s modulo this
    task: str = NODES
    metric: str = "accuracy"

    @cached_property
    def digest(self) -> str:
        """Leaves out settings at their default, so that adding a setting renames no run."""
        changed = {
            name: float(value) if type(value) is int else value for name, value in self.settings.changed().items()
        }
        return short_hash([_IDENTITY_VERSION, self.dataset, self.data_identity, self.model.name, changed])

    @property
    def key(self) -> str:
        return f"{self.dataset}/{self.model.slug}/{self.digest}"

    @property
    def data_path(self) -> Path:
        return prepared_path(self.dataset, self.data_identity)

    def run_id(self, seed: int) -> str:
        return f"{self.key}/seed{seed}"

    def record_path(self, seed: int) -> Path:
        return record_path(self.run_id(seed))

    def checkpoint_path(self, seed: int) -> Path:
        return RESULTS / "runs" / f"{self.run_id(seed)}.checkpoint.npz"

    @property
    def mapped_path(self) -> Path:
        return self.data_path.with_suffix("") / ("symmetrized" if self.settings.symmetrize else "as-listed") / "graph"

    def batching(self, split: int) -> Batching:
        given = self.settings
        return Batching(
            protocol=given.protocol, split=split, batch_size=given.batch_size, fanout=given.fanout, hops=given.hops
        )

    def subgraphs_path(self, split: int) -> Path:
        return self.mapped_path.with_name(f"subgraphs-{short_hash(astuple(self.batching(split)))}")

    def derivations(self, split: int) -> list[Derivation]:
        return derivations(self.model, self.settings, split)

    def to_json(self) -> str:
        plain = {name: getattr(self, name) for name in ("dataset", "data_identity", "splits", "task", "metric")}
        return json.dumps(plain | {"model": self.model.name, "settings": self.settings.changed()})

    @classmethod
    def from_json(cls, text: str) -> "Setup":
        given = json.loads(text)
        return cls(**given | {"model": parse_model(given["model"]), "settings": Settings(**given["settings"])})


def derivations(model: Model, settings: Settings, split: int) -> list[Derivation]:
    wanted = []
    if model.method == "CUSP" or settings.spaces == RICCI:
        link_split = split if settings.protocol == LINKS else None
        wanted.append(Derivation("curvature", {"method": settings.curvature, "link_split": link_split}))
    if model.method == WORKSPACE and settings.ablation != "no_positions":
        walking = {"walks": settings.walks, "length": settings.walk_length, "dim": settings.walk_dim}
        wanted.append(Derivation("node2vec", walking))
    if settings.parts:
        wanted.append(Derivation("partition", {"parts": settings.parts}))
    return wanted


def prepared_path(dataset: str, identity: str) -> Path:
    return RESULTS / "data" / dataset / f"{identity}.npz"


def model_path(run_id: str) -> Path:
    return RESULTS / "runs" / f"{run_id}.model.npz"


def record_path(run_id: str) -> Path:
    return RESULTS / "runs" / f"{run_id}.json"
