"""Whether a model, its settings and a dataset go together, checked before any job exists."""

from lgi.datasets.catalogue import Dataset
from lgi.errors import InputError, unknown
from lgi.geometry.signature import check_signature, parse_components
from lgi.methods import WORKSPACE
from lgi.models import Model
from lgi.settings import FEW_LABELS, LINKS, MOLECULES, NODES, RICCI, Settings, check_temperature

_MULTI_HEADED = ("GAT", "GATv2", "PRAT", WORKSPACE)


def check_model(model: Model, dataset: Dataset) -> None:
    method = model.companion
    if model.needs_graph and not dataset.has_graph:
        instead = Model(model.layer if not method else "GCN", model.signature or "EHS", star=True).name
        raise InputError(f"{model.name} needs a graph and {dataset.name} has none; use MLP or {instead}")
    task = MOLECULES if method and method.for_graphs else NODES if method or model.fixed_graph else dataset.task
    if task == NODES != dataset.task:
        raise InputError(f"{model.name} needs a whole graph, and {dataset.name} trains in mini-batches")
    if task != dataset.task:
        raise InputError(f"{model.name} predicts for whole graphs, and {dataset.name} has labelled nodes")


def check_settings(settings: Settings, model: Model, dataset: Dataset) -> None:
    method = model.companion
    if model.signature:
        settings.component_dim(model.signature)
        check_temperature(settings.log_temperature, settings.log_temperature_limit)
    if method and settings.ablation not in ("none", *method.ablations):
        raise unknown(f"ablation of {model.name}", settings.ablation, ["none", *method.ablations])
    if settings.ablation == "true_environments" and dataset.reader != "motifs":
        raise InputError(f"the true environments of {dataset.name} are not known")
    has_heads = (model.method or model.layer) in _MULTI_HEADED and settings.applies("heads", model, dataset.task)
    if has_heads and settings.width % settings.heads:
        raise InputError(f"a width of {settings.width} does not divide among {settings.heads} heads")
    if settings.components != "auto":
        parse_components(settings.components)
    if settings.parts and settings.parts > dataset.counts.get("nodes", settings.parts):
        raise InputError(f"{dataset.name} has too few nodes for {settings.parts:,} parts")
    if settings.spaces != RICCI:
        check_signature(settings.spaces)
    of_a_graph = {"interplay_hops": settings.interplay_hops, "parts": settings.parts, RICCI: settings.spaces == RICCI}
    for name in (name for name, used in of_a_graph.items() if used and not dataset.has_graph):
        raise InputError(f"{name} needs a graph, and {dataset.name} has none")
    if settings.protocol == FEW_LABELS and dataset.task != NODES:
        raise InputError(f"protocol: few_labels needs a whole graph or a table, which {dataset.name} is not")
    if settings.protocol == LINKS:
        if dataset.task != NODES or not dataset.has_graph:
            raise InputError(f"protocol: links needs a whole graph, which {dataset.name} is not")
        if not (method.for_links if method else model.is_baseline and not model.fixed_graph):
            raise InputError(f"{model.name} cannot predict links; use CUSP, GPRGNN, MLP, GCN, GAT or GATv2")
