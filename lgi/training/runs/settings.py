"""The settings that several methods share. A method declares its own in a subclass of `Settings`.

A setting is declared once, by `setting`. Its schema and its row in docs/settings.md are made from that declaration.
Run ids and stored files are relative to `FROZEN_DEFAULTS`, so a default may be improved here.
"""

from dataclasses import Field, dataclass, field, fields
from functools import cache
from typing import Any, Self, cast, get_args

from lgi.data.kinds import FEW_LABELS, LINKS
from lgi.errors import InputError
from lgi.training.runs.frozen_defaults import FROZEN_DEFAULTS

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", type(None): "null"}


def setting(
    default: Any,
    meaning: str,
    *,
    choices: tuple[str, ...] = (),
    minimum: float | None = None,
    maximum: float | None = None,
    above: float | None = None,
    below: float | None = None,
) -> Any:
    """Declare a field of a settings class. Its type comes from the field's annotation."""
    limits = {"minimum": minimum, "maximum": maximum, "exclusiveMinimum": above, "exclusiveMaximum": below}
    rules = {"enum": list(choices)} if choices else {rule: limit for rule, limit in limits.items() if limit is not None}
    return field(default=default, metadata={"meaning": meaning, "rules": rules})


def schema_of(declared: Field[Any]) -> dict[str, Any]:
    """The JSON schema of one setting."""
    rules = declared.metadata["rules"]
    if "enum" in rules:
        return rules
    types = [_JSON_TYPES[kind] for kind in get_args(declared.type) or [declared.type]]  # type: ignore[index]
    return {"type": types[0] if len(types) == 1 else types, **rules}


def names_of(*groups: type) -> tuple[str, ...]:
    return tuple(each.name for group in groups for each in fields(group) if each.metadata)


@cache
def frozen_defaults(kind: type) -> dict[str, Any]:
    """Look up the frozen default of each setting of a settings class."""
    found: dict[str, Any] = {}
    for each in reversed(kind.__mro__):
        found |= FROZEN_DEFAULTS.get(each.__name__, {})
    # A method that is being written has no entry yet, and no stored runs either.
    return {each.name: found.get(each.name, each.default) for each in fields(kind) if each.metadata}


@dataclass(frozen=True, kw_only=True)
class DataSettings:
    """Splits and features"""

    protocol: str = setting(
        "cv10",
        "How the data is split. `cv10`: seed s tests on fold s and validates on the next, and the other eight train. "
        "`random`: 60/20/20, anew for each seed. `official`: the dataset's public splits. `links`: edges are "
        "predicted, and split 85/5/10 anew for each seed. `few_labels`: a few nodes of each class train, as many "
        "validate and the rest test, anew for each seed",
        choices=("cv10", "random", "official", LINKS, FEW_LABELS),
    )
    labels_per_class: int = setting(
        5, "The training nodes of each class under `few_labels`, but at most a third of the class", minimum=1
    )
    features: str = setting(
        "raw",
        "`raw`, `row_sum` (rows sum to 1) or `standardize` (columns, by the training nodes' mean and deviation). "
        "`standardize_sparsely` keeps sparse features sparse: it divides a column that is mostly zero by the geometric "
        "mean of its other values",
        choices=("raw", "row_sum", "standardize", "standardize_sparsely"),
    )
    class_weights: str = setting(
        "none",
        "`balanced` weights each training node's loss by the inverse size of its class. It applies to the nodes of a "
        "whole graph or a table",
        choices=("none", "balanced"),
    )
    interplay_hops: int | None = setting(
        None,
        "Also score test nodes in groups by their [interplay](companions.md#interpgnn-gw), up to this distance",
        minimum=1,
        maximum=4,
    )


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """Training"""

    epochs: int = setting(1000, "The most epochs to train", minimum=1, maximum=1_000_000)
    patience: int | None = setting(
        None,
        "Stop after this many epochs without a better one. Where an epoch is a single step, this is checked every "
        "ten epochs",
        minimum=1,
    )
    select_by: str = setting(
        "score",
        "The validation measure that picks the epoch: `score` (ties go to the lower loss), `loss`, or `either` for the "
        "last epoch at which one of them set a record",
        choices=("score", "loss", "either"),
    )
    lr: float = setting(0.01, "Adam's learning rate", above=0)
    weight_decay: float = setting(0.0, "Adam's L2 penalty", minimum=0)
    optimizer: str = setting(
        "adam", "`adam`, or `adamw`, whose weight decay acts apart from the gradient", choices=("adam", "adamw")
    )
    warmup_steps: int = setting(0, "The steps over which the learning rate rises to `lr`", minimum=0)


