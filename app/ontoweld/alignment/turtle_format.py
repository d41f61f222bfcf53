"""Alignments as Turtle: a triple for each correspondence, annotated with its other fields."""

import json
import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ontoweld.alignment import records
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import MAPPING_PREDICATES, OWN, triple_of
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError
from ontoweld.io.compression import CHUNK_BYTES
from ontoweld.ontology.identifiers import NO_BASE, OWL, namespace
from ontoweld.progress import checkpoint

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_IRI_FIELDS = ("entity1", "entity2", "predicate")
_AXIOM = {
    f"{OWL}annotatedSource": 0,
    f"{OWL}annotatedProperty": 1,
    f"{OWL}annotatedTarget": 2,
}
_string = json.encoder.encode_basestring  # JSON's escapes are among Turtle's


def caveats(alignment: Result) -> Iterator[str]:
    if odd := sum(bool(_NOT_IN_IRI.search(row.entity1 + row.entity2)) for row in alignment):
        yield f"{odd} correspondences have an invalid IRI, which strict Turtle parsers will refuse"


def write(alignment: Result) -> str:
    header = ["[] a owl:Ontology"]
    for key, value in records.to_header(alignment).items():
        header.append(f"ow:{key} {_string(records.to_json(value))}")
    properties = sorted({*records.FIELDS, *records.HEADER_FIELDS})
    blocks = [
        f"@prefix owl: <{OWL}> .\n@prefix ow: <{OWN}> .",
        " ;\n    ".join(header) + " .",
        "\n".join(f"ow:{name} a owl:AnnotationProperty ." for name in properties),
        *(_correspondence(row, alignment) for row in alignment),
    ]
    return "\n\n".join(blocks) + "\n"


def _correspondence(row: Correspondence, alignment: Result) -> str:
    record = records.to_record(row)
    record.pop("reason", None)
    if row.rejected or row.relation == "?":
        # Even an annotated axiom would assert the triple.
        lines = ["[] a ow:Unasserted"]
    else:
        subject, predicate, object_ = map(_iri, triple_of(row, alignment))
        lines = [
            f"{subject} {predicate} {object_} .\n[] a owl:Axiom",
            f"owl:annotatedSource {subject}",
            f"owl:annotatedProperty {predicate}",
            f"owl:annotatedTarget {object_}",
        ]
    for key, value in record.items():
        if key in _IRI_FIELDS:
            term = _iri(value)
        elif isinstance(value, str | dict):
            term = _string(records.to_json(value) if key == "metadata" else str(value))
        else:
            term = records.to_text(value)
        lines.append(f"ow:{key} {term}")
    return " ;\n    ".join(lines) + " ."


def _iri(iri: str) -> str:
    return "<" + _NOT_IN_IRI.sub(lambda found: f"\\u{ord(found[0]):04X}", iri) + ">"


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    """What `write` wrote, and anyone's mapping triples."""
    nodes: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    axioms: defaultdict[str, list[str]] = defaultdict(lambda: ["", "", ""])
    stated: dict[tuple[str, ...], None] = {}
    for subject, predicate, object_ in _triples(data, field):
        if predicate.startswith(OWN):
            nodes[subject][predicate.removeprefix(OWN)] = object_
        elif predicate in _AXIOM:
            axioms[subject][_AXIOM[predicate]] = object_
        elif predicate in MAPPING_PREDICATES and "_:" not in (subject[:2], object_[:2]):
            stated[subject, predicate, object_] = None
        elif object_ == f"{OWL}AnnotationProperty" and subject == f"{OWN}entity1":
            nodes[subject] = {}  # marks even an empty alignment as one

    header: dict[str, Any] = {}
    rows, annotated = [], set()
    for node, record in nodes.items():
        if "entity1" in record:
            annotated.add(tuple(axioms[node]))
            if "metadata" in record:
                record["metadata"] = records.from_json(record["metadata"])
            rows.append(records.from_record(record))
        else:
            header |= {key: records.from_json(value) for key, value in record.items()}
    rows += [
        records.from_record({"entity1": subject, "predicate": predicate, "entity2": object_})
        for subject, predicate, object_ in stated
        if (subject, predicate, object_) not in annotated
        # A hierarchy within one namespace belongs to an ontology, not to an alignment.
        if MAPPING_PREDICATES[predicate] != "<" or namespace(subject) != namespace(object_)
    ]
    if not (nodes or rows):
        raise ValueError("this Turtle is not an alignment: it has no mapping triples")
    return records.from_header(header, rows)


def _triples(data: bytes, field: str) -> Iterator[tuple[str, str, str]]:
    from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

    from ontoweld.ontology import graph
    from ontoweld.ontology.syntaxes import rdf, turtleguard

    def text(term: object) -> str:
        if isinstance(term, (NamedNode, Literal)):
            return term.value.removeprefix(NO_BASE)
        return f"_:{term.value}" if isinstance(term, BlankNode) else "_:"

    guard, long = turtleguard.Guard(field), 0
    for start in range(0, len(data), CHUNK_BYTES):
        checkpoint()
        guard.check(data[start : start + CHUNK_BYTES])
    data = data.removeprefix(BOM_UTF8)
    try:
        for number, quad in enumerate(
            parse(data, RdfFormat.TURTLE, base_iri=NO_BASE, lenient=True)
        ):
            if number % 4096 == 0:
                checkpoint()
            triple = text(quad.subject), quad.predicate.value, text(quad.object)
            iris = triple[:2] if isinstance(quad.object, Literal) else triple
            long += sum(len(iri) for iri in iris if len(iri) > graph.LONG_NAME)
            if long > graph.MAX_LONG_NAMES:
                raise graph.long_names(field)
            yield triple
    except SyntaxError as error:
        raise rdf.broken("Turtle", error, field) from None
    except MemoryError:  # how the parser says that one literal overflows its buffer
        raise LimitError("a literal is too long", field) from None
