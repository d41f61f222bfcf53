"""Alignments as JSON: our own, SSSOM/JSON, and by way of `rdf_reading` JSON-LD."""

import json
from itertools import pairwise

from ontoweld.alignment import records
from ontoweld.alignment.result import Result
from ontoweld.errors import ParseError
from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.model import Kind, Link, Ontology, Scope
from ontoweld.progress import checked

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
        source, target = map(_entities, alignment.ontologies, alignment.scopes)
        document["entities"] = {"source": source, "target": target}
    return records.to_json(document) + "\n"


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    try:
        document = records.from_json(data)
    except json.JSONDecodeError as error:
        is_comment = error.doc.startswith(("//", "/*"), error.pos)
        cause = "JSON has no comments" if is_comment else error.msg
        raise ParseError(f"not valid JSON: {cause}", field, error.lineno) from None
    keys = set(document) if isinstance(document, dict) else set()
    if "correspondences" not in keys:
        if "mappings" in keys or "mapping_set_id" in keys:
            return _read_sssom(document, field, warnings)
        if _is_json_ld(document):
            from ontoweld.alignment import rdf_reading

            return rdf_reading.read(records.to_json(document).encode(), field, warnings)
    if not keys or not isinstance(document.get("correspondences"), list):
        raise ValueError(
            "this JSON is not an alignment: it has no list named 'correspondences', or 'mappings' "
            "as in SSSOM, and is not JSON-LD"
        )
    if str(document.get("version", VERSION)) not in (str(VERSION), str(float(VERSION))):
        raise ValueError(f"this release reads alignments in JSON of version {VERSION} only")
    rows = []
    for number, record in enumerate(checked(document["correspondences"]), 1):
        try:
            rows.append(records.from_record(record))
        except ValueError as error:
            raise ValueError(f"correspondence {number}: {error}") from None
    return records.from_header(document, rows)


def _is_json_ld(document: object) -> bool:
    first = document[0] if isinstance(document, list) and document else document
    return isinstance(first, dict) and not first.keys().isdisjoint(("@context", "@graph", "@id"))


def _read_sssom(document: records.Record, field: str, warnings: list[str]) -> Result:
    from ontoweld.alignment.sssom_reading import read_mappings

    def slots(node: records.Record) -> records.Record:
        return {key: value for key, value in node.items() if key[:1] != "@" and value is not None}

    metadata = slots(document)
    mappings = metadata.pop("mappings", [])
    if not isinstance(mappings, list) or not all(isinstance(each, dict) for each in mappings):
        raise ValueError("in SSSOM/JSON, 'mappings' must be a list of objects")
    if "curie_map" not in metadata:
        metadata["curie_map"] = _context_prefixes(document.get("@context"))
    return read_mappings(metadata, list(map(slots, mappings)), field, warnings)


def _context_prefixes(context: object) -> dict[str, str]:
    """sssom-py writes the prefixes into a JSON-LD context, among the slots' definitions."""
    prefixes = {}
    for terms in context if isinstance(context, list) else [context]:
        for term, value in terms.items() if isinstance(terms, dict) else ():
            iri = value.get("@id") if isinstance(value, dict) and value.get("@prefix") else value
            if isinstance(iri, str) and ":" in iri and term[:1] != "@":
                prefixes[term] = iri
    return prefixes


def _entities(ontology: Ontology, in_scope: Flags | None) -> list[records.Record]:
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
    described = [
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
    for place in () if in_scope is None else (~in_scope[live]).nonzero()[0].tolist():
        described[place]["out_of_scope"] = True
    return described
