"""Bytes that arrive piece by piece: in memory while they are few, then on disk."""

import contextlib
import tempfile
import weakref
from pathlib import Path
from typing import IO

IN_MEMORY = 1 << 20
# A full queue of such spools would take gigabytes, so only so many of those past `_TINY` stay.
_TINY, _MOST_IN_MEMORY = 1 << 16, 96
_in_memory: "weakref.WeakSet[Spool]" = weakref.WeakSet()
_DESCRIPTORS = Path("/proc/self/fd")


class Spool:
    """Its file lasts until `close`, or until nothing refers to the spool any more.

    On Linux the file has no name in any folder, so not even `kill -9` leaves it behind.
    """

    def __init__(self) -> None:
        self.size = 0
        self._chunks: list[bytes] = []
        self._file: IO[bytes] | None = None

    def write(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self._chunks.append(chunk)
        if self.size > _TINY and not self._file and len(_in_memory) < _MOST_IN_MEMORY:
            _in_memory.add(self)
        if self.size > (IN_MEMORY if self in _in_memory else _TINY):
            _in_memory.discard(self)
            file = self._file or self._open()
            file.writelines(self._chunks)
            file.flush()
            self._chunks.clear()

    def content(self) -> bytes | Path:
        if self._file:
            return self._path
        self._chunks = [b"".join(self._chunks)]  # so that the bytes are held once
        return self._chunks[0]

    def close(self) -> None:
        _in_memory.discard(self)
        self._chunks.clear()
        if self._file:
            self._remove()

    def _open(self) -> IO[bytes]:
        if _DESCRIPTORS.is_dir():
            self._file = tempfile.TemporaryFile(prefix="ontoweld-")  # noqa: SIM115
            self._path, name = _DESCRIPTORS / str(self._file.fileno()), None
        else:
            self._file = tempfile.NamedTemporaryFile(prefix="ontoweld-", delete=False)  # noqa: SIM115
            self._path, name = Path(self._file.name), self._file.name
        self._remove = weakref.finalize(self, _remove, self._file, name)
        return self._file


def _remove(file: IO[bytes], name: str | None) -> None:
    with contextlib.suppress(OSError):  # On a full disk, closing tries the failed write again.
        file.close()
    if name:
        Path(name).unlink(missing_ok=True)
