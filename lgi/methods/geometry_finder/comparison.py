"""Compares signatures at equal total dimension, and names the simplest one that no other clearly beats."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lgi.errors import InputError
from lgi.geometry.signature import check_signature
from lgi.methods.geometry_finder.distances import Distances
from lgi.methods.geometry_finder.finding import Geometry
from lgi.methods.geometry_finder.fitting import LandmarkEmbedding, Landmarks
from lgi.methods.geometry_finder.inputs import Measured, measure

SIGNATURES = ("E", "H", "S", "EH", "ES", "HS", "HH", "SS")
_DIMENSIONS = (4, 6, 8, 12)
_MOST_DIMENSIONS = 64
_LANDMARKS, _PLACING_LANDMARKS = 256, 96
_LANDMARKS_PER_DIMENSION = 5
_RESAMPLES = 1000
_SURROGATES = 2
# More dimensions always fit a little better. They are taken only if they cut the distortion by this share and amount.
_DIMENSION_SHARE, _DIMENSION_AMOUNT = 0.2, 0.005
# A lead below this share of the other's distortion, or below the amount that a descent leaves over, is a tie.
_TIE_SHARE, _TIE_AMOUNT = 0.03, 0.003
# A flat surrogate matches the data only roughly, so their lead over flat space must pass its lead by this share.
_SURROGATE_SHARE = 0.1


@dataclass(frozen=True)
class _Score:
    fit: LandmarkEmbedding
    distortion: float
    resampled: np.ndarray  # The distortion in each resample of the landmarks, which all signatures share.

    def beats(self, other: "_Score", share: float = _TIE_SHARE) -> bool:
        lead = np.quantile(other.resampled - self.resampled, 0.025)
        return bool(lead > max(share * other.distortion, _TIE_AMOUNT))


class _Scorer:
    """One draw of landmarks, held-out pairs and resamples, on which any signature can be scored."""

    def __init__(self, distances: Distances, count: int, generator: np.random.Generator) -> None:
        matrix = distances.between(count, count)[:, :count]
        self.landmarks = Landmarks((matrix + matrix.T) / 2, generator)
        self._times_drawn = generator.multinomial(len(matrix), np.full(len(matrix), 1 / len(matrix)), _RESAMPLES)
        self._pairs_drawn = np.maximum(self._resampled_sums(self.landmarks.held_out), 1)

    def score(self, signature: str, dimension: int) -> _Score:
        fit, held_out = self.landmarks.fit(signature, dimension), self.landmarks.held_out
        errors = self.landmarks.errors(fit) * held_out
        return _Score(fit, errors.sum() / held_out.sum(), self._resampled_sums(errors) / self._pairs_drawn)

    def _resampled_sums(self, pairs: np.ndarray) -> np.ndarray:
        return ((self._times_drawn.astype(float) @ pairs.astype(float)) * self._times_drawn).sum(axis=1)


def compare_geometries(
    x: Any = None,
    *,
    edge_index: Any = None,
    seed: int | None = 0,
    signatures: Sequence[str] = SIGNATURES,
    dimension: int | None = None,
    metric: str = "auto",
    standardize: bool = True,
) -> pd.DataFrame:
    """Rank products of flat (E), hyperbolic (H) and spherical (S) spaces by how well they hold the data's distances.

    The answer is the simplest signature that no other clearly beats. docs/geometry.md has the method.

    Args:
        x: Features [nodes, columns], as a NumPy, SciPy, pandas or torch array, or a square matrix of distances.
        edge_index: Edges as [2, edges] or [edges, 2], or a square matrix whose entries are their lengths. Directions
            are ignored. If `x` is given too, each edge is as long as the distance between its ends' rows.
        seed: Decides every random choice.
        signatures: The candidates. E is always among them.
        dimension: The total dimension. By default it rises from 4 to at most 12, while that helps much.
        metric: How to read `x`: "euclidean", "cosine", "poincare" (coordinates in the Poincaré ball) or "precomputed".
            "auto" recognises columns on a sphere or a hyperboloid, rows that crowd the rim of the Poincaré ball, and
            a matrix of distances. It takes the cosine for rows that are mostly zeros.
        standardize: Whether to scale the columns as a study does, so that their units do not matter. Columns that were
            recognised as coordinates of a curved space are left as they are.

    Returns:
        One row for each signature, with the answer first and the others by distortion. `distortion` is the mean
        relative error of the held-out distances, and `low` and `high` bound its 95 % interval. `dimensions` and
        `curvatures` have an entry for each component. `attrs["notes"]` says how the data were read and judged.
    """
    generator = np.random.default_rng(seed)
    candidates = _candidates(signatures, dimension)
    return _compare(measure(x, edge_index, metric, standardize, generator), candidates, dimension, generator)[0]


def find_geometry(
    x: Any = None,
    *,
    edge_index: Any = None,
    seed: int | None = 0,
    signatures: Sequence[str] = SIGNATURES,
    dimension: int | None = None,
    metric: str = "auto",
    standardize: bool = True,
) -> Geometry:
    """Find the geometry of a table or a graph, and embed every node in it.

    The arguments are those of `compare_geometries`.

    The result has the comparison as `table`, the nodes' tangent vectors as `embedding`, and a method `draw`.
    """
    generator = np.random.default_rng(seed)
    candidates = _candidates(signatures, dimension)
    measured = measure(x, edge_index, metric, standardize, generator)
    table, fit, unit = _compare(measured, candidates, dimension, generator)
    points = fit.points
    if measured.count > len(points):
        distances = measured.distances.between(measured.count, _PLACING_LANDMARKS)[len(points) :]
        points = np.vstack([points, fit.place(distances / unit)])
    return Geometry(table, np.where(measured.places[:, None] < 0, np.nan, points[measured.places] * unit))


def _candidates(signatures: Sequence[str], dimension: int | None) -> list[str]:
    given = [signatures] if isinstance(signatures, str) else list(signatures)
    for signature in given:
        check_signature(signature)
    candidates = list(dict.fromkeys(["E", *given]))
    if dimension is None:
        room = _DIMENSIONS[-1]
    elif isinstance(dimension, int | np.integer) and 2 <= dimension <= _MOST_DIMENSIONS:
        room = dimension
    else:
        raise InputError(f"dimension must be a whole number from 2 to {_MOST_DIMENSIONS}; got {dimension!r}")
    too_long = [signature for signature in candidates if 2 * len(signature) > room]
    if too_long and signatures is not SIGNATURES:
        raise InputError(f"{too_long[0]} does not fit in {room} dimensions, as each component needs two")
    return [signature for signature in candidates if signature not in too_long]


@contextmanager
def _one_thread() -> Iterator[None]:
    """Limit BLAS to one thread.

    The landmarks' matrices are so small that BLAS's threads only wait for each other, most of all on busy cores.
    """
    with threadpool_limits(1):
        yield


@_one_thread()
def _compare(
    measured: Measured, candidates: list[str], dimension: int | None, generator: np.random.Generator
) -> tuple[pd.DataFrame, LandmarkEmbedding, float]:
    """The table, the answer's fit, and the length that is 1 in that fit."""
    count = min(measured.count, _LANDMARKS)
    scorer = _Scorer(measured.distances, count, generator)
    scores = _scores_at_best_dimension(scorer, candidates, _dimensions_to_try(candidates, dimension, count))
    flat = scores[0]
    unbeaten = [score for score in scores if not any(other.beats(score) for other in scores)]
    answer = min(unbeaten, key=lambda score: (*_complexity(score.fit.signature), score.distortion))
    verdict = "No curved space fits clearly better than flat space."
    if answer is not flat:
        name, lead = answer.fit.signature, 1 - answer.distortion / flat.distortion
        surrogate_lead = _lead_on_flat_surrogates(measured.distances, answer.fit, count, generator)
        verdict = (
            f"{name} has {lead:.0%} less distortion than flat space. On matched noise it has {surrogate_lead:.0%} less"
        )
        if answer.beats(flat, share=1 - (1 - surrogate_lead) * (1 - _SURROGATE_SHARE)):
            verdict += "."
        else:
            answer, verdict = flat, f"{verdict}, so the lead is too small to show curvature."
    unit = scorer.landmarks.unit
    ranked = sorted(scores, key=lambda score: (score is not answer, score.distortion))
    table = pd.DataFrame([_row(score, unit) for score in ranked])
    table.attrs["notes"] = [*measured.notes, verdict]
    return table, answer.fit, unit


