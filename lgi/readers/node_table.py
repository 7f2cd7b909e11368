"""A user's table of nodes, with an optional edge list."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lgi.datasets.catalogue import Dataset
from lgi.datasets.nodes import NodeData
from lgi.errors import InputError, located
from lgi.readers.delimited import TextTable, fold, read_table
from lgi.readers.edge_list import read_edge_list
from lgi.readers.labels import encode_labels
from lgi.readers.numbers import read_numbers

MOST_CATEGORIES = 1000
_SUMMARY_ROW = re.compile(r"(grand |sub)?totals?:?|sum|mean|average", re.IGNORECASE)


def read_csv(dataset: Dataset, raw: Path) -> NodeData:
    options, nodes, edges = dataset.options, dataset.own_files["nodes"], dataset.own_files.get("edges")
    encoding = options.get("encoding", "utf-8-sig")
    with located(nodes.name):
        data = _read_nodes(
            read_table(nodes, [options[key] for key in ("label", "id") if key in options], encoding), options
        )
    if edges is None:
        return data
    assert data.ids is not None
    with located(edges.name):
        edge_index, notes = read_edge_list(edges, data.ids.tolist(), encoding)
    return replace(data, edge_index=edge_index, notes=np.array(notes, dtype=str))


def _read_nodes(table: TextTable, options: dict[str, Any]) -> NodeData:
    cells, label = table.cells, table.column(options["label"])
    named = "id" in options or "id" in map(fold, cells.columns.drop(label))
    key = table.column(options.get("id", "id")) if named else None
    if not cells[label].iloc[-1]:
        refuse_summary_row(cells)
    y, class_names = encode_labels(cells[label], options.get("unlabelled"))

    categorical, ignored = (
        [table.column(name) for name in options.get(kind, [])] for kind in ("categorical", "ignore")
    )
    if label in (key, *categorical):
        raise InputError(f"the label column {label!r} cannot also be the id or a feature")
    numeric = [name for name in cells.columns if name not in (label, key, *categorical, *ignored)]
    advice = "; if the column is not numeric, name it under categorical:, ignore: or id:"
    blocks = [
        pd.DataFrame(read_numbers(cells[numeric], table.separator, options.get("decimal"), advice), columns=numeric)
    ]
    features = pd.concat(blocks + [_indicators(cells[name]) for name in categorical], axis=1)
    if features.columns.empty:
        raise InputError("it has no feature columns")
    return NodeData(
        x=np.ascontiguousarray(features.to_numpy(np.float32)),
        y=y,
        class_names=class_names,
        ids=np.arange(len(y)).astype(str) if key is None else checked_ids(cells[key]),
        feature_names=features.columns.to_numpy(dtype=str),
    )


def refuse_summary_row(cells: pd.DataFrame) -> None:
    for text in filter(_SUMMARY_ROW.fullmatch, cells.iloc[-1]):
        raise InputError(f"line {cells.index[-1]} says {text!r}, so it looks like a summary and not a node; delete it")


def _indicators(column: pd.Series) -> pd.DataFrame:
    values = column.str.casefold().reset_index(drop=True)
    if values.nunique() > MOST_CATEGORIES:
        raise InputError(
            f"column {column.name!r} has {values.nunique():,} categories; the limit is {MOST_CATEGORIES:,}"
        )
    return pd.get_dummies(values.mask(values == ""), prefix=column.name, prefix_sep="=")


def checked_ids(ids: pd.Series) -> np.ndarray:
    if (ids == "").any():
        raise InputError(f"line {ids.index[ids == ''][0]} has no id")
    if not ids.is_unique:
        repeated = ids[ids.duplicated()].iloc[0]
        first, second = ids.index[ids == repeated][:2]
        raise InputError(f"duplicate id {repeated!r}, on lines {first} and {second}")
    return ids.to_numpy(dtype=str)
