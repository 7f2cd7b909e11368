"""The companion methods and their own baselines. docs/companions/ has a page for each. Imports no torch."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Method:
    summary: str
    credit: str
    settings: tuple[str, ...]  # those of `CompanionSettings` that it reads
    recipe: dict[str, Any]  # overrides a dataset's recipe for all models. Changing it makes new runs
    ablations: tuple[str, ...] = ()
    for_graphs: bool = False  # whether it predicts for whole graphs, and not for nodes
    for_links: bool = False
    needs_graph: bool = True


GATED, WORKSPACE = "LGI", "GW"
_ON_NODES = {"symmetrize": True, "weight_decay": 5e-4}
_FILTERS = _ON_NODES | {"width": 48, "dropout": 0.5, "input_dropout": 0.5, "lr": 0.01, "epochs": 200}
_ON_GRAPHS = {"layers": 3, "activation": "relu"}

METHODS = {
    GATED: Method(
        summary="LGI mixes a node's own prediction, the input graph's and a latent graph's through learned gates. "
        "The latent graph learns its spaces and each node's degree, and is held near the features' neighbourhoods.",
        credit="this project",
        settings=(
            *("k", "dim", "backend", "input_dropout", "filter_hops", "parts", "parts_per_batch", "draw_from", "spaces"),
            *("steps_per_draw", "neighborhood_weight", "reward_weight", "simplicity_weight", "curvature"),
        ),
        recipe={"width": 64, "dropout": 0.2, "input_dropout": 0.5, "weight_decay": 1e-4, "epochs": 60, "patience": 10}
        | {"k": 10, "filter_hops": 4},
        ablations=("no_latent_graph",),
        needs_graph=False,
    ),
    "PRAT": Method(
        summary="PRAT attends by a learned quadratic form of neighbours' differences. The form starts at the "
        "eigenvalues of the class-pair density of the training edges.",
        credit="“Learning Pseudo-Riemannian Manifolds for Heterophilic Graphs via Graph Signature”",
        settings=("backbone", "layers", "heads", "input_dropout", "feed_forward", "metric_start"),
        recipe=_ON_NODES | {"width": 64, "dropout": 0.5, "input_dropout": 0.5, "epochs": 1000, "patience": 100},
        ablations=("fixed", "pos"),
    ),
    "CUSP": Method(
        summary="CUSP weights edges by their Ollivier-Ricci curvature, and pools a bank of PageRank filters on a "
        "product of stereographic spaces.",
        credit="Grover et al., “Spectro-Riemannian Graph Neural Networks”, ICLR 2025",
        settings=("filter_hops", "input_dropout", "components", "curvature"),
        recipe=_FILTERS,
        ablations=("euclidean", "plain_adjacency", "one_filter", "no_encoding", "no_pooling"),
        for_links=True,
    ),
    "GPRGNN": Method(
        summary="GPRGNN passes an MLP's output through one learned PageRank filter.",
        credit="Chien et al., “Adaptive Universal Generalized PageRank Graph Neural Network”, ICLR 2021",
        settings=("filter_hops", "input_dropout"),
        recipe=_FILTERS,
        for_links=True,
    ),
    WORKSPACE: Method(
        summary="A model whose name ends in -GW has node2vec encodings, and a gated memory that all nodes write and "
        "read. If it trains on batches of METIS parts, it is still scored on the whole graph.",
        credit="Sun et al., “InterpGNN”, ICLR 2024",
        settings=("layers", "heads", "slots", "parts", "parts_per_batch", "walks", "walk_length", "walk_dim"),
        recipe=_ON_NODES
        | {"width": 128, "heads": 8, "activation": "relu", "dropout": 0.2}
        | {"optimizer": "adamw", "lr": 0.001, "epochs": 300},
        ablations=("no_workspace", "reset_memory", "no_gate", "dummy_node", "no_positions"),
    ),
    "GIL": Method(
        summary="GIL classifies the edges that it scores highest, clusters the rest of each graph into environments, "
        "and penalises the variance of the gradient across them.",
        credit="Li, Zhang, Wang and Zhu, “Learning Invariant Graph Representations for Out-of-Distribution "
        "Generalization”, NeurIPS 2022",
        settings=("layers", "keep", "environments", "penalty"),
        recipe=_ON_GRAPHS,
        ablations=("no_penalty", "random_environments", "true_environments", "no_selection"),
        for_graphs=True,
    ),
    "GIN": Method(
        summary="GIN is the classifier of GIL, trained plainly on whole graphs.",
        credit="Xu et al., “How Powerful are Graph Neural Networks?”, ICLR 2019",
        settings=("layers",),
        recipe=_ON_GRAPHS,
        for_graphs=True,
    ),
}
