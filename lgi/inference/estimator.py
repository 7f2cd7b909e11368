"""The model LGI as a scikit-learn classifier."""

import warnings
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lgi.datasets.matrices import checked_matrix, narrowed
from lgi.datasets.nodes import UNLABELLED, NodeData
from lgi.datasets.splits import Split
from lgi.documents import validate
from lgi.geometry.signature import check_signature
from lgi.inference.stored_model import Answer, StoredModel
from lgi.methods.gated import LGI, GatedSettings
from lgi.methods.gated.learner import GatedLearner
from lgi.models import Model
from lgi.training.task import NodeTask
from lgi.training.trainer import train

_RECIPE = LGI.recipe
_INPUT: dict[str, Any] = {"accept_sparse": "csr", "dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}


class LGIClassifier(ClassifierMixin, BaseEstimator):
    """Classifies a row by its own features, and by its neighbours in a learned graph of the training rows.

    Columns are standardised, and a missing value gets its column's mean. A sparse matrix stays sparse unless it is
    well filled. The columns of a DataFrame may come in any order. It trains on the CPU.

    Args:
        k, spaces, dim, width, dropout, epochs, patience, lr, weight_decay: As in docs/settings.md.
        validation_fraction: The share of the labelled rows that picks the epoch.
        random_state: Seeds that split, the weights and the draws.

    Attributes:
        classes_: The labels, in the order of `predict_proba`.
        signature_: The spaces that the model still uses, such as "EH". They are nearly always those that it started
            from, and say nothing about the data. For the data's geometry, call `lgi.compare_geometries`.
        validation_score_: The accuracy on the rows that picked the epoch.
    """

    def __init__(
        self,
        *,
        k: int = _RECIPE["k"],
        spaces: str = GatedSettings.spaces,
        dim: int = GatedSettings.dim,
        width: int = _RECIPE["width"],
        dropout: float = _RECIPE["dropout"],
        epochs: int = _RECIPE["epochs"],
        patience: int | None = _RECIPE["patience"],
        lr: float = GatedSettings.lr,
        weight_decay: float = _RECIPE["weight_decay"],
        validation_fraction: float = 0.1,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.k, self.spaces, self.dim, self.width, self.dropout = k, spaces, dim, width, dropout
        self.epochs, self.patience, self.lr, self.weight_decay = epochs, patience, lr, weight_decay
        self.validation_fraction, self.random_state = validation_fraction, random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any, unlabelled: Any = None) -> "LGIClassifier":
        """Rows in `unlabelled` join the graph, after those of `X`."""
        x, y = validate_data(self, X, y, **_INPUT)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has one class only; at least two are needed")
        if -1 in (classes := self.classes_.tolist()) and classes != [-1, 1]:
            warnings.warn(
                "The label -1 is taken as a class. Give rows that have no label as unlabelled=.", stacklevel=2
            )
        settings, generator = self._settings(), check_random_state(self.random_state)
        order = generator.permutation(len(y))
        held = int(np.clip(round(self.validation_fraction * len(y)), 1, len(y) - 1))
        if unlabelled is not None:
            more = self._rows(unlabelled)
            x = sparse.vstack([x, more], "csr") if sparse.issparse(x) or sparse.issparse(more) else np.vstack([x, more])
        x = narrowed(checked_matrix(x, "X"))
        labels = np.pad(labels, (0, x.shape[0] - len(y)), constant_values=UNLABELLED)
        names, ids = (np.arange(count).astype(str) for count in (len(self.classes_), len(labels)))
        data = NodeData(x=x, y=labels, class_names=names, ids=ids)
        roles = Split(np.sort(order[held:]), order[:held], order[:held])
        task = NodeTask(data, 0, settings, torch.device("cpu"), roles=roles)
        result, _, learner = train(task, Model(LGI), settings, generator.randint(2**31))
        if result.status != "ok":
            raise ValueError(f"training diverged, as {result.message}; lower lr")
        assert isinstance(learner, GatedLearner)
        assert learner.network.latent is not None
        self.signature_, self.validation_score_ = learner.network.latent.manifold.found, result.val_score
        self._model = StoredModel.of(learner)
        return self

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._answer(X).probabilities

    def neighbors(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's k neighbours among the fitted rows, nearest first, and their weights. -1 pads."""
        return self._answer(X)[1:]

    def _answer(self, X: Any) -> Answer:
        check_is_fitted(self)
        rows = self._rows(X)
        if len(far := np.flatnonzero(self._model.far_columns(rows) >= 0)):
            message = f"{len(far):,} rows lie far outside the training data, as row {far[0]} does; distrust them."
            warnings.warn(message, stacklevel=3)
        return self._model.predict(rows)

    def _rows(self, X: Any) -> Any:
        names = list(getattr(self, "feature_names_in_", []))
        if names and set(getattr(X, "columns", [])) == set(names):
            X = X[names]
        return checked_matrix(validate_data(self, X, reset=False, **_INPUT), "X")

    def _settings(self) -> GatedSettings:
        plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in vars(self).items()}
        given = {key: plain[key] for key in self.get_params().keys() - {"validation_fraction", "random_state"}}
        validate(given, "settings")
        check_signature(self.spaces)
        if not 0 < self.validation_fraction < 1:
            raise ValueError(f"validation_fraction must lie between 0 and 1; got {self.validation_fraction}")
        return GatedSettings(**_RECIPE | given, features="standardize")
