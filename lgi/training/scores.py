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
    right = (logits.max(dim=1).indices == task.y).float()
    train, validation, test, _ = torch.mv(task.membership, right) / task.sizes
    val_loss = cross_entropy(logits.index_select(0, task.validation), task.validation_labels)
    scores = {"train_score": train, "val_score": validation, "test_score": test, "val_loss": val_loss}
    if predictions[0].graphs:
        alike, edges = sum(_count_edges(each.graphs[-1], task) for each in predictions)  # type: ignore[misc]
        _, _, scores["test_latent_homophily"], scores["latent_homophily"] = alike / edges
    return scores


def _count_edges(graph: LatentGraph, task: NodeTask) -> Tensor:
    """[2, sets of nodes]: their edges to nodes of their own class, and all their edges, self-edges left out."""
    neighbors = graph.neighbors
    counted = (neighbors >= 0) & (neighbors != task.nodes[:, None])
    alike = (task.y.take(neighbors) == task.y[:, None]) & counted
    return (task.membership @ torch.stack([alike, counted]).float()).sum(dim=2)
