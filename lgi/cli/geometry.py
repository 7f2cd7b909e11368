"""`lgi geometry`: which product of model spaces fits a table or a graph. Its work is imported only when it runs."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from lgi.errors import InputError
from lgi.pipeline.safe_outputs import refuse_to_overwrite

if TYPE_CHECKING:
    from lgi.methods.geometry_finder.files import Nodes
    from lgi.methods.geometry_finder.finding import Geometry

_OUTPUTS = _TABLE, _EMBEDDING, _PICTURE = "distortions.csv", "embedding.csv", "embedding.png"


def describe_geometry(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("rows", nargs="?", type=Path, help="a table with one row for each node, or a .npy array")
    add("--edges", type=Path, help="an edge list; with ROWS, each edge is as long as the distance between its rows")
    add("-o", "--output", type=Path, help="the folder for the table, embedding and picture; by default NAME.geometry")
    add("--id", help="the column of names; by default one called id, or else the row numbers")
    add("--label", help="the column that colours the picture; by default one called label")
    add("--ignore", nargs="+", default=[], metavar="COLUMN", help="numeric columns that are no features")
    add("--metric", default="auto", help="how to measure distances: auto, euclidean, cosine, poincare or precomputed")
    add("--standardize", action=BooleanOptionalAction, default=True, help="scale the columns as a study does")
    add("--signatures", nargs="+", type=str.upper, help="the candidates; by default E H S EH ES HS HH SS")
    add("--dimension", type=int, help="the total dimension; by default it is chosen from 4 to 12")
    add("--seed", type=int, default=0, help="the seed of every random choice")
    add("--sheet", help="the worksheet of an Excel file; by default the first")
    add("--decimal", choices=[".", ","], help="the decimal mark, if 1,250 could mean either")
    add("--encoding", help="the text's encoding if not UTF-8, UTF-16 or Windows-1252")
    add("--runs", type=Path, help="instead, ask of this runs.csv whether the geometry predicts the best signature")


def geometry(given: Namespace) -> None:
    inputs = [path for path in (given.rows, given.edges, given.runs) if path]
    if not inputs or (given.runs and len(inputs) > 1):
        raise InputError("give a table of rows, --edges or both; or else --runs alone")
    for path in inputs:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
    if given.runs:
        _evaluate_forecasts(given.runs)
        return
    folder = given.output or inputs[0].with_suffix(".geometry")
    if folder.is_file():
        raise InputError(f"{folder} is a file; choose a folder with --output")
    refuse_to_overwrite([folder / name for name in _OUTPUTS], inputs)
    if given.seed < 0:
        raise InputError("--seed must not be negative")
    nodes = _read(given)

    from lgi.methods.geometry_finder.comparison import SIGNATURES, find_geometry

    options = {name: getattr(given, name) for name in ("seed", "dimension", "metric", "standardize")}
    found = find_geometry(nodes.x, edge_index=nodes.edge_index, signatures=given.signatures or SIGNATURES, **options)
    _show(found, nodes)
    _save(found, nodes, folder)


def _read(given: Namespace) -> "Nodes":
    from lgi.data.readers.tables.table import explained_by
    from lgi.methods.geometry_finder.files import read_edges, read_rows

    keys = ("id", "label", "ignore", "edges", "sheet", "decimal", "encoding")
    options = {key: getattr(given, key) for key in keys if getattr(given, key)}
    nodes = read_rows(given.rows, options) if given.rows else None
    if nodes is None or given.edges:
        return read_edges(given.edges, nodes, options)
    if nodes.x is None and nodes.edge_index is None:
        with explained_by(nodes.notes):
            raise InputError(f"{given.rows.name} has no column of numbers; if it lists edges, give it after --edges")
    return nodes


def _show(found: "Geometry", nodes: "Nodes") -> None:
    from lgi.methods.geometry_finder.finding import describe_space

    print(f"Geometry: {describe_space(found.table.iloc[0])}.", *nodes.notes, *found.notes, sep="\n")
    print("\nSignature  Distortion  95 % interval")
    for row in found.table.itertuples():
        print(f"{row.signature:<9}  {row.distortion:>10.1%}  {row.low:.1%} to {row.high:.1%}")


def _save(found: "Geometry", nodes: "Nodes", folder: Path) -> None:
    import pandas as pd

    from lgi.files import atomic
    from lgi.report.analysis.spreadsheet import write_csv

    lists = {
        name: [" ".join(f"{value:.6g}" for value in each) for each in found.table[name]]
        for name in ("dimensions", "curvatures")
    }
    write_csv(found.table.assign(**lists), folder / _TABLE)
    columns = {
        f"{kind}{number}_{axis}": values
        for number, (kind, part) in enumerate(zip(found.signature, found.components, strict=True), start=1)
        for axis, values in enumerate(part.T, start=1)
    }
    write_csv(pd.DataFrame({"id": nodes.ids}).join(pd.DataFrame(columns)), folder / _EMBEDDING)
    with atomic(folder / _PICTURE) as draft:
        found.draw(nodes.labels).savefig(draft, dpi=150)
    print(f"\nThe table, the embedding and its picture are in {folder}")


def _evaluate_forecasts(path: Path) -> None:
    """Print whether geometry predicts the best signature in a table of runs. Missing geometries are found first."""
    import json

    from lgi.data.catalogue import catalogue
    from lgi.methods.geometry_finder.stored import store_geometries
    from lgi.pipeline.study.geometries import has_geometry
    from lgi.report.analysis.forecast import NEEDED_COLUMNS, conclusion, forecasts, signature_sweeps
    from lgi.report.analysis.spreadsheet import read_csv

    runs, findings = read_csv(path), {}
    if absent := [column for column in NEEDED_COLUMNS if column not in runs]:
        raise InputError(f"{path} is no table of runs, as it lacks the column {absent[0]!r}")
    for name in dict.fromkeys(sweep["dataset"].iloc[0] for sweep in signature_sweeps(runs)):
        dataset = catalogue().get(name)
        if dataset is None or not has_geometry(dataset):
            print(f"{name} is left out, as it is no built-in dataset of nodes. A study's report covers your own data.")
        elif dataset.geometry_path.exists():
            findings[name] = json.loads(dataset.geometry_path.read_bytes())
        elif dataset.data_path.exists():
            findings[name] = store_geometries(dataset)
        else:
            print(f"{name} is left out, as it is not prepared here. The study's target `geometries` prepares it.")
    table = forecasts(runs, findings)
    if table.empty:
        raise InputError(f"{path} compares no signatures on a dataset that is prepared here")
    shown = table.assign(tried=table["tried"].str.join(" "))
    print(shown.to_string(index=False, float_format=lambda score: f"{100 * score:+.1f}"), conclusion(table), sep="\n")
