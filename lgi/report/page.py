"""The report: one HTML page that needs no other file."""

import base64
import json
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lgi import __version__
from lgi.documents import WORKFLOW_ROOT
from lgi.records import source_fingerprint
from lgi.report.datasets import remarks
from lgi.report.drawings import MOST_NODES
from lgi.report.figures import INDEX
from lgi.report.tables import Entry, Table, homophily_table, score_table, target_table
from lgi.report.timing_tables import timing_table
from lgi.study.experiments import Experiment
from lgi.study.plan import Study


def render_page(
    study: Study, runs: pd.DataFrame, summary: pd.DataFrame, timings: pd.DataFrame, figure_folder: Path
) -> str:
    titles = {name: dataset.label for name, dataset in study.datasets.items()}
    facts = {name: json.loads(dataset.description_path.read_bytes()) for name, dataset in study.datasets.items()}
    homophily = {name: fact["homophily"] for name, fact in facts.items()}
    figures = json.loads((figure_folder / INDEX).read_text())
    for figure in figures:
        figure["png"] = base64.b64encode((figure_folder / figure["file"]).read_bytes()).decode()

    sections = []
    for experiment in study.experiments:
        cells = summary[summary["experiment"] == experiment.name]
        latent = cells[cells["latent_homophily"].notna()]
        sections.append(
            {
                "name": experiment.name,
                "scores": score_table(cells, titles, facts),
                "targets": [
                    target_table(part, titles[name])
                    for name, part in cells[cells["metric"] == "r2"].groupby("dataset", sort=False)
                ],
                "homophily": homophily_table(latent, titles, homophily) if len(latent) else None,
                "settings": _settings_table(experiment, titles),
                "figures": [figure for figure in figures if figure["section"] == experiment.name],
            }
        )
    timed = [
        {
            "name": timing.name,
            "description": timing.description,
            "table": timing_table(timings[timings["timing"] == timing.name]),
            "figures": [figure for figure in figures if figure["section"] == timing.name],
        }
        for timing in study.timings
    ]
    distinct = runs.drop_duplicates("run_id")
    made = distinct[distinct["status"] != "missing"]
    environment = Environment(
        loader=FileSystemLoader(WORKFLOW_ROOT / "reports" / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        study=study,
        sections=sections,
        timed=timed,
        fields=[figure for figure in figures if figure["kind"] == "field"],
        stale_timings=bool((timings["source"] != source_fingerprint()).any()),
        datasets=[(dataset, facts[name], remarks(dataset, facts[name])) for name, dataset in study.datasets.items()],
        runs=len(distinct),
        failures=distinct[distinct["status"] != "ok"].to_dict("records"),
        other_code=int((made["source"] != source_fingerprint()).sum()),
        minutes=made["seconds"].sum() / 60,
        devices=sorted(set(made["device"])),
        most_drawn_nodes=MOST_NODES,
        version=__version__,
        source=source_fingerprint(),
    )


def _settings_table(experiment: Experiment, titles: dict[str, str]) -> Table:
    values: dict[str, dict[str, dict[Any, None]]] = {}
    for cell in experiment.cells:
        for name, value in vars(cell.setup.settings).items():
            if cell.setup.settings.affects(name, cell.setup.model, cell.setup.task):
                values.setdefault(name, {}).setdefault(cell.setup.dataset, {})[value] = None
    datasets = list(values["epochs"])
    rows = {
        name: [Entry(", ".join(map(str, found.get(dataset, "–")))) for dataset in datasets]
        for name, found in values.items()
    }
    return Table(
        "The settings of these runs.", [titles[name] for name in datasets], dict(sorted(rows.items())), "Setting"
    )
