"""A dataset and one split of it, as tensors on the training device."""

import numpy as np
import torch
from torch import Tensor

from lgi.datasets.features import scale_features
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import Split
from lgi.nn.graphs import StaticGraph
from lgi.nn.sparse import SparseMatrix


class NodeTask:
    def __init__(self, data: NodeData, split: Split, features: str, device: torch.device) -> None:
        x = scale_features(data.x, features, split.train)
        self.x: Tensor | SparseMatrix = (
            torch.from_numpy(x).to(device) if isinstance(x, np.ndarray) else SparseMatrix(x, device)
        )
        self.y = torch.from_numpy(data.y).to(device)
        self.classes = len(data.class_names)
        self.graph = None
        if data.edge_index is not None:
            self.graph = StaticGraph(torch.from_numpy(data.edge_index).to(device), len(data.y))
        self.train, self.validation, self.test = (torch.from_numpy(nodes).to(device) for nodes in split)
        self.train_labels, self.validation_labels = self.y[self.train], self.y[self.validation]
        self.nodes = torch.arange(len(self.y), device=device)
        # One row each for the training, validation, test and all nodes, so that one product scores them all.
        sets = (self.train, self.validation, self.test, self.nodes)
        self.membership = torch.stack([torch.isin(self.nodes, nodes) for nodes in sets]).float()
        self.sizes = self.membership.sum(dim=1)
        self.device = device
