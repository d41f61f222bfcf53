"""Alignments as JSON."""

import json
from itertools import pairwise

from ontoweld.alignment import records
from ontoweld.alignment.result import Result
from ontoweld.errors import ParseError
from ontoweld.ontology.model import Kind, Link, Ontology, Scope

VERSION = 1


def write(alignment: Result, **more: object) -> str:
    """`more` are further keys of the document, which reading ignores."""
    document = {
        "version": VERSION,
        "warnings": [],
        **records.to_header(alignment),
        "correspondences": [records.to_record(row) for row in alignment],
        **more,
    }
    if alignment.left_out:
        document["left_out"] = [records.to_record(row) for row in alignment.left_out]
    if alignment.ontologies:
        source, target = alignment.ontologies
        document["entities"] = {"source": _entities(source), "target": _entities(target)}
    return records.to_json(document) + "\n"


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    try:
        document = records.from_json(data)
    except json.JSONDecodeError as error:
        raise ParseError(f"not valid JSON: {error.msg}", field, error.lineno) from None
    if not isinstance(document, dict) or not isinstance(document.get("correspondences"), list):
        raise ValueError("this JSON is not an alignment: it has no list named 'correspondences'")
    if str(document.get("version", VERSION)) != str(VERSION):
        raise ValueError(f"this release reads alignments in JSON of version {VERSION} only")
    rows = []
    for number, record in enumerate(document["correspondences"], 1):
        try:
            rows.append(records.from_record(record))
        except ValueError as error:
            raise ValueError(f"correspondence {number}: {error}") from None
    return records.from_header(document, rows)


def _entities(ontology: Ontology) -> list[records.Record]:
    """Every live entity. Parents are positions in this list, which keeps it small."""
    live = ~ontology.deprecated
    numbers = live.nonzero()[0].tolist()
    parents = ontology.links[Link.PARENT][live][:, live].sorted_indices()
    all_parents = parents.indices.tolist()
    scopes = {int(scope): scope.name.lower() for scope in Scope}
    names = ontology.names
    all_names = list(
        zip(names.text, map(scopes.get, names.scope.tolist()), names.language, strict=True)
    )
    starts, kinds = ontology.name_starts.tolist(), ontology.kinds.tolist()
    return [
        {
            "iri": ontology.iris[entity],
            "kind": records.KIND_NAMES[Kind(kinds[entity])],
            "label": ontology.labels[entity],
            "names": all_names[starts[entity] : starts[entity + 1]],
            "definition": ontology.definitions[entity],
            "parents": all_parents[first:last],
        }
        for entity, (first, last) in zip(numbers, pairwise(parents.indptr.tolist()), strict=True)
    ]
