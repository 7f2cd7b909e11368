"""A whole graph and one split of it, as tensors on the training device."""

import numpy as np
import torch
from scipy import sparse

from lgi.datasets.edges import both_ways, symmetrized
from lgi.datasets.features import fit_scaler, scale_features
from lgi.datasets.links import split_links
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import Split, node_split
from lgi.nn.graphs import StaticGraph
from lgi.nn.sparse import Features, SideBySide, SparseMatrix
from lgi.settings import Settings

Derived = dict[str, np.ndarray]  # what the `derive` rule made for the run


class WholeGraph:
    metric: str
    outputs: int

    def __init__(
        self,
        features: np.ndarray | sparse.csr_array,
        edges: np.ndarray | None,
        settings: Settings,
        device: torch.device,
        derived: Derived | None,
    ) -> None:
        self.features, self.edges, self.device, self.derived = features, edges, device, derived or {}
        self.x = self.inputs_of(slice(None))
        self.graph = None
        if edges is not None:
            self.graph = StaticGraph(self.tensor(edges).long(), features.shape[0], settings.self_loops)

    def inputs_of(self, nodes: np.ndarray | slice) -> Features:
        """Their features, and beside them any node2vec encodings."""
        rows = self.features[nodes]
        x = self.tensor(rows) if isinstance(rows, np.ndarray) else SparseMatrix(rows, self.device)
        return SideBySide(x, self.tensor(self.derived["positions"][nodes])) if "positions" in self.derived else x

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)


class NodeTask(WholeGraph):
    def __init__(
        self,
        data: NodeData,
        split: int,
        settings: Settings,
        device: torch.device,
        metric: str = "accuracy",
        derived: Derived | None = None,
        roles: Split | None = None,
    ) -> None:
        self.data, self.roles, edges = data, roles or node_split(data, settings, split), data.edge_index
        if edges is not None and settings.symmetrize:
            edges = symmetrized(edges, len(data.y))
        self.scaler = fit_scaler(data.features_of(split), settings.features, self.roles.train, guarded=data.is_own)
        super().__init__(self.scaler(data.features_of(split)), edges, settings, device, derived)
        self.y = self.tensor(data.y)
        self.fully_labelled = bool(data.labelled.all())
        self.metric, self.outputs = metric, len(data.class_names)
        self.train, self.validation, self.test = map(self.tensor, self.roles)
        self.train_labels, self.validation_labels = self.y[self.train], self.y[self.validation]
        self.nodes = torch.arange(len(self.y), device=device)
        # One row each for the training, validation, test and all nodes, so that one product scores them all.
        sets = (self.train, self.validation, self.test, self.nodes)
        self.membership = torch.stack([torch.isin(self.nodes, nodes) for nodes in sets]).float()
        self.sizes = self.membership.sum(dim=1)


class LinkTask(WholeGraph):
    """The network sees the training edges alone, and gives each node an embedding."""

    metric = "roc_auc"

    def __init__(
        self, data: NodeData, split: int, settings: Settings, device: torch.device, derived: Derived | None = None
    ) -> None:
        assert data.edge_index is not None
        pairs = split_links(data.edge_index, len(data.y), split)
        features = scale_features(data.x, settings.features, np.arange(len(data.y)), guarded=data.is_own)
        super().__init__(features, both_ways(pairs.train), settings, device, derived)
        self.outputs = settings.width
        self.train, self.validation, self.test = map(self.tensor, pairs)
