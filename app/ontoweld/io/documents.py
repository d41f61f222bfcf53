"""An input's bytes, wherever they came from."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO


@dataclass(frozen=True, slots=True)
class Document:
    """One input, in memory or on disk, possibly compressed."""

    field: str
    """What the user calls it in errors: `source`, `inputAlignment`, ..."""
    content: bytes | Path
    url: str | None = None
    """The http(s) URL it was fetched from, without credentials: the base of relative IRIs."""

    def open(self) -> BinaryIO:
        if isinstance(self.content, Path):
            return self.content.open("rb")
        return io.BytesIO(self.content)
