"""Sparse features for a user's module: a torch COO tensor, with quick products and with dropout."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from lgi.nn.sparsity import SparsityPattern


class SparseFeatures(Tensor):
    """A coalesced COO tensor that knows its pattern. torch's own products would sort its entries in every pass."""

    pattern: SparsityPattern

    @classmethod
    def of(cls, indices: Tensor, values: Tensor, pattern: SparsityPattern) -> "SparseFeatures":
        plain = torch.sparse_coo_tensor(indices, values, pattern.shape, is_coalesced=True, check_invariants=False)
        features = Tensor._make_subclass(cls, plain)
        features.pattern = pattern
        return features

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        with torch._C.DisableTorchFunctionSubclass():
            # An operation in place raises the version, and may have changed the pattern.
            if function in _OWN and args and isinstance(x := args[0], cls) and not (x._version or x.requires_grad):
                function = _OWN[function]
            return function(*args, **(kwargs or {}))


def _times(x: SparseFeatures, other: Tensor) -> Tensor:
    if other.layout != torch.strided or other.shape[:-1] != x.shape[1:] or other.dtype != x.dtype:
        return torch.matmul(x, other)
    return x.pattern.times(x._values(), other)


def _linear(x: SparseFeatures, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return _times(x, weight.t()) if bias is None else _times(x, weight.t()).add_(bias)


def _dropout(x: SparseFeatures, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return SparseFeatures.of(x._indices(), functional.dropout(x._values(), p, training, inplace), x.pattern)


def _detach(x: SparseFeatures) -> Tensor:
    return SparseFeatures.of(x._indices(), x._values(), x.pattern)


_OWN: dict[Any, Callable[..., Tensor]] = {
    **dict.fromkeys((Tensor.__matmul__, Tensor.matmul, Tensor.mm, torch.matmul, torch.mm), _times),
    functional.linear: _linear,
    functional.dropout: _dropout,
    Tensor.detach: _detach,
}
