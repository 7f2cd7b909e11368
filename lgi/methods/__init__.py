"""The methods, one in each folder, with LGI's estimators and the finder of a dataset's geometry.

It may import `geometry`, `nn`, `data` and `training`. A method's `__init__.py` declares its `METHODS` without torch.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from lgi.training.derivations import SHARED_DERIVERS, Deriver
from lgi.training.method import Method
from lgi.training.runs.settings import schema_of
from lgi.yaml_files import validate_against

FOLDERS = (
    "baselines",
    "ddgm",
    "controls",
    "latent_conv",
    "lgi",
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
    return SHARED_DERIVERS | {
        kind: deriver for method in all_methods() for kind, deriver in method.inputs.derivers.items()
    }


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


def validate_settings(given: dict[str, Any]) -> None:
    validate_against(given, settings_schema())
