"""LGIClassifier and LGIRegressor, and the fit on all labels behind them."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from graphs import communities
from scipy.special import expit
from sklearn.datasets import load_iris, make_friedman1, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from lgi import LGIClassifier, LGIRegressor, ProductManifold
from lgi.cli.main import main
from lgi.methods.lgi.inference.final_fit import splits_of
from lgi.report.analysis.predictions import best_setup

IRIS = load_iris(return_X_y=True)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [LGIClassifier, LGIRegressor])
def test_it_passes_scikit_learns_checks(kind):
    reason = "Copies of a row are each other's neighbours, and change the random batches."
    expected = {f"check_sample_weight_equivalence_on_{form}_data": reason for form in ("dense", "sparse")}
    check_estimator(kind(epochs=2, lr=0.05, k=3, spaces="EH", width=16), expected_failed_checks=expected)


def test_four_columns_are_enough():
    x, y = IRIS
    assert LGIClassifier(epochs=15, random_state=0).fit(x[::2], y[::2]).score(x[1::2], y[1::2]) > 0.93


def test_three_labels_of_each_moon_reach_its_far_end_and_new_rows():
    x, y = make_moons(600, noise=0.05, random_state=0)
    few = np.concatenate([np.flatnonzero(y == each)[:3] for each in (0, 1)])
    model = LGIClassifier(epochs=10, random_state=0).fit(x[few], y[few], unlabelled=x[100:400])
    assert model.score(x[100:], y[100:]) > 0.97


def test_probabilities_are_near_the_true_ones():
    generator = np.random.default_rng(0)
    x = generator.normal(size=(3000, 3))
    chances = expit(2 * x[:, 0])
    model = LGIClassifier(epochs=8, random_state=0).fit(x[:2000], generator.random(2000) < chances[:2000])
    assert np.abs(model.predict_proba(x[2000:])[:, 1] - chances[2000:]).mean() < 0.05


@pytest.mark.parametrize("kind", [LGIClassifier, LGIRegressor])
def test_lgi_predict_reads_a_saved_estimator(kind, tmp_path, monkeypatch):
    x, y = make_friedman1(400, 5, random_state=0)
    x, y = pd.DataFrame(x, columns=list("abcde")), 1e6 + y if kind is LGIRegressor else np.where(y > 14, "high", "low")
    model = kind(epochs=15, random_state=0).fit(x[:300], y[:300])
    assert model.score(x[300:], y[300:]) > 0.8
    model.save(str(tmp_path / "model.npz"))
    x.iloc[300:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    monkeypatch.setattr(sys, "argv", ["lgi", "predict", str(tmp_path / "model.npz"), str(tmp_path / "new.csv")])
    main()
    found, expected = pd.read_csv(tmp_path / "new.predictions.csv")["prediction"], model.predict(x[300:])
    assert list(found) == pytest.approx(list(expected), abs=1e-3)


@pytest.mark.parametrize("step", [1, 5])
def test_the_graph_joins_the_nearest_rows_of_the_embedding(step):
    x = np.random.default_rng(0).normal(size=(100, 6))
    labelled = 100 // step
    model = LGIRegressor(epochs=2, k=4, spaces="E", random_state=0)
    model.fit(x[:labelled], x[:labelled, 0], unlabelled=x[labelled:] if step > 1 else None)
    z, graph = torch.tensor(model.transform(x)), model.graph_
    nearest = ProductManifold("E", 4).distance(z[:, None], z).argsort(dim=1)[:, 1:5]
    assert np.array_equal(graph.indices.reshape(100, 4), nearest.sort().values)
    np.testing.assert_allclose(graph.sum(axis=1), 1, atol=1e-5)


def test_an_input_graph_decides_fitted_rows_and_new_rows_that_are_joined_to_it():
    data, order = communities(noise=4), np.random.default_rng(0).permutation(120)
    x, y, edges = data.x[order], data.y[order], order.argsort()[data.edge_index]
    model = LGIClassifier(epochs=20, random_state=0).fit(x[:70], y[:70], x[70:], torch.tensor(edges))
    with pytest.warns(UserWarning, match="50 of these rows are new"):
        assert model.score(x[70:], y[70:]) > 0.85 > model.score(x[70:] + 1e-3, y[70:])
    np.testing.assert_array_equal(model.predict_proba(x[:69:-1]), model.predict_proba(x[70:])[::-1])
    links = np.array([[120 + kind, node] for kind in range(3) for node in np.flatnonzero(y == kind)[:12]]).T
    assert list(model.predict(np.zeros((3, 8)), edge_index=links)) == [0, 1, 2]


@pytest.mark.parametrize(
    ("settings", "given", "message"),
    [
        ({}, {"edge_index": [[0, 1], [1, 2], [2, 3]]}, r"shape \[2, edges\]"),
        ({}, {"edge_index": [[0], [150]]}, "names row 150"),
        ({}, {"groups": np.zeros(150)}, "one group"),
        ({}, {"groups": [1, 2]}, "inconsistent numbers"),
        ({}, {"sample_weight": [1, 2]}, "one number for each of the 150 rows"),
        ({}, {"sample_weight": -np.ones(150)}, "may not be negative"),
        ({}, {"sample_weight": np.zeros(150)}, "weight of zero"),
        ({"class_weight": "equal"}, {}, "class_weight must be None"),
        ({"class_weight": {"0": 2}}, {}, r"names '0', but the classes are \[0, 1, 2\]"),
        ({"class_weight": {0: -1}}, {}, "not negative"),
        ({"device": "gpu"}, {}, "device must be"),
        ({"lr": 1e12}, {}, "diverged"),
    ],
)
def test_bad_input_is_named(settings, given, message):
    with pytest.raises(ValueError, match=message):
        LGIClassifier(epochs=3, **settings).fit(*IRIS, **given)


def test_a_seeded_fit_ignores_the_process_and_leaves_its_random_state_alone():
    x, y = IRIS

    def fitted(_=None):
        return LGIClassifier(epochs=2, random_state=0).fit(x[::5], y[::5], unlabelled=x).predict_proba(x)

    def states():
        return torch.get_rng_state().tolist(), np.random.get_state()[1].tolist(), random.getstate()

    before, expected = states(), fitted()
    assert states() == before
    with ThreadPoolExecutor(2) as pool:
        others = list(pool.map(fitted, range(2)))
    torch.set_default_dtype(torch.float64)
    try:
        with torch.inference_mode(), torch.autocast("cpu"):
            others.append(fitted())
    finally:
        torch.set_default_dtype(torch.float32)
    np.testing.assert_array_equal(others, [expected] * 3)


@pytest.mark.gpu
def test_it_trains_on_a_gpu():
    x, y = IRIS
    assert LGIClassifier(random_state=0, device="cuda").fit(x[::5], y[::5], unlabelled=x).score(x, y) > 0.85


def test_every_label_is_in_the_fitted_models_support_set():
    assert LGIClassifier(epochs=1).fit(*IRIS)._model.arrays["voters.targets"].sum(axis=0).tolist() == [50] * 3


@pytest.mark.parametrize(("size", "folds"), [(10, 5), (150, 2), (600, 1)])
def test_few_labels_are_held_out_in_turn_and_by_class_and_group(size, folds):
    data = replace(communities(size, 0.01, 0.01), groups=np.arange(3 * size) // 2)
    splits = splits_of(data, 0.1, 0)
    assert len(splits) == folds
    for train, held, _ in splits:
        assert np.ptp(np.bincount(data.y[held])) <= 2
        assert not set(data.groups[train]) & set(data.groups[held])


def test_one_hold_out_takes_its_share_of_a_rare_class_and_of_few_groups():
    data = communities(600, 0.001, 0.001)
    y = np.repeat([0, 1, 2], [10, 30, 1760])
    ((_, held, _),) = splits_of(replace(data, y=y), 0.1, 0)
    assert np.bincount(y[held]).tolist() == [1, 3, 176]
    for count, size in ((10, 180), (6, 600)):
        ((_, held, _),) = splits_of(replace(data, groups=np.arange(1800) * count // 1800), 0.1, 0)
        assert len(held) == size


def test_copies_of_a_row_do_not_flatter_the_validation_score_or_the_confidence():
    generator = np.random.default_rng(2)
    y = generator.integers(2, size=1120)
    x = generator.normal(size=(1120, 10)) + 1.2 * np.eye(10)[y]
    model = LGIClassifier(epochs=25, random_state=2).fit(np.repeat(x[:120], 3, axis=0), np.repeat(y[:120], 3))
    claims = model.validation_score_, model.predict_proba(x[120:]).max(axis=1).mean()
    assert max(claims) < model.score(x[120:], y[120:]) + 0.12


@pytest.mark.parametrize("kind", [LGIClassifier, LGIRegressor])
def test_a_pipeline_that_ends_in_it_gives_a_dataframe(kind):
    x = pd.DataFrame(IRIS[0], columns=list("abcd"), index=range(100, 250))
    pipeline = make_pipeline(StandardScaler(), kind(epochs=1, spaces="EH", dim=3)).set_output(transform="pandas")
    embedding = pipeline.fit(x, IRIS[1]).transform(x)
    assert embedding.index.equals(x.index)
    assert list(embedding) == [f"{kind.__name__.lower()}{at}" for at in range(6)]


def test_transduction_holds_the_answers_of_the_labelled_rows_and_then_the_others():
    x, y = IRIS[0], np.array(["setosa", "versicolor", "virginica"])[IRIS[1]]
    model = LGIClassifier(epochs=15, random_state=0).fit(x[::2], y[::2], unlabelled=x[1::2])
    assert (model.transduction_ == np.append(y[::2], y[1::2])).mean() > 0.93


def test_the_kept_settings_are_the_best_on_average_and_not_those_of_the_luckiest_fold():
    rows = [("lucky", 0, 1.0), ("lucky", 1, 0.5), ("steady", 0, 0.8), ("steady", 1, 0.8), ("no_latent_graph", 0, 1.0)]
    runs = pd.DataFrame(rows, columns=["settings", "seed", "val_score"]).assign(protocol="cv10")
    runs.loc[len(runs)] = ["easy", 0, 1.0, "random"]
    assert best_setup(runs.assign(status="ok", model="LGI"))["settings"] == "steady"
