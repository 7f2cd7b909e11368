"""The tensors that a user's module receives. It may change them in place, and no later pass is affected."""

from collections.abc import Callable

import torch
from torch import Tensor

from lgi.methods.user.sparse_features import SparseFeatures
from lgi.nn.sparse import Features, SparseMatrix
from lgi.nn.sparsity import SparsityPattern


class Inputs:
    """Hands out copies that share their memory until they are written to, so a pass that only reads copies nothing."""

    def __init__(self, *, keep_sparse: bool) -> None:
        self._keep_sparse = keep_sparse
        self._last: dict[str, tuple[Features, Callable[[], Tensor]]] = {}

    def copy(self, name: str, source: Features | None) -> Tensor | None:
        if source is None:
            return None
        if name not in self._last or self._last[name][0] is not source:
            self._last[name] = source, self._copier(source)
        return self._last[name][1]()

    def _copier(self, source: Features) -> Callable[[], Tensor]:
        # torch shares only memory that it has allocated itself, and a task's tensors may be NumPy's.
        if isinstance(source, SparseMatrix) and self._keep_sparse:
            places = torch.stack([source.pattern.rows, source.pattern.columns]).long()
            listed = torch.sparse_coo_tensor(places, source.values, source.shape, check_invariants=False).coalesce()
            indices, values = listed.indices().clone(), listed.values().clone()
            pattern = SparsityPattern(indices[0].int(), indices[1].int(), source.shape)
            return lambda: SparseFeatures.of(torch._lazy_clone(indices), torch._lazy_clone(values), pattern)
        assert isinstance(source, Tensor | SparseMatrix)
        dense = source.to_dense() if isinstance(source, SparseMatrix) else source.clone()
        return lambda: torch._lazy_clone(dense)
