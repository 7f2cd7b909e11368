"""Which learner trains a model on a task."""

from lgi.methods import GATED
from lgi.models import Model
from lgi.settings import Settings
from lgi.training.batch_learner import BatchLearner
from lgi.training.batches import BatchTask
from lgi.training.cluster_learner import ClusterLearner
from lgi.training.gated_learner import GatedLearner
from lgi.training.learner import Learner
from lgi.training.link_learner import LinkLearner
from lgi.training.node_learner import NodeLearner
from lgi.training.task import LinkTask, NodeTask

Task = NodeTask | LinkTask | BatchTask


def make_learner(task: Task, model: Model, settings: Settings) -> Learner:
    if isinstance(task, NodeTask) and model.method == GATED:
        return GatedLearner(task, settings)
    if isinstance(task, NodeTask):
        return (ClusterLearner if settings.parts else NodeLearner)(task, model, settings)
    if isinstance(task, LinkTask):
        return LinkLearner(task, model, settings)
    if model.method is None:
        return BatchLearner(task, model, settings)
    from lgi.training.invariant_learner import InvariantLearner  # importing PyG takes seconds

    return InvariantLearner(task, model, settings)
