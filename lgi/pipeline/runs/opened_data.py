"""A setup's prepared data, read once for a job, and the task that each of its runs makes of it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np
import torch

from lgi.data.kinds import LINKS, MOLECULES, NODES, SUBGRAPHS
from lgi.data.prepared.arrays import load_arrays
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.prepared.nodes import NodeData
from lgi.data.subgraphs import Batches, MappedGraph
from lgi.pipeline.runs.setups import Setup
from lgi.training.tasks.base import Task
from lgi.training.tasks.links import LinkTask
from lgi.training.tasks.molecules import MoleculeTask
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.subgraphs import SubgraphTask


class OpenedData(NamedTuple):
    make_task: Callable[[int, int], Task]  # of a split and a seed
    counts: dict[str, int]
    content_hash: str
    ids: np.ndarray | None = None  # of the nodes, if they are scored as one graph


def open_data(setup: Setup, device: torch.device, directory: Path = Path()) -> OpenedData:
    return {NODES: _nodes, SUBGRAPHS: _subgraphs, MOLECULES: _molecules}[setup.task](setup, device, directory)


def _nodes(setup: Setup, device: torch.device, directory: Path) -> OpenedData:
    path, settings, rewire = directory / setup.data_path, setup.settings, setup.model.method.inputs.rewire
    data = NodeData.load(path)

    def make_task(split: int, seed: int) -> Task:
        files = [load_arrays(each.path(path)) for each in setup.derivations(split)]
        derived = {name: array for arrays in files for name, array in arrays.items()}
        if settings.protocol == LINKS:
            return LinkTask(data, split, settings, device, derived)
        given = replace(data, edge_index=resolve_name(rewire)(data, settings, split, seed)) if rewire else data
        return NodeTask(given, split, settings, device, setup.metric, derived)

    return OpenedData(make_task, data.counts, data.content_hash(), data.names)


def _subgraphs(setup: Setup, device: torch.device, directory: Path) -> OpenedData:
    graph = MappedGraph.open(directory / setup.mapped_path)

    def make_task(split: int, seed: int) -> Task:
        batches = Batches(graph, setup.batching(split), directory / setup.subgraphs_path(split))
        return SubgraphTask(batches, setup.settings, device, setup.metric, uses_graph=setup.model.takes_graph)

    nodes, features = graph.x.shape
    counts = {"nodes": nodes, "features": features, "classes": len(graph.class_names), "edges": len(graph.senders)}
    return OpenedData(make_task, counts, str(graph.data_hash))


def _molecules(setup: Setup, device: torch.device, directory: Path) -> OpenedData:
    data = MoleculeData.load(directory / setup.data_path)

    def make_task(split: int, seed: int) -> Task:
        return MoleculeTask(data, split, setup.settings, device, setup.metric)

    return OpenedData(make_task, data.counts, data.content_hash())
