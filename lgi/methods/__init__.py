"""The built-in methods. Each folder's `__init__.py` declares its `METHODS`, and imports no torch."""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from lgi.methods.base import Method
from lgi.runs.derivations import SHARED_DERIVERS, Deriver
from lgi.runs.settings import schema_of
from lgi.study.exhibit_kinds import SHARED_KINDS, Kind

FOLDERS = (
    "baselines",
    "ddgm",
    "controls",
    "gated",
    "prat",
    "cusp",
    "workspace",
    "gil",
    "lds",
    "idgl",
    "prognn",
    "slaps",
    "propagation",
    "tabular",
)


@cache
def methods_in(folder: str) -> list[Method]:
    return import_module(f"{__name__}.{folder}").METHODS


def folder_path(folder: str) -> Path:
    return Path(__file__).parent / folder


def all_methods() -> list[Method]:
    return [method for folder in FOLDERS for method in methods_in(folder)]


def all_derivers() -> dict[str, Deriver]:
    return SHARED_DERIVERS | {kind: deriver for method in all_methods() for kind, deriver in method.derivers.items()}


def all_kinds() -> list[Kind]:
    return [*SHARED_KINDS, *(kind for method in all_methods() for kind in method.exhibits)]


@cache
def settings_schema() -> dict[str, Any]:
    """The JSON schema of all settings. Two methods may each have a setting of one name, with a range of its own."""
    found: dict[str, list[dict[str, Any]]] = {}
    for method in {method.settings: method for method in all_methods()}.values():
        for name, declared in method.declared.items():
            if schema_of(declared) not in found.setdefault(name, []):
                found[name].append(schema_of(declared))
    properties = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in found.items()}
    return {"type": "object", "additionalProperties": False, "properties": properties}
