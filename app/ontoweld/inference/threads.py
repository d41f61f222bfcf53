"""One request on two cores: NumPy, PyTorch and the index work while Python's lock is free.

The work sees the caller's context, so checkpoints act. It has ended when the caller goes on.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache, partial
from threading import Lock
from typing import TypeVar

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")

_THREADS = 2  # about half of the work holds Python's lock, so more would only wait
_FEWEST_NAMES = 4000  # with fewer, a step is over before it could take turns with another


@contextmanager
def beside(work: Callable[[], Outcome], *, names: int) -> Iterator[Callable[[], Outcome]]:
    """Work on so many `names` during a block, which asks for the outcome once, when it needs it.

    >>> with beside(lambda: 6, names=1_000_000) as six:
    ...     7 * six()
    42
    """
    if names < _FEWEST_NAMES:
        yield work
        return
    with ThreadPoolExecutor(1) as pool:
        yield _start(pool, work)


def ahead(work: Callable[[Piece], Outcome], pieces: Sequence[Piece]) -> Iterator[Outcome]:
    """The outcome of each piece, in order. The next are worked on while the caller has the last.

    >>> list(ahead(len, ["a", "bb", "ccc", "dddd"]))
    [1, 2, 3, 4]
    """
    if len(pieces) < 2:
        yield from map(work, pieces)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        started = deque[Callable[[], Outcome]]()
        for piece in pieces:
            started.append(_start(pool, partial(work, piece)))
            if len(started) > _THREADS:
                yield started.popleft()()
        while started:
            yield started.popleft()()


def once(work: Callable[[], Outcome]) -> Callable[[], Outcome]:
    """Like `functools.cache`, but a thread that asks meanwhile waits, and does not work as well."""
    lock, remembered = Lock(), cache(work)

    def outcome() -> Outcome:
        with lock:
            return remembered()

    return outcome


def _start(pool: ThreadPoolExecutor, work: Callable[[], Outcome]) -> Callable[[], Outcome]:
    """What gives the outcome: it waits for the pool, or does the work if no thread is to be had."""
    work = once(work)  # a pool that fails to start a thread still gives it to the one it has
    try:
        return pool.submit(copy_context().run, work).result
    except RuntimeError:  # as in a thread of the user's that outlives the main one
        return work
