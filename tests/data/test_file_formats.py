"""One table in every format, each written by that format's own library."""

import gzip
import sys
import warnings

import anndata
import numpy as np
import openpyxl
import pandas as pd
import pytest
from graphs import run
from scipy import sparse
from user_files import noise, read_entry

from lgi.cli.main import main
from lgi.data.readers.tables import file_formats
from lgi.errors import InputError
from lgi.methods.lgi.inference.new_rows import read_new_rows

TABLE = noise(40).set_axis([f"c{row}" for row in range(40)])
TABLE.loc["c3", "f1"], TABLE.loc["c5", "kind"] = np.nan, None
X = TABLE.drop(columns="kind").to_numpy(np.float32)


def write_h5ad(path, x, names, obs, **parts):
    # anndata cannot yet write pandas' own strings.
    with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", False):
        frame = pd.DataFrame({name: pd.Categorical(column.tolist()) for name, column in obs.items()}, list(obs.index))
        anndata.AnnData(x, obs=frame, var=pd.DataFrame(index=list(names)), **parts).write_h5ad(path)


WRITERS = {
    "csv.gz": lambda path, table: table.to_csv(path),
    "parquet": lambda path, table: table.to_parquet(path),
    "xlsx": lambda path, table: table.to_excel(path, startrow=2),
    "h5ad": lambda path, table: write_h5ad(
        path, table.drop(columns="kind").to_numpy(), table.columns.drop("kind"), table[["kind"]]
    ),
}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    TABLE.to_csv(folder / "table.csv")
    data = read_entry(folder, nodes="table.csv", label="kind")
    run(data, "LGI", epochs=2, features="standardize", k=3).learner.stored_model().save(folder / "model.npz")
    return data, folder


def predict_into(monkeypatch, model, rows, output):
    monkeypatch.setattr(sys, "argv", ["lgi", "predict", str(model), str(rows), "-o", str(output)])
    main()


def predict(monkeypatch, model, rows):
    predict_into(monkeypatch, model, rows, output := rows.parent / "answers.csv")
    return pd.read_csv(output)


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_trains_and_predicts_as_a_csv_does(tmp_path, monkeypatch, clean, suffix):
    data, folder = clean
    WRITERS[suffix](path := tmp_path / f"table.{suffix}", TABLE)
    assert read_entry(tmp_path, nodes=path.name, label="kind").content_hash() == data.content_hash()
    WRITERS[suffix](path, TABLE.iloc[:, ::-1])
    expected = predict(monkeypatch, folder / "model.npz", folder / "table.csv")
    pd.testing.assert_frame_equal(predict(monkeypatch, folder / "model.npz", path), expected)


@pytest.mark.parametrize(
    ("name", "read"),
    [("o.XLSX", pd.read_excel), ("o.parquet", pd.read_parquet), ("o.tsv", pd.read_table), ("o.csv.gz", pd.read_csv)],
)
def test_predictions_are_written_in_the_format_of_their_suffix(tmp_path, monkeypatch, clean, name, read):
    model, rows = clean[1] / "model.npz", clean[1] / "table.csv"
    predict_into(monkeypatch, model, rows, tmp_path / name)
    expected = predict(monkeypatch, model, rows).drop(columns="warning")
    pd.testing.assert_frame_equal(read(tmp_path / name).drop(columns="warning"), expected)


def test_ids_stay_text_in_a_workbook(tmp_path, monkeypatch, clean):
    ids = ["=1+1", "007", "#N/A", "-x"]
    TABLE[:4].assign(id=ids).to_csv(tmp_path / "new.csv")
    predict_into(monkeypatch, clean[1] / "model.npz", tmp_path / "new.csv", tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in ids]


@pytest.mark.parametrize(
    ("name", "cause"), [("o.xls", "cannot be written as .xls"), ("o.npz", "as .npz"), ("o.xlsx", "control character")]
)
def test_an_output_that_cannot_be_written_is_refused(tmp_path, monkeypatch, capsys, clean, name, cause):
    TABLE[:2].assign(id=["a", "b\ac"]).to_csv(tmp_path / "new.csv")
    with pytest.raises(SystemExit):
        predict_into(monkeypatch, clean[1] / "model.npz", tmp_path / "new.csv", tmp_path / name)
    assert cause in capsys.readouterr().err
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_file_that_is_cut_short_is_refused(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"table.{suffix}", TABLE)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match=f"^table.{suffix}: "):
        read_entry(tmp_path, nodes=path.name, label="kind")


def test_a_missing_library_is_named(tmp_path, monkeypatch):
    TABLE.to_parquet(tmp_path / "table.parquet")
    monkeypatch.setattr(file_formats, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install pyarrow$"):
        read_entry(tmp_path, nodes="table.parquet", label="kind")


def test_the_limit_is_on_what_a_gzip_file_unpacks_to(tmp_path, monkeypatch):
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(b"0," * 10**6))
    monkeypatch.setattr(file_formats, "LARGEST_TABLE", 1e6)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_entry(tmp_path, nodes="table.csv.gz", label="kind")


