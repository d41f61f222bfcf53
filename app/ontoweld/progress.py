"""Stages, timing, deadlines, memory and cancellation of one piece of work.

The pipeline only calls `stage` and `checkpoint`. Whoever starts the work (a request handler, a
command) may wrap it in `with Run(...)` to watch or stop it; without one, both do nothing.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Protocol, Self, TypeVar

from ontoweld.errors import CancelledError, LimitError

T = TypeVar("T")

_CHECK_EVERY = 1024  # items: often enough to stop promptly, and too seldom to cost time
_current: ContextVar["Run | None"] = ContextVar("run", default=None)
_watcher: ContextVar["Watcher | None"] = ContextVar("watcher", default=None)


class Memory(Protocol):
    """What gives a piece of work its memory."""

    @property
    def most(self) -> int:
        """The bytes that the work can have at best."""

    def need(self, size: int, *, final: bool = False) -> None:
        """Raise unless the work may go on with `size` bytes in all. `final` if it is to be all."""


class Growing(Protocol):
    """A graph that is being read."""

    @property
    def nodes(self) -> int: ...

    @property
    def statements(self) -> int: ...

    def least_entities(self) -> int: ...


class Watcher(Protocol):
    """Follows the reading of an input, and may raise to end it."""

    def file_begins(self, *, streamed: bool) -> None:
        """One file of the input is about to be parsed, piece by piece or else as a whole."""

    def text_read(self, size: int) -> None:
        """So many more bytes were read, counted after decompression."""

    def graph_grew(self, graph: Growing) -> None: ...

    def pairs_follow(self, count: int) -> None:
        """So many pairs are about to be spelt out, from a statement about a set."""


class Run:
    """Watches the work done inside its `with` block, in the thread that enters it."""

    def __init__(
        self,
        *,
        max_seconds: float | None = None,
        on_stage: Callable[[str], None] | None = None,
        on_share: Callable[[str, float], None] | None = None,
    ) -> None:
        """`on_share` is told a long stage's name, and the share of it that is done."""
        self.on_share = on_share
        self.stage = "waiting"
        self.seconds: dict[str, float] = {}
        self.cancelled = False
        self.memory: Memory | None = None
        self._stop: type[Exception] | None = None
        self._max_seconds, self._on_stage = max_seconds, on_stage

    def __enter__(self) -> Self:
        self._started, self._stop = time.monotonic(), None
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def cancel(self) -> None:
        """Stop the work at its next checkpoint. Any thread may call this."""
        self.cancelled = True

    def stop(self, error: type[Exception]) -> None:
        """Like `cancel`, but with this error, and only until the block is entered again."""
        self._stop = error

    def check_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError("cancelled")

    def check(self) -> None:
        self.check_cancelled()
        if self._stop:
            raise self._stop
        if self._max_seconds and time.monotonic() - self._started > self._max_seconds:
            raise LimitError(
                f"the work took more than {self._max_seconds:g} s (ONTOWELD_MAX_SECONDS)"
            )

    def wait(self) -> None:
        """Announce that the work waits for its turn."""
        self.stage = "waiting"
        if self._on_stage:
            self._on_stage(self.stage)

    def begin(self, name: str) -> None:
        self.check()
        self.stage = name
        if self._on_stage:
            self._on_stage(name)


def checkpoint() -> None:
    """Raise if the current work was cancelled or is out of time."""
    if run := _current.get():
        run.check()


def advance(share: float) -> None:
    """Say how much of the current stage is done, from 0 to 1. This is a `checkpoint` too."""
    if run := _current.get():
        run.check()
        if run.on_share:
            run.on_share(run.stage, share)


def checked(items: Iterable[T]) -> Iterator[T]:
    """The items, with a `checkpoint` now and then. They are taken some way ahead of their use."""
    remaining = iter(items)
    while batch := list(islice(remaining, _CHECK_EVERY)):
        checkpoint()
        yield from batch


def memory() -> Memory | None:
    """Where the current work gets its memory, if anybody keeps count."""
    return run.memory if (run := _current.get()) else None


def watcher() -> Watcher | None:
    """Whom readers tell how far they have come."""
    return _watcher.get()


@contextmanager
def watching(reading: Watcher) -> Iterator[None]:
    token = _watcher.set(reading)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Announce and time a stage. Stages do not nest; a repeated one adds up."""
    run = _current.get()
    if run is None:
        yield
        return
    run.begin(name)
    started = time.perf_counter()
    try:
        yield
    finally:
        run.seconds[name] = run.seconds.get(name, 0.0) + time.perf_counter() - started
