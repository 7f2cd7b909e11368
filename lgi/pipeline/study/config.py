"""The workflow's configuration, checked and with its paths resolved."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lgi.data.catalogue import catalogue
from lgi.errors import InputError, located, unknown
from lgi.pipeline.study.entries import listed
from lgi.yaml_files import CONFIG, WORKFLOW_ROOT, read_yaml, validate


@dataclass(frozen=True, kw_only=True)
class Config:
    study_path: Path
    mirror: Path | None
    device: str
    threads: int
    jobs_per_gpu: int
    side_by_side: int
    checkpoint_seconds: float
    job_hours: float
    redo: str
    accepted_terms: list[str]
    include_restricted: list[str]
    subgraph_gb: float
    reuse: list[Path]  # the folders in whose results/recorded to look for finished runs


def load_config(overrides: dict[str, Any], launch_folder: Path) -> Config:
    """Merge `overrides` into the default config.

    Relative paths are looked up where the command was typed, and then in Snakemake's --directory.
    """
    values = read_yaml(CONFIG / "config.yaml") | overrides
    with located("config"):
        validate(values, "config")
        return Config(
            study_path=_find_study(str(values.pop("study")), launch_folder),
            mirror=_find_mirror(values.pop("mirror") or os.environ.get("LGI_MIRROR"), launch_folder),
            accepted_terms=_restricted_datasets(values.pop("accept_terms")),
            include_restricted=_restricted_datasets(values.pop("include_restricted")),
            reuse=_folders_to_reuse(values.pop("reuse"), launch_folder),
            **values,
        )


def recorded_roots() -> list[Path]:
    """List the folders to search for recorded studies: the working folder, and the checkout of this code."""
    return list(dict.fromkeys([Path.cwd(), WORKFLOW_ROOT.resolve()]))


def _folders_to_reuse(text: str, launch_folder: Path) -> list[Path]:
    if text == "nothing":
        return []
    if text == "recorded":
        return recorded_roots()
    for place in _places(text, launch_folder):
        if (place / "results" / "recorded").is_dir():
            return [place]
    raise InputError(f"reuse is {text!r}; it must be nothing, recorded, or a folder that holds results/recorded")


def _restricted_datasets(given: str | list[str]) -> list[str]:
    restricted = [name for name, dataset in catalogue().items() if dataset.terms]
    names = [name.strip().lower() for name in listed(given)]
    if others := set(names) - set(restricted):
        raise unknown("dataset with terms", min(others), restricted)
    return names


def _places(text: str, launch_folder: Path) -> list[Path]:
    return [Path(os.path.abspath(folder / Path(text).expanduser())) for folder in (launch_folder, Path.cwd())]


def _find_study(text: str, launch_folder: Path) -> Path:
    built_in = {path.stem: path for path in sorted((CONFIG / "studies").glob("*.yaml"))}
    if text.lower() in built_in:
        return built_in[text.lower()]
    for place in (place for suffix in ("", ".yaml", ".yml") for place in _places(text + suffix, launch_folder)):
        if place.is_file():
            return place
    if Path(text).suffix:
        raise InputError(f"the study file {text!r} does not exist")
    raise unknown("study", text, [*built_in, *(path.name for path in launch_folder.glob("*.y*ml"))])


def _find_mirror(text: str | None, launch_folder: Path) -> Path | None:
    if not text:
        return None
    for place in _places(text, launch_folder):
        if place.is_dir():
            return place
    raise InputError(f"the mirror {text!r} is not a folder")
