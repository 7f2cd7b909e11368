"""Scores of node predictions, left on the device."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from lgi.nn.predictor import Prediction
from lgi.training.task import NodeTask


def mean_logits(draws: list[Tensor]) -> Tensor:
    """Logits of the class probabilities averaged over sampled graphs."""
    return draws[0] if len(draws) == 1 else torch.stack(draws).log_softmax(dim=2).logsumexp(dim=0)


def score(task: NodeTask, predictions: list[Prediction]) -> dict[str, Tensor]:
    graphs = [each.graphs[-1].neighbors for each in predictions if each.graphs]
    return score_draws(task, [each.logits for each in predictions], graphs)


@torch.no_grad()
def score_draws(task: NodeTask, outputs: list[Tensor], graphs: list[Tensor]) -> dict[str, Tensor]:
    """Of the logits on each sampled graph, and of those graphs' neighbours if there are any."""
    logits = mean_logits(outputs)
    if task.metric == "roc_auc":
        margins = logits[:, 1] - logits[:, 0]
        train, validation, test = (
            roc_auc(margins[nodes], task.y[nodes]) for nodes in (task.train, task.validation, task.test)
        )
    else:
        train, validation, test, _ = (
            torch.mv(task.membership, (logits.max(dim=1).indices == task.y).float()) / task.sizes
        )
    val_loss = cross_entropy(logits.index_select(0, task.validation), task.validation_labels)
    scores = {"train_score": train, "val_score": validation, "test_score": test, "val_loss": val_loss}
    if graphs:
        counts = [count_edges(neighbors, task.y, task.fully_labelled) for neighbors in graphs]
        alike, edges = (torch.mv(task.membership, sum(part[1:], part[0])) for part in zip(*counts, strict=True))
        _, _, scores["test_latent_homophily"], scores["latent_homophily"] = alike / edges
    return scores


def count_edges(neighbors: Tensor, y: Tensor, fully_labelled: bool = False) -> tuple[Tensor, Tensor]:
    """For each row, its edges to its own class and all its edges. Self-edges and unlabelled nodes are left out."""
    theirs, own = y.take(neighbors), y[: len(neighbors), None]
    counted = (neighbors >= 0) & (neighbors != torch.arange(len(neighbors), device=y.device)[:, None])
    if not fully_labelled:
        counted &= (theirs >= 0) & (own >= 0)
    ones = torch.ones(neighbors.shape[1], device=y.device)
    return torch.mv(((theirs == own) & counted).float(), ones), torch.mv(counted.float(), ones)


def roc_auc(margins: Tensor, y: Tensor) -> Tensor:
    """The chance that a node of class 1 outranks one of class 0, with ties counting half."""
    ordered, positive = margins.sort().values, y == 1
    ranks = (torch.searchsorted(ordered, margins) + torch.searchsorted(ordered, margins, right=True) - 1).double() / 2
    count = positive.sum()
    return (((ranks * positive).sum() - count * (count - 1) // 2) / (count * (len(y) - count))).float()
