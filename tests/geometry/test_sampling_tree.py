"""What is particular to the `tree` backend."""

import os
import subprocess
import sys

import laws
import numpy as np
import pytest
import torch
from llvmlite import binding
from scipy import stats

from lgi import ProductManifold
from lgi.geometry.kernels.cpu.points import sample_covariance
from lgi.geometry.sampling.neighbors import draw_neighbors
from lgi.geometry.sampling.tree import draw_among

MANIFOLD = ProductManifold("EHS")


@pytest.mark.parametrize("sizes", [[3], [183], [2000], [4, 0, 18, 1, 29], [700, 0, 3, 900]])
@pytest.mark.parametrize(("squared", "allow_self"), [(False, False), (True, True)])
def test_arrays_get_the_draws_that_tensors_get(sizes, squared, allow_self):
    z, options = laws.clustered(sum(sizes), 12), {"squared": squared, "allow_self": allow_self}
    batch = torch.arange(len(sizes)).repeat_interleave(torch.tensor(sizes)) if len(sizes) > 1 else None
    starts = np.cumsum([0, *sizes]) if len(sizes) > 1 else None
    expected, _ = draw_neighbors(z, MANIFOLD, 5, torch.tensor(7.3), 11, batch, "tree", **options)
    drawn = draw_among(z.numpy(), "EHS", MANIFOLD.scales.numpy(force=True), 7.3, 5, 11, starts=starts, **options)
    assert np.array_equal(drawn, expected.numpy())


def draws_and_keys(z, k, temperature, manifold=MANIFOLD, **options):
    return draw_neighbors(z, manifold, k, torch.tensor(temperature), 5, None, "tree", **options)


def uneven_points():
    """Tight clusters, runs of duplicates and far outliers, whose keys differ too much for any guess."""
    z = torch.cat([laws.clustered(900, 12, spread=0.01), laws.clustered(500, 12), 3 * laws.clustered(40, 12, spread=1)])
    return torch.cat([z, z[:20].repeat(6, 1), z[-1:].repeat(300, 1)])


@pytest.mark.parametrize("temperature", [0.0, 5.0, 150.0, 1e6])
@pytest.mark.parametrize("squared", [False, True])
def test_pruning_loses_no_key(temperature, squared):
    """Asked for all points, the search prunes nothing. The noise is the same, so each shorter list is a prefix."""
    z = uneven_points()
    everything = draws_and_keys(z, len(z), temperature, squared=squared)
    assert (everything.indices[:, :-1].sort().values.diff() > 0).all()
    assert (everything.keys.diff() >= 0).all()
    for k in (1, 7, 200):
        indices, keys = draws_and_keys(z, k, temperature, squared=squared)
        assert torch.equal(keys, everything.keys[:, :k])
        untied = everything.keys[:, : k + 1].diff().min(dim=1).values > 0
        assert torch.equal(indices[untied], everything.indices[untied, :k])


@pytest.mark.parametrize(("signature", "dim"), [("E", 33), ("EHHSS", 7), ("S", 16), ("H", 1)])
def test_queries_find_the_nearest_rows_of_a_bank_at_any_width(signature, dim):
    manifold = ProductManifold(signature, dim)
    z, bank = laws.clustered(1300, manifold.tangent_dim, spread=0.5).split([100, 1200])
    distances = manifold.distance(z[:, None].double(), bank[None].double())
    drawn = distances.gather(1, draws_and_keys(z, 6, 1e15, manifold, bank=bank).indices)
    torch.testing.assert_close(drawn, distances.topk(6, largest=False).values, rtol=1e-5, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("features", ["", "+avx2"])
def test_processors_without_avx512_pack_and_permute_lanes_too(features, tmp_path):
    if features and not binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    program = """
import numpy as np
from lgi.geometry.kernels.cpu.jit import kernel
from lgi.geometry.kernels.cpu.lanes import count_chosen, load, permute, store, store_chosen

@kernel
def positives(values, packed):
    end = 0
    for at in range(0, len(values), 16):
        store_chosen(packed, end, load(values, at), 0.0 < load(values, at))
        end += count_chosen(0.0 < load(values, at))
    return packed[:end]

@kernel
def shuffle(values, lanes):
    for at in range(0, len(values), 16):
        store(values, at, permute(load(values, at), load(lanes, at)))

values = np.random.default_rng(0).standard_normal(32000, np.float32)
assert np.array_equal(positives(values, np.empty_like(values)), values[values > 0])
lanes = np.random.default_rng(1).integers(2**32, size=len(values), dtype=np.uint32)
expected = values[np.arange(len(values)) // 16 * 16 + lanes % 16]
shuffle(values, lanes)
assert np.array_equal(values, expected)
"""
    (tmp_path / "program.py").write_text(program)
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    subprocess.run([sys.executable, tmp_path / "program.py"], check=True, env=environment)


@pytest.mark.parametrize("count", [16, 300])
def test_the_noise_of_a_blocks_members_is_independent_between_members_and_queries(count):
    """On equal points the keys are the noise itself, so every value of it can be seen."""
    indices, keys = draws_and_keys(torch.zeros(2000, 12), count, 1.0, bank=torch.zeros(count, 12))
    uniforms = torch.empty_like(keys).scatter_(1, indices, -torch.expm1(-keys.exp())).numpy()
    assert stats.kstest(uniforms.ravel(), "uniform").pvalue > laws.SIGNIFICANCE
    for table in (uniforms.T, uniforms[:300]):
        correlations = np.corrcoef(table)[np.triu_indices(len(table), 1)]
        null = stats.beta(table.shape[1] / 2 - 1, table.shape[1] / 2 - 1, loc=-1, scale=2)
        assert stats.kstest(correlations, null.cdf).pvalue > laws.SIGNIFICANCE
        assert 2 * null.sf(np.abs(correlations).max()) * len(correlations) > laws.SIGNIFICANCE


@pytest.mark.parametrize("period", [2, 3, 4])
def test_the_trees_axes_follow_the_points_when_all_evenly_spaced_ones_are_padding(period):
    """Axes that were fitted to the padding alone would bound nothing, and the search would take quadratic time."""
    flat = laws.clustered(128 * 12, 16).numpy()
    flat[::period] = 0
    np.testing.assert_allclose(sample_covariance(flat, 16), np.tril(np.cov(flat.T, bias=True)), atol=1e-6)
