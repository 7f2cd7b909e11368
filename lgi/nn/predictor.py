"""What a learner asks of any network."""

from typing import NamedTuple

from torch import Tensor, nn

from lgi.nn.ddgm import DDGM
from lgi.nn.latent_graph import LatentGraph


class Prediction(NamedTuple):
    logits: Tensor  # [nodes or pooled graphs, out_channels]
    graphs: list[LatentGraph]  # one per module


class Predictor(nn.Module):
    """Maps features, a graph and, for whole graphs, each node's graph to a `Prediction`."""

    @property
    def ddgms(self) -> list[DDGM]:
        return []

    @property
    def carried(self) -> list[Tensor]:
        """What training changes without a gradient. It is saved and restored with the weights."""
        return []

    @property
    def same_in_eval(self) -> bool:
        """Whether a training pass can stand for an evaluation."""
        return False

    def figures(self) -> dict[str, float]:
        """What it has learned that is worth a column of runs.csv."""
        return {}
