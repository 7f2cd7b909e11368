"""Drawing only those rows of a latent graph that can reach the outputs of a batch's targets."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lgi.methods.ddgm.network import Network
from lgi.training.tasks.base import Batch


class ReceptiveField(NamedTuple):
    targets: int  # the first nodes
    hops: int

    def draw(self, draw_rows: Callable[[np.ndarray], np.ndarray], nodes: int, k: int) -> np.ndarray:
        """Draw for the targets, then for the nodes that they drew, and so on. All other rows hold -1.

        `draw_rows` takes a mask of the nodes, and returns neighbours [nodes, k] whose marked rows are filled.
        """
        neighbors, frontier = np.full((nodes, k), -1), np.arange(nodes) < self.targets
        has_drawn = frontier.copy()
        for _ in range(self.hops):
            neighbors[frontier] = drawn = draw_rows(frontier)[frontier]
            frontier = (np.bincount(drawn[drawn >= 0], minlength=nodes) > 0) & ~has_drawn
            has_drawn |= frontier
        return neighbors


def receptive_field(network: Network, batch: Batch) -> ReceptiveField | None:
    """Find what the last module must draw, or None for all rows. Earlier ones must, as any node can be drawn later."""
    if batch.owners is not None or batch.rows is not None or len(batch.y) == batch.x.shape[0]:
        return None
    layers = len(network.layers) - len(network.samplers) + 1
    # A GCN also weighs each message by its sender's degree.
    return ReceptiveField(len(batch.y), layers + 1 if network.model.layer == "GCN" else layers)
