"""OBO Graphs JSON."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from ontoweld.io.compression import Member
from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import OIO, OWL, RDFS, expand
from ontoweld.ontology.syntaxes.jsonevents import OBJECT, Cursor

_TYPES = {
    "CLASS": OWL + "Class",
    "INDIVIDUAL": OWL + "NamedIndividual",
    "OBJECT": OWL + "ObjectProperty",
    "DATA": OWL + "DatatypeProperty",
    "ANNOTATION": OWL + "AnnotationProperty",
}
_EDGES = {
    "is_a": vocabulary.SUBCLASS,
    "subClassOf": vocabulary.SUBCLASS,
    "subPropertyOf": vocabulary.SUBPROPERTY,
    "inverseOf": OWL + "inverseOf",
    "type": vocabulary.TYPE,
}
_URL = ("http://", "https://")
_SYNONYMS = {iri.removeprefix(OIO): iri for iri in vocabulary.SYNONYMS.values()}


def read(member: Member, base: str, graph: RdfGraph) -> RdfGraph:
    cursor = Cursor(member, graph)
    reader = _Reader(graph, cursor)
    reader.read_graph(outermost=True)
    cursor.finish()
    reader.finish()
    return graph


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, bool | int | float):
        return str(value)
    raise TypeError


class _Reader:
    def __init__(self, graph: RdfGraph, cursor: Cursor) -> None:
        self.graph, self.cursor = graph, cursor
        self.iri = cache(lambda identifier: expand(_text(identifier), graph.idspaces))
        self.is_abbreviation = cache(vocabulary.marks_abbreviation)
        self.edges: dict[str, list[int]] = defaultdict(list)
        self.individuals: set[int] = set()
        self.properties: list[int] = []
        self.untyped: list[int] = []
        self.sections: dict[str, Callable[[Any], None]] = {
            "nodes": self.add_node,
            "edges": self.add_edge,
            "equivalentNodesSets": self.add_equivalents,
            "logicalDefinitionAxioms": self.add_logical_definition,
            "domainRangeAxioms": self.add_domain_and_range,
        }

    def node(self, identifier: Any) -> int:
        """Nearly every identifier is an IRI already, and needs no look-up in the cache."""
        is_iri = type(identifier) is str and identifier[:7] == "http://"
        return self.graph.ids[identifier if is_iri else self.iri(identifier)]

    def read_graph(self, outermost: bool = False) -> None:
        cursor, header, meta = self.cursor, None, None
        for key in cursor.members():
            if key == "graphs" and outermost:
                for _ in cursor.elements():
                    self.read_graph()
            elif key == "id":
                if isinstance(identifier := cursor.value(), str):
                    self.graph.declare(header := self.node(identifier), OWL + "Ontology")
            elif key == "meta" and cursor.kind == OBJECT:
                meta = cursor.value()
            elif key == "@context" and cursor.kind == OBJECT:
                for prefix, iri in cursor.value().items():
                    if isinstance(iri, str) and "://" in iri:
                        self.graph.idspaces[prefix] = self.graph.namespace(iri)
            elif key in self.sections:
                add = self.sections[key]
                for _ in cursor.elements():
                    item = cursor.value()
                    try:
                        add(item)
                    except (AttributeError, KeyError, TypeError):
                        cause = (
                            f'an entry of "{key}" does not have the form that OBO Graphs gives it'
                        )
                        raise cursor.error(cause) from None
            else:
                for _ in cursor.elements():
                    cursor.value()
        if header is not None and meta and isinstance(version := meta.get("version"), str):
            self.graph.add_text(header, vocabulary.VERSION, version)

    def add_node(self, item: Any) -> None:
        graph, literals = self.graph, self.graph.literals
        node, kind = self.node(item["id"]), item.get("type")
        if declared := _TYPES.get(item.get("propertyType") or kind):
            graph.declare(node, declared)
        else:
            (self.properties if kind == "PROPERTY" else self.untyped).append(node)
        if kind == "INDIVIDUAL":
            self.individuals.add(node)
        if label := item.get("lbl") or item.get("label"):
            literals[vocabulary.LABEL].extend((node, _text(label), None))
        if not (meta := item.get("meta")):
            return
        if definition := (meta.get("definition") or {}).get("val"):
            literals[vocabulary.DEFINITION].extend((node, _text(definition), None))
        if meta.get("deprecated"):
            graph.add_text(node, vocabulary.DEPRECATED, _text(meta["deprecated"]))
        for comment in meta.get("comments") or ():
            graph.add_text(node, vocabulary.COMMENT, _text(comment))
        for synonym in meta.get("synonyms") or ():
            name = synonym.get("pred") or "hasRelatedSynonym"
            predicate = _SYNONYMS.get(name) or (self.iri(name) if ":" in name else OIO + name)
            if synonym.get("synonymType") and self.is_abbreviation(synonym["synonymType"]):
                predicate = vocabulary.ABBREVIATION
            literals[predicate].extend((node, _text(synonym.get("val") or ""), None))
        for entry in meta.get("basicPropertyValues") or ():
            if not (name := entry.get("pred")) or (value := entry.get("val")) is None:
                continue
            predicate, text = self.iri(name), _text(value)
            # The format writes IRIs and text alike, so a URL under a built-in property is an IRI.
            if text.startswith(_URL) and predicate.startswith(vocabulary.BUILT_IN):
                graph.add(node, predicate, graph.ids[text])
            elif predicate not in graph.unused:
                literals[predicate].extend((node, text, None))
        if vocabulary.XREF not in graph.unused:
            for xref in meta.get("xrefs") or ():
                graph.add_text(node, vocabulary.XREF, _text(xref["val"]))

    def add_edge(self, item: Any) -> None:
        subject = item["sub"] if "sub" in item else item["subj"]
        self.edges[_text(item["pred"])].extend((self.node(subject), self.node(item["obj"])))

    def add_equivalents(self, item: Any) -> None:
        nodes = [self.node(identifier) for identifier in item.get("nodeIds") or ()]
        for node in nodes[1:]:
            self.graph.add(nodes[0], OWL + "equivalentClass", node)

    def add_logical_definition(self, item: Any) -> None:
        node = self.node(item["definedClassId"])
        for genus in item.get("genusIds") or ():
            self.graph.add(node, vocabulary.SUBCLASS, self.node(genus))
        for restriction in filter(None, item.get("restrictions") or ()):
            if restriction.get("propertyId") and restriction.get("fillerId"):
                pair = (node, self.node(restriction["fillerId"]))
                self.graph.existentials[self.iri(restriction["propertyId"])] += pair

    def add_domain_and_range(self, item: Any) -> None:
        node = self.node(item["predicateId"])
        for end in ("domain", "range"):
            for identifier in item.get(end + "ClassIds") or ():
                self.graph.add(node, RDFS + end, self.node(identifier))

    def finish(self) -> None:
        graph = self.graph
        for name, flat in self.edges.items():
            iri = _EDGES.get(name) or self.iri(name)
            if iri.startswith(vocabulary.BUILT_IN):
                graph.resources[iri] += flat
            else:
                graph.add_relation(iri, flat, self.individuals)

        # Older files do not say which properties are annotations. An annotation is in no edge.
        related = set(graph.numbers([*graph.existentials, *graph.resources]))
        for predicate in (RDFS + "domain", RDFS + "range", OWL + "inverseOf"):
            related.update(graph.resources.get(predicate, ()))
        annotating = set(graph.numbers([*graph.literals, *graph.unused])) - related
        for node in self.properties:
            graph.declare(node, _TYPES["ANNOTATION" if node in annotating else "OBJECT"])
        others = related | annotating | set(graph.resources.get(vocabulary.SUBPROPERTY, ()))
        for node in self.untyped:
            if node not in others:
                graph.declare(node, _TYPES["CLASS"])
