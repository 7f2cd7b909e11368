"""A constant sparse matrix that multiplies dense tensors quickly, and a first layer that takes one."""

from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag


class _Rows(NamedTuple):
    offsets: Tensor
    columns: Tensor
    values: Tensor

    def times(self, dense: Tensor) -> Tensor:
        return embedding_bag(
            self.columns,
            dense.detach().contiguous(),
            self.offsets,
            mode="sum",
            per_sample_weights=self.values,
            include_last_offset=True,
        )


class SparseMatrix:
    """A constant sparse matrix with its transpose, which torch would otherwise rebuild in every backward pass."""

    def __init__(self, matrix: sparse.sparray, device: torch.device) -> None:
        self.shape = matrix.shape
        self.rows, self.transposed = (
            _Rows(
                torch.from_numpy(csr.indptr.astype(np.int32)).to(device),
                torch.from_numpy(csr.indices.astype(np.int32)).to(device),
                torch.from_numpy(csr.data.astype(np.float32)).to(device),
            )
            for csr in (matrix.tocsr(), matrix.T.tocsr())
        )

    def to_dense(self) -> Tensor:
        offsets, columns, values = (part.cpu().numpy() for part in self.rows)
        return torch.from_numpy(sparse.csr_array((values, columns, offsets), self.shape).toarray()).to(
            self.rows.values.device
        )

    def __matmul__(self, dense: Tensor) -> Tensor:
        return _Product.apply(dense, self.rows, self.transposed)

    def dropout(self, share: float) -> "SparseMatrix":
        return self.with_values(dropout(self.rows.values, share))

    def with_values(self, values: Tensor) -> "SparseMatrix":
        other = copy(self)
        other.rows = self.rows._replace(values=values)
        other.transposed = self.transposed._replace(values=values.index_select(0, self._by_column))
        return other

    @cached_property
    def _by_column(self) -> Tensor:
        return self.rows.columns.argsort(stable=True)


class SideBySide:
    """Two blocks of columns, of which the first may be sparse."""

    def __init__(self, left: Tensor | SparseMatrix, right: Tensor) -> None:
        self.left, self.right = left, right
        self.shape = (len(right), left.shape[1] + right.shape[1])

    def __matmul__(self, dense: Tensor) -> Tensor:
        upper, lower = dense.split([self.left.shape[1], self.right.shape[1]])
        return self.left @ upper + self.right @ lower


Features = Tensor | SparseMatrix | SideBySide


def dropped(x: Features, share: float, training: bool) -> Features:
    """Dropout of dense or sparse features."""
    if isinstance(x, Tensor):
        return dropout(x, share, training)
    if training and share:
        assert isinstance(x, SparseMatrix)
        return x.dropout(share)
    return x


class InputLayer(nn.Linear):
    def __init__(self, in_channels: int, out_channels: int, dropout: float = 0.0) -> None:
        super().__init__(in_channels, out_channels)
        self.dropout = dropout

    def forward(self, x: Features) -> Tensor:
        x = dropped(x, self.dropout, self.training)
        return super().forward(x) if isinstance(x, Tensor) else x @ self.weight.T + self.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, rows: _Rows, transposed: _Rows) -> Tensor:
        ctx.matrices = transposed, rows
        return rows.times(dense)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        return _Product.apply(grad, *ctx.matrices), None, None
