"""Learning on a whole graph. Of the labels, the losses see only the training nodes'."""

import torch
from torch.nn.functional import cross_entropy

from lgi.models import Model
from lgi.nn.network import Network, Prediction
from lgi.records import MOST_DRAWN_NODES
from lgi.settings import Settings
from lgi.training.learner import Assessment, Learner, Losses
from lgi.training.scores import mean_logits, score
from lgi.training.task import NodeTask


class NodeLearner(Learner):
    check_every = 10

    def __init__(self, task: NodeTask, model: Model, settings: Settings) -> None:
        super().__init__(
            Network(model, task.x.shape[1], task.classes, settings), len(task.train), settings, task.device
        )
        self.task = task

    def predict(self) -> Prediction:
        return self.network(self.task.x, self.task.graph)

    def losses(self, prediction: Prediction) -> Losses:
        """Both losses of a training pass. Advances the running reward."""
        task = self.task
        logits = prediction.logits.index_select(0, task.train)
        task_loss = cross_entropy(logits, task.train_labels)
        if not prediction.graphs:
            return Losses(task_loss, torch.zeros_like(task_loss))
        delta = self.reward(logits.detach().max(dim=1).indices == task.train_labels)
        return Losses(task_loss, self.graph_loss(prediction.graphs, delta, task.train))

    @torch.no_grad()
    def evaluate(self, samples: int) -> list[Prediction]:
        self.network.eval()
        predictions = [self.predict() for _ in self.draws(samples)]
        self.network.train()
        return predictions

    def assess(self, samples: int) -> Assessment:
        predictions = self.evaluate(samples)
        logits = mean_logits([each.logits[self.task.y < 0] for each in predictions])
        graphs = predictions[0].graphs
        drawable = graphs and len(self.task.y) <= MOST_DRAWN_NODES
        return Assessment(
            score(self.task, predictions),
            probabilities=logits.softmax(dim=1).cpu().numpy(),
            embedding=graphs[-1].embedding.half().cpu().numpy() if drawable else None,
        )
