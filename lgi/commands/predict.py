"""`lgi predict`: classes for a table of new rows, from a saved model."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from lgi.analysis.predictions import prediction_table
from lgi.analysis.spreadsheet import write_csv
from lgi.errors import InputError, located
from lgi.inference.new_rows import NewRows, read_new_rows
from lgi.inference.stored_model import StoredModel
from lgi.readers.edge_list import read_edge_list
from lgi.study.own_data import LARGEST_TABLE


def predict(given: Namespace) -> None:
    inputs = [path for path in (given.model, given.rows, given.edges) if path]
    for path in inputs:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        if path != given.model and path.stat().st_size > LARGEST_TABLE:
            raise InputError(f"{path} is larger than {LARGEST_TABLE / 1e6:g} MB, the limit; split it")
    output = given.output or given.rows.with_suffix(".predictions.csv")
    if output.is_dir() or output.resolve() in [path.resolve() for path in inputs]:
        raise InputError(f"{output} is a folder or an input; choose another --output")
    model = StoredModel.load(given.model)
    stored = model.arrays["ids"]
    # A model of arrays has no names for its columns, so they go by their numbers.
    features = model.arrays.get("columns", np.arange(model.features).astype(str)).tolist()
    with located(given.rows.name):
        rows = read_new_rows(given.rows, features, given.id, given.decimal, given.encoding)
    edges, notes = _read_edges(given.edges, stored, rows, given.encoding) if given.edges else (None, [])
    if edges is None and "edges" in model.arrays:
        notes.append("The model was trained with a graph. Without --edges, the new rows count as having no edge in it.")
    answer = model.predict(rows.x, edges)
    behind = {}
    for rank, (places, weights) in enumerate(zip(answer.neighbors.T, answer.weights.T, strict=True), start=1):
        behind[f"neighbor {rank}"] = np.where(places < 0, "", stored[places])
        behind[f"weight {rank}"] = weights.astype(float).round(4)
    table = prediction_table(rows.ids, model.arrays["classes"], answer.probabilities)
    write_csv(table.join(pd.DataFrame(behind)), output)
    print(*rows.notes, *notes, f"{output}: {len(table):,} predictions", sep="\n")


def _read_edges(path: Path, stored: np.ndarray, rows: NewRows, encoding: str) -> tuple[np.ndarray, list[str]]:
    for name in np.intersect1d(stored, rows.ids).tolist():
        raise InputError(f"the id {name!r} is a stored node's too, so edges would be ambiguous; see --id")
    with located(path.name):
        return read_edge_list(path, [*stored.tolist(), *rows.ids.tolist()], encoding)
