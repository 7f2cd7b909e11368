"""Training one run."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lgi.errors import NonFiniteError
from lgi.models import Model
from lgi.nn.network import Network
from lgi.records import History, Result
from lgi.settings import Settings
from lgi.training.batch_learner import BatchLearner
from lgi.training.batches import BatchTask
from lgi.training.epochs import make_epoch
from lgi.training.learner import Assessment, Learner
from lgi.training.monitor import Monitor
from lgi.training.node_learner import NodeLearner
from lgi.training.task import NodeTask

CHECK_EVERY = 10  # epochs between looks at divergence and patience; each look makes a GPU wait
_SNAPSHOT_EPOCHS = (1, 5, 10, 100, 500)


class Outcome(NamedTuple):
    result: Result
    history: History
    network: Network  # with the weights of the chosen epoch


def train(
    task: NodeTask | BatchTask,
    model: Model,
    settings: Settings,
    seed: int,
    progress: Callable[[int], object] = lambda epoch: None,
) -> Outcome:
    started = time.perf_counter()
    with torch.random.fork_rng(devices=[task.device] if task.device.type == "cuda" else []):
        torch.manual_seed(seed)
        learner = (
            NodeLearner(task, model, settings) if isinstance(task, NodeTask) else BatchLearner(task, model, settings)
        )
        monitor = Monitor(learner)
        graphs: dict[int, Tensor] = {}
        try:
            _run_epochs(learner, monitor, graphs, progress)
            result, probabilities = _conclude(learner, monitor)
        except NonFiniteError as error:
            result, probabilities = Result(status="diverged", message=str(error)), None
    curves, seconds = monitor.curves(), time.perf_counter() - started
    result = replace(result, metric=task.metric, epochs_run=len(curves.get("task_loss", ())), seconds=seconds)
    history = History(curves, {epoch: graph.cpu().numpy() for epoch, graph in graphs.items()}, probabilities)
    return Outcome(result, history, learner.network)


def _run_epochs(
    learner: NodeLearner | BatchLearner, monitor: Monitor, graphs: dict[int, Tensor], progress: Callable[[int], object]
) -> None:
    settings, run_epoch = learner.settings, make_epoch(learner, monitor)
    for epoch in range(1, settings.epochs + 1):
        neighbors = run_epoch()
        stop = epoch == settings.epochs
        if stop or epoch % CHECK_EVERY == 0 or isinstance(learner, BatchLearner):
            if not monitor.finite:
                raise NonFiniteError(f"the loss was not finite by epoch {epoch}")
            stop |= settings.patience is not None and epoch - monitor.best_epoch >= settings.patience
            progress(epoch)
        if neighbors is not None and (stop or epoch in _SNAPSHOT_EPOCHS):
            graphs[epoch] = neighbors.clone()
        if stop:
            return


def _conclude(learner: Learner, monitor: Monitor) -> tuple[Result, np.ndarray | None]:
    final = chosen = _assess(learner)
    if monitor.best_epoch < monitor.epochs_run:
        monitor.restore_best()
        chosen = _assess(learner)
    best, last = _figures(chosen), _figures(final)
    result = Result(
        status="ok",
        best_epoch=monitor.best_epoch,
        val_score=best["val_score"],
        test_score=best["test_score"],
        last_test_score=last["test_score"],
        latent_homophily=best.get("latent_homophily"),
        test_latent_homophily=best.get("test_latent_homophily"),
        last_latent_homophily=last.get("latent_homophily"),
        per_target=chosen.per_target,
    )
    return result, chosen.probabilities


def _assess(learner: Learner) -> Assessment:
    """On fresh graphs: the draw that made an epoch look best was partly luck."""
    assessment = learner.assess(learner.settings.eval_samples)
    if not all(assessment.scores[name].isfinite() for name in ("val_loss", "val_score", "test_score")):
        raise NonFiniteError("the trained network's output is not finite")
    return assessment


def _figures(assessment: Assessment) -> dict[str, float]:
    """A homophily is undefined, and left out, if no edge joins two labelled nodes."""
    return {name: round(value.item(), 7) for name, value in assessment.scores.items() if not math.isnan(value)}
