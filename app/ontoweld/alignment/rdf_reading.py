"""Alignments in any RDF or OWL syntax: our own Turtle, SSSOM's axioms, and mapping triples."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import Any

from pydantic import ByteSize

from ontoweld.alignment import records, sssom_reading
from ontoweld.alignment.curies import expand
from ontoweld.alignment.misspelling import meant_by
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import (
    DIFFERENCES,
    INVERSES,
    MAPPING_PREDICATES,
    OWN,
    SSSOM,
    relation_of,
)
from ontoweld.alignment.result import Result
from ontoweld.alignment.sssom_format import TRIPLE_SLOTS
from ontoweld.alignment.sssom_rdf import Description, Resource, SlotReader, slot_of
from ontoweld.io import compression
from ontoweld.io.documents import Document
from ontoweld.ontology import graph as graphs
from ontoweld.ontology import syntaxes
from ontoweld.ontology.identifiers import NO_BASE, OWL, RDFS, namespace
from ontoweld.ontology.syntaxes import detect
from ontoweld.ontology.vocabulary import TYPE
from ontoweld.progress import checkpoint
from ontoweld.settings import Settings

Triple = tuple[str, str, str]

_ANNOTATED = tuple(f"{OWL}annotated{part}" for part in ("Source", "Property", "Target"))
_STRUCTURE = (f"{RDFS}subClassOf", f"{RDFS}subPropertyOf", *DIFFERENCES)
_MAPPING = {*MAPPING_PREDICATES, *INVERSES.values()}
_OWN_ROW = f"{OWN}entity1"
_OWN_HEADER = {OWN + name: name for name in records.HEADER_FIELDS}


@dataclass
class _Statements:
    """A graph, sorted by what reads each part. Most files have only one of the parts."""

    own: list[records.Record]
    """What `turtle_format` wrote for each correspondence."""
    own_triples: set[Triple]
    """The triples that those annotate."""
    stated: dict[Triple, None]
    """The triples with a mapping predicate."""
    nodes: dict[str, Description]
    """All else that is said about each subject, in the order in which the file names them."""


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    """An axiom speaks for its triple, so a rejection stays one where the triple is stated too."""
    graph = _parse(data, field)
    warnings += graph.warnings
    found = _sort_out(graph)
    slots = SlotReader(found.nodes, graph.prefixes, warnings)
    mappings, described = _axioms(found.nodes, slots)
    described |= found.own_triples
    rows = []
    for triple in found.stated:
        if triple not in described and _links_ontologies(*triple):
            if isinstance(triple[2], Resource):
                rows.append(_plain_row(*triple))
            else:
                mappings.append(_with_literal(dict(zip(TRIPLE_SLOTS, triple, strict=True))))

    # Our files declare this property, so that even an empty one is known.
    is_ours = bool(found.own) or _OWN_ROW in found.nodes
    if not (is_ours or rows or mappings or any(map(slots.is_sssom, slots.sets))):
        raise ValueError(
            f"this {graph.syntax} is not an alignment: it has no mapping triples or SSSOM mappings"
        )
    metadata = {} if is_ours else slots.metadata()
    metadata["curie_map"] = slots.prefixes()
    # RDF has no order, and every syntax should give the same rows.
    mappings = sorted(map(_bracketed, mappings), key=str)
    result = sssom_reading.read_mappings(metadata, mappings, field, warnings)
    rows = sorted([*result, *result.asides, *rows], key=_order)
    pairs, asides = list(filterfalse(records.is_aside, rows)), filter(records.is_aside, rows)
    if not is_ours:
        return replace(result, correspondences=pairs, asides=tuple(asides))
    ours = records.from_header(_own_header(found.nodes), [*map(_own_row, found.own), *pairs])
    prefixes = {**result.prefixes, **ours.prefixes} if rows else ours.prefixes
    return replace(ours, asides=(*ours.asides, *asides), prefixes=prefixes)


def _parse(data: bytes, field: str) -> graphs.RdfGraph:
    """The statements, by the ontologies' readers. The caller has limited the size of `data`."""
    settings = Settings.model_construct(max_expanded_bytes=ByteSize(len(data)))
    member = next(compression.expand(Document(field, data), settings))
    try:
        syntax = detect.detect(member)
    except detect.NotAnOntologyError:
        raise ValueError(
            "this is not an alignment: it has no Alignment element, and is not RDF or OWL"
        ) from None
    if syntax in (detect.TABLE, detect.OBO):  # The parser says best what is wrong with the file.
        syntax = detect.TURTLE
    return syntaxes.parse(syntax, member, NO_BASE, graphs.RdfGraph(field, max_entities=len(data)))


def _sort_out(graph: graphs.RdfGraph) -> _Statements:
    names = [Resource(key.removeprefix(NO_BASE) if ":" in key else f"_:{key}") for key in graph.ids]
    _check_lengths(graph, names)

    def objects(predicate: str) -> Iterator[tuple[int, str]]:
        flat, texts = graph.resources.get(predicate, []), graph.texts(predicate)
        yield from zip(flat[::2], map(names.__getitem__, flat[1::2]), strict=True)
        yield from zip(texts.nodes, texts.texts, strict=True)

    own: dict[int, records.Record] = {node: {} for node in sorted(dict(objects(_OWN_ROW)))}
    annotated = [dict(objects(part)) if own else {} for part in _ANNOTATED]
    stated: dict[Triple, None] = {}
    nodes: defaultdict[int, Description] = defaultdict(dict)
    for predicate in map(Resource, sorted({*graph.resources, *graph.literals})):
        checkpoint()
        key = predicate.removeprefix(OWN) if predicate.startswith(OWN) else ""
        is_mapping = _is_mapping_predicate(predicate)
        for subject, value in objects(predicate):
            if subject in own:
                if key:
                    own[subject][key] = str(value)
            elif is_mapping and names[subject][:2] != "_:":
                stated[names[subject], predicate, value] = None
            else:
                nodes[subject].setdefault(str(predicate), []).append(value)
    triples = zip(*([part.get(node, "") for node in own] for part in annotated), strict=True)
    others: dict[str, Description] = {names[node]: nodes[node] for node in sorted(nodes)}
    return _Statements(list(own.values()), set(triples), stated, others)


