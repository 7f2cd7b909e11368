"""Sparse features, as a user's module receives them, against the same features as a dense tensor."""

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn import functional

from lgi import DDGM
from lgi.methods.user.inputs import Inputs
from lgi.nn.sparse import SparseMatrix


@pytest.fixture
def features():
    """Rows whose columns are unsorted and repeated, and some that are empty."""
    random = np.random.default_rng(0)
    offsets = np.append(0, random.integers(5, size=30).cumsum())
    matrix = sparse.csr_array((random.normal(size=offsets[-1]), random.integers(6, size=offsets[-1]), offsets), (30, 6))
    x = Inputs(keep_sparse=True).copy("x", SparseMatrix(matrix, torch.device("cpu")))
    return x, torch.tensor(matrix.toarray(), dtype=torch.float32)


@pytest.mark.parametrize(
    "use",
    [
        lambda x, w: x @ w,
        lambda x, w: x @ w[:, 0],
        lambda x, w: torch.mm(x.detach(), w),
        lambda x, w: torch.sparse.mm(x, w),
        lambda x, w: functional.linear(x, w.T, bias=w[0]),
        lambda x, w: functional.dropout(x, training=False) @ w,
        lambda x, w: x.to_dense().square() @ w,
        lambda x, w: x.add_(torch.eye(30, 6).to_sparse()) @ w,
        lambda x, w: x.t_() @ w.repeat(5, 1),
    ],
)
def test_results_and_gradients_are_those_of_dense_features(features, use):
    weights = torch.linspace(-1, 2, 24).view(6, 4).requires_grad_()
    ours, theirs = (use(x, weights) for x in features)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(each.sin().sum(), weights) for each in (ours, theirs)))


def test_dropout_drops_some_entries_and_scales_the_others(features):
    x, dense = features
    torch.manual_seed(0)
    ratios = (torch.nn.Dropout(0.75)(x) @ torch.eye(6) / dense)[dense != 0]
    assert set(ratios.round(decimals=3).tolist()) == {0, 4}
    torch.testing.assert_close(x.to_dense(), dense)


def test_weights_of_another_width_are_refused(features):
    with pytest.raises(RuntimeError):
        torch.nn.Linear(7, 2)(features[0])


def test_pygs_layers_and_ours_take_them(features):
    from torch_geometric.nn import GCNConv

    ring = torch.stack([torch.arange(30), torch.arange(30).roll(1)])
    conv, ddgm = GCNConv(6, 3), DDGM(6, backend="dense")
    torch.testing.assert_close(*(conv(x, ring) for x in features))
    torch.testing.assert_close(*(ddgm(x, ring).embedding for x in features))
