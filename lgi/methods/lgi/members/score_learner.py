"""Training the score network. An epoch draws one latent graph, and takes several steps on it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lgi.data.measures.curvature import estimate_components
from lgi.methods.lgi import RICCI, LGISettings
from lgi.methods.lgi.early_stopping import squared_error
from lgi.methods.lgi.members.adaptive_graph import Neighbors, Weighted, nearest_rows
from lgi.methods.lgi.members.score_network import Bank, ScoreNetwork
from lgi.methods.lgi.plan import Plan
from lgi.methods.lgi.row_weights import weighted_loss, weights_of
from lgi.methods.lgi.sketch import Sketch
from lgi.nn.graphs import EdgeList, Graph
from lgi.training.learners.base import Learner, Losses, Observer
from lgi.training.tasks.base import Draw
from lgi.training.tasks.nodes import NodeTask

_KEPT_NEIGHBORS = 5
_PERCENTILES = (1, 25, 50, 75, 99)

Step = tuple[Tensor, Tensor]  # the logits of some training nodes, and their places among all training nodes


class ScoreLearner(Learner):
    network: ScoreNetwork
    settings: LGISettings
    task: NodeTask

    def __init__(
        self, task: NodeTask, settings: LGISettings, plan: Plan, seed: int, row_weights: Tensor | None = None
    ) -> None:
        if settings.spaces == RICCI:
            suggested = estimate_components(task.derived["curvature"], settings.width)
            settings = replace(settings, spaces="".join(kind for kind, _ in suggested))
        settings = replace(settings, input_dropout=plan.input_dropout)
        self.plan, self.seed, self._generator = plan, seed, torch.Generator(task.device).manual_seed(seed)
        self.row_weights = row_weights
        self.sketcher = Sketch.fit(task.features, standardized=settings.features == "standardize")
        self._nodes, self._x, features = task.nodes, task.x, task.features
        if (sample := plan.sample) is not None:
            self._nodes, self._x, features = task.tensor(sample), task.inputs_of(sample), features[sample]
        self.sketch, self._train = task.tensor(self.sketcher(features)), self.rows_of(task.train)
        sizes = task.in_channels, self.sketch.shape[1], task.outputs
        network = ScoreNetwork(
            *sizes, settings, self._generator, has_graph=plan.has_graph, has_latent_graph=plan.sends_scores
        )
        super().__init__(task, network, settings)
        self._parts = self._groups = task.tensor(task.derived["parts"]).long() if settings.draw_from == "part" else None
        if self._parts is None and plan.blocks > 1:
            self._groups = task.tensor(np.random.default_rng(seed).permutation(len(self.sketch)) % plan.blocks)
        if network.latent is not None and settings.neighborhood_weight:
            count = min(_KEPT_NEIGHBORS, len(self.sketch) - 1)
            self._feature_neighbors = nearest_rows(self.sketch, count, self._groups, settings.backend)

    def run_epoch(self, observe: Observer) -> Tensor | None:
        return self.validate(self.train_epoch(self.epoch), observe, [self.on_last_draws()])

    def train_epoch(self, epoch: int) -> Losses:
        # Each epoch has its own seed, so that a checkpoint need not keep the generator.
        self._generator.manual_seed(int(np.random.default_rng([self.seed, epoch]).integers(2**62)))
        task, neighbors = self.task, self._draw()
        self._drawn = drawn = None if neighbors is None else neighbors.indices
        task_losses: list[Tensor] = []
        geometry_loss = self.weights.new_zeros(())
        for logits, places in self._steps(drawn) if task.one_step else self._steps_on_parts(drawn):
            labels, weights = task.train_labels[places], weights_of(self.row_weights, task.train[places])
            total = task_loss = weighted_loss(task.objective, logits, labels, weights)
            # The draws' chances are those of the weights that made them, so only the first step may use them.
            if neighbors is not None and not task_losses:
                geometry_loss = self._geometry_loss(neighbors, task.objective.rewards(logits.detach(), labels), places)
                total = task_loss + geometry_loss
            self.update(total)
            task_losses.append(task_loss.detach())
        return Losses(torch.stack(task_losses).mean(), geometry_loss.detach())

    def on_last_draws(self) -> Draw:
        return self._evaluate(self._drawn)[0]

    def held_out_error(self) -> float:
        task = self.task
        outputs = self.on_last_draws().outputs[self.rows_of(task.validation)]
        weights = weights_of(self.row_weights, task.validation)
        return squared_error([outputs], task.validation_labels, task.objective, weights)

    def rows_of(self, nodes: Tensor) -> Tensor:
        """The rows of the network's outputs that belong to these nodes, which must be in the plan's sample."""
        return torch.searchsorted(self._nodes, nodes)

    def use_all_nodes(self) -> None:
        """After training, leave the plan's sample and blocks, so that each node finds its neighbours among all."""
        task = self.task
        self._nodes, self._x, self._groups = task.nodes, task.x, self._parts
        self.sketch = task.tensor(self.sketcher(task.features))

    def _steps(self, drawn: Tensor | None) -> Iterator[Step]:
        task, latent = self.task, self._weigh(drawn)
        for _ in range(self.settings.steps_per_draw):
            logits, _ = self.network(self._x, task.graph, latent)
            yield logits.index_select(0, self._train), task.nodes[: len(task.train)]
            latent = None if latent is None else latent.detached()

    def _weigh(self, drawn: Tensor | None) -> Weighted | None:
        return None if drawn is None or self.network.latent is None else self.network.latent.weigh(self.sketch, drawn)

    def _steps_on_parts(self, drawn: Tensor | None) -> Iterator[Step]:
        """Yield a step for each batch of METIS parts.

        A drawn node outside the batch sends its logits from the bank, which each epoch refreshes.
        """
        task, network = self.task, self.network
        bank = None if drawn is None else self._evaluate(drawn)[1]
        for batch in task.training_batches():
            graph, nodes, rows, places = batch.graph, batch.nodes, batch.rows, batch.items
            assert graph is not None
            assert nodes is not None
            assert places is not None
            scores = network.class_scores(batch.x)
            messages = [network.propagate(scores.along_edges, graph)[rows]]
            if network.latent is not None and drawn is not None and bank is not None:
                members, receivers = task.tensor(nodes), task.train[places]
                senders = drawn[receivers]
                weights = network.latent.weigh(self.sketch[receivers], senders, bank.embedding).weights
                local = torch.searchsorted(members, senders).clamp_max(len(nodes) - 1)
                hops = bank.hops[:, senders]
                first = torch.where((members[local] == senders)[..., None], scores.along_draws[local], hops[0])
                messages.append(network.aggregate(torch.cat([first[None], hops[1:]]), weights))
            yield network.mix(scores.own[rows], messages), places

    def _geometry_loss(self, neighbors: Neighbors, right: Tensor, places: Tensor) -> Tensor:
        latent, settings = self.network.latent, self.settings
        assert latent is not None
        z = latent.embed(self.sketch)[0]
        loss = z.new_zeros(())
        if settings.neighborhood_weight:
            loss = (
                loss
                - settings.neighborhood_weight * latent.log_likelihood(z, self._feature_neighbors, neighbors).mean()
            )
        if settings.reward_weight:
            of_draws = latent.log_likelihood(z, neighbors.indices, neighbors)[self._train[places]]
            loss = loss + settings.reward_weight * (self.reward(right, places) * of_draws).mean()
        return loss + settings.simplicity_weight * latent.manifold.complexity(z)  # last, as it may switch a space off

    @torch.no_grad()
    def _draw(self) -> Neighbors | None:
        latent = self.network.latent
        return None if latent is None else latent.draw(latent.embed(self.sketch)[0], groups=self._groups)

    @torch.no_grad()
    def _evaluate(self, drawn: Tensor | None, graph: Graph | None = None) -> tuple[Draw, Bank | None]:
        with self.evaluating():
            logits, bank = self.network(self._x, graph or self.task.graph, self._weigh(drawn))
        return Draw(logits, drawn, None if bank is None else bank.embedding), bank

    def at_best(self, *, with_edges: bool = True) -> tuple[Draw, Bank | None]:
        """Evaluate on each node's likeliest neighbours. Without edges, each node is alone in the input graph."""
        nodes = self._nodes
        graph = None if with_edges else EdgeList(nodes.new_empty(2, 0), len(nodes), self.settings.self_loops)
        with self.evaluating():
            neighbors = self._draw()
        return self._evaluate(None if neighbors is None else neighbors.indices, graph)

    @torch.no_grad()
    def latent_metrics(self) -> dict[str, float]:
        latent, metrics = self.network.latent, {}
        if latent is not None:
            degrees = np.percentile(latent.embed(self.sketch)[1].cpu().numpy(), _PERCENTILES).tolist()
            metrics = {f"degree at percentile {at}": value for at, value in zip(_PERCENTILES, degrees, strict=True)}
            manifold = latent.manifold
            shares = list(zip(manifold.signature, (manifold.shares * manifold.active).tolist(), strict=True))
            for kind in "EHS":
                metrics[f"share of {kind}"] = sum(share for each, share in shares if each == kind)
                metrics[f"components of {kind}"] = manifold.found.count(kind)
        return metrics
