"""A model that was fitted with an input graph, on rows that the graph does not hold."""

import warnings

import numpy as np
import pytest
from graphs import run
from scipy import sparse

from lgi import LGIClassifier, LGIRegressor
from lgi.data.prepared.nodes import NodeData

NO_EDGES = np.zeros((2, 0), dtype=int)


def questionnaire(count, generator):
    """Eight yes/no columns, so rows are often equal. The first tells the class three times in four."""
    y, x = generator.integers(0, 2, count), generator.integers(0, 2, (count, 8)).astype(np.float32)
    x[:, 0] = np.where(generator.random(count) < 0.75, y, 1 - y)
    return x, y


def edges_within_classes(y, generator):
    edges = generator.integers(0, len(y), (2, 20 * len(y)))
    return edges[:, y[edges[0]] == y[edges[1]]]


@pytest.fixture(scope="module")
def fitted():
    generator = np.random.default_rng(0)
    (x, y), new = questionnaire(1000, generator), questionnaire(4000, generator)
    edges = edges_within_classes(y, generator)
    return LGIClassifier(epochs=15, random_state=0).fit(x[:900], y[:900], x[900:], edges), (x, y, edges), new


def assert_as_good_and_as_sure_as_the_features_allow(probabilities, truth):
    assert (probabilities.argmax(axis=1) == truth).mean() == pytest.approx(0.75, abs=0.02)
    assert probabilities.max(axis=1).mean() == pytest.approx(0.75, abs=0.07)


def test_new_rows_get_their_own_calibrated_answers_and_a_warning(fitted):
    model, _, (new, truth) = fitted
    with pytest.warns(UserWarning, match="of these rows are new and have no edge"):
        assert_as_good_and_as_sure_as_the_features_allow(model.predict_proba(new), truth)
    with warnings.catch_warnings(action="error"):
        assert_as_good_and_as_sure_as_the_features_allow(model.predict_proba(new, NO_EDGES), truth)


def test_the_model_that_a_run_saves_is_calibrated_for_them_too(fitted):
    _, (x, y, edges), (new, truth) = fitted
    data = NodeData(x=x, y=y, class_names=np.array(["a", "b"]), edge_index=edges)
    model = run(data, "LGI", epochs=15, symmetrize=True).learner.stored_model()
    assert_as_good_and_as_sure_as_the_features_allow(model.predict(new).probabilities, truth)


def test_each_new_row_is_answered_by_whether_it_has_an_edge_itself(fitted):
    model, (_, y, _), (new, _) = fitted
    links = np.array([*([1000, node] for node in np.flatnonzero(y == 1)[:20]), [1001, 1001]]).T
    found = model.predict_proba(new[:3], links)
    assert found[0, 1] > 0.95
    np.testing.assert_allclose(found[1:], model.predict_proba(new[1:3], NO_EDGES), atol=1e-6)


def test_fitted_rows_keep_their_edges_as_a_whole_or_where_they_are_unique(fitted):
    model, (x, y, _), _ = fitted
    assert (model.transduction_ == y).mean() > 0.98
    _, places, counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
    is_unique = counts[places] == 1
    with warnings.catch_warnings(action="error"):
        for rows in (slice(900), slice(900, None), slice(None), is_unique):
            np.testing.assert_array_equal(model.predict(x[rows]), model.transduction_[rows])
    with pytest.warns(UserWarning, match="5 of these rows are new"):
        found = model.predict_proba(x[~is_unique][:5])
    np.testing.assert_array_equal(found, model.predict_proba(x[~is_unique][:5], NO_EDGES))


def test_values_without_edges_are_nearly_as_good_as_from_a_model_without_a_graph():
    generator = np.random.default_rng(0)
    y = generator.normal(size=2600)
    x = generator.normal(size=(2600, 3)) + y[:, None] * [1, 0, 0]  # The best R² is a half.
    order = y[:600].argsort()
    edges = np.hstack([[order[:-step], order[step:]] for step in range(1, 9)])
    model = LGIRegressor(epochs=15, random_state=0).fit(x[:600], y[:600], edge_index=edges)
    assert np.square(model.transduction_ - y[:600]).mean() < 0.3
    assert np.square(model.predict(x[600:], NO_EDGES) - y[600:]).mean() < 0.55


def test_documents_without_edges_are_answered_with_diffusion_which_the_fitted_ones_do_without():
    generator, y = np.random.default_rng(0), np.arange(400) % 2
    x = sparse.csr_array(generator.random((400, 300)) < 0.02 + 0.03 * (np.arange(300) % 2 == y[:, None]))
    edges = edges_within_classes(y[:200], generator)
    model, alone = (
        LGIClassifier(epochs=5, random_state=0).fit(x[:200], y[:200], edge_index=each) for each in (edges, None)
    )
    assert (model.predict(x[200:], NO_EDGES) == y[200:]).mean() > alone.score(x[200:], y[200:]) - 0.03
    assert model._model.arrays["mixture.names"].tolist() == ["scores"]
    assert "word counts" in model._model.arrays["edgeless_mixture.names"]
