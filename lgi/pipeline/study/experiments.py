"""A study's experiment, expanded into the runs that it asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from lgi.data.catalogue import Dataset
from lgi.data.kinds import FEW_LABELS, LINKS
from lgi.data.splits import FOLDS, RANDOM_SPLITS
from lgi.errors import InputError
from lgi.methods import settings_schema
from lgi.methods.names import parse_model
from lgi.pipeline.runs.setups import Setup
from lgi.pipeline.study.compatibility import check_model, check_settings
from lgi.pipeline.study.entries import check_entry, find_dataset, listed, schema_keys
from lgi.pipeline.study.tuning import Sweep
from lgi.pipeline.study.unread_settings import setting_warnings
from lgi.training.adaptations import open_adaptation
from lgi.training.method import Model

_MOST_RUNS = 200_000


@dataclass(frozen=True)
class Cell:
    """One entry of an experiment's table or, where settings are tuned, one candidate for that entry."""

    setup: Setup
    variant: str  # the swept settings, other than k, that tell it from its neighbours
    choice: str = ""  # its values of the settings that are chosen within each fold

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.setup.model.name, self.variant]))


@dataclass(frozen=True, kw_only=True)
class Experiment:
    name: str
    cells: list[Cell]
    seeds: list[int]
    drawn_models: list[Model]
    choose: list[str]
    searched: dict[str, Any] = field(default_factory=dict)  # the list or range of each setting in `choose`
    is_random: bool = False  # whether its candidates are random trials, and not a grid
    warnings: list[str] = field(default_factory=list)


def expand_experiment(
    name: str,
    entry: dict[str, Any],
    known: dict[str, Dataset],
    user_models: dict[str, Model] | None = None,
    shared: dict[str, Any] | None = None,
) -> Experiment:
    """Expand an experiment into its cells.

    `user_models` maps lower-case names to the user's models, and `shared` holds the settings of the whole study.
    """
    user_models, shared = user_models or {}, shared or {}
    typed = listed(entry.get("models", [])) if isinstance(entry, dict) else []
    used = [user_models[key] for text in typed if (key := str(text).strip().lower()) in user_models]
    arguments = [key for model in used for key in model.method.arguments]
    check_entry(entry, "experiments", also=[*settings_schema()["properties"], *arguments])
    datasets = [find_dataset(text, known) for text in listed(entry["datasets"])]
    models = [parse_model(text, user_models) for text in listed(entry["models"])]
    seeds = entry.get("seeds", 10)
    seeds = sorted(seeds) if isinstance(seeds, list) else list(range(seeds))
    given = {key: value for key, value in entry.items() if key not in schema_keys("experiments")}
    choose = [key.strip().lower() for key in listed(entry.get("choose", []))]
    sweep = Sweep(shared | given, choose, entry.get("trials"), models)
    runs = len(datasets) * len(models) * len(seeds) * sweep.size
    if runs > _MOST_RUNS:
        raise InputError(f"it asks for {runs:,} runs; the limit is {_MOST_RUNS:,}")
    cells = {
        cell.setup.key: cell
        for dataset, model in product(datasets, models)
        for cell in _cells(dataset, model, sweep, entry.get("label", ""))
    }
    return Experiment(
        name=name,
        cells=list(cells.values()),
        seeds=seeds,
        drawn_models=_drawn_models(entry, models, user_models),
        choose=sweep.chosen,
        searched=sweep.searched,
        is_random="trials" in entry,
        warnings=list(setting_warnings(sweep, list(given), [cell.setup for cell in cells.values()], known)),
    )


def make_setup(dataset: Dataset, model: Model, given: dict[str, Any]) -> Setup:
    check_model(model, dataset)
    recipe = model.recipe_for(dataset)
    recipe |= model.method.overrides.refine(model, dataset, recipe | given)
    settings = model.settings_for(recipe | given, dataset.task)
    check_settings(settings, model, dataset)
    return Setup(
        dataset=dataset.name,
        data_identity=dataset.identity,
        reader_revision=dataset.reader_revision,
        model=model,
        settings=settings,
        adapted=open_adaptation(model, settings, dataset, given),
        splits=_count_splits(dataset, settings.protocol),
        task=dataset.task,
        metric="roc_auc" if settings.protocol == LINKS else dataset.metric,
    )


def _cells(dataset: Dataset, model: Model, sweep: Sweep, label: str) -> Iterator[Cell]:
    for given in sweep.combinations():
        setup = make_setup(dataset, model, given)
        named_settings, values = model.named_settings(setup.settings, dataset.task), setup.settings.values()
        swept = [key for key in sweep.varied if key in named_settings]
        named = {key: f"{key}={values[key]}" for key in swept}
        # An ablation is shown by its value alone, and k has a column of its user_models.
        shown_apart = [key for key in ("k", "ablation") if key not in setup.settings.arguments]
        ablation = setup.settings.ablation
        variant = [label, "" if ablation == "none" or "ablation" in sweep.chosen else ablation.replace("_", " ")]
        variant += [named[key] for key in swept if key not in (*shown_apart, *sweep.chosen)]
        choice = [named[key] for key in swept if key in sweep.chosen]
        yield Cell(setup, ", ".join(filter(None, variant)), ", ".join(choice))


def _count_splits(dataset: Dataset, protocol: str) -> int:
    if protocol == "official" and not dataset.official_splits:
        raise InputError(f"{dataset.name} has no official split; use protocol: cv10")
    if protocol in ("random", FEW_LABELS) and dataset.reader == "tadpole":
        raise InputError("tadpole's features were selected within its stored folds, so other splits would leak labels")
    return {"cv10": FOLDS, "official": dataset.official_splits}.get(protocol, RANDOM_SPLITS)


def _drawn_models(entry: dict[str, Any], models: list[Model], user_models: dict[str, Model]) -> list[Model]:
    """Choose the models whose latent graphs the report draws.

    By default, of the models that differ only in their signature, that is the one with the most components.
    """
    latent = [model for model in models if model.method.keeps_graph]
    if "draw" not in entry:
        by_size = sorted(
            (each for each in latent if each.signature), key=lambda each: (len(each.signature or ""), each.star)
        )
        return by_size[-1:] + [model for model in latent if not model.signature]
    drawn = [parse_model(text, user_models) for text in listed(entry["draw"])]
    for model in drawn:
        if model not in latent:
            raise InputError(f"draw: {model.name} is not one of this experiment's latent-graph models")
    return drawn
