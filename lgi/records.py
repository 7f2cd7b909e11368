"""Run records: a JSON file of results and provenance, with an npz of curves and graphs beside it. Imports no torch."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lgi import formats
from lgi.errors import DamagedFileError
from lgi.files import atomic, file_sha256, short_hash, write_json

# The code that can change a run's numbers. An edit to the report does not make runs look stale.
_NUMERICAL_SOURCES = ("compiled", "datasets", "geometry", "gpu", "kernels", "nn", "readers", "sampling", "training")
_OPTIONAL = ("probabilities", "embedding", "edge_weights")
_REMEDY = "delete it and its run is done again"
DRAWN_GRAPHS = 12  # the first test graphs, whose kept edges GIL stores
MOST_DRAWN_NODES = 6000  # a layout's time is quadratic, and more points only overplot


@dataclass(frozen=True, kw_only=True)
class Result:
    """Scores are of the epoch chosen on validation, unless named `last_`. A run that is not ok has none."""

    status: str
    metric: str = "accuracy"
    message: str = ""
    epochs_run: int = 0
    best_epoch: int | None = None
    val_score: float | None = None
    test_score: float | None = None
    last_test_score: float | None = None
    latent_homophily: float | None = None
    test_latent_homophily: float | None = None
    last_latent_homophily: float | None = None
    seconds: float = 0.0
    per_target: dict[str, float] = field(default_factory=dict)  # a task's or a method's further figures, such as MAEs


@dataclass(frozen=True, kw_only=True)
class Record:
    dataset: str
    model: str
    seed: int
    split: int
    result: Result
    settings: dict[str, Any]
    layers: list[str]
    data_hash: str
    source: str
    versions: dict[str, str]
    device: str
    backend: str | None
    threads: int


@dataclass(frozen=True)
class History:
    curves: dict[str, np.ndarray]  # name -> [epochs]
    graphs: dict[int, np.ndarray]  # epoch -> the last module's neighbours [N, k]
    probabilities: np.ndarray | None = None  # [unlabelled nodes, classes]
    embedding: np.ndarray | None = None  # the last module's tangent vectors at the chosen epoch, of a small graph
    edge_weights: np.ndarray | None = None  # of the edges of DRAWN_GRAPHS; 0 for one that is dropped


@cache
def source_fingerprint() -> str:
    package = Path(__file__).parent
    return short_hash(
        [file_sha256(path) for part in _NUMERICAL_SOURCES for path in sorted((package / part).glob("*.py"))]
    )


def write_record(path: Path, record: Record, history: History) -> None:
    arrays = {f"curve.{name}": curve for name, curve in history.curves.items()}
    arrays |= {f"graph.{epoch}": neighbors.astype(np.int32) for epoch, neighbors in history.graphs.items()}
    arrays |= {name: array for name in _OPTIONAL if (array := getattr(history, name)) is not None}
    with atomic(path.with_suffix(".npz")) as draft:
        np.savez_compressed(draft, allow_pickle=False, **arrays)
    write_json(path, {"format_version": formats.RUN_RECORD, **asdict(record)})  # last: its presence means done


def is_recorded(path: Path) -> bool:
    return path.exists() and path.with_suffix(".npz").exists()


def read_record(path: Path) -> Record:
    try:
        content = json.loads(path.read_bytes())
        version = content.pop("format_version")
    except (ValueError, KeyError) as error:
        raise DamagedFileError(f"{path} is damaged ({error}); {_REMEDY}") from None
    formats.check_version(path, version, formats.RUN_RECORD)
    return Record(**content | {"result": Result(**content["result"])})


def read_history(path: Path) -> History:
    """The curves and graphs of the record at `path`."""
    stored = formats.read_npz(path.with_suffix(".npz"), _REMEDY)
    curves = {name.removeprefix("curve."): stored[name] for name in stored if name.startswith("curve.")}
    graphs = {int(name.removeprefix("graph.")): stored[name] for name in stored if name.startswith("graph.")}
    return History(curves, graphs, *map(stored.get, _OPTIONAL))