def _dimensions_to_try(candidates: list[str], dimension: int | None, landmarks: int) -> list[int]:
    if dimension is None:
        first, *others = [each for each in _DIMENSIONS if each >= 2 * max(map(len, candidates))]
        tried = [first, *(each for each in others if each * _LANDMARKS_PER_DIMENSION <= landmarks)]
    else:
        tried = [dimension]
    if 1.5 * tried[0] > landmarks:
        raise InputError(f"{landmarks} nodes are too few for {tried[0]} dimensions")
    return tried


def _scores_at_best_dimension(scorer: _Scorer, candidates: list[str], dimensions: list[int]) -> list[_Score]:
    """Score the candidates, raising the dimension while that clearly helps.

    Too few dimensions favour H on any data, and too many let every space imitate the others.
    """
    scores = [scorer.score(signature, dimensions[0]) for signature in candidates]
    for dimension in dimensions[1:]:
        least = min(score.distortion for score in scores)
        needed = least - max(_DIMENSION_SHARE * least, _DIMENSION_AMOUNT)
        if needed <= 0:
            break
        wider = [scorer.score(signature, dimension) for signature in candidates]
        if min(score.distortion for score in wider) > needed:
            break
        scores = wider
    return scores


def _complexity(signature: str) -> tuple[bool, int, int]:
    """The order in which ties are broken: flat space first, then fewer components, then fewer curved ones."""
    return signature != "E", len(signature), len(signature.replace("E", ""))


def _lead_on_flat_surrogates(
    distances: Distances, fit: LandmarkEmbedding, count: int, generator: np.random.Generator
) -> float:
    """The largest share of flat space's distortion that the fit's signature saves on data that are flat."""
    leads = [0.0]
    for _ in range(_SURROGATES):
        surrogate = _Scorer(distances.flat_surrogate(generator), count, generator)
        flat, curved = (
            surrogate.score(signature, fit.points.shape[1]).distortion for signature in ("E", fit.signature)
        )
        leads.append((flat - curved) / max(flat, 10 * _TIE_AMOUNT))
    return max(leads)


def _row(score: _Score, unit: float) -> dict[str, Any]:
    low, high = np.quantile(score.resampled, [0.025, 0.975])
    return {
        "signature": score.fit.signature,
        "distortion": score.distortion,
        "low": low,
        "high": high,
        "dimensions": tuple(np.diff(score.fit.bounds).tolist()),
        "curvatures": tuple((score.fit.curvatures / unit**2).tolist()),
    }
