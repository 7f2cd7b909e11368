"""The weights that a user gives to labelled rows."""

import numpy as np
from torch import Tensor

from lgi.data.prepared.nodes import NodeData
from lgi.training.tasks.objectives import Objective

_LEAST_CLASS_WEIGHT = 1e-12


def split_weights(data: NodeData, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    """Split weights into a shift of each class's logit, and each row's weight within its class.

    By Bayes' rule, a class's mean weight only multiplies its calibrated odds. So training need not see it, and a rare
    class's few rows are not overfitted. The second part is None if it is equal for all rows.
    """
    labelled = data.labelled
    classes = np.zeros(labelled.sum(), dtype=np.int64) if data.is_regression else data.y[labelled]
    count = len(data.class_names) or 1
    means = np.bincount(classes, weights[labelled], count) / np.bincount(classes, minlength=count).clip(1)
    within = np.ones(len(weights), dtype=np.float32)
    within[labelled] = weights[labelled] / means[classes]
    return np.log((means / means.max()).clip(_LEAST_CLASS_WEIGHT)), None if np.allclose(within, 1) else within


def weights_of(row_weights: Tensor | None, nodes: Tensor) -> Tensor | None:
    return None if row_weights is None else row_weights[nodes]


def weighted_loss(objective: Objective, outputs: Tensor, y: Tensor, weights: Tensor | None) -> Tensor:
    if weights is None:
        return objective.loss(outputs, y)
    return objective.losses(outputs, y) @ weights / weights.sum()
