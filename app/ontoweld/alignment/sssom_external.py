"""SSSOM's external mode, where a table's metadata is in a YAML file of its own."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ontoweld.errors import LimitError, ParseError
from ontoweld.io.compression import Member
from ontoweld.io.documents import Document

_TABLE, _METADATA = ".sssom.tsv", (".sssom.yml", ".sssom.yaml")
_ONE_ALIGNMENT = "the zip file must hold one alignment and nothing else, except its .sssom.yml"
_MAX_BYTES = 1 << 22  # many times the largest registry of prefixes


def split(document: Document, members: Iterable[Member]) -> tuple[bytes, dict[str, Any]]:
    """A document's one alignment, and the metadata beside it in its zip or folder, if any."""
    files: dict[bool, bytes] = {}  # by whether it is the metadata
    for member in members:
        if (is_metadata := member.name.endswith(_METADATA)) in files:
            raise ParseError(_ONE_ALIGNMENT, document.field)
        files[is_metadata] = member.read()
    if False not in files:
        raise ParseError(_ONE_ALIGNMENT, document.field)
    return files[False], _load(files.get(True) or _beside(document), document.field)


def metadata_paths(table: Path) -> list[Path]:
    """Where the metadata of the file at `table` may be."""
    stem = table.name.removesuffix(_TABLE)
    return [] if stem == table.name else [table.with_name(stem + ending) for ending in _METADATA]


def _beside(document: Document) -> bytes:
    if isinstance(document.content, Path):
        for file in metadata_paths(document.content):
            # A link could lead out of the folders that a service may read.
            if file.is_file() and not file.is_symlink():
                with file.open("rb") as stream:
                    return stream.read(_MAX_BYTES + 1)
    return b""


def _load(data: bytes, field: str) -> dict[str, Any]:
    if not data:
        return {}
    from ontoweld.io import yamlsafe

    if len(data) > _MAX_BYTES:
        raise LimitError(f"its .sssom.yml is larger than {_MAX_BYTES >> 20} MB", field)
    metadata = yamlsafe.load(data, field, "its .sssom.yml is broken", typed=False) or {}
    if not isinstance(metadata, dict):
        raise ParseError("its .sssom.yml must map the slots' names to values", field)
    return metadata
