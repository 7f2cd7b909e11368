import numpy as np
import pytest

from lgi.data.description import describe
from lgi.data.preparation import prepare
from lgi.errors import InputError
from lgi.pipeline.study import user_data
from lgi.report.pages.datasets import remarks

ROWS = [f"c{row},{row * 0.25},{-row},{['nerve', 'skin', ''][row % 3]}" for row in range(30)]
NODES = "\n".join(["name,size,charge,kind", *ROWS]) + "\n"
EDGES = "source,target\nc0,c1\nc2,c1\nc7,c29\n"


def define(folder, nodes=NODES, edges=EDGES, **options):
    (folder / "cells.csv").write_bytes(nodes.encode() if isinstance(nodes, str) else nodes)
    (folder / "links.csv").write_text(edges)
    entry = {"nodes": "cells.csv", "label": "kind", "id": "name", "edges": "links.csv"} | options
    return user_data.define_dataset("cells", entry, folder)


def read(folder, *files, **options):
    return prepare(define(folder, *files, **options), folder)


def read_arrays(folder, **arrays):
    np.savez(folder / "cells.npz", **{"x": np.arange(60).reshape(30, 2), "y": np.arange(30) % 3 - 1} | arrays)
    return prepare(user_data.define_dataset("cells", {"nodes": "cells.npz", "unlabelled": -1}, folder), folder)


def assert_clean(data):
    assert data.x.tolist() == [[row * 0.25, -row] for row in range(30)]
    assert data.y.tolist() == [0, 1, -1] * 10
    assert data.class_names.tolist() == ["nerve", "skin"]
    assert data.ids.tolist() == [f"c{row}" for row in range(30)]
    assert data.edge_index.tolist() == [[0, 2, 7], [1, 1, 29]]


@pytest.mark.parametrize(
    "nodes",
    [
        NODES,
        NODES.replace(",", "\t"),
        NODES.replace(",", ";").replace(".", ","),
        NODES.replace(",", ", "),
        "\ufeff" + NODES.replace("\n", "\r\n"),
        NODES.replace("c5,", "\n,,,\nc5,") + "\n\n",
        "Cells, by kind\nkind,,,\n\n" + NODES,
        "sep=;\n" + NODES.replace(",", ";"),
        NODES.replace("name,size,charge,kind", "NAME,Size,Charge, Kind "),
        NODES.replace("\n", ",\n"),
        NODES.replace("c9,", "name,size,charge,kind\nc9,"),
        NODES.replace("-", "−"),
        "\n".join([",name,size,charge,kind", *(f"{number},{row}" for number, row in enumerate(ROWS))]),
    ],
    ids=range(13),
)
def test_a_table_as_people_save_it_gives_the_clean_result(tmp_path, nodes):
    assert_clean(read(tmp_path, nodes))


@pytest.mark.parametrize(
    "edges",
    [
        "c0 c1\nc2  c1\n\nc7 c29",
        "Links\ncell;other cell\nc0;c1\nc2;c1\nc7;c29\nc0;c1\n",
        "weight\tTo\tFrom\n1\tc1\tc0\n2\tc1\tc2\n3\tc29\tc7\n",
    ],
)
def test_so_does_an_edge_list(tmp_path, edges):
    assert_clean(read(tmp_path, NODES, edges))


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (NODES.replace("c4,1.0", "c4,big"), "line 6, column 'size': 'big' is not a number; .*categorical"),
        (NODES.replace("c4,1.0", "c4,inf"), "line 6.*infinite"),
        (NODES.replace("c4,1.0", 'c4,"1,5"'), "line 6.*another decimal mark"),
        (NODES.replace("c4,1.0", "c4,1,0"), "line 6 has 5 cells, but the header on line 1 has 4"),
        (NODES[:-8], "line 31 has"),
        (NODES.replace("c4,", "c3,"), "duplicate id 'c3', on lines 5 and 6"),
        (NODES.replace("c4,", ","), "line 6 has no id"),
        (NODES.replace("kind", "kinds"), "unknown column 'kind'; did you mean 'kinds'"),
        (NODES.replace("charge", "Size"), "two columns are called 'size'"),
        (NODES.replace("skin", "Skin", 1), "'Skin' and 'skin' look like one class"),
        (NODES.replace("skin", "skin.", 1), "look like one class"),
        (NODES.replace("skin", "NA"), "'NA' may be a class or may mean unlabelled"),
        (NODES.replace("skin", "nerve"), "one class"),
        (NODES + "Total,108.75,-435,\n", "line 32 says 'Total'"),
        (NODES.encode("utf-16-le"), "save it as CSV in UTF-8"),
        ("name;size;kind\n" + "".join(f"c{row};{row + 1},250;{row % 2}\n" for row in range(30)), "set decimal"),
        (NODES[:80].rpartition("\n")[0], "ten folds need at least 10"),
        ("", "it is empty"),
    ],
    ids=range(18),
)
def test_a_faulty_or_ambiguous_table_gets_a_message(tmp_path, nodes, message):
    with pytest.raises(InputError, match=f"^cells.csv: .*{message}"):
        read(tmp_path, nodes)


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (EDGES + "c1,c99\n", "line 5: unknown id 'c99'"),
        ("c99,c1\nc2,c1\n", "line 1: unknown id 'c99'"),
        ("c98,c99\nc2,c1\n", "line 1: unknown id 'c98'"),
        ("a,b\nc98,c99\nc2,c1\n", "line 2: unknown id 'c98'"),
        (EDGES + "c1\n", "line 5 does not hold two ids"),
        ("source,target\n", "it lists no edges"),
    ],
)
def test_a_faulty_edge_list_gets_a_message(tmp_path, edges, message):
    with pytest.raises(InputError, match=f"^links.csv: {message}"):
        read(tmp_path, NODES, edges)


