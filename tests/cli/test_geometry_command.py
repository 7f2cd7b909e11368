import sys
from pathlib import Path

import networkx
import numpy as np
import pandas as pd
import pytest
from planted_spaces import edges_of, sphere

from lgi.cli.main import main
from lgi.data.catalogue import catalogue
from lgi.data.preparation import prepare
from lgi.errors import InputError
from lgi.files import write_json
from lgi.methods.geometry_finder.files import read_edges, read_rows
from lgi.methods.geometry_finder.stored import store_geometries
from lgi.pipeline.study.user_data import define_dataset

X = sphere(np.random.default_rng(0), nodes=60).round(8)
TABLE = pd.DataFrame(X, columns=list("xyz"))
TREE = edges_of(networkx.balanced_tree(2, 6))
QUICK = ["--signatures", "h", "s", "--dimension", "2"]


@pytest.fixture
def lgi(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["lgi", "geometry", *map(str, arguments)])
        main()
        return capsys.readouterr().out

    return run


def test_a_table_gets_its_answer_embedding_and_picture(lgi):
    names = [f"={number}" for number in range(60)]
    TABLE.assign(name=names, kind=np.arange(60) % 3, town="Oslo").to_csv("rows.csv", index=False)
    said = lgi("rows.csv", "--id", "name", "--label", "kind", *QUICK)
    assert said.startswith("Geometry: S, spherical in 2 dimensions")
    assert "left out: town" in said
    table, embedding = (pd.read_csv(f"rows.geometry/{name}.csv") for name in ("distortions", "embedding"))
    assert table.loc[0, ["signature", "curvatures"]].tolist() == ["S", pytest.approx(1, rel=0.02)]
    assert embedding.columns.tolist() == ["id", "S1_1", "S1_2"]
    assert embedding["id"].tolist() == [f"'{name}" for name in names]
    assert Path("rows.geometry/embedding.png").read_bytes().startswith(b"\x89PNG")


def test_a_table_in_mixed_units_gets_the_answer_of_a_study(lgi):
    x = np.random.default_rng(0).normal(size=(60, 5)) * [1, 1, 1, 0.001, 1000]
    pd.DataFrame(x).add_prefix("f").assign(label=np.arange(60) % 2).to_csv("rows.csv", index=False)
    dataset = define_dataset("mine", {"nodes": "rows.csv", "label": "label"}, Path.cwd())
    prepare(dataset, Path.cwd()).save(dataset.data_path)
    of_study = store_geometries(dataset)["features"]["rows"][0]["distortion"]

    def distortion(*arguments):
        lgi("rows.csv", *arguments)
        return pd.read_csv("rows.geometry/distortions.csv")["distortion"][0]

    assert distortion() == pytest.approx(of_study, rel=0.01)
    assert distortion("--no-standardize") < of_study / 10  # The last column alone decides, and is a line.


def test_edges_need_no_table(lgi):
    Path("tree.txt").write_text("".join(f"n{source} n{target}\n" for source, target in TREE.T))
    assert lgi("--edges", "tree.txt", "-o", "out", *QUICK).startswith("Geometry: H")
    assert len(pd.read_csv("out/embedding.csv").dropna()) == 127


SAVERS = {
    "index.csv": TABLE.to_csv,
    "german.csv": lambda path: TABLE.to_csv(path, sep=";", decimal=",", index=False, encoding="utf-8-sig"),
    "numbered.csv": lambda path: pd.DataFrame(X).to_csv(path, index=False),
    "numbered with index.csv": lambda path: pd.DataFrame(X).to_csv(path),
    "bare.csv": lambda path: np.savetxt(path, X, delimiter=","),
    "bare.txt": lambda path: np.savetxt(path, X, header="three columns"),
    "titled.txt": lambda path: np.savetxt(path, X, header="Points of the first run, in mm", comments=""),
    "titled.tsv": lambda path: np.savetxt(path, X, delimiter="\t", header="Points of the first run", comments=""),
    "array.npy": lambda path: np.save(path, X),
    "arrays.npz": lambda path: np.savez(path, x=X),
}


@pytest.mark.parametrize("name", SAVERS)
def test_rows_are_read_however_they_were_saved(name, tmp_path):
    SAVERS[name](tmp_path / name)
    np.testing.assert_allclose(read_rows(tmp_path / name, {}).x, X, atol=1e-7)


def test_names_with_spaces_cost_an_aligned_table_no_row(tmp_path):
    table = pd.DataFrame(X, columns=["sepal length", "sepal width", "petal length"])
    (tmp_path / "aligned.txt").write_text(table.assign(id=[f"r{row}" for row in table.index]).to_string(index=False))
    with pytest.raises(InputError, match="put names with spaces in quotes"):
        read_rows(tmp_path / "aligned.txt", {})


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n2,3\n",
        "source;target;weight\r\n1;2;0,5\r\n2;3;1,5\r\n",
        "# A graph\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n",
        ",source,target\n0,1,2\n1,2,3\n",
        "My graph,\n,\nsource,target\n1,2\n2,3\n",
        "parent,child\n1,2\n2,3\n",
    ],
)
def test_edges_are_read_however_they_were_saved(text, tmp_path):
    (tmp_path / "edges.csv").write_text(text)
    nodes = read_edges(tmp_path / "edges.csv", None, {})
    assert sorted(nodes.ids[nodes.edge_index].T.tolist()) == [["1", "2"], ["2", "3"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a table"),
        (["absent.csv"], "no file"),
        (["embedding.csv", "-o", "."], "is a folder or an input"),
        (["embedding.csv", "--label", "knd"], "unknown column"),
        (["words.csv"], "after --edges"),
        (["--runs", "embedding.csv"], "no table of runs"),
    ],
)
def test_a_mistake_gets_one_line(lgi, capsys, arguments, message):
    TABLE.to_csv("embedding.csv")
    Path("words.csv").write_text("from,to\na,b\nb,c\n")
    with pytest.raises(SystemExit):
        lgi(*arguments)
    assert message in capsys.readouterr().err


def test_recorded_runs_are_set_against_stored_geometries(lgi):
    write_json(catalogue()["cora"].geometry_path, {"graph": {"rows": [{"signature": "H"}]}})
    said = lgi("--runs", Path(__file__).parents[2] / "results/recorded/overnight.csv")
    assert "texas is left out" in said
    assert "cora GCN-dDGM graph H " in " ".join(said.split())
    assert "of 1 cases" in said


def test_a_later_worksheet_is_named_and_can_be_chosen(lgi, capsys):
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["Exported today"]}).to_excel(book, sheet_name="Read me", index=False)
        points = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=list("abc"))
        points.to_excel(book, sheet_name="Data", index=False)
    with pytest.raises(SystemExit):
        lgi("book.xlsx")
    assert "The worksheet 'Read me' was read, and not 'Data'" in capsys.readouterr().err
    lgi("book.xlsx", "--sheet", "Data", "--signatures", "E", "--dimension", "4")
    assert len(pd.read_csv("book.geometry/embedding.csv")) == 40
