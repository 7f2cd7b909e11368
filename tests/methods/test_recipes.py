"""A model that is only named gets a recipe that suits its data, and no held-out label has a say in that."""

import json
from dataclasses import replace

import networkx
import numpy as np
import pytest
import yaml
from graphs import CPU, communities, edges_of
from manual import ROOT
from short_runs import train_here

from lgi.data.catalogue import catalogue
from lgi.data.prepared.nodes import NodeData
from lgi.data.splits import make_split
from lgi.methods.common.homophily import is_heterophilic, training_homophily
from lgi.methods.names import parse_model
from lgi.pipeline.jobs.costs import training_cost
from lgi.pipeline.runs.setups import Setup
from lgi.pipeline.study.experiments import make_setup
from lgi.pipeline.study.plan import load_study
from lgi.pipeline.study.user_data import define_dataset
from lgi.report.analysis.spreadsheet import read_csv
from lgi.report.analysis.study_results import StudyResults
from lgi.report.pages.blocks import MARKS, MORE_LABELS
from lgi.report.tables.descriptive import settings_table
from lgi.report.tables.scores import difference_table, measure_table, score_table
from lgi.training.runs.records import read_history, read_record
from lgi.training.runs.settings import Settings
from lgi.training.tasks.nodes import NodeTask

