"""Text as Excel saves it is read, and its encoding is named."""

import gzip
import io
import random

import numpy as np
import pytest
from user_files import named_edges, noise, read_entry

from lgi.data.readers.tables.text_files import open_text
from lgi.errors import InputError

TABLE = noise(30).assign(id=[f"Müller{row}" for row in range(30)], kind=["groß", "3 €"] * 15)
WORDS = ["Müller", "µg/l", "°C", "3,50 €", "£5", "±", "m²", "Ærø", "“q”", "ÄÖÜ", "½", "é", "ÉTÉ"]
CELLS = ["0.25", "1", "?", "", "-", '"$1,200"', "(5%)", "<1", ">=2", "+", "aBcD_x"]


@pytest.mark.parametrize(("suffix", "pack"), [("csv", bytes), ("csv.gz", gzip.compress)])
@pytest.mark.parametrize(("encoding", "title"), [("utf-16", "UTF-16"), ("cp1252", "Windows-1252")])
def test_a_table_and_its_edges_are_read_and_the_encoding_is_named(tmp_path, encoding, title, suffix, pack):
    (tmp_path / f"nodes.{suffix}").write_bytes(pack(TABLE.to_csv(index=False, sep="\t").encode(encoding)))
    (tmp_path / "edges.csv").write_text("Müller1,Müller2\n", encoding=encoding)
    data = read_entry(tmp_path, nodes=f"nodes.{suffix}", edges="edges.csv", label="kind")
    assert data.class_names[data.y].tolist() == TABLE["kind"].tolist()
    assert named_edges(data) == {("Müller1", "Müller2")}
    assert f"nodes.{suffix} was read as {title}" in str(data.notes)
    assert f"edges.csv was read as {title}" in str(data.notes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_tables_that_look_unlike_prose_read_back_equal(tmp_path, encoding):
    chance = random.Random(0)
    for _ in range(100):
        cells = chance.choices(chance.sample(CELLS, 2), k=chance.choice([4, 40, 2000]))
        cells[chance.randrange(len(cells))] = chance.choice(WORDS)
        (tmp_path / "t.csv").write_text(text := ",".join(cells), encoding=encoding)
        assert "".join(open_text(tmp_path / "t.csv", None).lines()) == text


def test_a_given_encoding_is_taken_and_may_have_a_byte_order_mark(tmp_path):
    for encoding, mark in [("cp1251", ""), ("utf-8", "\ufeff"), ("utf-16-le", "\ufeff")]:
        table = noise(30).assign(kind=["да", "нет"] * 15)
        (tmp_path / "t.csv").write_text(mark + table.to_csv(index=False), encoding=encoding)
        data = read_entry(tmp_path, nodes="t.csv", label="kind", encoding=encoding)
        assert (data.class_names.tolist(), data.feature_names[0]) == (["да", "нет"], "f0")
    with pytest.raises(InputError, match="unknown encoding 'ansi-1'"):
        read_entry(tmp_path, nodes="t.csv", label="kind", encoding="ansi-1")


@pytest.mark.parametrize(
    "save", [lambda file: np.save(file, np.eye(30)), lambda file: TABLE.to_excel(file), TABLE.to_parquet]
)
def test_a_binary_file_under_another_suffix_is_called_no_text(tmp_path, save):
    save(file := io.BytesIO())
    (tmp_path / "t.csv").write_bytes(file.getvalue())
    with pytest.raises(InputError, match="Other formats go by their suffix"):
        read_entry(tmp_path, nodes="t.csv", label="kind")
