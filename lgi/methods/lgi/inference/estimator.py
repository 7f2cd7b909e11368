"""The model LGI as a scikit-learn classifier and regressor."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lgi.data.prepared.matrices import checked_matrix, narrowed, sparse_if_documents
from lgi.data.prepared.nodes import UNLABELLED, NodeData
from lgi.errors import NonFiniteError
from lgi.geometry.signature import check_signature
from lgi.methods import validate_settings
from lgi.methods.lgi import LGI, LGISettings
from lgi.methods.lgi.inference.arguments import (
    checked_device,
    checked_edges,
    checked_weights,
    filled_labels,
    numbered_groups,
    scored_labels,
)
from lgi.methods.lgi.inference.final_fit import fit_on_all_labels
from lgi.methods.lgi.inference.fitted_nodes import as_bytes
from lgi.methods.lgi.inference.new_rows import rows_of_frame
from lgi.methods.lgi.inference.stored_model import StoredModel

_RECIPE = LGI.recipe
_INPUT: dict[str, Any] = {"accept_sparse": "csr", "dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}


class _LGIEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    _metric: str
    _model: StoredModel
    device = "cpu"  # A pickled estimator may lack it.

    def __init__(
        self,
        *,
        k: int = _RECIPE["k"],
        spaces: str = LGISettings.spaces,
        dim: int = LGISettings.dim,
        width: int = _RECIPE["width"],
        dropout: float = _RECIPE["dropout"],
        epochs: int = _RECIPE["epochs"],
        patience: int | None = _RECIPE["patience"],
        lr: float = LGISettings.lr,
        weight_decay: float = _RECIPE["weight_decay"],
        validation_fraction: float = 0.1,
        random_state: int | np.random.RandomState | None = None,
        device: str = "cpu",
    ) -> None:
        self.k, self.spaces, self.dim, self.width, self.dropout = k, spaces, dim, width, dropout
        self.epochs, self.patience, self.lr, self.weight_decay = epochs, patience, lr, weight_decay
        self.validation_fraction, self.random_state, self.device = validation_fraction, random_state, device

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Move the fitted nodes of an estimator that release 0.2.0 pickled into its model."""
        if (nodes := state.pop("_nodes", None)) is not None:
            state["_model"] = state["_model"].with_section(
                "fitted", nodes._asdict() | {"digests": as_bytes(nodes.digests)}
            )
        super().__setstate__(state)

    def fit(
        self,
        X: Any,
        y: Any,
        unlabelled: Any = None,
        edge_index: Any = None,
        groups: Any = None,
        sample_weight: Any = None,
    ) -> Self:
        """Fit the model on all labels, after folds have chosen its epochs and calibrated it.

        Args:
            X, y: The rows and their labels. A row whose label is None, NaN or `pd.NA` is unlabelled, and keeps its
                place.
            unlabelled: More rows that join the graph, after those of `X`.
            edge_index: An input graph, as integers [2, edges] that number the rows of `X` and then of `unlabelled`.
                Each edge counts in both directions.
            groups: One for each row of `X`, such as its patient. No row learns from the labels of its own group.
                Copies of a row count as one group too.
            sample_weight: How much the label of each row of `X` counts. At 0 the row is unlabelled.
        """
        y, is_known = filled_labels(y)
        x, y = validate_data(self, X, y, **_INPUT)
        weights = checked_weights(sample_weight, len(y))
        if is_known is not None:
            weights[~is_known] = 0
        labels, names = self._encode(y)
        weights = self._weigh_classes(labels, weights)
        if not (labelled := weights > 0).any():
            raise ValueError("every labelled row has a weight of zero")
        settings, device = self._settings(), checked_device(self.device)
        if unlabelled is not None:
            more = self._matrix(unlabelled)
            x = sparse.vstack([x, more], "csr") if sparse.issparse(x) or sparse.issparse(more) else np.vstack([x, more])
        x = narrowed(sparse_if_documents(checked_matrix(x, "X")))
        count, padding, no_label = x.shape[0], (0, x.shape[0] - len(y)), UNLABELLED if len(names) else np.nan
        columns = getattr(self, "feature_names_in_", None)
        data = NodeData(
            x=x,
            y=np.pad(np.where(labelled, labels, no_label), padding, constant_values=no_label),
            class_names=names,
            ids=np.arange(count).astype(str),
            edge_index=checked_edges(edge_index, count),
            groups=None if groups is None else np.pad(numbered_groups(groups, labelled), padding),
            feature_names=None if columns is None else columns.astype(str),
        )
        seed = check_random_state(self.random_state).randint(2**31)
        unequal = np.pad(weights, padding) if np.ptp(weights[labelled]) else None
        try:
            with _plain_torch(device):
                model = fit_on_all_labels(data, settings, self._metric, seed, device, self.validation_fraction, unequal)
        except NonFiniteError as error:
            raise ValueError(f"training diverged, as {error}; lower lr") from None
        model = model.with_section("fitted", {"given": len(y)})
        return self._adopt(model.with_section("estimator", {"classes": getattr(self, "classes_", None)}))

    def transform(self, X: Any) -> np.ndarray:
        """The rows' embedding, as tangent vectors at the origin: `dim` columns for each of `spaces`."""
        rows = self._rows(X)
        return self._model.embed(rows)

    def neighbors(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's k neighbours among the fitted rows, nearest first, and their weights. -1 pads."""
        rows = self._checked_rows(X)
        with _plain_torch():
            return self._model.predict(rows)[1:]

    @property
    def graph_(self) -> sparse.csr_array:
        """The learned graph of the fitted rows, which is searched anew on each use."""
        check_is_fitted(self)
        with _plain_torch():
            return self._model.graph()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file of plain arrays that `lgi predict` and `load_model` read."""
        check_is_fitted(self)
        self._model.save(Path(path))

    @classmethod
    def _of(cls, model: StoredModel) -> Self:
        """Make the fitted estimator of a saved model."""
        estimator, settings = cls(), model.settings.values()
        estimator.set_params(**{name: settings[name] for name in estimator.get_params().keys() & settings.keys()})
        estimator.n_features_in_ = model.features
        if "columns" in model.arrays:
            estimator.feature_names_in_ = model.arrays["columns"].astype(object)
        if len(model.arrays["classes"]):
            estimator.classes_ = model.arrays.get("estimator.classes", model.arrays["classes"])
        return estimator._adopt(model)

    def _adopt(self, model: StoredModel) -> Self:
        self._model, self.signature_ = model, model.signature
        if (fitted := model.fitted) is not None:
            self.transduction_ = self._decode(fitted.answers)
        if "validation.score" in model.arrays:
            self.validation_score_ = model.arrays["validation.score"].item()
        return self

    @property
    def _n_features_out(self) -> int:
        return self._model.tangent_dim

    def _encode(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The labels as `NodeData` holds them, and the names of the classes."""
        raise NotImplementedError

    def _weigh_classes(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Multiply each row's weight by that of its class."""
        return weights

    def _decode(self, answers: np.ndarray) -> np.ndarray:
        """The predictions that the model's probabilities or values stand for."""
        raise NotImplementedError

    def _answers(self, rows: Any, edge_index: Any) -> np.ndarray:
        edges = checked_edges(edge_index, len(self._model.arrays["ids"]) + rows.shape[0])
        with _plain_torch():
            answers = self._model.predict(rows, edges).probabilities
        if edges is None and (nodes := self._model.fitted) is not None and nodes.digests is not None:
            places = self._model.recognise(rows)
            answers[places >= 0] = nodes.answers[places[places >= 0]]
            if new := int((places < 0).sum()):
                message = (
                    f"The model was fitted with a graph, in which {new:,} of these rows are new and have no edge. "
                    "Give their edges as edge_index=, or an empty array [2, 0] if they have none."
                )
                warnings.warn(message, stacklevel=3)
        return answers

    def _checked_rows(self, X: Any) -> Any:
        """The checked rows, after a warning if they are unlike the training rows."""
        rows = self._rows(X)
        if how := self._model.other_scale(rows):
            message = f"These rows seem to be on another scale than the training data: {how}. Distrust their answers."
            warnings.warn(message, stacklevel=3)
        elif len(far := np.flatnonzero(self._model.far_columns(rows) >= 0)):
            message = f"{len(far):,} rows lie far outside the training data, as row {far[0]} does; distrust them."
            warnings.warn(message, stacklevel=3)
        return rows

    def _rows(self, X: Any) -> Any:
        """Check rows for the fitted model. That of a study takes its tables as they are, and arrays by place."""
        check_is_fitted(self)
        model = self._model
        if "reading" not in model.arrays:
            return self._matrix(X)
        if isinstance(X, pd.DataFrame):
            X = rows_of_frame(X, model.feature_names, model.how_read)
        rows = checked_matrix(check_array(X, **_INPUT), "X")
        if rows.shape[1] != model.features:
            raise ValueError(f"X has {rows.shape[1]} features, but the model has {model.features}")
        return rows

    def _matrix(self, X: Any) -> Any:
        names = list(getattr(self, "feature_names_in_", []))
        if names and set(getattr(X, "columns", [])) == set(names):
            X = X[names]
        return checked_matrix(validate_data(self, X, reset=False, **_INPUT), "X")

    def _settings(self) -> LGISettings:
        plain = {key: value.item() if isinstance(value, np.generic) else value for key, value in vars(self).items()}
        given = {key: plain[key] for key in self.get_params().keys() & LGI.declared.keys()}
        validate_settings(given)
        check_signature(self.spaces)
        if not 0 < self.validation_fraction < 1:
            raise ValueError(f"validation_fraction must lie between 0 and 1; got {self.validation_fraction}")
        return LGISettings(**_RECIPE | given, features="standardize", symmetrize=True)


class LGIClassifier(ClassifierMixin, _LGIEstimator):
    """Classifies a row by its own features, and by its neighbours in a learned graph of the training rows.

    Columns are standardised, and a missing value gets its column's mean. A sparse matrix stays sparse unless it is
    well filled, and a dense bag of words is made sparse. The columns of a DataFrame may come in any order.

    Args:
        k, spaces, dim, width, dropout, epochs, patience, lr, weight_decay: As in docs/settings.md.
        validation_fraction: The share of the labelled rows that picks the epochs and calibrates the model. Where that
            is under 150 rows, up to five folds do so together. The model is then fitted again on all labels.
        random_state: Seeds those splits, the weights and the draws.
        device: Where the networks train, such as "cuda". Diffusion and prediction run on the CPU.
        class_weight: "balanced", or a dict with the weight of each class. It multiplies `sample_weight`, and so each
            class's odds.

    Attributes:
        classes_: The labels, in the order of `predict_proba`.
        graph_: The learned graph of the fitted rows, as a SciPy matrix. Row i has the weights of its k neighbours.
        signature_: The spaces that the model still uses, such as "EH". They are nearly always those that it started
            from, and say nothing about the data. For the data's geometry, call `lgi.compare_geometries`.
        transduction_: The prediction for each fitted row, with its edges, in the order of `X` and then `unlabelled`.
        validation_score_: The weighted accuracy on the held-out rows, before the fit on all labels.
    """

    _metric = "accuracy"
    class_weight: str | dict[Any, float] | None = None  # A pickled estimator may lack it.

    def __init__(
        self,
        *,
        k: int = _RECIPE["k"],
        spaces: str = LGISettings.spaces,
        dim: int = LGISettings.dim,
        width: int = _RECIPE["width"],
        dropout: float = _RECIPE["dropout"],
        epochs: int = _RECIPE["epochs"],
        patience: int | None = _RECIPE["patience"],
        lr: float = LGISettings.lr,
        weight_decay: float = _RECIPE["weight_decay"],
        validation_fraction: float = 0.1,
        random_state: int | np.random.RandomState | None = None,
        device: str = "cpu",
        class_weight: str | dict[Any, float] | None = None,
    ) -> None:
        super().__init__(
            k=k,
            spaces=spaces,
            dim=dim,
            width=width,
            dropout=dropout,
            epochs=epochs,
            patience=patience,
            lr=lr,
            weight_decay=weight_decay,
            validation_fraction=validation_fraction,
            random_state=random_state,
            device=device,
        )
        self.class_weight = class_weight

    def predict(self, X: Any, edge_index: Any = None) -> np.ndarray:
        """Predict each row's class.

        `edge_index` joins the rows to an input graph, and numbers them after the fitted rows.

        Without it, a row that equals exactly one fitted row keeps that row's edges, and so does each row if all of `X`,
        all of `unlabelled` or all rows without a label are given again. Any other row is new, and has no edge.
        """
        return self._decode(self._answers(self._checked_rows(X), edge_index))

    def predict_proba(self, X: Any, edge_index: Any = None) -> np.ndarray:
        return self._answers(self._checked_rows(X), edge_index)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on the rows that have a label."""
        return super().score(X, *scored_labels(y, sample_weight))

    def _decode(self, answers: np.ndarray) -> np.ndarray:
        return self.classes_[answers.argmax(axis=1)]

    def _encode(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has one class only; at least two are needed")
        if -1 in (classes := self.classes_.tolist()) and classes != [-1, 1]:
            message = "The label -1 is taken as a class. Give a row that has no label None or NaN."
            warnings.warn(message, stacklevel=3)
        return labels, self.classes_.astype(str)

    def _weigh_classes(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        given, classes = self.class_weight, self.classes_.tolist()
        if given is None:
            return weights
        if given == "balanced":
            totals = np.bincount(labels, weights)
            return weights / np.where(totals > 0, totals, 1)[labels]
        if not isinstance(given, dict):
            raise ValueError(f"class_weight must be None, 'balanced' or a dict; got {given!r}")
        # A fold may lack a class, but a name that is no class beside a class without a name is a mistake.
        if (others := [name for name in given if name not in classes]) and not given.keys() >= set(classes):
            raise ValueError(f"class_weight names {others[0]!r}, but the classes are {classes}")
        factors = np.array([given.get(name, 1) for name in classes], dtype=np.float64)
        if not (np.isfinite(factors) & (factors >= 0)).all():
            raise ValueError(f"class_weight must be finite and not negative; got {given}")
        return weights * factors[labels]


class LGIRegressor(RegressorMixin, _LGIEstimator):
    """Predicts one value for each row.

    It has the arguments and attributes of `LGIClassifier` that are not about classes. `validation_score_` is an R².
    """

    _metric = "r2"

    def predict(self, X: Any, edge_index: Any = None) -> np.ndarray:
        """Predict each row's value. `edge_index` is as for `LGIClassifier.predict`."""
        return self._decode(self._answers(self._checked_rows(X), edge_index))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The R² on the rows that have a label."""
        return super().score(X, *scored_labels(y, sample_weight))

    def _decode(self, answers: np.ndarray) -> np.ndarray:
        return answers[:, 0].copy()

    def _encode(self, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = y.astype(np.float64)
        if not np.isfinite(values).all():
            raise ValueError("y has an infinite value")
        return values, np.array([], dtype=str)


@contextmanager
def _plain_torch(device: torch.device | None = None) -> Iterator[None]:
    """Suspend the caller's modes of torch, which would change the numbers or stop the training."""
    dtype, kind = torch.get_default_dtype(), "cpu" if device is None else device.type
    torch.set_default_dtype(torch.float32)
    try:
        with torch.inference_mode(False), torch.enable_grad(), torch.autocast(kind, enabled=False):
            yield
    finally:
        torch.set_default_dtype(dtype)