def _check_lengths(graph: graphs.RdfGraph, names: Sequence[str]) -> None:
    """The graph holds a long IRI once, but each row that is written would hold it again."""
    predicates = {*graph.resources, *graph.literals}
    if max(map(len, [*names, *predicates]), default=0) <= graphs.LONG_NAME:
        return
    total = 0
    for predicate in predicates:
        flat, subjects = graph.resources.get(predicate, []), graph.texts(predicate).nodes
        lengths = [len(names[node]) for node in (*flat, *subjects)]
        lengths += [len(predicate)] * (len(flat) // 2 + len(subjects))
        total += sum(length for length in lengths if length > graphs.LONG_NAME)
    if total > graphs.MAX_LONG_NAMES:
        raise graphs.long_names(graph.field)


def _own_header(nodes: Mapping[str, Description]) -> records.Record:
    return {
        _OWN_HEADER[iri]: records.from_json(properties[iri][0])
        for properties in nodes.values()
        for iri in properties.keys() & _OWN_HEADER.keys()
    }


def _own_row(record: records.Record) -> Correspondence:
    if "metadata" in record:
        record["metadata"] = records.from_json(record["metadata"])
    return records.from_record(record)


def _plain_row(subject: str, predicate: str, object_: str) -> Correspondence:
    relation = relation_of(predicate)
    return Correspondence(
        str(subject), str(object_), relation, predicate=str(predicate), rated=False
    )


def _order(row: Correspondence) -> tuple[str, ...]:
    return row.entity1, row.predicate or "", row.entity2


def _axioms(
    nodes: Mapping[str, Description], slots: SlotReader
) -> tuple[list[dict[str, Any]], set[Triple]]:
    """The mappings that axioms describe, and the triples that those axioms speak for."""
    mappings, described = [], set()
    for node, properties in nodes.items():
        if node in slots.members or _is_axiom(properties):
            checkpoint()
            mapping = slots.mapping(node)
            parts = (mapping.get(slot, "") for slot in TRIPLE_SLOTS)
            subject, predicate, object_ = (_spelt_out(part, slots.prefixes()) for part in parts)
            described.add((subject, predicate, object_))
            # OWL tools write an equivalence either way round.
            described.add((object_, INVERSES.get(predicate.lower(), ""), subject))
            if slots.is_sssom(node) or _is_mapping(mapping):
                mappings.append(_with_literal(mapping))
    return mappings, described


def _spelt_out(part: object, prefixes: Mapping[str, str]) -> str:
    """An axiom may give a part of its triple as the text of a CURIE."""
    return (type(part) is str and expand(part, prefixes)) or str(part)


def _is_axiom(properties: Description) -> bool:
    """Whether a node is about a statement. A modifier alone must not pass unnoticed either."""
    about_statement = ("predicate_id", "predicate_modifier")
    return f"{SSSOM}Mapping" in properties.get(TYPE, ()) or any(
        slot_of(iri) in about_statement for iri in properties
    )


def _is_mapping(axiom: Mapping[str, Any]) -> bool:
    """Whether an axiom without SSSOM's slots annotates a mapping triple, not a synonym, say."""
    triple: list[Any] = [axiom.get(slot) for slot in TRIPLE_SLOTS]
    if not all(isinstance(part, str) for part in triple):
        return False
    return _is_mapping_predicate(triple[1]) and _links_ontologies(*triple)


def _is_mapping_predicate(iri: str) -> bool:
    """A misspelt one counts, so that its rows are not lost, and a check can name them."""
    return iri in _MAPPING or meant_by(iri) is not None


def _links_ontologies(subject: str, predicate: str, object_: str) -> bool:
    """Class expressions, and a hierarchy or disjointness within one namespace, are no mappings."""
    if not (subject and object_) or "_:" in (subject[:2], object_[:2]):
        return False
    return predicate not in _STRUCTURE or (
        namespace(subject) != namespace(object_) and not object_.startswith((OWL, RDFS))
    )


def _with_literal(mapping: dict[str, Any]) -> dict[str, Any]:
    """An object that is text makes a literal mapping, unless it spells an IRI or a CURIE."""
    text = mapping.get("object_id")
    if type(text) is not str or (":" in text and " " not in text.strip()):
        return mapping
    del mapping["object_id"]
    return mapping | {"object_label": text, "object_type": records.LITERAL}


def _bracketed(mapping: dict[str, Any]) -> dict[str, Any]:
    """With its IRIs in angle brackets, so that none is taken for a CURIE."""
    iris = (slot for slot in TRIPLE_SLOTS if isinstance(mapping.get(slot), Resource))
    return mapping | {slot: f"<{mapping[slot]}>" for slot in iris}
