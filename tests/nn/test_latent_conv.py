"""What `LatentConv` computes and learns."""

import pytest
import torch
from torch.nn.functional import mse_loss
from torch.testing import assert_close

from lgi import LatentConv, ProductManifold

BATCH = torch.tensor([0] * 30 + [1] * 3 + [2] + [4] * 16)


class Torus(ProductManifold):
    def distance(self, u, v):
        return self.scales[0] * (torch.remainder(u - v + 1, 2) - 1).norm(dim=-1)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def heard_by(layer, point, x, *more, **pos):
    """The other points whose features reach this point's output."""
    x = x.clone().requires_grad_()
    layer.eval()(x, *more, **pos)[point].sum().backward()
    return set(x.grad.any(dim=1).nonzero().flatten().tolist()) - {point}


def by_definition(layer, x, batch):
    """A new layer in evaluation, one point and one neighbour at a time."""
    parts, manifold = layer.aggregate, layer.manifold
    z, rows = layer.embed(x), []
    for i in range(len(x)):
        others = [j for j in range(len(x)) if j != i and batch[j] == batch[i]] or [i]
        lengths, order = (manifold.distance(z[i], z[others]) / manifold.scales.mean()).sort()
        messages = []
        for length, j in zip(lengths[: layer.k], torch.tensor(others)[order], strict=False):
            hats = (1 - (length - torch.linspace(0, 2, 24)).abs() * 23 / 2).clamp_min(0)
            offset = torch.cat([x[j] - x[i], (z[j] - z[i]) / 2])
            messages.append((parts.own(x[i]) + parts.difference(offset) + hats @ parts.radial).relu())
        weights = (-parts.log_temperature.exp() * lengths[: layer.k]).softmax(dim=0)
        rows.append(parts.output(torch.cat([x[i], weights @ torch.stack(messages), torch.stack(messages).amax(dim=0)])))
    return torch.stack(rows)


@pytest.mark.parametrize(
    "space",
    [{}, {"signature": "EHS", "dim": 2}, {"signature": "HS", "dim": (3, 1)}, {"manifold": Torus("E", 2)}],
    ids=str,
)
def test_it_follows_its_definition_on_unequal_clouds(space):
    layer, x = LatentConv(5, 7, k=4, **space).eval(), torch.randn(len(BATCH), 5)
    torch.nn.init.normal_(layer.aggregate.radial)
    assert_close(layer(x, BATCH), by_definition(layer, x, BATCH), atol=1e-4, rtol=1e-4)


def test_evaluation_is_repeatable_and_follows_the_points_whatever_their_order_or_company():
    layer, x, order = LatentConv(5, 7), torch.randn(len(BATCH), 5), torch.randperm(len(BATCH))
    layer(3 * x + 1, BATCH)
    whole = layer.eval()(x, BATCH)
    assert torch.equal(whole, layer(x, BATCH))
    assert_close(layer(x[order], BATCH[order]), whole[order])
    assert_close(layer(x[:30]), whole[:30])


@pytest.mark.parametrize("unit", [1e-8, 1e-3, 1e3, 1e8, torch.logspace(-1, 5, 5)], ids=str)
@pytest.mark.parametrize("has_pos", [False, True])
def test_the_units_of_the_features_and_positions_do_not_matter(unit, has_pos):
    layer, x, pos = LatentConv(5, 7), torch.randn(200, 5), torch.randn(200, 3)
    outputs = []
    for factor in (1, unit):
        torch.manual_seed(0)
        layer.reset_parameters()
        given = {"pos": (pos + 5) * torch.as_tensor(factor).max()} if has_pos else {}
        outputs.append([layer.train(mode)((x + 2) * factor, **given) for mode in (True, False)])
    assert_close(*outputs, atol=2e-3, rtol=0)
    assert_close(*outputs[1], atol=1e-4, rtol=0)


def test_its_gradient_for_features_and_positions_is_the_true_one():
    layer = LatentConv(2, 2, k=3, signature="EHS", dim=2).double()
    for parameter in (layer.gain, layer.aggregate.radial):
        torch.nn.init.normal_(parameter, std=0.1)
    inputs = [torch.randn(9, 2, dtype=torch.float64, requires_grad=True) for _ in range(2)]
    assert torch.autograd.gradcheck(lambda x, pos: layer(x, pos=pos), inputs)


def test_it_starts_from_the_nearest_positions():
    layer, x, pos = LatentConv(5, 7, k=4), torch.randn(60, 5), torch.randn(60, 3) * torch.tensor([9, 1, 0.1])
    layer(x, pos=pos)
    for point, nearest in enumerate(torch.cdist(pos, pos).argsort()[:10, 1:5]):
        assert heard_by(layer, point, x, pos=pos) == set(nearest.tolist())


@pytest.mark.parametrize(
    "x",
    [torch.zeros(0, 3), torch.ones(1, 3), torch.zeros(20, 3), torch.full((20, 3), 0.3), torch.eye(3).repeat(12, 1)],
    ids=["no point", "one point", "zeros", "a constant", "one-hot"],
)
def test_degenerate_clouds_give_moderate_outputs_and_gradients(x):
    layer = LatentConv(3, 4)
    out = layer(x)
    out.square().sum().backward()
    assert out.shape == (len(x), 4)
    assert all(each.abs().sum() < 1e4 for each in [out, *(parameter.grad for parameter in layer.parameters())])
    assert (layer.eval()(x).abs() < 10).all()


def test_a_feature_that_training_has_long_not_seen_is_not_magnified_without_bound():
    layer, rare = LatentConv(3, 4), torch.cat([torch.randn(40, 2), torch.eye(40, 1)], dim=1)
    seen = layer(rare).abs().max()
    for _ in range(300):
        layer.standardize(rare * torch.tensor([1, 1, 0]))
    assert layer.eval()(rare).abs().max() < 10 * seen


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: LatentConv(-1, 4), "in_channels must be at least 1"),
        (lambda: LatentConv(3, 4, k=0), "k must be at least 1"),
        (lambda: LatentConv(3, 4)(torch.randn(2, 9, 3)), r"shape \[points, 3\]"),
        (lambda: LatentConv(3, 4, dim=2)(torch.randn(9, 3), pos=torch.randn(9, 3)), "at most the manifold's 2"),
        (lambda: LatentConv(3, 4)(torch.randn(9, 3), torch.zeros(2, 5).long()), "batch must hold one integer"),
        (lambda: LatentConv(3, 4)(torch.full((9, 3), torch.nan)), "must be finite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_plain_loss_finds_clusters_among_noise_columns():
    """A point's own reading leaves a squared error of ½, and those of its cluster about a fifth of that."""
    batch, cluster = torch.arange(8).repeat_interleave(48), torch.arange(32).repeat_interleave(12)
    layer = LatentConv(13, 1)
    optimizer, losses = torch.optim.Adam(layer.parameters(), lr=0.01), []
    for _ in range(600):
        places, values = torch.randn(32, 2)[cluster], torch.randn(32, 1)[cluster]
        x = torch.cat([places + 0.05 * torch.randn(384, 2), torch.randn(384, 10), values + torch.randn(384, 1)], dim=1)
        loss = mse_loss(layer(x, batch), values)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert sum(losses[-50:]) / 50 < 0.2
