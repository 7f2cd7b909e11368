"""The model LGI, which docs/lgi-model.md describes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lgi.errors import InputError, check_length
from lgi.geometry.signature import check_signature
from lgi.methods.common.settings import CurvatureSettings, HopSettings
from lgi.training.method import Cost, Description, Inputs, Method, Model, Options, Runs, Size
from lgi.training.runs.settings import LayerSettings, names_of, setting

if TYPE_CHECKING:
    from lgi.data.catalogue import Dataset

RICCI = "ricci"  # as `spaces`: those that the curvature of the input graph suggests


@dataclass(frozen=True, kw_only=True)
class LGISettings(HopSettings, CurvatureSettings):
    spaces: str = setting(
        "EHHSS", "The product that it starts from, or `ricci` for the one that the input graph's curvature suggests"
    )
    steps_per_draw: int = setting(5, "Steps in an epoch on the whole graph", minimum=1, maximum=1000)
    draw_from: str = setting(
        "all", "With `parts`, a node draws from `all` nodes, or only from its own `part`", choices=("all", "part")
    )
    neighborhood_weight: float = setting(1.0, "The weight of keeping the features' nearest neighbours", minimum=0)
    reward_weight: float = setting(
        0.0, "The weight of the paper's reward, on the normalised likelihood of the draws", minimum=0
    )
    simplicity_weight: float = setting(1.0, "The weight of using few spaces", minimum=0)


def _ignores(model: Model, settings: LGISettings, task: str) -> Iterator[str]:
    yield "steps_per_draw" if settings.parts else "draw_from"
    if settings.spaces != RICCI:
        yield "curvature"
    if not settings.reward_weight:
        yield "reward_beta"


def _check(model: Model, settings: LGISettings, dataset: "Dataset") -> None:
    if settings.spaces != RICCI:
        check_length("spaces", settings.spaces)
        check_signature(settings.spaces)
    elif not dataset.has_graph:
        raise InputError(f"{RICCI} needs a graph, and {dataset.name} has none")


def _epoch_seconds(model: Model, settings: LGISettings, size: Size) -> float:
    scores = 0.02 + 2e-5 * size.items
    if settings.ablation == "no_latent_graph":
        return scores
    return 2.5 * scores + min(6e-5 * size.items, 1) * (1 + min(size.features, 256) / 100)


LGI = Method(
    name="LGI",
    build="lgi.methods.lgi.learner:LGILearner",
    settings=LGISettings,
    reads=(*names_of(LayerSettings), "k", "dim", "backend", "reward_beta", "input_dropout", "parts", "parts_per_batch"),
    recipe={"width": 64, "dropout": 0.2, "input_dropout": 0.5, "weight_decay": 1e-4, "epochs": 60, "patience": 10}
    | {"k": 10, "filter_hops": 4},
    options=Options(
        ablations=(
            *("no_latent_graph", "no_votes", "plain_shares", "no_trees", "no_diffusion"),
            *("fixed_graph", "fixed_dropout", "fixed_mixture"),
        ),
        ignores=_ignores,
        check=_check,
    ),
    inputs=Inputs(
        needs_graph=False,
        derives=lambda settings, split: [settings.edge_curvature(split)] if settings.spaces == RICCI else [],
    ),
    runs=Runs(revision=4, saves_model=True),
    cost=Cost(epoch_seconds=_epoch_seconds),
    description=Description(
        summary="LGI sends predicted scores and training labels along learned graphs, diffuses labels where they are "
        "few, adds boosted trees on tables, and mixes those answers with weights that held-out rows choose.",
        credit="this project",
        reserved=True,
        fits_validation=lambda settings: settings.ablation != "fixed_mixture",
        learned_graph="kept",
        is_ensemble=True,
    ),
)

METHODS = [LGI]
