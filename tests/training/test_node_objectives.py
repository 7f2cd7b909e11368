"""Metrics, class weights and regression on a user's nodes, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import torch
from graphs import CPU
from sklearn import metrics
from user_files import noise, read_frame, read_text

from lgi.data.splits import make_split
from lgi.errors import InputError
from lgi.methods.derivations import derive
from lgi.methods.names import parse_model
from lgi.pipeline.study.experiments import make_setup
from lgi.pipeline.study.user_data import define_dataset
from lgi.report.analysis.held_out import score_interval
from lgi.report.analysis.pairing import pair_the_best, pair_up
from lgi.training.runs.metrics import PART_SCORE
from lgi.training.tasks.held_out import HeldOut
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.objectives import Classes
from lgi.training.trainer import train


def train_on(folder, table, name, settings, edges=None, **entry):
    """As a study does, with the dataset's recipe."""
    data = read_frame(folder, table, edges, **entry)
    files = {"nodes": "nodes.csv"} | ({"edges": "edges.csv"} if edges else {})
    setup = make_setup(define_dataset("mine", {"label": "kind"} | files | entry, folder), parse_model(name), settings)
    derived = {key: array for each in setup.derivations(0) for key, array in derive(data, each).items()}
    return train(NodeTask(data, 0, setup.settings, CPU, setup.metric, derived), setup.model, setup.settings, 0), data


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize(("classes", "occurring"), [(2, 2), (4, 4), (5, 3)])
def test_the_metrics_are_scikit_learns(classes, occurring):
    generator = np.random.default_rng(0)
    y = generator.integers(occurring, size=200)
    logits = torch.tensor(generator.integers(3, size=(200, classes)) + np.eye(classes)[y]).float()  # With many ties.
    chances = (logits - logits[:, :1] if classes == 2 else logits.log_softmax(dim=1)).numpy()
    ranked = [1] if classes == 2 else range(occurring)
    expected = {
        "balanced_accuracy": metrics.balanced_accuracy_score(y, logits.argmax(dim=1)),
        "macro_f1": metrics.f1_score(y, logits.argmax(dim=1), average="macro"),
        "roc_auc": np.mean([metrics.roc_auc_score(y == at, chances[:, at]) for at in ranked]),
        "average_precision": np.mean([metrics.average_precision_score(y == at, chances[:, at]) for at in ranked]),
    }
    found = {name: Classes(classes, name).score(logits, torch.tensor(y)).item() for name in expected}
    assert found == pytest.approx(expected, abs=1e-6)


def rare(count=600):
    table = noise(count)
    is_case = np.arange(count) % 30 == 0
    return table.assign(f0=table["f0"] + 2 * is_case, kind=np.where(is_case, "case", "control"))


