"""Errors that a user can put right, and so get one line and no traceback."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a name, a setting or a file."""


class DamagedFileError(InputError):
    """One of our own files that cannot be read, as after a copy that was cut short."""


class OwnModelError(InputError):
    """A user's model raised an error, whose traceback has been printed."""


class NonFiniteError(ValueError):
    """Points, scales or a temperature that cannot be sampled from. In training this means divergence."""


def unknown(kind: str, name: object, valid: Iterable[str]) -> InputError:
    """The error for a name that is not among `valid`, with the nearest one that is."""
    by_lower_case = {choice.lower(): choice for choice in valid}
    (nearest,) = get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0)
    return InputError(f"unknown {kind} {name!r}; did you mean {by_lower_case[nearest]!r}?")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, such as a file or an experiment, in front of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the process with the message of any InputError."""
    try:
        yield
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(1) from None
