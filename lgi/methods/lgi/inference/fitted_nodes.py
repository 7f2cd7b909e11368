"""Recognising the nodes of an input graph by their features, so that a model answers them with their edges."""

import hashlib
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lgi.data.prepared.matrices import Matrix


class FittedNodes(NamedTuple):
    """The rows that a model was fitted on. Estimators of release 0.2.0 pickled the first three fields."""

    digests: np.ndarray | None  # [nodes, bytes] of each node's scaled features, if the model has an input graph
    answers: np.ndarray  # [nodes, outputs]
    given: int  # The rows that an estimator got as `unlabelled` follow these.
    labelled: np.ndarray | None = None  # [nodes]
    is_rounded: bool = False  # whether the features were float32 before they were scaled

    def find(self, rows: Matrix) -> np.ndarray:
        """Find each scaled row's node, or -1 for a new row.

        A row that equals several nodes is new, unless it comes within a whole block that the fit was given.
        """
        assert self.digests is not None
        digests, nodes = digests_of(rows), np.arange(len(self.digests))
        blocks = [nodes[self.given :], nodes[: self.given], nodes]
        if self.labelled is not None:
            blocks += [nodes[~self.labelled], nodes[self.labelled]]
        for block in blocks:
            if len(block) == len(digests) and np.array_equal(digests, self.digests[block]):
                return block
        known = list(map(bytes, self.digests))
        equal = Counter(known)
        places = {digest: place for place, digest in enumerate(known) if equal[digest] == 1}
        return np.array([places.get(bytes(digest), -1) for digest in digests])


def digests_of(rows: Matrix) -> np.ndarray:
    matrix = sparse.csr_array(rows, dtype=np.float32).sorted_indices()
    matrix.eliminate_zeros()
    columns, values = (np.split(each, matrix.indptr[1:-1]) for each in (matrix.indices.astype(np.int64), matrix.data))
    return as_bytes([hashlib.sha256(a.tobytes() + b.tobytes()).digest() for a, b in zip(columns, values, strict=True)])


def as_bytes(digests: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(digests), np.uint8).reshape(len(digests), -1)
