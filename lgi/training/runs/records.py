"""Run records: a JSON file of results and provenance, with an npz of curves, graphs and weights. Imports no torch."""

import json
import shutil
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from lgi import formats
from lgi.data.prepared.arrays import pack_texts, unpack_texts
from lgi.errors import DamagedFileError
from lgi.files import atomic, file_sha256, short_hash, write_json

# The code that can change a run's numbers. Its fingerprint is their provenance, and marks timings as outdated.
_NUMERICAL_SOURCES = ("geometry", "nn", "data", "training", "methods")
_OPTIONAL = ("probabilities", "embedding", "edge_weights", "tested")
_SCORED, _WEIGHTS = "scored.", "weights."
_REMEDY = "delete it and its run is done again"
DRAWN_GRAPHS = 12  # the first test graphs, whose kept edges GIL stores
MOST_DRAWN_NODES = 6000  # more points only overplot


@dataclass(frozen=True, kw_only=True)
class Result:
    """The outcome of a run.

    Scores belong to the epoch with the best validation score, unless their name starts with `last_`. A run whose status
    is not ok has no scores.
    """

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
    per_target: dict[str, float] = field(default_factory=dict)  # a task's or a method's further metrics, such as MAEs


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
    revision: str = ""  # as `Setup.revision` was when it began
    reused: str = ""  # the recorded study that it was copied from, if it was not trained


