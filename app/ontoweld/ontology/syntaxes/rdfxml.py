"""RDF/XML: straight through Oxigraph when it is plain, and by way of libxml2 when it is not."""

import html
import re
import time
from collections.abc import Iterator
from typing import Any

from lxml import etree
from pyoxigraph import RdfFormat

from ontoweld.errors import LimitError, ParseError
from ontoweld.io import xmlsafe
from ontoweld.io.compression import Member
from ontoweld.ontology.graph import MAX_NAMESPACE, RdfGraph
from ontoweld.ontology.identifiers import RDF
from ontoweld.ontology.syntaxes.rdf import broken, load

_ROOT = f"{{{RDF}}}RDF"
_END = re.compile(rb"</(?:[\w.-]+:)?RDF\s*>\s*(?:<!--(?:(?!-->).)*+-->\s*)*+\Z", re.DOTALL)
_TAIL_BYTES = 4096  # room for the closing tag and the comments after it
_PIECE_BYTES = 1 << 16
_GRACE_SECONDS, _SECONDS_PER_BYTE = 0.3, 3e-7  # a tenth of Oxigraph's usual speed
_MAX_REFERENCES = _PIECE_BYTES // 20  # entity references in a piece; a real tag is longer than 20
_OTHER_PARSE_TYPE = re.compile(rb'parseType(?!="(?:Collection|Resource)")(?=.{13})', re.DOTALL)
# Protégé's abbreviations for namespaces: short, and not made of each other.
_SIMPLE_DOCTYPE = re.compile(
    rb'<!DOCTYPE[\s\w:]*\[(?:\s*+<!ENTITY\s+[\w.-]+\s+"[^"&<>%]{0,200}"\s*>)*+\s*\]\s*>'
)
_MAX_ATTRIBUTES = 1000
_CROWDED = f"boolean(.//*[@*[{_MAX_ATTRIBUTES}]] | .//@xml:*[string-length() > {MAX_NAMESPACE}])"
_LITERALS = ".//*[@rdf:parseType != 'Collection' and @rdf:parseType != 'Resource']"
_NAME = re.compile(r"[^\W\d][\w.-]*")
_UNQUALIFIED = ("about", "ID", "resource", "parseType", "type", "datatype", "nodeID")


class _NotPlainError(Exception):
    """The file needs libxml2: to bound its entities, or to say what is wrong with it."""


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    attempt = graph.sibling()
    try:
        load(_plain_chunks(member, attempt), RdfFormat.RDF_XML, base, attempt)
    except (SyntaxError, _NotPlainError):
        del attempt
    else:
        # Oxigraph forgets the root's namespaces when it closes.
        declared = xmlsafe.root(member.chunks(), graph.field).nsmap
        attempt.prefixes.update({prefix or "": iri for prefix, iri in declared.items()})
        return attempt

    tag = xmlsafe.root(member.chunks(), graph.field).tag
    batches = xmlsafe.batches(member.chunks(), tag, graph.field) if tag == _ROOT else _whole(member)
    for batch in batches:
        namespaces = {prefix or "": iri for prefix, iri in batch.nsmap.items()}
        longest = max(map(len, [*namespaces.values(), *batch.attrib.values()]))
        if len(namespaces) > _MAX_ATTRIBUTES or longest > MAX_NAMESPACE or batch.xpath(_CROWDED):
            raise LimitError(
                f"an element has more than {_MAX_ATTRIBUTES:,} attributes, or a base or namespace "
                f"of more than {MAX_NAMESPACE:,} characters",
                graph.field,
            )
        graph.prefixes.update(namespaces)
        _flatten_literals(batch)
        try:
            _load_element(batch, base, graph)
        except SyntaxError:
            _load_repaired(batch, base, graph)
    return graph


def _whole(member: Member) -> list[xmlsafe.Element]:
    """A document that is one node, inside the `rdf:RDF` that it leaves out."""
    node = xmlsafe.parse(member.read(), member.field)
    root = etree.Element(_ROOT, nsmap=node.nsmap)  # type: ignore[arg-type]
    root.append(node)
    return [root]


def _plain_chunks(member: Member, graph: RdfGraph) -> Iterator[bytes]:
    """Pass XML on for as long as Oxigraph can be trusted with it.

    It expands entities and XML literals without bound, takes any end of file, and needs quadratic
    time for deep nesting and for long tags. Those two show as slowness and as a piece that gives
    no statement. A false alarm costs only time.
    """
    doctype = _SIMPLE_DOCTYPE.search(member.head, 0, _PIECE_BYTES)
    tail, size, statements, started = b"", 0, -1, time.thread_time()
    for chunk in member.chunks():
        for start in range(0, len(chunk), _PIECE_BYTES):
            piece = chunk[start : start + _PIECE_BYTES]
            window = tail[-32:] + piece
            if doctype and not size:
                window = piece[: doctype.start()] + piece[doctype.end() :]
            before, statements = statements, graph.statements
            if (
                statements == before
                or time.thread_time() - started > _GRACE_SECONDS + size * _SECONDS_PER_BYTE
                or b"!ENTITY" in window
                or _OTHER_PARSE_TYPE.search(window)
                or (doctype and piece.count(b"&") > _MAX_REFERENCES)
            ):
                raise _NotPlainError
            tail, size = (tail + piece[-_TAIL_BYTES:])[-_TAIL_BYTES:], size + len(piece)
            yield piece
    if not _END.search(tail):
        raise _NotPlainError


def _flatten_literals(batch: xmlsafe.Element) -> None:
    """Turn XML literals into their text. NCIt's keep their tags, which say what each part is."""
    found: Any = batch.xpath(_LITERALS, namespaces={"rdf": RDF})
    for element in found:
        if element.find(".//{*}term-name") is None and element.find(".//{*}def-definition") is None:
            text = "".join(element.itertext())
        else:
            parts = ((part.tag.rpartition("}")[2], part.text or "") for part in element.iter())
            text = "".join(f"<{name}>{html.escape(text)}</{name}>" for name, text in parts)
        element[:] = []
        element.text = text
        del element.attrib[f"{{{RDF}}}parseType"]


def _load_element(root: xmlsafe.Element, base: str, graph: RdfGraph) -> None:
    load([etree.tostring(root, encoding="utf-8")], RdfFormat.RDF_XML, base, graph)


def _load_repaired(batch: xmlsafe.Element, base: str, graph: RdfGraph) -> None:
    """Correct the mistakes that editors accept, and load node by node so an error has its line."""
    for element in batch.iter():
        _repair(element)
    _flatten_literals(batch)
    root = xmlsafe.empty_copy(batch)
    for node in list(batch):
        root[:] = [node]
        try:
            _load_element(root, base, graph)
        except SyntaxError as error:
            cause = broken("RDF/XML", error, graph.field).cause
            raise ParseError(cause, graph.field, node.sourceline) from None  # type: ignore[arg-type]


def _repair(element: xmlsafe.Element) -> None:
    attributes = element.attrib
    for name in [str(name) for name in attributes if not str(name).startswith("{")]:
        value = element.get(name, "")
        del attributes[name]
        if name in _UNQUALIFIED:
            attributes[f"{{{RDF}}}{name}"] = value
    if (label := element.get(f"{{{RDF}}}nodeID")) and not _NAME.fullmatch(label):
        attributes[f"{{{RDF}}}nodeID"] = "n" + label.encode().hex()
    if (name := element.get(f"{{{RDF}}}ID", "")) and not _NAME.fullmatch(name):
        del attributes[f"{{{RDF}}}ID"]
        attributes[f"{{{RDF}}}about"] = "#" + name
