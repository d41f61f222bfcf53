"""RDF/XML: straight through Oxigraph when it is plain, and by way of libxml2 when it is not."""

import re
from collections.abc import Iterator

from lxml import etree
from pyoxigraph import RdfFormat

from ontoweld import xmlsafe
from ontoweld.compression import Member
from ontoweld.errors import ParseError
from ontoweld.ontology.graph import Graph
from ontoweld.ontology.identifiers import RDF
from ontoweld.ontology.syntaxes.rdf import broken, load

_ROOT = f"{{{RDF}}}RDF"
_END = re.compile(rb"</(?:[\w.-]+:)?RDF\s*>\s*(?:<!--(?:(?!-->).)*+-->\s*)*+\Z", re.DOTALL)
_TAIL_BYTES = 4096
_UNQUALIFIED = ("about", "ID", "resource", "parseType", "type", "datatype", "nodeID")


class _NotPlainError(Exception):
    """The file needs libxml2: to bound its entities, or to say what is wrong with it."""


def read(member: Member, base: str, graph: Graph) -> Graph:
    attempt = graph.sibling()
    try:
        load(_plain_chunks(member, attempt), RdfFormat.RDF_XML, base, attempt)
    except (SyntaxError, _NotPlainError):
        del attempt
    else:
        return attempt

    tag = xmlsafe.root(member.chunks(), graph.field).tag
    for batch in (
        xmlsafe.batches(member.chunks(), tag, graph.field) if tag == _ROOT else _whole(member)
    ):
        graph.prefixes.update({prefix or "": iri for prefix, iri in batch.nsmap.items()})
        try:
            _load_element(batch, base, graph)
        except SyntaxError:
            _load_repaired(batch, base, graph)
        graph.check_size()
    return graph


def _whole(member: Member) -> list[xmlsafe.Element]:
    """A document that is one node, inside the `rdf:RDF` that it leaves out."""
    node = xmlsafe.parse(member.read(), member.field)
    root = etree.Element(_ROOT, nsmap=node.nsmap)  # type: ignore[arg-type]
    root.append(node)
    return [root]


def _plain_chunks(member: Member, graph: Graph) -> Iterator[bytes]:
    """Oxigraph expands entities without bound, wherever declared, and takes any end of file."""
    tail = b""
    for chunk in member.chunks():
        if b"<!ENTITY" in chunk or b"<!ENTITY" in tail[-8:] + chunk[:8]:
            raise _NotPlainError
        tail = (tail + chunk[-_TAIL_BYTES:])[-_TAIL_BYTES:]
        graph.check_size()
        yield chunk
    if not _END.search(tail):
        raise _NotPlainError


def _load_element(root: xmlsafe.Element, base: str, graph: Graph) -> None:
    load([etree.tostring(root, encoding="utf-8")], RdfFormat.RDF_XML, base, graph)


def _load_repaired(batch: xmlsafe.Element, base: str, graph: Graph) -> None:
    """Mend the slips that editors accept, one node at a time so that an error has its line."""
    for element in batch.iter():
        _repair(element)
    root = etree.Element(batch.tag, dict(batch.attrib), nsmap=batch.nsmap)  # type: ignore[arg-type]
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
    if (label := element.get(f"{{{RDF}}}nodeID")) and not label.isidentifier():
        attributes[f"{{{RDF}}}nodeID"] = "n" + label.encode().hex()
    if (name := element.get(f"{{{RDF}}}ID", "")) and not name.isidentifier():
        del attributes[f"{{{RDF}}}ID"]
        attributes[f"{{{RDF}}}about"] = "#" + name
