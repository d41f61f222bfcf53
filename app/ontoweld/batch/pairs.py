"""The list of pairs that a batch works through."""

import logging
import re
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

from ontoweld.errors import ParseError
from ontoweld.io import tables
from ontoweld.io.documents import Document

_COLUMNS = {"source": "source", "target": "target", "name": "name", "inputalignment": "known"}
_URL = re.compile(r"file:|[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_NAME = re.compile(r"\w[\w .+-]{0,150}")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    """A row of the list: two ontologies to match."""

    name: str
    """The stem of its result's file."""
    source: str
    target: str
    input_alignment: str | None = None

    @property
    def locations(self) -> dict[str, str]:
        fields = {"source": self.source, "target": self.target}
        return fields | ({"inputAlignment": self.input_alignment} if self.input_alignment else {})


def read_pairs(document: Document, folder: Path) -> list[Entry]:
    """A table of source, target and perhaps name and inputAlignment. Paths start from `folder`."""
    field = document.field
    with document.open() as file:
        table = tables.read(file.read(), field, _is_header, _log.warning)
    uncommented = [row for row in table.rows if not row.cells[0].startswith("#")]
    rows = replace(table, rows=uncommented).body(field)
    if all(len(row.cells) == 1 and len(row.cells[0].split()) == 2 for row in rows):
        rows = [tables.Row(line, cells[0].split()) for line, cells in rows]
    header = table.header or (rows.pop(0) if rows and _is_header(rows[0].cells) else None)
    columns = _columns(header.cells) if header else list(_COLUMNS.values())

    entries: dict[str, Entry] = {}
    for line, cells in rows:
        values = dict(zip(columns, cells, strict=False))
        if not (values.get("source") and values.get("target")) or len(cells) > len(columns):
            cause = "expected a source and a target, and at most a name and an inputAlignment"
            raise ParseError(cause, field, line)
        source, target, known = values["source"], values["target"], values.get("known", "")
        name = normalize("NFC", values.get("name", "")) or _default_name(source, target, known)
        if not _NAME.fullmatch(name):
            cause = f"the name {name!r:.60} may hold only letters, digits, spaces and . + - _"
            raise ParseError(cause, field, line)
        entry = Entry(
            name,
            _locate(source, folder),
            _locate(target, folder),
            _locate(known, folder) if known else None,
        )
        # Some file systems ignore case.
        if entries.setdefault(name.lower(), entry) != entry:
            raise ParseError(f"another pair is also named {name}", field, line)
    if not entries:
        raise ParseError("the list has no pairs", field)
    return list(entries.values())


def _columns(headings: list[str]) -> list[str]:
    return [_COLUMNS.get(tables.key(heading), "") for heading in headings]


def _is_header(cells: list[str]) -> bool:
    return {"source", "target"} <= set(_columns(cells))


def _locate(location: str, folder: Path) -> str:
    if _URL.match(location) or location.startswith("~"):
        return location
    return str(folder / location)


def _default_name(source: str, target: str, known: str) -> str:
    """The digest tells apart files that have the same name in different folders."""
    digest = sha256("\n".join([source, target, known]).encode()).hexdigest()[:8]
    return f"{_stem(source)}--{_stem(target)}-{digest}"


def _stem(location: str) -> str:
    last = re.split(r"[/\\@]", location.partition("?")[0].rstrip("/"))[-1]
    return re.sub(r"[^\w-]+", "_", last.partition(".")[0])[:40].lstrip("-") or "ontology"
