"""A size-bounded cache that computes each value once, however many threads ask for it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from ontoweld.progress import checkpoint

T = TypeVar("T")

POLL_SECONDS = 0.1


class Cache:
    """Drops the least recently used values once their sizes add up to more than `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.hits = self.misses = self.bytes = 0
        self._values: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._pending: dict[Hashable, _Computation] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T], size: Callable[[T], int]) -> T:
        """The value of `key`, from the cache, from a thread that is at it, or from `compute`.

        A failure is not shared, since it may be one caller's cancellation. Those who waited for it
        each compute their own, as queueing again behind a stream of failures would starve them.
        """
        with self._lock:
            if key in self._values:
                self.hits += 1
                self._values.move_to_end(key)
                return cast(T, self._values[key][0])
            mine = _Computation()
            running = self._pending.setdefault(key, mine)
            self.misses += running is mine
        if running is not mine:
            while not running.done.wait(POLL_SECONDS):
                checkpoint()
            if not running.result:
                return compute()
            with self._lock:
                self.hits += 1
            return cast(T, running.result[0])
        try:
            value = compute()
            mine.result = (value,)
            self._keep(key, value, size(value))
            return value
        finally:
            with self._lock:
                del self._pending[key]
            mine.done.set()

    def _keep(self, key: Hashable, value: object, size: int) -> None:
        if size > self.max_bytes:
            return
        with self._lock:
            self._values[key] = (value, size)
            self.bytes += size
            while self.bytes > self.max_bytes:
                self.bytes -= self._values.popitem(last=False)[1][1]


class _Computation:
    def __init__(self) -> None:
        self.done = threading.Event()
        self.result: tuple[object, ...] = ()
