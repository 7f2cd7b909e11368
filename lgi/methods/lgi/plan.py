"""Which members suit a dataset. The rules read its shape and its number of labels, and never a score."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from lgi.data.prepared.matrices import DENSEST_DOCUMENTS, FEWEST_WORDS
from lgi.methods.lgi import LGISettings
from lgi.training.tasks.nodes import NodeTask

_MOST_PIXELS = 2048
_REDUNDANT_COLUMNS = 200  # With fewer, dropping a column loses what no other column can replace.
_FEWEST_TREE_ROWS = 200
# In columns. Each class has its own trees, and each tree reads every column.
_MOST_TREE_WORK, _TREE_OVERHEAD = 1000, 32
_MOST_NODES, _BLOCK_NODES = 40_000, 5000
_FINAL_BLOCK_NODES = 2500


class Plan(NamedTuple):
    has_words: bool
    has_graph: bool
    sends_scores: bool  # whether the score network has a latent graph of its own
    has_soft_knn: bool
    has_trees: bool
    diffuses: bool  # over graphs of the features
    diffuses_along_edges: bool
    shifts_outputs: bool  # whether the mixture has an offset for each class
    input_dropout: float
    blocks: int  # The score network draws within so many random blocks of the nodes, which keeps its cost linear.
    sample: np.ndarray | None = None  # The only nodes that it trains among, in order. None stands for all.


def plan_for(task: NodeTask, settings: LGISettings, *, with_edges: bool = True) -> Plan:
    (nodes, columns), ablation = task.features.shape, settings.ablation
    has_words = sparse.issparse(task.features) and _counts_words(task.features)
    has_graph = with_edges and task.graph is not None
    has_few_labels = 2 * len(task.train) < nodes
    is_latent = ablation != "no_latent_graph"
    has_soft_knn = is_latent and not has_words and ablation != "no_votes"
    diffuses = is_latent and ablation != "no_diffusion" and (has_few_labels or (has_words and not has_graph))
    tree_work = (columns + _TREE_OVERHEAD) * (task.outputs if task.outputs > 2 else 1)
    suits_trees = not has_words and len(task.train) >= _FEWEST_TREE_ROWS and tree_work <= _MOST_TREE_WORK
    has_trees = suits_trees and ablation != "no_trees"
    redundancy = 1 if ablation == "fixed_dropout" else min(1, columns / _REDUNDANT_COLUMNS)
    return Plan(
        has_words=has_words,
        has_graph=has_graph,
        # Where most neighbours have a label to send, their predicted scores add nothing.
        sends_scores=is_latent and (has_few_labels or not has_soft_knn or bool(settings.parts)),
        has_soft_knn=has_soft_knn,
        has_trees=has_trees,
        diffuses=diffuses,
        diffuses_along_edges=has_graph and has_few_labels and ablation != "no_diffusion",
        # A lone network with many labels has learned its offsets, and a few held-out rows would only add noise.
        shifts_outputs=has_few_labels or has_soft_knn or has_trees or diffuses,
        input_dropout=settings.input_dropout * redundancy,
        blocks=nodes // _BLOCK_NODES if nodes > _MOST_NODES else 1,
    )


def final_plan_for(task: NodeTask, settings: LGISettings, seed: int) -> Plan:
    """The plan of the fit on all labels, which trains up to six score networks and so gives each less to search.

    Without an input graph, unlabelled rows only serve as neighbours in that training, and a sample of them will do.
    """
    plan, train, others = plan_for(task, settings), task.roles.train, np.flatnonzero(~task.data.labelled)
    kept = len(others) if plan.has_graph else min(len(others), max(len(train), _FINAL_BLOCK_NODES - len(train)))
    sample = np.union1d(train, np.random.default_rng(seed).choice(others, kept, replace=False))
    return plan._replace(blocks=-(-len(sample) // _FINAL_BLOCK_NODES), sample=sample if kept < len(others) else None)


def _counts_words(x: sparse.csr_array) -> bool:
    """A very wide matrix always counts as words, because the members for tables would make it dense."""
    rows, columns = x.shape
    return columns > _MOST_PIXELS or (columns >= FEWEST_WORDS and x.nnz < DENSEST_DOCUMENTS * rows * columns)
