"""The weighted sum of drawn edges' lengths, which the graph loss is made of, and its gradient in the same pass.

Each component of a point is `dim` coordinates y and one more number e. For a tangent vector v of norm a:

    E: y = v                               d = |Δy|
    H: y = v tanh(a/2) / a, e = cosh²(a/2)   sinh²(d/2) = |Δy|² e e'
    S: y = v sin(a) / a, e = cos a           d is the arc between the unit vectors (y, e)

In H, float32 misplaces a point by about 1e-7 e, so the vectors must be bounded.
"""

import math
from typing import NamedTuple

import numpy as np

from lgi.kernels.jit import EUCLIDEAN, HYPERBOLIC, kernel, routine
from lgi.kernels.lane_math import Lanes, arc, log
from lgi.kernels.lanes import WIDTH, full, load, sqrt, store, summed, where

LARGEST_DIM = 64  # of vectors within ±1, for which e stays below 750
_SQUARE, _ALONG, _OWN_LAST, _OTHER_LAST = range(4)  # d², and its derivatives by y over Δy, by e, and by e'


class Block(NamedTuple):
    """Sixteen edges, with a row of lanes for each number."""

    own: np.ndarray  # [components * (dim + 1), WIDTH] the points that drew them
    other: np.ndarray  # the points drawn, and then their gradient
    own_gradient: np.ndarray
    parts: np.ndarray  # [components, 4, WIDTH]
    weights: np.ndarray  # [WIDTH]


