"""What an entry of the benchmark consists of."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

OURS = "lgi"  # Every other method of a feature is a peer or a control.

Work = Callable[[], object]


class Trial(NamedTuple):
    size: int  # in nodes, which may be points or rows
    device: str
    folder: Path  # an empty one


@dataclass(frozen=True)
class Call:
    """A function of this package, as "module:name". Given a `Trial` and the arguments, it prepares the work."""

    function: str
    arguments: dict[str, Any] = field(default_factory=dict)
    only_on: str | None = None  # cpu or cuda
    needs: str | None = None  # a package, without which it is skipped

    @property
    def is_command(self) -> bool:
        return self.function.startswith("commands:")

    def prepare(self, trial: Trial) -> Any:
        return resolve_name(f"{__package__}.{self.function}")(trial, **self.arguments)


@dataclass(frozen=True)
class Feature:
    name: str
    description: str  # completes "It is ..."
    usual: int  # It is timed at this size, and at ten times that.
    calls: dict[str, Call]  # by method
    further: tuple[int, ...] = ()  # sizes
    usual_on_gpu: int | None = None  # if `python -m lgi.benchmark` is to time it

    @property
    def sizes(self) -> list[int]:
        return sorted([self.usual, 10 * self.usual, *self.further])
