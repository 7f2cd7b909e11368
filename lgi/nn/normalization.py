"""Batch normalisation that gives the same result in any unit of measurement."""

import torch
from torch import Tensor, nn

_MOMENTUM = 0.1
_ROUNDING = 1e-6  # A column that varies by less than this share of its mean is constant, and is not magnified.
_LEAST_VARIANCE = 1e-24  # Below it, the gradient would overflow.
_FARTHEST = 20.0  # The moving variance of a rare feature decays towards zero while the batches lack it.


class RunningMean(nn.Module):
    """Passes a batch's statistic on in training, and gives its moving average in evaluation.

    The first batches replace the initial value outright, because it may be wrong by any factor.
    """

    average: Tensor
    batches: Tensor

    def __init__(self, size: int, initial: float) -> None:
        super().__init__()
        self.initial = initial
        self.register_buffer("average", torch.full((size,), initial))
        self.register_buffer("batches", torch.zeros(()))

    def reset_parameters(self) -> None:
        self.average.fill_(self.initial)
        self.batches.zero_()

    def forward(self, rows: Tensor) -> Tensor:
        """Return the mean [size] of `rows` [N, size]."""
        if not self.training or rows.shape[0] < 2:
            return self.average.clone()
        mean = rows.mean(dim=0)
        # A function under torch.func may not change a buffer.
        if torch.compiler.is_compiling() or torch.func.debug_unwrap(mean) is mean:
            self.batches.add_(1)
            share = self.batches.reciprocal().clamp_min(_MOMENTUM)
            self.average.lerp_(mean.detach().to(self.average.dtype), share)
        return mean


class Standardize(nn.Module):
    """Centres each column and divides it by its deviation or, if `isotropic`, by the one that the columns share."""

    def __init__(self, channels: int, *, isotropic: bool = False) -> None:
        super().__init__()
        self.isotropic = isotropic
        self.mean, self.variance = RunningMean(channels, 0.0), RunningMean(channels, 1.0)

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(torch.promote_types(x.dtype, torch.float32))
        mean = self.mean(x)
        centred = x - mean
        variance = self.variance(centred.square())
        rounding = (_ROUNDING * mean).square() + _LEAST_VARIANCE
        if self.isotropic:
            variance, rounding = variance.sum(), rounding.sum()
        scaled = centred * variance.where(variance > rounding, 1 + rounding / _ROUNDING**2).rsqrt()
        return scaled if self.isotropic else scaled.clamp(-_FARTHEST, _FARTHEST)
