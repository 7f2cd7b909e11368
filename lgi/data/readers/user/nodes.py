"""A user's nodes, from any format, with each column in the role that the study gives it."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lgi.data.catalogue import Dataset
from lgi.data.prepared.matrices import Matrix, narrowed, sparse_if_documents
from lgi.data.prepared.nodes import TEST, VALIDATION, WARNING, NodeData
from lgi.data.readers.tables.spellings import normalise_name, text_array
from lgi.data.readers.tables.table import place
from lgi.data.readers.user.categories import category_places, find_categories, with_indicators
from lgi.data.readers.user.edge_list import read_edge_list
from lgi.data.readers.user.folds import LeakError, check_counters, check_independence, fold_groups
from lgi.data.readers.user.identifiers import read_ids, refuse_summary_row
from lgi.data.readers.user.labels import encode_labels, read_targets
from lgi.data.readers.user.node_arrays import ArrayTable
from lgi.data.readers.user.node_files import NodeFile, open_nodes
from lgi.data.readers.user.splits import complete_roles, roles_in_column, split_of_masks
from lgi.data.readers.user.stray_rows import stray_target, totals_row
from lgi.data.splits import FOLDS, folds_of
from lgi.errors import InputError, located

_ADVICE = "; if the column is not numeric, name it under categorical:, ignore:, group: or id:"
_MOST_OTHERS_SEEN = 50  # Columns that are no features are read only to see whether one holds groups or times.
_KEPT_OPTIONS = ("id", "layer", "obsm", "obsp", "build", "encoding", "sheet", "source", "target")


def read_nodes(dataset: Dataset, raw: Path) -> NodeData:
    options, path = dataset.options, dataset.user_files["nodes"]
    with located(path.name):
        file = open_nodes(path, options, [options[key] for key in ("label", "id") if key in options])
    return nodes_in(file, path, dataset)


def nodes_in(file: NodeFile, path: Path, dataset: Dataset) -> NodeData:
    """Read a dataset's nodes from its opened file, and add its edge list."""
    options, edges = dataset.options, dataset.user_files.get("edges")
    with located(path.name):
        data = interpret(file, options, has_edge_list=edges is not None)
    if edges is None:
        return data
    assert data.ids is not None
    assert data.notes is not None
    with located(edges.name):
        edge_index, notes = read_edge_list(edges, data.ids.tolist(), options)
    return replace(data, edge_index=edge_index, notes=np.array([*data.notes, *notes], dtype=str))


read_csv = read_npz = read_h5ad = read_nodes  # A reader's name is part of its runs' ids, so each format keeps its own.


def interpret(file: NodeFile, options: Mapping[str, Any], *, has_edge_list: bool = False) -> NodeData:
    table = file.table
    label = table.column(options.get("label", "y"))
    key, group, split, order = (
        table.column(name) if isinstance(name := options.get(role), str) else None
        for role in ("id", "group", "split", "blocks")
    )
    categorical = [*map(table.column, options.get("categorical", []))]
    ignored = [*map(table.column, options.get("ignore", []))] if file.x is None else []
    if key is None and file.default_id not in (label, group, split):
        key = file.default_id
    if label in (key, group, split, order, *categorical):
        raise InputError(
            f"the label column {label!r} cannot also be the id, the group, the split, the order or a feature"
        )
    if has_edge_list and file.edge_index is not None:
        raise InputError("it has a graph of its own, so edges: cannot give it another")
    named = [name for name in (label, key, group, split, order, *categorical) if name]
    taken = {*named, *ignored}
    index = [name for name in table.index_columns if name not in taken]
    numeric = [name for name in table.columns if name not in taken and name not in index and file.x is None]
    unused = [*(ignored if file.x is None else table.plain_columns), *filter(None, [key]), *index]
    others = [name for name in dict.fromkeys(unused) if name not in (label, group, split, *categorical)]
    del others[_MOST_OTHERS_SEEN:]
    texts, x = table.texts_and_numbers(list(dict.fromkeys([*named, *index, *others])), numeric, _ADVICE)
    x = narrowed(x)
    is_regression = options.get("task") == "regression"
    if file.x is None and (is_regression or not texts[label].iloc[-1]):
        refuse_summary_row(texts)
    labels = read_targets(texts[label], table, options) if is_regression else encode_labels(texts[label], options)
    if file.x is None:
        _refuse_totals(np.column_stack([x, labels.y]) if is_regression else x, texts)
    if is_regression and normalise_name(label) not in map(normalise_name, options.get("measured", [])):
        _refuse_stray_target(labels.y, texts[label])

    names: list[str] | None
    if file.x is None:
        x, names, categories, notes = _features(x, numeric, texts[list(dict.fromkeys(categorical))])
    else:
        x, names, categories, notes = file.x, file.feature_names, {}, []
    ids, about_ids = read_ids(texts, key, index, has_edge_list=has_edge_list)
    if key and isinstance(table, ArrayTable) and table.array(key).dtype != object:
        ids = table.array(key).astype(str).ravel()  # The hash of stored runs' data covers their exact type.
    if table.skipped_row and not key and not index:
        prefix = WARNING if has_edge_list else ""
        about_ids.append(
            f"{prefix}Empty rows, as on line {table.skipped_row}, are left out and not counted in "
            "the row numbers that serve as ids. A column of ids would remove the doubt."
        )
    reading = {name: options[name] for name in _KEPT_OPTIONS if name in options}
    if table.marks.plain and file.x is None:
        reading["decimal"] = table.marks.plain
    if table.marks.by_column:
        reading["column_marks"] = table.marks.by_column
    if options.get("blocks"):
        reading["blocks"] = True
    if file.has_pos:
        reading["pos"] = True
    data = NodeData(
        x=narrowed(x if categories else sparse_if_documents(x)),
        y=labels.y,
        class_names=labels.class_names,
        edge_index=file.edge_index,
        ids=ids,
        strata=None if is_regression else labels.y,
        feature_names=None if names is None else text_array(names),
        reading=np.array(json.dumps(reading | {"label": label, "categories": categories})),
    )
    groups, about_folds = fold_groups(data, options, texts.get(group), texts.get(order))
    data, about_split = _with_split(
        replace(data, groups=groups, folds=groups if data.has_blocks else None), file, texts.get(split), options
    )
    if options.get("metric") in ("roc_auc", "average_precision"):
        _check_rankable(data)
    notes += [*about_folds, *about_split, *check_counters(data, options.get("measured", []), is_table=file.x is None)]
    try:
        check_independence(data, options, texts[others], is_table=file.x is None)
    except LeakError as error:
        if data.official_splits is None:
            raise
        data = replace(data, leak=np.array(str(error)))
    return replace(data, notes=np.array([*dict.fromkeys(table.notes), *about_ids, *labels.notes, *notes], dtype=str))


