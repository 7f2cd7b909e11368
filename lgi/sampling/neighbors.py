"""The way in to every backend: checks, batches and the choice of backend."""

import math
import operator
from functools import cache
from importlib import import_module
from importlib.util import find_spec

import torch
from torch import Tensor

from lgi.errors import NonFiniteError, unknown
from lgi.geometry.manifold import ProductManifold
from lgi.sampling.problem import Draws, Problem

_PACKAGES = {"tree": "numba", "dense": "torch", "keops": "pykeops", "triton": "triton"}
# Past these, T·d² could overflow float32. At the largest temperature the draws are already the nearest points.
LARGEST_COORDINATE = 1e9
LARGEST_TEMPERATURE = 1e15


def sample_neighbors(
    z: Tensor,
    manifold: ProductManifold,
    k: int = 5,
    temperature: float | Tensor = 20.0,
    seed: int = 0,
    batch: Tensor | None = None,
    backend: str = "auto",
    *,
    squared: bool = False,
    allow_self: bool = False,
) -> Tensor:
    """Draw k neighbours per node, exactly and without replacement, with p_ij ~ exp(-T · d(z_i, z_j)).

    Args:
        z: Tangent vectors [N, manifold.tangent_dim].
        manifold: Gives the distance d.
        k: Draws per node.
        temperature: T. At zero all nodes are equally likely; a large T gives the nearest ones.
        seed: One seed gives one result on one backend, at any number of threads.
        batch: The graph of each node [N], in any order. Draws stay inside a graph.
        backend: "auto", "tree", "dense", "keops" or "triton".
        squared: Use d² in place of d.
        allow_self: Let a node draw itself.

    Returns:
        int64 [N, k], each row in the order drawn, padded with -1 where a graph has too few nodes.

    Raises:
        ValueError: For input that is not finite or has the wrong shape.
    """
    temperature = torch.as_tensor(temperature, dtype=torch.float64)
    require_samplable(z, manifold, temperature)
    seed = operator.index(seed) % 2**63
    draws = draw_neighbors(z, manifold, k, temperature, seed, batch, backend, squared=squared, allow_self=allow_self)
    return draws.indices


def require_samplable(z: Tensor, manifold: ProductManifold, temperature: Tensor) -> None:
    if any(math.isnan(logit) for logit in manifold.scale_logits.tolist()):
        raise NonFiniteError("the manifold's scales must be finite")
    if not all(0 <= value < math.inf for value in temperature.flatten().tolist()):
        raise NonFiniteError(f"temperature must be finite and not negative; got {temperature.tolist()}")
    largest = z.detach().abs().max().item() if z.numel() else 0
    if not largest <= LARGEST_COORDINATE:
        raise NonFiniteError(f"z must be finite and at most {LARGEST_COORDINATE:g} in size; got {largest}")


@cache
def check_backend(backend: str) -> None:
    if backend == "auto":
        return
    if backend not in _PACKAGES:
        raise unknown("backend", backend, ["auto", *_PACKAGES])
    if find_spec(_PACKAGES[backend]) is None:
        raise ImportError(f"the {backend} backend needs a package that is missing: pip install {_PACKAGES[backend]}")


def choose_backend(backend: str, device: torch.device) -> str:
    check_backend(backend)
    if backend != "auto":
        return backend
    if device.type == "cpu":
        return "tree"
    # Triton supports NVIDIA's cards from Ampere on.
    supported = device.type == "cuda" and not torch.version.hip and torch.cuda.get_device_capability(device) >= (8, 0)
    return "triton" if supported and find_spec("triton") else "dense"


def draw(problem: Problem, backend: str) -> Draws:
    return import_module(f"lgi.sampling.{choose_backend(backend, problem.queries.device)}").draw(problem)


@torch.no_grad()
def draw_neighbors(
    z: Tensor,
    manifold: ProductManifold,
    k: int,
    temperature: Tensor,
    seed: int | Tensor,
    batch: Tensor | None,
    backend: str,
    *,
    squared: bool = False,
    allow_self: bool = False,
    bank: Tensor | None = None,
) -> Draws:
    """`sample_neighbors` for numbers that are known to be in range, with the keys.

    With a `bank`, which excludes `batch`, the rows of `z` draw among its rows and not among each other.
    """
    _check_shapes(z, manifold, k, temperature, batch)
    if len(z) == 0:
        return Draws(torch.empty(0, k, dtype=torch.int64, device=z.device), z.new_empty(0, k))
    points, order = z.detach().float(), None
    if batch is not None:
        batch, order = batch.to(z.device, torch.int64).sort(stable=True)
        points = points[order]
    any_row = allow_self or bank is not None
    problem = Problem(
        queries=points,
        references=points if bank is None else bank,
        exclude=torch.full((len(z),), -1, device=z.device) if any_row else torch.arange(len(z), device=z.device),
        signature=manifold.signature,
        scales=manifold.scales.to(points),
        temperature=temperature.detach().clamp(max=LARGEST_TEMPERATURE).reshape(()).to(points),
        k=int(k),
        seed=seed,
        squared=bool(squared),
        query_graphs=batch,
        reference_graphs=batch,
    )
    indices, keys = draw(problem, backend)
    if order is None:
        return Draws(indices, keys)
    indices = order[indices].masked_fill(indices < 0, -1)
    return Draws(*(torch.empty_like(each).index_copy_(0, order, each) for each in (indices, keys)))


def _check_shapes(z: Tensor, manifold: ProductManifold, k: int, temperature: Tensor, batch: Tensor | None) -> None:
    if z.dim() != 2 or z.shape[1] != manifold.tangent_dim:
        raise ValueError(f"z must have shape [nodes, {manifold.tangent_dim}]; got {tuple(z.shape)}")
    if operator.index(k) < 1:
        raise ValueError(f"k must be at least 1; got {k}")
    if temperature.numel() != 1:
        raise ValueError(f"temperature must be one number; got shape {tuple(temperature.shape)}")
    if batch is not None and (batch.shape != (len(z),) or batch.is_floating_point()):
        raise ValueError(
            f"batch must hold one integer for each of {len(z)} nodes; got {batch.dtype} {tuple(batch.shape)}"
        )
