"""Saved models on new rows: the file, `lgi predict` and the estimator."""

import sys

import numpy as np
import pandas as pd
import pytest
import torch
from graphs import communities, run
from scipy import sparse
from sklearn.datasets import load_wine

from lgi import LGIClassifier
from lgi.cli.main import main
from lgi.data.preparation import prepare
from lgi.methods.lgi.inference.stored_model import StoredModel
from lgi.pipeline.study.user_data import define_dataset


def cells(count, seed):
    generator, kinds = np.random.default_rng(seed), np.arange(count) % 3
    table = pd.DataFrame(np.eye(3, 2)[kinds] * 4 + generator.normal(size=(count, 2)) / 2, columns=["size", "a=b"])
    tissue = np.where(kinds == 2, "Skin", generator.choice(["bone", "x=y"], count))
    names = [f"c{seed}-{row}" for row in range(count)]
    return table.round(3).assign(tissue=tissue, id=names, kind=np.array(["=1+1", "b", "c"])[kinds])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    cells(90, 0).to_csv(folder / "cells.csv", index=False)
    dataset = define_dataset("cells", {"nodes": "cells.csv", "label": "kind", "categorical": "tissue"}, folder)
    outcome = run(prepare(dataset, folder), "LGI", epochs=8, features="standardize", k=3)
    outcome.learner.stored_model().save(folder / "cells.npz")
    return folder / "cells.npz"


@pytest.fixture
def predict(saved, tmp_path, monkeypatch):
    def call(text, *arguments, model=saved):
        (tmp_path / "new.csv").write_text(text)
        monkeypatch.setattr(sys, "argv", ["lgi", "predict", str(model), str(tmp_path / "new.csv"), *arguments])
        main()
        return pd.read_csv(tmp_path / "new.predictions.csv")

    return call


def test_new_rows_get_their_class_and_neighbours_of_it(predict):
    new, known = cells(30, 1), cells(90, 0).set_index("id")["kind"]
    found = predict(new.drop(columns="kind").to_csv(index=False))
    assert list(found["id"]) == list(new["id"])
    assert list(found["prediction"]) == list(new["kind"].replace("=1+1", "'=1+1"))
    assert list(known[found["neighbor 1"]]) == list(new["kind"])
    for columns in (r"^p\(", "^weight"):
        np.testing.assert_allclose(found.filter(regex=columns).sum(axis=1), 1, atol=1e-3)


def test_columns_go_by_name_and_rows_stand_alone(predict):
    new = cells(30, 1)
    messy = new.iloc[:9, ::-1].rename(columns=str.upper).to_csv(index=False, sep=";", decimal=",")
    pd.testing.assert_frame_equal(predict(f"New cells\n\n{messy}"), predict(new.to_csv(index=False))[:9], atol=2e-4)


def test_gaps_and_new_categories_are_filled_and_mentioned(predict, capsys):
    assert len(predict("size,a=b,tissue\n,0,bone\n4,0,average\n")) == 2
    said = capsys.readouterr().out
    assert "count as empty: tissue=average" in said
    assert "training mean: 1." in said


def test_every_row_gets_an_answer_and_a_doubtful_one_is_marked(predict, capsys):
    found = predict("size,a=b,tissue\n4,0,bone\n,,\n0,3e38,Skin\n0,4,bone\n")
    assert list(found["id"]) == [0, 1, 2, 3]
    assert found["warning"].notna().tolist() == [False, True, True, False]
    np.testing.assert_allclose(found.filter(regex=r"^p\(").sum(axis=1), 1, atol=1e-3)
    assert "1 of the rows lie far outside the training data" in capsys.readouterr().out


