"""Per-point tables for the tree: exact features, and flat coordinates whose distance is a lower bound."""

import math

import numpy as np

from lgi.geometry.kernels.cpu.jit import EUCLIDEAN, HYPERBOLIC, SPHERICAL, kernel, routine, stage
from lgi.geometry.kernels.cpu.lane_math import Lanes, arc, log
from lgi.geometry.kernels.cpu.lanes import (
    WIDTH,
    full,
    gather_columns,
    load,
    permute,
    repeat,
    sqrt,
    store,
    summed,
    where,
)

EXTRA_FEATURES = {"E": 0, "H": 3, "S": 1}
_EXTRA_BY_KIND = tuple(EXTRA_FEATURES.values())
_SERIES = np.array([1 / math.factorial(power) for power in range(22)])  # of exp, and so of cosh, sinh, cos and sin
_SERIES_RANGE = 2.5  # up to which those terms give 11 digits
_SMALLEST_NORM = 1e-30
_COVARIANCE_SAMPLES = 128
_LEAST_SHARE = 0.25  # of the variance, that those samples must show


@kernel
def describe_points(
    z: np.ndarray, kinds: np.ndarray, scales: np.ndarray, features: np.ndarray, flat: np.ndarray
) -> None:
    """Fill `features` and `flat` with what `sampling/features.py` computes in torch, without its unused columns.

    Both tables have a whole number of vectors in each direction.
    """
    dim, lanes = z.shape[1] // len(kinds), np.arange(max(features.shape[1], flat.shape[1]))
    v, radial, norms = np.empty((dim, WIDTH), np.float32), np.empty((4, WIDTH), np.float32), np.empty(WIDTH)
    feature_columns = np.zeros((features.shape[1], WIDTH), np.float32)
    flat_columns = np.zeros((flat.shape[1], WIDTH), np.float32)
    for first in range(0, len(z), WIDTH):
        feature = column = 0
        for component in range(len(kinds)):
            kind, scale = kinds[component], scales[component]
            for axis in range(dim):
                for lane in range(WIDTH):
                    v[axis, lane] = z[np.uint64(min(first + lane, len(z) - 1)), np.uint64(component * dim + axis)]
            stretch = full(1.0)
            if kind != EUCLIDEAN:
                _radial_terms(v, kind == HYPERBOLIC, norms, radial)
                stretch = load(radial, 0)
            for axis in range(dim):
                x = load(v, axis * WIDTH)
                store(feature_columns, (feature + axis) * WIDTH, x * stretch)
                store(flat_columns, (column + axis) * WIDTH, (x if kind == HYPERBOLIC else x * stretch) * scale)
            feature, column = feature + dim, column + dim
            for extra in range(_EXTRA_BY_KIND[kind]):
                store(feature_columns, feature * WIDTH, load(radial, (1 + extra) * WIDTH))
                feature += 1
            if kind == SPHERICAL:
                store(flat_columns, column * WIDTH, load(radial, WIDTH) * scale)
                column += 1
        for columns, table in ((feature_columns, features), (flat_columns, flat)):
            for start in range(0, len(columns), WIDTH):
                gather_columns(columns, 0, lanes[start:], table, first * len(columns) + start)


@stage
def _radial_terms(v: np.ndarray, hyperbolic: bool, norms: np.ndarray, radial: np.ndarray) -> None:
    """For 16 vectors of norm a: 1 / a, a, exp(-a) and (1 - exp(-2a)) / 2 on H; sin a / a and cos a on S."""
    for lane in range(WIDTH):
        norms[lane] = 0.0
    for axis in range(len(v)):
        for lane in range(WIDTH):
            norms[lane] += np.float64(v[axis, lane]) ** 2
    for lane in range(WIDTH):  # LLVM vectorises this loop, which it could not do with a call of exp or sin
        norm, x = math.sqrt(norms[lane]), norms[lane] if hyperbolic else -norms[lane]
        ratio = cosine = 0.0
        for power in range(len(_SERIES) - 2, -1, -2):
            cosine, ratio = cosine * x + _SERIES[power], ratio * x + _SERIES[power + 1]
        decay = cosine - ratio * norm
        radial[0, lane] = 1 / max(norm, _SMALLEST_NORM) if hyperbolic else ratio
        radial[1, lane] = norm if hyperbolic else cosine
        radial[2, lane], radial[3, lane], norms[lane] = decay, decay * ratio * norm, norm
    for lane in range(WIDTH):
        norm = norms[lane]
        if norm > _SERIES_RANGE and hyperbolic:
            decay = math.exp(-norm)
            radial[2, lane], radial[3, lane] = decay, (1 - decay * decay) / 2
        elif norm > _SERIES_RANGE:
            radial[0, lane], radial[1, lane] = math.sin(norm) / norm, math.cos(norm)


