"""Stages, timing, deadlines and cancellation of one piece of work.

The pipeline only calls `stage` and `checkpoint`. Whoever starts the work (a request handler, a
command) may wrap it in `with Run(...)` to watch or stop it; without one, both do nothing.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Self, TypeVar

from ontoweld.errors import CancelledError, LimitError

T = TypeVar("T")

_CHECK_EVERY = 1024  # items: often enough to stop promptly, and too seldom to cost time
_current: ContextVar["Run | None"] = ContextVar("run", default=None)


class Run:
    """Watches the work done inside its `with` block, in the thread that enters it."""

    def __init__(
        self, *, max_seconds: float | None = None, on_stage: Callable[[str], None] | None = None
    ) -> None:
        self.stage = "waiting"
        self.seconds: dict[str, float] = {}
        self.cancelled = False
        self._max_seconds, self._on_stage = max_seconds, on_stage

    def __enter__(self) -> Self:
        self._started = time.monotonic()
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)

    def cancel(self) -> None:
        """Stop the work at its next checkpoint. Any thread may call this."""
        self.cancelled = True

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError("cancelled")
        if self._max_seconds and time.monotonic() - self._started > self._max_seconds:
            raise LimitError(
                f"the work took more than {self._max_seconds:g} s (ONTOWELD_MAX_SECONDS)"
            )

    def begin(self, name: str) -> None:
        self.check()
        self.stage = name
        if self._on_stage:
            self._on_stage(name)


def checkpoint() -> None:
    """Raise if the current work was cancelled or is out of time."""
    if run := _current.get():
        run.check()


def checked(items: Iterable[T]) -> Iterator[T]:
    """The items, with a `checkpoint` now and then. They are taken some way ahead of their use."""
    remaining = iter(items)
    while batch := list(islice(remaining, _CHECK_EVERY)):
        checkpoint()
        yield from batch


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
