"""What a task that comes in mini-batches gives its learner."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from lgi.nn.graphs import EdgeList

TRAINING, VALIDATING, TESTING = range(3)


class Batch(NamedTuple):
    x: Tensor
    graph: EdgeList | None
    items: Tensor  # global ids of what is predicted: whole graphs, or the first nodes
    y: Tensor  # of the items
    owners: Tensor | None = None  # each node's place among the items, if those are graphs
    node_labels: Tensor | None = None  # for the latent graph's homophily only
    environments: Tensor | None = None  # of generated graphs, as in MoleculeData
    in_motif: Tensor | None = None


class BatchTask(Protocol):
    metric: str
    device: torch.device
    features: int
    outputs: int
    items: int
    pooling: str | None

    def batches(self, role: int) -> tuple[int, Iterator[Batch]]:
        """How many there are, and the batches, in a random order for training."""

    def judge(self, outputs: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        """The task's loss, and each item's reward."""

    def average(self, draws: list[Tensor]) -> Tensor:
        """One output from those on several sampled graphs."""

    def score(self, outputs: Tensor, y: Tensor) -> tuple[float, dict[str, float]]:
        """The metric, and any figures per target."""


def in_order(numbers: Sequence[int], role: int) -> list[int]:
    return [numbers[place] for place in torch.randperm(len(numbers)).tolist()] if role == TRAINING else list(numbers)
