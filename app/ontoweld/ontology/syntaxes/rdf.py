"""The Turtle family and JSON-LD, through Oxigraph."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from pyoxigraph import DefaultGraph, Literal, RdfFormat, Triple, parse

from ontoweld.compression import Member
from ontoweld.errors import LimitError, ParseError
from ontoweld.ontology.graph import Graph
from ontoweld.ontology.identifiers import NO_BASE
from ontoweld.ontology.syntaxes.text import MAX_NESTING, text_chunks, too_deep, too_long

MAX_TRIPLE_TERMS = 1000
_NOT_BRACKETS = bytes(set(range(256)) - set(b'"[]{}'))


class _Stream(io.RawIOBase):
    """Chunks as a file."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._current = iter(chunks), io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        while not (data := self._current.read(size)):
            if (chunk := next(self._chunks, None)) is None:
                break
            self._current = io.BytesIO(chunk)
        return data


def load(chunks: Iterable[bytes], syntax: RdfFormat, base: str, graph: Graph) -> None:
    """Add a document's triples to the graph. Broken syntax raises `SyntaxError`."""
    stream: Any = _Stream(chunks)
    try:
        parser = parse(stream, syntax, base_iri=base, lenient=True)
    except ValueError:  # a URL that is not a valid IRI
        parser = parse(stream, syntax, base_iri=NO_BASE, lenient=True)
    quads: Iterable[Any] = parser
    if syntax == RdfFormat.N3:  # what a rule's formula says is not asserted
        quads = (quad for quad in parser if isinstance(quad.graph_name, DefaultGraph))
    ids, resources, literals, unused = graph.ids, graph.resources, graph.literals, graph.unused
    try:
        for quad in quads:
            predicate, value = quad.predicate.value, quad.object
            kind = type(value)
            if kind is Literal:
                if predicate not in unused:
                    literals[predicate] += (ids[quad.subject.value], value.value, value.language)
            elif kind is not Triple:
                resources[predicate] += (ids[quad.subject.value], ids[value.value])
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


def read_turtle(member: Member, base: str, graph: Graph) -> Graph:
    """Only further into a file do the members of this family differ, so each is tried in turn."""
    errors = []
    for syntax in (RdfFormat.TURTLE, RdfFormat.TRIG, RdfFormat.N_QUADS, RdfFormat.N3):
        attempt = graph.sibling()
        try:
            load(_few_triple_terms(text_chunks(member, attempt), graph), syntax, base, attempt)
        except SyntaxError as error:
            errors.append((syntax.name, error.with_traceback(None)))
            continue
        plain = syntax == RdfFormat.TURTLE and not attempt.prefixes and b";\n" not in member.head
        attempt.syntax = "N-Triples" if plain else syntax.name
        return attempt
    raise broken(*max(errors, key=lambda failure: failure[1].lineno or 0), graph.field)


def _few_triple_terms(texts: Iterable[str], graph: Graph) -> Iterator[bytes]:
    """Oxigraph copies and frees nested triple terms recursively, which overflows the stack."""
    count, carried = 0, ""
    for text in texts:
        count += text.count("<<(") + (carried + text[:2]).count("<<(")
        carried = text[-2:]
        if count > MAX_TRIPLE_TERMS:
            cause = f"there are more than {MAX_TRIPLE_TERMS:,} RDF 1.2 triple terms"
            raise LimitError(cause, graph.field)
        yield text.encode()


def read_json_ld(member: Member, base: str, graph: Graph) -> Graph:
    try:
        load(_shallow_json(text_chunks(member, graph), graph), RdfFormat.JSON_LD, base, graph)
    except SyntaxError as error:
        if "remote context" in str(error):
            cause = "remote JSON-LD contexts are never loaded; put the context in the file"
            raise ParseError(cause, graph.field) from None
        raise broken("JSON-LD", error, graph.field) from None
    return graph


def _shallow_json(texts: Iterable[str], graph: Graph) -> Iterator[bytes]:
    """Pass JSON on, unless its brackets nest deeply enough to endanger the parser's stack."""
    depth, quotes, escape = 0, 0, b""
    for text in texts:
        chunk = text.encode()
        plain = (escape + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if plain.endswith(b"\\") else b""
        marks = np.frombuffer(plain.translate(None, _NOT_BRACKETS), np.uint8)
        if len(marks):
            quoted = quotes + np.cumsum(marks == ord('"'))
            brackets = marks[(quoted % 2 == 0) & (marks != ord('"'))]
            steps = np.where((brackets == ord("[")) | (brackets == ord("{")), 1, -1)
            if depth + np.cumsum(steps).max(initial=0) > MAX_NESTING:
                raise too_deep(graph.field)
            depth, quotes = depth + int(steps.sum()), int(quoted[-1])
        yield chunk
