"""A size-bounded cache that computes each value once, however many threads ask for it."""

import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from operator import itemgetter
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from ontoweld.progress import checkpoint

T = TypeVar("T")

POLL_SECONDS = 0.1
"""How often a thread that waits looks whether its own work was cancelled."""


class Cache:
    """Drops the least recently used values once their sizes add up to more than `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self.hits = self.misses = 0
        self._max_bytes = max_bytes
        self._pending: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()
        self.clear()

    @property
    def bytes(self) -> int:
        return int(self._values.currsize)

    def resize(self, max_bytes: int) -> None:
        with self._lock:
            self._max_bytes = max_bytes
            self._make_room(0)

    def clear(self) -> None:
        """Start anew, trusting nothing that an interrupted change may have left."""
        with self._lock:
            self._values = LRUCache[Hashable, tuple[Any, int]](sys.maxsize, itemgetter(1))

    def discard(self, key: Hashable) -> None:
        with self._lock:
            self._values.pop(key, None)

    def get(self, key: Hashable, compute: Callable[[], T], size: Callable[[T], int]) -> T:
        """The value of `key`, from the cache, from a thread that is at it, or from `compute`.

        `cachetools.cached` would make threads take turns on a value that fails or is too large to
        keep. Here they share the large one. After a failure, which may be one caller's
        cancellation, each computes its own.
        """
        mine: Future[T] = Future()
        with self._lock:
            if found := self._values.get(key):
                self.hits += 1
                return cast(T, found[0])
            running: Future[T] = self._pending.setdefault(key, mine)
            self.misses += running is mine
        if running is not mine:
            while wait([running], POLL_SECONDS).not_done:
                checkpoint()
            if running.exception():
                return compute()
            with self._lock:
                self.hits += 1
            return running.result()
        try:
            mine.set_result(value := compute())
            entry = value, size(value)
            with self._lock:
                if entry[1] <= self._max_bytes:
                    self._make_room(entry[1])
                    self._values[key] = entry
            return value
        finally:
            with self._lock:
                del self._pending[key]
            if not mine.done():
                mine.set_exception(LookupError(key))

    def _make_room(self, size: int) -> None:
        while self.bytes + size > self._max_bytes:
            self._values.popitem()
