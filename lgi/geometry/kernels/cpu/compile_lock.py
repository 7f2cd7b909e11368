"""Lets one process compile a kernel while the others on its machine wait, and then read it from the cache.

The process that compiles says so, once.
"""

import gc
import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from lgi.files import short_hash


def compiled_under_lock(dispatcher: Any) -> Any:
    """Make a kernel compile under a file lock, so that a first study does not compile it on every core."""
    load_or_compile, code = dispatcher.compile, dispatcher.py_func.__code__
    name = short_hash([code.co_filename, code.co_name])

    def compile_locked(signature: Any) -> Any:
        path = Path(tempfile.gettempdir(), f"lgi-kernels-{os.getuid()}", f"{name}.lock")
        # numba's own lock comes first, as it does when one kernel calls another, so that threads cannot deadlock.
        with (
            global_compiler_lock,
            FileLock(path, is_singleton=True),
            _without_collection(),
            event.install_listener("numba:compile", _Announcer()),
        ):
            return load_or_compile(signature)

    dispatcher.compile = compile_locked
    return dispatcher


class _Announcer(event.Listener):
    """Hears of compilations, and not of kernels that are read from the cache."""

    def on_start(self, event: event.Event) -> None:
        _announce()

    def on_end(self, event: event.Event) -> None:
        pass


@cache
def _announce() -> None:
    logging.getLogger("lgi").warning("lgi is compiling kernels for this processor. Later runs will reuse them.")


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector, which would spend an eighth of a compilation on searching torch's objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