def _refuse_totals(numbers: np.ndarray, texts: pd.DataFrame) -> None:
    if (row := totals_row(numbers)) is not None:
        raise InputError(f"{place(texts, row)} holds the sums of the other rows, so it is no node; delete it")


def _refuse_stray_target(y: np.ndarray, texts: pd.Series) -> None:
    if (row := stray_target(y)) is not None:
        raise InputError(
            f"{place(texts, row)}: the target {texts.iloc[row]} lies far from all others. If it marks a missing "
            f"value, set unlabelled: [{y[row]:.12g}]; if it was measured, set measured: [{texts.name}]"
        )


def _features(
    numbers: np.ndarray, numeric: list[str], categorical: pd.DataFrame
) -> tuple[Matrix, list[str], dict[str, list[str]], list[str]]:
    """Build the feature matrix, and return it with its columns' names, each categorical column's values, and notes."""
    names, categories, chosen = list(numeric), {}, []
    notes: list[str] = []
    for name, column in categorical.items():
        found = find_categories(column)
        chosen.append(category_places(column, dict(enumerate(found.values, start=len(names))))[0])
        categories[str(name)] = found.values
        names += found.feature_names
        notes += found.notes
    if not names:
        raise InputError("it has no feature columns")
    x = with_indicators(numbers, range(len(numeric)), chosen, len(names)) if chosen else numbers
    return x, names, categories, notes


def _with_split(
    data: NodeData, file: NodeFile, column: pd.Series | None, options: Mapping[str, Any]
) -> tuple[NodeData, list[str]]:
    """Add the split that a column or masks give. Without one, there must be enough groups for the folds."""
    labelled, groups = data.labelled, data.groups
    if column is not None:
        roles, notes = complete_roles(roles_in_column(column), labelled, groups, data.strata)
    elif file.masks and options.get("split") is not False:
        roles, notes = split_of_masks(file.masks, labelled, groups, data.strata)
    elif groups is not None and (count := len(np.unique(groups[labelled]))) < FOLDS:
        raise InputError(
            f"its labelled rows form {count} groups, and ten folds need at least {FOLDS}; "
            "give a split of your own with split:"
        )
    else:
        return data, []
    return replace(data, official_splits=roles), notes


def _check_rankable(data: NodeData) -> None:
    """Refuse a ranking metric, such as ROC AUC, if a validation or test set would hold only one class."""
    if data.official_splits is None:
        folds = folds_of(data)
        held_out = [folds == number for number in range(FOLDS)]
    else:
        held_out = [roles == role for roles in data.official_splits for role in (VALIDATION, TEST)]
    if any(len(np.unique(data.y[rows & data.labelled])) < 2 for rows in held_out):
        raise InputError(
            "a validation or test set would hold one class only, where its metric is undefined; "
            "use metric: balanced_accuracy, or give more rows of the rare class"
        )
