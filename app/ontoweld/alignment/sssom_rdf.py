"""SSSOM's slots as RDF has them: between a node's properties and a mapping or a set's metadata."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from ontoweld.alignment import records
from ontoweld.alignment import sssom_format as sssom
from ontoweld.alignment.curies import Abbreviator, expand
from ontoweld.alignment.model import Alignment
from ontoweld.alignment.predicates import BUILT_IN_PREFIXES, SSSOM
from ontoweld.alignment.sssom_reading import MAX_NAMESPACE
from ontoweld.ontology.identifiers import NO_BASE, OWL, RDF, RDFS, SKOS, STANDARD_PREFIXES
from ontoweld.ontology.vocabulary import TYPE

Description = dict[str, list[str]]
"""A node's values by property. Those that are not a `Resource` are literals."""

_NAMESPACES = (SSSOM, "http://w3id.org/sssom/")  # The second is from before SSSOM 1.0.
_DC, _TERMS, _PAV = STANDARD_PREFIXES["dc"], STANDARD_PREFIXES["dcterms"], "http://purl.org/pav/"
_AUTHORED_ON, _CREATED = f"{_PAV}authoredOn", f"{_TERMS}created"
_BORROWED = {
    f"{OWL}annotatedSource": "subject_id",
    f"{OWL}annotatedProperty": "predicate_id",
    f"{OWL}annotatedTarget": "object_id",
    f"{RDF}subject": "subject_id",
    f"{RDF}predicate": "predicate_id",
    f"{RDF}object": "object_id",
    f"{OWL}versionInfo": "mapping_set_version",
    f"{_TERMS}title": "mapping_set_title",
    f"{_TERMS}description": "mapping_set_description",
    f"{_DC}description": "mapping_set_description",
    "http://www.w3.org/ns/prov#wasDerivedFrom": "mapping_set_source",
    f"{_TERMS}creator": "creator_id",
    f"{_DC}creator": "creator_id",
    f"{_PAV}authoredBy": "author_id",
    f"{_TERMS}license": "license",
    _AUTHORED_ON: "mapping_date",
    _CREATED: "mapping_date",
    f"{_DC}created": "publication_date",
    f"{_TERMS}issued": "publication_date",
    f"{RDFS}seeAlso": "see_also",
    f"{RDFS}comment": "comment",
}
"""The slots whose property is not SSSOM's namespace and their name."""
_ENUMERATED = {
    f"{OWL}Class": "owl class",
    f"{OWL}ObjectProperty": "owl object property",
    f"{OWL}DataProperty": "owl data property",
    f"{OWL}DatatypeProperty": "owl data property",
    f"{OWL}AnnotationProperty": "owl annotation property",
    f"{OWL}NamedIndividual": "owl named individual",
    f"{SKOS}Concept": "skos concept",
    f"{RDFS}Resource": "rdfs resource",
    f"{RDFS}Class": "rdfs class",
    f"{RDFS}Literal": "rdfs literal",
    f"{RDFS}Datatype": "rdfs datatype",
    f"{RDF}Property": "rdf property",
    f"{SSSOM}ComposedEntityExpression": "composed entity expression",
    f"{SSSOM}NegatedPredicate": "Not",
    f"{SSSOM}version1.0": "1.0",
    f"{SSSOM}version1.1": "1.1",
}
_ENUMERATIONS = {
    "subject_type",
    "object_type",
    "predicate_type",
    "predicate_modifier",
    "sssom_version",
}
_REFERENCES = {
    "record_id", "mapping_justification", "author_id", "reviewer_id", "creator_id",
    "subject_source", "object_source", "mapping_source", "mapping_tool_id", "curation_rule",
    "subject_match_field", "object_match_field", "subject_preprocessing", "object_preprocessing",
    "issue_tracker_item", "property", "type_hint", "match_type", "match_term_type",
}  # fmt: skip
"""The slots, besides the triple's own, that hold CURIEs in a table."""
_LISTS = {
    "mapping_set_source", "creator_id", "creator_label", "see_also", "cardinality_scope",
    "subject_match_field", "object_match_field", "subject_preprocessing", "object_preprocessing",
    "curation_rule", "curation_rule_text",
}  # fmt: skip
"""A set's slots that are lists even if they have one value."""
_LOCATIONS = ("license", "mapping_set_source", "mapping_provider", "see_also", "issue_tracker")
_SET_SLOTS = (
    "sssom_version", "mapping_set_version", "mapping_set_title", "mapping_set_description",
    "mapping_set_confidence", *_LOCATIONS, *sorted(_LISTS - {*_LOCATIONS}), "subject_type",
    "subject_source", "subject_source_version", "object_type", "object_source",
    "object_source_version", "predicate_type", "mapping_tool", "mapping_tool_id",
    "mapping_tool_version", "mapping_date", "publication_date", "similarity_measure", "other",
    "comment",
)  # fmt: skip
URL = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|^`\\]+")
_DEFINITIONS = "extension_definitions"
_STRUCTURE = (TYPE, f"{OWL}imports", "mappings", "curie_map", _DEFINITIONS)


class Resource(str):
    """An IRI, or `_:` and the name of a blank node."""

    __slots__ = ()


@lru_cache(maxsize=1024)
def slot_of(iri: str) -> str:
    """The slot that a property stands for; the IRI itself if it is none of SSSOM's."""
    if iri.startswith(_NAMESPACES):
        return iri.partition("/sssom/")[2]
    return _BORROWED.get(iri, iri)


def set_statements(alignment: Alignment) -> Iterator[tuple[str, str]]:
    """The properties and values of the standard's slots among a set's metadata, for writing."""
    properties = {slot: iri for iri, slot in reversed(_BORROWED.items())}
    properties["publication_date"] = f"{_TERMS}issued"
    enumerated = {name: iri for iri, name in _ENUMERATED.items()}
    prefixes = {**alignment.prefixes, **BUILT_IN_PREFIXES}
    for slot in _SET_SLOTS:
        given = alignment.metadata.get(slot, [])
        for value in given if isinstance(given, list) else [given]:
            text, iri = records.to_text(value), None
            if slot in _ENUMERATIONS:
                iri = enumerated.get(text)
            elif slot in _REFERENCES or slot in _LOCATIONS:
                iri = expand(text, prefixes) or (text if URL.fullmatch(text) else None)
            yield properties.get(slot, SSSOM + slot), Resource(iri) if iri else text


class SlotReader:
    """Reads the mapping sets and the mappings among a graph's nodes."""

    def __init__(
        self, nodes: Mapping[str, Description], prefixes: Mapping[str, str], warnings: list[str]
    ) -> None:
        self._nodes = nodes
        self._abbreviator = Abbreviator(
            {
                prefix: space
                for prefix, space in prefixes.items()
                if len(space) <= MAX_NAMESPACE and not space.startswith(NO_BASE)
            }
        )
        self._curie = cache(self._abbreviator)
        self.sets = [node for node in nodes if self._is_set(node)] or [
            node for node in nodes if f"{OWL}Ontology" in nodes[node].get(TYPE, ())
        ][:1]
        """The nodes of the mapping sets. In SSSOM/OWL, that is the ontology."""
        self.members = {member: s for s in self.sets for member in self._values(s, "mappings")}
        """The set of each mapping that one lists."""
        if len(self.sets) > 1:
            warnings.append(
                f"the file holds {len(self.sets)} mapping sets, which are merged; each row keeps "
                "what its set says about all its mappings, and names it in mapping_source"
            )
        self._renamed: dict[str, str] = {}
        definitions = [node for each in self.sets for node in self._values(each, _DEFINITIONS)]
        self._definitions = sorted(map(self._slots, definitions), key=str)
        for node in definitions:
            for iri in self._values(node, "property"):
                for name in self._values(node, "slot_name"):
                    self._renamed[iri] = str(name)
        # SSSOM 1.0 has authoredOn for the date of a mapping, and created for that of publication.
        if any(_AUTHORED_ON in properties for properties in nodes.values()):
            self._renamed[_CREATED] = "publication_date"
        self._shared: dict[str, dict[str, Any]] = {}
        if len(self.sets) > 1:
            for node, size in Counter(self.members.values()).items():
                self._shared[node] = self._handed_down(node)
                sssom.check_copies(self._shared[node].values(), size)

    def is_sssom(self, node: str) -> bool:
        """Whether a node is SSSOM's, and not just any axiom or ontology."""
        properties = self._nodes[node]
        terms = (*properties, *properties.get(TYPE, ()))
        return node in self.members or any(term.startswith(_NAMESPACES) for term in terms)

    def mapping(self, node: str) -> dict[str, Any]:
        """A mapping's slots. Its subject, predicate and object are left as they are."""
        slots = self._slots(node)
        # SSSOM/OWL states a mapping by an object property as "subclass of predicate some object".
        for target in filter(_is_blank, self._values(node, "object_id")):
            if fillers := self._values(target, f"{OWL}someValuesFrom"):
                predicates = self._values(target, f"{OWL}onProperty")
                slots |= {"predicate_id": next(iter(predicates), ""), "object_id": fillers[0]}
        if not _is_blank(node):
            slots.setdefault("record_id", self._curie(node))
        return self._shared.get(self.members.get(node, ""), {}) | slots

    def metadata(self) -> dict[str, Any]:
        """The set's slots as a table's header has them, if there is just one set."""
        slots: dict[str, Any] = {}
        if len(self.sets) == 1:
            if self.sets[0] and not _is_blank(self.sets[0]):
                slots["mapping_set_id"] = str(self.sets[0])
            for slot, value in self._slots(self.sets[0]).items():
                texts = list(map(str, value if isinstance(value, list) else [value]))
                slots[slot] = texts if slot in _LISTS or len(texts) > 1 else texts[0]
        return slots | ({_DEFINITIONS: self._definitions} if self._definitions else {})

    def prefixes(self) -> dict[str, str]:
        """The file's prefixes, and those made up for the slots read so far."""
        return self._abbreviator.prefixes

    def _handed_down(self, node: str) -> dict[str, Any]:
        """What the mappings of one of several sets keep of its metadata."""
        slots = {k: v for k, v in self._slots(node).items() if k in sssom.SCHEMA_COLUMNS}
        return slots if _is_blank(node) else slots | {"mapping_source": self._curie(node)}

    def _is_set(self, node: str) -> bool:
        properties = self._nodes[node]
        terms = (*properties, *properties.get(TYPE, ()))
        return any(slot_of(term) in ("MappingSet", "mappings") for term in terms)

    def _values(self, node: str, slot: str) -> list[str]:
        properties = self._nodes.get(node, {})
        return [value for iri in properties if slot_of(iri) == slot for value in properties[iri]]

    def _slots(self, node: str) -> dict[str, Any]:
        """Each slot's value, or the sorted list of them if it has several."""
        found: dict[str, list[str]] = {}
        for iri, values in self._nodes.get(node, {}).items():
            if (slot := self._renamed.get(iri) or slot_of(iri)) not in _STRUCTURE:
                for value in values:
                    if not _is_blank(value):
                        found.setdefault(slot, []).append(self._written(slot, value))
        return {
            slot: values[0] if len(set(values)) == 1 else sorted(set(values))
            for slot, values in found.items()
        }

    def _written(self, slot: str, value: str) -> str:
        if slot in sssom.TRIPLE_SLOTS or not isinstance(value, Resource):
            return value
        if slot in _ENUMERATIONS:
            return _ENUMERATED.get(value) or str(slot_of(value))
        return self._curie(value) if slot in _REFERENCES and value else str(value)


def _is_blank(value: str) -> bool:
    return isinstance(value, Resource) and value.startswith("_:")