def test_letter_case_tells_categories_apart_unless_the_model_was_saved_without_it(predict, saved, tmp_path, capsys):
    predict("size,a=b,tissue\n0,0,SKIN\n0,0,Skin\n")
    assert "count as empty: tissue=SKIN." in capsys.readouterr().out
    arrays = StoredModel.load(saved).arrays
    StoredModel({name: arrays[name] for name in arrays.keys() - {"reading"}}).save(tmp_path / "old.npz")
    older = predict("size,a=b,tissue\n0,0,SKIN\n4,0,x=y\n", model=tmp_path / "old.npz")
    pd.testing.assert_frame_equal(older, predict("size,a=b,tissue\n0,0,Skin\n4,0,x=y\n"))


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        ('size,a=b,tissue\n1,2,"bone\n1,2,bone\n', [], "line 2: a quote is left open"),
        ("a=b,tissue\n1,bone\n", [], "lacks 1 of the model's columns: 'size'"),
        ("size,a=b\n1,2\n", [], "lacks 1 of the model's columns: 'tissue'"),
        ("size,a=b,tissue\n1,much,bone\n", [], "line 2, column 'a=b': 'much' is not a number"),
        ("id,size,a=b,tissue\nc,1,2,bone\nTotal,1,2,\n", [], "looks like a summary"),
        ("size,a=b,tissue\n1,2,bone\n", ["--id", "name"], "unknown column 'name'"),
        ("size,a=b,tissue\n1,2,bone\n", ["--edges", "absent.csv"], "there is no file absent.csv"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(predict, capsys, text, arguments, message):
    with pytest.raises(SystemExit):
        predict(text, *arguments)
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("name", ["data.npz", "x.npy"])
def test_another_file_is_no_model(predict, capsys, tmp_path, name):
    np.save(tmp_path / "x.npy", np.zeros(3))
    np.savez(tmp_path / "data.npz", format_version=1, x=np.zeros(3))
    with pytest.raises(SystemExit):
        predict("size\n1\n", model=tmp_path / name)
    assert "is not a model" in capsys.readouterr().err


def test_a_stored_node_is_answered_as_in_training():
    data = communities(15, within=0.5)  # A node without edges would get the other mixture.
    learner = run(data, "LGI", epochs=3, ablation="no_latent_graph", symmetrize=True).learner
    ensemble, mixture = learner.stored()
    expected = torch.tensor(mixture(ensemble.answers(learner.task.nodes)))
    # A copy of the whole graph, joined to itself alone.
    answer = learner.stored_model().predict(data.x, data.edge_index + 45)
    torch.testing.assert_close(torch.tensor(answer.probabilities), expected.softmax(dim=1).float())


def test_edges_to_stored_nodes_decide_a_row_whose_features_say_nothing(predict, tmp_path):
    run(communities(), "LGI", epochs=15, symmetrize=True).learner.stored_model().save(tmp_path / "graph.npz")
    links = [f"{name},{40 * place + step}" for place, name in enumerate("xyz") for step in range(9)]
    (tmp_path / "links.csv").write_text("\n".join(links))
    text = "id,0,1,2,3,4,5,6,7\n" + "".join(f"{name},0.3,0.3,0.3,0,0,0,0,0\n" for name in "xyz")
    found = predict(text, "--edges", str(tmp_path / "links.csv"), model=tmp_path / "graph.npz")
    assert list(found["prediction"]) == list("abc")


def test_the_estimator_takes_columns_by_name_and_rows_without_labels():
    x, y = load_wine(return_X_y=True, as_frame=True)
    model = LGIClassifier(epochs=10, random_state=0).fit(x[::3], y[::3], unlabelled=x[1::3])
    assert model.score(x[2::3].iloc[:, ::-1], y[2::3]) > 0.9
    assert list(model.neighbors(x[1:9:3])[0][:, 0]) == [60, 61, 62]
    with pytest.raises(ValueError, match="missing:\n- hue"):
        model.predict(x.drop(columns="hue"))


def test_a_model_of_sparse_rows_answers_dense_ones_alike():
    x = sparse.random_array((60, 20), density=0.3, rng=0)
    model = LGIClassifier(epochs=2, random_state=0).fit(x, np.arange(60) % 2)
    np.testing.assert_allclose(model.predict_proba(x.toarray()), model.predict_proba(x), atol=1e-5)
