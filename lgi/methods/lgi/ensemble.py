"""The fitted members of one model, of which the plan may leave out all but the score network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor

from lgi.methods.lgi.answers import SCORES, TREES, Answers, Mixture
from lgi.methods.lgi.members.diffusion import Diffused, diffuse, diffuse_along_edges
from lgi.methods.lgi.members.feature_graphs import FeatureGraphs
from lgi.methods.lgi.members.score_learner import ScoreLearner
from lgi.methods.lgi.members.soft_knn_learner import SoftKnnLearner
from lgi.methods.lgi.members.trees import Trees, fit_trees
from lgi.methods.lgi.mixture import fit_mixture, prior_mixture


class Ensemble(NamedTuple):
    scores: ScoreLearner
    soft_knn: SoftKnnLearner | None
    trees: Trees | None
    graphs: FeatureGraphs | None
    diffused: dict[str, Diffused]
    along_edges: dict[str, Diffused]

    @classmethod
    def around(cls, scores: ScoreLearner, graphs: FeatureGraphs | None, *, diffuses: bool) -> "Ensemble":
        """Add the other members to a score network. All are then fitted, except for the two networks."""
        task, plan, seed = scores.task, scores.plan, scores.seed
        weights = None if scores.row_weights is None else scores.row_weights.cpu().numpy()
        return cls(
            scores,
            SoftKnnLearner(task, scores.settings, seed, scores.row_weights) if plan.has_soft_knn else None,
            fit_trees(task, seed, weights) if plan.has_trees else None,
            graphs,
            diffuse(graphs, task, weights) if graphs and diffuses else {},
            diffuse_along_edges(graphs, task, weights) if graphs and plan.diffuses_along_edges else {},
        )

    def answers(self, nodes: Tensor, *, with_edges: bool = True) -> Answers:
        outputs = self.scores.at_best(with_edges=with_edges)[0].outputs
        others = (self if with_edges else self._replace(along_edges={})).answers_beside_scores(nodes)
        return {SCORES: outputs[self.scores.rows_of(nodes)].cpu().numpy()} | others

    def answers_beside_scores(self, nodes: Tensor) -> Answers:
        rows, of_soft_knn = nodes.cpu().numpy(), {} if self.soft_knn is None else self.soft_knn.answers(nodes)
        answers = {name: each.cpu().numpy() for name, each in of_soft_knn.items()}
        if self.trees is not None:
            answers[TREES] = self.trees(self.scores.task.features[rows])
        return answers | {name: each.values[rows] for name, each in (self.diffused | self.along_edges).items()}


def held_out_answers(ensembles: Sequence[Ensemble], *, with_edges: bool = True) -> tuple[Answers, np.ndarray]:
    """Join the answers that each ensemble gives for its own validation rows, and those rows' labels."""
    by_fold = [each.answers(each.scores.task.validation, with_edges=with_edges) for each in ensembles]
    labels = [each.scores.task.validation_labels.cpu().numpy() for each in ensembles]
    return {name: np.concatenate([each[name] for each in by_fold]) for name in by_fold[0]}, np.concatenate(labels)


def held_out_weights(ensembles: Sequence[Ensemble], row_weights: np.ndarray | None) -> np.ndarray | None:
    """The weights of the rows of `held_out_answers`."""
    nodes = np.concatenate([each.scores.task.roles.validation for each in ensembles])
    return None if row_weights is None else row_weights[nodes]


def fit_edgeless_mixture(ensembles: Sequence[Ensemble], row_weights: np.ndarray | None = None) -> Mixture | None:
    """Fit the mixture for rows that have no edge, if the model has an input graph.

    The usual mixture trusts the score network as far as its edges make it right, which is too far for such a row.
    """
    learner = ensembles[0].scores
    if not learner.plan.has_graph or learner.settings.ablation == "fixed_mixture":
        return None
    answers, y = held_out_answers(ensembles, with_edges=False)
    plan = learner.plan._replace(has_graph=False, shifts_outputs=True)
    prior = prior_mixture(list(answers), learner.task.outputs, plan)
    return fit_mixture(prior, answers, y, learner.task.objective, held_out_weights(ensembles, row_weights))
