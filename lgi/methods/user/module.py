"""A user's torch module, as the shared learner needs it."""

import inspect
import random
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parameter import is_lazy

from lgi.data.kinds import LINKS
from lgi.errors import InputError
from lgi.methods.ddgm.network import NetworkOutput
from lgi.methods.user import SHARED_FOR_MODULES
from lgi.methods.user.inputs import Inputs
from lgi.methods.user.source import arguments_for, load
from lgi.nn.graphs import EdgeList
from lgi.nn.latent_graph import LatentGraph
from lgi.nn.predictor import Prediction, Predictor
from lgi.nn.sparse import Features
from lgi.training.method import Model
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Task


class UserNetwork(Predictor):
    """Wraps a user's module. It passes plain tensors, and checks what the module returns."""

    def __init__(self, task: Task, model: Model, settings: Settings) -> None:
        super().__init__()
        self.module = _build(task, model, settings).to(task.device, torch.float32)
        self._outputs, self._pooling, self._on_links = task.outputs, task.pooling, settings.protocol == LINKS
        self._named = set(inspect.signature(self.module.forward).parameters)
        self._inputs = Inputs(keep_sparse=getattr(self.module, "accepts_sparse", False))
        if any(map(is_lazy, self.parameters())):
            batch = next(task.training_batches())
            with torch.no_grad():
                self.eval().predict(batch.x, batch.graph, batch.owners, batch.pos)
        self.train()

    def predict(self, x: Features, graph: EdgeList | None, owners: Tensor | None, pos: Tensor | None) -> Prediction:
        return self(x, graph, owners, pos)

    def forward(
        self, x: Features, graph: EdgeList | None, owners: Tensor | None = None, pos: Tensor | None = None
    ) -> Prediction:
        copy = self._inputs.copy
        inputs = copy("x", x), copy("edge_index", None if graph is None else graph.edge_index)
        extra = {name: copy(name, each) for name, each in {"batch": owners, "pos": pos}.items() if name in self._named}
        prediction = _as_prediction(self.module(*inputs, **extra))
        pools_itself = self._pooling is not None and "batch" in self._named
        rows = int(owners[-1]) + 1 if owners is not None and pools_itself else x.shape[0]
        self._check(prediction, rows, "graph" if pools_itself else "node")
        if owners is None or self._pooling is None or pools_itself:
            return prediction
        from torch_geometric.utils import scatter  # importing PyG takes seconds

        return replace(prediction, outputs=scatter(prediction.outputs, owners, reduce=self._pooling))

    def _check(self, prediction: Prediction, rows: int, kind: str) -> None:
        if prediction.outputs.shape != (rows, self._outputs):
            raise InputError(
                f"its outputs have shape {list(prediction.outputs.shape)}; they must have [{rows}, {self._outputs}], "
                f"which is a row for each {kind} and out_channels columns"
            )
        if prediction.penalty is not None and prediction.penalty.dim():
            raise InputError(f"its penalty has shape {list(prediction.penalty.shape)}; it must be one number")
        if prediction.graphs and self._on_links:
            raise InputError("it returns latent graphs, whose loss needs labelled nodes and not protocol: links")


def _build(task: Task, model: Model, settings: Settings) -> nn.Module:
    build = load(model)
    # The trainer has seeded torch, and a user's code may draw from these too.
    random.seed(torch.initial_seed())
    np.random.seed(torch.initial_seed() % 2**32)
    named = inspect.signature(build).parameters
    assert model.method.definition is not None
    shared = [name for name in model.method.definition["settings"] if name in SHARED_FOR_MODULES and name in named]
    given = arguments_for(model, settings) | {name: getattr(settings, name) for name in shared}
    module = build(task.in_channels, task.outputs, **given)
    if not isinstance(module, nn.Module):
        raise InputError(f"`build` must give a torch module, and gave {type(module).__name__}")
    return module


def _as_prediction(returned: Any) -> Prediction:
    if isinstance(returned, NetworkOutput):
        returned = Prediction(*returned)
    prediction = returned if isinstance(returned, Prediction) else Prediction(returned)
    outputs, graphs, penalty = prediction.outputs, prediction.graphs, prediction.penalty
    if not isinstance(outputs, Tensor):
        raise InputError(f"it must return a tensor or an lgi.Prediction, and returned {type(outputs).__name__}")
    if not (prediction.loss is None or callable(prediction.loss)):
        raise InputError("its loss must be a function of outputs and y; a term that needs no labels is a penalty")
    return replace(
        prediction,
        outputs=outputs[:, None] if outputs.dim() == 1 else outputs,
        graphs=[graphs] if isinstance(graphs, LatentGraph) else graphs,
        penalty=None if penalty is None else torch.as_tensor(penalty, device=outputs.device).squeeze(),
    )
