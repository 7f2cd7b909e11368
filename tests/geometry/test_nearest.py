"""The `tree` backend at an infinite temperature in Euclidean space, where it has a search of its own."""

import math

import laws
import numpy as np
import pytest
import torch
from laws import SIGNIFICANCE
from scipy.spatial.distance import cdist

from lgi import ProductManifold, knn, sample_neighbors
from lgi.geometry.sampling.neighbors import draw_neighbors

TREE = ("tree", "cpu")


def points(kind, count, dim):
    z = laws.clustered(count, dim)
    if kind == "grid":
        return (2 * z).round()
    if kind == "padded":
        z[::2] = 0
    return z


def assert_are_nearest(found, distances):
    """Ties may fall either way, so this compares the distances, and wants no neighbour twice."""
    expected = np.sort(np.pad(distances, [(0, 0), (0, found.shape[1])], constant_values=np.inf))[:, : found.shape[1]]
    np.testing.assert_allclose(np.where(found < 0, np.inf, np.take_along_axis(distances, found, 1)), expected, 1e-5)
    ordered = np.sort(found)
    assert ((np.diff(ordered) > 0) | (ordered[:, 1:] < 0)).all()


@pytest.mark.parametrize("kind", ["distinct", "grid", "padded"])
@pytest.mark.parametrize(
    ("sizes", "dim", "k"),
    [([1, 7, 16, 17, 100], 3, 8), ([40, 300], 37, 64), ([1, 1400, 3, 280], 2, 5), ([1300], 20, 1), ([200], 4, 65)],
)
def test_neighbours_are_the_nearest_with_and_without_a_tree(kind, sizes, dim, k):
    z, batch = points(kind, sum(sizes), dim), torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes))
    distances = np.where((batch[:, None] == batch).numpy(), cdist(z, z), np.inf)
    manifold = ProductManifold("E", dim)
    assert_are_nearest(sample_neighbors(z, manifold, k, math.inf, 0, batch, allow_self=True).numpy(), distances)
    np.fill_diagonal(distances, np.inf)
    assert_are_nearest(sample_neighbors(z, manifold, k, math.inf, 0, batch).numpy(), distances)


@pytest.mark.parametrize("kind", ["distinct", "grid"])
@pytest.mark.parametrize("count", [300, 1300])
@pytest.mark.parametrize("telling", [slice(None), slice(3), slice(-3, None)])
def test_sums_that_are_given_up_early_lose_no_neighbour(kind, count, telling):
    z = torch.zeros(count, 70)
    z[:, telling] = points(kind, count, 70)[:, telling]
    found = sample_neighbors(z, ProductManifold("E", 70), 5, math.inf, 0, allow_self=True)
    assert_are_nearest(found.numpy(), cdist(z, z))


@pytest.mark.parametrize("kind", ["distinct", "padded"])
def test_other_queries_find_their_nearest_in_a_deep_tree(kind):
    x, y = points(kind, 6000, 3), points(kind, 500, 3) * 1.5
    batch_x, batch_y = (torch.arange(6000) >= 4500) * 2, (torch.arange(500) >= 300) + (torch.arange(500) >= 320).long()
    rows, found = knn(x, y, 6, batch_x, batch_y)
    assert torch.equal(rows, (batch_y != 1).nonzero().flatten().repeat_interleave(6))
    distances = np.where((batch_y[:, None] == batch_x).numpy(), cdist(y, x), np.inf)
    assert_are_nearest(found.view(-1, 6).numpy(), distances[batch_y != 1])


@pytest.mark.parametrize("squared", [False, True])
def test_draws_and_keys_are_the_limit_of_a_rising_temperature(squared):
    z, manifold = laws.clustered(300, 4), ProductManifold("E", 4, scale=0.3)
    finite, infinite = (
        draw_neighbors(z, manifold, 5, torch.tensor(temperature), 0, None, "tree", squared=squared)
        for temperature in (1e14, 1e15)
    )
    assert torch.equal(finite.indices, infinite.indices)
    torch.testing.assert_close(10 * finite.keys, infinite.keys, rtol=1e-5, atol=0)


@pytest.mark.parametrize(("tied", "far"), [(7, 0), (40, 0), (40, 600)])
def test_ties_fall_uniformly_and_independently(tied, far):
    z, manifold = torch.cat([torch.zeros(tied, 3), 9 + laws.clustered(far, 3)]), ProductManifold("E", 3)
    draws, _ = laws.repeated_draws(TREE, manifold, z, 3, 60_000, 5, 1e15)
    logits = laws.log_weights(manifold, z[:tied], 3, 1.0)
    assert laws.ordered_pairs_p_value(draws, logits) > SIGNIFICANCE
    assert min(laws.conditional_p_values(draws, logits)) > SIGNIFICANCE
    p, (left, right) = np.exp(logits) / (tied - 1), draws[:, 0].reshape(-1, 2).T
    observed = np.bincount(left * tied + right, minlength=tied**2)
    assert laws.chi_square(observed, np.outer(p, p) * len(left)) > SIGNIFICANCE


def test_the_seed_decides_the_ties():
    z, manifold = torch.zeros(100, 2), ProductManifold("E", 2)
    first, again, other = (sample_neighbors(z, manifold, 5, math.inf, seed) for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert (first == other).float().mean() < 0.05  # Chance gives 1 in 99.
