"""Networks with `LatentConv`, and the layers that it is set against. docs/latent-conv.md describes them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lgi.data.kinds import MOLECULES
from lgi.geometry.signature import check_signature
from lgi.training.method import Cost, Description, Inputs, Method, Model, Options, Runs, Size, linear_in_edges
from lgi.training.runs.settings import LayerSettings, Settings, names_of, setting

if TYPE_CHECKING:
    from lgi.data.catalogue import Dataset


@dataclass(frozen=True, kw_only=True)
class LatentConvSettings(Settings):
    manifold: str = setting(
        "E", "The signature of the manifold, such as `E` or `HS`. Each component has `dim` dimensions"
    )


def _check(model: Model, settings: LatentConvSettings, dataset: "Dataset") -> None:
    check_signature(settings.manifold)


def _seconds_on_sets(model: Model, settings: Settings, size: Size) -> float:
    """Estimate an epoch's seconds on sets of about fifty points."""
    return size.items * 1e-6 * settings.width * settings.layers * (settings.k if model.has_k else 1)


def _seconds_on_a_graph(model: Model, settings: Settings, size: Size) -> float:
    return linear_in_edges(model, settings, size) + 1.5e-6 * size.items * settings.k


_WITHOUT_K = ("width", "layers")
_OF_THE_LAYER = {"k": 8, "dim": 8}

LATENT_CONV = Method(
    name="LatentConv",
    build="lgi.methods.latent_conv.sets:build",
    settings=LatentConvSettings,
    reads=(*_WITHOUT_K, "k", "dim"),
    recipe=_OF_THE_LAYER | {"pooling": "mean"},
    options=Options(check=_check),
    inputs=Inputs(tasks=(MOLECULES,), needs_graph=False),
    cost=Cost(epoch_seconds=_seconds_on_sets),
    description=Description(
        summary="LatentConv learns where the points of a set lie, and aggregates from each point's nearest neighbours "
        "there. The task's loss trains it. Its rivals on sets have the same network, with another layer in its place."
    ),
)


def _rival(name: str, reads: tuple[str, ...], summary: str, credit: str = "", **recipe: object) -> Method:
    return replace(
        LATENT_CONV,
        name=name,
        settings=Settings,
        reads=(*_WITHOUT_K, *reads),
        recipe=LATENT_CONV.recipe | recipe,
        options=Options(),
        description=Description(summary=summary, credit=credit),
    )


ON_A_GRAPH = Method(
    name="GCN-LatentConv",
    build="lgi.methods.latent_conv.graphs:build",
    settings=LatentConvSettings,
    reads=(*names_of(LayerSettings), "layers", "input_dropout", "k", "dim"),
    recipe=_OF_THE_LAYER | {"activation": "relu"},
    options=Options(check=_check),
    cost=Cost(epoch_seconds=_seconds_on_a_graph),
    runs=Runs(revision=2),
    description=Description(
        summary="GCN-LatentConv and MLP-LatentConv are the GCN and the MLP with the backbone skip. A LatentConv over "
        "all nodes is added to their second layer."
    ),
)

METHODS = [
    LATENT_CONV,
    _rival(
        "DeepSets",
        (),
        "DeepSets learns no graph. It transforms each point alone, or with its bonds if there are any.",
        "Zaheer et al., “Deep Sets”, NeurIPS 2017",
    ),
    _rival(
        "VirtualNode",
        (),
        "VirtualNode sends the mean and the maximum of a set to each of its points.",
        "Gilmer et al., “Neural Message Passing for Quantum Chemistry”, ICML 2017",
    ),
    _rival(
        "FixedKNN",
        ("k",),
        "FixedKNN has LatentConv's messages, on the nearest neighbours by the positions or else the input features.",
    ),
    _rival(
        "EdgeConv",
        ("k",),
        "EdgeConv aggregates from the nearest neighbours by its own input, or in the first layer by the positions.",
        "Wang et al., “Dynamic Graph CNN for Learning on Point Clouds”, ACM Transactions on Graphics, 2019",
    ),
    _rival(
        "GravNet",
        ("k", "dim"),
        "GravNet learns flat coordinates, and weighs the nearest neighbours' features by a Gaussian of their distance.",
        "Qasim et al., “Learning representations of irregular particle-detector geometry with distance-weighted graph "
        "networks”, European Physical Journal C, 2019",
        dim=4,
    ),
    _rival(
        "RewardConv",
        ("k", "dim", "reward", "eval_samples"),
        "RewardConv has LatentConv's messages, on neighbours that the paper's dDGM samples and its reward trains.",
        reward="centred",
        eval_samples=3,
    ),
    ON_A_GRAPH,
    replace(ON_A_GRAPH, name="MLP-LatentConv", inputs=Inputs(takes_graph=False, needs_graph=False)),
]
