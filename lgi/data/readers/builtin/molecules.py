"""QM9 and graph regression in the TU layout."""

import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from lgi.data.catalogue import Dataset
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.readers.archives import find_one, unpacked
from lgi.data.splits import FOLDS
from lgi.errors import InputError

_QM9_ELEMENTS = 5  # The first features are one-hot: H, C, N, O and F.
_QM9_TARGETS = [
    *("mu [D]", "alpha [a0^3]", "HOMO [eV]", "LUMO [eV]", "gap [eV]", "R2 [a0^2]", "ZPVE [eV]"),
    *(f"{energy} [eV]" for energy in ("U0", "U", "H", "G")),
    "cv [cal/(mol K)]",
    *(f"{energy} atomization [eV]" for energy in ("U0", "U", "H", "G")),
    *(f"{constant} [GHz]" for constant in "ABC"),
]


def read_qm9(dataset: Dataset, raw: Path) -> MoleculeData:
    """Read QM9 from PyG's preprocessed tensors. PyG's own loader would change its source if rdkit is installed."""
    with unpacked(dataset, raw) as folder:
        print(f"{dataset.name}: reading the molecules, which takes a minute or two for all of QM9")
        try:
            molecules = torch.load(find_one(folder, "qm9_v3.pt"), weights_only=True)
        except pickle.UnpicklingError:
            raise InputError("qm9_v3.pt holds more than plain tensors, so it is not opened") from None
        if size := dataset.options.get("subset"):
            chosen = np.sort(np.random.RandomState(0).permutation(len(molecules))[:size])
            molecules = [molecules[index] for index in chosen]
        x, edges, y = ([molecule[key] for molecule in molecules] for key in ("x", "edge_index", "y"))
        names = dataset.options.get("targets", _QM9_TARGETS)
        data = MoleculeData(
            x=torch.cat(x).float().numpy(),
            edge_index=torch.cat(edges, dim=1).int().numpy(),
            node_starts=np.cumsum([0, *map(len, x)]),
            edge_starts=np.cumsum([0, *(bonds.shape[1] for bonds in edges)]),
            y=torch.cat(y).float()[:, [_QM9_TARGETS.index(name) for name in names]].numpy(),
            target_names=np.array(names),
        )
        if dataset.options.get("positions"):
            pos = torch.cat([molecule["pos"] - molecule["pos"].mean(dim=0) for molecule in molecules])
            data = _as_points(data, pos.float().numpy())
        return check_graphs(data)


def _as_points(data: MoleculeData, pos: np.ndarray) -> MoleculeData:
    """Give the atoms positions, and take away the bonds and the features that follow from them."""
    return replace(
        data,
        x=np.hstack([data.x[:, :_QM9_ELEMENTS], pos]),
        pos_dim=np.array(pos.shape[1]),
        edge_index=data.edge_index[:, :0],
        edge_starts=np.zeros_like(data.edge_starts),
    )


def read_tu(dataset: Dataset, raw: Path) -> MoleculeData:
    """Read the TU layout. Node attributes and one-hot node labels are features, and graph attributes targets."""
    from torch_geometric.io import read_tu_data

    with unpacked(dataset, raw) as folder:
        attributes = find_one(folder, "*_graph_attributes.txt")
        graphs, slices, sizes = read_tu_data(
            str(attributes.parent), attributes.name.removesuffix("_graph_attributes.txt")
        )
        if graphs.x is None:
            raise InputError("it has neither node labels nor node attributes")
        first_column = 0 if dataset.options.get("attributes", True) else sizes["num_node_attributes"]
        node_starts, edge_starts = slices["x"].numpy(), slices["edge_index"].numpy()
        y = graphs.y.float().numpy().reshape(len(graphs.y), -1)
        return check_graphs(
            MoleculeData(
                x=graphs.x[:, first_column:].float().numpy(),
                edge_index=graphs.edge_index.int().numpy(),
                node_starts=node_starts,
                # PyG stops counting at the last graph that has an edge.
                edge_starts=np.pad(edge_starts, (0, len(node_starts) - len(edge_starts)), mode="edge"),
                y=y,
                target_names=np.array([f"target {column + 1} [as in the file]" for column in range(y.shape[1])]),
            )
        )


def check_graphs(data: MoleculeData, *, may_lack_targets: bool = False) -> MoleculeData:
    if len(data.y) not in (data.graphs, len(data.x)):
        raise InputError(f"it has {data.graphs:,} graphs but {len(data.y):,} rows of targets")
    if data.graphs < 2 * FOLDS:
        raise InputError(f"it has {data.graphs} graphs, and splitting needs {2 * FOLDS}")
    if not (np.isfinite(data.x).all() and (may_lack_targets or np.isfinite(data.y).all())):
        raise InputError("some features or targets are not finite")
    sizes = np.repeat(np.diff(data.node_starts), np.diff(data.edge_starts))
    if ((data.edge_index < 0) | (data.edge_index >= sizes)).any():
        raise InputError("an edge joins two graphs")
    return data
