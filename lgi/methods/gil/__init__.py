"""GIL and its baseline GIN, which docs/companions/gil.md describes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lgi.errors import InputError
from lgi.methods.base import Method, Model, Size
from lgi.runs.settings import MOLECULES, LayerSettings, Settings, names_of, setting
from lgi.study.exhibit_kinds import FIGURE, Kind

if TYPE_CHECKING:
    from lgi.datasets.catalogue import Dataset

_UNUSED = ("activation", "self_loops")  # a GIN has ReLUs, and its self-loops are implied


@dataclass(frozen=True, kw_only=True)
class GilSettings(Settings):
    keep: float = setting(0.6, "The share of each graph's edges that is kept", above=0, maximum=1)
    environments: int = setting(3, "The clusters of each batch that count as environments", minimum=2, maximum=64)
    penalty: float = setting(0.001, "The weight of the gradient's variance", minimum=0)
    edge_score: str = setting(
        "inner",
        "An edge's score is the `inner` product of its ends' embeddings, or an `mlp` of them",
        choices=("inner", "mlp"),
    )
    edge_mask: str = setting(
        "top",
        "The classifier sees the `top` edges, or all edges under a `stochastic` mask, which gives each a gradient",
        choices=("top", "stochastic"),
    )
    keep_prior: float = setting(
        0.7,
        "A stochastic mask pays its divergence from a rate that falls from 0.9 to this, by 0.1 every ten epochs",
        above=0,
        below=1,
    )
    pool_lone_nodes: bool = setting(True, "Whether nodes that keep none of their edges are pooled too")
    classifier_input: str = setting(
        "features",
        "The classifier reads the nodes' `features`, or the generator's `embeddings`",
        choices=("features", "embeddings"),
    )


def _ignored_by_gil(model: Model, settings: GilSettings, task: str) -> Iterator[str]:
    yield "symmetrize"
    yield "keep_prior" if settings.edge_mask == "top" else "pool_lone_nodes"
    if settings.ablation == "no_selection":
        yield from ("edge_score", "edge_mask", "keep_prior", "pool_lone_nodes", "classifier_input")


def _unused_by_gil(model: Model, settings: GilSettings, task: str) -> Iterator[str]:
    yield from _UNUSED
    if settings.ablation == "no_selection":
        yield "keep"
    if settings.ablation == "no_penalty":
        yield "penalty"


def _check(model: Model, settings: GilSettings, dataset: "Dataset") -> None:
    if settings.ablation == "true_environments" and dataset.reader != "motifs":
        raise InputError(f"the true environments of {dataset.name} are not known")


def _doubts_of_gin(settings: Settings, dataset: "Dataset") -> Iterator[tuple[str, str]]:
    if dataset.reader == "motifs":
        yield "pooling", "the default pooling, a mean, dilutes the motif in SP-Motif's large graphs; try pooling: max"


def _doubts_of_gil(settings: GilSettings, dataset: "Dataset") -> Iterator[tuple[str, str]]:
    if settings.ablation == "no_selection":
        yield from _doubts_of_gin(settings, dataset)
    elif dataset.reader == "motifs":
        yield (
            "edge_mask",
            "GIL's default selection of edges does badly on SP-Motif, even in validation; try edge_mask: stochastic, "
            "edge_score: mlp, pooling: max",
        )


def _seconds_of_gin(model: Model, settings: Settings, size: Size) -> float:
    return 0.003 * size.items / settings.batch_size + 8e-9 * size.edges * settings.width * settings.layers


def _seconds_of_gil(model: Model, settings: GilSettings, size: Size) -> float:
    """Most of it goes to the penalty's second derivatives."""
    penalised = settings.penalty and settings.ablation != "no_penalty"
    return (11 if penalised else 3) * _seconds_of_gin(model, settings, size)


GIN = Method(
    name="GIN",
    summary="GIN is the classifier of GIL, trained plainly on whole graphs.",
    credit="Xu et al., “How Powerful are Graph Neural Networks?”, ICLR 2019",
    build="lgi.methods.gil.network:build_gin",
    reads=(*names_of(LayerSettings), "layers"),
    recipe={"layers": 3, "activation": "relu"},
    ignores=lambda *run: ("symmetrize",),  # an edge's two directions count as one
    ignores_but_names=lambda *run: _UNUSED,
    tasks=(MOLECULES,),
    doubts=_doubts_of_gin,
    epoch_seconds=_seconds_of_gin,
    best_epoch_share=0.3,
)

GIL = replace(
    GIN,
    name="GIL",
    summary="GIL classifies the edges that it scores highest, clusters the rest of each graph into environments, "
    "and penalises the variance of the gradient across them.",
    credit="Li, Zhang, Wang and Zhu, “Learning Invariant Graph Representations for Out-of-Distribution "
    "Generalization”, NeurIPS 2022",
    build="lgi.methods.gil.learner:InvariantLearner",
    settings=GilSettings,
    ablations=("no_penalty", "random_environments", "true_environments", "no_selection"),
    ignores=_ignored_by_gil,
    ignores_but_names=_unused_by_gil,
    check=_check,
    doubts=_doubts_of_gil,
    exhibits=(Kind(FIGURE, "subgraphs", "lgi.methods.gil.figures:subgraphs", part="edge_weights"),),
    epoch_seconds=_seconds_of_gil,
)

METHODS = [GIL, GIN]
