"""A table whose indicators would take much memory stays sparse, and means what its dense form means."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from user_files import noise, read_frame

from lgi.data.description import describe
from lgi.data.prepared.matrices import dense
from lgi.data.readers.user import categories
from lgi.data.scaling.scaler import fit_scaler
from lgi.methods.controls.graphs import jaccard_similarity
from lgi.methods.geometry_finder.inputs import measure
from lgi.methods.lgi.inference.new_rows import read_new_rows

TRAIN = np.arange(0, 200, 2)


@pytest.fixture
def table():
    """With missing numbers, an empty category, a code of -9999 and a column that float32 would flatten."""
    chance = np.random.default_rng(0)
    frame = noise(200).assign(time=1.7e9 + chance.random(200), town=[f"t{at:02}" for at in chance.integers(0, 40, 200)])
    frame.loc[[2, 5, 199], "f0"], frame.loc[8, "f1"], frame.loc[3, "town"] = np.nan, -9999, ""
    return frame


@pytest.fixture
def forms(tmp_path, table, monkeypatch):
    """The table as it is read when it is small, and when it is large."""
    small = read_frame(tmp_path, table, categorical=["town"])
    monkeypatch.setattr(categories, "_MOST_DENSE_INDICATORS", 0)
    large = read_frame(tmp_path, table, categorical=["town"])
    assert (type(small.x), type(large.x)) == (np.ndarray, sparse.csr_array)
    return small, large


def test_a_large_table_is_read_described_and_scaled_without_its_dense_form(tmp_path):
    cells = np.random.default_rng(0).integers(0, 1000, (10_000, 3))
    frame = pd.DataFrame(cells, columns=list("abc")).assign(kind=noise(len(cells))["kind"])
    tracemalloc.start()
    try:
        data = read_frame(tmp_path, frame, categorical=list("abc"))
        describe(data)
        fit_scaler(data.x, "standardize", np.arange(8000), robust=True)(data.x)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < data.x.shape[0] * data.x.shape[1]  # This is a quarter of the dense matrix.
    named = data.feature_names[data.x.indices].reshape(-1, 3)
    assert named.tolist() == [[f"a={a}", f"b={b}", f"c={c}"] for a, b, c in cells]


def test_both_forms_have_the_values_of_pandas_dummies_and_one_description(forms, table):
    expected = pd.get_dummies(table.drop(columns="kind").replace({"town": {"": None}})).to_numpy(float)
    for data in forms:
        np.testing.assert_allclose(dense(data.x), expected, rtol=1e-15)
    small, large = (describe(data) | {"data_hashes": None} for data in forms)
    assert small == large
    assert (large["missing_values"], large["wild_columns"]) == (3, "'f1'")


def test_numbers_are_standardised_alike_and_sparse_indicators_stay_ones(forms):
    small, large = (fit_scaler(data.x, "standardize", TRAIN, robust=True)(data.x) for data in forms)
    np.testing.assert_allclose(large[:, :4].toarray(), small[:, :4], atol=1e-6)
    np.testing.assert_array_equal(large[:, 4:].toarray(), forms[0].x[:, 4:])


@pytest.mark.parametrize("trained_with_gaps", [True, False])
def test_unscaled_features_get_the_training_mean_for_a_missing_value(forms, table, trained_with_gaps):
    x, fitted = forms[1].x, TRAIN if trained_with_gaps else np.arange(10, 100)
    scaled = fit_scaler(x[fitted], "raw", np.arange(len(fitted)), robust=True)(x)
    np.testing.assert_allclose(scaled.toarray()[:, 0], table["f0"].fillna(table["f0"][fitted].mean()), rtol=1e-6)
    assert np.isnan(x.data).sum() == 3


def test_new_rows_may_be_sparse_too(forms, table, tmp_path):
    small, large = forms
    table.loc[200] = np.nan
    table.iloc[:, ::-1].to_csv(tmp_path / "new.csv")
    rows = read_new_rows(tmp_path / "new.csv", large.feature_names.tolist(), large.how_read, {})
    np.testing.assert_array_equal(rows.x[:200].toarray(), small.x)
    assert np.flatnonzero(rows.is_empty).tolist() == [200]


def test_a_missing_value_is_no_shared_feature(forms):
    edges = np.array([[2, 2, 0], [5, 1, 1]])
    np.testing.assert_array_equal(*(jaccard_similarity(data.x, edges) for data in forms))


def test_the_geometry_of_many_sparse_rows_with_gaps_takes_little_memory():
    x = sparse.random_array((20_000, 3000), density=1e-3, format="csr", rng=0)
    x.data[::1000] = np.nan
    tracemalloc.start()
    try:
        measured = measure(x, None, "auto", True, np.random.default_rng(0))
        distances = measured.distances.between(measured.count, 8)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * x.shape[0] * x.shape[1]  # This is the dense matrix.
    assert distances.shape == (measured.count, 8)
    assert (distances[8:] > 0).all()
