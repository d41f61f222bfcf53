"""A document's files, decompressed in bounded chunks. Compression is recognised from content."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import IO, Any

from ontoweld import progress
from ontoweld.errors import LimitError, ParseError
from ontoweld.io.documents import Document
from ontoweld.settings import Settings

CHUNK_BYTES = 1 << 18
MAX_MEMBERS = 10_000
MAX_LAYERS = 3
# N-Triples under xz, the wordiest syntax in the tightest format, shrinks less than a hundredfold.
MAX_RATIO = 500
_RATIO_APPLIES_FROM = 32 << 20

_CODECS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d" % level: bz2.open for level in range(1, 10)},
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLE = b"\xd0\xcf\x11\xe0"
_WORKBOOK = "xl/workbook.xml"
_OTHER_OFFICE_FILES = ("content.xml", "xl/workbook.bin", "word/document.xml")
_SAVE_AS = "save it as .xlsx or CSV"
# zipfile reports encryption and unknown methods as RuntimeError, and bad offsets as ValueError.
_DAMAGE = (OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError, ValueError)


@dataclass
class _Allowance:
    """The expanded bytes of one document, over all its files."""

    field: str
    stored: int
    limit: int
    setting: str = " (ONTOWELD_MAX_EXPANDED_BYTES)"
    used: int = 0

    def spend(self, size: int) -> None:
        self.used += size
        if self.used > self.limit:
            raise self._refusal(f"holds more than {self.limit:,} bytes once expanded")
        self.check_ratio(self.used, self.stored)

    def check_ratio(self, expanded: int, stored: int) -> None:
        if expanded > max(_RATIO_APPLIES_FROM, MAX_RATIO * stored):
            raise self._refusal(
                f"expands more than {MAX_RATIO}-fold, like a compression bomb; uncompressed, "
                f"it may hold up to {self.limit:,} bytes"
            )

    def _refusal(self, cause: str) -> LimitError:
        return LimitError(f"the file {cause}{self.setting}", self.field)


class Member:
    """One uncompressed file. It can be read any number of times."""

    def __init__(self, name: str, opener: Callable[[], IO[bytes]], allowance: _Allowance) -> None:
        self.name = name
        """Its path inside a zip; otherwise empty."""
        self.field = allowance.field
        self.size = 0
        """How many of its bytes have been read so far."""
        self._open, self._allowance = opener, allowance

    @cached_property
    def head(self) -> bytes:
        """The first chunk."""
        return next(self.chunks(), b"")

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def chunks(self) -> Iterator[bytes]:
        """The content in pieces, with a `progress.checkpoint` before each."""
        position = 0
        for chunk, consumed in self._decompress():
            progress.checkpoint()
            position += len(chunk)
            if position > self.size:
                self._allowance.spend(position - self.size)
                if watcher := progress.watcher():
                    watcher.text_read(position - self.size)
                self.size = position
            self._allowance.check_ratio(position, consumed)
            yield chunk

    def _decompress(self) -> Iterator[tuple[bytes, int]]:
        """Chunks, each with the number of stored bytes read so far."""
        with ExitStack() as stack:
            try:
                raw = stream = stack.enter_context(self._open())
                for _ in range(MAX_LAYERS + 1):
                    magic = stream.read(6)
                    stream.seek(0)
                    codec = next((c for key, c in _CODECS.items() if magic.startswith(key)), None)
                    if codec is None:
                        while chunk := stream.read(CHUNK_BYTES):
                            yield chunk, raw.tell()
                        return
                    stream = stack.enter_context(codec(stream))
            except EOFError:
                raise ParseError("the compressed file is truncated", self.field) from None
            except _DAMAGE as error:
                raise ParseError(f"the file cannot be unpacked: {error}", self.field) from None
        raise LimitError(f"the file is compressed more than {MAX_LAYERS} times over", self.field)


def is_compressed(head: bytes) -> bool:
    return head.startswith((*_CODECS, *_ZIP))


def is_zip(head: bytes) -> bool:
    return head.startswith(_ZIP)


def expand(document: Document, settings: Settings) -> Iterator[Member]:
    """The files in a document: itself, or the members of a zip in the order of their names.

    Each may be plain, gzip, bzip2 or xz. There is at least one. Keep the iterator alive while
    reading a member of a zip, as a `for` loop does. Folders and hidden files are left out.
    An `.xlsx` workbook is a zip too, but stays one file.
    """
    stored = document.size()
    allowance = _Allowance(document.field, stored, settings.max_expanded_bytes)
    with document.open() as stream:
        magic = stream.read(4)
        if magic == _OLE:
            cause = f"this is an .xls file, or a workbook with a password; {_SAVE_AS}"
            raise ParseError(cause, document.field)
        members = _members(stream, allowance) if is_zip(magic) else []
        if members and not _is_workbook(members):
            yield from members
            return
        if stored > allowance.limit:
            allowance.spend(stored)
        yield Member("", document.open, allowance)


def workbook_parts(data: bytes, field: str, max_bytes: int) -> list[Member]:
    """The XML files in an `.xlsx` workbook, which may hold `max_bytes` once expanded."""
    members = _members(io.BytesIO(data), _Allowance(field, len(data), max_bytes, setting=""))
    if not _is_workbook(members):
        raise ParseError("a zip file within a compressed file is not read", field)
    by_name = {member.name: member for member in members}
    return [member for name, member in by_name.items() if name.endswith((".xml", ".rels"))]


def _is_workbook(members: list[Member]) -> bool:
    return any(member.name == _WORKBOOK for member in members)


def _members(stream: IO[bytes], allowance: _Allowance) -> list[Member]:
    try:
        archive = zipfile.ZipFile(stream)
    except _DAMAGE:
        raise ParseError("the zip file is truncated or damaged", allowance.field) from None
    entries = _entries(archive, allowance)
    return [Member(entry.filename, partial(archive.open, entry), allowance) for entry in entries]


def _entries(archive: zipfile.ZipFile, allowance: _Allowance) -> list[zipfile.ZipInfo]:
    field = allowance.field
    entries = [
        entry
        for entry in archive.infolist()
        if not entry.filename.endswith("/") and not _hidden(entry.filename)
    ]
    if not entries:
        raise ParseError("the zip file is empty", field)
    if len(entries) > MAX_MEMBERS:
        raise LimitError(f"the zip file holds more than {MAX_MEMBERS:,} files", field)
    if any(entry.flag_bits & 1 for entry in entries):
        raise ParseError("the zip file is protected by a password", field)
    if any(entry.filename in _OTHER_OFFICE_FILES for entry in entries):
        raise ParseError(f"this kind of spreadsheet or office file is not read; {_SAVE_AS}", field)
    declared = sum(entry.file_size for entry in entries)
    replace(allowance).spend(declared)
    return sorted(entries, key=lambda entry: entry.filename)


def _hidden(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return any(part == "__MACOSX" or (part.startswith(".") and part != "..") for part in parts)
