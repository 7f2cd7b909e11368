"""Predicting for the nodes of one graph or table, in one batch or in batches of METIS parts."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from lgi.data.measures.interplay import groups_by, interplay
from lgi.data.prepared.edges import symmetrized
from lgi.data.prepared.nodes import NodeData
from lgi.data.scaling.scaler import fit_scaler
from lgi.data.splits import Split, has_one_split, node_split
from lgi.nn.graphs import StaticGraph
from lgi.training.runs.metrics import TEST_TO_TRAIN
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Assessment, Batch, Draw, Infer
from lgi.training.tasks.held_out import HeldOut
from lgi.training.tasks.objectives import Classes, Objective, Regression
from lgi.training.tasks.scores import count_edges
from lgi.training.tasks.whole_graph import Derived, WholeGraphTask


class NodeTask(WholeGraphTask):
    """Node prediction on one graph or table.

    If its derived arrays include METIS `parts`, it trains on those in mini-batches, and is still scored on the whole
    graph.
    """

    def __init__(
        self,
        data: NodeData,
        split: int,
        settings: Settings,
        device: torch.device,
        metric: str = "accuracy",
        derived: Derived | None = None,
        roles: Split | None = None,
        scaled_by: np.ndarray | None = None,
    ) -> None:
        roles, edges = roles or node_split(data, settings.protocol, split, settings.labels_per_class), data.edge_index
        if edges is not None and settings.symmetrize:
            edges = symmetrized(edges, len(data.y))
        scaled_by = roles.train if scaled_by is None else scaled_by
        target = np.where(np.isin(scaled_by, roles.train), data.y[scaled_by], np.nan) if data.is_regression else None
        self.scaler = fit_scaler(
            data.features_of(split), settings.features, scaled_by, robust=data.is_user_data, target=target
        )
        super().__init__(self.scaler(data.features_of(split)), edges, settings, device, derived)
        self.data, self._settings, self.one_step = data, settings, "parts" not in self.derived
        self.objective = self._objective(roles.train, metric)
        self.outputs, self.y = self.objective.outputs, self.tensor(self.objective.encode(data.y))
        self.nodes = torch.arange(len(self.y), device=device)
        self._fully_labelled = bool(data.labelled.all())
        self._assign(roles)

    def _objective(self, train: np.ndarray, metric: str) -> Objective:
        y, count = self.data.y, len(self.data.class_names)
        if metric == Regression.metric:
            return Regression(y[train], ["target"])
        weights = None
        if self._settings.class_weights == "balanced":
            sizes = np.maximum(np.bincount(y[train], minlength=count), 1)
            weights = self.tensor((len(train) / count / sizes).astype(np.float32))
        # The rarer of a user's two classes is the one sought, whatever its name.
        is_first_rarer = self.data.is_user_data and (y == 0).sum() < (y == 1).sum()
        return Classes(count, metric, weights, positive=0 if is_first_rarer else 1)

    def _assign(self, roles: Split) -> None:
        self.roles, self.rewarded = roles, len(roles.train)
        self.train, self.validation, self.test = map(self.tensor, roles)
        self.train_labels, self.validation_labels, self._test_labels = (self.y[self.tensor(each)] for each in roles)
        self.whole = Batch(self.x, self.graph, self.train_labels, rows=self.train)

    def with_roles(self, roles: Split) -> "NodeTask":
        """The same task under another split, for a method that holds out labels for a purpose of its own."""
        other = copy(self)
        other._assign(roles)
        return other

    def training_batches(self) -> Iterator[Batch]:
        return iter([self.whole]) if self.one_step else self._batches_of_parts()

    def _batches_of_parts(self) -> Iterator[Batch]:
        """Yield a few random METIS parts at a time, as in Cluster-GCN. Batches without training nodes are skipped."""
        edges, train, settings = self.edges, self.roles.train, self._settings
        assert edges is not None
        owners = (torch.randperm(settings.parts or 1) // settings.parts_per_batch).numpy()[self.derived["parts"]]
        inner = edges[:, owners[edges[0]] == owners[edges[1]]]
        for batch in np.unique(owners[train]):
            nodes, places = np.flatnonzero(owners == batch), np.flatnonzero(owners[train] == batch)
            own_edges = self.tensor(np.searchsorted(nodes, inner[:, owners[inner[0]] == batch]))
            items, rows = self.tensor(places), self.tensor(np.searchsorted(nodes, train[places]))
            graph = StaticGraph(own_edges, len(nodes), settings.self_loops)
            yield Batch(self.inputs_of(nodes), graph, self.train_labels[items], items, rows, nodes=nodes)

    def validate(self, infer: Infer) -> Assessment:
        draws = infer(self.whole)
        return self._score(self.objective.average([draw.outputs for draw in draws]), draws)

    def assess(self, infer: Infer) -> Assessment:
        draws = infer(self.whole)
        outputs, embedding = self.objective.average([draw.outputs for draw in draws]), draws[0].embedding
        test = outputs[self.test]
        metrics, tested = self.objective.metrics(test, self._test_labels) | self._by_interplay(test), None
        held_out = HeldOut(self.data, self.roles.test, self.objective, test, self._test_labels)
        if self.data.is_user_data:
            metrics, tested = metrics | held_out.metrics(), held_out.truths_and_predictions()
        if has_one_split(self.data, self._settings.protocol):
            metrics |= held_out.part_scores()
        elif self.data.is_user_data and self._settings.protocol == "official":
            metrics[TEST_TO_TRAIN] = len(self.test) / len(self.train)
        return replace(
            self._score(outputs, draws),
            metrics=metrics,
            tested=tested,
            trivial_score=self.objective.trivial_score(self.train_labels),
            answers=self.objective.answers(outputs[self.tensor(~self.data.labelled)]),
            embedding=None if embedding is None else embedding.float().cpu().numpy(),
        )

    def _score(self, outputs: Tensor, draws: list[Draw]) -> Assessment:
        objective, validation = self.objective, outputs.index_select(0, self.validation)
        scores = {
            "train_score": objective.score(outputs.index_select(0, self.train), self.train_labels),
            "val_score": objective.score(validation, self.validation_labels),
            "test_score": objective.score(outputs.index_select(0, self.test), self._test_labels),
            "val_loss": objective.loss(validation, self.validation_labels),
        }
        graphs = [draw.neighbors for draw in draws if draw.neighbors is not None]
        if graphs and isinstance(objective, Classes):
            counts = sum(torch.stack(count_edges(each, self.y, self._fully_labelled)) for each in graphs)
            assert isinstance(counts, Tensor)
            scores["test_latent_homophily"] = torch.div(*counts.index_select(1, self.test).sum(dim=1))
            scores["latent_homophily"] = torch.div(*counts.sum(dim=1))
        return Assessment(scores, neighbors=draws[0].neighbors)

    def _by_interplay(self, test_outputs: Tensor) -> dict[str, float]:
        """The mean reward, which for classes is the accuracy, of each group of test nodes."""
        data, roles, hops = self.data, self.roles, self._settings.interplay_hops
        if hops is None or data.edge_index is None:
            return {}
        right = self.objective.rewards(test_outputs, self._test_labels).cpu().numpy()
        groups = groups_by(interplay(data.edge_index, len(data.y), roles.train, roles.test, hops))
        return {f"interplay group {n}": float(right[own].mean()) for n, own in enumerate(groups, start=1) if len(own)}
