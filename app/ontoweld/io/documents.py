"""An input's bytes, wherever they came from."""

import hashlib
import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ontoweld.errors import FetchError


@dataclass(frozen=True, slots=True)
class Document:
    """One input, in memory or on disk, possibly compressed."""

    field: str
    """What the user calls it in errors: `source`, `inputAlignment`, ..."""
    content: bytes | Path
    url: str | None = None
    """The http(s) URL it was fetched from, without credentials: the base of relative IRIs."""
    digest: bytes | None = None
    """Its SHA-256, where that is known without reading it."""

    def sha256(self) -> bytes:
        if self.digest:
            return self.digest
        with self.open() as file:
            return bytes(hashlib.file_digest(file, "sha256").digest())  # type: ignore[call-overload]

    def size(self) -> int:
        with self.open() as file:
            return file.seek(0, io.SEEK_END)

    def open(self) -> BinaryIO:
        if isinstance(self.content, Path):
            try:
                return self.content.open("rb")
            except FileNotFoundError:  # as when a stored vocabulary goes while a job waits
                raise FetchError("the file has been removed; send it again", self.field) from None
        return io.BytesIO(self.content)
