"""Latent graph inference on product manifolds. `__all__` is the whole public Python interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lgi.geometry.manifold import ProductManifold
    from lgi.nn.ddgm import DDGM
    from lgi.nn.graph_loss import RunningReward, graph_loss
    from lgi.nn.latent_graph import LatentGraph
    from lgi.nn.network import build_network
    from lgi.sampling.neighbors import sample_neighbors

__version__ = "0.1.0"
__all__ = ["DDGM", "LatentGraph", "ProductManifold", "RunningReward", "build_network", "graph_loss", "sample_neighbors"]

# Imported on first use: the Snakefile and the report use this package and must not pay for torch.
_HOMES = {
    "DDGM": "lgi.nn.ddgm",
    "LatentGraph": "lgi.nn.latent_graph",
    "ProductManifold": "lgi.geometry.manifold",
    "RunningReward": "lgi.nn.graph_loss",
    "build_network": "lgi.nn.network",
    "graph_loss": "lgi.nn.graph_loss",
    "sample_neighbors": "lgi.sampling.neighbors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lgi' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
