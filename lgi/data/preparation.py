"""Preparing a dataset: reading its raw files, and checking the arrays that they give."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np

from lgi.data.catalogue import Dataset
from lgi.data.download import verify
from lgi.data.kinds import MOLECULES
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.prepared.nodes import NodeData
from lgi.errors import InputError

# Reader x is `read_x(dataset, raw)` in this module of lgi.data.readers, imported on use as some need heavy packages.
READERS = {
    **dict.fromkeys(["planetoid", "geom_gcn", "coauthor", "heterophilous", "musae"], "builtin.graphs"),
    **dict.fromkeys(["sklearn", "tadpole"], "builtin.pointclouds"),
    **dict.fromkeys(["qm9", "tu"], "builtin.molecules"),
    **dict.fromkeys(["su2", "plot3d", "field"], "builtin.flow_files"),
    **dict.fromkeys(["mixing", "blocks"], "builtin.generated_graphs"),
    **dict.fromkeys(["pmlb", "mnist"], "builtin.benchmark_tables"),
    **dict.fromkeys(["digit_points", "hidden_clusters", "hidden_field"], "builtin.point_sets"),
    "attacked": "builtin.attacked",
    "motifs": "builtin.motifs",
    "planted": "builtin.planted",
    "ogb": "builtin.ogb_layout",
    "ogb_molecules": "builtin.ogb_molecules",
    **dict.fromkeys(["csv", "npz", "h5ad"], "user.nodes"),
    "pyg": "user.built_data",
}


def prepare(dataset: Dataset, raw: Path) -> NodeData | MoleculeData:
    notes = []
    for file in dataset.files:  # again, as some readers unpickle
        if not (raw / file.name).is_file():
            raise InputError(f"{raw / file.name} is missing; delete {raw} to fetch it again")
        found = verify(file, raw / file.name, raw)
        if not file.pinned:
            notes.append(f"Upstream's checksum of {file.name} is not known to lgi. The file read had SHA-256 {found}.")
    read = getattr(import_module(f"lgi.data.readers.{READERS[dataset.reader]}"), f"read_{dataset.reader}")
    data = read(dataset, raw)
    if wrong := [
        f"{data.counts[what]:,} {what}, not {count:,}"
        for what, count in dataset.counts.items()
        if data.counts[what] != count
    ]:
        raise InputError(f"these are not the files of {dataset.name}: they give {'; '.join(wrong)}")
    if dataset.homophily is not None and round(data.homophily, 3) != dataset.homophily:
        raise InputError(f"{dataset.name} should have homophily {dataset.homophily}, but has {data.homophily:.3f}")
    return replace(data, notes=np.array([*notes, *(() if data.notes is None else data.notes)], dtype=str))


def load_prepared(dataset: Dataset) -> NodeData | MoleculeData:
    return (MoleculeData if dataset.task == MOLECULES else NodeData).load(dataset.data_path)
