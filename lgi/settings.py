"""Everything that decides a run's numbers, apart from its data, model and seed. Imports no torch.

config/schemas/settings.yaml has each setting's meaning and range. A default here is part of every stored run's
identity and must never change: to prefer another value, put it in a dataset's recipe.
"""

from dataclasses import asdict, dataclass, fields
from typing import Any

from lgi.errors import InputError
from lgi.methods import GATED
from lgi.models import Model

NODES, SUBGRAPHS, MOLECULES = "nodes", "subgraphs", "molecules"  # the ways in which a dataset is trained on
LINKS = "links"  # the protocol under which edges are predicted, and not classes
FEW_LABELS = "few_labels"
RICCI = "ricci"  # as `spaces`: those that the curvature of the input graph suggests


def check_temperature(log_temperature: float, limit: float | None) -> None:
    if limit is not None and abs(log_temperature) > limit:
        raise InputError(
            f"log_temperature {log_temperature} lies outside log_temperature_limit {limit}; raise that too"
        )


@dataclass(frozen=True, kw_only=True)
class LatentLayerSettings:
    k: int = 5
    modules: int = 1
    dim: int = 4
    dim_counts: str = "component"
    hidden_per_dim: int | None = None
    squash: str = "tanh"
    scale: float = 0.5
    scale_euclidean: bool = True
    log_temperature: float = 4.0
    log_temperature_limit: float | None = 5.0
    squared: bool = False
    allow_self: bool = False
    detach_input: bool = True
    sample_in_eval: bool = True
    edge_direction: str = "in"
    backend: str = "auto"


@dataclass(frozen=True, kw_only=True)
class LatentTrainingSettings:
    graph_loss_weight: float = 1.0
    graph_loss_reduction: str = "mean"
    graph_loss_term: str = "log_prob"
    reward_beta: float = 0.9
    selection_samples: int = 1
    eval_samples: int = 10


@dataclass(frozen=True, kw_only=True)
class CompanionSettings:
    """lgi/methods.py says which method reads which."""

    ablation: str = "none"
    backbone: str = "paper"
    layers: int = 2
    heads: int = 4
    input_dropout: float = 0.0
    feed_forward: float = 1.0
    metric_start: str = "signature"
    components: str = "auto"
    curvature: str = "exact"
    filter_hops: int = 10
    slots: int = 16
    parts: int | None = None
    parts_per_batch: int = 1
    walks: int = 10
    walk_length: int = 40
    walk_dim: int = 128
    keep: float = 0.6
    environments: int = 3
    penalty: float = 0.001
    spaces: str = "EHHSS"
    steps_per_draw: int = 5
    draw_from: str = "all"
    neighborhood_weight: float = 1.0
    reward_weight: float = 0.0
    simplicity_weight: float = 1.0


_COMPANION_DEFAULTS: dict[str, Any] = asdict(CompanionSettings())
_OF_A_BACKBONE = ("layers", "heads", "input_dropout", "feed_forward")
_LATENT_DEFAULTS: dict[str, Any] = asdict(LatentLayerSettings()) | asdict(LatentTrainingSettings())
_OF_THE_INPUT_GRAPH = ("symmetrize", "self_loops", "fanout", "hops")
_OF_A_FIXED_GRAPH = {"knn_metric": "kNN", "jaccard_threshold": "Jaccard"}
_TASKS = {
    "interplay_hops": [NODES],
    "batch_size": [SUBGRAPHS, MOLECULES],
    **{name: [SUBGRAPHS] for name in ("fanout", "hops")},
    **{name: [MOLECULES] for name in ("pooling", "targets")},
}


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(LatentLayerSettings):
    width: int = 32
    activation: str = "elu"
    dropout: float = 0.0

    def component_dim(self, signature: str) -> int:
        if self.dim_counts == "component":
            return self.dim
        if self.dim % len(signature):
            raise InputError(f"a total dim of {self.dim} does not divide among the components of {signature}")
        return self.dim // len(signature)

    def hidden_width(self, signature: str) -> int:
        """Between the two layers of the embedding network."""
        if self.hidden_per_dim is None:
            return self.width // 2
        return self.hidden_per_dim * self.component_dim(signature) * len(signature)


@dataclass(frozen=True, kw_only=True)
class Settings(CompanionSettings, NetworkSettings, LatentTrainingSettings):
    protocol: str = "cv10"
    labels_per_class: int = 5
    features: str = "raw"
    epochs: int = 1000
    patience: int | None = None
    select_by: str = "score"
    lr: float = 0.01
    weight_decay: float = 0.0
    optimizer: str = "adam"
    warmup_steps: int = 0
    interplay_hops: int | None = None
    symmetrize: bool = False
    self_loops: str = "add"
    batch_size: int = 1000
    fanout: int = 1000
    hops: int = 1
    pooling: str = "mean"
    targets: int | None = None
    knn_metric: str = "euclidean"
    jaccard_threshold: float = 0.01

    @staticmethod
    def affects(name: str, model: Model, task: str) -> bool:
        if model.companion and name in model.companion.settings:
            return True
        if name == "k":
            return model.has_k
        if name in _OF_A_FIXED_GRAPH:
            return model.fixed_graph == _OF_A_FIXED_GRAPH[name]
        if name in _LATENT_DEFAULTS:
            return model.signature is not None and not (model.method and name == "modules")
        if name in _COMPANION_DEFAULTS:
            if method := model.companion:
                return name == "ablation" and bool(method.ablations)
            return model.is_baseline and task == NODES and name in ("backbone", *_OF_A_BACKBONE)
        if name == "symmetrize" and model.companion and model.companion.for_graphs:
            return False  # it treats an edge's two directions as one
        return task in _TASKS.get(name, [task]) and (model.takes_graph or name not in _OF_THE_INPUT_GRAPH)

    def applies(self, name: str, model: Model, task: str) -> bool:
        """Whether it affects a run with these values of the others."""
        idle = {
            **dict.fromkeys(_OF_A_BACKBONE, model.is_baseline and self.backbone == "paper"),
            "feed_forward": self.backbone != "residual",
            **dict.fromkeys(["parts_per_batch", "draw_from"], self.parts is None),
            "steps_per_draw": self.parts is not None,
            "curvature": model.method == GATED and self.spaces != RICCI,
            "labels_per_class": self.protocol != FEW_LABELS,
            "interplay_hops": self.protocol == LINKS or model.method == GATED,
        }
        return self.affects(name, model, task) and not idle.get(name)

    def for_run(self, model: Model, task: str) -> "Settings":
        """With whatever the run ignores at its default, so that a sweep over k trains one MLP."""
        return Settings(**{name: value for name, value in self.changed().items() if self.applies(name, model, task)})

    def changed(self) -> dict[str, Any]:
        """The settings that are not at their default."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) != field.default}
