"""Pseudo-Riemannian attention, which docs/companions/prat.md describes."""

from dataclasses import dataclass

from lgi.methods.base import Method, Model
from lgi.methods.checks import check_heads
from lgi.runs.settings import LayerSettings, Settings, names_of, setting


@dataclass(frozen=True, kw_only=True)
class PratSettings(Settings):
    metric_start: str = setting(
        "signature",
        "Where the quadratic form starts. `signature`: at the eigenvalues that the training labels give. `kmeans`: at "
        "those that clusters of the features give. `identity`: at ones. The others alter the eigenvalues of "
        "`signature`: `absolute` drops their signs, `signs` keeps only those, `flipped` negates them, and `random` "
        "gives them random sizes",
        choices=("signature", "kmeans", "identity", "absolute", "signs", "flipped", "random"),
    )


def _ignores_but_names(model: Model, settings: PratSettings, task: str) -> tuple[str, ...]:
    """A form that is kept positive starts at the identity."""
    return ("metric_start",) if settings.ablation == "pos" else ()


PRAT = Method(
    name="PRAT",
    summary="PRAT attends by a learned quadratic form of neighbours' differences. The form starts at the "
    "eigenvalues of the class-pair density of the training edges.",
    credit="“Learning Pseudo-Riemannian Manifolds for Heterophilic Graphs via Graph Signature”",
    build="lgi.methods.prat.network:build",
    settings=PratSettings,
    reads=(*names_of(LayerSettings), "backbone", "layers", "heads", "input_dropout", "feed_forward"),
    ablations=("fixed", "pos"),
    recipe={"symmetrize": True, "weight_decay": 5e-4, "width": 64, "dropout": 0.5, "input_dropout": 0.5}
    | {"epochs": 1000, "patience": 100},
    ignores_but_names=_ignores_but_names,
    check=lambda model, settings, dataset: check_heads(settings),
)

METHODS = [PRAT]
