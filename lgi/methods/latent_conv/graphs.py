"""A strong GCN or MLP with a `LatentConv` added, for the nodes of one graph or table."""

from torch import Tensor, nn

from lgi.methods.baselines.skip import SkipNetwork
from lgi.methods.latent_conv import LatentConvSettings
from lgi.nn.latent_conv import LatentConv
from lgi.training.method import Model
from lgi.training.tasks.base import Task

_CHANNELS = 32  # Messages as wide as a tuned network would cost more than all the rest of it.


class LatentBranch(nn.Module):
    """Adds a narrow `LatentConv` to its input. It starts as the identity."""

    def __init__(self, settings: LatentConvSettings) -> None:
        super().__init__()
        self.conv = LatentConv(settings.width, _CHANNELS, settings.k, signature=settings.manifold, dim=settings.dim)
        self.dropout = nn.Dropout(settings.dropout)
        self.widen = nn.Linear(_CHANNELS, settings.width, bias=False)
        nn.init.zeros_(self.widen.weight)

    def forward(self, h: Tensor) -> Tensor:
        return h + self.widen(self.dropout(self.conv(h)))


def build(task: Task, model: Model, settings: LatentConvSettings) -> SkipNetwork:
    network = SkipNetwork(task.in_channels, task.outputs, settings, convolves=model.takes_graph)
    # It comes before the first dropout, so that training and evaluation find the same neighbours.
    network.norms[0] = nn.Sequential(network.norms[0], LatentBranch(settings))
    return network
