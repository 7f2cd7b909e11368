"""Protocols: named ways to give nodes their roles. Splits depend on the dataset alone, so models are paired."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lgi.datasets.nodes import TEST, TRAIN, VALIDATION, NodeData
from lgi.errors import InputError

FOLDS = 10


class Split(NamedTuple):
    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def _cross_validation(data: NodeData, index: int) -> np.ndarray:
    """Fold `index` tests and the next validates. Folds ignore the labels, so no test label can shape training."""
    folds = np.random.RandomState(0).permutation(len(data.y)) % FOLDS  # NumPy keeps this stream fixed
    return np.select([folds == index, folds == (index + 1) % FOLDS], [TEST, VALIDATION], TRAIN)


def _official(data: NodeData, index: int) -> np.ndarray:
    if data.official_splits is None:
        raise InputError("this dataset has no official split")
    return data.official_splits[index]


PROTOCOLS: dict[str, Callable[[NodeData, int], np.ndarray]] = {"cv10": _cross_validation, "official": _official}


def make_split(data: NodeData, protocol: str, index: int) -> Split:
    roles = PROTOCOLS[protocol](data, index)
    return Split(*(np.flatnonzero(roles == role) for role in (TRAIN, VALIDATION, TEST)))
