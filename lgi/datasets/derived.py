"""Arrays that the `derive` rule computes once from a dataset. None of them reads a label."""

from pkgutil import resolve_name

import numpy as np

from lgi.datasets.curvature import ollivier_ricci
from lgi.datasets.edges import undirected
from lgi.datasets.links import split_links
from lgi.datasets.nodes import NodeData
from lgi.errors import InputError
from lgi.methods import all_derivers
from lgi.runs.derivations import Derivation

Arrays = dict[str, np.ndarray]


def derive(data: NodeData, derivation: Derivation) -> Arrays:
    deriver = all_derivers()[derivation.kind]
    if message := deriver.missing_package():
        raise InputError(f"cannot compute the {derivation.kind} arrays: {message}")
    return resolve_name(deriver.function)(data, **derivation.options)


def curvature(data: NodeData, method: str, link_split: int | None) -> Arrays:
    """The curvature of each edge. Under the protocol `links`, only the training edges are used."""
    assert data.edge_index is not None
    edges = data.edge_index if link_split is None else split_links(data.edge_index, len(data.y), link_split).train
    pairs, values = ollivier_ricci(edges, len(data.y), method)
    return {"pairs": pairs, "curvature": values.astype(np.float32)}


def partition(data: NodeData, parts: int) -> Arrays:
    from pymetis import CSRAdjacency, Options, part_graph

    assert data.edge_index is not None
    if parts > len(data.y):
        raise InputError(f"the graph has too few nodes for {parts:,} parts")
    adjacency = undirected(data.edge_index, len(data.y))
    _, owners = part_graph(parts, CSRAdjacency(adjacency.indptr, adjacency.indices), options=Options(seed=0))
    return {"parts": np.array(owners, dtype=np.int32)}
