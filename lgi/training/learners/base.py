"""A learner joins a task and a network. `GradientLearner` trains any pair; a method may subclass `Learner` instead."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from torch import Tensor

from lgi.nn.graph_loss import RunningReward, graph_loss
from lgi.nn.predictor import Prediction, Predictor
from lgi.training.learners.optimizer import Adam
from lgi.training.learners.own_terms import own_loss, own_scalars, require_same_scalars
from lgi.training.learners.weights import FlatWeights
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Assessment, Batch, Draw, Scalar, Task

if TYPE_CHECKING:
    from torch.optim import Optimizer


class Losses(NamedTuple):
    """The two losses that each epoch records, and the scalars that the network reports."""

    task: Scalar
    graph: Scalar  # the graph loss, or whatever else a method adds to the task's loss
    own: Mapping[str, Scalar] = {}


# It is told an epoch's losses and scores, while the weights are those that were scored.
Observer = Callable[[Losses, Mapping[str, Scalar]], None]


class Learner(ABC):
    """The network, optimiser and task of one run, with the steps that make up an epoch.

    A subclass defines the epoch in `run_epoch`.
    """

    check_every = 1  # epochs between looks at divergence and patience; each look makes a GPU wait
    pretraining_epochs = 0  # the first ones, which neither stay the best nor use up patience
    never_waits = False  # whether an epoch on a GPU needs nothing from the host, and so can be replayed
    adam: type[Adam] = Adam

    def __init__(self, task: Task, network: Predictor, settings: Settings) -> None:
        self.task, self.settings = task, settings
        self.network = network.to(task.device)
        for ddgm in self.network.ddgms:
            ddgm.check_finite = False  # the trainer finds divergence in the curves
        self.reward = RunningReward(task.rewarded, settings.reward_beta).to(task.device)
        self.flat = FlatWeights(self.network, task.device)
        self.weights = self.flat.vector  # those of the best epoch are put back at the end
        self.optimizer = self.adam(
            self.flat.trained,
            settings.lr,
            settings.weight_decay,
            decoupled=settings.optimizer == "adamw",
            warmup_steps=settings.warmup_steps,
        )
        self.epochs = settings.epochs
        self.epoch = 0  # the present one, from 1
        # A checkpoint also keeps these, which a subclass may fill: its optimisers, and tensors that change in place.
        self.own_optimizers: dict[str, Optimizer] = {}
        self.own_state: dict[str, Tensor] = {}

    @abstractmethod
    def run_epoch(self, observe: Observer) -> Tensor | None:
        """Train for one epoch, and call `observe` once. Returns the neighbours of a latent graph on a whole graph."""

    # What a subclass may replace.

    def infer(self, batch: Batch) -> Draw:
        """Make one forward pass. It is called in evaluation mode, and without gradients."""
        return Draw.of(self.predict(batch))

    def assess(self, samples: int) -> Assessment:
        """Score the present weights on the validation and test sets."""
        return self.task.assess(lambda batch: self.draws(batch, samples))

    def geometry(self) -> list[tuple[Scalar, Tensor | np.ndarray]]:
        """Each dDGM module's temperature and scales."""
        return [(ddgm.temperature, ddgm.manifold.scales) for ddgm in self.network.ddgms]

    def save_model(self, path: Path) -> None:
        """Write the file for `lgi predict`, if the method declares `saves_model`."""
        raise NotImplementedError

    # The steps of an epoch.

    def predict(self, batch: Batch) -> Prediction:
        return self.network.predict(batch.x, batch.graph, batch.owners, batch.pos)

    def losses(self, batch: Batch, prediction: Prediction) -> tuple[Tensor, Losses]:
        """Return the loss to minimise and the terms that are recorded, and update the running reward."""
        outputs, settings = batch.select(prediction.outputs), self.settings
        if prediction.loss is None:
            total = task_loss = self.task.objective.loss(outputs, batch.y)
        else:
            total = task_loss = own_loss(prediction.loss, outputs, batch)
        added = torch.zeros_like(task_loss)
        if prediction.graphs and settings.graph_gradient == "reward":
            delta, nodes = self.advance_reward(batch, outputs)
            reduction, term = settings.graph_loss_reduction, settings.graph_loss_term
            added = graph_loss(prediction.graphs, delta, nodes, reduction=reduction, term=term)
            total = torch.add(total, added, alpha=settings.graph_loss_weight)
        if prediction.penalty is not None:
            total, added = total + prediction.penalty, added + prediction.penalty
        own = own_scalars(prediction.scalars or {}, outputs.device)
        return total, Losses(task_loss.detach(), added.detach(), own)

    def advance_reward(self, batch: Batch, outputs: Tensor) -> tuple[Tensor, Tensor | None]:
        """Update the running reward.

        Return the δ of the graph loss, and the batch's nodes that it belongs to, where None means all of them.
        """
        rewards = self.task.objective.rewards(outputs.detach(), batch.y)
        if self.settings.reward == "batch":
            first = rewards.new_zeros(1, dtype=torch.long)
            delta = self.reward(rewards.float().mean()[None], first).repeat(len(rewards))
        else:
            delta = self.reward(rewards, batch.items)
        if self.settings.reward == "centred":
            delta = delta - delta.mean()
        if self.task.pooling is not None:
            return delta[batch.owners], None
        return delta, torch.arange(len(delta), device=delta.device) if batch.rows is None else batch.rows

    def update(self, loss: Tensor) -> None:
        """Take one step of the default optimiser."""
        if self.flat.parameters:
            gradients = torch.autograd.grad(loss, self.flat.parameters, materialize_grads=True)
            self.optimizer.step(torch.cat([gradient.flatten() for gradient in gradients]))

    def separate_adam(
        self, name: str, parameters: Sequence[Tensor], lr: float, weight_decay: float
    ) -> Callable[[Sequence[Tensor]], None]:
        """Create an Adam optimiser for some parameters, whose state checkpoints keep.

        Return its step function, which takes their gradients.
        """
        decoupled, warmup_steps = self.settings.optimizer == "adamw", self.settings.warmup_steps
        adams = [
            Adam(each.detach(), lr, weight_decay, decoupled=decoupled, warmup_steps=warmup_steps) for each in parameters
        ]
        for place, adam in enumerate(adams):
            self.own_state |= {f"{name}.{place}.{key}": tensor for key, tensor in adam.state.items()}

        def step(gradients: Sequence[Tensor]) -> None:
            for adam, gradient in zip(adams, gradients, strict=True):
                adam.step(gradient.contiguous())

        return step

    def train_in_batches(self, step: Callable[[Batch], Losses], observe: Observer) -> Tensor | None:
        """Train a whole epoch by calling `step` on each mini-batch, and then validate."""
        return self.validate(mean_losses([step(batch) for batch in self.task.training_batches()]), observe)

    def validate(self, losses: Losses, observe: Observer, draws: list[Draw] | None = None) -> Tensor | None:
        """Score the present weights, or the given `draws` of the whole graph, and pass the scores to `observe`."""
        validation = self.task.validate(lambda batch: draws or self.draws(batch, self.settings.selection_samples))
        observe(losses, validation.scores)
        return validation.neighbors

    @torch.no_grad()
    def draws(self, batch: Batch, samples: int) -> list[Draw]:
        """Make `samples` forward passes, each with a new graph, or just one if evaluation is not random."""
        with self.evaluating():
            return [self.infer(batch) for _ in range(samples if self.network.samples_in_eval else 1)]

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        self.network.eval()
        yield
        self.network.train()


