"""Files that are easy to read wrongly, each with its right result."""

import tracemalloc
import unicodedata

import numpy as np
import pandas as pd
import pytest
from user_files import named_edges, noise, read_entry, read_frame, read_text, warnings_of

from lgi.data.prepared.nodes import NodeData
from lgi.errors import InputError
from lgi.methods.lgi.inference.new_rows import read_new_rows

NUMBERED = noise(30).assign(id=range(30))
COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))


def test_the_index_is_the_id_that_edges_go_by_and_no_feature(tmp_path):
    table = noise(30).set_axis(np.arange(30)[::-1])
    data = read_text(tmp_path, table.to_csv(), "source,target\n0,1\n")
    assert data.feature_names.tolist() == ["f0", "f1", "f2"]
    assert data.edge_index.tolist() == [[29], [28]]
    assert "holds the ids" in str(data.notes)


def test_two_indices_that_differ_are_asked_about_where_edges_depend_on_them(tmp_path):
    text = noise(30).set_axis(np.arange(30)[::-1]).reset_index(names="Unnamed: 0").to_csv()
    with pytest.raises(InputError, match="choose one with id:"):
        read_text(tmp_path, text, "0,1\n")
    assert read_text(tmp_path, text, "0,1\n", id="Unnamed: 0").edge_index.tolist() == [[29], [28]]


def test_an_index_that_repeats_is_left_out(tmp_path):
    data = read_text(tmp_path, pd.concat([noise(20), noise(20, seed=1)]).to_csv())
    assert (data.x.shape, data.ids[-1]) == ((40, 3), "39")


def test_comments_in_a_table_are_skipped(tmp_path):
    lines = noise(30).to_csv(index=False).splitlines(keepends=True)
    text = "".join(["# Columns, in order: f0, f1, f2, kind\n" * 60, *lines[:9], "# second day\n", *lines[9:], "% end"])
    assert read_text(tmp_path, text).content_hash() == read_frame(tmp_path, noise(30)).content_hash()
    assert read_text(tmp_path, "# " + "".join(lines), label="kind", ignore="f0").x.shape == (30, 2)


@pytest.mark.parametrize("label", [1, "class", "Topic_A"])
def test_a_first_row_of_data_is_never_the_header(tmp_path, label):
    text = "".join(f"{row // 10 + 1},{12 + row / 10},{2 + row / 100},Topic_{'AB'[row % 2]}\n" for row in range(30))
    with pytest.raises(InputError, match="add a header"):
        read_text(tmp_path, text, label=label)


def test_numbers_may_name_columns(tmp_path):
    table = noise(30).assign(kind=np.arange(30) % 2)
    assert read_frame(tmp_path, table.set_axis(range(4), axis=1), label=3).x.shape == (30, 3)
    assert read_frame(tmp_path, table.set_axis([900.5, 800, 700, "kind"], axis=1)).x.shape == (30, 3)


def test_a_header_that_was_sorted_among_the_rows_is_refused(tmp_path):
    lines = noise(30).to_csv(index=False).splitlines(keepends=True)
    with pytest.raises(InputError, match="line 1 looks like a row of data"):
        read_text(tmp_path, "".join([*lines[1:9], lines[0], *lines[9:]]))


def test_a_stray_separator_in_an_unlabelled_row_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 32 has 5 cells"):
        read_text(tmp_path, noise(30).to_csv(index=False) + "1,5,2,3,\n")


def test_empty_rows_that_may_shift_the_edges_are_warned_of(tmp_path):
    text = noise(30).to_csv(index=False).replace("\n", "\n,,,\n", 3)
    assert "Empty rows, as on line 2" in warnings_of(read_text(tmp_path, text, "3,4\n"))


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        ("edge,a,b\n0,5,6\n1,6,7\n", "which of 'edge', 'a', 'b' are the two ends is unclear"),
        ("source,target\n1,2\n3,4\n4,5,6\n", "line 4 has 3 cells"),
        ("1,2\n#REF!,3\n", "line 2: unknown id '#REF!'"),
        ("source,target\n1,2\nx,\n", "line 3 does not hold two ids"),
        ("1 2\n2 3 4 5\n", "line 2 has more than two ids"),
        ("\n".join(",".join(map(str, row)) for row in np.eye(30, k=1, dtype=int)), "adjacency matrix"),
        (pd.DataFrame(np.eye(30, k=1)).to_csv(), "adjacency matrix"),
    ],
    ids=range(7),
)
def test_an_edge_list_whose_ends_are_in_doubt_is_refused(tmp_path, edges, message):
    with pytest.raises(InputError, match=message):
        read_frame(tmp_path, NUMBERED, edges)


