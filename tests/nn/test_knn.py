"""`knn` and `knn_graph`, against SciPy's distances and the examples of PyG's manual."""

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist
from torch.testing import assert_close
from torch_geometric.nn import EdgeConv

from lgi import ProductManifold, knn, knn_graph, sample_neighbors

FLAT = ProductManifold("E", dim=3)
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])


def by_sorting(x, y, k, batch_x, batch_y, metric="euclidean", skips_itself=False):
    distances = cdist(y.double(), x.double(), metric)
    distances[(batch_y[:, None] != batch_x).numpy()] = np.inf
    if skips_itself:
        np.fill_diagonal(distances, np.inf)
    return [[row, at] for row, own in enumerate(distances) for at in own.argsort()[:k] if own[at] < np.inf]


@devices
@pytest.mark.parametrize("cosine", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_neighbours_are_exact_and_in_order_on_unequal_clouds(seed, cosine, device):
    """Clouds may be smaller than k, missing on one side, or in no order."""
    torch.manual_seed(seed)
    width, k, metric = (2, 3, 40)[seed % 3], 1 + 3 * seed, "cosine" if cosine else "euclidean"
    x, y = torch.randn(150, width + cosine), torch.randn(60, width + cosine)
    batch_x, batch_y = (torch.rand(150) ** 3 * 9).long() * 2, torch.randint(20, (60,))
    if seed % 2:
        batch_x, batch_y = batch_x.sort().values, batch_y.sort().values
    found = knn(x.to(device), y.to(device), k, batch_x.to(device), batch_y.to(device), cosine)
    assert found.T.tolist() == by_sorting(x, y, k, batch_x, batch_y, metric)
    for loop in (False, True):
        edges = knn_graph(x.to(device), k, batch_x.to(device), loop, cosine=cosine)
        assert edges.flip(0).T.tolist() == by_sorting(x, x, k, batch_x, batch_x, metric, not loop)


@pytest.mark.parametrize(("scale", "offset"), [(1e-25, 0), (1e25, 0), (1, 1e9)])
def test_neither_the_unit_nor_the_origin_matters(scale, offset):
    x = torch.randn(200, 3, dtype=torch.float64, generator=torch.Generator().manual_seed(0))
    moved = scale * x + offset
    assert torch.equal(knn_graph(moved if offset else moved.float(), 4), knn_graph(x, 4))


def test_the_rows_are_those_of_pyg():
    x = torch.tensor([0.0, 1.0, 3.0])
    assert knn_graph(x, 1).tolist() == [[1, 0, 1], [0, 1, 2]]
    assert knn_graph(x, 1, flow="target_to_source").tolist() == [[0, 1, 2], [1, 0, 1]]
    assert knn(x, torch.tensor([2.5]), 2).tolist() == [[0, 0], [2, 1]]
    assert knn_graph(x[:1], 2).shape == knn(x[:0], x, 2).shape == knn(x, x[:0], 2).shape == (2, 0)


def test_equal_points_get_k_others_and_the_same_ones_each_time():
    state, edges = torch.get_rng_state(), knn_graph(torch.zeros(30, 2), 3)
    assert edges[1].bincount().tolist() == [3] * 30
    assert (edges[0] != edges[1]).all()
    assert torch.equal(edges, knn_graph(torch.zeros(30, 2), 3))
    assert torch.equal(state, torch.get_rng_state())


def test_ties_fall_alike_whether_or_not_the_clouds_come_in_order():
    x, batch = torch.zeros(40, 2), torch.arange(2).repeat(20)
    order = batch.argsort(stable=True)
    neighbors = knn_graph(x, 3, batch)[0].view(40, 3)
    assert torch.equal(neighbors[order], order[knn_graph(x, 3, batch[order])[0].view(40, 3)])


def test_the_edges_are_contiguous_and_on_the_device_of_the_points():
    x, batch = torch.randn(10, 2), torch.tensor([0] * 2 + [1] * 8)  # The first cloud has fewer than k points.
    assert knn_graph(x, 4, batch).is_contiguous()
    with torch.device("meta"):
        assert knn_graph(x, 4, batch).device == x.device


def test_pygs_edge_conv_trains_on_the_graph_of_its_own_input():
    x = torch.randn(40, 3, requires_grad=True)
    EdgeConv(torch.nn.Linear(6, 4))(x, knn_graph(x, 5)).sum().backward()
    assert x.grad.abs().sum() > 0


class DynamicEdgeConv(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = EdgeConv(torch.nn.Linear(6, 4))

    def forward(self, x, batch):
        return self.conv(x, knn_graph(x, 5, batch))


@pytest.fixture
def clouds():
    torch.manual_seed(0)
    return torch.randn(40, 3), torch.tensor([0] * 37 + [1] * 3)


@pytest.mark.parametrize("searches_a_constant", [False, True])
@pytest.mark.parametrize(
    "search",
    [
        lambda x: knn_graph(x, 3),
        lambda x: knn(x[:30], x[20:], 3, cosine=True),
        lambda x: sample_neighbors(x, FLAT, 3, seed=0),
    ],
    ids=["knn_graph", "knn", "sample_neighbors"],
)
def test_searches_work_under_func_grad(search, searches_a_constant, clouds):
    x = clouds[0]
    found = torch.func.grad(lambda points: points[search(x if searches_a_constant else points)].sum())(x)
    assert torch.equal(found[:, 0].long(), search(x).flatten().bincount(minlength=len(x)))


@pytest.mark.slow
def test_edge_conv_on_its_own_graph_compiles_whole_and_exports(clouds):
    conv, (x, batch) = DynamicEdgeConv(), clouds
    assert_close(torch.compile(conv, fullgraph=True, backend="aot_eager")(x, batch), conv(x, batch))
    points = torch.export.Dim("points")
    program = torch.export.export(conv, clouds, dynamic_shapes=({0: points}, {0: points})).module()
    assert_close(program(x[5:], batch[5:]), conv(x[5:], batch[5:]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: knn_graph(x, 0), "k must be"),
        (lambda x: knn_graph(x / 0, 2), "finite"),
        (lambda x: knn_graph(x, 2, torch.zeros(3, dtype=torch.long)), "one integer for each"),
        (lambda x: knn_graph(x, 2, flow="in"), "unknown flow"),
        (lambda x: knn(x, x[:, :1], 2), "shapes"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(torch.ones(5, 2))
