"""The built-in datasets, as listed in config/datasets.yaml."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from typing import Any

from lgi.documents import CONFIG, read_yaml, validate
from lgi.errors import located


@dataclass(frozen=True, kw_only=True)
class RemoteFile:
    path: str  # where a mirror keeps it
    url: str
    sha256: tuple[str, ...]  # any of these is accepted

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True, kw_only=True)
class Dataset:
    name: str
    title: str
    credit: str
    reader: str
    counts: dict[str, int]
    revision: int = 1  # raised when the prepared data changes, which makes its runs new runs
    files: tuple[RemoteFile, ...] = ()
    official_splits: int = 0
    seeds_per_job: int = 10
    recipes: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def identity(self) -> str:
        return f"r{self.revision}"

    @property
    def has_graph(self) -> bool:
        return "edges" in self.counts

    def recipe(self, model: str) -> dict[str, Any]:
        return self.recipes.get("all", {}) | self.recipes.get(model, {})


@cache
def catalogue() -> dict[str, Dataset]:
    path = CONFIG / "datasets.yaml"
    with located(path):
        entries = read_yaml(path)
        validate(entries, "datasets")
    return {name: Dataset(name=name, **entry | {"files": _files(entry)}) for name, entry in entries.items()}


def _files(entry: dict[str, Any]) -> tuple[RemoteFile, ...]:
    return tuple(
        RemoteFile(
            path=f"{group['folder']}/{name}",
            url=f"{group['url']}/{name}",
            sha256=(checksums,) if isinstance(checksums, str) else tuple(checksums),
        )
        for group in entry.get("files", [])
        for name, checksums in group["sha256"].items()
    )