def test_keys_name_the_ends(tmp_path):
    data = read_frame(tmp_path, NUMBERED, "edge,a,b\n0,5,6\n1,6,7\n", source="b", target="a")
    assert data.edge_index.tolist() == [[6, 7], [5, 6]]


def test_a_wide_edge_list_needs_a_header_if_its_third_column_could_be_ids(tmp_path):
    for edges in ("1 2 0.5\n3 4 2\n", "1 2 1\n3 4 1\n", "source target n\n1 2 7\n3 4 9\n"):
        assert read_frame(tmp_path, NUMBERED, edges).edge_index.tolist() == [[1, 3], [2, 4]]
    with pytest.raises(InputError, match="three columns could all be ids"):
        read_frame(tmp_path, NUMBERED, "1 2 7\n3 4 9\n")


@pytest.mark.parametrize("count", [4, 20, 29])
@pytest.mark.parametrize(
    "save",
    [
        np.savetxt,
        lambda path, edges: np.savetxt(path, edges, fmt="%d", delimiter=",", header="my graph"),
        lambda path, edges: pd.DataFrame(edges).to_csv(path),
        lambda path, edges: pd.DataFrame(edges).to_csv(path, index=False),
        lambda path, edges: pd.DataFrame(edges, ["source", "target"]).to_csv(path, header=False),
    ],
)
def test_an_edge_index_saved_as_two_rows_gives_its_edges(tmp_path, save, count):
    edges = np.random.default_rng(0).integers(len(NUMBERED), size=(2, count))
    save(tmp_path / "rows.txt", edges)
    data = read_frame(tmp_path, NUMBERED, (tmp_path / "rows.txt").read_text())
    assert set(zip(*data.edge_index, strict=True)) == set(zip(*edges, strict=True))


def test_ids_that_start_like_comments_are_ids(tmp_path):
    table = noise(30).assign(id=[f"#tag{row}" for row in range(30)])
    assert named_edges(read_frame(tmp_path, table, "# A comment\n#tag1 #tag2\n")) == {("#tag1", "#tag2")}
    with pytest.raises(InputError, match="unknown id '#tga3'"):
        read_frame(tmp_path, table, "#tag1,#tag2\n#tga3,#tag2\n")


def test_one_value_under_two_spellings_is_one(tmp_path):
    table = noise(40).assign(
        kind=["1", "1.0", "2", "2.00"] * 10,
        shop=[COMPOSED, DECOMPOSED, "3", "3.0"] * 10,
        id=[COMPOSED, "007", "7", *(f"{row}.0" for row in range(100, 137))],
    )
    data = read_frame(tmp_path, table, f"{DECOMPOSED},007\n7.0,1.000e+02\n", categorical="shop")
    assert (data.class_names.tolist(), data.y[:4].tolist()) == (["1", "2"], [0, 0, 1, 1])
    assert data.x[:4, 3:].tolist() == [[0, 1], [0, 1], [1, 0], [1, 0]]
    assert data.edge_index.tolist() == [[0, 2], [1, 3]]


def test_values_that_differ_stay_apart(tmp_path):
    table = noise(40).assign(gene=["AA", "Aa", "aa", "NA", ""] * 8)
    data = read_frame(tmp_path, table, categorical="gene")
    assert data.x[:5, 3:].tolist() == np.eye(5, 4).tolist()
    assert "'NA' is a category" in str(data.notes)
    as_labels = read_frame(tmp_path, table, label="gene", ignore="kind", unlabelled="NA", task="classification")
    assert as_labels.class_names.tolist() == ["AA", "Aa", "aa"]


