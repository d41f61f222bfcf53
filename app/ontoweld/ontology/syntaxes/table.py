"""A vocabulary kept as a spreadsheet: a row for each term."""

import re

from ontoweld import progress
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import compression, tables
from ontoweld.io.compression import Member
from ontoweld.io.tables import Row, Table
from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import RdfGraph, listing
from ontoweld.ontology.identifiers import OWL, expand, obo_prefixes
from ontoweld.ontology.syntaxes.detect import SUPPORTED, NotAnOntologyError
from ontoweld.ontology.syntaxes.table_columns import (
    ID,
    LABEL_KEY,
    LINKS,
    Column,
    is_header,
    recognise,
)
from ontoweld.ontology.syntaxes.table_links import Cell, Index, add_links
from ontoweld.ontology.syntaxes.text import encoding

MAX_ID_COLUMNS = 20  # each is indexed, and compared with each other one
_CHECK_EVERY = 8192  # rows: often enough to refuse promptly, and too seldom to cost time
_SINGLE = (vocabulary.LABEL, vocabulary.DEFINITION, vocabulary.DEPRECATED)
_FLAGS = {
    **dict.fromkeys(("true", "1", "yes", "y", "x", "obsolete", "deprecated"), "true"),
    **dict.fromkeys(("false", "0", "no", "n", "-", "active"), "false"),
}

Term = tuple[int, Row]
"""A term's node, and one of its rows."""


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    header, rows = _header_and_body(member, graph)
    columns = _without_labels_of_links(recognise(header.cells))
    used = {column.position for column in columns}
    if unread := [heading for n, heading in enumerate(header.cells) if heading and n not in used]:
        graph.warn(f"columns that were not read: {listing(unread)}")
    identity, *codes = _id_columns(columns, header, rows, graph.field)
    terms, known = _declare_terms(rows, identity.position, graph)

    for column in columns:
        if column.predicate not in (ID, *LINKS):
            _add_texts(graph, column, _cells(terms, column, graph))
    if links := [column for column in columns if column.predicate in LINKS]:
        nodes, labels, _ = graph.texts(vocabulary.LABEL)
        indexes = [
            Index(header.cells[identity.position], identity.key, known),
            *(
                Index.of(header.cells[at], key, ((node, row.cell(at)) for node, row in terms))
                for _, _, key, _, at in codes
            ),
            Index.of("label", LABEL_KEY, zip(nodes, map(str.casefold, labels), strict=True)),
        ]
        for column in links:
            cells = _cells(terms, column, graph)
            add_links(graph, column, header.cells[column.position], cells, indexes)
    return graph


def _header_and_body(member: Member, graph: RdfGraph) -> tuple[Row, list[Row]]:
    field = member.field
    if compression.is_zip(member.head):
        cause = "no sheet of the workbook has the columns id and label"
    else:
        head = member.head.decode(encoding(member.head), "replace")
        start = next((line for line in head.splitlines() if line.strip(" \t,;")), "")[:60]
        cause = f"the syntax is not recognised (the file begins {start!r}); expected {SUPPORTED}"
        if not tables.has_header(head, is_header):
            raise NotAnOntologyError(cause, field)
    table = _table(member, graph)
    if table.header is None:
        raise NotAnOntologyError(cause, field)
    return table.header, table.body(field)


def _table(member: Member, graph: RdfGraph) -> Table:
    data = bytearray()
    for chunk in member.chunks():
        data += chunk
        if len(data) > tables.MAX_BYTES:
            raise LimitError(f"a term table may hold {tables.MAX_BYTES >> 20} MB", graph.field)
    return tables.read(bytes(data), graph.field, is_header, graph.warn)


def _without_labels_of_links(columns: list[Column]) -> list[Column]:
    """Beside "Parent id", "Parent name" says the same, but less surely."""
    by_id = {c.predicate for c in columns if c.predicate in LINKS and c.key != LABEL_KEY}
    return [c for c in columns if c.predicate not in by_id or c.key != LABEL_KEY]


def _id_columns(columns: list[Column], header: Row, rows: list[Row], field: str) -> list[Column]:
    """The column that names the terms, and then those with other codes for them."""
    found = sorted((c for c in columns if c.predicate == ID), key=lambda column: column.rank)
    first, *others = found
    if len(found) > MAX_ID_COLUMNS:
        raise LimitError(f"there are more than {MAX_ID_COLUMNS} columns of ids", field, header.line)
    for other in (column.position for column in others if column.rank == first.rank):
        if any(row.cell(other) not in ("", row.cell(first.position)) for row in rows):
            cause = (
                f"either of the columns {header.cells[first.position]!r:.60} and "
                f"{header.cells[other]!r:.60} may hold the terms' ids; rename one"
            )
            raise ParseError(cause, field, header.line)
    tables.check_identifiers(rows, first.position, field)
    return found


def _declare_terms(
    rows: list[Row], identity: int, graph: RdfGraph
) -> tuple[list[Term], dict[str, int | None]]:
    """The rows that describe a term, and each id's node."""
    terms: list[Term] = []
    known: dict[str, int | None] = {}
    for number, row in enumerate(rows):
        if number % _CHECK_EVERY == 0:
            graph.check_size()
        name = row.cell(identity)
        if not name:
            graph.warn_of_gap(f"line {row.line} has no id and was skipped")
        elif len(row.cells) == 1:  # a note or a total, unless another row refers to it
            known[name] = graph.ids[expand(name, {})]
            graph.warn_of_gap(f"line {row.line} holds only {name[:100]!r}, and no label")
        elif identity == 0 and name[0] == "#" and tables.is_comment(row):
            graph.warn(f"line {row.line} begins with # and was skipped")
        else:
            known[name] = node = graph.ids[expand(name, {})]
            graph.declare(node, OWL + "Class")
            terms.append((node, row))
    graph.check_size()
    graph.prefixes = obo_prefixes((name for name in known if " " not in name), {})
    return terms, known


def _cells(terms: list[Term], column: Column, graph: RdfGraph) -> list[Cell]:
    """A column's cells that hold something."""
    progress.checkpoint()
    at = column.position
    cells = [(node, row.line, text) for node, row in terms if (text := row.cell(at))]
    if errors := [cell for cell in cells if cell[2] in tables.ERROR_VALUES]:
        for _, line, text in errors:
            graph.warn(f"line {line} holds the spreadsheet error {text}, which was left out")
        return [cell for cell in cells if cell[2] not in tables.ERROR_VALUES]
    return cells


def _add_texts(graph: RdfGraph, column: Column, cells: list[Cell]) -> None:
    predicate = column.predicate
    separator = re.compile("[|\n]" if any("|" in cell for _, _, cell in cells) else "[;\n]")
    for node, line, cell in cells:
        if predicate == vocabulary.DEPRECATED:
            if cell.lower() not in _FLAGS:
                cause = f"write true or false for whether a term is obsolete, not {cell[:100]!r}"
                raise ParseError(cause, graph.field, line)
            cell = _FLAGS[cell.lower()]
        for text in [cell] if predicate in _SINGLE else separator.split(cell):
            graph.add_text(node, predicate, text, column.language)
