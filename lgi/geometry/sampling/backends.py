"""Which backend draws the neighbours on a device."""

import warnings
from functools import cache
from importlib import import_module
from importlib.util import find_spec

import torch

from lgi.errors import unknown

_PACKAGES = {"tree": "numba", "dense": "torch", "keops": "pykeops", "triton": "triton"}


@cache
def check_backend(backend: str) -> None:
    if backend == "auto":
        return
    if backend not in _PACKAGES:
        raise unknown("backend", backend, ["auto", *_PACKAGES])
    if find_spec(_PACKAGES[backend]) is None:
        raise ImportError(f"the {backend} backend needs a package that is missing: pip install {_PACKAGES[backend]}")


def choose_backend(backend: str, device: torch.device) -> str:
    check_backend(backend)
    if backend != "auto":
        return backend
    # Without Triton, the host's tree beats comparing all pairs on the card, which takes quadratic time.
    return "triton" if triton_supports(device) and _triton_starts() else "tree"


def triton_supports(device: torch.device) -> bool:
    """Whether the device is an NVIDIA card from Ampere on, as Triton requires."""
    return device.type == "cuda" and not torch.version.hip and torch.cuda.get_device_capability(device) >= (8, 0)


def why_no_triton() -> str | None:
    """Why Triton cannot run on this machine, and what to do about it. Its driver compiles a C file when it starts."""
    if find_spec("triton") is None:
        return "Triton is not installed; pip install triton"
    try:
        import_module("triton.runtime").driver.active.get_current_target()
    except Exception as error:  # Triton passes on whatever the compiler, the loader or the file system raised.
        cause = " ".join(str(error).split())[:200]
        return (
            f"Triton cannot start ({cause}). It needs a C compiler on PATH or in CC, Python's headers (Python.h), "
            "and a home or a TRITON_CACHE_DIR that it can write to"
        )
    return None


@cache
def _triton_starts() -> bool:
    if reason := why_no_triton():
        warnings.warn(f"{reason}. Drawing on the CPU, which is slower.", stacklevel=2)
    return reason is None
