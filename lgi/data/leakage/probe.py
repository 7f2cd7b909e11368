"""Finding rows that depend on each other, so that random folds would let a model score by recognising them.

The probe is the label of each row's nearest other row. If it is right much less often once the row's own group, or the
rows around it in time, are out of reach, then random folds leak. Names of columns play no part.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from lgi.data.prepared.matrices import Matrix, column_of, dense
from lgi.data.prepared.nodes import NodeData
from lgi.data.scaling.outliers import sample_of
from lgi.data.scaling.scaler import scale_features
from lgi.data.splits import FOLDS

_MOST_PROBED, _FEWEST_PROBED = 1000, 200
_PRODUCTS = 10**10  # For one search, which sets how many rows of a large matrix are probed.
_PRODUCTS_PER_DISTANCE = 40  # What it costs to mask a distance and to compare it.
_LEAST_BLOCK = 2**18
# Agreement is 1 for a label that is always right, and 0 by chance.
_LEAST_LOSS, _LEAST_STANDARD_ERRORS = 0.1, 3.5
_PURE, _UNRELATED = 0.9, 0.5
_MOST_EQUAL_PAIRS = 0.15  # A column with a greater share of them has too few values, or a dominant one.
_LEAST_RECOGNISED, _MOST_TRIED = 0.05, 3
_FEWEST_GROUPS_PER_CLASS = 3
_CLOSE_VALUES = 1 / 8  # As a share of a column's distinct values. Two at random lie 0.29 apart.
_FEWEST_COUNTED = 20  # With fewer rows, a column may be in order by chance.


class Column(NamedTuple):
    """A column that may name the rows' groups."""

    values: np.ndarray  # [nodes] numbers, or the codes of texts; NaN where there is none
    features: list[int]  # The features that it gives, if any.
    is_ordered: bool = False


