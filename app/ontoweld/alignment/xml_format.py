"""The Alignment format. It looks like RDF/XML, but MELT and most files treat it as plain XML."""

import json
import math
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ontoweld.alignment import records
from ontoweld.alignment.curies import expand
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.original import File
from ontoweld.alignment.predicates import OWN, REJECTION, SYMBOL, read_relation
from ontoweld.alignment.result import Result
from ontoweld.errors import ParseError
from ontoweld.io.xmlsafe import Element, parse
from ontoweld.ontology.identifiers import RDF, XSD
from ontoweld.progress import checkpoint

ALIGN = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
COLUMN = "urn:ontoweld:column#"

_MEASURE = "ext_measure"
"""The column that keeps a measure outside 0 to 1."""
_NAME = r"[A-Za-z_][A-Za-z0-9_.-]*"
_EXTENSION = re.compile(rf"((?:https?://[\w.-]+|urn:\w[\w.:-]*)(?:/[\w.~/-]*)?[/#])({_NAME})", re.A)
_NOT_IN_NAME = r"^[^A-Za-z_]|[^A-Za-z0-9_.-]|_(?=x)|^(?=(?:relation|measure|entity[12])$)."
_NEEDS_ESCAPE = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {space: f"&#{ord(space)};" for space in "\t\n\r"}
_SIDES = {"onto1": "subject_source", "onto2": "object_source"}
_STRUCTURE = ("xml", "level", "type", "uri1", "uri2", "map")
_RESOURCE, _ABOUT = f"{{{RDF}}}resource", f"{{{RDF}}}about"


def write(alignment: Result) -> str:
    parts = [
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rdf:RDF xmlns="{ALIGN}"\n'
        f'         xmlns:rdf="{RDF}"\n'
        f'         xmlns:ow="{OWN}"\n'
        f'         xmlns:column="{COLUMN}">\n'
        "<Alignment>\n  <xml>yes</xml>\n  <level>0</level>\n  <type>??</type>\n"
    ]
    for tag, summary in (("onto1", alignment.source), ("onto2", alignment.target)):
        named = str(alignment.metadata.get(_SIDES[tag], ""))
        if iri := escape((summary and summary.iri) or expand(named, alignment.prefixes) or named):
            parts.append(
                f'  <{tag}><Ontology rdf:about="{iri}"><location>{iri}</location>'
                f"</Ontology></{tag}>\n"
            )
    for key, value in alignment.metadata.items():  # where other tools look for their extensions
        start, end = _tags(key)
        if isinstance(value, str) and start.startswith("<x:"):
            parts.append(f"  {start}{extension_text(value)}{end}\n")
    for key, value in records.to_header(alignment).items():
        parts.append(f"  <ow:{key}>{json_text(value)}</ow:{key}>\n")
    parts += map(_cell, alignment)
    parts.append("</Alignment>\n</rdf:RDF>\n")
    return "".join(parts)


def _cell(row: Correspondence) -> str:
    record = records.to_record(row)
    record.pop("reason", None)
    metadata = record.pop("metadata", {})
    # MELT has no symbol for a loose link or a rejected subsumption. It reads `?` as unknown.
    if row.relation == "~" and not row.rejected:
        symbol = metadata.pop(SYMBOL, "?")
    elif row.rejected:
        symbol = REJECTION if row.relation == "=" else "?"
    else:
        symbol = row.relation
    relation = record.pop("relation")
    if symbol == "?" and relation != "?":
        record["meaning"] = relation  # not `relation`, as readers often ignore namespaces
    lines = [
        f'  <map><Cell>\n    <entity1 rdf:resource="{escape(record.pop("entity1"))}"/>',
        f'<entity2 rdf:resource="{escape(record.pop("entity2"))}"/>',
        f"<relation>{escape(symbol)}</relation>",
        f'<measure rdf:datatype="{XSD}float">{record.get("confidence", 1.0)}</measure>',
    ]
    if record.pop("confidence", None) is None:
        lines.append("<ow:rated>false</ow:rated>")
    for key, value in record.items():
        lines.append(f"<ow:{key}>{extension_text(records.to_text(value))}</ow:{key}>")
    for key, value in metadata.items():
        start, end = _tags(key)
        lines.append(f"{start}{extension_text(str(value))}{end}")
    return "\n    ".join(lines) + "\n  </Cell></map>\n"


@lru_cache(maxsize=256)
def _tags(key: str) -> tuple[str, str]:
    """Another tool's extension goes back into its namespace; a column goes into ours."""
    foreign = _EXTENSION.fullmatch(key)
    if foreign and not key.startswith((ALIGN[:-1], OWN, COLUMN, RDF, "http://www.w3.org/2000/xml")):
        return f'<x:{foreign[2]} xmlns:x="{foreign[1]}">', f"</x:{foreign[2]}>"
    name = re.sub(_NOT_IN_NAME, lambda m: f"_x{ord(m[0]):04X}_", key)
    return f"<column:{name or '_'}>", f"</column:{name or '_'}>"


def json_text(value: object) -> str:
    """The content of one of our extensions in the header."""
    return escape(records.to_json(value)).replace("&quot;", '"')


def extension_text(text: str) -> str:
    """An extension's content, such that MELT and `_unquoted` read it as this text."""
    return escape(text if _unquoted(text) == text else records.to_json(text))


