"""The benchmark's inputs. They are drawn from fixed seeds, so each method gets the same."""

import numpy as np
from scipy import sparse

from lgi.data.prepared.edges import symmetrized
from lgi.data.prepared.molecules import MoleculeData
from lgi.data.prepared.nodes import NodeData
from lgi.pipeline.timing.large_graphs import skewed_graph

CLASSES = 7
_HIDDEN_DIMENSIONS = 6
_WORDS, _RAREST_SCORE = 2000, 2.33  # One word in a hundred is present.
_ATOMS = 18


def points(count: int, dim: int, *, filled: bool = False, seed: int = 0) -> np.ndarray:
    """Draw points that fill all dimensions, or that lie on a bent sheet of at most six, as a layer's features do."""
    generator = np.random.default_rng(seed)
    if filled or dim <= _HIDDEN_DIMENSIONS:
        return generator.standard_normal((count, dim), dtype=np.float32)
    mapping = np.random.default_rng(dim).normal(size=(_HIDDEN_DIMENSIONS, dim))
    return np.tanh(generator.normal(size=(count, _HIDDEN_DIMENSIONS)) @ mapping / 2).astype(np.float32)


def table(rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Draw 20 columns, and a value that depends on three of them."""
    x = points(rows, 20, filled=True, seed=seed)
    return x, x[:, 0] * x[:, 1] + x[:, 2]


def graph(nodes: int, features: int, degree: int = 4) -> NodeData:
    x, y, edges = skewed_graph(nodes, nodes * degree // 2, features, CLASSES)
    return NodeData(x=x, y=y, class_names=np.arange(CLASSES).astype(str), edge_index=symmetrized(edges, nodes))


def citations(nodes: int) -> NodeData:
    """Make a graph like Cora, whose features say which words a paper has."""
    dense = graph(nodes, _WORDS)
    words = sparse.csr_array(dense.x > _RAREST_SCORE, dtype=np.float32)
    return NodeData(x=words, y=dense.y, class_names=dense.class_names, edge_index=dense.edge_index)


def molecules(atoms: int) -> MoleculeData:
    """Make rings of 18 atoms, in two classes."""
    count, ring = atoms // _ATOMS, np.stack([np.arange(_ATOMS), np.roll(np.arange(_ATOMS), 1)])
    x = points(count * _ATOMS, 11, filled=True)
    return MoleculeData(
        x=x,
        edge_index=np.tile(np.hstack([ring, ring[::-1]]), count),
        node_starts=_ATOMS * np.arange(count + 1),
        edge_starts=2 * _ATOMS * np.arange(count + 1),
        y=(x[:, 0].reshape(count, _ATOMS).sum(axis=1, keepdims=True) > 0).astype(np.float32),
        target_names=np.array(["class"]),
        class_names=np.array(["no", "yes"]),
    )
