"""Learning on a whole graph. Of the labels, the losses see only the training nodes'."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from lgi.datasets.interplay import groups_by, interplay
from lgi.models import Model
from lgi.nn.network import Network
from lgi.nn.predictor import Prediction
from lgi.records import MOST_DRAWN_NODES
from lgi.sampling.neighbors import choose_backend
from lgi.settings import Settings
from lgi.training.learner import Assessment, Learner, Losses, Observer
from lgi.training.networks import make_network
from lgi.training.scores import mean_logits, score
from lgi.training.task import NodeTask


class NodeLearner(Learner):
    check_every = 10

    def __init__(self, task: NodeTask, model: Model, settings: Settings) -> None:
        super().__init__(make_network(task, model, settings), len(task.train), settings, task.device)
        self.task = task

    def run_epoch(self, observe: Observer) -> Tensor | None:
        prediction, samples = self.predict(), self.settings.selection_samples
        losses = self.losses(prediction)
        scored = [prediction] if self.network.same_in_eval and samples == 1 else self.evaluate(samples)
        observe(losses, score(self.task, scored))
        self.update(losses)
        return prediction.graphs[-1].neighbors if prediction.graphs else None

    @property
    def never_waits(self) -> bool:
        """Other backends read their seed on the host, and other directions and padded graphs count edges there."""
        settings = self.settings
        on_triton = choose_backend(settings.backend, self.task.device) == "triton"
        regular = on_triton and settings.edge_direction == "in" and len(self.task.y) > settings.k
        return isinstance(self.network, Network) and not settings.warmup_steps and (regular or not self.network.ddgms)

    def predict(self) -> Prediction:
        return self.network(self.task.x, self.task.graph)

    def losses(self, prediction: Prediction, rows: Tensor | None = None, places: Tensor | None = None) -> Losses:
        """Both losses of a training pass. Advances the running reward.

        For a part of the graph, `rows` are its training nodes, and `places` their places among all training nodes.
        """
        task = self.task
        rows, labels = (
            task.train if rows is None else rows,
            task.train_labels if places is None else task.train_labels[places],
        )
        logits = prediction.logits.index_select(0, rows)
        task_loss = cross_entropy(logits, labels)
        if not prediction.graphs:
            return Losses(task_loss, torch.zeros_like(task_loss))
        delta = self.reward(logits.detach().max(dim=1).indices == labels, places)
        return Losses(task_loss, self.graph_loss(prediction.graphs, delta, rows))

    @torch.no_grad()
    def evaluate(self, samples: int) -> list[Prediction]:
        with self.evaluating():
            return [self.predict() for _ in self.draws(samples)]

    def assess(self, samples: int) -> Assessment:
        predictions = self.evaluate(samples)
        logits = mean_logits([each.logits for each in predictions])
        graphs = predictions[0].graphs
        drawable = graphs and len(self.task.y) <= MOST_DRAWN_NODES
        return Assessment(
            score(self.task, predictions),
            self._by_interplay(logits),
            probabilities=logits[self.task.y < 0].softmax(dim=1).cpu().numpy(),
            embedding=graphs[-1].embedding.half().cpu().numpy() if drawable else None,
        )

    def _by_interplay(self, logits: Tensor) -> dict[str, float]:
        """The accuracy of each group of test nodes."""
        data, roles, hops = self.task.data, self.task.roles, self.settings.interplay_hops
        if hops is None or data.edge_index is None:
            return {}
        right = (logits.argmax(dim=1).cpu().numpy() == data.y)[roles.test]
        groups = groups_by(interplay(data.edge_index, len(data.y), roles.train, roles.test, hops))
        return {f"interplay group {n}": float(right[own].mean()) for n, own in enumerate(groups, start=1) if len(own)}
