"""What holds for every method, and what the shared code offers to a new one."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest
import torch
from graphs import CPU, communities
from pins import CURVES, read
from sklearn.svm import SVC
from tiny_runs import tiny_setup, train_tiny

from lgi.cli.settings_page import with_present_tables
from lgi.data.kinds import NODES
from lgi.methods import all_methods
from lgi.methods.cusp import FilterSettings
from lgi.methods.cusp.gprgnn import GPRGNN
from lgi.methods.names import parse_model
from lgi.pipeline.study.plan import load_study
from lgi.training import trainer
from lgi.training.checkpoints import Checkpoint, StoppedError
from lgi.training.learners.base import Learner
from lgi.training.learners.estimators import best_on_validation
from lgi.training.method import Cost, Method, Model
from lgi.training.runs.settings import Settings, schema_of
from lgi.training.tasks.nodes import NodeTask
from lgi.training.trainer import train
from lgi.yaml_files import CONFIG

NAMES = [
    method.name.format(layer=method.options.layers and method.options.layers[0], signature="EH")
    for method in all_methods()
]
SMALL = {"width": 16, "walks": 2, "walk_length": 6, "walk_dim": 4, "batch_size": 8, "dropout": 0.1, "eval_samples": 2}
SMALL |= {"inner_steps": 4, "unrolled_steps": 2, "selection_samples": 1, "passes": 2}
SMALL |= {"log_temperature": 0.0}  # so that a small limit binds, whichever way the temperature moves
# Some settings count only beside another.
CONTEXTS = [{}, {"backbone": "residual"}, {"parts": 4}, {"spaces": "ricci"}, {"reward_weight": 1}]
CONTEXTS += [{"edge_mask": "top"}]
FOR_A_MISSING_GRAPH = ("k", "neighbor_metric")
# Where the next value in a setting's range would be invalid, or too near to matter.
OTHER_VALUES = {
    **{"width": 24, "heads": 2, "parts": 5, "hidden_per_dim": 2, "backend": "dense", "backbone": "residual"},
    **{"components": "H4 S4", "spaces": "ES", "jaccard_threshold": 0.6, "log_temperature_limit": 1e-6},
    **{"metric_start": "identity", "self_loops": "remove", "denoising_share": 0.5, "pass_tolerance": 100.0},
    **{"anchors": 20, "passes": 0, "least_similarity": 0.4, "keep_prior": 0.95, "manifold": "H"},
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def another_value(name, setup):
    value, rules = setup.settings.values()[name], schema_of(setup.model.method.declared[name])
    if name in OTHER_VALUES:
        return OTHER_VALUES[name]
    if "enum" in rules:
        return next(each for each in rules["enum"] if each != value)
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else value / 2 or 0.3


@pytest.mark.parametrize("name", NAMES)
def test_a_setting_changes_a_run_exactly_if_its_method_says_so(name, monkeypatch):
    method, outcomes = parse_model(name).method, {}
    data = "graph" if NODES in method.inputs.tasks else "motifs"

    # A record has no loss of the final evaluation, and its accuracy on so few nodes may be perfect either way.
    assessments, assess = [], trainer._assess
    monkeypatch.setattr(trainer, "_assess", lambda learner: assessments.append(assess(learner)) or assessments[-1])

    def outcome(setup):
        if setup.key not in outcomes:
            record, history = train_tiny(setup)
            assert record.result.status == "ok", setup.settings.changed()
            outcomes[setup.key] = (
                replace(record.result, seconds=0),
                [each.tobytes() for each in history.curves.values()],
                assessments.pop().scores["val_loss"].item(),
            )
        return outcomes[setup.key]

    # A run could choose the very value that it is compared with, so what it may choose is given.
    default = tiny_setup(data, name)
    small = {each: default.settings.values()[each] for each in default.adapted} | SMALL
    small |= {"protocol": "few_labels"} if name == "LGI" else {}  # Only then does it use all its latent graphs.
    setups = [(small | each, tiny_setup(data, name, **small | each)) for each in CONTEXTS]
    wrong = []
    for setting in [*method.reads, *method.own_settings, "lr", "weight_decay", "symmetrize", "self_loops"]:
        given, setup = next((each for each in setups if setting in each[1].read_settings), setups[0])
        other = tiny_setup(data, name, **given | {setting: another_value(setting, setup)})
        changes = outcome(other) != outcome(setup)
        if not changes and setting in FOR_A_MISSING_GRAPH and not method.inputs.needs_graph:
            on_table = [tiny_setup("table", name, **each.settings.changed()) for each in (setup, other)]
            changes = outcome(on_table[0]) != outcome(on_table[1])
        if changes != (setting in setup.read_settings):
            wrong.append(setting)
    assert wrong == []


def test_every_method_has_pinned_curves():
    pinned = {parse_model(read(path)["model"]).method for path in CURVES}
    assert [method.name for method in all_methods() if method not in pinned] == []


def test_the_manual_has_the_declared_settings():
    page = (CONFIG.parent / "docs" / "settings.md").read_text()
    assert "| `metric_start` | `signature` |" in page
    assert page == with_present_tables(page), "run: python -m lgi.cli.settings_page docs/settings.md"


@pytest.mark.parametrize("path", sorted((CONFIG / "studies").glob("*.yaml")), ids=lambda path: path.stem)
def test_a_built_in_study_sets_nothing_in_vain(path):
    assert load_study(path).warnings == []


@pytest.mark.parametrize(
    ("experiment", "warnings"),
    [
        ("models: GCN, layers: [2, 8], parts: 50", ["layers has no effect, as", "parts has no effect, as"]),
        ("models: GCN-dDGM-E, ablation: typo", ["ablation has no effect"]),
        ("models: [GPRGNN, MLP], width: [16, 256]", ["width has no effect on GPRGNN, whose rows"]),
        ("models: LGI, activation: [elu, relu]", ["activation has no effect"]),
        ("models: MLP, protocol: few_labels, labels_per_class: [2, 3], choose: labels_per_class", ["sets differ"]),
        ("models: [MLP, GCN-dDGM-E], k: [2, 3]", []),
        ("models: LGI, interplay_hops: 2, reward_weight: 1, reward_beta: 0.5", []),
    ],
)
def test_a_setting_without_effect_is_named(experiment, warnings, tmp_path):
    (tmp_path / "mine.yaml").write_text(f"experiments:\n  main: {{datasets: cora, {experiment}}}")
    found = load_study(tmp_path / "mine.yaml").warnings
    assert len(found) == len(warnings)
    assert all(part in text for part, text in zip(warnings, found, strict=True))


@pytest.mark.parametrize("name", ["GCN-kNN", "GCN-random"])
def test_a_control_on_a_users_table_keeps_k_incoming_edges(name, tmp_path):
    (tmp_path / "rows.csv").write_text("a,kind\n1,x\n2,y\n")
    text = "datasets: {rows: {nodes: rows.csv, label: kind}}\n"
    text += f"experiments: {{main: {{datasets: [rows, digits], models: {name}}}}}"
    (tmp_path / "mine.yaml").write_text(text)
    own, built_in = (cell.setup.settings for cell in load_study(tmp_path / "mine.yaml").experiments[0].cells)
    assert own == built_in
    assert not own.symmetrize


class TwoRates(Learner):
    """It has optimisers of its own, a schedule, and a tensor that it changes by hand."""

    def __init__(self, task, model, settings):
        super().__init__(task, GPRGNN(task, model, FilterSettings()), settings)
        self.own_optimizers = {
            "encoder": torch.optim.Adam(self.network.encoder.parameters(), 0.05),
            "filter": torch.optim.SGD([self.network.gamma], 0.1, momentum=0.9),
        }
        self.own_state = {"boost": torch.ones(())}

    def run_epoch(self, observe):
        return self.train_in_batches(self.step, observe)

    def step(self, batch):
        total, losses = self.losses(batch, self.predict(batch))
        (total * self.own_state["boost"].add_(self.epoch)).backward()
        for optimizer in self.own_optimizers.values():
            optimizer.step()
            optimizer.zero_grad()
            optimizer.param_groups[0]["lr"] *= 0.8
        return losses


def test_a_method_with_its_own_optimisers_carries_on_from_a_checkpoint(tmp_path):
    settings, stop = Settings(epochs=5), Event()
    arguments = NodeTask(communities(), 0, settings, CPU), Model(Method(name="Two", build=f"{__name__}:TwoRates"))
    stop.set()
    for _ in range(2):
        with pytest.raises(StoppedError):
            train(*arguments, settings, 0, checkpoint=Checkpoint(tmp_path / "run.npz", 0, stop))
    resumed = train(*arguments, settings, 0, checkpoint=Checkpoint(tmp_path / "run.npz", 99, Event())).history.curves
    assert resumed["val_loss"][-1] < resumed["val_loss"][0]
    np.testing.assert_equal(resumed, train(*arguments, settings, 0).history.curves)


def test_data_past_a_methods_limit_gives_a_row_with_the_reason(monkeypatch):
    limited = replace(
        parse_model("MLP").method,
        cost=Cost(skip_reason=lambda settings, counts: f"{counts['nodes']} nodes are too many"),
    )
    monkeypatch.setattr("lgi.pipeline.runs.setups.parse_model", lambda name: Model(limited))
    result = train_tiny(tiny_setup("table", "MLP"))[0].result
    assert (result.status, result.message, result.test_score) == ("skipped", "60 nodes are too many", None)


def test_an_estimators_settings_are_chosen_by_the_validation_labels_alone():
    data, candidates = communities(100), [{"gamma": 100.0}, {"gamma": 0.1}, {"gamma": 50.0}]
    task = NodeTask(data, 0, Settings(), CPU)
    altered = replace(data, y=np.where(np.isin(np.arange(300), task.roles.test), 0, data.y))
    fit, again = (best_on_validation(SVC(), candidates, each) for each in (task, NodeTask(altered, 0, Settings(), CPU)))
    expected = SVC(gamma=0.1).fit(data.x[task.roles.train], data.y[task.roles.train]).predict(data.x)
    assert fit.metrics == {"chosen gamma": 0.1}
    assert np.array_equal(fit.outputs.argmax(dim=1), expected)
    assert torch.equal(fit.outputs, again.outputs)


@pytest.mark.parametrize("name", ["MLP", "GCN-dDGM*-E", "GPRGNN"])
def test_the_values_of_nodes_are_one_more_objective(name):
    data = communities(60, noise=0.3)
    data, settings = replace(data, y=(100 + 10 * data.x[:, 0] - 5 * data.x[:, 1])), Settings(epochs=150)
    result = train(NodeTask(data, 0, settings, CPU, "r2"), parse_model(name), settings, 0).result
    assert (result.metric, result.latent_homophily) == ("r2", None)
    assert result.test_score > 0.8
    assert 0 < result.per_target["test_mae target"] < 3
