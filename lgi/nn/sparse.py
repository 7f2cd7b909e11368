"""A constant sparse matrix that multiplies dense tensors quickly, forwards and backwards."""

from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag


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
    """Holds the transpose too, which torch's sparse product would sort out anew in every backward pass."""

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


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, rows: _Rows, transposed: _Rows) -> Tensor:
        ctx.matrices = transposed, rows
        return rows.times(dense)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        return _Product.apply(grad, *ctx.matrices), None, None
