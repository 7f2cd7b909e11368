"""New rows are read as the training rows were, and a file on another scale is flagged."""

import warnings

import numpy as np
import pandas as pd
import pytest
from graphs import run
from predicting import predict_file
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from user_files import read_entry

from lgi import LGIClassifier
from lgi.methods.lgi.inference.value_ranges import ValueRanges

INCOMES = np.random.default_rng(0).permutation(np.arange(1000, 7000, 75))
PEOPLE = pd.DataFrame({"id": np.arange(80), "income": INCOMES, "kind": np.where(INCOMES > 4000, "high", "low")})


def train(folder, **entry):
    data = read_entry(folder, label="kind", **entry)
    run(data, "LGI", epochs=5, features="standardize", k=3).learner.stored_model().save(folder / "model.npz")
    return folder / "model.npz"


def predict_text(model, text, *arguments, encoding="utf-8"):
    model.with_name("new.tsv").write_text(text, encoding=encoding)
    return predict_file(model, model.with_name("new.tsv"), *arguments)


@pytest.mark.parametrize(("cents", "entry"), [("", {"decimal": ","}), (",50", {})], ids=["given", "found"])
def test_the_decimal_mark_of_training_settles_a_doubtful_number(tmp_path, cents, entry):
    written = [f"{value:,}".replace(",", ".") + cents for value in INCOMES]
    PEOPLE.assign(income=written).to_csv(tmp_path / "t.tsv", sep="\t", index=False)
    model = train(tmp_path, nodes="t.tsv", **entry)
    found = predict_text(model, "id\tincome\na\t5.600\nb\t1.900\n")
    assert (list(found["prediction"]), found["warning"].any()) == (["high", "low"], False)
    # A file that shows another mark is read with its own, and the option decides over both.
    assert list(predict_text(model, "id\tincome\na\t5600.25\nb\t1900.5\n")["prediction"]) == ["high", "low"]
    assert list(predict_text(model, "id\tincome\na\t5.600\n", "--decimal", ".")["prediction"]) == ["low"]


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le"])
def test_new_rows_may_have_the_encoding_of_training_or_utf8(tmp_path, encoding):
    towns = PEOPLE.assign(town=np.where(INCOMES > 4000, "Москва", "Тверь"), income=np.arange(80) % 7)
    towns.to_csv(tmp_path / "t.csv", index=False, encoding=encoding)
    model = train(tmp_path, nodes="t.csv", encoding=encoding, categorical="town")
    for each in (encoding, "utf-8"):
        found = predict_text(model, "income\ttown\n3\tМосква\n3\tТверь\n", encoding=each)
        assert list(found["prediction"]) == ["high", "low"]


def test_a_workbook_is_read_from_the_sheet_of_training_if_it_has_one(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        PEOPLE.assign(income=8000 - INCOMES).to_excel(book, sheet_name="Draft", index=False)
        PEOPLE.to_excel(book, sheet_name="Final", index=False)
    PEOPLE.to_excel(tmp_path / "other.xlsx", index=False)
    model = train(tmp_path, nodes="t.xlsx", sheet="Final")
    for name in ("t.xlsx", "other.xlsx"):
        assert (predict_file(model, tmp_path / name)["prediction"] == PEOPLE["kind"]).mean() > 0.9


def test_an_edge_list_has_the_ends_of_training_if_it_has_those_columns(tmp_path):
    PEOPLE.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "e.csv").write_text("cited,citing\n" + "".join(f"{at},{(at + 1) % 80}\n" for at in range(80)))
    model = train(tmp_path, nodes="t.csv", edges="e.csv", source="citing", target="cited")

    def with_edges(text):
        (tmp_path / "links.csv").write_text(text)
        return predict_text(model, "id\tincome\na\t4000\n", "--edges", tmp_path / "links.csv")["p(high)"].item()

    assert with_edges("cited,citing\na,3\n") == with_edges("source,target\n3,a\n") != with_edges("source,target\na,3\n")


@pytest.mark.parametrize("entry", [{}, {"ignore": ["pos"]}])
def test_positions_count_exactly_if_they_did_in_training(tmp_path, entry):
    x, pos = np.random.default_rng(0).normal(size=(2, 80, 2))
    y = (x if entry else pos)[:, 0] > 0
    np.savez(tmp_path / "t.npz", x=x, pos=pos, kind=y)
    found = predict_file(train(tmp_path, nodes="t.npz", **entry), tmp_path / "t.npz")
    assert (found["prediction"] == y).mean() > 0.85


def log_normalised_cells(count, generator, means):
    y = np.arange(count) % 3
    counts = generator.poisson(means[y] * generator.lognormal(0, 0.4, (count, 1)))
    return np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True)), y, counts


def test_the_estimator_warns_of_cells_that_were_normalised_otherwise():
    generator = np.random.default_rng(2)
    means = generator.gamma(0.6, 1, 200) * np.exp(generator.normal(0, 0.45, (3, 200)))
    (x, y, _), (new, _, counts) = (log_normalised_cells(count, generator, means) for count in (240, 150))
    model = LGIClassifier(epochs=2, random_state=0).fit(x, y)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*another scale")
        model.predict(new)
    for rows in ((new - new.mean(axis=0)) / (new.std(axis=0) + 1e-9), counts):
        with pytest.warns(UserWarning, match="on another scale than the training data"):
            model.predict(rows)


def test_the_command_marks_every_row_of_a_file_in_another_unit(tmp_path, capsys):
    PEOPLE.to_csv(tmp_path / "t.csv", index=False)
    found = predict_text(train(tmp_path, nodes="t.csv"), "id\tincome\na\t5.6\nb\t1.9\nc\t3.2\nd\t6.1\n")
    assert found["warning"].str.contains("another scale").all()
    assert "column 'income' runs from 1.9 to 6.1, and in training from 1000 to 6925" in capsys.readouterr().out


def mismatch(training, new):
    return ValueRanges.of(training).mismatch(new, [str(at) for at in range(training.shape[1])])


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer, load_digits])
def test_no_subset_of_honest_rows_is_flagged_and_each_rescaling_is(load):
    x, y = load(return_X_y=True)
    for seed in range(5):
        training, new = np.array_split(np.random.default_rng(seed).permutation(len(y)), 2)
        largest = new[x[new, 2].argsort()[-20:]]
        for rows in (new, new[:1], new[:5], largest, *(new[y[new] == each] for each in np.unique(y))):
            assert mismatch(x[training], x[rows]) is None
    rows = x[new]
    for scaled in (rows / 100, rows * 10, np.log1p(rows), (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-9)):
        assert mismatch(x[training], scaled)


def test_later_years_gaps_constants_and_few_training_rows_are_no_other_scale():
    generator = np.random.default_rng(0)
    training = np.column_stack([generator.integers(2015, 2024, 200), np.ones(200), generator.normal(size=200)])
    assert mismatch(training, np.tile([2025, 7, np.nan], (50, 1))) is None
    assert mismatch(generator.normal(size=(8, 5000)), generator.normal(size=(300, 5000))) is None


def test_sparse_frequencies_are_flagged_where_training_had_counts():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(0.02, (300, 1000)))
    assert mismatch(counts[:200], counts[200:]) is None
    assert mismatch(counts[:200], counts[200:] / 20) == "their values are smaller throughout"
