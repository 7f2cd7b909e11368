"""Batches of METIS parts, as in Cluster-GCN."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lgi.nn.graphs import StaticGraph
from lgi.settings import Settings
from lgi.training.task import NodeTask


class PartBatch(NamedTuple):
    nodes: np.ndarray  # ascending
    graph: StaticGraph  # all edges among them, by their places in the batch
    rows: Tensor  # of its training nodes
    places: Tensor  # of those, among all training nodes


def batches_of_parts(task: NodeTask, settings: Settings) -> Iterator[PartBatch]:
    """A few random parts at a time. A batch without training nodes is left out."""
    edges, train = task.edges, task.roles.train
    assert edges is not None
    owners = (torch.randperm(settings.parts or 1) // settings.parts_per_batch).numpy()[task.derived["parts"]]
    inner = edges[:, owners[edges[0]] == owners[edges[1]]]
    for batch in np.unique(owners[train]):
        nodes, places = np.flatnonzero(owners == batch), np.flatnonzero(owners[train] == batch)
        own = task.tensor(np.searchsorted(nodes, inner[:, owners[inner[0]] == batch]))
        rows = task.tensor(np.searchsorted(nodes, train[places]))
        yield PartBatch(nodes, StaticGraph(own, len(nodes), settings.self_loops), rows, task.tensor(places))
