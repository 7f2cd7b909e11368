"""The differentiable lengths of drawn edges: the one backward path that all backends share."""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from lgi.geometry.manifold import ProductManifold
from lgi.kernels.edge_lengths import LARGEST_NORM, measure_edges, polar_form, spread_slopes
from lgi.kernels.jit import component_kinds, share_threads


def edge_lengths(z: Tensor, neighbors: Tensor, manifold: ProductManifold) -> Tensor:
    """`manifold.distance(z[i], z[neighbors[i, r]])` as [N, k], for indices that are all valid."""
    if z.is_cpu and z.dtype == torch.float32 and len(z) and z.detach().abs().max() * manifold.dim**0.5 < LARGEST_NORM:
        return _FusedLengths.apply(z, manifold.scales, neighbors, manifold.signature)
    return manifold.distance(z[:, None], z.index_select(0, neighbors.flatten()).unflatten(0, neighbors.shape))


class _FusedLengths(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, z: Tensor, scales: Tensor, neighbors: Tensor, signature: str) -> Tensor:
        share_threads()
        kinds = component_kinds(signature)
        parts = z.detach().contiguous().numpy().reshape(len(z), len(kinds), -1)
        squares = torch.empty(*neighbors.shape, len(kinds))
        slopes = torch.empty(*neighbors.shape, len(kinds), 2, parts.shape[2])
        neighbors = neighbors.contiguous()
        measure_edges(parts, polar_form(parts, kinds), kinds, neighbors.numpy(), squares.numpy(), slopes.numpy())
        lengths = (squares @ scales.square()).sqrt_()
        ctx.save_for_backward(scales, neighbors, squares, slopes, lengths)
        return lengths

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None]:
        scales, neighbors, squares, slopes, lengths = ctx.saved_tensors
        per_length = (grad / lengths).masked_fill_(lengths == 0, 0)
        weights = per_length[..., None] * scales.square()
        gradient = np.zeros((len(neighbors), len(scales), slopes.shape[-1]), np.float32)
        spread_slopes(slopes.numpy(), neighbors.numpy(), weights.contiguous().numpy(), gradient)
        return torch.from_numpy(gradient).flatten(1), per_length.flatten() @ squares.flatten(0, 1) * scales, None, None
