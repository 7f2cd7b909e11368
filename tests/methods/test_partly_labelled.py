"""Rows without a label: they keep their place, and get one answer however it is asked for."""

import warnings

import numpy as np
import pandas as pd
import pytest
from graphs import communities
from predicting import predict_file
from sklearn.datasets import make_blobs
from sklearn.metrics import accuracy_score, r2_score

from lgi import LGIClassifier, LGIRegressor, load_model
from lgi.methods.lgi import plan
from lgi.methods.lgi.members import adaptive_graph

X, KINDS = make_blobs(150, 5, centers=3, cluster_std=2.5, random_state=0)
NAMES, IS_KNOWN = np.array(["bone", "nerve", "skin"]), np.arange(150) % 7 == 3


def fit(y, kind=LGIClassifier, x=X, **more):
    return kind(epochs=3, random_state=0).fit(x, y, **more)


def with_gaps(labels, gap):
    return [label if known else gap for label, known in zip(labels.tolist(), IS_KNOWN, strict=True)]


@pytest.fixture(scope="module")
def model():
    return fit(with_gaps(NAMES[KINDS], None))


def test_every_output_keeps_the_order_of_the_rows(model):
    assert list(model.classes_) == list(NAMES)
    assert (model.transduction_ == NAMES[KINDS]).mean() > 0.9
    np.testing.assert_array_equal(model.predict(X), model.transduction_)
    rows, neighbors = model.graph_.nonzero()
    assert (KINDS[rows] == KINDS[neighbors]).mean() > 0.85
    assert list(model.neighbors(X)[0][:, 0]) == list(range(150))


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (with_gaps(NAMES[KINDS], np.nan), NAMES),
        (np.array(with_gaps(NAMES[KINDS], pd.NA)), NAMES),
        (pd.Series(with_gaps(NAMES[KINDS], None)), NAMES),
        (pd.Series(with_gaps(NAMES[KINDS], None), range(150, 0, -1), "category"), NAMES),
        (pd.Categorical(with_gaps(NAMES[KINDS], None)), NAMES),
        (np.where(IS_KNOWN, KINDS, np.nan), np.arange(3.0)),
        (with_gaps(KINDS, None), np.arange(3)),
        (pd.Series(with_gaps(KINDS, None), dtype="Int64"), np.arange(3)),
    ],
)
def test_each_form_of_a_missing_label_gives_the_same_model(model, y, classes):
    other = fit(y)
    assert (other.classes_.tolist(), other.classes_.dtype.kind) == (classes.tolist(), classes.dtype.kind)
    np.testing.assert_array_equal(other.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("kind", [LGIClassifier, LGIRegressor])
def test_missing_labels_at_the_end_are_the_same_as_unlabelled_rows(kind):
    groups = [*range(40), *[None] * 110]
    in_place = fit([*KINDS[:40], *[None] * 110], kind, groups=groups)
    apart = fit(KINDS[:40], kind, X[:40], unlabelled=X[40:], groups=groups[:40])
    np.testing.assert_array_equal(in_place.transduction_, apart.transduction_)
    np.testing.assert_array_equal(in_place.transform(X), apart.transform(X))


@pytest.mark.parametrize(("kind", "metric"), [(LGIClassifier, accuracy_score), (LGIRegressor, r2_score)])
def test_a_score_counts_the_labelled_rows(kind, metric):
    model, weights = fit(with_gaps(KINDS, None), kind), np.arange(150)
    y = np.where(np.arange(150) % 4, KINDS, (KINDS + 1) % 3)
    expected = metric(y[IS_KNOWN], model.predict(X[IS_KNOWN]), sample_weight=weights[IS_KNOWN])
    assert model.score(X, with_gaps(y, None), weights) == pytest.approx(expected)


def test_some_label_is_needed():
    with pytest.raises(ValueError, match="every label in y is missing"):
        fit([None] * 150)


@pytest.mark.parametrize("has_graph", [False, True])
def test_the_estimator_its_file_and_lgi_predict_give_the_fitted_rows_one_answer(has_graph, tmp_path):
    data = communities(50, noise=4)
    x = data.x.astype(float).round(3)
    x[:20] = x[0]
    edges = data.edge_index if has_graph else None
    model = fit(with_gaps(data.y, None), x=x, edge_index=edges)
    model.save(tmp_path / "model.npz")
    loaded = load_model(str(tmp_path / "model.npz"))
    for name in ("transduction_", "classes_", "signature_", "validation_score_", "n_features_in_", "epochs"):
        np.testing.assert_array_equal(getattr(loaded, name), getattr(model, name), strict=True)
    assert (loaded.graph_ != model.graph_).nnz == 0
    for rows in (slice(None), ~IS_KNOWN, slice(30, 33)):
        pd.DataFrame(x[rows]).to_csv(tmp_path / "rows.csv", index=False)
        table = predict_file(tmp_path / "model.npz", tmp_path / "rows.csv")
        with warnings.catch_warnings(action="error"):
            np.testing.assert_allclose(table.filter(regex=r"^p\("), loaded.predict_proba(x[rows]), atol=1e-4)
        assert list(table["prediction"]) == list(model.transduction_[rows])


def test_the_same_features_in_another_graph_are_new_rows(tmp_path):
    data = communities(noise=4)
    model = fit(np.where(np.arange(120) % 3, np.nan, data.y), x=data.x, edge_index=data.edge_index)
    model.save(tmp_path / "model.npz")

    def answers(edges):
        np.savez(tmp_path / "rows.npz", x=data.x, edge_index=edges)
        return predict_file(tmp_path / "model.npz", tmp_path / "rows.npz").filter(regex=r"^p\(")

    np.testing.assert_allclose(answers(data.edge_index), model.predict_proba(data.x), atol=1e-4)
    other = (data.edge_index + 20) % 120
    np.testing.assert_allclose(answers(other), model.predict_proba(data.x, other + 120), atol=1e-4)


@pytest.mark.parametrize("has_graph", [False, True])
def test_training_searches_few_rows_at_a_time_and_the_graph_is_of_all_rows(has_graph, monkeypatch):
    searched, draw = [], adaptive_graph.AdaptiveGraph.draw

    def counted(self, z, bank=None, groups=None):
        if self.training:
            searched.append((len(z), len(z) if groups is None else groups.bincount().max().item()))
        return draw(self, z, bank, groups)

    monkeypatch.setattr(plan, "_FINAL_BLOCK_NODES", 50)
    monkeypatch.setattr(adaptive_graph.AdaptiveGraph, "draw", counted)
    model = fit(with_gaps(KINDS, None), edge_index=np.argsort(KINDS).reshape(-1, 2).T if has_graph else None)
    assert set(searched) == {(150 if has_graph else 50, 50)}
    nearest = np.sort(model.neighbors(X)[0][:, 1:])
    assert all(set(row) < set(found) for row, found in zip(nearest, model.graph_.indices.reshape(150, -1), strict=True))
    assert (model.transduction_ == KINDS).mean() > 0.9