@pytest.mark.parametrize("suffix", ["csv", "npz"])
def test_minus_one_does_what_the_study_says_and_is_otherwise_asked_about(tmp_path, suffix):
    table = noise(30).assign(kind=np.arange(30) % 3 - 1.0)
    table.to_csv(tmp_path / "nodes.csv", index=False)
    np.savez(tmp_path / "nodes.npz", x=table.to_numpy()[:, :3], kind=table["kind"])

    def read(**entry):
        return read_entry(tmp_path, nodes=f"nodes.{suffix}", label="kind", **entry)

    assert read(unlabelled=[-1]).y[:3].tolist() == [-1, 0, 1]
    assert read(unlabelled=[]).y[:3].tolist() == [0, 1, 2]
    assert warnings_of(read(unlabelled=[])) == warnings_of(read(unlabelled=[-1])) == ""
    with pytest.raises(InputError, match=r"unlabelled: \[\] or unlabelled: \['-1'\]"):
        read()


def test_a_name_with_digits_is_no_number(tmp_path):
    with pytest.raises(InputError, match="'2024_01' is not a number"):
        read_frame(tmp_path, noise(30).assign(batch="2024_01"))


def test_only_a_table_that_would_lose_precision_is_kept_in_float64(tmp_path):
    assert read_frame(tmp_path, noise().assign(year=np.arange(60) + 1990, third=1 / 3)).x.dtype == np.float32
    times = 1_700_000_000 + np.arange(60)
    assert read_frame(tmp_path, noise().assign(time=times)).x[:, 3].tolist() == times.tolist()


def test_a_wide_table_is_read_up_to_the_limit(tmp_path):
    def text(width):
        return (
            ",".join([*(f"ENSG{at:011}" for at in range(width)), "kind\n"]) + f"{'1,' * width}a\n{'2,' * width}b\n" * 5
        )

    assert read_text(tmp_path, text(20_000)).x.shape == (10, 20_000)
    with pytest.raises(InputError, match="50,001 columns; the limit is 50,000"):
        read_text(tmp_path, text(50_000))


def test_one_long_id_is_not_padded_into_every_row(tmp_path):
    ids = ["é" * 10_000, *(f"n{row}" for row in range(4999))]
    tracemalloc.start()
    data = read_frame(tmp_path, noise(5000).assign(id=ids))
    data.save(tmp_path / "data.npz")
    again, peak = NodeData.load(tmp_path / "data.npz"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (again.ids.tolist(), again.content_hash()) == (ids, data.content_hash())
    assert peak < 20e6  # Padded, the ids alone would take 200 MB.


@pytest.mark.parametrize("entry", [{}, {"ignore": ["Unnamed: 0"]}])
def test_an_empty_first_column_is_a_margin_and_no_index(tmp_path, entry):
    noise(30).to_excel(tmp_path / "inset.xlsx", index=False, startrow=1, startcol=1)
    data = read_entry(tmp_path, nodes="inset.xlsx", label="kind", **entry)
    assert data.content_hash() == read_frame(tmp_path, noise(30)).content_hash()


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_space_that_does_not_break_makes_no_other_value(tmp_path, space):
    table = noise(30).assign(town=["Le Mans", "Lyon"] * 15, kind=["type a", "type b", "type c"] * 10)
    clean = read_frame(tmp_path, table, categorical=["town"])
    table.loc[6, ["town", "kind"]] = f"Le{space}Mans", f"type{space}a"
    assert read_frame(tmp_path, table, categorical=["town"]).content_hash() == clean.content_hash()


def test_a_saved_model_keeps_its_indicator_for_each_spelling(tmp_path):
    towns = ["Le Mans", "Le\u00a0Mans"]
    pd.DataFrame({"town": towns, "size": 3}).to_csv(tmp_path / "new.csv", index=False)
    features = ["size", *(f"town={town.lower()}" for town in towns)]
    rows = read_new_rows(tmp_path / "new.csv", features, {"categories": {"town": towns}}, {})
    assert rows.x.tolist() == [[3, 1, 0], [3, 0, 1]]
