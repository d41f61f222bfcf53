"""A vocabulary kept as a spreadsheet: a row for each term."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ontoweld import progress
from ontoweld.errors import LimitError, ParseError
from ontoweld.io import tables
from ontoweld.io.compression import Member
from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import RdfGraph, listing
from ontoweld.ontology.identifiers import OWL, SKOS, expand, local_name, obo_prefixes, words
from ontoweld.ontology.syntaxes.detect import SUPPORTED, NotAnOntologyError
from ontoweld.ontology.syntaxes.text import encoding

MAX_TABLE_BYTES = 256 << 20
_TITLE_ROWS = 30  # how far down the header is looked for
_ID, _ALTERNATIVE = "id", SKOS + "altLabel"
_HEADINGS = {
    _ID: "iri, uri, id, curie, identifier, term id, class id, concept id, ontology id, term iri, "
    "class iri, concept uri, code, term code, concept code",
    vocabulary.LABEL: "label, preferred label, pref label, preferred name, preferred term, "
    "term label, term name, class label, concept name, name, term, title",
    _ALTERNATIVE: "synonym, exact synonym, alt label, alternative label, alternative term, "
    "alternative name, alias, aliase",
    **{iri: f"{scope.lower()} synonym" for scope, iri in vocabulary.SYNONYMS.items()},
    vocabulary.ABBREVIATION: "abbreviation, acronym",
    vocabulary.DEFINITION: "definition, description",
    vocabulary.SUBCLASS: "parent, parent id, parent iri, parent code, parent term, parent class, "
    "is a, subclass of, sub class of, superclass, superclasse, broader, broader term",
    vocabulary.PART_OF: "part of",
    vocabulary.DEPRECATED: "deprecated, obsolete, is obsolete",
    vocabulary.REPLACED_BY: "replaced by",
}
_MEANINGS = {
    name.replace(" ", ""): (predicate, rank)
    for predicate, names in _HEADINGS.items()
    for rank, name in enumerate(names.split(", "))
}
_LINKS = (vocabulary.SUBCLASS, vocabulary.PART_OF, vocabulary.REPLACED_BY)
_SINGLE = (vocabulary.LABEL, vocabulary.DEFINITION, vocabulary.DEPRECATED)
_LANGUAGE = re.compile(r"(.+?)\s*[@(\[_ ]\s*([A-Za-z]{2}(?:-\w+)?)[)\]]?")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_FLAGS = {
    **dict.fromkeys(("true", "1", "yes", "y", "x", "obsolete", "deprecated"), "true"),
    **dict.fromkeys(("false", "0", "no", "n", "-", "active"), "false"),
}


class _Column(NamedTuple):
    predicate: str
    rank: int
    language: str | None
    position: int


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    header, rows = _body(member)
    columns = _columns(header.cells)
    identity = min(column for column in columns if column.predicate == _ID).position
    if unread := [h for n, h in enumerate(header.cells) if h and n not in {c[3] for c in columns}]:
        graph.warn(f"columns that were not read: {listing(unread)}")
    terms: list[tuple[int, tables.Row]] = []
    known: dict[str, int] = {}
    for row in rows:
        if len(row.cells) > len(header.cells):
            cause = "this row has more cells than the header; quote any that holds the separator"
            raise ParseError(cause, graph.field, row.line)
        name = row.cells[identity] if identity < len(row.cells) else ""
        if _ROUNDED.fullmatch(name):
            cause = f"a spreadsheet has rounded the id {name}; format that column as text"
            raise ParseError(cause, graph.field, row.line)
        if not name:
            graph.warn(f"line {row.line} has no id and was skipped")
        elif len(row.cells) == 1:  # a note or a total, unless another row refers to it
            known[name] = graph.ids[expand(name, {})]
            graph.warn(f"line {row.line} holds only {name[:100]!r}, and no label")
        elif name.casefold() != header.cells[identity].casefold():  # not a repeated header
            known[name] = node = graph.ids[expand(name, {})]
            graph.declare(node, OWL + "Class")
            terms.append((node, row))
    graph.check_size()
    graph.prefixes = obo_prefixes((name for name in known if " " not in name), {})
    for column in sorted(columns, key=lambda column: column.predicate in _LINKS):
        progress.checkpoint()
        at = column.position
        cells = [(n, row.line, row.cells[at]) for n, row in terms if any(row.cells[at : at + 1])]
        if column.predicate in _LINKS:
            _add_links(graph, column.predicate, cells, known)
        elif column.predicate != _ID:
            _add_texts(graph, column, cells)
    return graph


def _body(member: Member) -> tuple[tables.Row, list[tables.Row]]:
    """The header, which may stand below a title, and the rows under it."""
    field = member.field
    lines = member.head.decode(encoding(member.head), "replace").splitlines()
    candidates = [line for line in lines if line.strip(" \t,;")][:_TITLE_ROWS]
    if any(_is_header(re.split(r"[\t,;|]", line)[:1000]) for line in candidates):
        data = bytearray()
        for chunk in member.chunks():
            data += chunk
            if len(data) > MAX_TABLE_BYTES:
                raise LimitError(f"a term table may hold {MAX_TABLE_BYTES >> 20} MB", field)
        rows = tables.rows(tables.decode(bytes(data), field), field)
        for number, row in enumerate(rows[:_TITLE_ROWS]):
            if _is_header(row.cells):
                return row, rows[number + 1 :]
    start = "".join(candidates[:1])[:60]
    cause = f"the syntax is not recognised (the file begins {start!r}); expected {SUPPORTED}"
    raise NotAnOntologyError(cause, field)


def _is_header(cells: Sequence[str]) -> bool:
    return {_ID, vocabulary.LABEL} <= {column.predicate for column in _columns(cells)}


def _meaning(heading: str) -> tuple[str, int] | None:
    name = words(local_name(heading.replace("(s)", ""))).replace(" ", "").rstrip("0123456789")
    return _MEANINGS.get(name) or _MEANINGS.get(name.removesuffix("s"))


def _columns(headings: Sequence[str]) -> list[_Column]:
    columns = []
    for position, heading in enumerate(heading[:200].strip('" ') for heading in headings):
        meaning, language = _meaning(heading), None
        if not meaning and (match := _LANGUAGE.fullmatch(heading)):
            meaning, language = _meaning(match[1]), match[2]
            if heading.lower().endswith((" id", "_id", " no", "_no")):
                meaning = None
        if meaning:
            columns.append(_Column(*meaning, language, position))
    return columns


def _add_texts(graph: RdfGraph, column: _Column, cells: list[tuple[int, int, str]]) -> None:
    predicate = column.predicate
    separator = "[|\n]" if any("|" in cell for _, _, cell in cells) else "[;\n]"
    for node, line, cell in cells:
        if predicate == vocabulary.DEPRECATED:
            if cell.lower() not in _FLAGS:
                cause = f"write true or false for whether a term is obsolete, not {cell[:100]!r}"
                raise ParseError(cause, graph.field, line)
            cell = _FLAGS[cell.lower()]
        for text in [cell] if predicate in _SINGLE else re.split(separator, cell):
            graph.add_text(node, predicate, text, column.language)


def _add_links(
    graph: RdfGraph, predicate: str, cells: list[tuple[int, int, str]], known: dict[str, int]
) -> None:
    """A term is named by its id or, where that leaves no doubt, by its label."""
    labelled = defaultdict(set)
    for node, label, _ in zip(*graph.texts(vocabulary.LABEL), strict=True):
        labelled[label.casefold()].add(node)
    pairs = (graph.existentials if predicate == vocabulary.PART_OF else graph.resources)[predicate]
    for node, line, cell in cells:
        for part in map(str.strip, re.split("[|;\n]", cell)):
            whole = part in known or part.casefold() in labelled or "://" in part
            for name in filter(None, map(str.strip, [part] if whole else part.split(","))):
                # A column of numbers with gaps is saved as decimals by data frame libraries.
                target = known.get(name, known.get(name.removesuffix(".0")))
                if target is None and len(found := labelled.get(name.casefold(), set())) == 1:
                    [target] = found
                if target is None and ":" in name and " " not in name:
                    target = graph.ids[expand(name, {})]
                if target is None:
                    graph.warn(f"line {line} refers to {name[:100]!r}, which is no single term")
                else:
                    pairs += (node, target)
