"""Scores of predictions, left on the device."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from lgi.nn.latent_graph import LatentGraph
from lgi.nn.network import Prediction
from lgi.training.task import NodeTask


@torch.no_grad()
def score(task: NodeTask, predictions: list[Prediction]) -> dict[str, Tensor]:
    """Class probabilities are averaged over the sampled graphs, and so is the last module's homophily."""
    if len(predictions) == 1:
        logits = predictions[0].logits
    else:
        logits = torch.stack([each.logits.log_softmax(dim=1) for each in predictions]).logsumexp(dim=0)
    right = (logits.argmax(dim=1) == task.y).float()
    scores = {
        "train_score": right.index_select(0, task.train).mean(),
        "val_score": right.index_select(0, task.validation).mean(),
        "test_score": right.index_select(0, task.test).mean(),
        "val_loss": cross_entropy(logits.index_select(0, task.validation), task.y.index_select(0, task.validation)),
    }
    if predictions[0].graphs:
        counts = torch.stack([_count_edges(each.graphs[-1], task.y) for each in predictions])
        scores["latent_homophily"] = torch.div(*counts.sum(dim=(0, 2)))
        scores["test_latent_homophily"] = torch.div(*counts.index_select(2, task.test).sum(dim=(0, 2)))
    return scores


def _count_edges(graph: LatentGraph, labels: Tensor) -> Tensor:
    """[2, N]: for each node, its edges to nodes of its own class, and all its edges. A node drawing itself is neither."""
    neighbors = graph.neighbors
    counted = (neighbors >= 0) & (neighbors != torch.arange(len(neighbors), device=neighbors.device)[:, None])
    return torch.stack([(labels.take(neighbors) == labels[:, None]) & counted, counted]).sum(dim=2)