@pytest.mark.parametrize("entry", [{}, {"group": "ward"}])
def test_a_metric_for_rare_classes_puts_them_in_every_fold(tmp_path, entry):
    data = read_frame(tmp_path, rare().assign(ward=np.arange(600) // 5), metric="roc_auc", **entry)
    tests = [make_split(data, "cv10", fold).test for fold in range(10)]
    assert [((data.y[test] == 0).sum(), len(test)) for test in tests] == [(2, 60)] * 10
    with pytest.raises(InputError, match="one class only"):
        read_frame(tmp_path, rare(200).assign(ward=np.arange(200) // 5), metric="roc_auc", **entry)


def test_class_weights_find_the_rare_class_and_the_metric_picks_the_epoch(tmp_path):
    outcome, data = train_on(tmp_path, rare(), "MLP", {"epochs": 30}, metric="balanced_accuracy")
    result, (truths, predictions) = outcome.result, outcome.history.tested.T
    assert result.metric == "balanced_accuracy"
    assert result.val_score == pytest.approx(outcome.history.curves["val_score"].max())
    assert result.test_score == pytest.approx(metrics.balanced_accuracy_score(truths, predictions))
    assert result.per_target["test_recall case"] == (predictions[truths == 0] == 0).mean() > 0
    assert result.per_target["trivial_score"] == 0.5
    plain = train_on(tmp_path, rare(), "MLP", {"epochs": 10, "class_weights": "none"}, metric="balanced_accuracy")[0]
    assert plain.result.per_target["test_recall case"] == 0
    assert truths.tolist() == data.y[make_split(data, "cv10", 0).test].tolist()


def test_average_precision_is_that_of_the_rarer_class(tmp_path):
    result = train_on(tmp_path, rare(), "MLP", {"epochs": 1}, metric="average_precision")[0].result
    assert result.per_target["trivial_score"] == pytest.approx(2 / 60)


def prices(count=300):
    table = noise(count).sort_values("f0", ignore_index=True)
    price = 5e5 + 1e4 * (3 * table["f0"] + table["f1"] / 3)
    chain = "".join(f"{row},{row + 1}\n" for row in range(count - 1))
    return table.assign(kind=price.mask(table.index % 30 == 7)), chain, price


SMALL = {"epochs": 60, "width": 24, "lr": 0.02, "dropout": 0.0, "input_dropout": 0.0}


@pytest.mark.parametrize("name", ["MLP", "GCN", "GAT-dDGM-EH", "GCN-dDGM*-E", "PRAT", "CUSP", "GPRGNN", "GCN-GW"])
def test_a_model_predicts_values_in_the_targets_unit(tmp_path, name):
    table, chain, price = prices()
    settings = SMALL | ({"ablation": "no_positions"} if name == "GCN-GW" else {})
    outcome, data = train_on(tmp_path, table, name, settings, chain, task="regression")
    result, (truths, predictions) = outcome.result, outcome.history.tested.T
    assert (result.metric, result.status) == ("r2", "ok")
    assert result.test_score == pytest.approx(metrics.r2_score(truths, predictions), abs=1e-4)
    assert result.per_target["test_rmse"] == pytest.approx(metrics.root_mean_squared_error(truths, predictions))
    assert result.test_score > 0.5
    assert metrics.r2_score(price[~data.labelled], outcome.history.probabilities[:, 0]) > 0.5


def test_a_target_is_read_as_the_features_are(tmp_path):
    table = noise(50).assign(kind=["1,250", "-1", "NA", "-999,0", "refused"] * 10)
    text = table.to_csv(sep=";", decimal=",", index=False)
    with pytest.raises(InputError, match="line 6, column 'kind': 'refused' is not a number"):
        read_text(tmp_path, text, task="regression")
    data = read_text(tmp_path, text, task="regression", unlabelled=["refused", -999])
    np.testing.assert_array_equal(data.y[:5], [1.25, -1, np.nan, np.nan, np.nan])


def test_on_a_single_split_the_interval_covers_the_choice_of_groups(tmp_path):
    """A model is right on whole patients, with a chance of 0.7. Rows would give an interval a third as wide."""
    table = noise(400).assign(patient=np.arange(400) // 10, part=["train"] * 50 + ["val"] * 50 + ["test"] * 300)
    data = read_frame(tmp_path, table, group="patient", split="part")
    nodes, generator, covered = np.arange(100, 400), np.random.default_rng(0), []
    for _ in range(60):
        is_right = (generator.random(40) < 0.7)[data.groups[nodes]]
        outputs = torch.eye(2)[np.where(is_right, data.y[nodes], 1 - data.y[nodes])]
        parts = HeldOut(data, nodes, Classes(2), outputs, torch.tensor(data.y[nodes])).part_scores()
        assert list(parts) == [f"{PART_SCORE}{number}" for number in range(1, 11)]
        run = {"dataset": "d", "protocol": "official", "split": 0, "test_score": is_right.mean(), **parts}
        found = score_interval(pd.DataFrame([run | {"seed": seed, "run_id": f"a/seed{seed}"} for seed in range(2)]))
        assert found.first == pytest.approx(is_right.mean(), abs=1e-6)
        covered.append(found.low < 0.7 < found.high)
    assert np.mean(covered) > 0.85


@pytest.mark.parametrize("pair", [pair_up, pair_the_best])
def test_on_a_single_split_two_models_are_paired_by_parts_and_not_by_seeds(pair):
    def runs(name, parts):
        run = {"dataset": "d", "protocol": "official", "split": 0, "status": "ok", "metric": "accuracy"}
        run |= {
            "val_score": 0.5,
            "test_score": np.mean(parts),
            **{f"{PART_SCORE}{at}": v for at, v in enumerate(parts)},
        }
        return pd.DataFrame([run | {"seed": seed, "run_id": f"d/{name}/seed{seed}"} for seed in range(3)])

    found = pair(runs("a", [1, 0.2, 0.9, 0.5, 0.6]), runs("b", [0.5] * 5), [])["d"]
    np.testing.assert_allclose(found.first - found.second, [0.5, -0.3, 0.4, 0, 0.1])
    assert (found.overlap, found.planned, found.complete) == (0, 5, True)
