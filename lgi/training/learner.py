"""One network with its optimiser and reward. Of the labels it sees only the training nodes'."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from lgi.models import Model
from lgi.nn.graph_loss import RunningReward, graph_loss
from lgi.nn.network import Network, Prediction
from lgi.settings import Settings
from lgi.training.task import NodeTask


class Losses(NamedTuple):
    task: Tensor
    graph: Tensor


class Learner:
    def __init__(self, task: NodeTask, model: Model, settings: Settings) -> None:
        self.task = task
        self.settings = settings
        self.network = Network(model, task.x.shape[1], task.classes, settings).to(task.device)
        for ddgm in self.network.ddgms:
            ddgm.check_finite = False  # the trainer finds divergence in the curves
        self.reward = RunningReward(len(task.train), settings.reward_beta).to(task.device)
        # The parameters become views of one vector, so that a step or a snapshot is one operation.
        self._parameters = list(self.network.parameters())
        self.weights = parameters_to_vector(self._parameters).detach()
        vector_to_parameters(self.weights, self._parameters)
        self.optimizer = torch.optim.Adam(
            [self.weights],
            lr=settings.lr,
            weight_decay=settings.weight_decay,
            fused=True,
            capturable=self.weights.is_cuda,
        )

    def predict(self) -> Prediction:
        return self.network(self.task.x, self.task.graph)

    def losses(self, prediction: Prediction) -> Losses:
        """Both losses of a training pass. Advances the running reward."""
        task, settings = self.task, self.settings
        logits = prediction.logits.index_select(0, task.train)
        task_loss = cross_entropy(logits, task.train_labels)
        if not prediction.graphs:
            return Losses(task_loss, torch.zeros_like(task_loss))
        delta = self.reward(logits.detach().max(dim=1).indices == task.train_labels)
        options = {"reduction": settings.graph_loss_reduction, "term": settings.graph_loss_term}
        return Losses(task_loss, graph_loss(prediction.graphs, delta, task.train, **options))

    def update(self, losses: Losses) -> None:
        loss = torch.add(losses.task, losses.graph, alpha=self.settings.graph_loss_weight)
        gradients = torch.autograd.grad(loss, self._parameters, materialize_grads=True)
        self.weights.grad = torch.cat([gradient.flatten() for gradient in gradients])
        self.optimizer.step()

    @torch.no_grad()
    def evaluate(self, samples: int) -> list[Prediction]:
        """Predictions in evaluation mode, on `samples` graphs if the network draws any."""
        self.network.eval()
        draws = samples if self.network.ddgms and self.settings.sample_in_eval else 1
        predictions = [self.predict() for _ in range(draws)]
        self.network.train()
        return predictions