def test_options_settle_what_a_file_cannot(tmp_path):
    rows = "".join(
        f"c{row};{row + 1},250;{['rot', 'grün'][row % 2]};x{row};{['NA', 'EU', '?'][row % 3]}\n" for row in range(30)
    )
    nodes = ("name;size;colour;remark;kind\n" + rows).encode("cp1252")
    data = read(
        tmp_path, nodes, decimal=",", encoding="cp1252", categorical="Colour", ignore=["remark"], unlabelled="?"
    )
    assert data.feature_names.tolist() == ["size", "colour=grün", "colour=rot"]
    assert data.x[:2].tolist() == [[1.25, 0, 1], [2.25, 1, 0]]
    assert data.y[:3].tolist() == [1, 0, -1]


def test_oddities_that_are_handled_are_reported(tmp_path):
    dataset = define(tmp_path, NODES.replace("c4,1.0,-4,skin", "c4,,-4,bone").replace("c1,0.25,-1", "c1,0.0,0"))
    said = " ".join(remarks(dataset, describe(prepare(dataset, tmp_path))))
    assert "bone (1), nerve (10), skin (9)" in said
    assert "one member cannot be both learned and tested: 'bone'" in said
    assert "training mean: 1." in said
    assert "Constant columns: 0. Duplicate rows: 1." in said


def test_runs_follow_a_files_content_and_not_its_place(tmp_path):
    (tmp_path / "moved").mkdir()
    identity = define(tmp_path).identity
    assert define(tmp_path / "moved", title="Other").identity == identity
    assert define(tmp_path, NODES, EDGES + "c3,c4\n").identity != identity
    assert define(tmp_path, ignore="size").identity != identity


def test_a_table_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(10**11)
    with pytest.raises(InputError, match="larger than 250 MB"):
        user_data.define_dataset("huge", {"nodes": "huge.csv", "label": "kind"}, tmp_path)


def test_an_npz_is_read(tmp_path):
    data = read_arrays(tmp_path, edge_index=np.array([[0, 1], [2, 1], [7, 29]]))
    assert data.y.tolist() == [-1, 0, 1] * 10
    assert data.edge_index.tolist() == [[0, 2, 7], [1, 1, 29]]
    assert read_arrays(tmp_path, y=np.array([10, 9, np.nan] * 10)).class_names.tolist() == ["9", "10"]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"y": np.array(["a", None] * 15)}, "cannot read 'y'"),
        ({"y": np.zeros(29)}, "'y' has shape"),
        ({"y": np.arange(30) / 7}, "look like ids or measurements"),
        ({"x": np.zeros(30)}, "x must be"),
        ({"edge_index": np.array([[0, 1, 2], [1, 2, 30]])}, "unknown node 30"),
    ],
)
def test_a_faulty_npz_gets_a_message(tmp_path, arrays, message):
    with pytest.raises(InputError, match=message):
        read_arrays(tmp_path, **arrays)
