"""`lgi init` writes a study that loads, and whose data can be read."""

import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from user_files import noise, visits_of_people, walks

from lgi.cli.main import main
from lgi.data.readers.user.nodes import read_nodes
from lgi.pipeline.study.plan import load_study


@pytest.fixture
def init(tmp_path, monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["lgi", "init", *arguments])
        main()
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return call


@pytest.fixture
def visits():
    rows, chance = np.arange(120), np.random.default_rng(0)
    return pd.DataFrame(
        {
            "sample": [f"s{row}" for row in rows],
            "Patient ID": rows // 3,
            "age": chance.normal(60, 9, 120).round(1),
            "site: #1": chance.choice(["north", "south"], 120),
            "notes": [f"seen on day {row}" for row in rows],
            "null": np.where(rows % 8, "well", "sick"),
        }
    )


def read_back(path):
    (dataset,) = load_study(path).datasets.values()
    return dataset.options, read_nodes(dataset, path)


@pytest.mark.parametrize("saving", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t", "encoding": "utf-8-sig"}])
def test_each_column_gets_its_role(init, visits, tmp_path, saving):
    visits.to_csv("My visits.csv", index=False, **saving)
    said = init("My visits.csv")
    assert "lgi run my-visits.yaml" in said
    assert "Warning" not in said
    options, data = read_back(tmp_path / "my-visits.yaml")
    assert options == {
        "label": "null",
        "metric": "balanced_accuracy",
        "id": "sample",
        "group": "Patient ID",
        "categorical": ["site: #1"],
        "ignore": ["notes"],
    }
    np.testing.assert_allclose(data.x[:, 0], visits["age"], rtol=1e-6)


def test_a_measured_label_is_a_regression_and_the_study_may_lie_elsewhere(init, visits, tmp_path):
    visits.to_csv("data.csv")
    init("data.csv", "--label", "AGE", "-o", "studies/ages.yaml")
    options, data = read_back(tmp_path / "studies/ages.yaml")
    assert (options["label"], options["task"]) == ("age", "regression")
    np.testing.assert_allclose(data.y, visits["age"], rtol=1e-6)


@pytest.mark.parametrize("name", ["data", "cora", "laptop"])
def test_the_study_takes_no_name_that_is_in_use(init, visits, tmp_path, name):
    visits.to_csv(f"{name}.csv", index=False)
    init(f"{name}.csv")
    assert list(load_study(tmp_path / f"my-{name}.yaml").datasets) == [f"my-{name}"]


def test_arrays_need_only_their_label(init, tmp_path):
    np.savez("rows.npz", x=np.random.default_rng(0).normal(size=(40, 3)), y=np.arange(40) % 2)
    init("rows.npz")
    assert read_back(tmp_path / "rows.yaml")[0] == {"label": "y"}


@pytest.mark.parametrize(
    ("make", "settled"),
    [
        (lambda: visits_of_people(0), {"group": "ref"}),
        (lambda: visits_of_people(0).assign(ref=lambda table: "R" + table["ref"].astype(str)), {"group": "ref"}),
        (lambda: walks(0), {"blocks": True, "ignore": ["day"]}),
        (lambda: noise(200).sort_values("kind").assign(row=range(200)), {"ignore": ["row"]}),
    ],
)
def test_a_leak_is_found_in_the_data_and_settled_the_safe_way(init, tmp_path, make, settled):
    make().to_csv("table.csv", index=False)
    assert f"The study has {next(iter(settled))}: " in init("table.csv")
    assert read_back(tmp_path / "table.yaml")[0] == {"label": "kind"} | settled


def test_the_baselines_are_tuned_and_share_a_table_with_the_learned_graphs(init, visits, tmp_path):
    visits.to_csv("visits.csv", index=False)
    init("visits.csv")
    table = load_study(tmp_path / "visits.yaml").report_items[0]
    labels = Counter(cell.label for experiment in table.experiments for cell in experiment.cells)
    assert labels == {"GCN-dDGM*-EHS": 1, "LGI": 1, "MLP, tuned": 4, "GCN-kNN, tuned": 4}


def test_a_word_among_numbers_is_named_and_no_file_is_overwritten(init, visits, tmp_path, capsys):
    visits.astype({"age": object}).assign(age=["sixty", *visits["age"][1:]]).to_csv("visits.csv", index=False)
    assert "line 2, column 'age': 'sixty' is not a number" in init("visits.csv")
    (tmp_path / "visits.yaml").write_text("mine")
    with pytest.raises(SystemExit):
        init("visits.csv")
    assert "visits.yaml exists" in capsys.readouterr().err
    assert (tmp_path / "visits.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("form", "gap", "factor"),
    [
        ("{}%", "", 0.01),
        ("${},000", "", 1000),
        ("{},00 €", "", 1),
        ("({}.0)", "", -1),
        ("{}", ".", 1),
        ("{}", "unknown", 1),
    ],
)
def test_formatted_numbers_are_features(init, tmp_path, form, gap, factor):
    values = np.random.default_rng(0).integers(10, 40, 120) * np.resize([1, 1, np.nan], 120)
    cells = [gap if np.isnan(value) else form.format(int(value)) for value in values]
    noise(120).assign(amount=cells).to_csv("table.csv", index=False)
    init("table.csv")
    options, data = read_back(tmp_path / "table.yaml")
    assert options == {"label": "kind"}
    np.testing.assert_allclose(data.x[:, 3], values * factor, rtol=1e-6)


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["<25" if row % 3 else str(25 + row) for row in range(120)], "line 3, column 'c': '<25' is a bound"),
        ([f"{row} kg" for row in range(120)], "'c' is ignored, as '0 kg' on line 2 is not a number"),
        (["0", "1", "2", "3+"] * 30, "'c' is categorical, as '3+' on line 5 is not a number"),
        ([""] * 120, "'c' is ignored, as it has no values"),
    ],
)
def test_a_column_that_gives_no_numbers_has_its_reason(init, cells, said):
    noise(120).assign(c=cells).to_csv("table.csv", index=False)
    assert said in init("table.csv")


