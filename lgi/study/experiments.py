"""A study's experiment, expanded into the runs that it asks for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from lgi.datasets.catalogue import Dataset
from lgi.datasets.splits import FOLDS, RANDOM_SPLITS
from lgi.documents import schema, validate
from lgi.errors import InputError, unknown
from lgi.models import Model, parse_model
from lgi.runs import Setup
from lgi.settings import NODES, Settings, check_temperature
from lgi.study.entries import check_entry, find_dataset, listed, own_keys

_MOST_RUNS = 200_000


@dataclass(frozen=True)
class Cell:
    """One entry of an experiment's table, or one candidate for it."""

    setup: Setup
    variant: str  # the swept settings, other than k, that tell it from its neighbours
    choice: str = ""  # its values of the settings that are chosen within each fold


@dataclass(frozen=True, kw_only=True)
class Experiment:
    name: str
    cells: list[Cell]
    seeds: list[int]
    drawn_models: list[Model]
    choose: list[str]


def expand_experiment(name: str, entry: dict[str, Any], known: dict[str, Dataset]) -> Experiment:
    check_entry(entry, "experiments", also=schema("settings")["properties"])
    datasets = [find_dataset(text, known) for text in listed(entry["datasets"])]
    models = [parse_model(text) for text in listed(entry["models"])]
    seeds = entry.get("seeds", 10)
    seeds = sorted(seeds) if isinstance(seeds, list) else list(range(seeds))
    sweep = {key: listed(value) for key, value in entry.items() if key not in own_keys("experiments")}
    runs = len(datasets) * len(models) * len(seeds) * math.prod(map(len, sweep.values()))
    if runs > _MOST_RUNS:
        raise InputError(f"it asks for {runs:,} runs; the limit is {_MOST_RUNS:,}")
    for key, values in sweep.items():
        if not values:
            raise InputError(f"{key}: an empty list leaves nothing to run")
        for value in values:
            validate({key: value}, "settings")
    choose = [key.strip().lower() for key in listed(entry.get("choose", []))]
    for key in set(choose) - set(sweep):
        raise unknown("swept setting", key, sweep) if sweep else InputError("choose: no setting is swept")
    if "protocol" in choose:
        raise InputError("choose: protocols have different folds, so none can be chosen within a fold")
    cells = {
        cell.setup.key: cell
        for dataset, model in product(datasets, models)
        for cell in _cells(dataset, model, sweep, choose, entry.get("label", ""))
    }
    drawn = _drawn_models(entry, models)
    return Experiment(name=name, cells=list(cells.values()), seeds=seeds, drawn_models=drawn, choose=choose)


def _cells(
    dataset: Dataset, model: Model, sweep: dict[str, list[Any]], choose: list[str], label: str
) -> Iterator[Cell]:
    if model.needs_graph and not dataset.has_graph:
        instead = Model(model.layer, model.signature or "EHS", star=True).name
        raise InputError(f"{model.name} needs a graph and {dataset.name} has none; use MLP or {instead}")
    if model.fixed_graph and dataset.task != NODES:
        raise InputError(f"{model.name} needs a whole graph, and {dataset.name} trains in mini-batches")
    swept = [key for key, values in sweep.items() if len(values) > 1 and Settings.affects(key, model, dataset.task)]
    for values in product(*sweep.values()):
        settings = Settings(**dataset.recipe(model.name) | dict(zip(sweep, values, strict=True))).for_run(
            model, dataset.task
        )
        if model.signature:
            settings.component_dim(model.signature)
            check_temperature(settings.log_temperature, settings.log_temperature_limit)
        setup = Setup(
            dataset=dataset.name,
            data_identity=dataset.identity,
            model=model,
            settings=settings,
            splits=_count_splits(dataset, settings.protocol),
            task=dataset.task,
            metric=dataset.metric,
        )
        named = {key: f"{key}={getattr(settings, key)}" for key in swept}
        variant = [label] * bool(label) + [named[key] for key in swept if key not in ("k", *choose)]
        yield Cell(setup, ", ".join(variant), ", ".join(named[key] for key in swept if key in choose))


def _count_splits(dataset: Dataset, protocol: str) -> int:
    if protocol == "official" and not dataset.official_splits:
        raise InputError(f"{dataset.name} has no official split; use protocol: cv10")
    if protocol == "random" and dataset.reader == "tadpole":
        raise InputError("tadpole's features were selected within its stored folds, so other splits would leak labels")
    return {"cv10": FOLDS, "random": RANDOM_SPLITS, "official": dataset.official_splits}[protocol]


def _drawn_models(entry: dict[str, Any], models: list[Model]) -> list[Model]:
    latent = [model for model in models if model.signature]
    if "draw" not in entry:
        return sorted(latent, key=lambda model: (len(model.signature or ""), model.star))[-1:]
    drawn = [parse_model(text) for text in listed(entry["draw"])]
    for model in drawn:
        if model not in latent:
            raise InputError(f"draw: {model.name} is not one of this experiment's latent-graph models")
    return drawn