@kernel
def sample_covariance(flat: np.ndarray, width: int) -> np.ndarray:
    """The lower triangle of the covariance of some evenly spaced points, summed in a fixed order.

    All points count if those few miss most of the variance, as they may where every second point is padding.
    """
    count, step = 0, max(1, len(flat) // _COVARIANCE_SAMPLES)
    if _total_variance(flat, step) < _LEAST_SHARE * _total_variance(flat, np.int64(1)):
        step = 1
    sums, products = np.zeros(width), np.zeros((width, width))
    for point in range(0, len(flat), step):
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


@routine
def _total_variance(flat: np.ndarray, step: int) -> float:
    columns, count, total = flat.shape[1], (len(flat) + step - 1) // step, full(0.0)
    for start in range(0, columns, WIDTH):
        sums = squares = full(0.0)
        for at in range(start, flat.size, step * columns):
            offset = load(flat, at) - load(flat, start)
            sums, squares = sums + offset, squares + offset * offset
        total = total + squares / count - (sums / count) * (sums / count)
    return summed(total)


@kernel
def rotate(flat: np.ndarray, axes: np.ndarray) -> None:
    """Replace each row by its first columns times `axes`. BLAS would start a second pool of threads."""
    (inputs, columns), rotated = axes.shape, np.empty(flat.shape[1], np.float32)
    for row in range(0, flat.size, columns):
        for start in range(0, columns, WIDTH):
            total = full(0.0)
            for axis in range(inputs):
                total = total + repeat(flat, row + axis) * load(axes, axis * columns + start)
            store(rotated, start, total)
        for start in range(0, columns, WIDTH):
            store(flat, row + start, load(rotated, start))


@routine
def _squared_chords(
    queries: np.ndarray, query_lanes: Lanes, points: np.ndarray, at: int, count: int
) -> tuple[Lanes, Lanes]:
    """|x - y|² and |x + y|² over `count` features."""
    apart = together = full(0.0)
    for axis in range(count):
        x, y = permute(load(queries, at + axis * WIDTH), query_lanes), load(points, at + axis * WIDTH)
        apart, together = apart + (x - y) * (x - y), together + (x + y) * (x + y)
    return apart, together


@routine
def squared_distances(
    queries: np.ndarray, query_lanes: Lanes, points: np.ndarray, kinds: np.ndarray, scales: np.ndarray, dim: int
) -> Lanes:
    """The squared product distance from each of 16 points to the one of 16 queries that `query_lanes` names for it.

    The features of both are stored by column. The formulas are those of `sampling/features.py`.
    """
    total, at = full(0.0), 0
    for component in range(len(kinds)):
        if kinds[component] == SPHERICAL:
            distance = arc(*_squared_chords(queries, query_lanes, points, at, dim + 1))
            squared, at = distance * distance, at + (dim + 1) * WIDTH
        else:
            squared, at = _squared_chords(queries, query_lanes, points, at, dim)[0], at + dim * WIDTH
        if kinds[component] == HYPERBOLIC:
            a, b = permute(load(queries, at), query_lanes), load(points, at)
            decay_a, decay_b = permute(load(queries, at + WIDTH), query_lanes), load(points, at + WIDTH)
            spread = permute(load(queries, at + 2 * WIDTH), query_lanes) * load(points, at + 2 * WIDTH)
            t = (decay_a - decay_b) * (decay_a - decay_b) + spread * squared
            mean_root = (sqrt(t) + sqrt(t + 4.0 * decay_a * decay_b)) * 0.5
            distance = where(t < 1e-36, 0.0, a + b + 2.0 * log(mean_root))
            distance = max(distance, max(a - b, b - a))
            squared, at = distance * distance, at + 3 * WIDTH
        total = total + squared * (scales[component] * scales[component])
    return total
