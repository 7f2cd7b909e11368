import os
import subprocess
import sys

import laws
import pytest
import torch

from lgi import ProductManifold, sample_neighbors

MANIFOLD = ProductManifold("EHS")


def sample(target, z, temperature=20.0, seed=0, batch=None, **options):
    backend, device = target
    return sample_neighbors(z.to(device), MANIFOLD, 5, temperature, seed, batch, backend, **options).cpu()


@pytest.mark.parametrize("norm", [1e-2, 1.0, 25.0])
def test_a_high_temperature_gives_the_nearest_nodes(target, norm):
    z = norm * laws.clustered(400, 12)
    distances = MANIFOLD.distance(z[:, None], z[None]).fill_diagonal_(torch.inf)
    drawn = distances.gather(1, sample(target, z, temperature=1e30))
    torch.testing.assert_close(drawn, distances.topk(5, largest=False).values, rtol=1e-4, atol=1e-6)


def test_draws_stay_in_their_graph_and_small_graphs_are_padded(target):
    sizes = torch.tensor([1, 2, 5, 6, 16, 17, 300])
    names = torch.tensor([40, 3, 9, 10, 0, 7, 10**12])
    shuffle = torch.randperm(int(sizes.sum()), generator=torch.Generator().manual_seed(0))
    batch, size = names.repeat_interleave(sizes)[shuffle], sizes.repeat_interleave(sizes)[shuffle]
    draws = sample(target, laws.clustered(len(batch), 12), batch=batch)
    assert draws.dtype == torch.int64
    assert torch.equal(draws >= 0, torch.arange(5) < size[:, None] - 1)
    for node, row in enumerate(draws.tolist()):
        drawn = [other for other in row if other != -1]
        assert len({node, *drawn}) == len(drawn) + 1
        assert (batch[drawn] == batch[node]).all()


def test_large_graphs_of_a_batch_find_their_own_nearest_nodes(target):
    batch = torch.arange(4).repeat_interleave(torch.tensor([1100, 7, 3000, 300]))
    z, rows = 0.5 * laws.clustered(len(batch), 12), torch.arange(0, len(batch), 29)
    distances = MANIFOLD.distance(z[rows, None], z[None]).masked_fill(batch[rows, None] != batch, torch.inf)
    drawn = distances.gather(1, sample(target, z, 1e30, batch=batch)[rows])
    torch.testing.assert_close(drawn, distances.topk(6, largest=False).values[:, 1:], rtol=1e-4, atol=1e-6)


def test_k_may_exceed_a_tile(target):
    backend, device = target
    if backend == "keops":
        pytest.skip("each k costs KeOps a compilation")
    z = laws.clustered(90, 12)
    distances = MANIFOLD.distance(z[:, None], z[None])
    drawn = sample_neighbors(z.to(device), MANIFOLD, 40, 1e30, backend=backend).cpu()
    torch.testing.assert_close(distances.gather(1, drawn), distances.sort().values[:, 1:41], rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_one_small_graph_is_padded(target, count):
    expected = [sorted([*set(range(count)) - {node}, *[-1] * (6 - count)]) for node in range(count)]
    draws = sample(target, laws.clustered(count, 12))
    assert draws.shape == (count, 5)
    assert draws.sort().values.tolist() == expected


def test_a_node_can_be_allowed_to_draw_itself(target):
    assert torch.equal(sample(target, laws.clustered(50, 12), 1e4, allow_self=True)[:, 0], torch.arange(50))


def test_the_seed_alone_decides_the_graph(target):
    z, state = laws.clustered(300, 12), torch.get_rng_state()
    graph = sample(target, z, seed=-3)
    assert torch.equal(graph, sample(target, z.double().T.contiguous().T.requires_grad_(), seed=-3))
    assert not torch.equal(graph, sample(target, z, seed=4))
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.slow
def test_one_seed_gives_one_graph_at_any_thread_count():
    program = """
import torch, numba
from lgi import ProductManifold, knn_graph, sample_neighbors
z, manifold = torch.randn(1500, 12), ProductManifold("EHS")
for backend in ("tree", "dense"):
    graphs = []
    for threads in (1, 2, 5):
        torch.set_num_threads(threads)
        nearest = knn_graph(z[:, :3].round(), 5)[0].view(-1, 5)
        graphs.append(torch.cat([sample_neighbors(z, manifold, seed=0, backend=backend), nearest]))
        assert torch.get_num_threads() == threads
        if backend == "tree" and threads > 1:  # One thread needs no pool.
            assert numba.get_num_threads() == threads
    assert all(torch.equal(graphs[0], graph) for graph in graphs)
"""
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ | {"NUMBA_NUM_THREADS": "5"})


@pytest.mark.parametrize("value", [torch.nan, torch.inf, -1e20])
def test_points_out_of_range_are_refused(target, value):
    z = torch.zeros(10, 12)
    z[4, 7] = value
    with pytest.raises(ValueError, match="z must be finite"):
        sample(target, z)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"temperature": float("nan")}, "temperature"),
        ({"temperature": -1.0}, "temperature"),
        ({"k": 0}, "k must"),
        ({"z": torch.zeros(10, 11)}, "shape"),
        ({"batch": torch.zeros(9, dtype=torch.int64)}, "batch"),
        ({"backend": "tre"}, "did you mean 'tree'"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        sample_neighbors(**{"z": torch.zeros(10, 12), "manifold": MANIFOLD} | options)


@pytest.mark.slow
@pytest.mark.parametrize(("given", "expected"), [({}, "False False"), ({"PYKEOPS_VERBOSE": "1"}, "True True")])
def test_keops_prints_its_formulas_only_on_request(given, expected):
    pytest.importorskip("pykeops")
    program = "import lgi.geometry.sampling.keops, pykeops, keopscore; print(pykeops.verbose, keopscore.verbose)"
    plain = {name: value for name, value in os.environ.items() if "KEOPS_VERBOSE" not in name}
    printed = subprocess.check_output([sys.executable, "-c", program], env=plain | given, text=True)
    assert printed.splitlines()[-1] == expected


@pytest.mark.parametrize("compiled", [False, True])
def test_without_a_seed_each_call_draws_anew_from_torchs_generator(compiled):
    z = torch.randn(50, 12)
    draw = torch.compile(sample_neighbors, backend="eager", fullgraph=True) if compiled else sample_neighbors

    def two_draws():
        torch.manual_seed(1)
        return torch.stack([draw(z, MANIFOLD, 5, 0.0) for _ in range(2)])

    first, second = drawn = two_draws()
    assert (first == second).float().mean() < 0.1  # Chance gives 1 in 49.
    assert torch.equal(two_draws(), drawn)


def test_a_seeded_call_leaves_torchs_generator_alone():
    z = torch.randn(50, 12)
    state = torch.get_rng_state()
    sample_neighbors(z, MANIFOLD, seed=0)
    assert torch.equal(torch.get_rng_state(), state)