def test_parquet_keeps_embeddings_long_ids_and_edges(tmp_path):
    ids = 2**60 + np.arange(40)
    pd.DataFrame({"id": ids, "vector": list(X), "kind": np.arange(40) % 2}).to_parquet(tmp_path / "nodes.parquet")
    pd.DataFrame({"w": [0.5], "source": ids[[3]], "target": ids[[4]]}).to_parquet(tmp_path / "edges.parquet")
    data = read_entry(tmp_path, nodes="nodes.parquet", edges="edges.parquet", label="kind")
    np.testing.assert_array_equal(data.x, X)
    assert data.edge_index.tolist() == [[3], [4]]


def test_a_workbooks_other_sheets_and_uncomputed_formulas_are_mentioned(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
        TABLE[:20].to_excel(writer, sheet_name="Pilot")
        TABLE.to_excel(writer, sheet_name="Full")
    assert "and not 'Full'" in str(read_entry(tmp_path, nodes="book.xlsx", label="kind").notes)
    assert len(read_entry(tmp_path, nodes="book.xlsx", label="kind", sheet="full").y) == 40
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    book["Pilot"]["B3"] = "=C3*2"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="line 3 has a formula with no stored value"):
        read_entry(tmp_path, nodes="book.xlsx", label="kind")


THIN = sparse.random_array((40, 50), density=0.1, rng=0, format="csr", dtype=np.float32)
RING = sparse.csr_array(np.eye(40, k=1))


def test_anndata_gives_its_layers_embeddings_groups_and_graph(tmp_path, monkeypatch):
    obs, genes = TABLE[["kind"]].assign(donor=np.arange(40) // 2), [f"g{at}" for at in range(50)]
    parts = {"layers": {"counts": THIN.tocsc()}, "obsm": {"X_pca": X}, "obsp": {"near": RING}}
    write_h5ad(tmp_path / "cells.h5ad", 100 * THIN, genes, obs, **parts)
    entry = {"nodes": "cells.h5ad", "label": "kind"}
    np.testing.assert_array_equal(read_entry(tmp_path, **entry, obsm="X_pca").x, X)
    with pytest.raises(InputError, match="did you mean 'counts'"):
        read_entry(tmp_path, **entry, layer="count")
    data = read_entry(tmp_path, **entry, layer="counts", obsp="near", group="donor")
    assert isinstance(data.x, sparse.csr_array)
    assert (data.x != THIN).nnz == 0
    assert data.groups.tolist() == (np.arange(40) // 2).tolist()
    assert data.edge_index.tolist() == [list(range(1, 40)), list(range(39))]

    model = run(data, "LGI", epochs=2, features="standardize", k=3).learner.stored_model()
    model.save(tmp_path / "model.npz")
    found = predict(monkeypatch, tmp_path / "model.npz", tmp_path / "cells.h5ad")
    expected = model.predict(THIN, data.edge_index + 40).probabilities  # From the same layer and graph.
    np.testing.assert_allclose(found[["p(a)", "p(b)"]], expected, atol=1e-4)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_a_sparse_matrix_in_an_npz_stays_sparse(tmp_path, layout):
    sparse.save_npz(tmp_path / "x.npz", THIN.asformat(layout))
    np.savez(tmp_path / "nodes.npz", **np.load(tmp_path / "x.npz"), y=np.arange(40) % 2)
    data = read_entry(tmp_path, nodes="nodes.npz")
    assert isinstance(data.x, sparse.csr_array)
    assert (data.x != THIN).nnz == 0


def test_a_sparse_matrix_whose_parts_disagree_is_refused(tmp_path):
    parts = {"x_data": THIN.data, "x_indices": THIN.indices, "x_indptr": THIN.indptr, "x_shape": (40, 20)}
    np.savez(tmp_path / "nodes.npz", **parts, y=np.arange(40) % 2)
    with pytest.raises(InputError, match="do not fit together"):
        read_entry(tmp_path, nodes="nodes.npz")


@pytest.mark.parametrize("is_sparse", [False, True])
def test_an_npz_obeys_the_limit_on_columns(tmp_path, is_sparse):
    def read(width):
        x = sparse.eye_array(10, width, format="csr", dtype=np.float32)
        parts = {f"x_{part}": getattr(x, part) for part in ("data", "indices", "indptr", "shape")}
        np.savez(tmp_path / "nodes.npz", **parts if is_sparse else {"x": x.toarray()}, y=np.arange(10) % 2)
        return read_entry(tmp_path, nodes="nodes.npz")

    assert read(50_000).x.shape == (10, 50_000)
    with pytest.raises(InputError, match="50,001 columns; the limit is 50,000"):
        read(50_001)
    # A model that was saved with more columns still answers.
    assert read_new_rows(tmp_path / "nodes.npz", list(map(str, range(50_001))), {}, {}).x.shape == (10, 50_001)
