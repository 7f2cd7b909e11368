"""What a function in the user's file returns: a PyG `Data` object, or a dataset of graphs."""

import sys
import traceback
from collections.abc import Mapping, Sequence
from contextlib import chdir
from dataclasses import replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch_geometric import seed_everything
from torch_geometric.data import Data
from torch_geometric.data import Dataset as PygDataset

from lgi.datasets.catalogue import Dataset
from lgi.datasets.matrices import sparse_if_thin
from lgi.datasets.molecules import MoleculeData
from lgi.datasets.nodes import NodeData
from lgi.errors import InputError, located, unknown
from lgi.readers.node_arrays import open_arrays
from lgi.readers.node_files import NodeFile
from lgi.readers.own_nodes import read_nodes
from lgi.readers.own_splits import count_splits
from lgi.readers.pyg_graphs import graph_metric, join_graphs
from lgi.runs.settings import MOLECULES, NODES
from lgi.scripting import run_script
from lgi.storage.files import write_json


def read_pyg(dataset: Dataset, raw: Path) -> NodeData | MoleculeData:
    if dataset.task == NODES:
        return read_nodes(dataset, raw)
    path = dataset.own_files["file"]
    with located(path.name):
        return join_graphs(build(path, dataset.options["build"]), dataset.options)


def open_pyg(path: Path, options: Mapping[str, Any]) -> NodeFile:
    if "build" not in options:
        raise InputError("name the function that returns the data, with --build")
    graphs = build(path, options["build"])
    if len(graphs) != 1:
        raise InputError(f"{options['build']}() must return one graph; it returned {len(graphs):,}")
    file = open_arrays(_arrays_of(graphs[0]))
    return replace(file, x=sparse_if_thin(file.x))


def build(path: Path, function: str) -> Sequence[Data]:
    """Call the function in its file's folder, with seeded generators, so that it gives the same data each time."""
    path = path.resolve()
    spec = spec_from_file_location("lgi_own_data", path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    try:
        with chdir(path.parent):
            seed_everything(0)
            spec.loader.exec_module(module)
            if not callable(getattr(module, function, None)):
                defined = [name for name, value in vars(module).items() if callable(value)]
                raise unknown("function", function, defined) if defined else InputError("it defines no function")
            found = getattr(module, function)()
    except InputError:
        raise
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"line {lines[-1]}: " if lines else ""
        raise InputError(f"{where}{type(error).__name__}: {' '.join(str(error).split())[:300]}") from None
    finally:
        sys.path.remove(str(path.parent))
    graphs = found if isinstance(found, PygDataset | list | tuple) else [found]
    if not len(graphs) or not isinstance(graphs[0], Data):
        kind = type(graphs[0]).__name__ if len(graphs) else "no graph"
        raise InputError(f"{function}() must return a PyG Data, or a dataset or list of them; it gave {kind}")
    return graphs


def _arrays_of(graph: Data) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name, value in graph.items():
        if isinstance(value, torch.Tensor):
            value = value.detach().cpu()
            value = value.float() if value.dtype == torch.bfloat16 else value
            if value.layout == torch.strided:
                arrays[name] = value.numpy()
            else:
                value = value.to_sparse_coo().coalesce()
                arrays[name] = sparse.coo_array((value.values().numpy(), tuple(value.indices().numpy())), value.shape)
        elif isinstance(value, np.ndarray) or (isinstance(value, list) and len(value) == graph.num_nodes):
            arrays[name] = np.asarray(value, dtype=None if isinstance(value, np.ndarray) else object)
    if "x" not in arrays:
        raise InputError("its graph has no features x; for one indicator per node, set x = torch.eye(num_nodes)")
    if "edge_index" not in arrays and {"adj", "adj_t"} & set(graph.keys()):
        raise InputError("its graph is an adjacency matrix; give it as edge_index")
    if "edge_index" in arrays and not arrays["edge_index"].size:
        del arrays["edge_index"]
    return arrays


def write_outline(path: Path, function: str, label: str, task: str, output: Path) -> None:
    """Write what planning a study must know of the data, since planning does not import torch."""
    graphs = build(path, function)
    if len(graphs) == 1:
        file = open_arrays(_arrays_of(graphs[0]))
        splits = max((count_splits(mask.shape) for mask in file.masks.values()), default=0)
        outline = {"task": NODES, "has_graph": file.edge_index is not None, "splits": splits}
    else:
        data = join_graphs(graphs, {"label": label} | ({"task": task} if task else {}))
        splits = 0 if data.official_splits is None else len(data.official_splits)
        outline = {"task": MOLECULES, "has_graph": True, "splits": splits, "metric": graph_metric(data)}
    write_json(output, outline)


if __name__ == "__main__":
    run_script(write_outline)
