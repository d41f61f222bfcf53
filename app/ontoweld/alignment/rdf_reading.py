"""Alignments in any RDF or OWL syntax: our own Turtle, SSSOM's axioms, and mapping triples."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ByteSize

from ontoweld.alignment import records, sssom_reading
from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import INVERSES, MAPPING_PREDICATES, OWN, SEMAPV, SSSOM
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
_HIERARCHY = (f"{RDFS}subClassOf", f"{RDFS}subPropertyOf")
_MAPPING = {*MAPPING_PREDICATES, *(iri for iri in INVERSES.values() if iri.startswith(SEMAPV))}
_OWN_ROW = f"{OWN}entity1"
_OWN_HEADER = {OWN + name: name for name in records.HEADER_FIELDS}


def read(data: bytes, field: str, warnings: list[str]) -> Result:
    """An axiom speaks for its triple, so a rejection stays one where the triple is stated too."""
    graph = _parse(data, field)
    warnings += graph.warnings
    nodes = _describe(graph)
    slots = SlotReader(nodes, graph.prefixes, warnings)
    # Our files declare this property, so that even an empty one is known.
    is_ours = _OWN_ROW in nodes or any(_OWN_ROW in properties for properties in nodes.values())
    own: list[Correspondence] = []
    header: dict[str, Any] = {}
    mappings: list[dict[str, Any]] = []
    described: set[Triple] = set()
    for node, properties in nodes.items():
        checkpoint()
        if _OWN_ROW in properties:
            own.append(_own_row(properties))
            if all(part in properties for part in _ANNOTATED):
                source, predicate, target = (properties[part][0] for part in _ANNOTATED)
                described.add((source, predicate, target))
        elif node in slots.members or _is_axiom(properties):
            mapping = slots.mapping(node)
            subject, predicate, object_ = _triple(mapping)
            if slots.is_sssom(node) or _is_mapping(mapping):
                mappings.append(_with_literal(mapping))
            described.add((subject, predicate, object_))
            # OWL tools write an equivalence either way round.
            described.add((object_, INVERSES.get(predicate.lower(), ""), subject))
        elif is_ours:
            for iri in properties.keys() & _OWN_HEADER.keys():
                header[_OWN_HEADER[iri]] = records.from_json(properties[iri][0])
    mappings += (
        _with_literal(dict(zip(TRIPLE_SLOTS, triple, strict=True)))
        for triple in _stated(nodes)
        if triple not in described
    )
    # RDF has no order, and every syntax should give the same rows.
    mappings.sort(key=lambda m: (_triple(m), str(m)))

    if not (is_ours or mappings or any(map(slots.is_sssom, slots.sets))):
        raise ValueError(
            f"this {graph.syntax} is not an alignment: it has no mapping triples or SSSOM mappings"
        )
    metadata = {} if is_ours else slots.metadata()
    metadata["curie_map"] = slots.prefixes()
    others = sssom_reading.read_mappings(metadata, list(map(_bracketed, mappings)), field, warnings)
    if not is_ours:
        return others
    ours = records.from_header(header, [*own, *others])
    if not mappings:
        return ours
    prefixes = {**others.prefixes, **ours.prefixes}
    return replace(ours, asides=(*ours.asides, *others.asides), prefixes=prefixes)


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


def _describe(graph: graphs.RdfGraph) -> dict[str, Description]:
    """What is said about each subject, in the order in which the file first names them."""
    names = [Resource(key.removeprefix(NO_BASE) if ":" in key else f"_:{key}") for key in graph.ids]
    found: defaultdict[int, Description] = defaultdict(dict)
    long = 0
    for predicate in sorted({*graph.resources, *graph.literals}):
        checkpoint()
        flat, texts = graph.resources.get(predicate, []), graph.texts(predicate)
        subjects = [*flat[::2], *texts.nodes]
        values = [*(names[node] for node in flat[1::2]), *texts.texts]
        # The graph holds an IRI once, but each row that is written holds it again.
        lengths = [len(names[node]) for node in (*flat, *texts.nodes)]
        lengths += [len(predicate)] * len(subjects)
        long += sum(length for length in lengths if length > graphs.LONG_NAME)
        if long > graphs.MAX_LONG_NAMES:
            raise graphs.long_names(graph.field)
        for subject, value in dict.fromkeys(zip(subjects, values, strict=True)):
            found[subject].setdefault(predicate, []).append(value)
    return {names[node]: found[node] for node in sorted(found)}


def _own_row(properties: Description) -> Correspondence:
    """The reverse of what `turtle_format` writes for a correspondence."""
    record: dict[str, Any] = {
        iri.removeprefix(OWN): str(values[0])
        for iri, values in properties.items()
        if iri.startswith(OWN)
    }
    if "metadata" in record:
        record["metadata"] = records.from_json(record["metadata"])
    return records.from_record(record)


def _triple(mapping: Mapping[str, Any]) -> list[str]:
    return [str(mapping.get(slot, "")) for slot in TRIPLE_SLOTS]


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
    return triple[1] in _MAPPING and _links_ontologies(*triple)


def _stated(nodes: Mapping[str, Description]) -> Iterator[Triple]:
    for subject, properties in nodes.items():
        for predicate in map(Resource, _MAPPING.intersection(properties)):
            for object_ in properties[predicate]:
                if _links_ontologies(subject, predicate, object_):
                    yield subject, predicate, object_


def _links_ontologies(subject: str, predicate: str, object_: str) -> bool:
    """Class expressions, and a hierarchy within one namespace, belong to an ontology."""
    if not (subject and object_) or "_:" in (subject[:2], object_[:2]):
        return False
    return predicate not in _HIERARCHY or (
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
