"""The entries under a study's `datasets`: a user's own files, or other options for a built-in flow field."""

import re
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from lgi.datasets.catalogue import Dataset, catalogue
from lgi.errors import InputError, located
from lgi.files import short_hash
from lgi.study.checksums import remembered_sha256
from lgi.study.entries import check_entry, listed

LARGEST_TABLE = 250e6  # bytes
LARGEST_ARRAYS = 4e9  # bytes, unpacked
_FLOW = ("crop", "points", "classes")
_TEXT = ("decimal", "encoding")
# By reader: the keys that it takes, and the built-in dataset whose way of training it copies.
_KINDS = {
    "csv": (("nodes", "edges", "label", "id", "categorical", "ignore", "unlabelled", *_TEXT), "digits"),
    "npz": (("nodes", "label", "id", "unlabelled"), "digits"),
    "field": (("field", "pressure", "velocity", "coordinates", "speed_scale", *_FLOW, *_TEXT), "aero"),
    "ogb": (("ogb", "undirected"), "ogbn-arxiv"),
    "tu": (("tu",), "alchemy"),
    "qm9": (("qm9",), "qm9"),
}
_REQUIRED = {"csv": ("label",), "field": ("pressure", "velocity")}
_ADJUSTABLE = {"su2": (*_FLOW, "mesh_size"), "plot3d": _FLOW}
_SOURCES = ("nodes", "field", "ogb", "tu", "qm9")
# A user's dataset may take any other built-in name, so that a new entry in the catalogue breaks no study.
_RESERVED = frozenset(
    "digits breast-cancer cora citeseer pubmed texas wisconsin squirrel chameleon cornell actor cs physics tolokers "  # noqa: SIM905
    "chameleon-filtered squirrel-filtered minesweeper roman-empire tadpole ogbn-arxiv ogbn-products qm9 qm9-5000 "
    "alchemy aero aero-7 bluntfin bluntfin-7".split()
)
_CAPTIONS = ("title", "credit", "stand_in")
_NAME_LISTS = ("categorical", "ignore", "unlabelled", "velocity", "coordinates")


def define_dataset(name: str, entry: dict[str, Any], folder: Path) -> Dataset:
    check_entry(entry, "own_data")
    title, name = name, name.strip().lower()
    if name in _RESERVED or (name in catalogue() and not entry.keys() & set(_SOURCES)):
        return _adjusted(catalogue()[name], entry)
    if not re.fullmatch(r"\w[\w-]{0,60}", name) or name.startswith("ogbn"):
        raise InputError("its name may hold only letters, digits, _ and -, and may not start with ogbn; add a title:")
    reader = _choose_reader(entry)
    keys, model = _KINDS[reader][0], catalogue()[_KINDS[reader][1]]
    for key in entry.keys() - {*keys, *_CAPTIONS}:
        raise InputError(f"{key} does not apply to this kind of file, which takes {', '.join(keys)}")
    for key in set(_REQUIRED.get(reader, ())) - entry.keys():
        raise InputError(f"{key} is missing: say which column holds it")
    files = {key: folder / Path(entry[key]).expanduser() for key in (*_SOURCES, "edges") if key in entry}
    contents = tuple(_checksum(path, reader) for path in files.values())
    return Dataset(
        name=name,
        title=entry.get("title", title),
        credit=entry.get("credit", ", ".join(path.name for path in files.values())),
        stand_in=entry.get("stand_in", model.stand_in),
        reader=reader,
        task=model.task,
        metric=model.metric,
        has_graph=model.has_graph or "edges" in files or (reader == "npz" and _may_hold_edges(files["nodes"])),
        options={key: _normalized(key, entry[key]) for key in keys if key in entry and key not in files},
        official_splits=model.official_splits,
        seeds_per_job=model.seeds_per_job,
        recipes={"all": model.recipes["all"] | ({"symmetrize": True} if "nodes" in files else {})},
        own_files=files,
        contents=contents,
    )


def _adjusted(dataset: Dataset, entry: dict[str, Any]) -> Dataset:
    adjustable = _ADJUSTABLE.get(dataset.reader, ())
    if not entry.keys() <= set(adjustable):
        others = f", of which only {', '.join(adjustable)} can be set" if adjustable else ""
        raise InputError(f"this is the name of a built-in dataset{others}; call yours something else")
    return replace(dataset, options=dataset.options | entry)


def _choose_reader(entry: dict[str, Any]) -> str:
    given = [key for key in _SOURCES if key in entry]
    if len(given) != 1:
        raise InputError(f"give exactly one of {', '.join(_SOURCES)}")
    if given != ["nodes"]:
        return given[0]
    return "npz" if entry["nodes"].lower().endswith(".npz") else "csv"


def _normalized(key: str, value: Any) -> Any:
    """YAML reads a column called 2024 as a number."""
    if key in _NAME_LISTS:
        return [str(name) for name in listed(value)]
    return str(value) if key in ("label", "id", "pressure") else value


def _checksum(path: Path, reader: str) -> str | None:
    """Sizes are checked first, so that a refusal is quick."""
    if path.is_dir() and reader in ("ogb", "tu", "qm9"):
        members = sorted(member for member in path.rglob("*") if member.is_file())
        return short_hash([[member.relative_to(path).as_posix(), remembered_sha256(member)] for member in members])
    if not path.is_file():
        return None
    with located(path.name):
        if reader in ("csv", "field") and path.stat().st_size > LARGEST_TABLE:
            raise InputError(f"larger than {LARGEST_TABLE / 1e6:g} MB, the limit; an npz may be larger")
        if reader == "npz" and sum(member.file_size for member in _members(path)) > LARGEST_ARRAYS:
            raise InputError(f"its arrays take more than {LARGEST_ARRAYS / 1e9:g} GB, the limit")
    return remembered_sha256(path)


def _members(path: Path) -> list[zipfile.ZipInfo]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.infolist()
    except zipfile.BadZipFile:
        raise InputError("not an npz file; write it with numpy.savez") from None


def _may_hold_edges(path: Path) -> bool:
    return not path.is_file() or any(member.filename == "edge_index.npy" for member in _members(path))
