"""Which nodes are entities, and of what kind."""

import numpy as np
from numpy.typing import NDArray

from ontoweld.ontology import vocabulary
from ontoweld.ontology.arrays import Flags, Nodes
from ontoweld.ontology.columns import NO_KIND
from ontoweld.ontology.identifiers import NO_BASE, OWL, RDF, RDFS, SKOS, SKOSXL, XSD, namespace
from ontoweld.ontology.model import Kind
from ontoweld.ontology.structure import Structure, reachable

Kinds = NDArray[np.int8]
_EXCLUDED = NO_KIND + 1
_FILLERS = (OWL + "someValuesFrom", OWL + "allValuesFrom", OWL + "onClass")
_LITERAL_TYPES = (
    RDFS + "Literal", OWL + "real", OWL + "rational",
    *(RDF + name for name in ("PlainLiteral", "langString", "XMLLiteral", "HTML", "JSON")),
)  # fmt: skip


def is_property(kinds: Kinds) -> Flags:
    return (kinds >= Kind.OBJECT_PROPERTY.value) & (kinds <= Kind.RDF_PROPERTY.value)


def classify(structure: Structure, text_nodes: Nodes) -> tuple[Kinds, Flags]:
    """Each node's kind, and which nodes are datatypes.

    A declaration decides. Without one, a node's use does, as it would for an OWL editor.
    `text_nodes` stand for a name or a definition.
    """
    iris, built_in = structure.iris, vocabulary.BUILT_IN
    reserved = structure.mask(
        [node for node, iri in enumerate(iris) if "://www." in iri and iri.startswith(built_in)]
    )
    kinds = _declared(structure, text_nodes)
    datatypes = _datatypes(structure, kinds, reserved)
    kinds[reserved | datatypes | ~structure.named] = _EXCLUDED
    kinds[structure.graph.numbers([NO_BASE])] = _EXCLUDED
    _infer_properties(structure, kinds, datatypes)
    _infer_classes(structure, kinds)
    _infer_concepts(structure, kinds)
    _infer_individuals(structure, kinds, reserved)
    _infer_equivalents(structure, kinds)
    return np.minimum(kinds, NO_KIND), datatypes


def _assign(kinds: Kinds, nodes: Nodes, kind: int) -> None:
    """Give a kind to those of the nodes that have none yet."""
    if nodes.size:
        kinds[nodes[kinds[nodes] == NO_KIND]] = kind


def _declared(structure: Structure, text_nodes: Nodes) -> Kinds:
    kinds = np.full(structure.size, NO_KIND, np.int8)

    def declare(kind: Kind) -> None:
        types = [iri for iri, declared in vocabulary.DECLARATIONS.items() if declared == kind]
        _assign(kinds, structure.instances(*types), kind)

    for kind in (Kind.CLASS, Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY):
        declare(kind)
    _assign(kinds, structure.instances(*vocabulary.OBJECT_CHARACTERISTICS), Kind.OBJECT_PROPERTY)
    _assign(kinds, structure.instances(OWL + "AnnotationProperty"), _EXCLUDED)
    declare(Kind.RDF_PROPERTY)
    declare(Kind.CONCEPT)
    _assign(kinds, structure.instances(*vocabulary.NOT_ENTITIES), _EXCLUDED)
    _assign(kinds, text_nodes, _EXCLUDED)
    graph = structure.graph
    schemes = graph.pairs(SKOS + "inScheme", SKOS + "topConceptOf")[:, 1]
    _assign(kinds, schemes, _EXCLUDED)
    _assign(kinds, graph.pairs(SKOS + "hasTopConcept", SKOS + "member")[:, 0], _EXCLUDED)
    return kinds


def _datatypes(structure: Structure, kinds: Kinds, reserved: Flags) -> Flags:
    graph, iris = structure.graph, structure.iris
    datatypes = structure.mask(structure.instances(RDFS + "Datatype", OWL + "DataRange"))
    datatypes[kinds == Kind.CLASS.value] = False
    datatypes[[n for n in np.flatnonzero(reserved).tolist() if iris[n].startswith(XSD)]] = True
    datatypes[graph.numbers(_LITERAL_TYPES)] = True
    ranges, fillers = graph.pairs(RDFS + "range"), graph.pairs(*_FILLERS)
    restricted = structure.lookup(OWL + "onProperty")[fillers[:, 0]]
    for properties, values in ((ranges[:, 0], ranges[:, 1]), (restricted, fillers[:, 1])):
        of_data = (properties >= 0) & (kinds[properties] == Kind.DATA_PROPERTY.value)
        datatypes[values[of_data & (kinds[values] == NO_KIND) & ~reserved[values]]] = True
    return datatypes


