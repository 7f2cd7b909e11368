"""The network of each model that works on a whole graph. Some are imported on use, as that takes seconds."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from lgi.datasets.signature_index import only_of, pseudo_labels, signature_eigenvalues
from lgi.methods import WORKSPACE
from lgi.models import Model
from lgi.nn.backbones import Backbone
from lgi.nn.conv import make_wide_layer
from lgi.nn.network import Network
from lgi.nn.pagerank import GPRGNN
from lgi.nn.predictor import Predictor
from lgi.nn.workspace_network import WorkspaceNetwork
from lgi.settings import Settings
from lgi.training.task import NodeTask, WholeGraph


def make_network(task: WholeGraph, model: Model, settings: Settings) -> Predictor:
    return _MAKERS[model.method](task, model, settings)


def _of_the_paper(task: WholeGraph, model: Model, settings: Settings) -> Predictor:
    if settings.backbone == "paper":
        return Network(model, task.x.shape[1], task.outputs, settings)
    return Backbone(
        lambda: make_wide_layer(model.layer, settings.width, settings.heads), task.x.shape[1], task.outputs, settings
    )


def _prat(task: WholeGraph, model: Model, settings: Settings) -> Predictor:
    from lgi.nn.prat import PRATConv

    assert isinstance(task, NodeTask)
    start = torch.from_numpy(
        first_eigenvalues(task, "identity" if settings.ablation == "pos" else settings.metric_start)
    )
    learning = {"fixed": "fixed", "pos": "positive"}.get(settings.ablation, "free")

    def layer() -> nn.Module:
        return PRATConv(settings.width, settings.width, start, settings.heads, learning=learning)

    return Backbone(layer, task.x.shape[1], task.outputs, settings)


def first_eigenvalues(task: NodeTask, start: str) -> np.ndarray:
    data, classes = task.data, task.outputs
    assert data.edge_index is not None
    labels = pseudo_labels(task.features, classes) if start == "kmeans" else only_of(data.y, task.roles.train)
    values = signature_eigenvalues(data.edge_index, labels, classes)
    return {
        "identity": np.ones(classes),
        "absolute": abs(values),
        "signs": np.sign(values),
        "flipped": -values,
        "random": np.sign(values) * torch.rand(classes).numpy(),
    }.get(start, values)


def _cusp(task: WholeGraph, model: Model, settings: Settings) -> Predictor:
    from lgi.nn.cusp_network import CuspNetwork

    return CuspNetwork(
        task.x.shape, task.outputs, task.derived["pairs"], task.derived["curvature"], settings, task.device
    )


def _gprgnn(task: WholeGraph, model: Model, settings: Settings) -> Predictor:
    return GPRGNN(task.x.shape[1], task.outputs, settings.filter_hops, settings.input_dropout, settings.dropout)


def _workspace(task: WholeGraph, model: Model, settings: Settings) -> Predictor:
    return WorkspaceNetwork(model, task.x.shape[1], task.outputs, settings)


_MAKERS: dict[str | None, Callable[[WholeGraph, Model, Settings], Predictor]] = {
    None: _of_the_paper,
    "PRAT": _prat,
    "CUSP": _cusp,
    "GPRGNN": _gprgnn,
    WORKSPACE: _workspace,
}
