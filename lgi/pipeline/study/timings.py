"""A study's timing, expanded into its cases."""

import math
from dataclasses import asdict, dataclass, fields, replace
from itertools import product
from typing import Any

from lgi.data.catalogue import Dataset
from lgi.data.kinds import LINKS, NODES
from lgi.errors import InputError, unknown
from lgi.files import short_hash
from lgi.methods import validate_settings
from lgi.methods.names import parse_model
from lgi.pipeline.runs.setups import Setup
from lgi.pipeline.study.entries import check_entry, find_dataset, listed, lower_keys
from lgi.pipeline.study.experiments import make_setup
from lgi.pipeline.timing.cases import GENERATED, METHODS, ON_REQUEST, Case, Limits, cases_of
from lgi.pipeline.timing.features.catalogue import features_named
from lgi.training.method import Model

_MOST_CASES = 10_000
_UNUSED = {
    "sampling": {"modules", "settings"},
    "epoch": {"temperature", "settings"},
    "network": {"methods", "nodes", "modules", "k", "temperature"},
    "feature": {"models", "modules", "k", "temperature", "settings"},
}
_HASHED_IF_SET = ("clock", "repeats")  # At their defaults they rename no stored table.


@dataclass(frozen=True, kw_only=True)
class TimingStudy:
    name: str
    description: str
    cases: list[Case]
    limits: Limits

    @property
    def digest(self) -> str:
        return short_hash([self.name, _hashed(self.limits), [str(_hashed(case)) for case in self.cases]])


def _hashed(given: Case | Limits) -> tuple[Any, ...]:
    values = asdict(given)
    optional = {name: values.pop(name) for name in _HASHED_IF_SET if name in values}
    changed = [(name, value) for name, value in optional.items() if value != getattr(type(given), name)]
    return (*values.values(), *changed)


def expand_timing(name: str, entry: dict[str, Any], known: dict[str, Dataset]) -> TimingStudy:
    check_entry(entry, "timings")
    if unused := entry.keys() & _UNUSED[entry["measure"]]:
        raise InputError(f"{min(unused)} does not apply to measure: {entry['measure']}")
    expand = {"network": _networks, "feature": _features}.get(entry["measure"], _backends)
    cases = [replace(case, clock=entry.get("clock", Case.clock)) for case in expand(entry, known)]
    return TimingStudy(
        name=name,
        description=entry.get("description", ""),
        cases=list(dict.fromkeys(cases)),
        limits=Limits(**{limit.name: entry[limit.name] for limit in fields(Limits) if limit.name in entry}),
    )


def _features(entry: dict[str, Any], known: dict[str, Dataset]) -> list[Case]:
    features, sizes = features_named(listed(entry["data"])), sorted(listed(entry.get("nodes", [])))
    cases = [case for feature in features for case in cases_of(feature, sizes or feature.sizes)]
    available = sorted({case.method for case in cases})
    methods = listed(entry.get("methods", available))
    if others := set(methods) - set(available):
        raise unknown("method", min(others), available)
    return [case for case in cases if case.method in methods]


def _setups(entry: dict[str, Any], known: dict[str, Dataset]) -> list[Setup]:
    given = lower_keys(entry.get("settings", {}))
    validate_settings(given)
    models = [parse_model(text) for text in listed(entry.get("models", Case.model))]
    return [make_setup(find_dataset(text, known), model, given) for text in listed(entry["data"]) for model in models]


def _networks(entry: dict[str, Any], known: dict[str, Dataset]) -> list[Case]:
    setups, cases = _setups(entry, known), []
    for setup in setups:
        if setup.task != NODES or setup.settings.protocol == LINKS or setup.model.method.inputs.rewire:
            raise InputError("only the classification of a whole graph's nodes, on its own or a latent graph, is timed")
        case = Case(measure="network", data=setup.dataset, model=setups[0].model.name, method=setup.model.name)
        cases.append(replace(case, path=setup.data_path, recipe=setup.settings.changed()))
    return cases


def _backends(entry: dict[str, Any], known: dict[str, Dataset]) -> list[Case]:
    measure = entry["measure"]
    methods = [text.strip().lower() for text in listed(entry.get("methods", list(METHODS[measure])))]
    available = (*ON_REQUEST[measure], *METHODS[measure])
    if others := set(methods) - set(available):
        raise unknown("method", min(others), available)
    models = [parse_model(text) for text in listed(entry.get("models", Case.model))]
    sweep: dict[str, list[Any]] = {
        key: sorted(listed(entry[key])) for key in ("modules", "k", "temperature") if key in entry
    }
    sweep["method"] = [method for method in available if method in methods]
    sizes, data = sorted(listed(entry.get("nodes", []))), listed(entry["data"])
    if math.prod(map(len, [data, models, sizes or [None], *sweep.values()])) > _MOST_CASES:
        raise InputError(f"it asks for more than {_MOST_CASES:,} cases, the limit")
    subjects = [case for text in data for model in models for case in _subjects(measure, text, model, sizes, known)]
    for case in subjects:
        nodes, k = case.nodes or known[case.data].counts.get("nodes"), max(sweep.get("k", [case.k]))
        if nodes is not None and k >= nodes:
            raise InputError(f"k = {k} needs more nodes than the {nodes:,} of {case.data}")
    return [
        replace(case, **dict(zip(sweep, values, strict=True)))
        for case in subjects
        for values in product(*sweep.values())
    ]


def _subjects(measure: str, text: str, model: Model, sizes: list[int], known: dict[str, Dataset]) -> list[Case]:
    if model.layer != "GCN" or not model.method.description.lists_layers or model.signature is None:
        raise InputError(f"only GCN-dDGM and GCN-dDGM* models are timed; got {model.name}")
    name = text.strip().lower()
    if name not in known and name not in GENERATED[measure]:
        raise unknown("data", text, [*GENERATED[measure], *known])
    if model.needs_graph and not (name in known and known[name].has_graph):
        model = parse_model(f"GCN-dDGM*-{model.signature}")
    case = Case(measure=measure, data=name, model=model.name, method="")
    if name in GENERATED[measure]:
        if not sizes:
            raise InputError(f"{name} is generated, so say how many nodes it should have")
        return [replace(case, nodes=nodes) for nodes in sizes]
    dataset = known[name]
    if dataset.task != NODES:
        raise InputError(f"{name} trains in mini-batches, and only whole graphs are timed")
    return [replace(case, path=dataset.data_path, recipe=model.recipe_for(dataset))]
