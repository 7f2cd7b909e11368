"""One training epoch. A GPU replays it as a CUDA graph, as launching its kernels costs more than running them."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor

from lgi.sampling.neighbors import choose_backend
from lgi.training.batch_learner import BatchLearner
from lgi.training.monitor import Monitor
from lgi.training.node_learner import NodeLearner
from lgi.training.scores import score

WARM_UP_EPOCHS = 3  # real epochs, in which kernels compile and the optimiser makes its state

Epoch = Callable[[], Tensor | None]


def make_epoch(learner: NodeLearner | BatchLearner, monitor: Monitor) -> Epoch:
    """Each call trains one epoch and returns the last module's neighbours, which the next call may overwrite."""
    if isinstance(learner, BatchLearner):
        return lambda: monitor.observe(learner.train_pass(), learner.validate(learner.settings.selection_samples))
    epoch = partial(run_epoch, learner, monitor)
    return (
        _Replayed(epoch, learner.task.device) if learner.task.device.type == "cuda" and _never_waits(learner) else epoch
    )


def run_epoch(learner: NodeLearner, monitor: Monitor) -> Tensor | None:
    """Predict, take note, update."""
    settings = learner.settings
    prediction = learner.predict()
    losses = learner.losses(prediction)
    same_in_eval = settings.dropout == 0 and settings.sample_in_eval and settings.selection_samples == 1
    scored = [prediction] if same_in_eval else learner.evaluate(settings.selection_samples)
    monitor.observe(losses, score(learner.task, scored))
    learner.update(losses)
    return prediction.graphs[-1].neighbors if prediction.graphs else None


def _never_waits(learner: NodeLearner) -> bool:
    """Other backends read their seed on the host, and other directions and padded graphs count edges there."""
    settings = learner.settings
    on_triton = choose_backend(settings.backend, learner.task.device) == "triton"
    padded = len(learner.task.y) <= settings.k
    return not learner.network.ddgms or (on_triton and settings.edge_direction == "in" and not padded)


class _Replayed:
    def __init__(self, epoch: Epoch, device: torch.device) -> None:
        self._epoch = epoch
        self._calls = 0
        self._stream = torch.cuda.Stream(device)  # the default stream cannot be recorded
        self._graph = torch.cuda.CUDAGraph()
        self._neighbors: Tensor | None = None

    def __call__(self) -> Tensor | None:
        self._calls += 1
        if self._calls <= WARM_UP_EPOCHS:
            self._stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self._stream):
                self._neighbors = self._epoch()
            torch.cuda.current_stream().wait_stream(self._stream)
            return self._neighbors
        if self._calls == WARM_UP_EPOCHS + 1:
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._neighbors = self._epoch()
        self._graph.replay()
        return self._neighbors
