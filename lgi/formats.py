"""Versions of what users store. A reader opens every version up to its own and refuses later ones."""

from pathlib import Path

from lgi.errors import InputError

PREPARED_DATA = 1
RUN_RECORD = 1


def check_version(path: Path, found: int, known: int) -> None:
    if found > known:
        raise InputError(f"{path} has format version {found}, from a newer release; this one reads up to {known}")
