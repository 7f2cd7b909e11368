"""What is particular to the `tree` backend."""

import laws
import numpy as np
import pytest
import torch

from lgi import ProductManifold
from lgi.sampling.neighbors import draw_neighbors
from lgi.sampling.tree import draw_among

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