def _infer_properties(structure: Structure, kinds: Kinds, datatypes: Flags) -> None:
    graph, hierarchy = structure.graph, structure.subproperties
    if (kinds[hierarchy] == NO_KIND).any():
        annotations = structure.instances(OWL + "AnnotationProperty").tolist()
        annotations += graph.numbers([vocabulary.LABEL, vocabulary.COMMENT])
        annotations += graph.numbers(SKOS + name for name in ("prefLabel", "altLabel", "note"))
        below = reachable(annotations, structure.property_children)
        _assign(kinds, np.array(list(below), np.intp), _EXCLUDED)
        _assign(kinds, hierarchy[structure.mask(annotations)[hierarchy[:, 0]], 1], _EXCLUDED)
        for kind in (Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY):
            _assign(kinds, hierarchy[(kinds[hierarchy] == kind.value).any(axis=1)], kind)

    fillers = graph.pairs(*_FILLERS, OWL + "onDataRange")
    restricted = structure.lookup(OWL + "onProperty")[fillers[:, 0]]
    of_data = datatypes[fillers[:, 1]]
    _assign(kinds, restricted[(restricted >= 0) & of_data], Kind.DATA_PROPERTY)
    _assign(kinds, restricted[restricted >= 0], Kind.OBJECT_PROPERTY)
    _assign(kinds, np.array(list(structure.relations), np.intp), Kind.OBJECT_PROPERTY)
    _assign(kinds, graph.pairs(OWL + "inverseOf"), Kind.OBJECT_PROPERTY)
    _assign(kinds, hierarchy, Kind.RDF_PROPERTY)
    _assign(kinds, graph.pairs(OWL + "onProperty")[:, 1], Kind.RDF_PROPERTY)
    _assign(kinds, graph.pairs(*vocabulary.DOMAINS, *vocabulary.RANGES)[:, 0], Kind.RDF_PROPERTY)


def _infer_classes(structure: Structure, kinds: Kinds) -> None:
    graph = structure.graph
    signatures = graph.pairs(*vocabulary.DOMAINS, *vocabulary.RANGES)
    groups = structure.members(OWL + "members")
    disjoint = structure.mask(structure.instances(OWL + "AllDisjointClasses"))
    equivalents = graph.pairs(OWL + "equivalentClass")
    for nodes in (
        structure.subclasses,
        structure.intersections,
        structure.unions,
        *structure.relations.values(),
        graph.pairs(OWL + "disjointWith", OWL + "complementOf"),
        graph.pairs(*_FILLERS)[:, 1],
        signatures[is_property(kinds[signatures[:, 0]]), 1],
        groups[disjoint[groups[:, 0]], 1],
        equivalents[~structure.named[equivalents].all(axis=1)],
    ):
        _assign(kinds, nodes, Kind.CLASS)


def _infer_concepts(structure: Structure, kinds: Kinds) -> None:
    graph = structure.graph
    # An extract of a thesaurus points to many concepts that it says nothing about.
    for nodes in (
        graph.pairs(*vocabulary.BROADER, *vocabulary.NARROWER)[:, 0],
        graph.pairs(SKOS + "inScheme", SKOS + "topConceptOf")[:, 0],
    ):
        _assign(kinds, nodes, Kind.CONCEPT)
    mentioned = graph.pairs(*vocabulary.BROADER, *vocabulary.NARROWER, SKOS + "hasTopConcept")[:, 1]
    if (kinds[mentioned] == NO_KIND).any():
        described = [*graph.texts(vocabulary.LABEL).nodes, *graph.texts(SKOS + "prefLabel").nodes]
        _assign(kinds, mentioned[structure.mask(described)[mentioned]], Kind.CONCEPT)


def _infer_individuals(structure: Structure, kinds: Kinds, reserved: Flags) -> None:
    graph, types = structure.graph, structure.types
    plain = ~reserved
    plain[graph.numbers([OWL + "NamedIndividual", OWL + "Thing"])] = True
    types = types[plain[types[:, 1]]]
    _assign(kinds, types[kinds[types[:, 0]] == NO_KIND, 1], Kind.CLASS)
    _assign(kinds, types[:, 0], Kind.INDIVIDUAL)
    # With no type at all, a preferred label is the only sign of a flat list of concepts.
    _assign(kinds, np.array(graph.texts(SKOS + "prefLabel").nodes, np.intp), Kind.CONCEPT)
    _assign(kinds, graph.pairs(SKOSXL + "prefLabel")[:, 0], Kind.CONCEPT)


def _infer_equivalents(structure: Structure, kinds: Kinds) -> None:
    """An undeclared equivalent in another namespace is a cross-reference, not an entity."""
    iris = structure.iris
    for name, default in (
        ("equivalentClass", Kind.CLASS),
        ("equivalentProperty", Kind.RDF_PROPERTY),
    ):
        pairs = structure.graph.pairs(OWL + name)
        _assign(kinds, pairs[(kinds[pairs] == NO_KIND).all(axis=1), 0], default)
        for pair in pairs[(kinds[pairs] == NO_KIND).any(axis=1)].tolist():
            if namespace(iris[pair[0]]) == namespace(iris[pair[1]]):
                _assign(kinds, np.array(pair), kinds[pair].min())
