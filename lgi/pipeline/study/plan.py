"""A study file, checked and expanded."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from lgi.data.catalogue import Dataset, catalogue
from lgi.errors import InputError, check_length, located, unknown
from lgi.files import short_hash
from lgi.methods import validate_settings
from lgi.pipeline.study.comparisons import Comparison, define_claims
from lgi.pipeline.study.entries import listed, lower_keys
from lgi.pipeline.study.experiments import Experiment, expand_experiment
from lgi.pipeline.study.inheritance import read_study
from lgi.pipeline.study.report_items import ReportItem, ReportItemSources, check_name, define_report_item
from lgi.pipeline.study.timings import TimingStudy, expand_timing
from lgi.pipeline.study.unread_settings import unread
from lgi.pipeline.study.user_data import define_dataset
from lgi.pipeline.study.user_models import define_model
from lgi.training.method import Model
from lgi.yaml_files import CONFIG, read_yaml

# A study's folders sit beside these, in results/ and reports/.
_RESERVED_NAMES = ("data", "flow", "jobs", "logs", "raw", "recorded", "runs", "templates", "timings")
_SHARED_TIMINGS = ("quickstart", "runtime", "speed")
_MOST_RUNS = 500_000

Expanded = TypeVar("Expanded")


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    reference: str  # what names it after study=
    extends: str | None  # the name of a built-in study
    title: str
    description: str
    datasets: dict[str, Dataset]
    experiments: list[Experiment]
    timings: list[TimingStudy]
    limits: list[str]
    report_items: list[ReportItem]
    claims: dict[str, list[str]]  # the experiments or timings that test each
    comparisons: dict[str, list[Comparison]]  # by the claim that they test
    text_hash: str
    geometry: list[str]  # The datasets whose geometry the report gives.
    unread_settings: list[str]  # These are settings of the whole study that none of its runs reads.
    keep_networks: bool  # It decides no result, and so is in no id.

    @property
    def default_experiments(self) -> list[Experiment]:
        """The experiments that no named table or figure shows. Each gets a section of the report."""
        shown = {experiment.name for item in self.report_items for experiment in item.experiments}
        return [experiment for experiment in self.experiments if experiment.name not in shown]

    @property
    def warnings(self) -> list[str]:
        texts = [f"In experiment {each.name!r}, {text}." for each in self.experiments for text in each.warnings]
        return texts + [f"In settings, {name} has no effect, as no run reads it." for name in self.unread_settings]

    @property
    def default_timings(self) -> list[TimingStudy]:
        return [timing for timing in self.timings if all(each.timing != timing.name for each in self.report_items)]

    def reduced_to(self, name: str) -> "Study":
        """Return the part of this study that one named table or figure needs."""
        (item,) = (each for each in self.report_items if each.name == name)
        experiments = item.experiments
        timings = [timing for timing in self.timings if timing.name == item.timing]
        used = _used_datasets(experiments, timings, [item])
        datasets = {name: self.datasets[name] for name in used}
        return replace(
            self,
            datasets=datasets,
            experiments=experiments,
            timings=timings,
            report_items=[item],
            claims={},
            comparisons={},
        )

    @property
    def digest(self) -> str:
        """A hash that changes whenever the run table or the report would change."""
        experiments = [
            [each.name, each.seeds, [model.name for model in each.drawn_models]]
            + [[cell.setup.key, cell.variant, cell.choice] for cell in each.cells]
            for each in self.experiments
        ]
        captions = [[dataset.title, dataset.credit, dataset.stand_in] for dataset in self.datasets.values()]
        timings = [[each.name, each.description, each.digest] for each in self.timings]
        return short_hash([self.title, self.description, captions, experiments, timings, self.text_hash, self.warnings])


def load_study(path: Path) -> Study:
    with located(path.name):
        check_study_name(path.stem)
        content = read_study(path)
        user_datasets = _expand_all("dataset", content.get("datasets", {}), define_dataset, path.parent)
        known = catalogue() | {dataset.name: dataset for dataset in user_datasets}
        if len({dataset.name for dataset in user_datasets}) < len(user_datasets):
            raise InputError("two datasets' names differ only in letter case")
        defined = _expand_all("model", content.get("models", {}), define_model, path.parent)
        models = {model.name.lower(): model for model in defined}
        if len(models) < len(defined):
            raise InputError("two models' names differ only in letter case")
        with located("settings"):
            shared = _shared_settings(content.get("settings", {}))
        experiments = _expand_experiments(content.get("experiments", {}), known, models, shared)
        timings = _expand_all("timing", _timing_entries(content), expand_timing, known)
        if not experiments and not timings:
            raise InputError("it has neither experiments nor timings")
        by_name, timed = {each.name: each for each in experiments}, [each.name for each in timings]
        report_items = [
            item
            for kind in ("table", "figure")
            for item in _expand_all(
                kind,
                content.get(f"{kind}s", {}),
                define_report_item,
                ReportItemSources(kind, by_name, timed, known, models),
            )
        ]
        claims = {key: listed(names) for key, names in content.get("claims", {}).items()}
        for key, names in claims.items():
            with located(f"claim {key!r}"):
                for name in names:
                    check_name(*(("timing", name, timed) if key == "symbolic" else ("experiment", name, list(by_name))))
        comparisons = define_claims(content.get("comparisons", {}), by_name, known)
        with located("geometry"):
            trained = {cell.setup.dataset for each in experiments for cell in each.cells}
            # A built-in dataset's geometry is in the manual, and finding it again would outlast a small study.
            by_default = [dataset.name for dataset in user_datasets if dataset.name in trained]
            geometry = _with_geometry(content.get("geometry", by_default), experiments)
    return Study(
        name=path.stem,
        reference=path.stem if path.parent == CONFIG / "studies" else _reference(path),
        extends=content.get("extends"),
        title=content.get("title", path.stem),
        description=content.get("description", ""),
        datasets={name: known[name] for name in _used_datasets(experiments, timings, report_items)},
        experiments=experiments,
        timings=timings,
        limits=content.get("limits", []),
        geometry=geometry,
        unread_settings=unread(list(shared), [cell.setup for each in experiments for cell in each.cells], known),
        keep_networks=content.get("keep_networks", True),
        report_items=report_items,
        claims=claims,
        comparisons=comparisons,
        text_hash=short_hash(
            str([content.get(key) for key in ("limits", "tables", "figures", "claims", "comparisons", "geometry")])
        ),
    )


def _reference(path: Path) -> str:
    """Return the study file's path as it is typed in the working folder."""
    path = path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _used_datasets(
    experiments: list[Experiment], timings: list[TimingStudy], report_items: list[ReportItem]
) -> list[str]:
    shown = [experiment for item in report_items for part in item.parts for experiment in part]
    used = [cell.setup.dataset for experiment in experiments + shown for cell in experiment.cells]
    used += [case.data for timing in timings for case in timing.cases if case.path]
    return used + [name for item in report_items if not item.parts for name in item.datasets]


