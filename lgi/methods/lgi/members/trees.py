"""Boosted trees, for the sharp thresholds on single columns that distances and networks blur."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import softmax

from lgi.data.prepared.matrices import Matrix, dense
from lgi.methods.lgi.members.constants import LEAST_PROBABILITY

if TYPE_CHECKING:
    from lgi.training.tasks.nodes import NodeTask

_ROUNDS = 100
_BLOCK_WALKS = 2**17  # Walks from a root to a leaf that are taken at once.


class Trees(NamedTuple):
    """Trees as plain arrays, so that a saved model needs no pickle. Their nodes are numbered through all trees."""

    roots: np.ndarray  # [rounds, trees of a round]
    columns: np.ndarray  # [nodes]; -1 at a leaf
    thresholds: np.ndarray  # [nodes]; a row goes to the second child if its value is larger
    children: np.ndarray  # [nodes, 2]
    leaves: np.ndarray  # [nodes]: what a leaf adds
    targets: np.ndarray  # [trees of a round]: the output that each adds to
    start: np.ndarray  # [outputs]; minus infinity for a class that no training row has
    has_classes: bool

    def __call__(self, x: Matrix) -> np.ndarray:
        """Compute logits, or standardised values."""
        outputs, step = np.tile(self.start, (x.shape[0], 1)), max(1, _BLOCK_WALKS // self.roots.size)
        for at in range(0, x.shape[0], step):
            outputs[at : at + step, self.targets] += self._sums(dense(x[at : at + step]))
        return np.log(softmax(outputs, axis=1) + LEAST_PROBABILITY / len(self.start)) if self.has_classes else outputs

    def _sums(self, x: np.ndarray) -> np.ndarray:
        """Sum each row's leaves over the rounds."""
        nodes = np.tile(self.roots.ravel(), len(x))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.columns[nodes[walking]] >= 0]):
            at = nodes[walking]
            is_larger = x[walking // self.roots.size, self.columns[at]] > self.thresholds[at]
            nodes[walking] = self.children[at, is_larger.view(np.int8)]
        return self.leaves[nodes].reshape(len(x), *self.roots.shape).sum(axis=1)


def fit_trees(task: "NodeTask", seed: int, row_weights: np.ndarray | None = None) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    train, has_classes = task.roles.train, not task.data.is_regression
    x, y = dense(task.features[train]), task.train_labels.cpu().numpy().ravel()
    weights = np.ones(len(train)) if row_weights is None else row_weights[train]
    if (of_classes := getattr(task.objective, "weights", None)) is not None:
        weights = weights * of_classes.cpu().numpy()[y]
    kind = HistGradientBoostingClassifier if has_classes else HistGradientBoostingRegressor
    model = kind(max_iter=_ROUNDS, l2_regularization=1, early_stopping=False, random_state=seed % 2**32)
    model.fit(x, y, sample_weight=weights if np.ptp(weights) else None)

    # scikit-learn has no public access to these trees. A test compares the two predictions.
    each_tree = [tree.nodes for of_round in model._predictors for tree in of_round]
    sizes, nodes = [len(each) for each in each_tree], np.concatenate(each_tree)
    roots = np.cumsum([0, *sizes[:-1]])
    present = model.classes_ if has_classes else np.arange(1)
    targets = present[-model.n_trees_per_iteration_ :]  # Of two classes, only the second has trees.
    start = np.where(np.isin(np.arange(task.outputs), present), 0, -np.inf)
    start[targets] = model._baseline_prediction.ravel()
    return Trees(
        roots=roots.reshape(-1, len(targets)),
        columns=np.where(nodes["is_leaf"], -1, nodes["feature_idx"]).astype(np.int32),
        thresholds=nodes["num_threshold"],
        children=(np.column_stack([nodes["left"], nodes["right"]]) + roots.repeat(sizes)[:, None]).astype(np.int32),
        leaves=nodes["value"],
        targets=targets,
        start=start,
        has_classes=has_classes,
    )
