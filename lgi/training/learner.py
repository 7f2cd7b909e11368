"""One network with its optimiser and reward."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from lgi.nn.graph_loss import RunningReward, graph_loss
from lgi.nn.latent_graph import LatentGraph
from lgi.nn.predictor import Predictor
from lgi.settings import Settings
from lgi.training.optimizer import Adam

SECONDS_BETWEEN_REPORTS = 30


class Losses(NamedTuple):
    task: Tensor
    graph: Tensor


Figure = Tensor | float  # a GPU keeps its figures as tensors, so as not to wait for the host
# It is told an epoch's two losses and its scores while it can copy their weights.
Observer = Callable[[tuple[Figure, Figure], Mapping[str, Figure]], None]


@dataclass(frozen=True)
class Assessment:
    scores: dict[str, Tensor]  # val_score, val_loss, test_score and, for a latent graph on nodes, its homophily
    per_target: dict[str, float] = field(default_factory=dict)
    probabilities: np.ndarray | None = None  # of the unlabelled nodes' classes
    embedding: np.ndarray | None = None
    edge_weights: np.ndarray | None = None


class Learner(ABC):
    check_every = 1  # epochs between looks at divergence and patience; each look makes a GPU wait

    def __init__(self, network: Predictor, rewarded: int, settings: Settings, device: torch.device) -> None:
        self.settings = settings
        self.network = network.to(device)
        for ddgm in self.network.ddgms:
            ddgm.check_finite = False  # the trainer finds divergence in the curves
        self.reward = RunningReward(rewarded, settings.reward_beta).to(device)
        # The parameters become views of one vector, so that a step or a snapshot is one operation.
        self._parameters = list(self.network.parameters())
        state = [*self._parameters, *network.carried]
        self.weights = parameters_to_vector(state).detach()
        vector_to_parameters(self.weights, state)
        self.optimizer = Adam(
            self.weights[: sum(each.numel() for each in self._parameters)],
            settings.lr,
            settings.weight_decay,
            decoupled=settings.optimizer == "adamw",
            warmup_steps=settings.warmup_steps,
        )

    @abstractmethod
    def run_epoch(self, observe: Observer) -> Tensor | None:
        """Returns the last module's neighbours, if it draws them on a whole graph."""

    @property
    def never_waits(self) -> bool:
        """Whether an epoch on a GPU needs nothing from the host, and so can be replayed."""
        return False

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        self.network.eval()
        yield
        self.network.train()

    @abstractmethod
    def assess(self, samples: int) -> Assessment:
        """The present weights, on the validation and test sets."""

    def geometry(self) -> list[tuple[Figure, Tensor | np.ndarray]]:
        """Each module's temperature and scales."""
        return [(ddgm.temperature, ddgm.manifold.scales) for ddgm in self.network.ddgms]

    def graph_loss(self, graphs: list[LatentGraph], delta: Tensor, nodes: Tensor | None) -> Tensor:
        reduction, term = self.settings.graph_loss_reduction, self.settings.graph_loss_term
        return graph_loss(graphs, delta, nodes, reduction=reduction, term=term)

    def update(self, losses: Losses) -> None:
        loss = torch.add(losses.task, losses.graph, alpha=self.settings.graph_loss_weight)
        gradients = torch.autograd.grad(loss, self._parameters, materialize_grads=True)
        self.optimizer.step(torch.cat([gradient.flatten() for gradient in gradients]))

    def draws(self, samples: int) -> range:
        """One pass for each of `samples` graphs, or a single one if all would be alike."""
        return range(samples if self.network.ddgms and self.settings.sample_in_eval else 1)
