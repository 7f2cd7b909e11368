"""Learning of the model LGI. An epoch draws one latent graph, and takes several steps on it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from lgi.datasets.curvature import estimate_components
from lgi.datasets.sketch import Sketch
from lgi.inference.stored_model import StoredModel
from lgi.methods.base import Model
from lgi.methods.gated import RICCI, GatedSettings
from lgi.methods.gated.adaptive_graph import Neighbors, Weighted, nearest_rows
from lgi.methods.gated.network import Bank, GatedNetwork
from lgi.training.batches import Assessment, Draw
from lgi.training.learner import Learner, Losses, Observer
from lgi.training.task import NodeTask

_KEPT_NEIGHBORS = 5
_PERCENTILES = (1, 25, 50, 75, 99)

Step = tuple[Tensor, Tensor]  # the logits of some training nodes, and their places among all training nodes


class GatedLearner(Learner):
    network: GatedNetwork
    settings: GatedSettings
    task: NodeTask

    def __init__(self, task: NodeTask, model: Model, settings: GatedSettings) -> None:
        if settings.spaces == RICCI:
            suggested = estimate_components(task.derived["curvature"], settings.width)
            settings = replace(settings, spaces="".join(kind for kind, _ in suggested))
        self.sketcher = Sketch.fit(task.features, standardized=settings.features == "standardize")
        self.sketch = task.tensor(self.sketcher(task.features))
        sizes = task.in_channels, self.sketch.shape[1], task.outputs
        network = GatedNetwork(*sizes, settings, has_graph=task.graph is not None)
        super().__init__(task, network, settings)
        self._groups = task.tensor(task.derived["parts"]).long() if settings.draw_from == "part" else None
        if network.latent is not None and settings.neighborhood_weight:
            count = min(_KEPT_NEIGHBORS, len(self.sketch) - 1)
            self._alike = nearest_rows(self.sketch, count, self._groups, settings.backend)

    def run_epoch(self, observe: Observer) -> Tensor | None:
        task, neighbors = self.task, self._draw()
        drawn = None if neighbors is None else neighbors.indices
        task_losses: list[Tensor] = []
        geometry_loss = self.weights.new_zeros(())
        for logits, places in self._steps(drawn) if task.one_step else self._steps_on_parts(drawn):
            labels = task.train_labels[places]
            total = task_loss = task.objective.loss(logits, labels)
            # The draws' chances are those of the weights that made them, so only the first step may use them.
            if neighbors is not None and not task_losses:
                geometry_loss = self._geometry_loss(neighbors, task.objective.rewards(logits.detach(), labels), places)
                total = task_loss + geometry_loss
            self.update(total)
            task_losses.append(task_loss.detach())
        losses = Losses(torch.stack(task_losses).mean(), geometry_loss.detach())
        return self.validate(losses, observe, [self._evaluate(drawn)[0]])

    def _steps(self, drawn: Tensor | None) -> Iterator[Step]:
        task, latent = self.task, self._weigh(drawn)
        for _ in range(self.settings.steps_per_draw):
            logits, _ = self.network(task.x, task.graph, latent)
            yield logits.index_select(0, task.train), task.nodes[: len(task.train)]
            latent = None if latent is None else latent.detached()

    def _weigh(self, drawn: Tensor | None) -> Weighted | None:
        return None if drawn is None or self.network.latent is None else self.network.latent.weigh(self.sketch, drawn)

    def _steps_on_parts(self, drawn: Tensor | None) -> Iterator[Step]:
        """A drawn node outside the batch speaks from the bank, which each epoch refreshes."""
        task, network = self.task, self.network
        bank = None if drawn is None else self._evaluate(drawn)[1]
        for batch in task.training_batches():
            graph, nodes, rows, places = batch.graph, batch.nodes, batch.rows, batch.items
            assert graph is not None
            assert nodes is not None
            assert places is not None
            voices = network.voices(batch.x)
            heard = [network.spread(voices.along_edges, graph)[rows]]
            if network.latent is not None and drawn is not None and bank is not None:
                members, listeners = task.tensor(nodes), task.train[places]
                theirs = drawn[listeners]
                weights = network.latent.weigh(self.sketch[listeners], theirs, bank.embedding).weights
                local = torch.searchsorted(members, theirs).clamp_max(len(nodes) - 1)
                hops = bank.hops[:, theirs]
                first = torch.where((members[local] == theirs)[..., None], voices.along_draws[local], hops[0])
                heard.append(network.listen(torch.cat([first[None], hops[1:]]), weights))
            yield network.mix(voices.own[rows], heard), places

    def _geometry_loss(self, neighbors: Neighbors, right: Tensor, places: Tensor) -> Tensor:
        latent, settings = self.network.latent, self.settings
        assert latent is not None
        z = latent.embed(self.sketch)[0]
        loss = z.new_zeros(())
        if settings.neighborhood_weight:
            loss = loss - settings.neighborhood_weight * latent.log_likelihood(z, self._alike, neighbors).mean()
        if settings.reward_weight:
            of_draws = latent.log_likelihood(z, neighbors.indices, neighbors)[self.task.train[places]]
            loss = loss + settings.reward_weight * (self.reward(right, places) * of_draws).mean()
        return loss + settings.simplicity_weight * latent.manifold.complexity(z)  # last, as it may switch a space off

    @torch.no_grad()
    def _draw(self) -> Neighbors | None:
        latent = self.network.latent
        return None if latent is None else latent.draw(latent.embed(self.sketch)[0], groups=self._groups)

    @torch.no_grad()
    def _evaluate(self, drawn: Tensor | None) -> tuple[Draw, Bank | None]:
        with self.evaluating():
            logits, bank = self.network(self.task.x, self.task.graph, self._weigh(drawn))
        return Draw(logits, drawn, None if bank is None else bank.embedding), bank

    def at_best(self) -> tuple[Draw, Bank | None]:
        """On each node's likeliest neighbours, as new nodes are."""
        with self.evaluating():
            neighbors = self._draw()
        return self._evaluate(None if neighbors is None else neighbors.indices)

    @torch.no_grad()
    def assess(self, samples: int) -> Assessment:
        draw, latent, figures = self.at_best()[0], self.network.latent, {}
        if latent is not None:
            degrees = np.percentile(latent.embed(self.sketch)[1].cpu().numpy(), _PERCENTILES).tolist()
            figures = {f"degree at percentile {at}": value for at, value in zip(_PERCENTILES, degrees, strict=True)}
            manifold = latent.manifold
            shares = list(zip(manifold.signature, (manifold.shares * manifold.active).tolist(), strict=True))
            for kind in "EHS":
                figures[f"share of {kind}"] = sum(share for each, share in shares if each == kind)
                figures[f"components of {kind}"] = manifold.found.count(kind)
        assessment = self.task.assess(lambda batch: [draw])
        return replace(assessment, figures=assessment.figures | figures)

    def save_model(self, path: Path) -> None:
        StoredModel.of(self).save(path)
