"""All that a run must keep in order to carry on after an epoch as if it had never stopped."""

import time

import numpy as np
import torch
from torch import Tensor

from lgi.training.learner import Learner
from lgi.training.monitor import Monitor


class Progress:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.monitor = Monitor(learner)
        self.graphs: dict[int, np.ndarray] = {}  # by epoch
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def state(self) -> dict[str, np.ndarray]:
        learner = self.learner
        generators = {"cpu": torch.get_rng_state()}
        if learner.weights.is_cuda:
            generators["cuda"] = torch.cuda.get_rng_state(learner.weights.device)
        parts = {
            "model": {"weights": learner.weights, "reward": learner.reward.average},
            "optimizer": learner.optimizer.state,
            "monitor": self.monitor.state(),
            "generator": generators,
        }
        arrays = {f"{part}.{name}": value.numpy(force=True) for part in parts for name, value in parts[part].items()}
        graphs = {f"graph.{epoch}": neighbors for epoch, neighbors in self.graphs.items()}
        return arrays | graphs | {"seconds": np.array(self.seconds)}

    def restore(self, state: dict[str, np.ndarray]) -> None:
        def part(prefix: str) -> dict[str, Tensor]:
            own = [name for name in state if name.startswith(f"{prefix}.")]
            return {name.partition(".")[2]: torch.from_numpy(state[name]) for name in own}

        learner, model, generators = self.learner, part("model"), part("generator")
        learner.weights.copy_(model["weights"])
        learner.reward.average.copy_(model["reward"])
        for name, saved in part("optimizer").items():
            learner.optimizer.state[name].copy_(saved)
        self.monitor.restore(part("monitor"))
        self.graphs = {int(epoch): neighbors.numpy() for epoch, neighbors in part("graph").items()}
        torch.set_rng_state(generators["cpu"])
        if learner.weights.is_cuda and "cuda" in generators:
            torch.cuda.set_rng_state(generators["cuda"], learner.weights.device)
        self._started -= float(state["seconds"])
