"""Each dataset that is downloaded, read from tiny generated files with its own names and layout."""

import gzip
import json
import pickle
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
from layouts import chains, write_tu
from scipy import sparse
from sklearn.linear_model import LinearRegression

from lgi.data.catalogue import catalogue
from lgi.data.preparation import prepare
from lgi.data.prepared.nodes import TEST, TRAIN, VALIDATION
from lgi.data.splits import make_split
from lgi.files import file_sha256
from lgi.pipeline.timing.large_graphs import write_ogb_layout

COUNT = 560  # Planetoid's split always validates on 500 nodes
NODES = np.arange(COUNT)
_generator = np.random.default_rng(0)
X = (_generator.random((COUNT, 140)) < 0.15).astype(np.float32)
Y = _generator.integers(3, size=COUNT)
EDGES = np.hstack([[NODES, (NODES + step) % COUNT] for step in (1, 7)])  # each is listed one way only
BOTH_WAYS = np.hstack([EDGES, EDGES[::-1]])
ROLES = _generator.choice([TRAIN, VALIDATION, TEST], size=(10, COUNT))
MASKS = {"train": ROLES == TRAIN, "val": ROLES == VALIDATION, "test": ROLES == TEST}
MOLECULES = chains(30)
CHECKS = {}


def layout(reader):
    def register(check):
        CHECKS[reader] = check
        return check

    return register


