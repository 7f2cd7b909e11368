"""The sampler's entry points: checks, batches, and the operator that `torch.compile` sees."""

import math
import operator
from collections.abc import Callable
from importlib import import_module
from typing import Any

import torch
from torch import Tensor

from lgi.errors import NonFiniteError
from lgi.geometry.manifold import ProductManifold, has_own_distance, padded
from lgi.geometry.sampling.backends import choose_backend
from lgi.geometry.sampling.problem import Draws, Problem

# Past these, T·d² could overflow float32. At the largest temperature the draws are already the nearest points.
LARGEST_COORDINATE = 1e9
LARGEST_TEMPERATURE = 1e15


def sample_neighbors(
    z: Tensor,
    manifold: ProductManifold,
    k: int = 5,
    temperature: float | Tensor = 20.0,
    seed: int | None = None,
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
        temperature: T. At zero all nodes are equally likely; `math.inf` gives the nearest ones, with ties at random.
        seed: One seed gives one result on one backend, at any number of threads. Without a seed, each call takes
            a new one from torch's global generator, so `torch.manual_seed` applies.
        batch: The graph of each node [N], in any order. Draws stay inside a graph.
        backend: "auto", "tree", "dense", "keops" or "triton".
        squared: Use d² in place of d.
        allow_self: Let a node draw itself.

    Returns:
        int64 [N, k], each row in the order drawn, padded with -1 where a graph has too few nodes.

    Raises:
        ValueError: For input that is not finite or has the wrong shape.
    """
    if not isinstance(temperature, Tensor):
        temperature = torch.tensor(min(temperature, LARGEST_TEMPERATURE), dtype=torch.float64, device="cpu")
    request = (z, manifold, k, temperature, seed_of_draw(seed, z.device), batch, backend)
    options: dict[str, Any] = {"squared": squared, "allow_self": allow_self}
    if needs_operator(z, manifold):
        return draw_by_operator(*request, check=True, **options)
    require_samplable(z, manifold, temperature)
    return draw_neighbors(*request, **options).indices


def is_traced(tensor: Tensor) -> bool:
    """Whether torch is compiling or `torch.func` is transforming, so that a kernel cannot read the tensor's memory."""
    if torch.compiler.is_compiling():
        return True
    derived = tensor.detach()  # `torch.func` also wraps whatever is made of a constant.
    return torch.func.debug_unwrap(derived) is not derived


def needs_operator(z: Tensor, manifold: ProductManifold) -> bool:
    """Whether to draw by the custom operator. It takes only tensors, and so no subclass's distance."""
    return is_traced(z) and not has_own_distance(manifold)


def seed_of_draw(seed: int | None, device: torch.device) -> int | Tensor:
    """The given seed modulo 2^63, or else a new one from torch's generator, which stays on the device."""
    if seed is None:
        return torch.randint(2**62, (), device=device)
    seed = seed if isinstance(seed, int) else operator.index(seed)
    # The usual seeds skip the division, as compiled code cannot hold its divisor.
    return seed if 0 <= seed <= 2**63 - 1 else seed % 2**63


def require_samplable(z: Tensor, manifold: ProductManifold, temperature: Tensor) -> None:
    _check_numbers(z, manifold.scale_logits, temperature)


def _check_numbers(z: Tensor, scales: Tensor, temperature: Tensor) -> None:
    if any(math.isnan(scale) for scale in scales.tolist()):
        raise NonFiniteError("the manifold's scales must be finite")
    if not all(0 <= value < math.inf for value in temperature.flatten().tolist()):
        raise NonFiniteError(f"temperature must be finite and not negative; got {temperature.tolist()}")
    if not (largest := largest_coordinate(z)) <= LARGEST_COORDINATE:
        raise NonFiniteError(f"z must be finite and at most {LARGEST_COORDINATE:g} in size; got {largest}")


def largest_coordinate(z: Tensor) -> float:
    """Find the greatest absolute value, which is NaN if any value is."""
    if not z.numel():
        return 0.0
    least, greatest = z.detach().aminmax()
    return max(greatest.item(), -least.item())


def draw(problem: Problem, backend: str) -> Draws:
    return import_module(f"lgi.geometry.sampling.{choose_backend(backend, problem.queries.device)}").draw(problem)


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
    """Draw as `sample_neighbors` does, without checking the numbers' range, and return the keys too.

    With a `bank`, which excludes `batch`, the rows of `z` draw among its rows and not among each other.
    """
    _check_shapes(z, manifold, k, temperature, batch)
    law = (manifold.signature, manifold.scales, temperature, bool(squared))
    if not has_own_distance(manifold):
        bank = None if bank is None else padded(bank, manifold)
        return _draw_in_graphs(padded(z, manifold), *law, int(k), seed, batch, backend, allow_self, bank)
    if backend not in ("auto", "dense"):
        raise ValueError(f"{type(manifold).__name__} has a distance of its own, so it needs the backend auto or dense")
    return _draw_in_graphs(z, *law, int(k), seed, batch, "dense", allow_self, bank, distance=manifold.distance)


def nearest_neighbors(
    z: Tensor,
    k: int,
    batch: Tensor | None,
    *,
    allow_self: bool,
    bank: Tensor | None = None,
    bank_batch: Tensor | None = None,
) -> Tensor:
    """Find the Euclidean nearest neighbours [N, k] of points of about unit size, among themselves or in a bank.

    With a `bank`, `batch` and `bank_batch` are given together. Ties fall in the same way in each call.
    """
    _check_k(k)
    _check_batch(batch, z)
    _check_batch(bank_batch, z if bank is None else bank)
    k = max(1, min(int(k), len(z if bank is None else bank)))
    if bank is None and z.is_cpu and (batch is None or _is_sorted_on_host(batch)):
        # On a batch of small clouds, setting up a `Problem` takes longer than the search.
        return import_module("lgi.geometry.sampling.tree").nearest_among(z, k, batch, allow_self=allow_self)
    law = ("E", z.new_ones(1), z.new_full((), LARGEST_TEMPERATURE), False)
    return _draw_in_graphs(z, *law, k, 0, batch, "auto", allow_self, bank, bank_batch).indices


def _draw_in_graphs(
    z: Tensor,
    signature: str,
    scales: Tensor,
    temperature: Tensor,
    squared: bool,
    k: int,
    seed: int | Tensor,
    batch: Tensor | None,
    backend: str,
    allow_self: bool,
    bank: Tensor | None = None,
    bank_batch: Tensor | None = None,
    distance: Callable[[Tensor, Tensor], Tensor] | None = None,
) -> Draws:
    # Apple's GPUs have no float64, which every backend needs.
    if not z.is_cpu and distance is None and (z.is_mps or choose_backend(backend, z.device) == "tree"):
        law = (signature, _on_host(scales), temperature.cpu().nan_to_num(), squared)
        bank = None if bank is None else _on_host(bank)
        indices, keys = _draw_in_graphs(_on_host(z), *law, k, int(seed), batch, backend, allow_self, bank, bank_batch)
        return Draws(indices.to(z.device), keys.float().to(z.device))
    if len(z) == 0 or (bank is not None and len(bank) == 0):
        return Draws(torch.full((len(z), k), -1, device=z.device), z.new_full((len(z), k), torch.inf))
    points, graphs, order = own = _by_graph(z, batch)
    references, reference_graphs, reference_order = own if bank is None else _by_graph(bank, bank_batch)
    any_row = allow_self or bank is not None
    problem = Problem(
        queries=points,
        references=references,
        exclude=torch.full((len(z),), -1, device=z.device) if any_row else torch.arange(len(z), device=z.device),
        signature=signature,
        scales=scales.to(points),
        temperature=temperature.detach().to(points).clamp(max=LARGEST_TEMPERATURE).reshape(()),
        k=k,
        seed=seed,
        squared=squared,
        query_graphs=graphs,
        reference_graphs=reference_graphs,
        distance=distance,
    )
    indices, keys = draw(problem, backend)
    if reference_order is not None:
        indices = reference_order[indices].masked_fill(indices < 0, -1)
    if order is None:
        return Draws(indices, keys)
    return Draws(*(torch.empty_like(each).index_copy_(0, order, each) for each in (indices, keys)))


def _on_host(numbers: Tensor) -> Tensor:
    """Copy a device's numbers to the CPU, and put them in range: they may be unchecked, and the kernels trust them."""
    return numbers.detach().cpu().float().nan_to_num().clamp(-LARGEST_COORDINATE, LARGEST_COORDINATE)


def _by_graph(z: Tensor, batch: Tensor | None) -> tuple[Tensor, Tensor | None, Tensor | None]:
    """Sort points by graph. Return them as float32, their graphs, and their earlier rows if they were reordered."""
    points = z.detach().float()
    if batch is None:
        return points, None, None
    graphs = batch.to(z.device, torch.int64)
    if _is_sorted_on_host(graphs):
        return points, graphs, None
    graphs, order = graphs.sort(stable=True)
    return points[order], graphs, order


def _is_sorted_on_host(batch: Tensor) -> bool:
    if not batch.is_cpu:  # Asking would make a GPU wait.
        return False
    graphs = batch.numpy()
    return bool((graphs[1:] >= graphs[:-1]).all())


def draw_by_operator(
    z: Tensor,
    manifold: ProductManifold,
    k: int,
    temperature: Tensor,
    seed: int | Tensor,
    batch: Tensor | None,
    backend: str,
    *,
    squared: bool,
    allow_self: bool,
    check: bool,
) -> Tensor:
    """The indices of `draw_neighbors`, for code that is being compiled or exported.

    Other code goes without the operator, whose first call would spend seconds on importing torch's compiler.
    """
    _check_shapes(z, manifold, k, temperature, batch)
    if not isinstance(seed, Tensor):
        seed = torch.full((), seed, dtype=torch.int64, device=z.device)
    law = (manifold.signature, manifold.scales.detach(), temperature.detach(), squared)
    return torch.ops.lgi.sample_neighbors(
        padded(z.detach(), manifold), *law, k, seed, batch, backend, allow_self, check
    )


# The checks and most backends read numbers on the host, which a CUDA graph cannot replay.
@torch.library.custom_op("lgi::sample_neighbors", mutates_args=(), tags=(torch.Tag.cudagraph_unsafe,))
def _operator(
    z: Tensor,
    signature: str,
    scales: Tensor,
    temperature: Tensor,
    squared: bool,
    k: int,
    seed: Tensor,
    batch: Tensor | None,
    backend: str,
    allow_self: bool,
    check: bool,
) -> Tensor:
    if check:
        _check_numbers(z, scales, temperature)
    draws = _draw_in_graphs(z, signature, scales, temperature, squared, k, seed, batch, backend, allow_self)
    return draws.indices.contiguous()


@_operator.register_fake
def _shape_of_result(
    z: Tensor, signature: str, scales: Tensor, temperature: Tensor, squared: bool, k: int, *_: Any
) -> Tensor:
    return z.new_empty(z.shape[0], k, dtype=torch.int64)


def _check_shapes(z: Tensor, manifold: ProductManifold, k: int, temperature: Tensor, batch: Tensor | None) -> None:
    if z.dim() != 2 or z.shape[1] != manifold.tangent_dim:
        raise ValueError(f"z must have shape [nodes, {manifold.tangent_dim}]; got {tuple(z.shape)}")
    if temperature.numel() != 1:
        raise ValueError(f"temperature must be one number; got shape {tuple(temperature.shape)}")
    _check_k(k)
    _check_batch(batch, z)


def _check_k(k: int) -> None:
    if operator.index(k) < 1:
        raise ValueError(f"k must be at least 1; got {k}")


def _check_batch(batch: Tensor | None, z: Tensor) -> None:
    if batch is not None and (batch.shape != z.shape[:1] or batch.is_floating_point()):
        raise ValueError(
            f"batch must hold one integer for each of {len(z)} nodes; got {batch.dtype} {tuple(batch.shape)}"
        )