def _unquoted(text: str) -> str:
    """MELT, after 3.3, writes an extension's value as JSON, which puts text in quotation marks.

    >>> _unquoted('"tyre"'), _unquoted('"a" or "b"'), _unquoted("0.50")
    ('tyre', '"a" or "b"', '0.50')
    """
    if '"' in text and text.lstrip()[0] == '"':
        with suppress(ValueError):
            return str(records.from_json(text))
    return text


def escape(text: str) -> str:
    """XML can't hold control characters at all, so they become U+FFFD."""
    if text.isprintable() and not ("&" in text or "<" in text or ">" in text or '"' in text):
        return text  # as nearly always, and seen faster than by the pattern
    return _NEEDS_ESCAPE.sub(lambda found: _ESCAPES.get(found[0], "\ufffd"), text)


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    """Elements are known by their local names, whatever namespace a tool put them in.

    XML without an `Alignment` is read as RDF or OWL.
    """
    root = parse(data, field)
    top = next(root.iter("{*}Alignment"), None)
    if top is None:
        from ontoweld.alignment import rdf_reading

        del root
        return rdf_reading.read(data, field, warnings)
    rows, complex_cells = [], 0
    for cell in root.iter("{*}Cell"):
        checkpoint()
        try:
            row = read_cell(cell)
        except ValueError as error:
            raise ParseError(str(error), field, cell.sourceline) from None  # type: ignore[arg-type]
        if row is None:
            complex_cells += 1
        else:
            rows.append(row)
    if complex_cells:
        warnings.append(f"{complex_cells} cells between EDOAL expressions were left out")
    if clipped := sum(_MEASURE in row.metadata for row in rows):
        warnings.append(f"{clipped} measures outside 0 to 1 were clipped, and kept as {_MEASURE}")
    return replace(records.from_header(_read_header(top), rows), original=File(data, ["alignment"]))


def _read_header(top: Element) -> dict[str, Any]:
    header = {}
    metadata: dict[str, str] = {}
    for child in top.iterchildren("{*}*"):
        namespace, name = _split(child.tag)
        text = _unquoted((child.text or "").strip())
        if namespace == OWN:
            try:
                header[name] = records.from_json(text)
            except json.JSONDecodeError:
                raise ValueError(f"the extension ow:{name} does not hold JSON") from None
        elif name in _SIDES:
            if iri := text or next((str(node.get(_ABOUT, "")) for node in child), ""):
                metadata[_SIDES[name]] = iri
        elif text and not _is_alignment(namespace, top):
            metadata[namespace + name] = text
        elif text and name not in _STRUCTURE:
            metadata[ALIGN + name] = text
    if not header:
        return {"metadata": metadata}
    # In our own file, only what another tool has added is missing from the header.
    added = {key: text for key, text in metadata.items() if key not in _SIDES.values()}
    if isinstance(own := header.get("metadata") or {}, dict):
        header["metadata"] = own | {key: text for key, text in added.items() if key not in own}
    return header


def role_of(child: Element, cell: Element) -> tuple[str, str]:
    """Whether a cell's child is the format's (`alignment`), our `own` or `metadata`; its name."""
    namespace, name = _split(child.tag)
    if namespace == OWN:
        return "own", name
    if namespace == COLUMN:
        return "metadata", re.sub(r"_x([0-9A-F]{4,5})_", _character, name)
    return ("alignment", name) if _is_alignment(namespace, cell) else ("metadata", namespace + name)


def read_cell(cell: Element) -> Correspondence | None:
    """None for a cell between EDOAL expressions."""
    record: dict[str, Any] = {}
    metadata: dict[str, str] = {}
    symbol = measure = ""
    for child in cell.iterchildren("{*}*"):
        part, name = role_of(child, cell)
        text = child.text or ""
        if part == "own":
            record[name] = _unquoted(text)
        elif part == "metadata" and _split(child.tag)[0] == COLUMN:
            metadata[name] = _unquoted(text)
        elif part == "metadata":
            if text := str(child.get(_RESOURCE, "")) or "".join(map(str, child.itertext())).strip():
                metadata[name] = _unquoted(text)
        elif name in ("entity1", "entity2"):
            record[name] = _entity(child)
            if not record[name] and len(child):
                return None
        elif name == "relation":
            symbol = text.strip() or str(child.get(_RESOURCE, ""))
        elif name == "measure":
            measure = text.strip()

    if record.get("rated") != "false" or measure != "1.0":
        record["confidence"] = _clip(measure, metadata)
    relation, kept = read_relation(symbol)
    record |= {"relation": record["meaning"]} if symbol == "?" and "meaning" in record else relation
    record["metadata"] = metadata | kept
    return records.from_record(record, line=cell.sourceline)  # type: ignore[arg-type]


def _entity(element: Element) -> str:
    """The IRI as an attribute, as a named EDOAL entity, or as text."""
    for node in (element, *element.iterchildren("{*}*")):
        for key, value in node.attrib.items():
            if _split(key)[1] in ("resource", "about"):
                return str(value)
    return (element.text or "").strip()


def _clip(measure: str, metadata: dict[str, str]) -> str | float:
    try:
        number = float(measure)
    except ValueError:
        return measure
    if math.isfinite(number) and not 0 <= number <= 1:
        metadata[_MEASURE] = measure
        return float(number > 1)
    return number


def _is_alignment(namespace: str, parent: Element) -> bool:
    return namespace in (ALIGN, ALIGN[:-1], "", _split(parent.tag)[0])


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16))


@lru_cache(maxsize=256)
def _split(tag: object) -> tuple[str, str]:
    namespace, _, name = str(tag).rpartition("}")
    return namespace[1:], name
