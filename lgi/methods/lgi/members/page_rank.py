"""Smoothing values over a graph by personalised PageRank."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lgi.data.prepared.edges import undirected
from lgi.methods.common.laplace import normalized
from lgi.methods.lgi.members.constants import EDGE_HOPS, EDGE_SHARE


class PageRank(NamedTuple):
    propagator: sparse.csr_array  # symmetric
    share: float  # what a row takes from its neighbours at each hop
    hops: int

    @classmethod
    def along(cls, edges: np.ndarray, count: int) -> "PageRank":
        """The smoothing over an input graph, whose edges count in both directions."""
        adjacency = undirected(edges, count) + sparse.eye_array(count, dtype=np.float32)
        return cls(normalized(adjacency), EDGE_SHARE, EDGE_HOPS)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        smoothed = values = values.astype(self.propagator.dtype)
        for _ in range(self.hops):
            smoothed = self.share * (self.propagator @ smoothed) + (1 - self.share) * values
        return smoothed