class Probe:
    """A sample of the labelled rows, each of which is to take the label of its nearest row in another group."""

    def __init__(self, data: NodeData) -> None:
        # The rows are shuffled, so that the order of the file decides no tie.
        self.rows = np.random.RandomState(0).permutation(np.flatnonzero(data.labelled))
        cost = data.x.size + _PRODUCTS_PER_DISTANCE * len(self.rows)
        self.count = min(len(self.rows), _MOST_PROBED, max(_FEWEST_PROBED, _PRODUCTS // cost))
        self.is_regression, self.y = data.is_regression, data.y[self.rows]
        self._unscaled = data.x
        self.groups = np.arange(len(self.rows)) if data.groups is None else data.groups[self.rows]
        if data.is_regression:
            self.y = _ranks(self.y)

    @cached_property
    def _x(self) -> Matrix:
        return scale_features(self._unscaled, "standardize", self.rows, robust=True)[self.rows]

    def nearest(
        self, places: np.ndarray | None = None, reach: float = 0, without: list[int] | None = None
    ) -> np.ndarray:
        """Find each probed row's nearest, leaving out the rows whose `places` are within `reach` of its own.

        The features `without` do not count in the distance.
        """
        x = self._x[:, np.delete(np.arange(self._x.shape[1]), without)] if without else self._x
        squares, found = (x * x).sum(axis=1), []
        size = max(_LEAST_BLOCK, x.size // 4) // x.shape[0] + 1
        for block in np.split(np.arange(self.count), range(size, self.count, size)):
            distances = squares - 2 * (x @ dense(x[block]).T).T
            distances[self.groups[block, None] == self.groups] = np.inf
            if places is not None:
                distances[np.abs(places[block, None] - places) <= reach] = np.inf
            found.append(distances.argmin(axis=1))
        return np.concatenate(found)

    def permuted(self, places: np.ndarray) -> np.ndarray | None:
        """Permute the rows' places at random within each class, as a control. A regression has none.

        Where a place merely goes with a class, leaving out its rows loses much of that class. So does this control.
        """
        if self.is_regression:
            return None
        permuted = np.empty_like(places)
        permuted[np.argsort(self.y, kind="stable")] = places[np.lexsort([_random_order(len(places)), self.y])]
        return permuted

    def agreement(self, others: np.ndarray) -> np.ndarray:
        """Score the label of `others` as each probed row's own. The mean is Cohen's kappa, or a rank correlation."""
        own, theirs = self.y[: self.count], self.y[others]
        if self.is_regression:
            return 1 - np.square(own - theirs) / (2 * self.y.var())
        return 1 - (own != theirs) / (1 - _share_of_equal_pairs(self.y))

    def is_worse(self, others: np.ndarray, than: np.ndarray) -> bool:
        """Whether the labels of `others` agree less with the probed rows' own, by much and beyond noise."""
        losses = self.agreement(than) - self.agreement(others)
        return bool(losses.mean() > max(_LEAST_LOSS, _LEAST_STANDARD_ERRORS * pd.Series(losses).sem()))

    def is_predicted_by(self, values: np.ndarray) -> bool:
        """Whether the row with the next greater of these distinct values predicts a row's label."""
        order = np.argsort(values[self.rows])
        following = np.roll(order, -1)[np.argsort(order)]
        return self.is_worse(_random_order(len(order))[: self.count], than=following[: self.count])


def find_group(probe: Probe, columns: Mapping[str, Column]) -> str | None:
    """Name a column whose values mark rows that give away each other's label."""
    probed = {name: each._replace(values=each.values[probe.rows]) for name, each in columns.items()}
    probed = {name: each for name, each in probed.items() if _could_be_groups(each.values)}
    if not probed:
        return None
    nearest = probe.nearest()
    recognised = {
        name: np.mean(each.values[nearest] == each.values[: probe.count]) - _share_of_equal_pairs(each.values)
        for name, each in probed.items()
    }
    likely = (
        name for name in sorted(probed, key=lambda name: -recognised[name]) if recognised[name] > _LEAST_RECOGNISED
    )
    for name in islice((name for name in likely if not _renames_the_classes(probe, probed[name].values)), _MOST_TRIED):
        values, features, is_ordered = probed[name]
        outsiders = probe.nearest(values, without=features)
        if is_ordered and _is_continuous(values, outsiders):
            continue
        control = probe.nearest(probe.permuted(values), without=features)
        # A bounded measurement piles up at its ends, so the rows there are no evidence of a group.
        at_an_end = is_ordered & np.isin(values[: probe.count], [np.nanmin(values), np.nanmax(values)])
        if probe.is_worse(np.where(at_an_end, control, outsiders), than=control):
            return name
    return next((name for name, each in probed.items() if each.features and _determines_label(probe, each)), None)


def follow_each_other(probe: Probe, times: np.ndarray, without: list[int]) -> bool:
    """Whether rows that are close in `times` give away each other's label. The features `without` are not compared."""
    places, reach = _ranks(times[probe.rows]), len(probe.rows) / FOLDS / 2
    permuted = probe.permuted(places)
    return probe.is_worse(probe.nearest(places, reach, without), than=probe.nearest(permuted, reach, without))


def varied_features(x: Matrix) -> Iterator[int]:
    """Yield the features that may be groups' ids: in a sample they have many values, which are whole or repeat."""
    rows = sample_of(x)
    for at in np.flatnonzero((rows != 0).sum(axis=0) > rows.shape[0] / 2).tolist():
        values = column_of(rows, at)
        share = _share_of_equal_pairs(values)
        if share < _MOST_EQUAL_PAIRS and (share > 0 or not (values % 1 > 0).any()):
            yield at


def sorted_features(x: Matrix, times: np.ndarray) -> list[int]:
    """List the features by which the rows are sorted in the order of `times`, as an honest table may be.

    They only rise or only fall, or they mark one stretch of rows, as a category's indicator does.
    """
    steps = np.diff(dense(x[sample_of(np.argsort(times, kind="stable"))]), axis=0)
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    return np.flatnonzero(((rises > 0) != (falls > 0)) | (rises * falls == 1)).tolist()


def counters(x: Matrix) -> Iterator[int]:
    """Yield the columns that change in even steps, hold rising whole numbers, or hold the row numbers in any order."""
    count = x.shape[0]
    if count < _FEWEST_COUNTED:
        return
    first = np.sort(dense(x[:_FEWEST_COUNTED]), axis=0)
    for at in np.flatnonzero((np.diff(first, axis=0) > 0).all(axis=0)).tolist():
        column = column_of(x, at).astype(np.float64)
        steps = np.diff(column)
        is_whole = (column == np.round(column)).all()
        is_even = np.allclose(steps, steps[0], rtol=0.01, atol=0)
        is_numbering = np.ptp(column) < 2 * count and len(np.unique(column)) == count  # Some may have been deleted.
        if is_even or (is_whole and ((steps > 0).all() or is_numbering)):
            yield at


def _could_be_groups(values: np.ndarray) -> bool:
    sizes = _sizes(values)
    is_varied = len(sizes) >= FOLDS and _share_of_equal_pairs(values) < _MOST_EQUAL_PAIRS
    return is_varied and sizes[sizes > 1].sum() >= len(values) / 4


def _renames_the_classes(probe: Probe, values: np.ndarray) -> bool:
    """Whether a class has only one or two of these values, as it has of a clustering."""
    if probe.is_regression:
        return False
    classes = [values[probe.y == label] for label in np.unique(probe.y)]
    return sum(len(each) * _share_of_equal_pairs(each) for each in classes) > len(values) / _FEWEST_GROUPS_PER_CLASS


def _is_continuous(values: np.ndarray, outsiders: np.ndarray) -> bool:
    """Whether the nearest row of another value has a close value, as with a measurement and unlike an id."""
    distinct, ranks = np.unique(values, return_inverse=True)
    return bool(np.median(np.abs(ranks[: len(outsiders)] - ranks[outsiders])) <= _CLOSE_VALUES * len(distinct))


def _determines_label(probe: Probe, column: Column) -> bool:
    """Whether rows with one value share their label, which neither the next value nor the other features predict."""
    values = column.values
    order = np.argsort(values, kind="stable")
    starts, ends = (np.searchsorted(values[order], values[: probe.count], side) for side in ("left", "right"))
    peers = order[np.where(order[starts] == np.arange(probe.count), ends - 1, starts)]
    has_peer = (probe.groups[peers] != probe.groups[: probe.count]) & ~np.isnan(values[: probe.count])
    if not has_peer.any() or probe.agreement(peers)[has_peer].mean() < _PURE:
        return False
    if column.is_ordered and probe.agreement(order[ends % len(order)]).mean() > _UNRELATED:
        return False
    if _renames_the_classes(probe, values):
        return False
    outsiders = probe.nearest(values, without=column.features)
    return probe.is_worse(outsiders, than=np.where(has_peer, peers, outsiders))


def _sizes(values: np.ndarray) -> np.ndarray:
    return np.unique(values[~np.isnan(values)], return_counts=True)[1]


def _share_of_equal_pairs(values: np.ndarray) -> float:
    sizes = _sizes(values)
    return float((sizes * (sizes - 1.0)).sum() / max(len(values) * (len(values) - 1), 1))


def _ranks(values: np.ndarray) -> np.ndarray:
    return pd.Series(values).rank().to_numpy()  # Importing scipy.stats would take more memory than most tables.


def _random_order(count: int) -> np.ndarray:
    return np.random.RandomState(1).permutation(count)
