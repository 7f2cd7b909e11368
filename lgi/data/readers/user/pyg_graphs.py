"""A user's PyG dataset of graphs or sets of points, with a class or a row of targets for each, or for each node."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch_geometric.data import Data
from torch_geometric.utils import is_sparse, to_edge_index

from lgi.data.leakage.copies import group_equal
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.readers.builtin.molecules import check_graphs
from lgi.data.readers.tables.spellings import as_text
from lgi.data.readers.user.labels import encode_labels
from lgi.data.readers.user.splits import MASKS, split_of_masks
from lgi.data.readers.user.stray_rows import stray_target
from lgi.errors import InputError

GRAPH_ATTRIBUTES = ("edge_index", "adj_t", "adj")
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
    sizes = [graph.num_nodes or 0 for graph in graphs]
    if not all(sizes):
        raise InputError(f"graph {sizes.index(0)} has no nodes")
    targets = _target_rows([torch.as_tensor(graph[label]).detach().cpu() for graph in graphs], sizes)
    of_nodes = len(targets) != len(graphs)
    kind = "node" if of_nodes else "graph"
    ignored = set(options.get("ignore", []))
    features = [name for name in ("x", "pos") if name in graphs[0] and name not in ignored]
    x = [_features(graph, features, size) for graph, size in zip(graphs, sizes, strict=True)]
    if len({each.shape[1] for each in x}) > 1:
        raise InputError("its graphs differ in their number of features")
    edges = [edges_of(graph).int() for graph in graphs]
    y, names, class_names, notes = _targets(targets, label, options, kind)
    if not features:
        notes.append("The nodes have no features, so each was given the feature 1.")
    pos_dim = None
    if "pos" in features:
        pos_dim = np.array(_features(graphs[0], ["pos"], sizes[0]).shape[1])
        notes.append("The positions pos are among the features; ignore: [pos] leaves them out.")
    used = {label, "num_nodes", *features, *GRAPH_ATTRIBUTES, *MASKS, *ignored}
    notes += [f"The attribute {name!r} is not used." for name in sorted(set(graphs[0].keys()) - used)]
    if (groups := _copies(x, edges)) is not None:
        notes.append("Copies of a graph stay in one fold.")
    roles, strata = None, None if class_names is None or of_nodes else y[:, 0].astype(np.int64)
    if of_nodes:
        notes.append("Each node has a target. A graph's nodes stay in one fold.")
    if options.get("split") is not False and (masks := _masks(dataset, graphs, of_nodes)):
        roles, supplied = split_of_masks(masks, np.ones(len(graphs), dtype=bool), groups, strata)
        notes += supplied
    data = MoleculeData(
        x=torch.cat(x).numpy(force=True),
        edge_index=torch.cat(edges, dim=1).numpy(force=True),
        node_starts=np.cumsum([0, *sizes]),
        edge_starts=np.cumsum([0, *(each.shape[1] for each in edges)]),
        y=y,
        target_names=np.array(names),
        pos_dim=pos_dim,
        class_names=class_names,
        official_splits=roles,
        groups=groups,
        strata=strata,
        notes=np.array(notes, dtype=str),
    )
    check_graphs(data, may_lack_targets=graph_metric(data) == "roc_auc")
    if graph_metric(data) == "r2" and label not in options.get("measured", []):
        _refuse_stray_targets(y, label, kind)
    return data


def edges_of(graph: Data) -> torch.Tensor:
    """Return a graph's edges [2, E], from `edge_index` or from an adjacency matrix, dense or sparse."""
    name = next((name for name in GRAPH_ATTRIBUTES if name in graph), None)
    if name is None:
        return torch.empty(2, 0, dtype=torch.int64)
    if name == "edge_index":
        return torch.as_tensor(graph.edge_index)
    matrix = graph[name]
    if not isinstance(matrix, torch.Tensor) and not is_sparse(matrix):
        raise InputError(f"its {name} is no tensor; give the graph as edge_index")
    if is_sparse(matrix):
        places, values = to_edge_index(matrix)
        places = places[:, values != 0]
    else:
        places = matrix.nonzero().T
    if len(places) != 2:
        raise InputError(f"its {name} is no matrix; give the graph as edge_index")
    return places.flip(0) if name == "adj_t" else places


