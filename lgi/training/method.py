"""What a method declares about itself, and the models that it names. docs/extending.md shows how to write one."""

from collections.abc import Callable, Iterable
from dataclasses import Field, dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from lgi.data.kinds import FEW_LABELS, LINKS, MOLECULES, NODES, SUBGRAPHS
from lgi.training.adaptations import Adaptation
from lgi.training.derivations import Derivation, Deriver
from lgi.training.runs.settings import Settings, TrainingSettings, names_of
from lgi.training.runs.unread_in_ids import unread_but_in_id

if TYPE_CHECKING:
    from lgi.data.catalogue import Dataset

CLASSES, VALUES = "classes", "values"  # what a method can predict, beside LINKS
ANY_TASK = (NODES, SUBGRAPHS, MOLECULES)


class Size(NamedTuple):
    """What is known or guessed of a dataset before it is read."""

    task: str
    items: int  # nodes, or whole graphs
    edges: int
    features: int


def nothing(*_: Any) -> Any:
    """The default of every hook: no settings, no derived inputs and no objection."""
    return ()


def linear_in_edges(model: "Model", settings: Any, size: Size) -> float:
    """Estimate the seconds that an epoch of a plain torch network takes on one CPU thread."""
    if size.task != NODES:
        return size.items * (1.3e-4 if size.task == MOLECULES else 3e-4)
    return 0.004 + 2e-8 * (size.items + size.edges) * settings.width * settings.layers


@dataclass(frozen=True, kw_only=True)
class Options:
    """The variants of a method that a study may ask for, and the rules for its settings."""

    layers: tuple[str, ...] = ()  # the values of {layer} in its name
    ablations: tuple[str, ...] = ()
    # (model, settings, task) -> the settings that this run does not read after all. They are left out of its id.
    ignores: Callable[["Model", Any, str], Iterable[str]] = nothing
    # (model, settings, dataset) raises InputError for a mistake in the study, before any job exists.
    check: Callable[["Model", Any, "Dataset"], object] = nothing


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The data that a method accepts, and what is computed from that data before it trains."""

    tasks: tuple[str, ...] = (NODES,)
    predicts: tuple[str, ...] = (CLASSES, VALUES)
    takes_graph: bool = True  # whether it is given the input graph, if there is one
    needs_graph: bool = True
    # "module:function", (data, settings, split, seed) -> the edges that it is given in place of the dataset's.
    rewire: str | None = None
    # (settings, split) -> arrays that are computed once for all runs, and given to it as `task.derived`.
    derives: Callable[[Any, int], Iterable[Derivation]] = nothing
    derivers: dict[str, Deriver] = field(default_factory=dict)  # the kinds of derivation that it brings


@dataclass(frozen=True, kw_only=True)
class RecipeOverrides:
    """Settings that replace those of a method's recipe on some data. A study's settings replace these in turn."""

    by_dataset: dict[str, dict[str, Any]] = field(default_factory=dict)
    # (model, dataset, what the recipes and the study give) -> settings.
    refine: Callable[["Model", "Dataset", dict[str, Any]], dict[str, Any]] = lambda model, dataset, given: {}
    adaptation: Adaptation | None = None  # chosen by each run's training labels, on datasets not in `by_dataset`


@dataclass(frozen=True, kw_only=True)
class Runs:
    """How a method's runs are trained and stored."""

    revision: int = 1  # Raise it when a change to the code changes the numbers. The runs then get new ids.
    trains: bool = True  # False for a method that is fitted in one go, and has no epochs
    saves_model: bool = False  # whether its runs write a file for `lgi predict`


@dataclass(frozen=True, kw_only=True)
class Cost:
    """Estimates for one CPU thread, from which the limits of a cluster's jobs follow, and a limit on the data."""

    epoch_seconds: Callable[["Model", Any, Size], float] = linear_in_edges
    best_epoch_share: float = 0.08  # how far into `epochs` the best one is expected, if `patience` stops a run
    extra_mb: Callable[[Any, Size], float] = lambda settings, size: 0  # beyond what is linear in the data
    # (settings, counts of nodes, edges, features and classes) -> why the data is too large, if it is.
    # The run is then a row with that reason.
    skip_reason: Callable[[Any, dict[str, int]], str | None] = nothing


@dataclass(frozen=True, kw_only=True)
class Description:
    """What the report says of a method."""

    summary: str = ""
    credit: str = ""
    reserved: bool = False  # whether verdicts or commands go by its names, so that a user's model may not take them
    learned_graph: Literal["kept", "discarded"] | None = None  # A graph that its runs keep can be drawn.
    is_ensemble: bool = False  # whether a lead may come from members that learn no graph
    lists_layers: bool = False  # whether its network is the paper's, which a table of layers can show
    # (settings) -> whether it fits parameters to validation labels, so that it uses more labels than other methods.
    fits_validation: Callable[[Any], bool] = nothing


@dataclass(frozen=True)
class UserCode:
    """The source of a model that a study defines."""

    definition: dict[str, Any]  # its entry in the study file
    arguments: dict[str, Any]  # its settings, with their defaults
    identity: str  # stands for its code in its run ids


