"""The compiled passes against their definition, the torch network under autograd."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from layouts import chains
from planted_classes import planted, subgraphs
from scipy import sparse

from lgi import ProductManifold
from lgi.data.kinds import Batching
from lgi.data.subgraphs import Batches, MappedGraph, write_mapped_graph
from lgi.geometry.kernels.cpu.jit import component_kinds
from lgi.geometry.sampling.tree import draw_among
from lgi.methods.ddgm.compiled.activations import ACTIVATIONS, activate, dropout
from lgi.methods.ddgm.compiled.adam import CompiledAdam
from lgi.methods.ddgm.compiled.learners import CompiledBatchLearner, CompiledNodeLearner
from lgi.methods.ddgm.compiled.lengths import LARGEST_DIM, weighted_lengths
from lgi.methods.ddgm.compiled.repeats import without_repeats
from lgi.methods.ddgm.learners import torch_learner
from lgi.methods.names import parse_model
from lgi.training.learners.base import GradientLearner
from lgi.training.learners.building import make_learner
from lgi.training.monitor import Monitor
from lgi.training.runs.settings import Settings
from lgi.training.tasks.mini_batches import TRAINING
from lgi.training.tasks.molecules import MoleculeTask
from lgi.training.tasks.nodes import NodeTask
from lgi.training.tasks.subgraphs import SubgraphTask

CPU = torch.device("cpu")


def awkward(count=101, classes=3, thin=False):
    """With unlabelled and isolated nodes, self-loops, repeated and one-way edges, and sizes that fill no vector."""
    generator = np.random.default_rng(1)
    x = generator.normal(size=(count, 21)).astype(np.float32)
    edges = np.hstack([generator.integers(2, count, size=(2, 3 * count)), [[3, 4, 4], [3, 5, 5]]])
    return replace(
        planted(count),
        x=sparse.csr_array(x * (generator.random(x.shape) < 0.2)) if thin else x,
        y=np.where(np.arange(count) % 11 == 10, -1, np.arange(count) % classes),
        class_names=np.arange(classes).astype(str),
        edge_index=edges,
    )


class Twins:
    """A compiled learner and a plain one with the same weights, draws and dropout. Neither takes a step."""

    def __init__(self, task, name, settings, monkeypatch):
        model = parse_model(name)
        torch.manual_seed(0)
        self.fast = make_learner(task, model, settings)
        self.plain = torch_learner(task, model, settings)
        assert isinstance(self.fast, CompiledNodeLearner | CompiledBatchLearner)
        self.fast.weights += 0.1 * torch.randn_like(self.fast.weights)  # biases start at zero, and scales alike
        self.plain.weights.copy_(self.fast.weights)
        self.gradients, self.draws = [], []
        for learner in (self.fast, self.plain):
            learner.optimizer.step = lambda gradient: self.gradients.append(gradient.clone())
        monkeypatch.setattr("lgi.methods.ddgm.compiled.ddgm.draw_among", self._draw)
        monkeypatch.setattr("lgi.nn.ddgm.draw_neighbors", self._replay)
        if settings.dropout:
            self.plain.network.dropout.forward = self._drop

    def _draw(self, *arguments, **options):
        """The plain network gets the whole graph, even where the compiled one asks for a few rows at a time."""
        law = arguments[:6]
        if not self.draws or self.draws[-1][0][-1] != law[-1]:  # the seeds
            self.draws.append((law, options, draw_among(*law, **options)))
        return draw_among(*arguments, **options)

    def _replay(self, z, manifold, k, temperature, seed, batch, backend, **options):
        """Both must ask for the same draw. They share one answer, as rounding can reorder the sampler's noise."""
        (points, signature, scales, heat, *rest), asked, drawn = self.draws.pop(0)
        np.testing.assert_allclose(points, z.detach(), atol=1e-5)
        assert [*scales, heat] == pytest.approx([*manifold.scales.tolist(), temperature.item()], rel=1e-5)
        starts = asked.pop("starts")
        assert (signature, rest, asked) == (manifold.signature, [k, seed], options)
        assert starts is None if batch is None else np.array_equal(np.diff(starts), batch.bincount())
        return torch.from_numpy(drawn), None

    def _drop(self, h):
        if not self.plain.network.training:
            return h
        ones = np.ones((len(h), -(-h.shape[1] // 16) * 16), np.float32)
        mask = dropout(ones, self.plain.settings.dropout, int(torch.randint(2**62, ())))
        return h * torch.from_numpy(mask[:, : h.shape[1]])

    def both(self, act):
        results = []
        for learner in (self.fast, self.plain):
            torch.manual_seed(2)
            results.append(act(learner))
        return results

    def check_gradients(self):
        named = dict(self.plain.network.named_parameters())
        fast, plain = (each.split([parameter.numel() for parameter in named.values()]) for each in self.gradients[-2:])
        for name, ours, theirs in zip(named, fast, plain, strict=True):
            # What a softmax or a shift of all points cancels is zero but for rounding.
            tolerance = 2e-4 * theirs.abs().max() + 2e-6 * self.gradients[-1].abs().max()
            assert (ours - theirs).abs().max() <= tolerance, name
        torch.testing.assert_close(self.fast.reward.average, self.plain.reward.average)
        assert not self.draws


def curves_of_an_epoch(learner):
    monitor = Monitor(learner)
    learner.run_epoch(monitor.observe)
    return monitor.curves()


def check_epochs(twins):
    for _ in range(2):  # the second has a reward to remember, and the first's gradients to forget
        ours, theirs = twins.both(curves_of_an_epoch)
        assert list(ours) == list(theirs)
        for name in theirs:
            assert ours[name] == pytest.approx(theirs[name], rel=2e-4, abs=1e-5), name
        twins.check_gradients()


SIGNATURES = ["E", "H", "S", "EHS", "HHSS"]
LATENT = [f"{layer}-dDGM{star}-{each}" for layer, star, each in product(["GCN", "GAT", "GATv2"], ["", "*"], SIGNATURES)]
VARIED = [
    {"modules": 2},
    {"modules": 3, "width": 44, "hidden_per_dim": 3},
    {"width": 4, "dim": 1, "k": 1},
    {"width": 128, "dim": 9},
    {"dim": 6, "dim_counts": "total", "squash": "sigmoid"},
    {"activation": "relu", "self_loops": "keep"},
    {"activation": "leaky_relu", "self_loops": "remove", "symmetrize": True},
    {"dropout": 0.4, "modules": 2},
    {"allow_self": True, "squared": True},
    {"k": 120},
    {"scale_euclidean": False, "scale": 0.9, "log_temperature": 5.0},
    {"log_temperature": -5.0, "modules": 2},
    {"log_temperature": 7.0, "log_temperature_limit": None},
    {"reward": "centred"},
    {"reward": "batch"},
    {"graph_loss_weight": 0.3, "graph_loss_reduction": "sum", "reward_beta": 0.5},
    {"graph_loss_weight": 0.0},
    {"sample_in_eval": False},
    {"selection_samples": 3},
]


@pytest.mark.parametrize("name", ["MLP", "GCN", "GAT", "GATv2", *LATENT])
def test_every_model_has_the_plain_networks_curves_and_gradients(name, monkeypatch):
    check_epochs(Twins(NodeTask(awkward(), 0, Settings(), CPU), name, Settings(), monkeypatch))


@pytest.mark.parametrize("name", ["GCN-dDGM-EHS", "GAT-dDGM-EHS", "GATv2-dDGM-EHS"])
@pytest.mark.parametrize("given", VARIED, ids=lambda given: "-".join(given))
def test_so_has_every_setting(name, given, monkeypatch):
    settings = Settings(**given)
    check_epochs(Twins(NodeTask(awkward(), 0, settings, CPU), name, settings, monkeypatch))


@pytest.mark.parametrize(
    ("data", "metric"),
    [(awkward(thin=True), "accuracy"), (awkward(classes=19), "accuracy"), (awkward(classes=2), "roc_auc")],
    ids=["sparse", "many classes", "roc_auc"],
)
def test_so_has_every_kind_of_data(data, metric, monkeypatch):
    check_epochs(Twins(NodeTask(data, 0, Settings(), CPU, metric), "GCN-dDGM-HS", Settings(), monkeypatch))


@pytest.mark.parametrize("name", ["MLP", "GCN", "GCN-dDGM-EHS", "GAT-dDGM*-H", "GATv2-dDGM-S"])
@pytest.mark.parametrize("kind", ["sum", "mean", "subgraphs"])
def test_so_have_batches(name, kind, monkeypatch, tmp_path):
    settings = Settings(batch_size=16, modules=2, pooling="mean" if kind == "subgraphs" else kind)
    task = subgraphs(settings, tmp_path) if kind == "subgraphs" else MoleculeTask(chains(60), 0, settings, CPU)
    twins = Twins(task, name, settings, monkeypatch)
    for batch in task.batches(TRAINING)[1]:
        torch.testing.assert_close(
            *twins.both(lambda learner, batch=batch: list(map(float, learner.step(batch)[:2]))), rtol=2e-4, atol=1e-5
        )
        twins.check_gradients()
    ours, theirs = twins.both(lambda learner: learner.assess(2).scores)
    torch.testing.assert_close(ours, theirs, rtol=2e-4, atol=1e-5)


@pytest.mark.parametrize("layer", ["GCN", "GAT", "GATv2"])
@pytest.mark.parametrize(
    "given",
    [{}, {"modules": 2}, {"modules": 3}, {"allow_self": True, "dropout": 0.3}, {"sample_in_eval": False}],
    ids=str,
)
def test_a_subgraph_draws_only_the_rows_that_reach_its_targets(layer, given, monkeypatch, tmp_path):
    settings = Settings(k=2, log_temperature=2, **given)
    edges = np.random.default_rng(0).integers(1500, size=(2, 9000))
    write_mapped_graph(replace(planted(1500), edge_index=edges), tmp_path / "graph", symmetrize=True)
    batching = Batching(protocol="cv10", split=0, batch_size=10, fanout=10, hops=2)
    task = SubgraphTask(
        Batches(MappedGraph.open(tmp_path / "graph"), batching, tmp_path), settings, CPU, uses_graph=True
    )
    twins, batch = Twins(task, f"{layer}-dDGM-EH", settings, monkeypatch), next(task.training_batches())
    twins.both(lambda learner: learner.step(batch))
    twins.check_gradients()
    assert (twins.fast.compiled.neighbors < 0).mean() > 0.5
    torch.testing.assert_close(
        *twins.both(lambda learner: learner.draws(batch, 1)[0].outputs[:10]), rtol=2e-4, atol=1e-5
    )


@pytest.mark.parametrize(
    "given",
    [
        {"squash": "none"},
        {"detach_input": False},
        {"edge_direction": "both"},
        {"graph_loss_term": "prob"},
        {"backend": "dense"},
        {"dim": LARGEST_DIM + 1},
    ],
    ids=lambda given: "-".join(given),
)
def test_what_is_not_compiled_trains_in_torch(given):
    learner = make_learner(NodeTask(planted(), 0, Settings(), CPU), parse_model("GCN-dDGM-H"), Settings(**given))
    assert type(learner) is GradientLearner


@pytest.mark.parametrize("kind", "EHS")
@pytest.mark.parametrize(("dim", "size"), [(4, 1e-6), (4, 1e-2), (4, 1), (9, 1), (LARGEST_DIM, 1)])
def test_lengths_hold_from_the_origin_to_the_corners(kind, dim, size):
    generator = torch.Generator().manual_seed(0)
    z = size * (2 * torch.randn(200, dim, generator=generator)).tanh()
    z[0], z[1] = 0, z[2]
    neighbors = torch.cat([torch.randint(200, (200, 3), generator=generator), torch.arange(200).roll(1)[:, None]], 1)
    weights = torch.randn(200, generator=generator)
    total, gradient, _ = weighted_lengths(
        np.pad(z.numpy(), [(0, 0), (0, -dim % 16)]),
        component_kinds(kind),
        np.float32([0.5]),
        dim,
        False,
        neighbors.numpy(),
        np.arange(200),
        weights.numpy(),
    )
    exact = z.double().requires_grad_()
    terms = weights[:, None] * ProductManifold(kind, dim).distance(exact[:, None], exact[neighbors])
    terms.sum().backward()
    assert total == pytest.approx(terms.sum().item(), abs=1e-6 * terms.abs().sum().item())
    np.testing.assert_allclose(gradient[:, :dim], exact.grad, atol=2e-4 * exact.grad.abs().max().item())


@pytest.mark.parametrize("name", ["elu", "tanh", "sigmoid"])
def test_activations_keep_their_digits_near_zero_and_their_limits_far_from_it(name):
    sizes = np.geomspace(1e-20, 1e20, 799)
    x = np.concatenate([sizes, -sizes, [0, np.nan]]).astype(np.float32).reshape(-1, 16)
    expected = getattr(torch.nn.functional, name)(torch.from_numpy(x).double())
    activate(x, np.zeros(16, np.float32), ACTIVATIONS[name])
    np.testing.assert_allclose(x, expected, rtol=1e-6, atol=1e-30)


def test_dropout_drops_its_share_independently():
    first, second = (dropout(np.ones((4000, 32), np.float32), 0.3, seed) for seed in (0, 1))
    assert np.unique(first) == pytest.approx([0, 1 / 0.7])
    assert (first == 0).mean(axis=0) == pytest.approx(0.3, abs=0.03)
    alike = np.corrcoef(np.hstack([first[1:], first[:-1], second[1:]]).T)
    assert abs(alike - np.eye(96)).max() < 0.08


def test_only_tables_of_mostly_repeated_rows_are_shortened():
    generator = np.random.default_rng(0)
    kinds = generator.normal(size=(5, 11)).astype(np.float32)
    x = kinds[generator.integers(5, size=80)]
    distinct, selection = without_repeats(x)
    assert len(distinct) == 5
    np.testing.assert_array_equal(distinct[selection.columns], x)
    assert without_repeats(kinds) is kinds
    x[:, 0], x[0, 1] = 1e30, 7  # The rows now differ by too little to change their keys.
    assert without_repeats(x) is x


@pytest.mark.parametrize(("decoupled", "warmup_steps"), [(False, 0), (True, 0), (False, 7)])
def test_the_compiled_adam_takes_torchs_steps(decoupled, warmup_steps):
    torch.manual_seed(0)
    ours = torch.randn(53)
    theirs = ours.clone()
    adam = CompiledAdam(ours, 0.01, 0.1, decoupled=decoupled, warmup_steps=warmup_steps)
    reference = torch.optim.Adam([theirs], weight_decay=0.1, decoupled_weight_decay=decoupled)
    for step, gradient in enumerate(torch.randn(20, 53) * torch.logspace(-9, 3, 53), start=1):
        adam.step(gradient)
        theirs.grad, reference.param_groups[0]["lr"] = gradient, 0.01 * min(1, step / (warmup_steps or 1))
        reference.step()
    torch.testing.assert_close(ours, theirs)
    for name, value in reference.state[theirs].items():
        torch.testing.assert_close(adam.state[name], value)
