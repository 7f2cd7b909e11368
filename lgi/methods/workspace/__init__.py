"""InterpGNN-GW, which docs/companions.md describes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from lgi.methods import ddgm
from lgi.methods.common.checks import check_heads
from lgi.training.derivations import Derivation, Deriver
from lgi.training.method import (
    Cost,
    Description,
    Inputs,
    Method,
    Model,
    Options,
    Size,
    linear_in_edges,
)
from lgi.training.runs.settings import LayerSettings, Settings, names_of, setting

if TYPE_CHECKING:
    from lgi.data.catalogue import Dataset


@dataclass(frozen=True, kw_only=True)
class WorkspaceSettings(Settings):
    slots: int = setting(16, "Rows of the memory", minimum=1, maximum=1024)
    walks: int = setting(10, "node2vec's random walks from each node", minimum=1, maximum=1000)
    walk_length: int = setting(40, "The length of those walks", minimum=2, maximum=10_000)
    walk_dim: int = setting(128, "The width of the node2vec encoding", minimum=1, maximum=1024)


def _check(model: Model, settings: WorkspaceSettings, dataset: "Dataset") -> None:
    check_heads(settings)
    if model.signature:
        ddgm.check_modules(model, settings, dataset)


def _derives(settings: WorkspaceSettings, split: int) -> list[Derivation]:
    walking = {"walks": settings.walks, "length": settings.walk_length, "dim": settings.walk_dim}
    return [] if settings.ablation == "no_positions" else [Derivation("node2vec", walking)]


def _epoch_seconds(model: Model, settings: WorkspaceSettings, size: Size) -> float:
    further_batches = (settings.parts or 1) / settings.parts_per_batch - 1
    sampling = 6e-6 * ddgm.sampling_effort(model, settings) * size.items
    return linear_in_edges(model, settings, size) + 0.004 * further_batches + sampling


WORKSPACE = Method(
    name="{layer}-GW",
    build="lgi.methods.workspace.network:WorkspaceNetwork",
    settings=WorkspaceSettings,
    reads=(*names_of(LayerSettings), "layers", "heads", "parts", "parts_per_batch"),
    recipe={"symmetrize": True, "width": 128, "heads": 8, "activation": "relu", "dropout": 0.2}
    | {"optimizer": "adamw", "lr": 0.001, "weight_decay": 5e-4, "epochs": 300},
    options=Options(
        layers=(*ddgm.LAYERS, "GCNII", "SGC"),
        ablations=("no_workspace", "reset_memory", "no_gate", "dummy_node", "no_positions"),
        check=_check,
    ),
    inputs=Inputs(
        derives=_derives, derivers={"node2vec": Deriver("lgi.methods.workspace.node2vec:encodings", package="gensim")}
    ),
    cost=Cost(epoch_seconds=_epoch_seconds),
    description=Description(
        summary="A model whose name ends in -GW has node2vec encodings, and a gated memory that all nodes write and "
        "read. If it trains on batches of METIS parts, it is still scored on the whole graph.",
        credit="Sun et al., “InterpGNN”, ICLR 2024",
    ),
)

WITH_DDGM = replace(
    WORKSPACE,
    name="{layer}-dDGM-{signature}-GW",
    reads=(*WORKSPACE.reads, *(name for name in ddgm.DDGM.reads if name != "modules")),
    options=replace(WORKSPACE.options, layers=ddgm.LAYERS, ignores=ddgm.unread_without_reward),
    description=replace(WORKSPACE.description, reserved=True, learned_graph="kept"),
)

METHODS = [WORKSPACE, WITH_DDGM]
