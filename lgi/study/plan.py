"""A study file, checked and expanded."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from lgi.datasets.catalogue import Dataset, catalogue
from lgi.documents import read_yaml, validate
from lgi.errors import InputError, located
from lgi.files import short_hash
from lgi.study.entries import lower_keys
from lgi.study.experiments import Experiment, expand_experiment
from lgi.study.own_data import define_dataset
from lgi.study.timings import TimingStudy, expand_timing

# A study's folders sit beside these, in results/ and reports/.
_RESERVED_NAMES = ("data", "flow", "jobs", "logs", "raw", "recorded", "runs", "templates", "timings")

Expanded = TypeVar("Expanded")


@dataclass(frozen=True, kw_only=True)
class Study:
    name: str
    title: str
    description: str
    datasets: dict[str, Dataset]
    experiments: list[Experiment]
    timings: list[TimingStudy]

    @property
    def digest(self) -> str:
        """Changes with anything that the run table or the report shows."""
        experiments = [
            [each.name, each.seeds, [model.name for model in each.drawn_models]]
            + [[cell.setup.key, cell.variant] for cell in each.cells]
            for each in self.experiments
        ]
        captions = [[dataset.title, dataset.credit, dataset.stand_in] for dataset in self.datasets.values()]
        timings = [[each.name, each.description, each.digest] for each in self.timings]
        return short_hash([self.title, self.description, captions, experiments, timings])


def load_study(path: Path) -> Study:
    with located(path.name):
        _check_name(path.stem)
        content = lower_keys(read_yaml(path))
        validate(content, "study")
        own = _expand_all("dataset", content.get("datasets", {}), define_dataset, path.parent)
        known = catalogue() | {dataset.name: dataset for dataset in own}
        if len({dataset.name for dataset in own}) < len(own):
            raise InputError("two datasets' names differ only in letter case")
        experiments = _expand_all("experiment", content.get("experiments", {}), expand_experiment, known)
        timings = _expand_all("timing", content.get("timings", {}), expand_timing, known)
        if not experiments and not timings:
            raise InputError("it has neither experiments nor timings")
    used = [cell.setup.dataset for experiment in experiments for cell in experiment.cells]
    used += [case.data for timing in timings for case in timing.cases if case.path]
    return Study(
        name=path.stem,
        title=content.get("title", path.stem),
        description=content.get("description", ""),
        datasets={name: known[name] for name in used},
        experiments=experiments,
        timings=timings,
    )


def _expand_all(kind: str, entries: dict[Any, Any], expand: Callable[..., Expanded], context: Any) -> list[Expanded]:
    expanded = []
    for name, entry in entries.items():
        with located(f"{kind} {str(name)!r}"):
            expanded.append(expand(str(name), lower_keys(entry), context))
    return expanded


def _check_name(name: str) -> None:
    if name.lower() in _RESERVED_NAMES:
        raise InputError(f"a study cannot be called {name!r}, as the workflow keeps a folder of that name; rename it")
    if not re.fullmatch(r"\w[\w .+()-]*", name):
        raise InputError("a study's file name may hold only letters, digits, spaces and . _ + - ( ); rename it")
