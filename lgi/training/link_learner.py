"""Learning to tell edges from non-edges by the inner products of their ends."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from lgi.models import Model
from lgi.settings import Settings
from lgi.training.learner import Assessment, Learner, Losses, Observer
from lgi.training.networks import make_network
from lgi.training.scores import roc_auc
from lgi.training.task import LinkTask


class LinkLearner(Learner):
    check_every = 10

    def __init__(self, task: LinkTask, model: Model, settings: Settings) -> None:
        super().__init__(make_network(task, model, settings), 0, settings, task.device)
        self.task = task

    def run_epoch(self, observe: Observer) -> None:
        """Against as many random pairs as edges. Sifting the held-out edges from those would leak them."""
        task = self.task
        others = torch.randint(task.x.shape[0], task.train.shape, device=task.device)
        margins, truth = _margins(self.network(task.x, task.graph).logits, torch.cat([task.train, others], dim=1))
        loss = binary_cross_entropy_with_logits(margins, truth)
        losses = Losses(loss, torch.zeros_like(loss))
        observe(losses, self._scores(self._embed()))
        self.update(losses)

    def assess(self, samples: int) -> Assessment:
        from sklearn.metrics import average_precision_score

        z = self._embed()
        margins, truth = (each.nan_to_num().cpu() for each in _margins(z, self.task.test))
        return Assessment(self._scores(z), {"average precision": float(average_precision_score(truth, margins))})

    @torch.no_grad()
    def _embed(self) -> Tensor:
        with self.evaluating():
            return self.network(self.task.x, self.task.graph).logits

    def _scores(self, z: Tensor) -> dict[str, Tensor]:
        validation, test = _margins(z, self.task.validation), _margins(z, self.task.test)
        loss = binary_cross_entropy_with_logits(*validation)
        return {"val_score": roc_auc(*validation), "test_score": roc_auc(*test), "val_loss": loss}


def _margins(z: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor]:
    """And the truth: the first half are edges."""
    margins = (z.index_select(0, pairs[0]) * z.index_select(0, pairs[1])).sum(dim=1)
    return margins, (torch.arange(len(margins), device=z.device) < len(margins) // 2).float()