@dataclass(frozen=True)
class ScoredEpoch:
    """The network of the epoch that a run's scores belong to. It is for users, and no report reads it."""

    weights: dict[str, np.ndarray]  # the network's state
    neighbors: np.ndarray | None = None  # [N, k] in the first of the graphs that were scored; -1 pads
    embedding: np.ndarray | None = None  # [N, tangent_dim], from which those were drawn
    ids: np.ndarray | None = None  # [N] text
    setup: np.ndarray | None = None  # JSON text, from which the network is built again

    def arrays(self) -> dict[str, np.ndarray]:
        own = {_SCORED + name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return pack_texts(own) | {_WEIGHTS + name: value for name, value in self.weights.items()}

    @classmethod
    def from_arrays(cls, stored: dict[str, np.ndarray]) -> "ScoredEpoch | None":
        weights, own = (
            {name.removeprefix(prefix): value for name, value in stored.items() if name.startswith(prefix)}
            for prefix in (_WEIGHTS, _SCORED)
        )
        return cls(weights, **unpack_texts(own)) if own else None


@dataclass(frozen=True)
class History:
    curves: dict[str, np.ndarray]  # name -> [epochs]
    graphs: dict[int, np.ndarray]  # epoch -> the last module's neighbours [N, k]
    probabilities: np.ndarray | None = None  # [unlabelled nodes, classes], or one column of values
    embedding: np.ndarray | None = None  # the last module's tangent vectors at the chosen epoch, of a small graph
    edge_weights: np.ndarray | None = None  # of the edges of DRAWN_GRAPHS; 0 for one that is dropped
    spaces: str = ""  # the signature of the embedding; records of the first release lack it
    window: int | None = None  # if the curves are thinned: each value is the mean of a window of so many epochs
    omitted: frozenset[str] = frozenset()  # what the run had beside its curves, and its recorded form lacks
    tested: np.ndarray | None = None  # [test nodes, 2] of a user's data: the true and the predicted class or value
    scored: ScoredEpoch | None = None

    @property
    def parts(self) -> dict[str, dict[str, np.ndarray]]:
        """The graphs, embedding and other arrays that the run kept beside its curves, grouped by name."""
        graphs = {f"graph.{epoch}": neighbors.astype(np.int32) for epoch, neighbors in self.graphs.items()}
        others = {name: {name: array} for name in _OPTIONAL if (array := getattr(self, name)) is not None}
        if self.embedding is not None and self.spaces:
            others["embedding"]["spaces"] = np.array(self.spaces)
        return ({"graphs": graphs} if graphs else {}) | others


@cache
def source_fingerprint() -> str:
    package = Path(__file__).parents[2]
    return short_hash(
        [file_sha256(path) for part in _NUMERICAL_SOURCES for path in sorted((package / part).rglob("*.py"))]
    )


def write_record(path: Path, record: Record, history: History) -> None:
    arrays = {f"curve.{name}": curve for name, curve in history.curves.items()}
    arrays |= {name: array for part in history.parts.values() for name, array in part.items()}
    if history.scored is not None:
        arrays |= history.scored.arrays()
    content = {name: value for name, value in asdict(record).items() if value or name not in ("reused", "revision")}
    write_files(path, {"format_version": formats.RUN_RECORD, **content}, arrays)


def write_files(path: Path, content: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
    with atomic(path.with_suffix(".npz")) as draft:
        np.savez_compressed(draft, allow_pickle=False, **arrays)
    write_json(path, content)  # last: its presence means done


def is_recorded(path: Path) -> bool:
    return path.exists() and path.with_suffix(".npz").exists()


def read_record(path: Path) -> Record:
    return parse_record(read_content(path), path)


def read_content(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise DamagedFileError(f"{path} is damaged ({error}); {_REMEDY}") from None


def parse_record(content: dict[str, Any], path: Path) -> Record:
    try:
        formats.check_version(path, content["format_version"], formats.REUSED_RECORD)
        given = {name: value for name, value in content.items() if name != "format_version"}
        given["result"] = Result(**given["result"])
        return Record(**given)
    except (KeyError, TypeError) as error:
        raise DamagedFileError(f"{path} is damaged ({error}); {_REMEDY}") from None


def read_history(path: Path, *, with_scored: bool = False) -> History:
    """Read the curves and graphs of the record at `path`. Its scored epoch, which may be large, must be asked for."""
    skip = () if with_scored else (_SCORED, _WEIGHTS)
    return parse_history(formats.read_npz(path.with_suffix(".npz"), _REMEDY, skip=skip))


def parse_history(stored: dict[str, np.ndarray]) -> History:
    curves = {name.removeprefix("curve."): stored[name] for name in stored if name.startswith("curve.")}
    graphs = {int(name.removeprefix("graph.")): stored[name] for name in stored if name.startswith("graph.")}
    parts: dict[str, Any] = {name: stored.get(name) for name in _OPTIONAL}
    history = History(curves, graphs, **parts)
    history = replace(history, spaces=str(stored.get("spaces", "")), scored=ScoredEpoch.from_arrays(stored))
    if "window_means" not in stored:
        return history
    window = int(stored["window"])
    steps = stored["window_means"].repeat(window, axis=1)[:, : stored["epochs"]]
    curves = dict(zip(stored["curve_names"].tolist(), steps, strict=True))
    return replace(history, curves=curves, window=window, omitted=frozenset(stored["omitted"].tolist()))


def difference(one: Record, other: Record) -> str:
    """Describe how two records of one run id differ, or return "" if they are the same run.

    Durations, machines and code fingerprints are not compared.
    """
    if one.data_hash != other.data_hash:
        return f"data_hash is {one.data_hash} and {other.data_hash}"
    ours, theirs = (vars(record.result) | record.result.per_target for record in (one, other))
    names = [name for name in ours if name in theirs and name not in ("seconds", "message", "per_target")]
    names.sort(key=lambda name: name != "test_score")
    return next((f"{name} is {ours[name]} and {theirs[name]}" for name in names if ours[name] != theirs[name]), "")


def set_aside(files: list[Path]) -> None:
    """Move a run's files to a folder beside theirs, where they are a run with an id of its own.

    All are copied before any is removed, so a kill at any moment leaves the run whole in one of the two places.
    """
    files, own = [path for path in files if path.exists()], files[0].parent
    folders = (own.with_name(f"{own.name}-outdated{number}") for number in count(1))
    folder = next(each for each in folders if not any((each / path.name).exists() for path in files))
    for path in files:
        with atomic(folder / path.name) as draft:
            shutil.copy2(path, draft)
    for path in reversed(files):
        path.unlink()
    print(f"The outdated {files[-1].name} is kept in {folder}", flush=True)
