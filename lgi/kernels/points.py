"""Per-point tables for the tree: exact features, and flat coordinates whose distance is a lower bound."""

import math

import numpy as np
from numba import prange

from lgi.kernels.jit import EUCLIDEAN, HYPERBOLIC, kernel, routine
from lgi.kernels.lane_math import Lanes, arc, log
from lgi.kernels.lanes import WIDTH, full, load, repeat, sqrt, store, where

EXTRA_FEATURES = 3
_COVARIANCE_SAMPLES = 128


@kernel
def describe_points(
    z: np.ndarray, kinds: np.ndarray, scales: np.ndarray, features: np.ndarray, flat: np.ndarray
) -> None:
    """Fill `features` and `flat` with what `lgi.sampling.features` computes in torch."""
    dim = z.shape[1] // len(kinds)
    for point in prange(len(z)):
        _describe_point(z[point], kinds, scales, dim, features[point], flat[point])


@routine
def _describe_point(
    v: np.ndarray, kinds: np.ndarray, scales: np.ndarray, dim: int, features: np.ndarray, flat: np.ndarray
) -> None:
    column = 0
    for component in range(len(kinds)):
        source, target, scale = component * dim, component * (dim + EXTRA_FEATURES), scales[component]
        squared = 0.0
        for axis in range(dim):
            squared += np.float64(v[source + axis]) ** 2
        norm = math.sqrt(squared)
        stretch = flat_stretch = 1.0
        if kinds[component] == HYPERBOLIC:
            stretch = 1 / norm if norm > 0 else 0.0
            decay = math.exp(-norm)
            features[target + dim] = norm
            features[target + dim + 1] = decay
            features[target + dim + 2] = (1 - decay * decay) / 2
        elif kinds[component] != EUCLIDEAN:
            stretch = flat_stretch = math.sin(norm) / norm if norm > 0 else 1.0
            features[target + dim] = math.cos(norm)
            flat[column] = scale * features[target + dim]
            column += 1
        for axis in range(dim):
            features[target + axis] = stretch * v[source + axis]
            flat[column + axis] = scale * flat_stretch * v[source + axis]
        column += dim


@kernel
def sample_covariance(flat: np.ndarray) -> np.ndarray:
    """The lower triangle of the covariance of some evenly spaced points, summed in a fixed order."""
    width, count = flat.shape[1], 0
    sums, products = np.zeros(width), np.zeros((width, width))
    for point in range(0, len(flat), max(1, len(flat) // _COVARIANCE_SAMPLES)):
        count += 1
        for row in range(width):
            offset = np.float64(flat[point, row]) - flat[0, row]
            sums[row] += offset
            for column in range(row + 1):
                products[row, column] += offset * (np.float64(flat[point, column]) - flat[0, column])
    for row in range(width):
        for column in range(row + 1):
            products[row, column] = (products[row, column] - sums[row] * sums[column] / count) / count
    return products


@kernel
def rotate(flat: np.ndarray, axes: np.ndarray, rotated: np.ndarray) -> None:
    """rotated = flat @ axes, for a whole number of vectors per row. BLAS would start a second pool of threads."""
    inputs, outputs = axes.shape
    for point in prange(len(flat)):
        for start in range(0, outputs, WIDTH):
            total = full(0.0)
            for axis in range(inputs):
                total = total + repeat(flat, point * inputs + axis) * load(axes, axis * outputs + start)
            store(rotated, point * outputs + start, total)


@routine
def squared_gaps(block: np.ndarray, at: int, point: np.ndarray, start: int, count: int) -> Lanes:
    """The squared Euclidean distances from `count` coordinates of a point to those of 16 points stored by column."""
    total = other = full(0.0)  # two sums, so that neither waits for the last addition
    for pair in range(count >> 1):
        gap = load(block, at + 2 * pair * WIDTH) - repeat(point, start + 2 * pair)
        next_gap = load(block, at + (2 * pair + 1) * WIDTH) - repeat(point, start + 2 * pair + 1)
        total, other = total + gap * gap, other + next_gap * next_gap
    if count & 1:
        gap = load(block, at + (count - 1) * WIDTH) - repeat(point, start + count - 1)
        total = total + gap * gap
    return total + other


@routine
def squared_distances(
    block: np.ndarray, at: int, point: np.ndarray, kinds: np.ndarray, scales: np.ndarray, dim: int
) -> Lanes:
    """The squared product distances from a point to 16 points, by the formulas in `lgi.sampling.features`."""
    total = full(0.0)
    for component in range(len(kinds)):
        own = component * (dim + EXTRA_FEATURES)
        other = at + own * WIDTH
        if kinds[component] == EUCLIDEAN:
            squared = squared_gaps(block, other, point, own, dim)
        elif kinds[component] == HYPERBOLIC:
            chord = squared_gaps(block, other, point, own, dim)
            a, b = repeat(point, own + dim), load(block, other + dim * WIDTH)
            decay_a, decay_b = repeat(point, own + dim + 1), load(block, other + (dim + 1) * WIDTH)
            spread = repeat(point, own + dim + 2) * load(block, other + (dim + 2) * WIDTH)
            t = (decay_a - decay_b) * (decay_a - decay_b) + spread * chord
            mean_root = (sqrt(t) + sqrt(t + 4.0 * decay_a * decay_b)) * 0.5
            distance = where(t < 1e-36, 0.0, a + b + 2.0 * log(mean_root))
            distance = max(distance, max(a - b, b - a))
            squared = distance * distance
        else:
            difference = together = full(0.0)
            for axis in range(dim + 1):
                x, y = repeat(point, own + axis), load(block, other + axis * WIDTH)
                difference = difference + (x - y) * (x - y)
                together = together + (x + y) * (x + y)
            distance = arc(difference, together)
            squared = distance * distance
        total = total + squared * (scales[component] * scales[component])
    return total