def _with_geometry(entry: bool | str | list[str], experiments: list[Experiment]) -> list[str]:
    """List the datasets that `geometry` asks for, of those that the study trains on."""
    trained = list(dict.fromkeys(cell.setup.dataset for each in experiments for cell in each.cells))
    if isinstance(entry, bool):
        return trained if entry else []
    names = [name.strip().lower() for name in listed(entry)]
    for name in names:
        check_name("dataset", name, trained)
    return names


def _timing_entries(content: dict[str, Any]) -> dict[str, Any]:
    entries = content.get("timings", {})
    if not isinstance(entries, str):
        return entries
    if entries.lower() not in _SHARED_TIMINGS:
        raise unknown("study to take timings from", entries, _SHARED_TIMINGS)
    return read_yaml(CONFIG / "studies" / f"{entries.lower()}.yaml")["timings"]


def _shared_settings(entry: dict[Any, Any]) -> dict[str, Any]:
    shared = lower_keys(entry)
    for key, value in shared.items():
        if isinstance(value, list | dict):
            raise InputError(f"{key} takes one value here; give a list or a range in an experiment")
    validate_settings(shared)
    return shared


def _expand_experiments(
    entries: dict[Any, Any], known: dict[str, Dataset], user_models: dict[str, Model], shared: dict[str, Any]
) -> list[Experiment]:
    experiments: list[Experiment] = []
    runs = 0
    for name, entry in entries.items():
        experiments += _expand_all("experiment", {name: entry}, expand_experiment, known, user_models, shared)
        runs += len(experiments[-1].cells) * len(experiments[-1].seeds)
        if runs > _MOST_RUNS:
            raise InputError(f"its experiments ask for over {_MOST_RUNS:,} runs, the limit; split the file")
    return experiments


def _expand_all(kind: str, entries: dict[Any, Any], expand: Callable[..., Expanded], *context: Any) -> list[Expanded]:
    expanded = []
    for name, entry in entries.items():
        check_length(f"the {kind}", str(name))
        with located(f"{kind} {str(name)!r}"):
            expanded.append(expand(str(name), lower_keys(entry), *context))
    return expanded


def check_study_name(name: str) -> None:
    check_length("the study", name)
    if name.lower() in _RESERVED_NAMES:
        raise InputError(f"a study cannot be called {name!r}, as the workflow keeps a folder of that name; rename it")
    if not re.fullmatch(r"\w[\w .+()-]*", name):
        raise InputError("a study's file name may hold only letters, digits, spaces and . _ + - ( ); rename it")
