"""Earlier downloads, kept so that a conditional request can stand in for a new one."""

import threading
from collections import OrderedDict
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

import httpx

from ontoweld.io.fetch.spool import Spool

_MAX_COPIES = 64  # Each holds a file descriptor, or up to a megabyte of memory.

Key = tuple[str, str | None]
"""The URL and the `Authorization` header sent with it."""


@dataclass(frozen=True)
class Copy:
    conditions: dict[str, str]
    body: Spool


class Copies:
    """The most recently used downloads. A copy is only ever used after its server confirms it."""

    def __init__(self) -> None:
        self._copies: OrderedDict[Key, Copy] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Key) -> Copy | None:
        with self._lock:
            if key in self._copies:
                self._copies.move_to_end(key)
            return self._copies.get(key)

    def put(self, key: Key, headers: httpx.Headers, body: Spool, max_bytes: int) -> None:
        conditions = _conditions(headers)
        with self._lock:
            self._copies.pop(key, None)
            if conditions and body.size <= max_bytes:
                self._copies[key] = Copy(conditions, body)
            while len(self._copies) > _MAX_COPIES or self._size() > max_bytes:
                self._copies.popitem(last=False)

    def _size(self) -> int:
        return sum(copy.body.size for copy in self._copies.values())


def _conditions(headers: httpx.Headers) -> dict[str, str]:
    if "no-store" in headers.get("cache-control", "").lower():
        return {}
    if (etag := headers.get("etag")) and etag.isascii():
        return {"If-None-Match": etag}
    try:
        modified = headers["last-modified"]
        age = parsedate_to_datetime(headers["date"]) - parsedate_to_datetime(modified)
    except (KeyError, ValueError, TypeError):
        return {}
    # Dates count whole seconds: a file that was only just written may change again unnoticed.
    return {"If-Modified-Since": modified} if age.total_seconds() > 1 and modified.isascii() else {}
