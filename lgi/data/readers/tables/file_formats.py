"""The formats of users' files, their limits, and the libraries for them that a plain installation lacks."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from lgi.errors import InputError

H5AD, PARQUET, EXCEL, NPZ, PYTHON, TEXT = "h5ad", "parquet", "excel", "npz", "python", "text"
_BY_SUFFIX = {".h5ad": H5AD, ".parquet": PARQUET, ".pq": PARQUET, ".xlsx": EXCEL, ".xlsm": EXCEL, ".npz": NPZ}
_LIBRARIES = {H5AD: "anndata", PARQUET: "pyarrow", EXCEL: "openpyxl"}

LARGEST_TABLE = 250e6  # bytes, unpacked
LARGEST_ARRAYS = 4e9  # bytes, unpacked
MOST_COLUMNS = 50_000


def format_of(path: Path) -> str:
    return (_BY_SUFFIX | {".py": PYTHON}).get(path.suffix.lower(), TEXT)


def check_size(path: Path) -> None:
    """Refuse a file that is past its limit, as far as that shows without reading it."""
    kind = format_of(path)
    if kind == NPZ:
        check_array_bytes(_unpacked_bytes(path, "not an npz file; write it with numpy.savez"))
    elif kind == EXCEL:
        check_table_bytes(_unpacked_bytes(path, "not an Excel workbook; save it as .xlsx, without a password"))
    elif kind == TEXT:
        check_table_bytes(path.stat().st_size)


def check_table_bytes(size: float) -> None:
    if size > LARGEST_TABLE:
        raise InputError(
            f"larger than {LARGEST_TABLE / 1e6:g} MB when unpacked, the limit; Parquet, h5ad or an npz may be larger"
        )


def check_array_bytes(size: float) -> None:
    if size > LARGEST_ARRAYS:
        raise InputError(f"its arrays take more than {LARGEST_ARRAYS / 1e9:g} GB, the limit")


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(f"it has {count:,} columns; the limit is {MOST_COLUMNS:,}")


def _unpacked_bytes(path: Path, complaint: str) -> int:
    try:
        with zipfile.ZipFile(path) as archive:
            return sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile:
        raise InputError(complaint) from None


def missing_library(path: Path) -> str | None:
    """The message to show if the library for this file is not installed."""
    kind = format_of(path)
    if kind not in _LIBRARIES or find_spec(_LIBRARIES[kind]):
        return None
    return f"this format needs lgi's extra `{kind}`; install that with: pip install {_LIBRARIES[kind]}"


@contextmanager
def read_by_library(path: Path) -> Iterator[None]:
    """Turn whatever the format's library raises on a damaged file into one line."""
    if message := missing_library(path):
        raise InputError(message)
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{_LIBRARIES[format_of(path)]} cannot read it ({cause})") from None
