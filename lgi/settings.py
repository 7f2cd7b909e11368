"""Everything that decides a run's numbers, apart from its data, model and seed. Imports no torch.

config/schemas/settings.yaml has each setting's meaning and range. A default here is part of every stored run's
identity and must never change: to prefer another value, put it in a dataset's recipe.
"""

from dataclasses import asdict, dataclass, fields
from typing import Any

from lgi.errors import InputError
from lgi.models import Model

NODES, SUBGRAPHS, MOLECULES = "nodes", "subgraphs", "molecules"  # the ways in which a dataset is trained on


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


_LATENT_DEFAULTS: dict[str, Any] = asdict(LatentLayerSettings()) | asdict(LatentTrainingSettings())
_OF_THE_INPUT_GRAPH = ("symmetrize", "self_loops", "fanout", "hops")
_OF_A_FIXED_GRAPH = {"knn_metric": "kNN", "jaccard_threshold": "Jaccard"}
_TASKS = {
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


@dataclass(frozen=True, kw_only=True)
class Settings(NetworkSettings, LatentTrainingSettings):
    protocol: str = "cv10"
    features: str = "raw"
    epochs: int = 1000
    patience: int | None = None
    select_by: str = "score"
    lr: float = 0.01
    weight_decay: float = 0.0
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
        if name == "k":
            return model.has_k
        if name in _OF_A_FIXED_GRAPH:
            return model.fixed_graph == _OF_A_FIXED_GRAPH[name]
        if name in _LATENT_DEFAULTS:
            return model.signature is not None
        return task in _TASKS.get(name, [task]) and (model.takes_graph or name not in _OF_THE_INPUT_GRAPH)

    def for_run(self, model: Model, task: str) -> "Settings":
        """With whatever the run ignores at its default, so that a sweep over k trains one MLP."""
        return Settings(**{name: value for name, value in self.changed().items() if self.affects(name, model, task)})

    def changed(self) -> dict[str, Any]:
        """The settings that are not at their default."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) != field.default}