@pytest.mark.parametrize("name", [name for name, dataset in catalogue().items() if dataset.files])
def test_a_dataset_is_read_from_its_layout(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dataset = catalogue()[name]
    CHECKS[dataset.reader](dataset, tmp_path)


def read(dataset, raw):
    """The dataset's own reader and options, with the generated files' checksums and no pinned counts."""
    files = tuple(replace(file, sha256=(file_sha256(raw / file.name),)) for file in dataset.files)
    return prepare(replace(dataset, files=files, counts={}, homophily=None), raw)


def assert_nodes(data, edges, roles, x=X, y=Y):
    np.testing.assert_array_equal(sparse.csr_array(data.x).toarray(), x)
    np.testing.assert_array_equal(data.y, y)
    np.testing.assert_array_equal(data.official_splits, roles)
    assert listed(data.edge_index) == listed(edges)


def listed(edges):
    return None if edges is None else sorted(edges.T.tolist())


def adjacency(edges, count=COUNT):
    return sparse.csr_matrix((np.ones(edges.shape[1]), tuple(edges)), (count, count))


def save_matrices(path, labels, **matrices):
    parts = ("data", "indices", "indptr", "shape")
    np.savez(path, labels=labels, **{f"{name}_{p}": getattr(each, p) for name, each in matrices.items() for p in parts})


def zip_folder(folder, path):
    shutil.make_archive(path.with_suffix(""), "zip", folder.parent, folder.name)


@layout("planetoid")
def planetoid(dataset, raw):
    """The test nodes come last and shuffled. CiteSeer's list skips some, which get no features."""
    name = dataset.source or dataset.name
    skipped = [545, 550] if name == "citeseer" else []
    test = np.random.default_rng(0).permutation(np.setdiff1d(NODES[530:], skipped))
    parts = {"graph": {node: EDGES[1, EDGES[0] == node].tolist() for node in range(COUNT)}}
    for prefix, rows in {"": NODES[:20], "all": NODES[:530], "t": test}.items():
        parts |= {f"{prefix}x": sparse.csr_matrix(X[rows]), f"{prefix}y": np.eye(3, dtype=np.int32)[Y[rows]]}
    for part, content in parts.items():
        (raw / f"ind.{name}.{part}").write_bytes(pickle.dumps(content, protocol=2))
    np.savetxt(raw / f"ind.{name}.test.index", test, "%d")
    roles = np.select([NODES < 20, NODES < 520, np.isin(NODES, test)], [TRAIN, VALIDATION, TEST])
    kept = ~np.isin(NODES, skipped)
    assert_nodes(read(dataset, raw), EDGES if dataset.has_graph else None, [roles], X * kept[:, None], Y * kept)


@layout("geom_gcn")
def geom_gcn(dataset, raw):
    """Actor lists the numbers of a node's features, and the others their values."""
    is_actor = dataset.name == "actor"
    features = [",".join(map(str, np.flatnonzero(row) if is_actor else row.astype(int))) for row in X]
    tables = {
        "node_feature_label": pd.DataFrame({"node_id": NODES, "feature": features, "label": Y}),
        "graph_edges": pd.DataFrame(EDGES.T, columns=["node_id"] * 2),
    }
    for name, table in tables.items():
        table.to_csv(raw / f"out1_{name}.txt", sep="\t", index=False)
    for split in range(10):
        masks = {f"{role}_mask": each[split].astype(np.uint8) for role, each in MASKS.items()}
        np.savez(raw / f"{'film' if is_actor else dataset.name}_split_0.6_0.2_{split}.npz", **masks)
    assert_nodes(read(dataset, raw), EDGES, ROLES)


@layout("coauthor")
def coauthor(dataset, raw):
    """Counts of words become ones, and a self-loop goes."""
    links = adjacency(np.hstack([EDGES, [[4], [4]]]))
    save_matrices(raw / dataset.files[0].name, Y, attr=sparse.csr_matrix(3 * X), adj=links)
    assert_nodes(read(dataset, raw), BOTH_WAYS, None)


@layout("heterophilous")
def heterophilous(dataset, raw):
    masks = {f"{role}_masks": each for role, each in MASKS.items()}
    np.savez(raw / dataset.files[0].name, node_features=X, node_labels=Y, edges=EDGES.T, **masks)
    assert_nodes(read(dataset, raw), BOTH_WAYS, ROLES)


@layout("musae")
def musae(dataset, raw):
    files = {
        "edges.csv": pd.DataFrame(EDGES.T, columns=["id_1", "id_2"]).to_csv(index=False),
        "target.csv": pd.DataFrame({"id": NODES, "name": "someone", "ml_target": Y})[::-1].to_csv(index=False),
        "features.json": json.dumps({node: 2 * np.flatnonzero(row).tolist() for node, row in enumerate(X)}),
    }
    with zipfile.ZipFile(raw / dataset.files[0].name, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"git_web_ml/musae_git_{name}", text)
    data = read(dataset, raw)
    if components := dataset.options.get("components"):
        assert_leading_components(data.x, X, components)
        data = replace(data, x=X)
    assert_nodes(data, BOTH_WAYS, None)


def assert_leading_components(found, x, components):
    expected = np.linalg.svd(x, compute_uv=False)[:components]
    np.testing.assert_allclose(np.linalg.norm(found, axis=0), expected, rtol=1e-2)


@layout("attacked")
def attacked(dataset, raw):
    """Two nodes come first that lie outside the largest component."""
    name, rate = dataset.options["graph"], dataset.options["rate"]
    links = adjacency(np.hstack([[[0], [1]], EDGES + 2]), COUNT + 2)
    save_matrices(raw / f"{name}.npz", np.r_[0, 0, Y], attr=sparse.csr_matrix(np.vstack([X[:2], X])), adj=links)
    edges = {0: BOTH_WAYS}
    for share, other in {0.1: 100, 0.25: 200}.items():
        edges[share] = np.hstack([BOTH_WAYS, [[0, other], [other, 0]]])
        sparse.save_npz(raw / f"{name}_meta_adj_{share}.npz", adjacency(edges[share]))
    split = {f"idx_{role}": np.flatnonzero(each[0]).tolist() for role, each in MASKS.items()}
    (raw / f"{name}_prognn_splits.json").write_text(json.dumps(split))
    assert_nodes(read(dataset, raw), edges[rate], ROLES[:1])


@layout("tadpole")
def tadpole(dataset, raw):
    """Every array has the fold as its last axis."""
    x, folds = X[:, :, None] + np.arange(10), NODES % 10
    test = (folds[:, None] == np.arange(10)).astype(float)
    one_hot = np.eye(3)[Y][:, :, None].repeat(10, axis=2)
    (raw / dataset.files[0].name).write_bytes(pickle.dumps([x, one_hot, 1 - test, test, np.ones((COUNT, 10))]))
    data = read(dataset, raw)
    np.testing.assert_array_equal(data.y, Y)
    for fold in range(10):
        np.testing.assert_array_equal(data.fold_x[fold], X[:, :30] + fold)
        np.testing.assert_array_equal(make_split(data, "cv10", fold).test, NODES[fold::10])


@layout("ogb")
def ogb(dataset, raw):
    write_ogb_layout(raw / "graph", X, Y, EDGES, 0.5, 0.25)
    zip_folder(raw / "graph", raw / dataset.files[0].name)
    roles = np.zeros(COUNT)
    for name, role in {"train": TRAIN, "valid": VALIDATION, "test": TEST}.items():
        roles[np.loadtxt(raw / f"graph/split/random/{name}.csv.gz", int)] = role
    assert_nodes(read(dataset, raw), BOTH_WAYS if dataset.name == "ogbn-products" else EDGES, [roles])


@layout("pmlb")
def pmlb(dataset, raw):
    """The first row stands twice."""
    others = dict.fromkeys(dataset.options.get("ignore", []), NODES % 15)
    table = pd.DataFrame(X).assign(**others, target=10 * Y + 1)
    pd.concat([table, table[:1]]).to_csv(raw / dataset.files[0].name, sep="\t", index=False)
    data = read(dataset, raw)
    assert_nodes(data, None, None, y=10 * Y + 1 if dataset.metric == "r2" else Y)
    np.testing.assert_array_equal(data.groups, NODES % 15 if "group" in dataset.options else None)


def write_images(raw, images):
    contents = {"images-idx3": ([2051, *images.shape], 255 * images), "labels-idx1": ([2049, COUNT], Y)}
    for name, (header, values) in contents.items():
        content = np.array(header, ">i4").tobytes() + values.astype(np.uint8).tobytes()
        (raw / f"t10k-{name}-ubyte.gz").write_bytes(gzip.compress(content))


@layout("digit_points")
def digit_points(dataset, raw):
    """Class c inks two whole rows, from row 10 c on. So a point's height tells the class, even when hidden."""
    write_images(raw, np.repeat((np.arange(28) // 2 == 5 * Y[:, None])[:, :, None], 28, axis=2))
    data = read(dataset, raw)
    np.testing.assert_array_equal(data.y[:, 0], Y)
    np.testing.assert_array_equal(np.diff(data.node_starts), 48)
    assert LinearRegression().fit(data.x, Y.repeat(48)).score(data.x, Y.repeat(48)) > 0.99
    assert (data.pos is None) == bool(dataset.options.get("noise_columns"))


@layout("mnist")
def mnist(dataset, raw):
    write_images(raw, X.reshape(COUNT, 10, 14))
    data = read(dataset, raw)
    if components := dataset.options.get("components"):
        assert_leading_components(data.x, X - X.mean(axis=0), components)
        data = replace(data, x=X)
    assert_nodes(data, None, None)


@layout("plot3d")
def plot3d(dataset, raw):
    """The gas has density 2 and flows along y. Its speeds are in units of the speed of sound."""
    sizes = np.array([7, 8, 10], ">i4").tobytes()
    positions = np.random.default_rng(0).random((3, COUNT)).astype(np.float32)
    speed, pressure = np.array([100, 400, 700])[Y] / 340.3, 1 + NODES / COUNT
    conserved = [2 + 0 * speed, 0 * speed, 2 * speed, 0 * speed, pressure / 0.4 + speed**2]
    (raw / "bluntfinxyz.bin").write_bytes(sizes + positions.astype(">f4").tobytes())
    (raw / "bluntfinq.bin").write_bytes(sizes + np.r_[2.95, 0, 2.1e6, 0, np.ravel(conserved)].astype(">f4").tobytes())
    data = read(dataset, raw)
    np.testing.assert_array_equal(data.positions, positions.T)
    np.testing.assert_allclose(data.x[:, 0], pressure, rtol=1e-5)
    np.testing.assert_array_equal(data.y, np.array({4: [0, 1, 3], 7: [0, 3, 6]}[dataset.options["classes"]])[Y])


def molecule(index):
    """Its atoms' features, and its bonds."""
    atoms, bonds = (slice(*starts[index : index + 2]) for starts in (MOLECULES.node_starts, MOLECULES.edge_starts))
    return MOLECULES.x[atoms], MOLECULES.edge_index[:, bonds]


def assert_molecules(data, x, y):
    np.testing.assert_array_equal(data.x, x)
    np.testing.assert_array_equal(data.y, y)
    np.testing.assert_array_equal(data.node_starts, MOLECULES.node_starts)
    assert listed(data.as_one_graph()[0]) == listed(MOLECULES.as_one_graph()[0])


@layout("qm9")
def qm9(dataset, raw):
    y = np.arange(30 * 19, dtype=np.float32).reshape(30, 19)
    names = ("x", "edge_index", "y")
    graphs = [dict(zip(names, map(torch.tensor, (*molecule(row), y[[row]])), strict=True)) for row in range(30)]
    graphs = [each | {"pos": torch.arange(3.0 * len(each["x"])).view(-1, 3)} for each in graphs]
    with zipfile.ZipFile(raw / dataset.files[0].name, "w") as archive, archive.open("qm9_v3.pt", "w") as member:
        torch.save(graphs, member)
    data, y = read(dataset, raw), y[:, [4]] if "targets" in dataset.options else y  # PyG's fifth target is the gap
    if not dataset.options.get("positions"):
        assert_molecules(data, MOLECULES.x, y)
        return
    np.testing.assert_array_equal(data.y, y)
    np.testing.assert_allclose(data.pos, torch.cat([each["pos"] - each["pos"].mean(dim=0) for each in graphs]))
    assert data.edge_index.size == 0


@layout("tu")
def tu(dataset, raw):
    write_tu(raw / dataset.files[0].name, MOLECULES, MOLECULES.x.argmax(axis=1))
    assert_molecules(read(dataset, raw), MOLECULES.x, MOLECULES.y)


@layout("ogb_molecules")
def ogb_molecules(dataset, raw):
    """A bond is listed once, an atom has nine categories, and a label may be missing."""
    bonds = [each[:, each[0] < each[1]] for _, each in map(molecule, range(30))]
    elements, y = MOLECULES.x.argmax(axis=1), np.c_[np.arange(30) % 2, [np.nan, 0, 1] * 10]
    tables = {
        "raw/edge": np.hstack(bonds).T,
        "raw/num-edge-list": [each.shape[1] for each in bonds],
        "raw/num-node-list": np.diff(MOLECULES.node_starts),
        "raw/node-feat": np.pad(elements[:, None], ((0, 0), (0, 8))),
        "raw/graph-label": y,
        "split/scaffold/train": range(20),
        "split/scaffold/valid": range(20, 25),
        "split/scaffold/test": range(25, 30),
    }
    for name, table in tables.items():
        path = raw / "molecules" / f"{name}.csv.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(table).to_csv(path, header=False, index=False)
    zip_folder(raw / "molecules", raw / dataset.files[0].name)
    data = read(dataset, raw)
    assert (data.x.sum(axis=1) == 9).all()
    assert_molecules(replace(data, x=data.x[:, :3]), MOLECULES.x, y)
    assert data.official_splits.tolist() == [[TRAIN] * 20 + [VALIDATION] * 5 + [TEST] * 5]
