"""The lines of a text file, plain or gzipped, in the encodings that spreadsheets write."""

import gzip
import math
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from lgi.data.readers.tables.file_formats import check_size, check_table_bytes
from lgi.errors import InputError

WINDOWS = "cp1252"
_TITLES = {"utf_8": "UTF-8", "utf_16": "UTF-16", WINDOWS: "Windows-1252"}  # The first that fits is taken.


class TextFile(NamedTuple):
    path: Path
    encoding: str
    notes: list[str]

    def lines(self) -> Iterator[str]:
        opener = gzip.open if _is_gzipped(self.path) else open
        try:
            with opener(self.path, "rt", encoding=self.encoding) as file:
                first = file.readline().removeprefix("\ufeff")
                if "\0" in first:
                    raise _not_text(_TITLES.get(self.encoding, self.encoding))
                yield first
                yield from file
        except LookupError:
            raise InputError(f"unknown encoding {self.encoding!r}; give a name such as cp1251 or utf-16-le") from None
        except UnicodeError:
            raise _not_text(self.encoding) from None


def open_text(path: Path, encoding: str | None) -> TextFile:
    """Open a text file. Without `encoding`, it is found, and a note names it unless it is UTF-8."""
    check_size(path)
    content = _unpacked(path) if _is_gzipped(path) else path.read_bytes()
    if encoding:
        return TextFile(path, encoding, [])
    # The library's scores are made for prose. By them it refuses some tables, and reads some UTF-8 as Windows-1252.
    matches = from_bytes(content, threshold=math.inf, cp_isolation=list(_TITLES), preemptive_behaviour=False)
    if not matches:
        raise _not_text("UTF-8, UTF-16 or Windows-1252")
    found = min((match.encoding for match in matches), key=list(_TITLES).index)
    advice = ". If its letters look wrong, give its encoding." if found == WINDOWS else "."
    return TextFile(path, found, [] if found == "utf_8" else [f"{path.name} was read as {_TITLES[found]}{advice}"])


def _not_text(encoding: str) -> InputError:
    return InputError(
        f"it is not {encoding} text; save it as CSV in UTF-8, or set encoding: (as in cp1251 or utf-16-le). "
        "Other formats go by their suffix: .gz, .xlsx, .parquet, .h5ad and .npz"
    )


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _unpacked(path: Path) -> bytearray:
    content = bytearray()
    try:
        with gzip.open(path) as file:
            while block := file.read(2**22):
                content += block
                check_table_bytes(len(content))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"it is not a whole gzip file ({error})") from None
    return content
