"""Which of the paper's datasets, tables and figures a study has run."""

import re
from functools import cache
from typing import Any, NamedTuple

import pandas as pd

from lgi.data.catalogue import catalogue
from lgi.pipeline.study.entries import listed
from lgi.pipeline.study.inheritance import read_study
from lgi.pipeline.study.plan import Study
from lgi.pipeline.study.report_items import ReportItem
from lgi.report.analysis.study_results import StudyResults
from lgi.report.analysis.verdicts import NOT_RUN
from lgi.yaml_files import CONFIG

RUN, PARTLY_RUN, STAND_IN, WITHHELD = "run", "partly run", "stand-in", "withheld"
_PAPER = "paper"
_DATASETS = (
    *("texas", "wisconsin", "squirrel", "chameleon", "cora", "citeseer", "pubmed", "cs", "physics"),
    *("tadpole", "aero", "ogbn-arxiv", "ogbn-products", "qm9", "alchemy"),
)
_REPLACED = {"aero": "Aerothermodynamics"}
_OGB_STAND_IN = "github-subgraphs"
_LEFT_OUT = "The study leaves this out."
_NO_DATA = "The data was not at hand where the study ran."
_UNFINISHED = "Some runs have no result yet."


class Covered(NamedTuple):
    title: str
    state: str
    reason: str = ""
    item: str = ""  # The name of the table or figure that shows it, if any.


def reproduces_the_paper(study: Study) -> bool:
    """Whether this is the study `paper`, or one that descends from it and keeps its claims."""
    name = study.extends or study.reference
    while name != _PAPER and study.extends and (parent := _built_in(name).get("extends")):
        name = parent
    return name == _PAPER and bool(study.claims)


@cache
def _built_in(name: str) -> dict[str, Any]:
    return read_study(CONFIG / "studies" / f"{name}.yaml")


def covered_datasets(results: StudyResults) -> list[Covered]:
    study, found = results.study, []
    tables = [each for each in study.report_items if each.section == "table" and each.experiments]
    for name in _DATASETS:
        title = _REPLACED.get(name, catalogue()[name].title)
        runs = results.runs[results.runs["dataset"] == name]
        item = next((each.name for each in tables if any(setup.dataset == name for setup in each.setups)), "")
        state, reason = _state(results, runs, [name]) if len(runs) else (NOT_RUN, _LEFT_OUT)
        if state == NOT_RUN and name.startswith("ogbn-") and _OGB_STAND_IN in study.datasets:
            reason += f" {study.datasets[_OGB_STAND_IN].title} stands in, and decides nothing."
        found.append(Covered(title, state, reason, item))
    return found


def covered_items(results: StudyResults, section: str) -> list[Covered]:
    """List the paper's numbered tables or figures, each titled by its number."""
    items, found = {each.name: each for each in results.study.report_items}, []
    for name, entry in _built_in(_PAPER)[f"{section}s"].items():
        if not re.fullmatch(rf"{section}\d+", name):
            continue
        number = name.removeprefix(section)
        if name in items:
            found.append(Covered(number, *_continued_state(results, name, section), name))
        elif (other := _substitute(results.study, entry)) and _item_state(results, other)[0] != NOT_RUN:
            found.append(Covered(number, PARTLY_RUN, "The study has a shorter table instead.", other.name))
        else:
            found.append(Covered(number, NOT_RUN, _LEFT_OUT))
    return found


def _continued_state(results: StudyResults, name: str, section: str) -> tuple[str, str]:
    """Find the state of an item together with its continuations, such as table20_alchemy."""
    items = {each.name: each for each in results.study.report_items}
    state, reason = _item_state(results, items[name])
    for other, entry in _built_in(_PAPER)[f"{section}s"].items():
        if state == RUN and other.startswith(f"{name}_"):
            its_state, why = _item_state(results, items[other]) if other in items else (NOT_RUN, _LEFT_OUT)
            if its_state != RUN:
                return PARTLY_RUN, f"{entry['title'].rpartition(': ')[2]} is {its_state}. {why}"
    return state, reason


def _item_state(results: StudyResults, item: ReportItem) -> tuple[str, str]:
    if item.timing and results.timings_of(item).empty:
        return NOT_RUN, "Nothing has been timed yet."
    if item.show == "layers":
        if all(setup.key in results.layers for setup in item.setups):
            return RUN, ""
        return _not_run(results, [setup.dataset for setup in item.setups], "The networks have not been built yet.")
    runs = results.runs_of(item.experiments) if item.experiments else results.runs.iloc[:0]
    names = list(runs["dataset"].unique()) or item.datasets
    state, reason = _state(results, runs, names)
    restricted = [dataset for name in names if (dataset := results.study.datasets[name]).terms]
    if item.kind.part and restricted and state != NOT_RUN:
        return WITHHELD, f"{restricted[0].title}'s terms forbid passing on drawings of single patients."
    return state, reason


def _state(results: StudyResults, runs: pd.DataFrame, datasets: list[str]) -> tuple[str, str]:
    lacking = runs["status"].isin(["missing", "failed"])
    if len(runs) and lacking.all():
        return _not_run(results, datasets, "No run has a result yet.")
    stand_ins = [dataset for name in datasets if (dataset := results.study.datasets[name]).stand_in]
    if stand_ins:
        reasons = {
            f"A substitute replaces {stand_ins[0].stand_in}.": True,
            "The other data are real.": len(stand_ins) < len(datasets),
            _UNFINISHED: lacking.any(),
        }
        return STAND_IN, " ".join(reason for reason, applies in reasons.items() if applies)
    return (PARTLY_RUN, _UNFINISHED) if lacking.any() else (RUN, "")


def _not_run(results: StudyResults, datasets: list[str], otherwise: str) -> tuple[str, str]:
    return NOT_RUN, _NO_DATA if all(results.facts[name].get("unseen") for name in datasets) else otherwise


def _substitute(study: Study, entry: dict[str, Any]) -> ReportItem | None:
    """Find the study's own table of scores that has the most cells of a table that the study leaves out."""
    if entry.get("show", "scores") != "scores":
        return None
    names = [name for group in listed(entry.get("experiments", [])) for name in listed(group)]

    def shared_cells(item: ReportItem) -> int:
        setups = [cell.setup for each in item.experiments if each.name in names for cell in each.cells]
        return sum(setup.model.name in listed(entry.get("models", setup.model.name)) for setup in setups)

    own = [each for each in study.report_items if each.show == "scores" and each.name.startswith("table_")]
    return max(filter(shared_cells, own), key=shared_cells, default=None)
