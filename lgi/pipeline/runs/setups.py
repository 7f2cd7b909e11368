"""What identifies a run and a job, and where their files live. Imports no torch."""

import json
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lgi.data.catalogue import prepared_path
from lgi.data.kinds import NODES, Batching
from lgi.files import RESULTS, short_hash
from lgi.methods.derivations import derivations
from lgi.methods.names import parse_model
from lgi.methods.user import user_model
from lgi.pipeline.runs.revisions import UNNAMED_REVISIONS
from lgi.training.derivations import Derivation
from lgi.training.method import Model
from lgi.training.runs.settings import Settings

_IDENTITY_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A dataset, a model and settings: all of a run but its seed. Studies that share a setup share its runs."""

    dataset: str
    data_identity: str
    model: Model
    settings: Settings
    splits: int  # how many the protocol has; seed s uses split s modulo this
    task: str = NODES
    metric: str = "accuracy"
    reader_revision: int = 1
    # They replace those of `settings` in each run for which the condition of the method's adaptation holds.
    adapted: dict[str, Any] = field(default_factory=dict, hash=False)

    @property
    def adapted_settings(self) -> Settings:
        return replace(self.settings, **self.adapted)

    @cached_property
    def digest(self) -> str:
        """The hash in the setup's run ids. It omits settings at their default, so a new setting changes no id."""
        changed = {
            name: float(value) if type(value) is int else value for name, value in self.settings.changed().items()
        }
        changed |= self.settings.arguments  # to a user's model, 1 and 1.0 may differ
        code = [self.model.method.user_code.identity] if self.model.method.user_code else []
        unnamed = {"method": UNNAMED_REVISIONS.get(self.model.method.name, 1)}
        raised = sorted([name, number] for name, number in self.revisions.items() if number > unnamed.get(name, 1))
        named = [self.dataset, self.data_identity, self.model.name, changed, *code, *raised]
        if self.adapted:
            named.append(self.adapted)
        return short_hash([_IDENTITY_VERSION, *named])

    @cached_property
    def read_settings(self) -> set[str]:
        """The names of the settings that change its runs."""
        return self.model.read_settings(self.settings, self.task)

    @cached_property
    def revisions(self) -> dict[str, int]:
        """The revisions of the code that its runs depend on: the method, the reader and each kind of derivation."""
        derivers = {each.kind: each.revision for each in self.derivations(0)}
        return {"method": self.model.method.runs.revision, "reader": self.reader_revision} | derivers

    @cached_property
    def revision(self) -> str:
        """The revisions above the first as a record states them, such as "method 2, reader 3"."""
        return ", ".join(f"{name} {number}" for name, number in self.revisions.items() if number > 1)

    @property
    def key(self) -> str:
        return f"{self.dataset}/{self.model.slug}/{self.digest}"

    @property
    def data_path(self) -> Path:
        return prepared_path(self.dataset, self.data_identity, self.reader_revision)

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
        if self.reader_revision > 1:
            plain["reader_revision"] = self.reader_revision
        if self.adapted:
            plain["adapted"] = self.adapted
        return json.dumps(
            plain | {"model": self.model.method.definition or self.model.name, "settings": self.settings.changed()}
        )

    @classmethod
    def from_json(cls, text: str) -> "Setup":
        given = json.loads(text)
        model = (parse_model if isinstance(given["model"], str) else user_model)(given["model"])
        return cls(**given | {"model": model, "settings": model.make_settings(given["settings"])})

    def with_code_moved(self, source: Path, target: Path) -> "Setup":
        """Return the setup with its model's code in the folder `target`, if that is a user's and lies in `source`."""
        definition = self.model.method.definition or {}
        paths = {key: Path(definition[key]) for key in ("file", "folder") if key in definition}
        moved = {
            key: str(target / each.relative_to(source)) for key, each in paths.items() if each.is_relative_to(source)
        }
        return replace(self, model=user_model(definition | moved)) if moved else self

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the setup as JSON, because a method's hooks cannot be pickled."""
        return Setup.from_json, (self.to_json(),)


def model_path(run_id: str) -> Path:
    return RESULTS / "runs" / f"{run_id}.model.npz"


def record_path(run_id: str) -> Path:
    return RESULTS / "runs" / f"{run_id}.json"
