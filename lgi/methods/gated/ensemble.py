"""The fitted members of one model, of which the plan may leave out all but the score network."""

from typing import NamedTuple

from torch import Tensor

from lgi.methods.gated.diffusion import Diffused
from lgi.methods.gated.feature_graphs import FeatureGraphs
from lgi.methods.gated.mixture import SCORES, Answers
from lgi.methods.gated.score_learner import ScoreLearner
from lgi.methods.gated.vote_learner import VoteLearner


class Ensemble(NamedTuple):
    scores: ScoreLearner
    votes: VoteLearner | None
    graphs: FeatureGraphs | None
    diffused: dict[str, Diffused]

    def answers(self, nodes: Tensor) -> Answers:
        return {SCORES: self.scores.at_best()[0].outputs[nodes].cpu().numpy()} | self.answers_beside_scores(nodes)

    def answers_beside_scores(self, nodes: Tensor) -> Answers:
        voted = {} if self.votes is None else self.votes.answers(nodes)
        values = {name: each.values[nodes.cpu().numpy()] for name, each in self.diffused.items()}
        return {name: each.cpu().numpy() for name, each in voted.items()} | values
