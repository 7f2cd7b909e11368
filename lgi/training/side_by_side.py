"""Several runs in one process. They take turns at starting an epoch, so that a GPU has one of each to work on."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import TypeVar

import torch

from lgi.training.checkpoints import StoppedError

T = TypeVar("T")

# A run that pauses after it has started each epoch. It is then sent the number of runs that are in training.
Turns = Generator[None, int | None, T]


def take_turns(runs: Sequence[Turns[T]], device: torch.device) -> list[T]:
    """Train the runs to their ends, and return their results. Torch's generators are left as they were.

    If a run raises StoppedError, the others still get their turns, in which they save their work too.
    """
    results: dict[int, T] = {}
    is_stopped = False
    with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
        own_streams = [_RandomStreams(device).in_use for _ in runs] if len(runs) > 1 else None
        waiting = deque((place, False) for place in range(len(runs)))
        while waiting:
            place, has_begun = waiting.popleft()
            try:
                with own_streams[place]() if own_streams else nullcontext():
                    runs[place].send(len(waiting) + 1 if has_begun else None)
            except StopIteration as end:
                results[place] = end.value
            except StoppedError:
                is_stopped = True
            else:
                waiting.append((place, True))
    if is_stopped:
        raise StoppedError
    return [results[place] for place in range(len(runs))]


class _RandomStreams:
    """One run's states of torch's default generators."""

    def __init__(self, device: torch.device) -> None:
        self._of_host = torch.get_rng_state()
        self._card = None
        if device.type == "cuda":
            index = torch.cuda.current_device() if device.index is None else device.index
            self._card = torch.cuda.default_generators[index]
            self._of_card = self._card.clone_state()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        torch.set_rng_state(self._of_host)
        if self._card is not None:
            # Copying the values would not do: graphs recorded under one state may share its offset on the card.
            outer = self._card.graphsafe_get_state()
            self._card.graphsafe_set_state(self._of_card)
        try:
            yield
        finally:
            self._of_host = torch.get_rng_state()
            if self._card is not None:
                self._card.graphsafe_set_state(outer)
