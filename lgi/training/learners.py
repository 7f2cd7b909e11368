"""Which learner trains a model on a task."""

import torch

from lgi.compiled.lengths import LARGEST_DIM
from lgi.methods import GATED
from lgi.models import Model
from lgi.sampling.neighbors import choose_backend
from lgi.settings import Settings
from lgi.training.batch_learner import BatchLearner
from lgi.training.batches import BatchTask
from lgi.training.cluster_learner import ClusterLearner
from lgi.training.compiled_learners import CompiledBatchLearner, CompiledNodeLearner
from lgi.training.gated_learner import GatedLearner
from lgi.training.learner import Learner
from lgi.training.link_learner import LinkLearner
from lgi.training.node_learner import NodeLearner
from lgi.training.task import LinkTask, NodeTask

Task = NodeTask | LinkTask | BatchTask


def make_learner(task: Task, model: Model, settings: Settings) -> Learner:
    if isinstance(task, NodeTask) and model.method == GATED:
        return GatedLearner(task, settings)
    compiled = is_compiled(model, settings, task.device)
    if isinstance(task, NodeTask) and settings.parts:
        return ClusterLearner(task, model, settings)
    if isinstance(task, NodeTask):
        return (CompiledNodeLearner if compiled else NodeLearner)(task, model, settings)
    if isinstance(task, LinkTask):
        return LinkLearner(task, model, settings)
    if model.method is None:
        return (CompiledBatchLearner if compiled else BatchLearner)(task, model, settings)
    from lgi.training.invariant_learner import InvariantLearner  # importing PyG takes seconds

    return InvariantLearner(task, model, settings)


def is_compiled(model: Model, settings: Settings, device: torch.device) -> bool:
    """Whether `lgi.compiled` has all that the run needs."""
    if device.type != "cpu" or model.method:
        return False
    if settings.backbone != "paper" or settings.pooling == "max":
        return False
    return model.signature is None or (
        choose_backend(settings.backend, device) == "tree"
        and settings.squash != "none"
        and settings.component_dim(model.signature) <= LARGEST_DIM
        and settings.detach_input
        and settings.edge_direction == "in"
        and settings.graph_loss_term == "log_prob"
    )