GRAPHS = {"alike": communities(20, within=0.4, between=0.02), "unlike": communities(20, within=0.02, between=0.2)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def setup_of(dataset, model, **given):
    return make_setup(catalogue()[dataset], parse_model(model), given)


def trained_study(folder, **experiment):
    """Train one short run of each model on both graphs, which are given as a user's files."""
    for name, data in GRAPHS.items():
        np.savez(folder / f"{name}.npz", x=data.x, y=data.y, edge_index=data.edge_index)
    content = {
        "datasets": {name: {"nodes": f"{name}.npz"} for name in GRAPHS},
        "experiments": {"main": {"datasets": list(GRAPHS), "seeds": 1, "epochs": 2} | experiment},
    }
    (folder / "mine.yaml").write_text(yaml.safe_dump(content))
    study = load_study(folder / "mine.yaml")
    train_here(study)
    return study


def best_on_validation(runs):
    return runs.groupby(runs["run_id"].str.rpartition("/")[0])["val_score"].mean().idxmax()


def recorded_values(study, name):
    setups = [cell.setup for cell in study.experiments[0].cells]
    return {each.dataset: read_record(each.record_path(0)).settings[name] for each in setups}


@pytest.mark.parametrize("seed", range(5))
def test_with_all_labels_the_homophily_is_networkxs_assortativity(seed):
    graph = networkx.random_partition_graph([30, 12, 6], 0.05 + 0.05 * seed, 0.15, seed=seed)
    y = np.array([graph.nodes[node]["block"] for node in range(48)])
    with_loops = np.hstack([edges_of(graph), np.tile(np.arange(48), (2, 1))])
    data = NodeData(x=np.zeros((48, 1)), y=y, class_names=np.array(list("abc")), edge_index=with_loops)
    expected = networkx.attribute_assortativity_coefficient(graph, "block")
    assert training_homophily(data, np.arange(48)) == pytest.approx(expected)
    values = y + np.random.default_rng(seed).normal(size=48)
    networkx.set_node_attributes(graph, dict(enumerate(values.argsort().argsort())), "rank")
    expected = networkx.numeric_assortativity_coefficient(graph, "rank")
    assert training_homophily(replace(data, y=np.exp(5 * values)), np.arange(48)) == pytest.approx(expected)


@pytest.mark.parametrize("kind", GRAPHS)
@pytest.mark.parametrize("is_regression", [False, True])
def test_held_out_labels_have_no_say_in_the_kind_of_graph(kind, is_regression):
    data, generator = GRAPHS[kind], np.random.default_rng(0)
    if is_regression:
        data = replace(data, y=data.y + generator.normal(scale=0.01, size=60), class_names=np.array([]))
    train = make_split(data, "random", 0).train
    altered = replace(data, y=np.where(np.isin(np.arange(60), train), data.y, generator.permutation(data.y)))
    assert training_homophily(altered, train) == training_homophily(data, train)
    task = NodeTask(altered, 0, Settings(protocol="random"), CPU, "r2" if is_regression else "accuracy")
    assert is_heterophilic(task) == (kind == "unlike")


def test_one_large_class_does_not_make_random_edges_homophilic():
    graph, y = networkx.gnm_random_graph(400, 2000, seed=0), (np.arange(400) < 40).astype(np.int64)
    data = NodeData(x=np.ones((400, 1), np.float32), y=y, class_names=np.array(list("ab")), edge_index=edges_of(graph))
    assert data.homophily > 0.8
    assert is_heterophilic(NodeTask(data, 0, Settings(), CPU))


def test_training_nodes_without_an_edge_or_of_one_class_give_no_homophily():
    data = replace(GRAPHS["alike"], edge_index=np.array([[0, 1, 20], [1, 59, 58]]))
    assert training_homophily(data, np.array([0, 20, 40])) is None
    assert training_homophily(data, np.array([0, 1, 40])) is None


@pytest.mark.parametrize(
    ("model", "name", "expected"),
    [
        ("GPRGNN", "teleport", {"alike": 0.1, "unlike": 0.9}),
        ("CUSP", "teleport", {"alike": 0.1, "unlike": 0.9}),
        ("PRAT", "layers", {"alike": 2, "unlike": 1}),
    ],
)
def test_a_users_graph_gets_the_recipe_of_its_kind(model, name, expected, tmp_path):
    study = trained_study(tmp_path, models=model)
    assert recorded_values(study, name) == expected
    assert recorded_values(study, "epochs") == {"alike": 2, "unlike": 2}


def test_a_setting_that_the_study_gives_wins_even_at_its_default(tmp_path):
    study = trained_study(tmp_path, models="GPRGNN", teleport=0.1)
    assert recorded_values(study, "teleport") == {"alike": 0.1, "unlike": 0.1}
    assert recorded_values(study, "lr") == {"alike": 0.01, "unlike": 0.05}


def test_the_adapted_run_is_the_run_with_those_settings_and_the_report_says_so(tmp_path):
    adapted = trained_study(tmp_path, models="GPRGNN")
    named = trained_study(tmp_path, models="GPRGNN", teleport=0.9, lr=0.05, decay_filter=False, patience=200)
    runs = StudyResults.at_hand(adapted, "cpu").runs.set_index("dataset")
    assert runs["heterophilic training edges"].to_dict() == {"alike": 0, "unlike": 1}
    ours, theirs = (each.experiments[0].cells[1].setup.record_path(0) for each in (adapted, named))
    assert ours != theirs
    assert read_record(ours).settings == read_record(theirs).settings
    assert np.array_equal(read_history(ours).curves["val_loss"], read_history(theirs).curves["val_loss"])
    table = settings_table(adapted.experiments[0], {name: name for name in GRAPHS})
    assert next(row.entries[0].text for row in table.rows if row.label == "teleport") == "0.1, 0.9"
    assert "with heterophilic training edges, GPRGNN takes teleport: 0.9" in table.notes[0]


def test_a_run_that_may_adapt_has_an_id_of_its_own_and_time_for_the_longer_recipe():
    left_open, fixed = setup_of("actor", "GPRGNN"), replace(setup_of("actor", "GPRGNN"), adapted={})
    assert left_open.key != fixed.key
    assert Setup.from_json(left_open.to_json()).key == left_open.key
    assert setup_of("actor", "GPRGNN", teleport=0.1, lr=0.01, decay_filter=True, epochs=200, patience=None) == fixed
    longer = setup_of("actor", "GPRGNN", **left_open.adapted)
    assert training_cost(left_open, [0], catalogue()["actor"]) == training_cost(longer, [0], catalogue()["actor"])


def test_links_and_graphs_with_a_recipe_of_their_own_are_not_adapted():
    setups = [setup_of("actor", "CUSP", protocol="links"), setup_of("cora", "CUSP"), setup_of("texas", "PRAT")]
    assert [each.adapted for each in setups] == [{}, {}, {}]


@pytest.mark.parametrize("model", ["GIL", "GIN"])
def test_the_default_on_motifs_is_the_recorded_form_that_validates_best(model):
    runs = read_csv(ROOT / "results/recorded/companions.csv").query("dataset == 'spmotif-90' and model == @model")
    runs = runs[["ablation" not in json.loads(each) for each in runs["settings"]]]
    assert best_on_validation(runs) == setup_of("spmotif-90", model).key


def test_the_scores_of_models_that_learn_from_validation_labels_are_marked(tmp_path):
    models = {"models": ["MLP", "LDS", "LGI"], "inner_steps": 4, "selection_samples": 1, "datasets": "alike"}
    results = StudyResults.at_hand(trained_study(tmp_path, **models), "cpu")
    tables = [each(results, results.runs) for each in (score_table, difference_table)]
    for table in [*tables, measure_table(results, results.runs, ["test_score"])]:
        assert [row.entries[0].marks for row in table.rows[:3]] == ["", MORE_LABELS, MORE_LABELS]
        assert f"{MORE_LABELS} {MARKS[MORE_LABELS]}" in table.notes
    assert measure_table(results, results.runs, ["seconds"]).notes == []
    unfitted = StudyResults.at_hand(trained_study(tmp_path, models="LGI", ablation="fixed_mixture"), "cpu")
    assert score_table(unfitted, unfitted.runs).rows[0].entries[0].marks == ""


@pytest.mark.parametrize(
    ("dataset", "model"), [("cora", "GCN"), ("citeseer", "MLP"), ("cora-attacked-10", "GCN-Jaccard")]
)
def test_a_baseline_on_a_public_split_is_by_default_the_recorded_form_that_validates_best(dataset, model):
    runs = read_csv(ROOT / "results/recorded/rivals.csv")
    runs = runs.query("dataset == @dataset and model == @model and protocol == 'official'")
    assert best_on_validation(runs) == setup_of(dataset, model, protocol="official").key


def test_the_papers_network_stays_on_its_folds_and_where_a_study_asks_for_it():
    setups = [setup_of("cora", "GCN"), setup_of("cora", "GCN", protocol="official", backbone="paper")]
    assert [(each.settings.backbone, each.settings.dropout, each.settings.epochs) for each in setups] == [
        ("paper", 0, 1500)
    ] * 2


def test_the_papers_model_trains_on_a_users_graph_as_long_as_on_cora(tmp_path):
    data = GRAPHS["alike"]
    np.savez(tmp_path / "graph.npz", x=data.x, y=data.y, edge_index=data.edge_index)
    dataset, model = define_dataset("mine", {"nodes": "graph.npz"}, tmp_path), parse_model("GCN-dDGM-EHS")
    assert make_setup(dataset, model, {}).settings.epochs == setup_of("cora", model.name).settings.epochs
    assert make_setup(dataset, model, {"epochs": 500}).settings.epochs == 500


@pytest.mark.parametrize(
    ("given", "detaches"),
    [({}, True), ({"graph_gradient": "task"}, False), ({"graph_gradient": "task", "detach_input": True}, True)],
)
def test_only_the_tasks_gradient_reaches_the_layers_before_the_module(given, detaches):
    assert make_setup(catalogue()["digits"], parse_model("GCN-dDGM*-E"), given).settings.detach_input is detaches
