"""Matrix Market graphs give exactly their edges."""

import gzip

import numpy as np
import pytest
from scipy import io, sparse
from user_files import noise, read_entry

from lgi.errors import InputError
from lgi.methods.geometry_finder.files import read_edges

BANNER = "%%MatrixMarket matrix coordinate real general\n"
DIRECTED = sparse.random_array((30, 30), density=0.1, rng=0)


def read(folder, name="g.mtx", ids=range(1, 31)):
    noise(30).assign(id=ids).to_csv(folder / "nodes.csv", index=False)
    return read_entry(folder, nodes="nodes.csv", label="kind", edges=name).edge_index


@pytest.mark.parametrize("ids", [range(30), range(1, 31), [f"n{30 - row}" for row in range(30)]])
@pytest.mark.parametrize("matrix", [DIRECTED, DIRECTED + DIRECTED.T, DIRECTED.toarray()], ids=range(3))
def test_a_matrix_that_scipy_wrote_gives_its_edges(tmp_path, matrix, ids):
    io.mmwrite(tmp_path / "g.mtx", matrix)
    np.testing.assert_array_equal(read(tmp_path, ids=ids), np.nonzero(sparse.csr_array(matrix).toarray()))


@pytest.mark.parametrize(("name", "pack"), [("g.MTX", bytes), ("g.txt", bytes), ("g.mtx.gz", gzip.compress)])
def test_the_size_line_and_a_stored_zero_are_no_edges(tmp_path, name, pack):
    text = (
        "\ufeff%MatrixMarket matrix coordinate real symmetric \r\n% café\r\n30 30 3\r\n2 1 .5\r\n\r\n4 3 0\r\n30 5 1 "
    )
    (tmp_path / name).write_bytes(pack(text.encode()))
    assert read(tmp_path, name).T.tolist() == [[0, 1], [1, 0], [4, 29], [29, 4]]
    alone = read_edges(tmp_path / name, None, {})
    assert alone.ids[alone.edge_index.T].tolist() == [["1", "2"], ["2", "1"], ["5", "30"], ["30", "5"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BANNER + "31 31 1\n1 2 1\n", "has 31 nodes, but the table has 30"),
        (BANNER + "30 7 1\n1 2 1\n", "30 by 7"),
        (BANNER + "30 30 2\n1 2 1\n", "Truncated"),
        (BANNER + "30 30 99999999999\n1 2 1\n", "too short"),
        (BANNER + "30 30 1\n0 2 1\n", "Line 3"),
        (BANNER + "30 30 0\n", "no edges"),
        ("1 2\n", "banner"),
    ],
    ids=range(7),
)
def test_a_faulty_matrix_gets_its_cause(tmp_path, text, cause):
    (tmp_path / "g.mtx").write_text(text)
    with pytest.raises(InputError, match=f"^g.mtx: .*Matrix Market.*{cause}"):
        read(tmp_path)


def test_ids_that_number_the_rows_in_another_order_are_asked_about(tmp_path):
    io.mmwrite(tmp_path / "g.mtx", DIRECTED)
    with pytest.raises(InputError, match="may go by either"):
        read(tmp_path, ids=range(30, 0, -1))
    with pytest.raises(InputError, match="is no table of nodes"):
        read_entry(tmp_path, nodes="g.mtx", label="kind")