@dataclass(frozen=True, kw_only=True)
class InputSettings:
    """Input graph and batches"""

    symmetrize: bool = setting(False, "Add the reverse of each edge of the input graph")
    self_loops: str = setting(
        "add",
        "`add` gives each node exactly one, as GCN and GAT expect; `keep` leaves those listed; `remove` leaves none",
        choices=("add", "keep", "remove"),
    )
    batch_size: int = setting(1000, "Target nodes, or molecules, per step", minimum=1)
    fanout: int = setting(1000, "The most neighbours that a node samples for a subgraph", minimum=1, maximum=1_000_000)
    hops: int = setting(1, "How far a subgraph reaches from its targets", minimum=1, maximum=3)
    pooling: str = setting(
        "mean", "How a molecule's atoms are pooled: `mean`, `sum` or `max`", choices=("mean", "sum", "max")
    )
    targets: int | None = setting(None, "Learn only this many of the first regression targets", minimum=1)


@dataclass(frozen=True, kw_only=True)
class LayerSettings:
    """Network"""

    width: int = setting(32, "The first hidden width; the others follow from it", minimum=4, maximum=8192)
    activation: str = setting("elu", "`elu`, `relu` or `leaky_relu`", choices=("elu", "relu", "leaky_relu"))
    dropout: float = setting(0.0, "Dropout of the hidden features", minimum=0, below=1)


@dataclass(frozen=True, kw_only=True)
class LatentLayerSettings:
    """The dDGM module"""

    k: int = setting(5, "The number of neighbours that each node samples", minimum=1, maximum=1000)
    modules: int = setting(1, "dDGM modules, up to 3; module m comes before diffusion layer m", minimum=1, maximum=3)
    dim: int = setting(4, "The dimension of the manifold", minimum=1, maximum=256)
    dim_counts: str = setting(
        "component", "Whether `dim` is each `component`'s, or a `total` that they share", choices=("component", "total")
    )
    hidden_per_dim: int | None = setting(
        None,
        "Give the embedding network this many hidden units for each dimension of the whole product, and not half of "
        "`width`",
        minimum=1,
        maximum=64,
    )
    squash: str = setting(
        "tanh", "What bounds the tangent vectors: `tanh`, `sigmoid` or `none`", choices=("none", "tanh", "sigmoid")
    )
    scale: float = setting(0.5, "Each component's initial scale α; its curvature is ±1/α²", above=0, below=1)
    scale_euclidean: bool = setting(
        True, "Whether E has a learned scale, as in the paper's appendix, or none, as in its main text"
    )
    log_temperature: float = setting(4.0, "The initial t of the temperature T = exp(t)")
    log_temperature_limit: float | None = setting(
        5.0, "Clamp t to ± this. With `null`, the graph loss can raise T past 10¹²", above=0
    )
    squared: bool = setting(False, "Use the squared distance in an edge's log-probability")
    allow_self: bool = setting(False, "Let a node sample itself")
    detach_input: bool = setting(True, "Keep the graph loss from reaching the layers before the module")
    sample_in_eval: bool = setting(True, "Whether evaluation samples, or takes the k nearest nodes")
    edge_direction: str = setting(
        "in",
        "Messages go from the drawn nodes to the node that drew them (`in`), the other way (`out`), or `both` ways",
        choices=("in", "out", "both"),
    )
    graph_gradient: str = setting(
        "reward",
        "What trains the module: the paper's `reward`, or the `task`'s own loss through the "
        "[edges' weights](library.md#the-papers-layer). The latter turns `detach_input` off unless you set it",
        choices=("reward", "task"),
    )
    backend: str = setting("auto", "The [sampler](sampling.md)", choices=("auto", "tree", "dense", "keops", "triton"))


