"""From raw files to `NodeData`. Heavy packages are imported by the reader that needs them."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lgi.datasets.catalogue import Dataset
from lgi.datasets.download import verify
from lgi.datasets.nodes import TEST, TRAIN, VALIDATION, NodeData
from lgi.errors import InputError


def prepare(dataset: Dataset, raw: Path) -> NodeData:
    for file in dataset.files:  # again, as some readers unpickle
        if not (raw / file.name).is_file():
            raise InputError(f"{raw / file.name} is missing; delete {raw} to fetch it again")
        verify(file, raw / file.name, raw)
    data = READERS[dataset.reader](dataset.name, raw)
    if data.counts != dataset.counts:
        raise InputError(f"{dataset.name} should have {dataset.counts}, but its files give {data.counts}")
    return data


def _from_pyg(graph: Any) -> NodeData:
    masks = [graph[name].numpy().reshape(graph.num_nodes, -1).T for name in ("train_mask", "val_mask", "test_mask")]
    return NodeData(
        x=sparse.csr_array(graph.x.numpy()),
        y=graph.y.numpy(),
        class_names=np.arange(int(graph.y.max()) + 1).astype(str),
        edge_index=graph.edge_index.numpy(),
        official_splits=np.select(masks, [TRAIN, VALIDATION, TEST]).astype(np.int8),
    )


def _read_planetoid(name: str, raw: Path) -> NodeData:
    from torch_geometric.io import read_planetoid_data

    return _from_pyg(read_planetoid_data(str(raw), name))


def _read_webkb(name: str, raw: Path) -> NodeData:
    from torch_geometric.datasets import WebKB

    with tempfile.TemporaryDirectory() as root:  # PyG writes beside the raw files
        shutil.copytree(raw, Path(root, name, "raw"))
        return _from_pyg(WebKB(root, name)[0])


def _read_sklearn(name: str, raw: Path) -> NodeData:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name.replace('-', '_')}")()
    classes = np.array(bunch.target_names, dtype=str)
    return NodeData(x=bunch.data.astype(np.float32), y=bunch.target.astype(np.int64), class_names=classes)


READERS: dict[str, Callable[[str, Path], NodeData]] = {
    "planetoid": _read_planetoid,
    "webkb": _read_webkb,
    "sklearn": _read_sklearn,
}
