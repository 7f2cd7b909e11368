"""The built-in datasets. Most of these tests need a mirror."""

import numpy as np
import pytest
from scipy import sparse
from torch_geometric.io import read_npz
from workflow import ROOT

from lgi.datasets.catalogue import catalogue
from lgi.datasets.download import fetch, find_in_mirror
from lgi.datasets.preparation import READERS, prepare
from lgi.datasets.splits import make_split
from lgi.study.own_data import define_dataset

GRAPHS = "cora citeseer pubmed cs physics texas wisconsin squirrel chameleon"
PAPER = f"{GRAPHS} tadpole aero ogbn-arxiv ogbn-products qm9 alchemy"


def prepared(dataset, mirror, folder):
    if not all(find_in_mirror(dataset, file, mirror) for file in dataset.files):
        pytest.skip("not in the mirror")
    fetch(dataset, folder / "raw", mirror)
    return prepare(dataset, folder / "raw")


def test_the_papers_datasets_are_listed_and_documented():
    manual = (ROOT / "docs" / "datasets.md").read_text()
    assert set(PAPER.split()) <= set(catalogue())
    assert [
        name for name, dataset in catalogue().items() if f"`{name}`" not in manual or dataset.reader not in READERS
    ] == []


@pytest.mark.parametrize("name", [name for name, dataset in catalogue().items() if dataset.homophily is not None])
def test_graphs_have_their_pinned_counts_and_homophily(name, mirror, tmp_path):
    dataset = catalogue()[name]
    data = prepared(dataset, mirror, tmp_path)
    assert data.counts == dataset.counts
    assert data.homophily == pytest.approx(dataset.homophily, abs=5e-4)
    assert len([] if data.official_splits is None else data.official_splits) == dataset.official_splits
    assert sparse.issparse(data.x) or data.x.shape[1] < 100


def test_coauthor_equals_pygs(mirror, tmp_path):
    data, theirs = prepared(catalogue()["cs"], mirror, tmp_path), read_npz(tmp_path / "raw" / "ms_academic_cs.npz")
    assert np.array_equal(data.edge_index, theirs.edge_index)
    assert np.array_equal(data.x.toarray(), theirs.x)


def test_tadpole_tests_on_its_stored_folds(mirror, tmp_path):
    data = prepared(catalogue()["tadpole"], mirror, tmp_path)
    assert np.bincount(data.y).tolist() == [160, 320, 84]
    for fold in range(10):
        split = make_split(data, "cv10", fold)
        assert split.test.tolist() == np.flatnonzero(data.folds == fold).tolist()
        assert len(split.test) in (56, 57)
        assert all(map(np.array_equal, split, make_split(data, "official", fold)))


def test_the_whole_blunt_fin_has_its_known_classes(mirror, tmp_path):
    data = prepared(define_dataset("bluntfin", {"crop": [], "points": 50_000}, tmp_path), mirror, tmp_path)
    assert np.bincount(data.y).tolist() == [6540, 5490, 11424, 17506]
