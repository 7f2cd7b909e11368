"""A study's timing, expanded into its cases."""

import math
from dataclasses import astuple, dataclass, fields, replace
from itertools import product
from typing import Any

from lgi.benchmark.cases import GENERATED, METHODS, Case, Limits
from lgi.datasets.catalogue import Dataset
from lgi.documents import validate
from lgi.errors import InputError, unknown
from lgi.files import short_hash
from lgi.models import Model, parse_model
from lgi.settings import LINKS, NODES
from lgi.study.entries import check_entry, find_dataset, listed, lower_keys
from lgi.study.experiments import make_setup

_MOST_CASES = 10_000
_UNUSED = {
    "sampling": {"modules", "settings"},
    "epoch": {"temperature", "settings"},
    "network": {"methods", "nodes", "modules", "k", "temperature"},
}


@dataclass(frozen=True, kw_only=True)
class TimingStudy:
    name: str
    description: str
    cases: list[Case]
    limits: Limits

    @property
    def digest(self) -> str:
        return short_hash([self.name, astuple(self.limits), [str(astuple(case)) for case in self.cases]])


def expand_timing(name: str, entry: dict[str, Any], known: dict[str, Dataset]) -> TimingStudy:
    check_entry(entry, "timings")
    for unused in entry.keys() & _UNUSED[entry["measure"]]:
        raise InputError(f"{unused} does not apply to measure: {entry['measure']}")
    cases = (_networks if entry["measure"] == "network" else _backends)(entry, known)
    limits = Limits(**{field.name: entry[field.name] for field in fields(Limits) if field.name in entry})
    return TimingStudy(
        name=name, description=entry.get("description", ""), cases=list(dict.fromkeys(cases)), limits=limits
    )


def _networks(entry: dict[str, Any], known: dict[str, Dataset]) -> list[Case]:
    given, cases = lower_keys(entry.get("settings", {})), []
    validate(given, "settings")
    models = [parse_model(text) for text in listed(entry.get("models", Case.model))]
    for text, model in product(listed(entry["data"]), models):
        setup = make_setup(find_dataset(text, known), model, given)
        if setup.task != NODES or setup.settings.protocol == LINKS or model.fixed_graph:
            raise InputError("only the classification of a whole graph's nodes, on its own or a latent graph, is timed")
        case = Case(measure="network", data=setup.dataset, model=models[0].name, method=model.name)
        cases.append(replace(case, path=setup.data_path, recipe=setup.settings.changed()))
    return cases


def _backends(entry: dict[str, Any], known: dict[str, Dataset]) -> list[Case]:
    measure = entry["measure"]
    methods = [text.strip().lower() for text in listed(entry.get("methods", list(METHODS[measure])))]
    for method in set(methods) - set(METHODS[measure]):
        raise unknown("method", method, METHODS[measure])
    models = [parse_model(text) for text in listed(entry.get("models", Case.model))]
    sweep: dict[str, list[Any]] = {
        key: sorted(listed(entry[key])) for key in ("modules", "k", "temperature") if key in entry
    }
    sweep["method"] = [method for method in METHODS[measure] if method in methods]
    sizes, data = sorted(listed(entry.get("nodes", []))), listed(entry["data"])
    if math.prod(map(len, [data, models, sizes or [None], *sweep.values()])) > _MOST_CASES:
        raise InputError(f"it asks for more than {_MOST_CASES:,} cases, the limit")
    subjects = [case for text in data for model in models for case in _subjects(measure, text, model, sizes, known)]
    return [
        replace(case, **dict(zip(sweep, values, strict=True)))
        for case in subjects
        for values in product(*sweep.values())
    ]


def _subjects(measure: str, text: str, model: Model, sizes: list[int], known: dict[str, Dataset]) -> list[Case]:
    if model.layer != "GCN" or model.method or model.signature is None:
        raise InputError(f"only GCN-dDGM and GCN-dDGM* models are timed; got {model.name}")
    name = text.strip().lower()
    if name not in known and name not in GENERATED[measure]:
        raise unknown("data", text, [*GENERATED[measure], *known])
    if model.needs_graph and not (name in known and known[name].has_graph):
        model = replace(model, star=True)
    case = Case(measure=measure, data=name, model=model.name, method="")
    if name in GENERATED[measure]:
        if not sizes:
            raise InputError(f"{name} is generated, so say how many nodes it should have")
        return [replace(case, nodes=nodes) for nodes in sizes]
    dataset = known[name]
    if dataset.task != NODES:
        raise InputError(f"{name} trains in mini-batches, and only whole graphs are timed")
    return [replace(case, path=dataset.data_path, recipe=dataset.recipe(model.name))]