@dataclass(frozen=True, kw_only=True)
class GraphLossSettings:
    """Graph loss and evaluation"""

    graph_loss_weight: float = setting(1.0, "The weight of the graph loss beside the task's loss", minimum=0)
    graph_loss_reduction: str = setting(
        "mean", "`mean` or `sum` over the training nodes' edges", choices=("mean", "sum")
    )
    graph_loss_term: str = setting(
        "log_prob", "Whether the reward weights log p (`log_prob`) or p (`prob`)", choices=("log_prob", "prob")
    )
    reward: str = setting(
        "own",
        "Each node or molecule has its `own` reward and running average. `centred` then takes the batch's mean δ from "
        "each δ. With `batch`, all share the batch's mean reward and one running average",
        choices=("own", "centred", "batch"),
    )
    reward_beta: float = setting(0.9, "The decay of each node's running average reward", minimum=0, maximum=1)
    selection_samples: int = setting(1, "Sampled graphs that each epoch's validation averages", minimum=1, maximum=1000)
    eval_samples: int = setting(10, "Newly sampled graphs that the final scores average", minimum=1, maximum=1000)


@dataclass(frozen=True, kw_only=True)
class OptionalSettings:
    """Settings of some methods"""

    ablation: str = setting("none", "The part of a method to leave out. Each method's page lists them")
    layers: int = setting(2, "The number of graph layers", minimum=1, maximum=64)
    heads: int = setting(4, "Attention heads, which share `width`", minimum=1, maximum=64)
    input_dropout: float = setting(0.0, "Dropout of the input features", minimum=0, below=1)
    parts: int | None = setting(None, "Cut the graph into this many METIS parts, and train in batches", minimum=2)
    parts_per_batch: int = setting(1, "METIS parts in one mini-batch", minimum=1)


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(LayerSettings, LatentLayerSettings):
    """The settings that `lgi.build_network` takes."""

    def check_gradient(self) -> None:
        if self.graph_gradient == "task" and self.edge_direction != "in":
            raise InputError("graph_gradient: task weighs the edges that a node drew, so it needs edge_direction: in")

    def component_dim(self, signature: str) -> int:
        if self.dim_counts == "component":
            return self.dim
        if self.dim % len(signature):
            raise InputError(f"a total dim of {self.dim} does not divide among the components of {signature}")
        return self.dim // len(signature)

    def hidden_width(self, signature: str) -> int:
        """The width between the two layers of the embedding network."""
        if self.hidden_per_dim is None:
            return self.width // 2
        return self.hidden_per_dim * self.component_dim(signature) * len(signature)


@dataclass(frozen=True, kw_only=True)
class Settings(InputSettings, TrainingSettings, DataSettings, OptionalSettings, NetworkSettings, GraphLossSettings):
    """Everything that decides a run's numbers, apart from its data, model and seed."""

    # The settings of a user's model. They are kept apart, as they may reuse a shared name with another meaning.
    arguments: dict[str, Any] = field(default_factory=dict, hash=False)

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names_of(type(self))} | self.arguments

    def changed(self) -> dict[str, Any]:
        """List the settings that differ from their frozen default, and all `arguments`. This is the stored form."""
        frozen = frozen_defaults(cast(type, type(self)))
        return {name: value for name in frozen if (value := getattr(self, name)) != frozen[name]} | self.arguments

    @classmethod
    def from_changed(cls, changed: dict[str, Any]) -> Self:
        """Rebuild settings from what `changed` returned, in this release or an earlier one."""
        return cls(**frozen_defaults(cast(type, cls)) | changed)


GROUPS = (
    DataSettings,
    TrainingSettings,
    InputSettings,
    LayerSettings,
    LatentLayerSettings,
    GraphLossSettings,
    OptionalSettings,
)
