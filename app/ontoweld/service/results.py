"""Stored results: plain documents in a folder that several processes may share."""

import contextlib
import errno
import logging
import os
import re
import secrets
import threading
import time
from pathlib import Path

from starlette.exceptions import HTTPException

from ontoweld.engine.answers import ANSWERS
from ontoweld.io.files import write_atomically
from ontoweld.settings import Settings

log = logging.getLogger("ontoweld.service")

ID = re.compile(r"[0-9a-f]{32}")
SUFFIXES = {name: format.extensions[0] for name, format in ANSWERS.items()}
VOCABULARY = "vocabulary"
_KINDS = "|".join([*SUFFIXES.values(), VOCABULARY])
_OURS = re.compile(rf"({ID.pattern})\.({_KINDS}|job|lock|cancel|\w+\.tmp)")
_ABANDONED_SECONDS = 3600
_SWEEP_SHARE = 0.01
"""The folder is measured again after this share of its bound, as other processes fill it too."""


def new_id() -> str:
    return secrets.token_hex(16)


class Results:
    def __init__(self, settings: Settings) -> None:
        self._folder = Path(os.path.expanduser(settings.results))  # noqa: PTH111 (does not raise)
        self._max_bytes = settings.results_bytes
        self._keep_seconds = settings.results_days * 86400
        self._room = 0
        self._lock = threading.Lock()

    def path(self, id: str, suffix: str) -> Path:
        return self._folder / f"{id}.{suffix}"

    def put(self, id: str, format: str, document: bytes) -> None:
        self.store(id, SUFFIXES[format], document)

    def store(self, id: str, suffix: str, document: bytes) -> None:
        """Write a file that counts towards the folder's bound."""
        if len(document) > self._max_bytes:
            bound = self._max_bytes.human_readable()
            raise HTTPException(507, f"the result is more than {bound} (ONTOWELD_RESULTS_BYTES)")
        self.write(id, suffix, document, durable=True)
        self._room -= len(document)
        if self._room < 0:
            self.sweep(spare=id)

    def find(self, id: str) -> tuple[Path, str] | None:
        for format, suffix in SUFFIXES.items():
            if path := self.unexpired(id, suffix):
                return path, format
        return None

    def unexpired(self, id: str, suffix: str) -> Path | None:
        with contextlib.suppress(OSError):
            path = self.path(id, suffix)
            if ID.fullmatch(id) and time.time() - path.stat().st_mtime < self._keep_seconds:
                return path
        return None

    def write(self, id: str, suffix: str, content: bytes, *, durable: bool = False) -> None:
        """Readers see all of the file or none. A durable one also survives a power cut."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self.path(id, suffix), content, durable=durable)
            if durable:
                self._sync_folder()
        except OSError as error:
            log.error("cannot write to %s: %s", self._folder, error.strerror)
            why = "the disk is full" if error.errno == errno.ENOSPC else error.strerror
            raise HTTPException(507, f"cannot store the result: {why} (ONTOWELD_RESULTS)") from None

    def _sync_folder(self) -> None:
        with contextlib.suppress(OSError):  # Windows and some network file systems cannot.
            descriptor = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def sweep(self, spare: str | None = None) -> None:
        """Remove what has expired, then the oldest until the rest is within the size bound."""
        with self._lock:
            files = sorted(self._files())
            total = sum(size for _, size, _, _ in files)
            busy = {id for _, _, id, suffix in files if suffix == "lock"} | {spare}
            for modified, size, id, suffix in files:
                age = time.time() - modified
                if suffix.endswith("tmp"):
                    remove = age > _ABANDONED_SECONDS
                elif id in busy:
                    remove = age > max(self._keep_seconds, 86400)  # A job that was cut off.
                else:
                    remove = age > self._keep_seconds or total > self._max_bytes
                if remove:
                    total -= size
                    with contextlib.suppress(OSError):
                        self.path(id, suffix).unlink()
            self._room = min(self._max_bytes - total, int(self._max_bytes * _SWEEP_SHARE))

    def _files(self) -> list[tuple[float, int, str, str]]:
        found = []
        with contextlib.suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                if name := _OURS.fullmatch(entry.name):
                    with contextlib.suppress(FileNotFoundError):
                        status = entry.stat()
                        found.append((status.st_mtime, status.st_size, name[1], name[2]))
        return found
