"""Fitting the model that users predict with. Folds choose its epochs and mixture, and then all labels train it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from sklearn.metrics import accuracy_score, r2_score

from lgi.data.leakage.copies import groups_of_copies
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import Split, assign_folds
from lgi.errors import InputError
from lgi.methods.derivations import derivations, derive
from lgi.methods.lgi import LGI, LGISettings
from lgi.methods.lgi.answers import Mixture
from lgi.methods.lgi.early_stopping import Trainable, train_side_by_side
from lgi.methods.lgi.ensemble import Ensemble, fit_edgeless_mixture, held_out_answers, held_out_weights
from lgi.methods.lgi.inference.fitted_nodes import FittedNodes, digests_of
from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.methods.lgi.inference.storing import stored_model
from lgi.methods.lgi.members.feature_graphs import feature_graphs
from lgi.methods.lgi.members.score_learner import ScoreLearner
from lgi.methods.lgi.mixture import cross_fitted, fit_mixture, prior_mixture
from lgi.methods.lgi.plan import final_plan_for, plan_for
from lgi.methods.lgi.row_weights import split_weights
from lgi.training.method import Model
from lgi.training.tasks.nodes import NodeTask

_ENOUGH_HELD_OUT, _FOLDS = 150, 5


def fit_on_all_labels(
    data: NodeData,
    settings: LGISettings,
    metric: str,
    seed: int,
    device: torch.device,
    validation_fraction: float = 0.1,
    weights: np.ndarray | None = None,
) -> StoredModel:
    """Fit the model. `weights` [nodes] must be positive for the labelled ones, and then `metric` is accuracy or r2."""
    shifts, row_weights = (np.zeros(1), None) if weights is None else split_weights(data, weights)
    labelled = np.flatnonzero(data.labelled)
    data = _with_copies_grouped(data, labelled)
    derived = {name: a for each in derivations(Model(LGI), settings, 0) for name, a in derive(data, each).items()}
    roles, everyone = Split(labelled, labelled[:0], labelled[:0]), np.arange(len(data.y))
    task = NodeTask(data, 0, settings, device, metric, derived, roles, scaled_by=everyone)
    plan = final_plan_for(task, settings, seed)
    folds = [task.with_roles(each) for each in splits_of(data, validation_fraction, seed)]
    on_device = None if row_weights is None else task.tensor(row_weights)
    # New documents that come without edges need diffusion, even where those with edges do not.
    diffuses = plan_for(task, settings, with_edges=False).diffuses
    needs_graphs = diffuses or plan.diffuses_along_edges
    graphs = feature_graphs(task, settings, seed, has_words=plan.has_words) if needs_graphs else None

    *tried, final = (
        Ensemble.around(ScoreLearner(each, settings, plan, seed, on_device), graphs, diffuses=diffuses)
        for each in (*folds, task)
    )
    _train_for_chosen_epochs(final.scores, [each.scores for each in tried], settings)
    if final.soft_knn is not None:
        _train_for_chosen_epochs(final.soft_knn, [each.soft_knn for each in tried if each.soft_knn], settings)

    answers, y = held_out_answers(tried)
    prior = prior_mixture([name for name in answers if plan.diffuses or name not in final.diffused], task.outputs, plan)
    mixture, outputs = prior, prior(answers)
    if settings.ablation != "fixed_mixture":
        held_out = prior, answers, y, task.objective, held_out_weights(tried, row_weights)
        mixture, outputs = fit_mixture(*held_out), cross_fitted(*held_out)
    if weights is None:
        score = task.objective.score(task.tensor(outputs), task.tensor(y)).item()
    else:
        judge, predicted = (r2_score, outputs) if data.is_regression else (accuracy_score, (outputs + shifts).argmax(1))
        score = judge(y, predicted, sample_weight=held_out_weights(tried, weights))

    final.scores.use_all_nodes()
    edgeless = fit_edgeless_mixture(tried, row_weights)
    model = stored_model(final, _shifted(mixture, shifts), None if edgeless is None else _shifted(edgeless, shifts))
    return _with_fitted_nodes(model, final).with_section("validation", {"score": score})


def _shifted(mixture: Mixture, shifts: np.ndarray) -> Mixture:
    return mixture._replace(offsets=mixture.offsets + shifts)


def _with_fitted_nodes(model: StoredModel, ensemble: Ensemble) -> StoredModel:
    """Add the nodes' answers, which `predict` must give too.

    Without an input graph they depend on a row's features alone. With one, the row has to be recognised.
    """
    task = ensemble.scores.task
    x = task.data.x
    if task.edges is None:
        digests, answers = None, model.predict(x).probabilities
    else:
        digests, answers = digests_of(model.scaled(x)), model.mixed(ensemble.answers(task.nodes))
    nodes = FittedNodes(digests, answers, len(answers), task.data.labelled, is_rounded=x.dtype == np.float32)
    return model.with_section("fitted", nodes._asdict())


def _with_copies_grouped(data: NodeData, labelled: np.ndarray) -> NodeData:
    """Put the copies of each labelled row in one group, so that no row is predicted from its own copy."""
    found = groups_of_copies(data.x[labelled], None if data.groups is None else data.groups[labelled])
    if found is None:
        return data
    groups = np.zeros(len(data.y), dtype=np.int64)
    groups[labelled] = found
    return replace(data, groups=groups)


def splits_of(data: NodeData, validation_fraction: float, seed: int) -> list[Split]:
    """One hold-out if that has enough rows, and else as many of five folds as it takes.

    Each class is spread evenly, and no group is divided.
    """
    labelled, strata = data.labelled, None if data.is_regression else data.y
    count, percent = int(labelled.sum()), np.clip(round(100 * validation_fraction), 1, 99)
    # A rare class or a few groups fill only the first parts, so the held-out parts are spaced evenly.
    parts = assign_folds(labelled, data.groups, 100, seed, strata)
    held_out = [labelled & ((parts + 1) * percent // 100 > parts * percent // 100)]
    if validation_fraction * count < _ENOUGH_HELD_OUT or not _ENOUGH_HELD_OUT / 2 <= held_out[0].sum() < count:
        folds = assign_folds(labelled, data.groups, _FOLDS, seed, strata)
        held_out = [folds == fold for fold in range(min(_FOLDS, -(-_FOLDS * _ENOUGH_HELD_OUT // count)))]
    pairs = [(np.flatnonzero(labelled & ~held), np.flatnonzero(labelled & held)) for held in held_out]
    splits = [Split(train, held, held[:0]) for train, held in pairs if len(train) and len(held)]
    if not splits:
        raise InputError("the labelled rows are one sample or one group, so none can be held out")
    return splits


def _train_for_chosen_epochs(final: Trainable, of_folds: Sequence[Trainable], settings: LGISettings) -> None:
    for epoch in range(1, train_side_by_side(of_folds, settings) + 1):
        final.train_epoch(epoch)