@pytest.mark.parametrize("name", ["kind", "result"])
@pytest.mark.parametrize("classes", [["+", "-"], ["Mild", "None"], ["-1", "0"], ["1", "unknown"]])
def test_a_class_may_look_like_a_missing_value(init, tmp_path, name, classes):
    table = noise(60)
    table.assign(**{name: np.array(classes)[(table.pop("kind") == "a").astype(int)]}).to_csv("table.csv", index=False)
    init("table.csv")
    options, data = read_back(tmp_path / "table.yaml")
    assert (options["label"], data.class_names.tolist(), data.labelled.all()) == (name, classes, True)


@pytest.mark.parametrize(("labels", "doubtful"), [(["None", "Mild", "Severe"], "None"), (["+", "-", "NA"], "NA")])
def test_beside_two_classes_such_a_label_is_asked_about(init, labels, doubtful):
    noise(60).assign(kind=labels * 20).to_csv("table.csv", index=False)
    said = init("table.csv")
    assert "label: kind" in said
    assert f"the label {doubtful!r} may be a class or may mean unlabelled" in said


def test_two_spellings_of_a_class_count_together(init, tmp_path):
    noise(60).assign(kind=["1.0", *["0", "1"] * 29, "0"]).to_csv("table.csv", index=False)
    init("table.csv")
    assert read_back(tmp_path / "table.yaml")[0] == {"label": "kind"}


def test_a_refusal_names_the_worksheet_that_was_read(init, capsys):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["Exported today"]}).to_excel(book, sheet_name="Read me", index=False)
        noise().to_excel(book, sheet_name="Data", index=False)
    with pytest.raises(SystemExit):
        init("book.xlsx")
    assert "The worksheet 'Read me' was read, and not 'Data'" in capsys.readouterr().err
    assert "label: kind" in init("book.xlsx", "--sheet", "Data")
