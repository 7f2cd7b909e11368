"""Percentages, money, brackets and words for a missing value, as spreadsheets and statistics programs write them."""

import numpy as np
import pytest
from user_files import noise, read_entry, read_text

from lgi.data.readers.tables import table as tables
from lgi.errors import InputError
from lgi.methods.lgi.inference.new_rows import read_new_rows

NAN = np.nan
DIALECTS = [{}, {"sep": ";", "decimal": ","}]


def read_column(folder, cells, dialect=None, **entry):
    table = noise(60).assign(amount=np.resize(cells, 60))
    return read_text(folder, table.to_csv(index=False, **dialect or {}), **entry)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["12.5%", "-3 %", "(4.0%)", "0", ""], [0.125, -0.03, -0.04, 0, NAN]),
        (["12,5\u202f%", "100%"], [0.125, 1]),
        (["$1,200", "$950", "-$5", "$-6", "7"], [1200, 950, -5, -6, 7]),
        (["($1,200.50)", " $ (3.10)", " $-   ", "$.50"], [-1200.5, -3.1, 0, 0.5]),
        (["3,50 €", "1.234,00\xa0€", "−1 200,5 €", "n/a"], [3.5, 1234, -1200.5, NAN]),
        (["1.200 €", "950 €"], [1200, 950]),
        (["R$ 3,50", "R$ 1.200"], [3.5, 1200]),
        (["₹12,34,567", "₹5"], [1234567, 5]),
        (["(3)", "4", ".", "unknown", "—"], [-3, 4, NAN, NAN, NAN]),
    ],
)
def test_a_formatted_column_gives_its_values_whatever_the_others_have(tmp_path, cells, values, dialect):
    data = read_column(tmp_path, cells, dialect)
    np.testing.assert_allclose(data.x[: len(cells), 3], values, rtol=1e-6)
    np.testing.assert_allclose(data.x[:, :3], noise(60).iloc[:, :3], rtol=1e-6)


@pytest.mark.parametrize(
    ("cells", "dialect", "entry", "value"),
    [
        (["$3.459"], DIALECTS[0], {}, 3.459),
        (["1,459 €"], DIALECTS[1], {}, 1.459),
        (["1.459 €"], DIALECTS[0], {}, 1459),
        (["1.459 €"], DIALECTS[0], {"decimal": "."}, 1.459),
        (["1,250%"], DIALECTS[0], {}, 12.5),
        (["1,250%"], DIALECTS[1], {}, 0.0125),
    ],
)
def test_three_digits_behind_a_mark_are_read_with_a_note(tmp_path, cells, dialect, entry, value):
    data = read_column(tmp_path, cells, dialect, **entry)
    assert data.x[0, 3] == pytest.approx(value)
    assert f"{cells[0]!r} is read as {value}." in " ".join(data.notes)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["5%", "0.5"], "lacks the unit of '5%'"),
        (["$5", "5 €"], r"lacks the unit of '\$5'"),
        (["$1.50", "$1,50"], "has another decimal mark"),
        (["30", "<25"], "is a bound"),
        *(
            (["$1", cell], "is not a number")
            for cell in ["$", "$5%", "($5", "-$-5", "(-5)", "$5k", "5% or so", "$1.2.3"]
        ),
    ],
)
def test_a_cell_that_cannot_be_read_is_named(tmp_path, cells, cause):
    with pytest.raises(InputError, match=f"line 3, column 'amount': '.*' {cause}"):
        read_column(tmp_path, cells)


def test_random_amounts_read_back_equal(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_CELLS_PER_BLOCK", 50)
    for seed in range(20):
        chance = np.random.default_rng(seed)
        values = (chance.normal(size=60) * 10.0 ** chance.integers(7, size=60)).round(2)
        form = chance.choice(["${}", "{} €", "£ {}", "{}%"])
        marks = str.maketrans(",.", chance.choice([",.", ".,", " ,", "'."]))
        cells = [form.format(f"{abs(value):,.2f}".translate(marks)) for value in values]
        negative = chance.choice(["-{}", "({})"])
        cells = [negative.format(cell) if value < 0 else cell for cell, value in zip(cells, values, strict=True)]
        found = read_column(tmp_path, cells, DIALECTS[seed % 2]).x[:, 3]
        np.testing.assert_allclose(found, values / (100 if "%" in form else 1), rtol=1e-6)


def test_a_percentage_is_the_same_in_a_workbook_and_in_its_export(tmp_path):
    noise(60).assign(amount=[0.125, 0.5] * 30).to_excel(tmp_path / "t.xlsx", index=False)
    typed = read_entry(tmp_path, nodes="t.xlsx", label="kind")
    assert read_column(tmp_path, ["12.5%", "50.0%"]).content_hash() == typed.content_hash()


def test_a_target_may_be_money_and_is_never_taken_for_classes(tmp_path):
    prices = np.random.default_rng(0).permutation(np.arange(30) * 50 + 500)
    cells, entry = [f"{price:,} €".replace(",", ".") for price in prices], {"label": "amount", "ignore": "kind"}
    assert read_column(tmp_path, cells, task="regression", **entry).y[:30].tolist() == prices.tolist()
    with pytest.raises(InputError, match="look measured"):
        read_column(tmp_path, cells, **entry)


def test_new_rows_have_the_mark_that_their_column_had_in_training(tmp_path):
    data = read_column(tmp_path, ["3,50 €", "1.100,00 €"])
    (tmp_path / "new.csv").write_text("f0,f1,f2,Amount\n1.200,0,0,1.200 €\n", encoding="utf-8")
    rows = read_new_rows(tmp_path / "new.csv", data.feature_names.tolist(), data.how_read, {})
    assert rows.x.tolist() == [[1.2, 0, 0, 1200]]


def test_a_stop_as_a_label_is_asked_about(tmp_path):
    with pytest.raises(InputError, match=r"the label '\.' may be a class or may mean unlabelled"):
        read_column(tmp_path, ["0", "1", "."], label="amount", ignore="kind")
