"""What identifies a run and a job, and where their files live. Imports no torch."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lgi.files import short_hash
from lgi.models import Model, parse_model
from lgi.settings import Settings

RESULTS = Path("results")
_IDENTITY_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A dataset, a model and settings: all of a run but its seed. Studies that share a setup share its runs."""

    dataset: str
    data_identity: str
    model: Model
    settings: Settings
    splits: int  # how many the protocol offers; seed s uses split s modulo this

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

    def to_json(self) -> str:
        return json.dumps([self.dataset, self.data_identity, self.model.name, self.settings.changed(), self.splits])

    @classmethod
    def from_json(cls, text: str) -> "Setup":
        dataset, identity, model, changed, splits = json.loads(text)
        settings = replace(Settings(), **changed)
        return cls(dataset=dataset, data_identity=identity, model=parse_model(model), settings=settings, splits=splits)


def prepared_path(dataset: str, identity: str) -> Path:
    return RESULTS / "data" / dataset / f"{identity}.npz"


def record_path(run_id: str) -> Path:
    return RESULTS / "runs" / f"{run_id}.json"
