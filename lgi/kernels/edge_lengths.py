"""Squared component distances along drawn edges, with their derivatives, in one pass of float64 arithmetic.

With norms a, b, directions p, q, c² = |p-q|², and sn, cs standing for sinh, cosh on H and sin, cos on S:

    sn d · ∂d/∂u = (sn(a-b) + cs a · sn b · c²/2) p + (sn a / a) · sn b · (p - q - p c²/2)

This holds at the origin too, with p = 0.
"""

import math

import numpy as np
from numba import prange

from lgi.kernels.jit import EUCLIDEAN, HYPERBOLIC, kernel, routine

LARGEST_NORM = 150.0  # of an H component; the square of sinh a · sinh b must fit float64
_SINE, _COSINE, _RATIO, _GROWTH, _DECAY = range(5)  # the columns after a point's direction
_PARALLEL = 2 * 2.0**-52


@kernel
def polar_form(parts: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """[N, components, dim] -> the direction of each curved part, then sn a, cs a, sn a / a and exp(±a/2)."""
    dim = parts.shape[2]
    polar = np.empty((len(parts), len(kinds), dim + 5))
    for node in prange(len(parts)):
        for component in range(len(kinds)):
            if kinds[component] != EUCLIDEAN:
                _fill_polar(parts[node, component], kinds[component], polar[node, component])
    return polar


@routine
def _fill_polar(v: np.ndarray, kind: int, polar: np.ndarray) -> None:
    dim, squared = len(v), 0.0
    for axis in range(dim):
        squared += np.float64(v[axis]) ** 2
    norm = math.sqrt(squared)
    for axis in range(dim):
        polar[axis] = v[axis] / norm if norm > 0 else 0.0
    if kind == HYPERBOLIC:
        growth = math.exp(norm / 2)
        decay = 1 / growth
        sine = (growth * growth - decay * decay) / 2 if norm > 1e-3 else norm * (1 + squared / 6)
        cosine = sine + decay * decay
        polar[dim + _GROWTH], polar[dim + _DECAY] = growth, decay
    else:
        sine, cosine = math.sin(norm), math.cos(norm)
    polar[dim + _SINE], polar[dim + _COSINE], polar[dim + _RATIO] = sine, cosine, sine / norm if norm > 0 else 1.0


@kernel
def measure_edges(
    parts: np.ndarray, polar: np.ndarray, kinds: np.ndarray, neighbors: np.ndarray, squares: np.ndarray, slopes: np.ndarray
) -> None:
    """Fill `squares` [N, k, components] with d_c², and `slopes` [N, k, components, 2, dim] with d_c ∂d_c at each end."""
    for node in prange(len(neighbors)):
        _measure_row(parts, polar, kinds, np.int64(node), neighbors[node], squares[node], slopes[node])


@routine
def _measure_row(
    parts: np.ndarray, polar: np.ndarray, kinds: np.ndarray, node: int, row: np.ndarray, squares: np.ndarray, slopes: np.ndarray
) -> None:
    for component in range(len(kinds)):
        for rank in range(len(row)):
            other, slope = np.uint64(row[rank]), slopes[rank, component]
            if kinds[component] == EUCLIDEAN:
                square = _flat_edge(parts[node, component], parts[other, component], slope)
            else:
                square = _curved_edge(polar[node, component], polar[other, component], kinds[component], slope)
            squares[rank, component] = square


@routine
def _flat_edge(u: np.ndarray, v: np.ndarray, slope: np.ndarray) -> float:
    square = 0.0
    for axis in range(len(u)):
        gap = np.float64(u[axis]) - v[axis]
        slope[0, axis], slope[1, axis] = gap, -gap
        square += gap * gap
    return square


@routine
def _chord(p: float, q: float) -> float:
    return p - q if abs(p - q) > _PARALLEL * abs(p) else 0.0


@routine
def _curved_edge(p: np.ndarray, q: np.ndarray, kind: int, slope: np.ndarray) -> float:
    dim = np.uint64(slope.shape[1])
    at = slope.shape[1]
    sine_a, cosine_a, sine_b, cosine_b = p[at + _SINE], p[at + _COSINE], q[at + _SINE], q[at + _COSINE]
    half_chord = 0.0
    for axis in range(dim):
        half_chord += _chord(p[axis], q[axis]) ** 2 / 2
    if kind == HYPERBOLIC:
        rise, fall = p[at + _GROWTH] * q[at + _DECAY], p[at + _DECAY] * q[at + _GROWTH]
        sine_gap = (rise - fall) * (rise + fall) / 2
        s = (rise - fall) ** 2 / 4 + sine_a * sine_b * half_chord / 2
        sine_d = 2 * math.sqrt(s * (1 + s))
        distance = math.log(1 + 2 * s + sine_d) if s > 1e-9 else 2 * math.sqrt(s)
    else:
        sine_gap = sine_a * cosine_b - cosine_a * sine_b
        apart, together = (cosine_a - cosine_b) ** 2, (cosine_a + cosine_b) ** 2
        for axis in range(dim):
            apart += (sine_a * p[axis] - sine_b * q[axis]) ** 2
            together += (sine_a * p[axis] + sine_b * q[axis]) ** 2
        sine_d = math.sqrt(apart * together) / 2
        distance = 2 * math.asin(math.sqrt(min(apart, together)) / 2)
        if apart > together:
            distance = math.pi - distance
    factor = distance / sine_d if sine_d > 0 else 0.0
    across_p, across_q = factor * p[at + _RATIO] * sine_b, factor * q[at + _RATIO] * sine_a
    along_p = factor * (cosine_a * sine_b * half_chord + sine_gap) - across_p * half_chord
    along_q = factor * (cosine_b * sine_a * half_chord - sine_gap) - across_q * half_chord
    for axis in range(dim):
        chord = _chord(p[axis], q[axis])
        slope[0, axis] = along_p * p[axis] + across_p * chord
        slope[1, axis] = along_q * q[axis] - across_q * chord
    return distance * distance


@kernel
def spread_slopes(slopes: np.ndarray, neighbors: np.ndarray, weights: np.ndarray, gradient: np.ndarray) -> None:
    """Add each edge's slopes, times `weights` [N, k, components], to `gradient` [N, components, dim] at its ends."""
    for node in range(len(neighbors)):
        for rank in range(neighbors.shape[1]):
            other = np.uint64(neighbors[node, rank])
            for component in range(weights.shape[2]):
                weight = weights[node, rank, component]
                for axis in range(gradient.shape[2]):
                    gradient[node, component, axis] += weight * slopes[node, rank, component, 0, axis]
                    gradient[other, component, axis] += weight * slopes[node, rank, component, 1, axis]