def graph_metric(data: MoleculeData) -> str:
    return "accuracy" if data.class_names is not None else "roc_auc" if _BINARY in data.target_names[0] else "r2"


def _target_rows(targets: list[torch.Tensor], sizes: list[int]) -> torch.Tensor:
    """Join the graphs' targets into a table with a row for each node if they have one, and else for each graph."""
    of_nodes = all(each.shape[:1] == (size,) for each, size in zip(targets, sizes, strict=True))
    rows = [each.reshape(size if of_nodes else 1, -1) for each, size in zip(targets, sizes, strict=True)]
    if len({each.shape[1] for each in rows}) > 1:
        raise InputError("its labels are neither one row for each graph nor one for each node")
    return torch.cat(rows)


def _features(graph: Data, names: list[str], size: int) -> torch.Tensor:
    if any(name not in graph for name in names):
        raise InputError(f"not all of its graphs have {' and '.join(names)}")
    parts = [torch.as_tensor(graph[name]).detach().to_dense().reshape(size, -1).float() for name in names]
    return torch.cat(parts, dim=1) if parts else torch.ones(size, 1)


def _copies(x: list[torch.Tensor], edges: list[torch.Tensor]) -> np.ndarray | None:
    """Number the graphs so that copies share a number."""
    keys = [
        hash((features.numpy(force=True).tobytes(), pairs.numpy(force=True).tobytes()))
        for features, pairs in zip(x, edges, strict=True)
    ]
    return group_equal(pd.factorize(np.array(keys))[0])


def _refuse_stray_targets(y: np.ndarray, label: str, kind: str) -> None:
    for column in y.T.astype(np.float64):
        if (row := stray_target(column)) is not None:
            raise InputError(
                f"{kind} {row} has the target {column[row]:g}, which lies far from all others. If it marks a "
                f"missing value, leave the {kind} out; if it was measured, set measured: [{label}]"
            )


def _targets(
    targets: torch.Tensor, label: str, options: Mapping[str, Any], kind: str
) -> tuple[np.ndarray, list[str], np.ndarray | None, list[str]]:
    y, task = targets.double().numpy(), options.get("task")
    is_binary = task != "regression" and np.isin(np.nan_to_num(y), (0, 1)).all()
    if y.shape[1] == 1 and (task == "classification" or is_binary or (not task and not targets.is_floating_point())):
        labels = encode_labels(
            pd.Series([as_text(value) for value in y[:, 0]], dtype=object), {"unlabelled": [], **options}
        )
        if (labels.y < 0).any():
            raise InputError(f"{kind} {int(labels.y.argmin())} has no label; leave it out")
        return labels.y[:, None].astype(np.float32), [label], labels.class_names, labels.notes
    if task == "classification" and not is_binary:
        raise InputError(f"several labels for each {kind} must be zeros and ones")
    names = [f"{label} {column + 1} [{_BINARY if is_binary else 'as given'}]" for column in range(y.shape[1])]
    return y.astype(np.float32), names, None, []


def _masks(dataset: Sequence[Data], graphs: list[Data], of_nodes: bool) -> dict[str, np.ndarray]:
    """Collect the split masks, which are stored either in each graph or in the dataset as a whole."""
    masks = {}
    for name in MASKS:
        if all(name in graph for graph in graphs):
            if of_nodes and any(np.size(np.asarray(graph[name])) > 1 for graph in graphs):
                raise InputError(
                    f"its {name} splits nodes, but a dataset of graphs is split into whole graphs; set split: false, "
                    "or return Batch.from_data_list(graphs) to treat them as one graph"
                )
            masks[name] = np.squeeze([np.ravel(np.asarray(graph[name])) for graph in graphs])
        elif name in getattr(dataset, "__dict__", {}):
            masks[name] = np.asarray(getattr(dataset, name))
    return masks
