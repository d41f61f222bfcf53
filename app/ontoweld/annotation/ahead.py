"""Working on the next pieces of a long list while the caller deals with the last."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

_THREADS = 2  # about half of the work holds Python's lock, so more would only wait


def ahead(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """The outcome of each piece, in order. The work sees the caller's context, so checkpoints act.

    >>> list(ahead(len, ["a", "bb", "ccc", "dddd"]))
    [1, 2, 3, 4]
    """
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        started = deque[Future[Outcome]]()
        for piece in pieces:
            started.append(pool.submit(copy_context().run, work, piece))
            if len(started) > _THREADS:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
