"""A run's checkpoint: when it is written, and its file of plain arrays."""

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from lgi.errors import DamagedFileError
from lgi.runs.records import source_fingerprint
from lgi.storage import formats
from lgi.storage.files import atomic


class StoppedError(Exception):
    """The process was asked to end, and has saved its work."""


class Checkpoint:
    def __init__(
        self, path: Path, seconds: float, stop: Event, *, revision: str = "", only_this_code: bool = False
    ) -> None:
        self.path = path
        self.source = source_fingerprint()  # of all the code that has trained this run
        self.revision = revision  # that under which the run began
        self._seconds, self._stop, self._only_this_code = seconds, stop, only_this_code
        self._saved = time.monotonic()

    @cached_property
    def _state(self) -> dict[str, np.ndarray] | None:
        """What an earlier job saved, if anything."""
        if not self.path.exists():
            return None
        try:
            return formats.read_npz(self.path, "its run starts again", formats.CHECKPOINT)
        except DamagedFileError as error:
            print(f"Warning: {error}", flush=True)
            return None

    @property
    def is_of_first_revision(self) -> bool:
        """Whether the method has left its first revision since the save. `Setup.revision` lists only later ones."""
        return (
            "method" in self.revision and self._state is not None and "method" not in str(self._state.get("revision"))
        )

    def resume(self, restore: Callable[[dict[str, np.ndarray]], object]) -> bool:
        """Call `restore` with the saved state, and say if that worked. A state that cannot be used gets a warning."""
        state = self._state
        del self._state
        if state is None:
            return False
        earlier, revision = str(state.pop("source")), str(state.pop("revision", ""))
        if revision != self.revision and self._only_this_code:
            return False
        try:
            restore(state)
        except DamagedFileError as error:
            print(f"Warning: {self.path} was written by other code, and {error}; its run starts again", flush=True)
            return False
        self.source = "+".join(dict.fromkeys([*earlier.split("+"), self.source]))
        self.revision = revision
        print(f"Resuming from {self.path}", flush=True)
        return True

    @property
    def due(self) -> bool:
        return self._stop.is_set() or time.monotonic() - self._saved >= self._seconds

    def save(self, state: dict[str, np.ndarray]) -> None:
        with atomic(self.path) as draft:
            stamp: dict[str, Any] = {
                "format_version": formats.CHECKPOINT,
                "source": self.source,
                "revision": self.revision,
            }
            np.savez(draft, allow_pickle=False, **stamp, **state)
        self._saved = time.monotonic()
        if self._stop.is_set():
            raise StoppedError
