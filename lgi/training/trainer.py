"""Training one run."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from lgi.errors import NonFiniteError
from lgi.nn.predictor import Predictor
from lgi.training.checkpoints import Checkpoint
from lgi.training.epochs import Epoch, make_epoch
from lgi.training.learners.base import Learner
from lgi.training.learners.building import make_learner
from lgi.training.learners.weights import stored_state
from lgi.training.method import Model
from lgi.training.monitor import Monitor
from lgi.training.run_state import RunState
from lgi.training.runs.metrics import STALLED
from lgi.training.runs.records import MOST_DRAWN_NODES, History, Result, ScoredEpoch
from lgi.training.runs.settings import Settings
from lgi.training.side_by_side import Turns, take_turns
from lgi.training.tasks.base import Assessment, Task

_SNAPSHOT_EPOCHS = (1, 5, 10, 100, 400, 500)  # those that the paper draws
_LEAST_PROGRESS = 0.05  # of the way from a constant answer's score to a perfect one


class Outcome(NamedTuple):
    result: Result
    history: History
    learner: Learner  # with the weights of the chosen epoch

    @property
    def network(self) -> Predictor:
        return self.learner.network


def train(
    task: Task,
    model: Model,
    settings: Settings,
    seed: int,
    report: Callable[[int], object] = lambda epoch: None,
    checkpoint: Checkpoint | None = None,
) -> Outcome:
    return take_turns([train_in_turns(task, model, settings, seed, report, checkpoint)], task.device)[0]


def train_in_turns(
    task: Task,
    model: Model,
    settings: Settings,
    seed: int,
    report: Callable[[int], object],
    checkpoint: Checkpoint | None,
) -> Turns[Outcome]:
    torch.manual_seed(seed)
    run = RunState(make_learner(task, model, settings))
    if checkpoint:
        checkpoint.resume(run.restore)
    learner = run.learner
    try:
        yield from _run_epochs(run, make_epoch(learner, run.monitor), report, checkpoint)
        result, chosen = _conclude(learner, run.monitor)
        if model.method.runs.trains and has_stalled(run.monitor.curves(), chosen.trivial_score):
            result = replace(result, per_target=result.per_target | {STALLED: True})
    except NonFiniteError as error:
        result, chosen = Result(status="diverged", message=str(error)), Assessment({})
    result = replace(result, metric=task.metric, epochs_run=run.monitor.epochs_run, seconds=run.seconds)
    history = History(
        run.monitor.curves(),
        run.graphs,
        chosen.answers,
        _for_drawing(chosen.embedding),
        chosen.edge_weights,
        learner.network.spaces,
        tested=chosen.tested,
        scored=_scored_epoch(learner, chosen) if result.status == "ok" else None,
    )
    return Outcome(result, history, learner)


def _run_epochs(
    run: RunState, run_epoch: Epoch, report: Callable[[int], object], checkpoint: Checkpoint | None
) -> Turns[None]:
    learner, monitor, patience = run.learner, run.monitor, run.learner.settings.patience
    for epoch in range(monitor.epochs_run + 1, learner.epochs + 1):
        learner.epoch = epoch
        run_epoch.start()
        run.count_time(shared_by=(yield) or 1)
        neighbors = run_epoch.finish()
        stop = epoch == learner.epochs
        if stop or epoch % learner.check_every == 0:
            if not monitor.finite:
                raise NonFiniteError(f"the loss was not finite by epoch {epoch}")
            stop |= patience is not None and epoch - monitor.best_epoch >= patience
            report(epoch)
        if neighbors is not None and (stop or epoch in _SNAPSHOT_EPOCHS):
            run.graphs[epoch] = neighbors.int().cpu().numpy()
        if stop:
            return
        if checkpoint and checkpoint.due:
            checkpoint.save(run.arrays())


def _conclude(learner: Learner, monitor: Monitor) -> tuple[Result, Assessment]:
    final = chosen = _assess(learner)
    if monitor.best_epoch < monitor.epochs_run:
        monitor.restore_best()
        chosen = _assess(learner)
    best, last = _metrics(chosen), _metrics(final)
    result = Result(
        status="ok",
        best_epoch=monitor.best_epoch,
        val_score=best["val_score"],
        test_score=best["test_score"],
        last_test_score=last["test_score"],
        latent_homophily=best.get("latent_homophily"),
        test_latent_homophily=best.get("test_latent_homophily"),
        last_latent_homophily=last.get("latent_homophily"),
        per_target=chosen.metrics | learner.network.metrics() | monitor.own_scalars(),
    )
    return result, chosen


def _scored_epoch(learner: Learner, chosen: Assessment) -> ScoredEpoch:
    neighbors = None if chosen.neighbors is None else chosen.neighbors.int().cpu().numpy()
    return ScoredEpoch(stored_state(learner.network), neighbors, chosen.embedding)


def _for_drawing(embedding: np.ndarray | None) -> np.ndarray | None:
    if embedding is None or len(embedding) > MOST_DRAWN_NODES:
        return None
    with np.errstate(over="ignore"):
        return embedding.astype(np.float16)


def has_stalled(curves: dict[str, np.ndarray], trivial_score: float) -> bool:
    """Whether no epoch scored clearly above a constant answer, in training or else in validation."""
    best = curves.get("train_score", curves["val_score"]).max()
    return bool(best < trivial_score + _LEAST_PROGRESS * (1 - trivial_score))


def _assess(learner: Learner) -> Assessment:
    """Score the run on newly sampled graphs, because the sample that made its epoch the best was partly luck."""
    assessment = learner.assess(learner.settings.eval_samples)
    if not all(assessment.scores[name].isfinite() for name in ("val_loss", "val_score", "test_score")):
        raise NonFiniteError("the trained network's output is not finite")
    return assessment


def _metrics(assessment: Assessment) -> dict[str, float]:
    """The scores as plain numbers. A homophily is left out if no edge joins two labelled nodes."""
    return {name: round(value.item(), 7) for name, value in assessment.scores.items() if not math.isnan(value)}
