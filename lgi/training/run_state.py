"""The state of a run between epochs, from which it can resume as if it had never stopped."""

import time

import numpy as np
import torch
from torch import Tensor

from lgi.errors import DamagedFileError
from lgi.training.learners.base import Learner
from lgi.training.monitor import Monitor

State = dict[str, np.ndarray]


class RunState:
    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.monitor = Monitor(learner)
        self.graphs: dict[int, np.ndarray] = {}  # by epoch
        self._seconds, self._counted_until = 0.0, time.perf_counter()

    @property
    def seconds(self) -> float:
        return self._seconds + time.perf_counter() - self._counted_until

    def count_time(self, shared_by: int) -> None:
        """Add this run's share of the time since the last count, so that the runs' seconds add up to the job's."""
        now = time.perf_counter()
        self._seconds += (now - self._counted_until) / shared_by
        self._counted_until = now

    def arrays(self) -> State:
        weights = self.learner.weights
        tensors = self._tensors() | _prefixed("monitor", self.monitor.state())
        tensors["generator.cpu"] = torch.get_rng_state()
        if weights.is_cuda:
            tensors["generator.cuda"] = torch.cuda.get_rng_state(weights.device)
        for name, optimizer in self.learner.own_optimizers.items():
            tensors |= _prefixed(f"optimizers.{name}", self._optimizer_state(optimizer))
        arrays = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
        graphs = {f"graph.{epoch}": neighbors for epoch, neighbors in self.graphs.items()}
        return arrays | graphs | {"seconds": np.array(self.seconds)}

    @torch.no_grad()
    def restore(self, state: State) -> None:
        """Load a saved state. If it is another network's, raise DamagedFileError and change nothing."""
        saved = {name: torch.from_numpy(array) for name, array in state.items()}
        if "model.weights" in saved:
            saved = self._from_version_1(saved)
        tensors = self._tensors()
        for name in [*tensors, *_prefixed("weights", _part(saved, "weights"))]:
            if name not in tensors or name not in saved or saved[name].shape != tensors[name].shape:
                raise DamagedFileError(f"its tensor {name} does not fit the network")
        for name, tensor in tensors.items():
            tensor.copy_(saved[name])
        for name, optimizer in self.learner.own_optimizers.items():
            self._restore_optimizer(optimizer, _part(saved, f"optimizers.{name}"))
        self.monitor.restore(_part(saved, "monitor"))
        self.graphs = {int(epoch): neighbors.numpy() for epoch, neighbors in _part(saved, "graph").items()}
        torch.set_rng_state(saved["generator.cpu"])
        if self.learner.weights.is_cuda and "generator.cuda" in saved:
            torch.cuda.set_rng_state(saved["generator.cuda"], self.learner.weights.device)
        self._seconds += float(state["seconds"])

    def _vectors(self) -> dict[str, Tensor]:
        moments = {name: self.learner.optimizer.state[name] for name in ("exp_avg", "exp_avg_sq")}
        return {"weights": self.learner.weights, "best_weights": self.monitor.best_weights, **moments}

    def _tensors(self) -> dict[str, Tensor]:
        """The live tensors whose shapes are known before the first epoch, by name."""
        learner = self.learner
        tensors = {"model.reward": learner.reward.average, "optimizer.step": learner.optimizer.state["step"]}
        for kind, vector in self._vectors().items():
            tensors |= _prefixed(kind, dict(learner.flat.by_name(vector)))
        return tensors | _prefixed("buffers", learner.flat.others) | _prefixed("own", learner.own_state)

    def _from_version_1(self, saved: dict[str, Tensor]) -> dict[str, Tensor]:
        """Convert a checkpoint of version 1, which held flat vectors and lacked constant buffers and counters."""
        flat, named = self.learner.flat, self._tensors()
        stored_as = ("model.weights", "monitor.best_weights", "optimizer.exp_avg", "optimizer.exp_avg_sq")
        for kind, name in zip(self._vectors(), stored_as, strict=True):
            if len(saved[name]) not in (len(flat.trained), len(flat.vector)):
                raise DamagedFileError("its weights do not fit the network")
            named |= _prefixed(kind, dict(flat.by_name(saved[name])))
        return named | saved

    def _names(self, optimizer: "torch.optim.Optimizer") -> list[str]:
        """Name an optimiser's parameters, in the order of its `state_dict`. Those outside the network are numbered."""
        names: dict[Tensor, str] = {tensor: name for name, tensor in self.learner.network.named_parameters()}
        tensors = [tensor for group in optimizer.param_groups for tensor in group["params"]]
        return [names.get(tensor, str(place)) for place, tensor in enumerate(tensors)]

    def _optimizer_state(self, optimizer: "torch.optim.Optimizer") -> dict[str, Tensor]:
        names, rates = self._names(optimizer), [float(group["lr"]) for group in optimizer.param_groups]
        return {"lr": torch.tensor(rates, dtype=torch.float64)} | {
            f"{names[place]}/{key}": torch.as_tensor(value)
            for place, values in optimizer.state_dict()["state"].items()
            for key, value in values.items()
            if value is not None
        }

    def _restore_optimizer(self, optimizer: "torch.optim.Optimizer", saved: dict[str, Tensor]) -> None:
        content, names = optimizer.state_dict(), self._names(optimizer)
        for group, rate in zip(content["param_groups"], saved.pop("lr").tolist(), strict=True):
            group["lr"] = rate
        for label, tensor in saved.items():
            name, _, key = label.rpartition("/")
            content["state"].setdefault(names.index(name), {})[key] = tensor
        optimizer.load_state_dict(content)


def _prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def _part(saved: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(f"{prefix}."): saved[name] for name in saved if name.startswith(f"{prefix}.")}
