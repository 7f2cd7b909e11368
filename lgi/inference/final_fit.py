"""The model to ship. Folds choose its epochs and its mixture, and then it is fitted again on all labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from lgi.datasets.derived import derive
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import Split, deal
from lgi.errors import InputError
from lgi.inference.stored_model import StoredModel
from lgi.methods.base import Model
from lgi.methods.gated import LGI, GatedSettings
from lgi.methods.gated.diffusion import diffuse
from lgi.methods.gated.early_stopping import Trainee, train_side_by_side
from lgi.methods.gated.ensemble import Ensemble
from lgi.methods.gated.feature_graphs import feature_graphs
from lgi.methods.gated.mixture import cross_fitted, fit_mixture, prior_mixture
from lgi.methods.gated.plan import plan_for
from lgi.methods.gated.score_learner import ScoreLearner
from lgi.methods.gated.vote_learner import VoteLearner
from lgi.runs.setups import derivations
from lgi.training.task import NodeTask

_ENOUGH_HELD_OUT, _FOLDS = 150, 5


class FinalFit(NamedTuple):
    model: StoredModel
    ensemble: Ensemble
    validation_score: float  # of the folds' models, on all their held-out rows


def fit_on_all_labels(
    data: NodeData,
    settings: GatedSettings,
    metric: str,
    seed: int,
    device: torch.device,
    validation_fraction: float = 0.1,
) -> FinalFit:
    labelled = np.flatnonzero(data.labelled)
    derived = {name: a for each in derivations(Model(LGI), settings, 0) for name, a in derive(data, each).items()}
    roles, everyone = Split(labelled, labelled[:0], labelled[:0]), np.arange(len(data.y))
    task = NodeTask(data, 0, settings, device, metric, derived, roles, scaled_by=everyone)
    plan, folds = (
        plan_for(task, settings),
        [task.with_roles(each) for each in splits_of(data, validation_fraction, seed)],
    )
    graphs = feature_graphs(task, settings, seed, has_words=plan.has_words) if plan.diffuses else None

    *tried, final = (
        Ensemble(
            ScoreLearner(each, settings, plan, seed),
            VoteLearner(each, settings, seed) if plan.votes else None,
            graphs,
            {} if graphs is None else diffuse(graphs, each),
        )
        for each in (*folds, task)
    )
    _train_as_folds_advise(final.scores, [each.scores for each in tried], settings)
    if final.votes is not None:
        _train_as_folds_advise(final.votes, [each.votes for each in tried if each.votes], settings)

    by_fold = [each.answers(fold.validation) for each, fold in zip(tried, folds, strict=True)]
    answers = {name: np.concatenate([each[name] for each in by_fold]) for name in by_fold[0]}
    y, prior = torch.cat([fold.validation_labels for fold in folds]), prior_mixture(list(answers), task.outputs, plan)
    mixture, outputs = prior, prior(answers)
    if settings.ablation != "fixed_mixture":
        held_out = prior, answers, y.cpu().numpy(), task.objective
        mixture, outputs = fit_mixture(*held_out), cross_fitted(*held_out)
    return FinalFit(
        StoredModel.of_ensemble(final, mixture), final, task.objective.score(task.tensor(outputs), y).item()
    )


def splits_of(data: NodeData, validation_fraction: float, seed: int) -> list[Split]:
    """One hold-out if that has enough rows, and else as many of five folds as it takes.

    Each class is spread evenly, and no group is divided.
    """
    labelled, strata = data.labelled, None if data.is_regression else data.y
    count = int(labelled.sum())
    if validation_fraction * count >= _ENOUGH_HELD_OUT:
        held_out = [deal(labelled, data.groups, 100, seed, strata) < np.clip(round(100 * validation_fraction), 1, 99)]
    else:
        folds = deal(labelled, data.groups, _FOLDS, seed, strata)
        held_out = [folds == fold for fold in range(min(_FOLDS, -(-_FOLDS * _ENOUGH_HELD_OUT // count)))]
    pairs = [(np.flatnonzero(labelled & ~held), np.flatnonzero(labelled & held)) for held in held_out]
    splits = [Split(train, held, held[:0]) for train, held in pairs if len(train) and len(held)]
    if not splits:
        raise InputError("the labelled rows are one sample or one group, so none can be held out")
    return splits


def _train_as_folds_advise(final: Trainee, of_folds: Sequence[Trainee], settings: GatedSettings) -> None:
    for epoch in range(1, train_side_by_side(of_folds, settings) + 1):
        final.train_epoch(epoch)
