"""`lgi predict`: classes for a file of new rows, from a saved model."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lgi.data.prepared.nodes import WARNING
from lgi.data.readers.tables.spellings import canonical, quoted
from lgi.data.readers.user.edge_list import read_edge_list
from lgi.errors import InputError, located
from lgi.methods.lgi.inference.new_rows import NewRows, edge_options, read_new_rows
from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.pipeline.safe_outputs import refuse_to_overwrite
from lgi.report.analysis.prediction_table import prediction_table
from lgi.report.analysis.spreadsheet import check_output, write_table

_OPTIONS = ("id", "edges", "source", "target", "sheet", "build", "decimal", "encoding")


def predict(given: Namespace) -> None:
    inputs = [path for path in (given.model, given.rows, given.edges) if path]
    for path in inputs:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
    output = given.output or given.rows.with_suffix(".predictions.csv")
    refuse_to_overwrite([output], inputs)
    check_output(output)
    options = {name: value for name in _OPTIONS if (value := getattr(given, name, None)) is not None}
    if ("source" in options) != ("target" in options):
        raise InputError("--source and --target go together")
    model = StoredModel.load(given.model)
    stored = model.arrays["ids"]
    with located(given.rows.name):
        rows = read_new_rows(given.rows, model.feature_names, model.how_read, options)
    edges, notes = _edges(model, rows, options)
    answer = model.predict(rows.x, edges)
    if "edges" not in options:
        notes = _answer_stored_nodes(model, rows, answer.probabilities, notes)
    columns: dict[str, Any] = {}
    for rank, (places, weights) in enumerate(zip(answer.neighbors.T, answer.weights.T, strict=True), start=1):
        columns[f"neighbor {rank}"] = np.where(places < 0, "", stored[places])
        columns[f"weight {rank}"] = weights.astype(float).round(4)
    columns["warning"], warnings = _warnings(model, rows)
    table = prediction_table(rows.ids, model.arrays["classes"], answer.probabilities)
    write_table(table.join(pd.DataFrame(columns)), output)
    print(*rows.notes, *notes, *warnings, f"{output}: {len(table):,} predictions", sep="\n")


def _answer_stored_nodes(model: StoredModel, rows: NewRows, answers: np.ndarray, notes: list[str]) -> list[str]:
    """Give the rows that are nodes of the model's input graph those nodes' answers, and say so beside `notes`."""
    nodes = model.recognise(rows.x, rows.edge_index)
    if (fitted := model.fitted) is None or not (is_stored := nodes >= 0).any():
        return notes
    answers[is_stored] = fitted.answers[nodes[is_stored]]
    note = f"{is_stored.sum():,} of the rows are nodes of the model's graph, and are answered with their edges in it."
    return [note] if is_stored.all() else [note, *notes]


def _edges(model: StoredModel, rows: NewRows, options: dict[str, Any]) -> tuple[np.ndarray | None, list[str]]:
    """Return the edges of the new rows, which are numbered after the stored nodes, and notes on them."""
    stored = model.arrays["ids"].tolist()
    in_file = None if rows.edge_index is None else rows.edge_index + len(stored)
    if "edges" in options:
        listed, notes = _read_edges(options["edges"], stored, rows, edge_options(model.how_read, options))
        return listed if in_file is None else np.hstack([listed, in_file]), notes
    if "edges" not in model.arrays:
        return None, [] if in_file is None else [
            "The model was trained without a graph, so the file's graph is not used."
        ]
    if in_file is None:
        return None, [
            "The model was trained with a graph. Without --edges, the new rows count as having no edge in it."
        ]
    return in_file, ["The file's graph joins the new rows to each other."]


def _read_edges(path: Path, stored: list[str], rows: NewRows, options: dict[str, Any]) -> tuple[np.ndarray, list[str]]:
    taken = set(map(canonical, stored))
    if clashes := [name for name in rows.ids.tolist() if canonical(name) in taken]:
        raise InputError(
            f"the id {clashes[0]!r} is a stored node's too, so edges would be ambiguous; see --id. "
            "For the stored nodes' own answers, leave out --edges"
        )
    with located(path.name):
        return read_edge_list(path, [*stored, *rows.ids.tolist()], options)


def _warnings(model: StoredModel, rows: NewRows) -> tuple[list[str], list[str]]:
    """Return why each row's prediction cannot be trusted, if it cannot, and a note for each kind of reason."""
    far, empty, features = model.far_columns(rows.x), rows.is_empty, model.feature_names
    how = model.other_scale(rows.x)
    reasons = np.full(len(far), "the file is on another scale than the training data" if how else "", dtype=object)
    reasons[far >= 0] = [f"far outside the training data in {features[at]}" for at in far[far >= 0]]
    reasons[empty] = "all values are missing"
    notes = [
        f"{WARNING}{chosen.sum():,} of the rows {fault}, so their answers cannot be trusted: "
        f"{quoted(rows.ids[chosen].tolist())}. The column `warning` marks them."
        for fault, chosen in (("lie far outside the training data", far >= 0), ("have no values", empty))
        if chosen.any()
    ]
    if how:
        notes.append(
            f"{WARNING}The file seems to be on another scale than the training data, so no answer can be trusted: "
            f"{how}. Give the rows in the same units, and normalised in the same way."
        )
    return reasons.tolist(), notes
