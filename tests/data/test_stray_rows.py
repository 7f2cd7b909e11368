"""Rows and values that are no observations are named, and honest ones that resemble them are read."""

import numpy as np
import pandas as pd
import pytest
from user_files import noise, read_frame, read_text

from lgi.errors import InputError

MEASURED = {"task": "regression"}


def prices(seed, count=200):
    return noise(count, seed=seed).assign(kind=lambda table: (50 + 8 * table["f0"] + table["f1"]).round(2))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("code", "rows"), [(-9999, 1), (9999, 3), (-99, 1), (-999, 60), (123456, 1)])
def test_a_code_among_the_targets_is_named_and_either_key_settles_it(tmp_path, seed, code, rows):
    table = prices(seed)
    table.loc[7 : 6 + rows, "kind"] = code
    with pytest.raises(InputError, match=rf"line 9: the target {code}.*unlabelled: \[{code}\].*measured: \[kind\]"):
        read_frame(tmp_path, table, **MEASURED)
    assert read_frame(tmp_path, table, unlabelled=code, **MEASURED).labelled.sum() == 200 - rows
    assert read_frame(tmp_path, table, measured="kind", **MEASURED).y[7] == code


@pytest.mark.parametrize("seed", range(10))
def test_targets_with_a_heavy_tail_or_an_honest_99_are_read(tmp_path, seed):
    generator = np.random.default_rng(seed)
    for y in (generator.lognormal(0, 2, 200), generator.integers(100, size=200), generator.poisson(0.3, 200)):
        np.testing.assert_allclose(read_frame(tmp_path, noise(200).assign(kind=y), **MEASURED).y, y, rtol=1e-6)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("row", [0, 80, 200])
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_row_of_totals_is_found_by_its_numbers(tmp_path, seed, row, task):
    table = prices(seed) if task == "regression" else noise(200, seed=seed)
    totals = table.sum(numeric_only=True).round(2).to_frame().T
    table = pd.concat([table[:row], totals, table[row:]]).fillna({"kind": "Summe"})
    with pytest.raises(InputError, match=f"line {row + 2} holds the sums of the other rows"):
        read_frame(tmp_path, table, task=task)


@pytest.mark.parametrize("units", ["kg,cm,s,", "%,-,m/s,-", "-,-,-,", ",-,,", "[mm],1,°C,class"])
def test_a_row_of_units_is_named(tmp_path, units):
    header, rows = noise().to_csv(index=False).split("\n", 1)
    with pytest.raises(InputError, match=r"line 2 .* a row of units"):
        read_text(tmp_path, f"{header}\n{units}\n{rows}")


def test_a_dense_bag_of_words_is_kept_as_its_sparse_copy_is(tmp_path):
    words = np.random.default_rng(0).random((60, 300)) < 0.03
    data = read_frame(tmp_path, pd.DataFrame(words.astype(int)).add_prefix("w").assign(kind=noise()["kind"]))
    np.testing.assert_array_equal(data.x.toarray(), words)
