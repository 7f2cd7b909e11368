"""The format versions of stored files. A reader opens every version up to its own, and refuses later ones."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from lgi.errors import DamagedFileError, InputError

CHECKPOINT = 2
MODEL = 3
PACK = 1
PREPARED_DATA = 1
RUN_RECORD = 1
REUSED_RECORD = 2  # a record with thinned curves, which a reader of version 1 must not take for a whole one


def check_version(path: Path, found: int, known: int) -> None:
    if found > known:
        raise InputError(f"{path} has format version {found}, from a newer release; this one reads up to {known}")


def read_npz(path: Path, remedy: str, version: int | None = None, skip: tuple[str, ...] = ()) -> dict[str, np.ndarray]:
    """Read one of lgi's npz files, without the arrays whose names start with one of `skip`.

    If `version` is given, the file must have that version or an earlier one.
    """
    try:
        with path.open("rb") as file:
            stored = np.load(file)
            arrays = {name: stored[name] for name in stored if not name.startswith(skip)}
        found = 0 if version is None else int(arrays.pop("format_version"))
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, NotImplementedError) as error:
        raise DamagedFileError(f"{path} is damaged ({error}); {remedy}") from None
    check_version(path, found, version or 0)
    return arrays
