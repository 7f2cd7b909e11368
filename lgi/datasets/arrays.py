"""The file of a prepared dataset: plain arrays in an npz, with no pickles."""

import hashlib
from pathlib import Path

import numpy as np

from lgi import formats
from lgi.files import atomic

_COMPRESSED_UP_TO = 2**27  # bytes; larger data would take minutes to pack and gain little


def save_arrays(path: Path, arrays: dict[str, np.ndarray], *, compress: bool = True) -> None:
    small = compress and sum(array.nbytes for array in arrays.values()) <= _COMPRESSED_UP_TO
    with atomic(path) as draft:
        save = np.savez_compressed if small else np.savez
        save(draft, allow_pickle=False, format_version=formats.PREPARED_DATA, **arrays)


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    return formats.read_npz(path, "delete it and it is prepared again", formats.PREPARED_DATA)


def hash_arrays(arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name, array in arrays.items():
        if name != "notes":
            digest.update(f"{name} {array.dtype} {array.shape}".encode())
            digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()[:12]


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """`arange(start, start + count)` for each pair, joined."""
    return np.repeat(starts - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
