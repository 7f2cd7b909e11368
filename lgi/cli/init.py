"""`lgi init`: a commented study file for a user's table."""

import json
import os
import re
import shlex
from argparse import Namespace
from pathlib import Path
from typing import Any

from lgi.cli.column_roles import guess_roles
from lgi.data.catalogue import catalogue
from lgi.data.readers.tables.file_formats import PYTHON, format_of
from lgi.data.readers.tables.table import explained_by
from lgi.data.readers.user.folds import LeakError
from lgi.data.readers.user.node_files import NodeFile, open_nodes
from lgi.data.readers.user.nodes import interpret
from lgi.errors import InputError, located
from lgi.files import write_text
from lgi.pipeline.study.plan import check_study_name
from lgi.yaml_files import CONFIG

_COMMENTS = {
    "label": "The column to predict. A row with an empty label gets a prediction.",
    "unlabelled": "The labels that mean none, as an empty one does. All others are classes.",
    "task": "The label is a measured value, and is scored by R². For classes, write classification.",
    "metric": "The classes differ much in size, so each counts equally. The default is accuracy.",
    "id": "The name of each row. It is no feature.",
    "group": "Rows that share this value stay in one fold, so that no model scores by recognising them.",
    "blocks": "Successive rows are alike, so each fold is a block of them. For random folds, write false.",
    "split": "Your own split into train, val and test. Without it, there are ten folds.",
    "categorical": "Columns of categories. Each value becomes a feature.",
    "ignore": "Columns that are no features, such as free text and dates.",
    "sheet": "The worksheet.",
    "decimal": "The decimal mark.",
    "encoding": "The encoding of the text.",
}
_EXAMPLES = {
    "id": "id: name",
    "group": "group: patient",
    "ignore": "ignore: [date, notes]",
}
_STUDY = """\
# A study written by `lgi init`. The roles of the columns are guesses, so check them, and then type:
#   {command}
title: {title}

datasets:
  {name}:
    # The path is relative to this file. Every column that is not named below is a numeric feature.
    nodes: {nodes}
{entries}
    # If the rows form a graph, name its edge list, and add GCN to the models.
    # edges: edges.csv

experiments:
  main:
    datasets: [{name}]
    # GCN-dDGM*-EHS is the paper's model, which learns a graph in a product of Euclidean, hyperbolic and spherical
    # spaces. LGI learns one too, and is saved for new rows.
    models: [GCN-dDGM*-EHS, LGI]
    # Each seed tests on another of ten folds. An interval needs at least four.
    seeds: &seeds 10
    # The number of neighbours of each row. A list tries each value.
    # k: [3, 10]
  baselines:
    datasets: [{name}]
    # MLP uses no graph, and GCN-kNN a fixed graph of the nearest rows.
    models: [MLP, GCN-kNN]
    seeds: *seeds
    # Each fold takes the values that validate best, so that a learned graph must beat a fair baseline.
    width: [32, 128]
    dropout: [0, 0.5]
    choose: [width, dropout]
    patience: 100
    label: tuned

tables:
  table_scores: {{title: Test scores, experiments: [main, baselines]}}
figures:
  figure_graphs: {{title: The learned graphs, show: graphs, experiments: main}}
  figure_curves: {{title: Training, show: curves, experiments: main}}
"""


def init(arguments: Namespace) -> None:
    data: Path = arguments.data
    if not data.is_file():
        raise InputError(f"{data} is not a file")
    if format_of(data) == PYTHON:
        raise InputError("lgi init reads a file of data; for a Python file, write file: and build: in the study")
    name = _name_for(data)
    output: Path = arguments.output or Path(f"{name}.yaml")
    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"the name of a study file ends in .yaml, and {output} does not")
    check_study_name(output.stem)
    if output.exists():
        raise InputError(f"{output} exists; name another file with --output")
    reading = {key: value for key in ("sheet", "decimal", "encoding") if (value := getattr(arguments, key))}
    with located(data.name):
        file = open_nodes(data, reading, [arguments.label] if arguments.label else [])
        with explained_by(file.table.notes):
            roles, reasons = guess_roles(file, arguments.label)
    options, remarks = _fix_leaks(file, roles | reading)
    command = f"lgi run {shlex.quote(str(output))}"
    nodes = os.path.relpath(data.parent.resolve() / data.name, output.resolve().parent)
    texts = {"title": _yaml(data.stem), "name": _yaml(name), "nodes": _yaml(nodes)}
    write_text(output, _STUDY.format(command=command, entries=_entries(options, is_table=file.x is None), **texts))
    print(f"Wrote {output}, with these guesses:")
    print("\n".join(f"  {key}: {_yaml(value)}" for key, value in options.items() if key not in reading))
    print(*dict.fromkeys(file.table.notes), *reasons, *remarks, f"Check them, and then type: {command}", sep="\n")


def _fix_leaks(file: NodeFile, options: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Read the data as a run would, and fix each leak that would stop it. Return the options and remarks."""
    remarks: list[str] = []
    while True:
        try:
            interpret(file, options)
        except InputError as error:
            if not isinstance(error, LeakError) or error.remedy is None:
                return options, [*remarks, f"Warning: as it stands, the study would stop: {error}"]
            key, value = error.remedy
            options = _with_role(options, key, value)
            remarks.append(f"The study has {key}: {_yaml(options[key])}, because {error}.")
        else:
            return options, remarks


def _with_role(options: dict[str, Any], key: str, value: str | bool) -> dict[str, Any]:
    if key == "ignore":
        return options | {key: [*options.get(key, []), value]}
    lists = {kind: [name for name in options.get(kind, []) if name != value] for kind in ("categorical", "ignore")}
    return {name: each for name, each in (options | lists | {key: value}).items() if each or name not in lists}


def _name_for(data: Path) -> str:
    """Choose a name that suits both the dataset and the study, and hides no built-in one."""
    name = re.sub(r"[^\w-]+", "-", data.name.partition(".")[0].lower()).strip("-")[:50] or "table"
    try:
        check_study_name(name)
    except InputError:
        return f"my-{name}"
    is_taken = name in catalogue() or name.startswith("ogbn") or (CONFIG / "studies" / f"{name}.yaml").exists()
    return f"my-{name}" if is_taken else name


def _entries(options: dict[str, Any], *, is_table: bool) -> str:
    lines = []
    for key, comment in _COMMENTS.items():
        if key in options:
            lines += [f"# {comment}", f"{key}: {_yaml(options[key])}"]
        elif key in _EXAMPLES and (is_table or key != "ignore"):
            lines += [f"# {comment}", f"# {_EXAMPLES[key]}"]
    return "\n".join(f"    {line}" for line in lines)


def _yaml(value: bool | str | list[str]) -> str:
    """Format a value as YAML. A name that is not plain is quoted as JSON, which keeps it text."""
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, bool):
        return json.dumps(value)
    is_plain = re.fullmatch(r"[A-Za-z][\w./-]*", value) and value.lower() not in ("true", "false", "null")
    return value if is_plain else json.dumps(value, ensure_ascii=not value.isprintable())
