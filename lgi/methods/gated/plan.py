"""Which members suit a dataset. The rules read its shape and its number of labels, and never a score."""

from typing import NamedTuple

from scipy import sparse

from lgi.methods.gated import GatedSettings
from lgi.training.task import NodeTask

_WIDEST_SPARSE_TABLE = 256  # A sparse matrix with more columns is taken to count words.
_REDUNDANT_COLUMNS = 200  # With fewer, dropping a column loses what no other column can replace.


class Plan(NamedTuple):
    has_words: bool
    has_graph: bool
    sends_scores: bool  # whether the score network has a latent graph of its own
    votes: bool
    diffuses: bool
    input_dropout: float


def plan_for(task: NodeTask, settings: GatedSettings) -> Plan:
    (nodes, columns), ablation = task.features.shape, settings.ablation
    has_words, has_graph = sparse.issparse(task.features) and columns > _WIDEST_SPARSE_TABLE, task.graph is not None
    has_few_labels = 2 * len(task.train) < nodes
    is_latent = ablation != "no_latent_graph"
    votes = is_latent and not has_words and ablation != "no_votes"
    redundancy = 1 if ablation == "fixed_dropout" else min(1, columns / _REDUNDANT_COLUMNS)
    return Plan(
        has_words=has_words,
        has_graph=has_graph,
        # Where most neighbours have a label to send, their predicted scores add nothing.
        sends_scores=is_latent and (has_graph or has_few_labels or not votes),
        votes=votes,
        diffuses=is_latent and ablation != "no_diffusion" and (has_few_labels or (has_words and not has_graph)),
        input_dropout=settings.input_dropout * redundancy,
    )
