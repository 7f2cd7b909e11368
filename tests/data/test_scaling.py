"""Robust scaling of users' features: outliers, constant columns, offsets, and sparse matrices."""

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.datasets import load_wine
from sklearn.preprocessing import StandardScaler

from lgi import LGIClassifier
from lgi.data.scaling.scaler import fit_scaler, scale_features

ROWS = np.arange(400)


def normal(seed=0):
    return np.random.default_rng(seed).normal(size=(400, 4)).astype(np.float32)


@pytest.mark.parametrize("outliers", [[-9999], [1e30], [999, -9999], [-9999] * 40])
def test_outliers_leave_their_column_its_spread_and_other_columns_untouched(outliers):
    x = normal()
    x[: len(outliers), 0] = outliers
    scaled = scale_features(x, "standardize", ROWS, robust=True)
    np.testing.assert_allclose(
        scaled[len(outliers) :, :1], StandardScaler().fit_transform(x[len(outliers) :, :1]), atol=1e-5
    )
    assert np.abs(scaled).max() < 10
    np.testing.assert_array_equal(scaled[:, 1:], scale_features(x, "standardize", ROWS)[:, 1:])


def test_moderate_tails_and_rare_values_are_only_standardised():
    generator = np.random.default_rng(0)
    x = np.c_[generator.lognormal(0, 0.8, (400, 20)), generator.poisson(0.02, (400, 20)), ROWS == 7].astype(np.float32)
    np.testing.assert_array_equal(*(scale_features(x, "standardize", ROWS, robust=each) for each in (True, False)))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    "stretch", [lambda z: np.exp(3 * z), lambda z: 50 - np.exp(4 * z), lambda z: np.sinh(3 * z), lambda z: 1e4 + 9**z]
)
@pytest.mark.parametrize("seed", range(3))
def test_a_heavy_tail_is_compressed_until_the_rows_lie_apart_again(form, stretch, seed):
    z = normal(seed)
    x = np.c_[stretch(z[:, 0].astype(float)), z[:, 1:]]
    scaled = sparse.csr_array(scale_features(form(x), "standardize", ROWS, robust=True)).toarray()
    assert abs(np.corrcoef(scaled[:, 0], z[:, 0])[0, 1]) > 0.97
    np.testing.assert_allclose(scaled[:, 1:], StandardScaler().fit_transform(z[:, 1:]), atol=1e-5)


def test_a_heavy_tail_stays_where_the_target_is_linear_in_it():
    z = normal()
    x = np.exp(2.5 * z)
    assert np.isnan(fit_scaler(x, "standardize", ROWS, robust=True, target=x[:, 0] + z[:, 1]).tails[0]).all()
    assert np.isfinite(fit_scaler(x, "standardize", ROWS, robust=True, target=z[:, 0]).tails[0]).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("value", [0, 0.1])
def test_a_column_that_was_constant_has_no_effect(form, value):
    x = normal()
    x[:, 0] = value
    other = x.copy()
    other[:, 0] = np.resize([0, 5000], 400)
    scaler = fit_scaler(form(x), "standardize", ROWS, robust=True)
    assert abs(scaler(form(x)) - scaler(form(other))).max() == 0


def test_a_sparse_matrix_stays_sparse_and_its_filled_columns_are_standardised():
    words = sparse.random_array((400, 100), density=0.05, rng=0, format="csr") != 0
    x = sparse.hstack([sparse.csr_array(normal() + 1000), words * 50], format="csr")
    scaled = scale_features(x, "standardize", ROWS, robust=True)
    assert (scaled.nnz, scaled.dtype) == (x.nnz, np.float32)
    np.testing.assert_allclose(scaled[:, :4].toarray(), StandardScaler().fit_transform(normal()), atol=1e-3)
    np.testing.assert_allclose(scaled[:, 4:].toarray(), words.toarray(), atol=1e-5)


def fitted(x, y):
    return LGIClassifier(epochs=3, random_state=0).fit(x, y)


def test_the_estimator_answers_alike_for_sparse_input_and_under_an_offset():
    x, y = load_wine(return_X_y=True)
    expected = fitted(x, y).predict_proba(x)
    np.testing.assert_array_equal(fitted(sparse.csr_array(x), y).predict_proba(sparse.csr_array(x)), expected)
    np.testing.assert_allclose(fitted(x + 1e9, y).predict_proba(x + 1e9), expected, atol=0.01)


def test_the_estimator_ignores_a_column_that_was_empty_and_warns_of_doubtful_input():
    x, y = np.c_[normal(), np.full(400, np.nan)], ROWS % 3 - 1
    with pytest.warns(UserWarning, match="The label -1 is taken as a class"):
        model = fitted(x, y)
    np.testing.assert_array_equal(model.predict_proba(np.nan_to_num(x, nan=1e4)), model.predict_proba(x))
    with pytest.warns(UserWarning, match="1 rows lie far outside the training data, as row 1 does"):
        assert np.isfinite(model.predict_proba([[0, 0, 0, 0, 0], [3e38, 0, 0, 0, 0]])).all()


def test_standardising_sparsely_keeps_zeros_and_binary_columns_and_forgets_the_scale():
    generator = np.random.default_rng(0)
    x = (generator.random((200, 3)) < 0.2) * generator.lognormal(size=(200, 3))
    x[:, 0] = x[:, 0] > 0
    tiny = sparse.csr_array(x * [1, 0.01, 1000])
    scaled = scale_features(tiny, "standardize_sparsely", np.arange(100))
    assert scaled.nnz == tiny.nnz
    np.testing.assert_allclose(scaled.toarray(), x / [stats.gmean(own[own > 0]) for own in x.T], rtol=1e-5)
