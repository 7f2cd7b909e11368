"""A task is one split of a dataset: a loader of batches, joined to an objective."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lgi.nn.graphs import EdgeList
from lgi.nn.predictor import Prediction
from lgi.nn.sparse import Features
from lgi.training.tasks.objectives import Objective

Scalar = Tensor | float  # a GPU keeps its metrics as tensors, so as not to wait for the host


class Batch(NamedTuple):
    """A network's input, and the targets of the items that are predicted: nodes, pairs of nodes or whole graphs."""

    x: Features
    graph: EdgeList | None
    y: Tensor
    items: Tensor | None = None  # their places in the running reward; None for all of those, in order
    rows: Tensor | None = None  # their rows of the outputs, or [2, items] for pairs; None for the first rows
    owners: Tensor | None = None  # each node's graph, in a batch of graphs
    pos: Tensor | None = None  # the nodes' positions as given; scaled, they are also the last columns of x
    nodes: np.ndarray | None = None  # of a batch of parts: its nodes' ids in the whole graph, ascending
    node_labels: Tensor | None = None  # for the latent graph's homophily only
    environments: Tensor | None = None  # of generated graphs, as in MoleculeData
    in_motif: Tensor | None = None

    def select(self, outputs: Tensor) -> Tensor:
        """Pick the predicted items' outputs from the network's. A pair of nodes gets their inner product."""
        if self.rows is None:
            return outputs[: len(self.y)]
        if self.rows.dim() == 1:
            return outputs.index_select(0, self.rows)
        return (outputs.index_select(0, self.rows[0]) * outputs.index_select(0, self.rows[1])).sum(dim=1, keepdim=True)


class Draw(NamedTuple):
    """The result of one forward pass. A method without a latent graph fills in only `outputs`."""

    outputs: Tensor
    neighbors: Tensor | None = None  # [N, k]; -1 pads
    embedding: Tensor | None = None  # [N, tangent_dim]

    @classmethod
    def of(cls, prediction: Prediction) -> "Draw":
        if not prediction.graphs:
            return cls(prediction.outputs.detach())
        last = prediction.graphs[-1]
        return cls(prediction.outputs.detach(), last.neighbors, last.embedding.detach())


Infer = Callable[[Batch], list[Draw]]  # one draw for each sampled graph


@dataclass(frozen=True)
class Assessment:
    # val_score and val_loss; test_score, at least at the end; and the homophily of a latent graph on nodes.
    scores: dict[str, Tensor]
    metrics: dict[str, float] = field(default_factory=dict)  # further columns of runs.csv
    neighbors: Tensor | None = None  # of a latent graph on the whole graph
    answers: np.ndarray | None = None  # for the unlabelled nodes
    embedding: np.ndarray | None = None
    edge_weights: np.ndarray | None = None
    tested: np.ndarray | None = None  # of a user's test nodes: their true and predicted class or value
    # The score of a constant answer on the training items or, where an epoch does not score those, on validation.
    trivial_score: float = math.nan


class Task(ABC):
    objective: Objective
    device: torch.device
    in_channels: int
    outputs: int  # the width of a network's output
    rewarded: int  # how many items the running reward has
    pooling: str | None = None  # where whole graphs are predicted
    one_step: bool = False  # whether an epoch is a single batch

    @property
    def metric(self) -> str:
        return self.objective.metric

    @abstractmethod
    def training_batches(self) -> Iterator[Batch]:
        """Yield one epoch's mini-batches in a random order. They hold no validation or test target."""

    @abstractmethod
    def validate(self, infer: Infer) -> Assessment:
        """Compute the scores that are recorded after each epoch."""

    @abstractmethod
    def assess(self, infer: Infer) -> Assessment:
        """Compute the validation and test results of a finished run."""

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)
