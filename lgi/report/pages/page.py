"""The report as one HTML page, which holds its own figures."""

import base64
import json
import shlex
from pathlib import Path
from typing import Any

from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import Document, Entry, Table
from lgi.report.pages.markup import render_table, templates


def render_page(document: Document, results: StudyResults, figures: Path, downloads: dict[str, str | None]) -> str:
    """Render the HTML page. `downloads` has the names of the report's other files, each with its text if it has any."""
    runs = {run["run_id"]: run for run in results.runs.to_dict("records")}
    panels = {
        row.anchor(entry): {"title": f"{row.label} · {column}", "entry": entry, "setups": _setups(entry, runs, results)}
        for table in document.tables
        for row in table.rows
        for column, entry in zip(table.columns, row.entries, strict=True)
        if entry.has_panel
    }

    def png(file: str) -> str:
        return base64.b64encode((figures / f"{file}.png").read_bytes()).decode()

    def frames(file: str) -> Any:
        return json.loads((figures / f"{file}.json").read_bytes())

    def export(table: Table, suffix: str) -> str:
        return _as_download(render_table(table, suffix))

    links = {name: name if text is None else _as_download(text) for name, text in downloads.items()}
    template = templates("html").get_template("report.html")
    return template.render(document=document, downloads=links, panels=panels, png=png, frames=frames, export=export)


def _as_download(text: str) -> str:
    """Put a text into a link. A page that is opened from disk cannot make a browser save the file beside it."""
    return f"data:application/octet-stream;base64,{base64.b64encode(text.encode()).decode()}"


def _setups(entry: Entry, all_runs: dict[str, dict[str, Any]], results: StudyResults) -> list[dict[str, Any]]:
    """Group the runs behind an entry by their model and settings."""

    def settings(run: dict[str, Any]) -> str:
        return ", ".join(f"{name}={value}" for name, value in json.loads(run["settings"]).items()) or "none"

    setups: dict[str, dict[str, Any]] = {}
    for run in (all_runs[run_id] for run_id in entry.runs):
        key = run["run_id"].rpartition("/")[0]
        command = shlex.join(["lgi", "rerun", run["run_id"], "--config", f"study={results.study.reference}"])
        title = f"{run['model']} on {results.titles[run['dataset']]}"
        setups.setdefault(key, {"title": title, "settings": settings(run), "command": command, "runs": []})
        setups[key]["runs"].append(run)
    return list(setups.values())
