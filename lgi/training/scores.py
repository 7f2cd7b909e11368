"""Scores of predictions and of latent graphs, left on the device."""

import torch
from torch import Tensor


def accuracy(logits: Tensor, y: Tensor) -> Tensor:
    return (logits.max(dim=1).indices == y).sum() / len(y)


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
