"""Protocols: named ways to give labelled items their roles. Splits depend on the dataset alone, so models are paired.

They use `RandomState`, whose stream NumPy keeps fixed.
"""

import heapq
from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from lgi.datasets.nodes import TEST, TRAIN, VALIDATION, NodeData
from lgi.errors import InputError
from lgi.settings import FEW_LABELS, Settings

FOLDS = 10
RANDOM_SPLITS = 2**31


class Splittable(Protocol):
    @property
    def labelled(self) -> np.ndarray: ...
    @property
    def folds(self) -> np.ndarray | None: ...
    @property
    def groups(self) -> np.ndarray | None: ...
    @property
    def official_splits(self) -> np.ndarray | None: ...


class Split(NamedTuple):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def fold_roles(folds: np.ndarray, index: int) -> np.ndarray:
    return np.select([folds == index, folds == (index + 1) % FOLDS], [TEST, VALIDATION], TRAIN)


def deal(members: np.ndarray, groups: np.ndarray | None, parts: int, seed: int) -> np.ndarray:
    """A random part for each member, and the same for all of a group. Labels play no role, so none can leak."""
    generator, dealt = np.random.RandomState(seed), np.zeros(len(members), dtype=np.int64)
    if groups is None:
        dealt[members] = generator.permutation(int(members.sum())) % parts
        return dealt
    _, owners, sizes = np.unique(groups[members], return_inverse=True, return_counts=True)
    loads, chosen = [(0, part) for part in range(parts)], np.zeros(len(sizes), dtype=np.int64)
    for group in generator.permutation(len(sizes)):  # Each joins the part that is smallest so far.
        load, chosen[group] = loads[0]
        heapq.heapreplace(loads, (load + int(sizes[group]), int(chosen[group])))
    dealt[members] = chosen[owners]
    return dealt


def folds_of(data: Splittable) -> np.ndarray:
    return deal(data.labelled, data.groups, FOLDS, 0) if data.folds is None else data.folds


def _cross_validation(data: Splittable, index: int) -> np.ndarray:
    """Fold `index` tests and the next validates."""
    return fold_roles(folds_of(data), index)


def _random(data: Splittable, index: int) -> np.ndarray:
    return np.array([TEST, VALIDATION, TRAIN, TRAIN, TRAIN])[deal(data.labelled, data.groups, 5, index + 1)]


def _official(data: Splittable, index: int) -> np.ndarray:
    if data.official_splits is None:
        raise InputError("this dataset has no official split that can be used; its description says why")
    return data.official_splits[index]


PROTOCOLS: dict[str, Callable[[Splittable, int], np.ndarray]] = {
    "cv10": _cross_validation,
    "random": _random,
    "official": _official,
}


def few_label_split(y: np.ndarray, index: int, per_class: int) -> Split:
    """Of each class, `per_class` nodes train and as many validate, but neither set takes over a third of it."""
    generator, roles = np.random.RandomState(index + 1), np.zeros(len(y), dtype=np.int64)
    for label in np.unique(y[y >= 0]):
        members = generator.permutation(np.flatnonzero(y == label))
        count = min(per_class, max(len(members) // 3, 1))
        roles[members] = np.array([TRAIN, VALIDATION, TEST])[np.minimum(np.arange(len(members)) // count, 2)]
    return _by_role(roles)


def node_split(data: NodeData, settings: Settings, index: int) -> Split:
    if settings.protocol == FEW_LABELS:
        return few_label_split(data.y, index, settings.labels_per_class)
    return make_split(data, settings.protocol, index)


def make_split(data: Splittable, protocol: str, index: int) -> Split:
    return _by_role(PROTOCOLS[protocol](data, index) * data.labelled)


def _by_role(roles: np.ndarray) -> Split:
    return Split(*(np.flatnonzero(roles == role) for role in (TRAIN, VALIDATION, TEST)))
