"""Which learner trains the paper's network: a compiled one on a CPU, and else the shared one."""

import torch

from lgi.geometry.sampling.backends import choose_backend
from lgi.methods.ddgm import compiles_settings
from lgi.methods.ddgm.compiled.learners import CompiledBatchLearner, CompiledNodeLearner
from lgi.methods.ddgm.compiled.lengths import LARGEST_DIM
from lgi.methods.ddgm.network import Network
from lgi.training.learners.base import GradientLearner, Learner
from lgi.training.method import Model
from lgi.training.runs.settings import Settings
from lgi.training.tasks.base import Task
from lgi.training.tasks.mini_batches import MiniBatchTask
from lgi.training.tasks.molecules import MoleculeTask
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes


def build(task: Task, model: Model, settings: Settings) -> Learner:
    if is_compiled(model, settings, task.device):
        if isinstance(task, NodeTask):
            return CompiledNodeLearner(task, _network(task, model, settings), settings)
        if isinstance(task, MiniBatchTask) and not (isinstance(task, MoleculeTask) and task.pooling is None):
            return CompiledBatchLearner(task, _network(task, model, settings), settings)
    return torch_learner(task, model, settings)


def torch_learner(task: Task, model: Model, settings: Settings) -> GradientLearner:
    network = _network(task, model, settings)
    return GradientLearner(task, network, settings, never_waits=_never_waits(task, model, settings))


def _network(task: Task, model: Model, settings: Settings) -> Network:
    return Network(model, task.in_channels, task.outputs, settings, task.pooling)


def is_compiled(model: Model, settings: Settings, device: torch.device) -> bool:
    """Whether `lgi.methods.ddgm.compiled` has all that the run needs."""
    if device.type != "cpu" or not compiles_settings(model, settings):
        return False
    return model.signature is None or settings.component_dim(model.signature) <= LARGEST_DIM


def _never_waits(task: Task, model: Model, settings: Settings) -> bool:
    """Whether an epoch on a GPU needs nothing from the host.

    Other backends read their seed on the host, and other directions and padded graphs count edges there.
    """
    if task.device.type != "cuda" or not isinstance(task, NodeTask) or not isinstance(task.objective, Classes):
        return False
    on_triton = choose_backend(settings.backend, task.device) == "triton"
    regular = on_triton and settings.edge_direction == "in" and len(task.y) > settings.k
    return not settings.warmup_steps and (regular or model.signature is None)