@dataclass(frozen=True, kw_only=True, eq=False)
class Method:
    """All that shared code knows of a method. Most methods need only the first five fields.

    Code that needs torch is named as "module:function", for a job to load. Hooks are given an instance of `settings`.
    """

    name: str  # It may hold {layer} and {signature}, and then names one model for each value of those.
    build: str  # (task, model, settings) -> a `Predictor`, or a `Learner` if the method brings its own step.
    settings: type[Settings] = Settings  # It reads every setting that this class adds.
    reads: tuple[str, ...] = ()  # the shared settings that it reads, beyond those of the loader and the trainer
    recipe: dict[str, Any] = field(default_factory=dict)  # Its defaults, which override those of a dataset.

    options: Options = field(default_factory=Options)
    inputs: Inputs = field(default_factory=Inputs)
    overrides: RecipeOverrides = field(default_factory=RecipeOverrides)
    runs: Runs = field(default_factory=Runs)
    cost: Cost = field(default_factory=Cost)
    description: Description = field(default_factory=Description)
    user_code: UserCode | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """The settings of a user's model, with their defaults. A built-in method has none."""
        return self.user_code.arguments if self.user_code else {}

    @property
    def definition(self) -> dict[str, Any] | None:
        """The entry of a user's model in the study file."""
        return self.user_code.definition if self.user_code else None

    @property
    def keeps_graph(self) -> bool:
        """Whether its runs store the graph that they learn."""
        return self.description.learned_graph == "kept"

    @property
    def refines_graph(self) -> bool:
        """Whether it learns from the input graph or, for a dataset without one, from a k-NN graph."""
        return self.description.learned_graph == "discarded" and self.inputs.takes_graph and not self.inputs.needs_graph

    @cached_property
    def declared(self) -> dict[str, Field[Any]]:
        """The fields of the shared settings and of the method's own, by name."""
        return {each.name: each for each in fields(self.settings) if each.metadata}

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """The values that its settings take where neither a study nor a recipe names them."""
        return {name: each.default for name, each in self.declared.items()} | self.arguments

    @cached_property
    def own_settings(self) -> list[str]:
        return [*(name for name in self.declared if name not in names_of(Settings)), *self.arguments]


@dataclass(frozen=True)
class Model:
    """One name of a method, such as GCN-dDGM*-EHS."""

    method: Method
    layer: str | None = None
    signature: str | None = None  # of its dDGM modules

    def __repr__(self) -> str:
        return f"Model({self.name})"

    @property
    def name(self) -> str:
        return self.method.name.format(layer=self.layer, signature=self.signature)

    @property
    def slug(self) -> str:
        """The name in a form that is safe in paths and shells."""
        return self.name.replace("*", "star")

    @property
    def needs_graph(self) -> bool:
        return self.method.inputs.needs_graph

    @property
    def takes_graph(self) -> bool:
        return self.method.inputs.takes_graph

    @property
    def star(self) -> bool:
        """Whether this is a dDGM* model, whose modules see the features but not the input graph."""
        return self.signature is not None and not self.takes_graph

    @property
    def has_k(self) -> bool:
        return "k" in self.method.reads

    def recipe_for(self, dataset: "Dataset") -> dict[str, Any]:
        """Merge the dataset's recipe with the method's."""
        of_the_method = self.method.recipe | self.method.overrides.by_dataset.get(dataset.name, {})
        return dataset.recipes.get("all", {}) | of_the_method | dataset.recipes.get(self.name, {})

    def make_settings(self, given: dict[str, Any]) -> Settings:
        """Rebuild the model's settings from their stored form, in which one that is absent has its frozen default.

        Settings that belong to other methods are left out.
        """
        method = self.method
        arguments = {name: given.get(name, default) for name, default in method.arguments.items()}
        declared = {name: value for name, value in given.items() if name in method.declared and name not in arguments}
        return method.settings.from_changed(declared | {"arguments": arguments})

    def settings_for(self, given: dict[str, Any], task: str) -> Settings:
        """Build a new run's settings from `given` and today's defaults.

        Those that the run ignores are reset, so that a sweep over k trains only one MLP.
        """
        settings = self.make_settings(self.method.defaults | given)
        named = self.named_settings(settings, task)
        return self.make_settings({name: value for name, value in settings.changed().items() if name in named})

    def named_settings(self, settings: Settings, task: str) -> set[str]:
        """The names of the settings that are part of a run's id."""
        method = self.method
        names = {*self._read_by_shared_code(settings, task), *method.reads}
        if method.options.ablations:
            names.add("ablation")
        if settings.parts is None:
            names.discard("parts_per_batch")
        return names.union(method.own_settings).difference(method.options.ignores(self, settings, task))

    def read_settings(self, settings: Settings, task: str) -> set[str]:
        """The names of the settings that change a run's results."""
        named = self.named_settings(settings, task)
        if self.method.user_code:  # It may have a built-in method's name.
            return named
        return named.difference(unread_but_in_id(self.method.name, self.layer, settings))

    def _read_by_shared_code(self, settings: Settings, task: str) -> list[str]:
        names = ["protocol", "features"]
        if settings.protocol == FEW_LABELS:
            names.append("labels_per_class")
        if task == NODES and settings.protocol != LINKS:
            names += ["interplay_hops", "class_weights"]
        if self.method.runs.trains:
            names += names_of(TrainingSettings)
        if self.takes_graph:
            names += ["symmetrize", "self_loops"]
        if task != NODES:
            names.append("batch_size")
        if task == SUBGRAPHS and self.takes_graph:
            names += ["fanout", "hops"]
        if task == MOLECULES:
            names += ["pooling", "targets"]
        return names
