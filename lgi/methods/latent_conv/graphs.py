"""A strong GCN or MLP with a `LatentConv` added, for the nodes of one graph or table."""

from typing import cast

from torch import Tensor, nn

from lgi.methods.baselines.skip import SkipNetwork
from lgi.methods.latent_conv import LatentConvSettings
from lgi.nn.latent_conv import LatentConv
from lgi.training.method import Model
from lgi.training.tasks.base import Task

_CHANNELS = 32  # Messages as wide as a tuned network would cost more than all the rest of it.
_SHARE = 0.1  # At full size the layer costs two points of validation accuracy on Chameleon.


class WithLatentConv(nn.Module):
    """Adds a narrow `LatentConv` to a linear layer. It starts as that layer."""

    def __init__(self, linear: nn.Linear, settings: LatentConvSettings) -> None:
        super().__init__()
        self.linear = linear
        self.conv = LatentConv(linear.in_features, _CHANNELS, settings.k, signature=settings.manifold, dim=settings.dim)
        self.dropout = nn.Dropout(settings.dropout)
        self.widen = nn.Linear(_CHANNELS, linear.out_features, bias=False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, h: Tensor) -> Tensor:
        return self.linear(h) + _SHARE * self.widen(self.dropout(self.conv(h)))


def build(task: Task, model: Model, settings: LatentConvSettings) -> SkipNetwork:
    network = SkipNetwork(task.in_channels, task.outputs, settings, convolves=model.takes_graph)
    # It reads the first layer's output after the dropout. A path around that lets the network overfit.
    name = "skips.1" if settings.layers > 1 else "head"
    network.set_submodule(name, WithLatentConv(cast(nn.Linear, network.get_submodule(name)), settings))
    return network
