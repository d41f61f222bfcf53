"""Writing Turtle: a triple for each correspondence, annotated with its other fields."""

import json
import re
from collections.abc import Iterator

from ontoweld.alignment import records
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import OWN, triple_of
from ontoweld.alignment.result import Result
from ontoweld.alignment.sssom_rdf import URL, Resource, set_statements
from ontoweld.ontology.identifiers import OWL

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_IRI_FIELDS = ("entity1", "entity2", "predicate")
_string = json.encoder.encode_basestring  # JSON's escapes are among Turtle's


def caveats(alignment: Result) -> Iterator[str]:
    if odd := sum(bool(_NOT_IN_IRI.search(row.entity1 + row.entity2)) for row in alignment):
        yield f"{odd} correspondences have an invalid IRI, which strict Turtle parsers will refuse"


def write(alignment: Result) -> str:
    name = str(alignment.metadata.get("mapping_set_id", ""))
    header = [f"{_iri(name) if URL.fullmatch(name) else '[]'} a owl:Ontology"]
    # For other tools. Our reader takes the metadata from `ow:metadata`, which holds all of it.
    statements = list(set_statements(alignment))
    for iri, text in statements:
        header.append(f"{_iri(iri)} {_iri(text) if isinstance(text, Resource) else _string(text)}")
    for key, value in records.to_header(alignment).items():
        header.append(f"ow:{key} {_string(records.to_json(value))}")
    fields = {*records.FIELDS, *records.HEADER_FIELDS}
    if not any(row.explanation and row.explanation.because for row in alignment):
        fields.remove("because")
    if not alignment.options:
        fields.remove("options")
    properties = [f"ow:{key}" for key in sorted(fields)]
    properties += dict.fromkeys(_iri(iri) for iri, _ in statements)
    blocks = [
        f"@prefix owl: <{OWL}> .\n@prefix ow: <{OWN}> .",
        " ;\n    ".join(header) + " .",
        "\n".join(f"{each} a owl:AnnotationProperty ." for each in properties),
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
