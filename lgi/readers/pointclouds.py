"""The public datasets that have no graph."""

import pickle
from pathlib import Path

import numpy as np

from lgi.datasets.catalogue import Dataset
from lgi.datasets.nodes import NodeData
from lgi.datasets.splits import FOLDS, fold_roles

_TADPOLE_FEATURES = 30  # as in Kazi et al.'s code


def read_sklearn(dataset: Dataset, raw: Path) -> NodeData:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{dataset.name.replace('-', '_')}")()
    classes = np.array(bunch.target_names, dtype=str)
    return NodeData(x=bunch.data.astype(np.float32), y=bunch.target.astype(np.int64), class_names=classes)


def read_tadpole(dataset: Dataset, raw: Path) -> NodeData:
    """The last axis of each stored array is the fold. Features differ by fold, so only these folds may be used."""
    x, one_hot, _, test_masks, _ = pickle.loads((raw / dataset.files[0].name).read_bytes())  # its checksum is pinned
    fold_x = np.ascontiguousarray(x[:, :_TADPOLE_FEATURES].transpose(2, 0, 1), dtype=np.float32)
    folds = test_masks.argmax(axis=1)
    return NodeData(
        x=fold_x[0],
        y=one_hot[:, :, 0].argmax(axis=1),
        class_names=np.arange(one_hot.shape[1]).astype(str),
        official_splits=np.stack([fold_roles(folds, fold) for fold in range(FOLDS)]).astype(np.int8),
        folds=folds,
        fold_x=fold_x,
    )
