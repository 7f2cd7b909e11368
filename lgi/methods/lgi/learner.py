"""A run of the model LGI. Its epochs and curves are those of the score network, and its result is the mixture's."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from lgi.methods.lgi import LGISettings
from lgi.methods.lgi.answers import SCORES, Answers, Mixture
from lgi.methods.lgi.early_stopping import train_side_by_side
from lgi.methods.lgi.ensemble import Ensemble, fit_edgeless_mixture
from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.methods.lgi.inference.storing import stored_model
from lgi.methods.lgi.members.feature_graphs import feature_graphs
from lgi.methods.lgi.members.score_learner import ScoreLearner
from lgi.methods.lgi.mixture import cross_fitted, fit_mixture, prior_mixture, rows_of
from lgi.methods.lgi.plan import plan_for
from lgi.training.learners.base import Observer
from lgi.training.method import Model
from lgi.training.runs.metrics import CALIBRATION_ERROR
from lgi.training.tasks.base import Assessment, Draw
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.scores import calibration_error


class _OtherMembers(NamedTuple):
    """The members beside the score network, which are fitted once, with their predictions."""

    ensemble: Ensemble
    answers: Answers  # for all nodes
    neighbors: Tensor | None  # in the soft k-NN's geometry, where the score network has no latent graph
    embedding: Tensor | None


class LGILearner(ScoreLearner):
    def __init__(self, task: NodeTask, model: Model, settings: LGISettings) -> None:
        super().__init__(task, settings, plan_for(task, settings), torch.initial_seed())

    def run_epoch(self, observe: Observer) -> Tensor | None:
        # Scored in the mixture, a network that has yet to learn would be outweighed, and so be stopped at once.
        losses = self.train_epoch(self.epoch)
        return self.validate(losses, observe, [self._with_latent_graph(self.on_last_draws())])

    def assess(self, samples: int) -> Assessment:
        draw, mixture = self._mixed(self.at_best()[0])
        assessment = self.task.assess(lambda batch: [draw])
        metrics = {f"weight of {name}": float(each) for name, each in zip(mixture.names, mixture.weights, strict=True)}
        if not self.task.data.is_regression:
            test = self.task.test
            metrics[CALIBRATION_ERROR] = calibration_error(draw.outputs[test], self.task.y[test]).item()
        return replace(assessment, metrics=assessment.metrics | self.latent_metrics() | metrics)

    def stored(self) -> tuple[Ensemble, Mixture]:
        return self._other_members.ensemble, self._mixed(self.at_best()[0])[1]

    def stored_model(self) -> StoredModel:
        ensemble, mixture = self.stored()
        return stored_model(ensemble, mixture, fit_edgeless_mixture([ensemble]))

    def save_model(self, path: Path) -> None:
        self.stored_model().save(path)

    @cached_property
    def _other_members(self) -> _OtherMembers:
        """Fit the other members. They follow from the seed alone, so a resumed run gets the same."""
        task, settings, plan = self.task, self.settings, self.plan
        needs_graphs = plan.diffuses or plan.diffuses_along_edges
        graphs = feature_graphs(task, settings, self.seed, has_words=plan.has_words) if needs_graphs else None
        ensemble = Ensemble.around(self, graphs, diffuses=plan.diffuses)
        if (soft_knn := ensemble.soft_knn) is not None:
            train_side_by_side([soft_knn], settings)
        if soft_knn is None or plan.sends_scores:
            return _OtherMembers(ensemble, ensemble.answers_beside_scores(task.nodes), None, None)
        z = soft_knn.network.embed(soft_knn.x)[0]
        return _OtherMembers(
            ensemble, ensemble.answers_beside_scores(task.nodes), soft_knn.network.draw(z, settings.k).indices, z
        )

    def _mixed(self, scores: Draw) -> tuple[Draw, Mixture]:
        task, others = self.task, self._other_members
        answers = {SCORES: scores.outputs.cpu().numpy()} | others.answers
        mixture = prior = prior_mixture(list(answers), task.outputs, self.plan)
        outputs = prior(answers)
        if self.settings.ablation != "fixed_mixture":
            held_out = rows_of(answers, task.roles.validation), task.validation_labels.cpu().numpy(), task.objective
            mixture = fit_mixture(prior, *held_out)
            outputs = mixture(answers)
            outputs[task.roles.validation] = cross_fitted(prior, *held_out)
        return self._with_latent_graph(scores._replace(outputs=task.tensor(outputs).float())), mixture

    def _with_latent_graph(self, draw: Draw) -> Draw:
        others = self._other_members
        return draw if self.plan.sends_scores else Draw(draw.outputs, others.neighbors, others.embedding)
