"""The interface between a learner and a network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from torch import Tensor, nn

from lgi.nn.ddgm import DDGM
from lgi.nn.graphs import EdgeList
from lgi.nn.latent_graph import LatentGraph
from lgi.nn.sparse import Features


@dataclass(frozen=True, eq=False)
class Prediction:
    """A network's outputs with its latent graphs. A model of a study may return it in place of a plain tensor.

    Attributes:
        outputs: [nodes or graphs, out_channels], the logits or the predicted values.
        graphs: The `LatentGraph` of each `DDGM` layer. They get the paper's graph loss, and the last one is measured
            and drawn.
        penalty: A scalar that is added to the loss.
        loss: Replaces the task's loss in training. It is called as `loss(outputs, y)` with the training items' outputs
            and targets alone. If it has a parameter `rows`, that gets their rows of `outputs`.
        scalars: Numbers to record, by name. They are read after `loss` has run, which may add its terms to them.
    """

    outputs: Tensor
    graphs: Sequence[LatentGraph] = ()
    penalty: Tensor | None = None
    loss: Callable[..., Tensor] | None = None
    scalars: Mapping[str, Tensor | float] | None = None


class Predictor(nn.Module):
    """The base of networks. `forward` takes features, a graph and, in a batch of graphs, each node's graph."""

    def predict(self, x: Features, graph: EdgeList | None, owners: Tensor | None, pos: Tensor | None) -> Prediction:
        """Call `forward`. A network that reads the nodes' positions replaces this."""
        return self(x, graph) if owners is None else self(x, graph, owners)

    @cached_property
    def ddgms(self) -> list[DDGM]:
        return [module for module in self.modules() if isinstance(module, DDGM)]

    @property
    def spaces(self) -> str:
        """The signature of the embedding from which its last graph is drawn."""
        return self.ddgms[-1].manifold.signature if self.ddgms else "E"

    @property
    def samples_in_eval(self) -> bool:
        """Whether evaluation is random, so that several passes are averaged."""
        return any(ddgm.sample_in_eval for ddgm in self.ddgms)

    @property
    def same_in_eval(self) -> bool:
        """Whether a training pass can stand for an evaluation."""
        return False

    def metrics(self) -> dict[str, float]:
        """Learned quantities to record as columns of runs.csv."""
        return {}