@kernel
def weighted_lengths(
    z: np.ndarray,
    kinds: np.ndarray,
    scales: np.ndarray,
    dim: int,
    squared: bool,
    neighbors: np.ndarray,
    nodes: np.ndarray,
    weights: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Σ_i weights[i] Σ_r d(nodes[i], its draw r), or of d², and the gradients by `z` and `scales`."""
    points, jacobians = _embed(z, kinds, dim)
    pulls, scale_gradient, total = np.zeros_like(points), np.zeros(len(kinds)), 0.0
    shape = (points.shape[1], WIDTH)
    block = Block(
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
        np.zeros((len(kinds), 4, WIDTH), np.float32),
        np.zeros(WIDTH, np.float32),
    )
    drawn = np.zeros(WIDTH, np.int64)  # the spare lanes of a short block hold real points too, at no weight
    for start in range(0, len(nodes), WIDTH):
        drawing = nodes[start : start + WIDTH]
        _fetch(points, drawing, block.own)
        block.own_gradient.fill(0)
        block.weights.fill(0)
        for rank in range(neighbors.shape[1]):
            for lane in range(len(drawing)):
                other = neighbors[drawing[lane], rank]
                drawn[lane], block.weights[lane] = max(other, 0), weights[start + lane] if other >= 0 else 0
            _fetch(points, drawn, block.other)
            total += _differentiate(block, kinds, scales, dim, squared, scale_gradient)
            _deposit(pulls, drawn, block.other)
        _deposit(pulls, drawing, block.own_gradient)
    return total, _pull_back(z, dim, jacobians, pulls), scale_gradient


@kernel
def _embed(z: np.ndarray, kinds: np.ndarray, dim: int) -> tuple[np.ndarray, np.ndarray]:
    """The points, and three numbers each with ∂y/∂v = stretch I + bend v vᵀ and ∂e/∂v = lift v."""
    points = np.empty((len(z), len(kinds) * (dim + 1)), np.float32)
    jacobians = np.empty((len(z), len(kinds), 3), np.float32)
    for node in range(len(z)):
        for component in range(len(kinds)):
            source, target = np.uint64(component * dim), np.uint64(component * (dim + 1))
            stretch, last, bend, lift = 1.0, 0.0, 0.0, 0.0
            if kinds[component] != EUCLIDEAN:
                square = 1e-30  # the origin has the same limits as a point beside it
                for axis in range(np.uint64(dim)):
                    square += np.float64(z[node, source + axis]) ** 2
                stretch, last, bend, lift = _curved(square, kinds[component])
            for axis in range(np.uint64(dim)):
                points[node, target + axis] = stretch * z[node, source + axis]
            points[node, target + np.uint64(dim)] = last
            jacobians[node, component, 0], jacobians[node, component, 1] = stretch, bend
            jacobians[node, component, 2] = lift
    return points, jacobians


@routine
def _curved(square: float, kind: int) -> tuple[float, float, float, float]:
    norm = math.sqrt(square)
    if kind == HYPERBOLIC:
        growth = math.exp(norm)
        stretch = (growth - 1) / ((growth + 1) * norm) if norm > 1e-6 else 0.5
        last = (growth + 1) * (growth + 1) / (4 * growth)
        return stretch, last, (0.5 / last - stretch) / square, stretch * last
    stretch, last = math.sin(norm) / norm, math.cos(norm)
    return stretch, last, (last - stretch) / square, -stretch


@kernel
def _pull_back(z: np.ndarray, dim: int, jacobians: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    gradient = np.zeros_like(z)
    for node in range(len(z)):
        for component in range(jacobians.shape[1]):
            source, target = np.uint64(component * (dim + 1)), np.uint64(component * dim)
            radial = np.float32(0)
            for axis in range(np.uint64(dim)):
                radial += pulls[node, source + axis] * z[node, target + axis]
            radial *= jacobians[node, component, 1]
            radial += jacobians[node, component, 2] * pulls[node, source + np.uint64(dim)]
            for axis in range(np.uint64(dim)):
                direct = jacobians[node, component, 0] * pulls[node, source + axis]
                gradient[node, target + axis] = direct + radial * z[node, target + axis]
    return gradient


@routine
def _fetch(table: np.ndarray, rows: np.ndarray, lanes: np.ndarray) -> None:
    for lane in range(len(rows)):
        row = np.uint64(rows[lane])
        for column in range(len(lanes)):
            lanes[column, lane] = table[row, column]


@routine
def _deposit(table: np.ndarray, rows: np.ndarray, lanes: np.ndarray) -> None:
    for lane in range(len(rows)):
        row = np.uint64(rows[lane])
        for column in range(len(lanes)):
            table[row, column] += lanes[column, lane]


@routine
def _differentiate(
    block: Block, kinds: np.ndarray, scales: np.ndarray, dim: int, squared: bool, scale_gradient: np.ndarray
) -> float:
    """Return the block's weighted lengths, add to the gradients, and replace `block.other` by its own."""
    square = full(0.0)
    for component in range(len(kinds)):
        _measure(block, component, kinds[component], dim)
        square = square + _part(block, component, _SQUARE) * (scales[component] * scales[component])
    weights, lengths = load(block.weights, 0), square if squared else sqrt(square)
    by_square = weights if squared else where(full(0.0) < lengths, weights / (lengths + lengths), 0.0)
    for component in range(len(kinds)):
        scale, first = scales[component], component * (dim + 1) * WIDTH
        scale_gradient[component] += 2 * scale * summed(by_square * _part(block, component, _SQUARE))
        factor, last = by_square * (scale * scale), first + dim * WIDTH
        along = factor * _part(block, component, _ALONG)
        for at in range(first, last, WIDTH):
            pull = along * (load(block.own, at) - load(block.other, at))
            store(block.own_gradient, at, load(block.own_gradient, at) + pull)
            store(block.other, at, 0.0 - pull)
        store(block.own_gradient, last, load(block.own_gradient, last) + factor * _part(block, component, _OWN_LAST))
        store(block.other, last, factor * _part(block, component, _OTHER_LAST))
    return summed(weights * lengths)


@routine
def _part(block: Block, component: int, part: int) -> Lanes:
    return load(block.parts, (4 * component + part) * WIDTH)


@routine
def _measure(block: Block, component: int, kind: int, dim: int) -> None:
    first = component * (dim + 1) * WIDTH
    last = first + dim * WIDTH
    apart = together = full(0.0)
    for at in range(first, last, WIDTH):
        x, y = load(block.own, at), load(block.other, at)
        apart, together = apart + (x - y) * (x - y), together + (x + y) * (x + y)
    own, other = load(block.own, last), load(block.other, last)
    if kind == EUCLIDEAN:
        parts = apart, full(2.0), full(0.0), full(0.0)
    elif kind == HYPERBOLIC:
        s = apart * own * other
        sine, cosine = sqrt(s), sqrt(1.0 + s)
        ratio = where(s < 0.01, 1.0 + s * (s * (3 / 40) - 1 / 6), log(sine + cosine) / sine)  # d/2 over its sinh
        by_s = 4.0 * ratio / cosine
        parts = 4.0 * s * ratio * ratio, 2.0 * by_s * own * other, by_s * apart * other, by_s * apart * own
    else:
        apart, together = apart + (own - other) * (own - other), together + (own + other) * (own + other)
        angle, double_sine = arc(apart, together), sqrt(apart * together)
        along = where(full(0.0) < double_sine, 4.0 * angle / double_sine, 0.0)
        parts = angle * angle, along, along * (own - other), along * (other - own)
    for part in range(4):
        store(block.parts, (4 * component + part) * WIDTH, parts[part])
