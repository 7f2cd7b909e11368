"""A dataset and one split of it, as tensors on the training device."""

import numpy as np
import torch
from torch import Tensor

from lgi.datasets.edges import symmetrized
from lgi.datasets.features import scale_features
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import make_split
from lgi.nn.graphs import StaticGraph
from lgi.nn.sparse import SparseMatrix
from lgi.settings import Settings


class NodeTask:
    def __init__(
        self, data: NodeData, split: int, settings: Settings, device: torch.device, metric: str = "accuracy"
    ) -> None:
        roles = make_split(data, settings.protocol, split)
        x = scale_features(data.features_of(split), settings.features, roles.train)
        self.x: Tensor | SparseMatrix = (
            torch.from_numpy(x).to(device) if isinstance(x, np.ndarray) else SparseMatrix(x, device)
        )
        self.y = torch.from_numpy(data.y).to(device)
        self.fully_labelled = bool(data.labelled.all())
        self.classes = len(data.class_names)
        self.graph = None
        if data.edge_index is not None:
            edges = symmetrized(data.edge_index, len(data.y)) if settings.symmetrize else data.edge_index
            self.graph = StaticGraph(torch.from_numpy(edges).to(device, torch.int64), len(data.y), settings.self_loops)
        self.train, self.validation, self.test = (torch.from_numpy(nodes).to(device) for nodes in roles)
        self.train_labels, self.validation_labels = self.y[self.train], self.y[self.validation]
        self.nodes = torch.arange(len(self.y), device=device)
        # One row each for the training, validation, test and all nodes, so that one product scores them all.
        sets = (self.train, self.validation, self.test, self.nodes)
        self.membership = torch.stack([torch.isin(self.nodes, nodes) for nodes in sets]).float()
        self.sizes = self.membership.sum(dim=1)
        self.device = device
        self.metric = metric
