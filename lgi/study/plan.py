"""A study file, expanded into the runs that it asks for."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from lgi.datasets.catalogue import Dataset, catalogue
from lgi.datasets.splits import FOLDS
from lgi.documents import read_yaml, schema, validate
from lgi.errors import InputError, located, unknown
from lgi.files import short_hash
from lgi.models import Model, parse_model
from lgi.runs import Setup
from lgi.settings import Settings, check_temperature

_MOST_RUNS = 200_000
# A study's folders sit beside these, in results/ and reports/.
_RESERVED_NAMES = ("data", "jobs", "logs", "raw", "recorded", "runs", "templates", "timings")


@dataclass(frozen=True)
class Cell:
    """One entry of an experiment's table."""

    setup: Setup
    variant: str  # the swept settings, other than k, that tell it from its neighbours


@dataclass(frozen=True, kw_only=True)
class Experiment:
    name: str
    cells: list[Cell]
    seeds: list[int]
    drawn_models: list[Model]


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    title: str
    description: str
    datasets: dict[str, Dataset]
    experiments: list[Experiment]

    @property
    def digest(self) -> str:
        """Changes with anything that the run table or the report shows."""
        experiments = [
            [each.name, each.seeds, [model.name for model in each.drawn_models]]
            + [[cell.setup.key, cell.variant] for cell in each.cells]
            for each in self.experiments
        ]
        return short_hash([self.title, self.description, experiments])


def load_study(path: Path) -> Study:
    with located(path.name):
        _check_name(path.stem)
        content = _lower_keys(read_yaml(path))
        if isinstance(content, dict) and isinstance(content.get("experiments"), dict):
            content["experiments"] = {str(name): _lower_keys(entry) for name, entry in content["experiments"].items()}
            for name, entry in content["experiments"].items():
                with located(f"experiment {name!r}"):
                    _check_keys(entry)
        validate(content, "study")
        experiments = []
        for name, entry in content["experiments"].items():
            with located(f"experiment {name!r}"):
                experiments.append(_expand(name, entry, catalogue()))
    used = (cell.setup.dataset for experiment in experiments for cell in experiment.cells)
    return Study(
        name=path.stem,
        title=content.get("title", path.stem),
        description=content.get("description", ""),
        datasets={name: catalogue()[name] for name in used},
        experiments=experiments,
    )


def _check_name(name: str) -> None:
    if name.lower() in _RESERVED_NAMES:
        raise InputError(f"a study cannot be called {name!r}, as the workflow keeps a folder of that name; rename it")
    if not re.fullmatch(r"\w[\w .+()-]*", name):
        raise InputError("a study's file name may hold only letters, digits, spaces and . _ + - ( ); rename it")


def _lower_keys(content: Any) -> Any:
    if not isinstance(content, dict):
        return content
    lowered = {str(key).lower(): value for key, value in content.items()}
    if len(lowered) < len(content):
        raise InputError(f"two keys differ only in letter case, among {', '.join(map(str, content))}")
    return lowered


def _experiment_keys() -> list[str]:
    return list(schema("study")["properties"]["experiments"]["additionalProperties"]["properties"])


def _check_keys(entry: Any) -> None:
    valid = [*_experiment_keys(), *schema("settings")["properties"]]
    for key in entry if isinstance(entry, dict) else ():
        if key not in valid:
            raise unknown("key", key, valid)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _expand(name: str, entry: dict[str, Any], known: dict[str, Dataset]) -> Experiment:
    datasets = [_find_dataset(text, known) for text in _listed(entry["datasets"])]
    models = [parse_model(text) for text in _listed(entry["models"])]
    seeds = entry.get("seeds", 10)
    seeds = sorted(seeds) if isinstance(seeds, list) else list(range(seeds))
    sweep = {key: _listed(value) for key, value in entry.items() if key not in _experiment_keys()}
    runs = math.prod(map(len, [datasets, models, seeds, *sweep.values()]))
    if runs > _MOST_RUNS:
        raise InputError(f"it asks for {runs:,} runs; the limit is {_MOST_RUNS:,}")
    for key, values in sweep.items():
        if not values:
            raise InputError(f"{key}: an empty list leaves nothing to run")
        for value in values:
            validate({key: value}, "settings")
    cells = {cell.setup.key: cell for dataset in datasets for model in models for cell in _cells(dataset, model, sweep)}
    return Experiment(name=name, cells=list(cells.values()), seeds=seeds, drawn_models=_drawn_models(entry, models))


def _find_dataset(text: str, known: dict[str, Dataset]) -> Dataset:
    if text.strip().lower() not in known:
        raise unknown("dataset", text, known)
    return known[text.strip().lower()]


def _cells(dataset: Dataset, model: Model, sweep: dict[str, list[Any]]) -> Iterator[Cell]:
    if model.needs_graph and not dataset.has_graph:
        instead = Model(model.layer, model.signature or "EHS", star=True).name
        raise InputError(f"{model.name} needs a graph and {dataset.name} has none; use MLP or {instead}")
    swept = [key for key, values in sweep.items() if len(values) > 1 and key != "k" and Settings.affects(key, model)]
    for values in product(*sweep.values()):
        settings = Settings(**dataset.recipe(model.name) | dict(zip(sweep, values, strict=True))).for_model(model)
        if model.signature:
            settings.component_dim(model.signature)
            check_temperature(settings.log_temperature, settings.log_temperature_limit)
        splits = FOLDS if settings.protocol == "cv10" else dataset.official_splits
        if not splits:
            raise InputError(f"{dataset.name} has no official split; use protocol: cv10")
        setup = Setup(
            dataset=dataset.name, data_identity=dataset.identity, model=model, settings=settings, splits=splits
        )
        yield Cell(setup, ", ".join(f"{key}={getattr(settings, key)}" for key in swept))


def _drawn_models(entry: dict[str, Any], models: list[Model]) -> list[Model]:
    latent = [model for model in models if model.signature]
    if "draw" not in entry:
        return sorted(latent, key=lambda model: (len(model.signature or ""), model.star))[-1:]
    drawn = [parse_model(text) for text in _listed(entry["draw"])]
    for model in drawn:
        if model not in latent:
            raise InputError(f"draw: {model.name} is not one of this experiment's latent-graph models")
    return drawn
