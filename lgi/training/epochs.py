"""One training epoch. A GPU replays it as a CUDA graph, as launching its kernels costs more than running them."""

from functools import partial

import torch
from torch import Tensor

from lgi.training.learners.base import Learner
from lgi.training.monitor import Monitor

WARM_UP_EPOCHS = 3  # real epochs, in which kernels compile and the optimiser makes its state


class Epoch:
    """Trains one epoch each time that it is called. Between `start` and `finish`, other runs may start theirs."""

    def __init__(self, learner: Learner, monitor: Monitor) -> None:
        self._run = partial(learner.run_epoch, monitor.observe)
        self._neighbors: Tensor | None = None

    def __call__(self) -> Tensor | None:
        self.start()
        return self.finish()

    def start(self) -> None:
        self._neighbors = self._run()

    def finish(self) -> Tensor | None:
        """Return the last dDGM module's neighbours, which the next epoch may overwrite."""
        return self._neighbors


def make_epoch(learner: Learner, monitor: Monitor) -> Epoch:
    return (_Replayed if learner.weights.is_cuda and learner.never_waits else Epoch)(learner, monitor)


class _Replayed(Epoch):
    """An epoch on a stream of its own, which the current stream waits for only in `finish`."""

    def __init__(self, learner: Learner, monitor: Monitor) -> None:
        super().__init__(learner, monitor)
        self._calls = 0
        # Graphs that were recorded on one stream share cuBLAS's workspace, and so could not run at once.
        self._stream = torch.cuda.Stream(learner.weights.device)
        self._graph = torch.cuda.CUDAGraph()

    def start(self) -> None:
        self._calls += 1
        if self._calls == WARM_UP_EPOCHS + 1:
            with torch.cuda.graph(self._graph, stream=self._stream):
                super().start()
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            if self._calls <= WARM_UP_EPOCHS:
                super().start()
            else:
                self._graph.replay()

    def finish(self) -> Tensor | None:
        torch.cuda.current_stream().wait_stream(self._stream)
        return super().finish()
