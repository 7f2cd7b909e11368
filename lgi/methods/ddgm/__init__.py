"""The paper's models, which diffuse over a graph that they draw in a product of model spaces."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lgi.data.kinds import MOLECULES, NODES, SUBGRAPHS
from lgi.geometry.sampling.temperature import check_temperature
from lgi.training.method import ANY_TASK, Cost, Description, Inputs, Method, Model, Options, RecipeOverrides, Size
from lgi.training.runs.settings import GraphLossSettings, NetworkSettings, Settings, names_of

if TYPE_CHECKING:
    from lgi.data.catalogue import Dataset

LAYERS = ("GCN", "GAT", "GATv2")


def check_modules(model: Model, settings: Settings, dataset: "Dataset") -> None:
    settings.component_dim(model.signature or "")
    settings.check_gradient()
    check_temperature(settings.log_temperature, settings.log_temperature_limit)


def unread_without_reward(model: Model, settings: Settings, task: str) -> tuple[str, ...]:
    of_the_reward = ("graph_loss_weight", "graph_loss_reduction", "graph_loss_term", "reward", "reward_beta")
    return of_the_reward if settings.graph_gradient == "task" else ()


def _refine_recipe(model: Model, dataset: "Dataset", given: dict[str, Any]) -> dict[str, Any]:
    """Choose the settings that depend on the kind of data, or on the gradient."""
    # Only the reward must be kept from the layers before the module. The task's gradient helps them.
    recipe: dict[str, Any] = {"detach_input": False} if given.get("graph_gradient") == "task" else {}
    if dataset.task == MOLECULES and dataset.metric == "r2":
        # A molecule's average is updated only once an epoch. It lags the improving model, which shrinks all distances.
        recipe["reward"] = "centred"
    if dataset.user_files and dataset.has_graph and dataset.task == NODES:
        recipe["epochs"] = 1500  # As on the citation graphs, since the temperature takes that long to learn.
    return recipe


def sampling_effort(model: Model, settings: Settings) -> float:
    """The work of a model's dDGM modules, as a multiple of one module of three components with k = 5."""
    return settings.modules * math.sqrt(len(model.signature or "") * max(settings.k, 5) / 15)


def compiles_settings(model: Model, settings: Settings) -> bool:
    """Whether the compiled network supports these settings. The learner also checks device and size."""
    return settings.pooling != "max" and (
        model.signature is None
        or (
            settings.backend in ("auto", "tree")
            and settings.squash != "none"
            and settings.detach_input
            and settings.edge_direction == "in"
            and settings.graph_gradient == "reward"
            and settings.graph_loss_term == "log_prob"
        )
    )


def epoch_seconds(model: Model, settings: Settings, size: Size) -> float:
    """Estimate the seconds of an epoch of the paper's network, with or without dDGM modules."""
    samplers = sampling_effort(model, settings)
    if size.task == MOLECULES:
        return size.items * 1.3e-4 * (1 + samplers)
    if size.task == SUBGRAPHS and compiles_settings(model, settings):
        return size.items * (6e-5 if model.takes_graph else 5e-6) * (1 + samplers)
    if size.task == SUBGRAPHS:
        return size.items * (6e-4 if model.takes_graph else 3e-5) * (1 + samplers) / 2
    if compiles_settings(model, settings):
        layers = {None: 1, "GCN": 1.5}.get(model.layer, 2.5) * math.sqrt(settings.width / 32)
        return layers * (2.5e-4 + 4.5e-7 * size.items) + samplers * (1e-3 + 2.6e-6 * size.items)
    layers = {None: 1, "GCN": 1.6}.get(model.layer, 5) * math.sqrt(settings.width / 32)
    return layers * (0.002 + 1.7e-6 * size.items) + samplers * (0.002 + 6e-6 * size.items)


DDGM = Method(
    name="{layer}-dDGM-{signature}",
    build="lgi.methods.ddgm.learners:build",
    reads=names_of(NetworkSettings, GraphLossSettings),
    options=Options(layers=LAYERS, ignores=unread_without_reward, check=check_modules),
    inputs=Inputs(tasks=ANY_TASK),
    overrides=RecipeOverrides(
        refine=_refine_recipe,
        # PubMed's features are so small that the graph stays random for long, and on some folds for ever.
        by_dataset={name: {"features": "standardize_sparsely"} for name in ("pubmed", "pubmed-no-edges")},
    ),
    cost=Cost(epoch_seconds=epoch_seconds),
    description=Description(
        summary="A name such as GCN-dDGM-EHS is a graph convolutional network (GCN) on a learned, or latent, graph. "
        "Its discrete Differentiable Graph Module (dDGM) embeds the nodes, and samples k neighbours for each, with "
        "nearer ones more likely. The last letters are the signature of the embedding space, which is a product of "
        "Euclidean (E), hyperbolic (H) and spherical (S) components. dDGM uses the dataset's own graph for the "
        "embedding, and dDGM* only the features. Predictions are averaged over several sampled graphs.",
        reserved=True,
        learned_graph="kept",
        lists_layers=True,
    ),
)

METHODS = [
    DDGM,
    replace(DDGM, name="{layer}-dDGM*-{signature}", inputs=replace(DDGM.inputs, takes_graph=False, needs_graph=False)),
]
