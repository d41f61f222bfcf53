"""Triples through Oxigraph, and the Turtle family."""

import io
import re
from collections.abc import Iterable
from typing import Any

from pyoxigraph import DefaultGraph, Literal, RdfFormat, Triple, parse

from ontoweld.errors import ParseError
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import NO_BASE
from ontoweld.ontology.syntaxes.text import text_chunks, too_long
from ontoweld.ontology.syntaxes.turtleguard import guarded

_CHECK_BYTES = 1 << 14  # Oxigraph reads 2 KB at a time; checking each read slows it


class _Stream(io.RawIOBase):
    """Chunks as a file. Reading checks for cancellation and the graph's size limits."""

    def __init__(self, chunks: Iterable[bytes], graph: RdfGraph) -> None:
        self._chunks, self._current, self._graph = iter(chunks), io.BytesIO(), graph
        self._unchecked = _CHECK_BYTES

    def read(self, size: int = -1) -> bytes:
        while not (data := self._current.read(size)):
            if (chunk := next(self._chunks, None)) is None:
                break
            self._current = io.BytesIO(chunk)
        self._unchecked += len(data)
        if self._unchecked >= _CHECK_BYTES or not data:
            self._unchecked = 0
            self._graph.check_size()
        return data


def load(chunks: Iterable[bytes], syntax: RdfFormat, base: str, graph: RdfGraph) -> None:
    """Add a document's triples to the graph. Broken syntax raises `SyntaxError`."""
    stream: Any = _Stream(chunks, graph)
    try:
        parser = parse(stream, syntax, base_iri=base, lenient=True)
    except ValueError:  # a URL that is not a valid IRI
        parser = parse(stream, syntax, base_iri=NO_BASE, lenient=True)
    quads: Iterable[Any] = parser
    if syntax == RdfFormat.N3:  # what a rule's formula says is not asserted
        quads = (quad for quad in parser if isinstance(quad.graph_name, DefaultGraph))
    ids, resources, literals, unused = graph.ids, graph.resources, graph.literals, graph.unused
    tags = graph.languages
    try:
        for quad in quads:
            predicate, value = quad.predicate.value, quad.object
            kind = type(value)
            if kind is Literal:
                if predicate not in unused:
                    if tag := value.language:
                        tag = tags.setdefault(tag, tag)
                    literals[predicate].extend((ids[quad.subject.value], value.value, tag))
            elif kind is not Triple:
                resources[predicate].extend((ids[quad.subject.value], ids[value.value]))
    except MemoryError as error:
        if "buffer" in str(error):
            raise too_long("a literal or IRI", graph.field) from None
        raise
    graph.prefixes.update(parser.prefixes)


def broken(syntax: str, error: SyntaxError, field: str) -> ParseError:
    cause = re.sub(r"^Parser error (?:at|between) line [^:]*: ", "", str(error.msg))[:200]
    if re.search("unexpected end|end of file", cause, re.IGNORECASE):
        cause = f"the file is truncated, or something is not closed ({cause})"
    return ParseError(f"broken {syntax}: {cause.replace(NO_BASE, '')}", field, error.lineno)


def read_turtle(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    """Read Turtle, TriG, N-Quads or N3.

    Their files may begin alike, and no one parser reads them all, so each is tried in turn.
    """
    errors = []
    for syntax in (RdfFormat.TURTLE, RdfFormat.TRIG, RdfFormat.N_QUADS, RdfFormat.N3):
        attempt = graph.sibling()
        try:
            load(guarded(text_chunks(member, attempt), graph.field), syntax, base, attempt)
        except SyntaxError as error:
            errors.append((syntax.name, error.with_traceback(None)))
            continue
        plain = syntax == RdfFormat.TURTLE and not attempt.prefixes and b";\n" not in member.head
        attempt.syntax = "N-Triples" if plain else syntax.name
        return attempt
    raise broken(*max(errors, key=lambda failure: failure[1].lineno or 0), graph.field)