class GradientLearner(Learner):
    """Trains with Adam on the sum of the task's loss, the graph loss and the network's penalty."""

    def __init__(self, task: Task, network: Predictor, settings: Settings, *, never_waits: bool = False) -> None:
        super().__init__(task, network, settings)
        self.check_every, self.never_waits = 10 if task.one_step else 1, never_waits

    def run_epoch(self, observe: Observer) -> Tensor | None:
        if not self.task.one_step:
            return self.train_in_batches(self.step, observe)
        # Scoring comes before the update, so that the training pass can often serve for it.
        (batch,) = self.task.training_batches()
        prediction = self.predict(batch)
        total, losses = self.losses(batch, prediction)
        draw, reusable = Draw.of(prediction), self.network.same_in_eval and self.settings.selection_samples == 1
        self.validate(losses, observe, [draw] if reusable else None)
        self.update(total)
        return draw.neighbors

    def step(self, batch: Batch) -> Losses:
        total, losses = self.losses(batch, self.predict(batch))
        self.update(total)
        return losses


def mean_losses(steps: Sequence[Losses]) -> Losses:
    tasks, graphs, owns = zip(*steps, strict=True)
    for own in owns:
        require_same_scalars(set(owns[0]), set(own))
    means = {name: torch.stack([own[name] for own in owns]).nanmean() for name in owns[0]}
    return Losses(sum(tasks) / len(steps), sum(graphs) / len(steps), means)
