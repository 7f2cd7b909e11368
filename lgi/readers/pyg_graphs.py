"""A user's PyG dataset of graphs, each with a class or a row of targets."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch_geometric.data import Data

from lgi.datasets.molecules import MoleculeData
from lgi.errors import InputError
from lgi.readers.labels import encode_labels
from lgi.readers.molecules import check_graphs
from lgi.readers.own_splits import MASKS, complete_roles, roles_in_masks
from lgi.readers.spellings import as_text

_BINARY = "is 0 or 1"  # In brackets after a target's name, where a measured one has its unit.


def join_graphs(dataset: Sequence[Data], options: Mapping[str, Any]) -> MoleculeData:
    """Join a user's graphs into one dataset.

    One integer target is a class, several of zeros and ones are binary labels, and anything else is a regression
    target.
    """
    graphs, label = list(dataset), options.get("label", "y")
    for number, graph in enumerate(graphs):
        if not isinstance(graph, Data) or label not in graph:
            raise InputError(f"graph {number} is not a Data with the attribute {label!r}")
    targets = [torch.as_tensor(graph[label]).detach().cpu().reshape(-1) for graph in graphs]
    sizes = [graph.num_nodes or 0 for graph in graphs]
    if len({len(each) for each in targets}) > 1 or (min(sizes) > 1 and [len(each) for each in targets] == sizes):
        raise InputError("its labels are not one row per graph; to classify nodes, return Batch.from_data_list(graphs)")
    if not all(sizes):
        raise InputError(f"graph {sizes.index(0)} has no nodes")
    x = [
        torch.ones(size, 1) if graph.x is None else graph.x.reshape(size, -1)
        for graph, size in zip(graphs, sizes, strict=True)
    ]
    if len({each.shape[1] for each in x}) > 1:
        raise InputError("its graphs differ in their number of features")
    edges = [torch.empty(2, 0) if graph.edge_index is None else graph.edge_index for graph in graphs]
    y, names, class_names, notes = _targets(torch.stack(targets), label, options)
    if graphs[0].x is None:
        notes.append("The nodes have no features, so each was given the feature 1.")
    roles = None
    if masks := _masks(dataset, graphs):
        roles, supplied = complete_roles(roles_in_masks(masks, len(graphs)), np.ones(len(graphs), dtype=bool))
        notes += supplied
    data = MoleculeData(
        x=torch.cat(x).detach().float().numpy(force=True),
        edge_index=torch.cat([each.int() for each in edges], dim=1).numpy(force=True),
        node_starts=np.cumsum([0, *sizes]),
        edge_starts=np.cumsum([0, *(each.shape[1] for each in edges)]),
        y=y,
        target_names=np.array(names),
        class_names=class_names,
        official_splits=roles,
        notes=np.array(notes, dtype=str),
    )
    return check_graphs(data, may_lack_targets=graph_metric(data) == "roc_auc")


def graph_metric(data: MoleculeData) -> str:
    return "accuracy" if data.class_names is not None else "roc_auc" if _BINARY in data.target_names[0] else "r2"


def _targets(
    targets: torch.Tensor, label: str, options: Mapping[str, Any]
) -> tuple[np.ndarray, list[str], np.ndarray | None, list[str]]:
    y, task = targets.double().numpy(), options.get("task")
    is_binary = task != "regression" and np.isin(np.nan_to_num(y), (0, 1)).all()
    if y.shape[1] == 1 and (task == "classification" or is_binary or (not task and not targets.is_floating_point())):
        labels = encode_labels(
            pd.Series([as_text(value) for value in y[:, 0]], dtype=object), {"unlabelled": [], **options}
        )
        if (labels.y < 0).any():
            raise InputError(f"graph {int(labels.y.argmin())} has no label; leave it out")
        return labels.y[:, None].astype(np.float32), [label], labels.class_names, labels.notes
    if task == "classification" and not is_binary:
        raise InputError("several labels for each graph must be zeros and ones")
    names = [f"{label} {column + 1} [{_BINARY if is_binary else 'as given'}]" for column in range(y.shape[1])]
    return y.astype(np.float32), names, None, []


def _masks(dataset: Sequence[Data], graphs: list[Data]) -> dict[str, np.ndarray]:
    """Collect the split masks, which are stored either in each graph or in the dataset as a whole."""
    masks = {}
    for name in MASKS:
        if all(name in graph for graph in graphs):
            masks[name] = np.squeeze([np.ravel(np.asarray(graph[name])) for graph in graphs])
        elif name in getattr(dataset, "__dict__", {}):
            masks[name] = np.asarray(getattr(dataset, name))
    return masks
