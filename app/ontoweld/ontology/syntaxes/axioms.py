"""OWL 2 axioms as statements, following the W3C mapping as far as a matcher needs it.

The readers of OWL/XML and functional syntax give an axiom as a list: its name, then its operands.
An operand is a node's key, a `(text, language)` literal, or another such list.
"""

from itertools import pairwise
from typing import Any

from ontoweld.ontology import vocabulary
from ontoweld.ontology.graph import RdfGraph
from ontoweld.ontology.identifiers import OWL, RDFS

Term = list[Any]

DECLARED = {
    "Class": OWL + "Class",
    "ObjectProperty": OWL + "ObjectProperty",
    "DataProperty": OWL + "DatatypeProperty",
    "AnnotationProperty": OWL + "AnnotationProperty",
    "NamedIndividual": OWL + "NamedIndividual",
    "Datatype": RDFS + "Datatype",
}
_BINARY = {
    "SubClassOf": vocabulary.SUBCLASS,
    "EquivalentClasses": OWL + "equivalentClass",
    "SameIndividual": OWL + "sameAs",
    "InverseObjectProperties": OWL + "inverseOf",
}
_OF_PROPERTY: dict[str, str] = {}  # the type that an axiom gives its first operand
for _sort in ("Object", "Data", "Annotation"):
    _names = {
        f"Sub{_sort}PropertyOf": vocabulary.SUBPROPERTY,
        f"Equivalent{_sort}Properties": OWL + "equivalentProperty",
        f"{_sort}PropertyDomain": RDFS + "domain",
        f"{_sort}PropertyRange": RDFS + "range",
    }
    _BINARY |= _names
    _OF_PROPERTY |= dict.fromkeys([*_names, f"Functional{_sort}Property"], f"{_sort}Property")
for _iri in vocabulary.OBJECT_CHARACTERISTICS:
    _OF_PROPERTY[_iri.removeprefix(OWL).replace("Property", "ObjectProperty")] = "ObjectProperty"
_ASSERTIONS = ("AnnotationAssertion", "DataPropertyAssertion", "ObjectPropertyAssertion")
_DISJOINT = {
    "DisjointClasses": "AllDisjointClasses",
    "DisjointObjectProperties": "AllDisjointProperties",
    "DisjointDataProperties": "AllDisjointProperties",
}
_UNUSED = (
    "HasKey", "DifferentIndividuals", "DatatypeDefinition", "DLSafeRule",
    "NegativeObjectPropertyAssertion", "NegativeDataPropertyAssertion", "DescriptionGraphRule",
)  # fmt: skip
_LISTS = {"IntersectionOf": "intersectionOf", "UnionOf": "unionOf"}
_RESTRICTIONS = {
    "SomeValuesFrom": "someValuesFrom",
    "AllValuesFrom": "allValuesFrom",
    "HasValue": "hasValue",
    "HasSelf": "hasSelf",
}
_CARDINALITIES = {
    "MinCardinality": "minQualifiedCardinality",
    "MaxCardinality": "maxQualifiedCardinality",
    "ExactCardinality": "qualifiedCardinality",
}


class MalformedError(Exception):
    """An axiom has the wrong operands."""


def add_axiom(graph: RdfGraph, axiom: Term, header: int) -> None:
    """Add an axiom, an import or an annotation of the ontology whose node is `header`."""
    name, *operands = axiom
    notes = []
    try:
        while operands and type(operands[0]) is list and operands[0][0] == "Annotation":
            notes.append(operands.pop(0))
        _add(graph, name, operands, header)
        if notes and name == "AnnotationAssertion":
            _add_synonym_types(graph, operands, notes)
        if notes:
            _add_mapping(graph, name, operands, notes)
    except (IndexError, KeyError, TypeError, ValueError):
        raise MalformedError(f"{name[:100]} has the wrong operands") from None


def _add(graph: RdfGraph, name: str, operands: Term, header: int) -> None:
    if name in _OF_PROPERTY and type(operands[0]) is str:
        graph.declare(graph.ids[operands[0]], DECLARED[_OF_PROPERTY[name]])
    if name in _ASSERTIONS:
        predicate, subject, value = operands
        if type(predicate) is list:
            (_, predicate), subject, value = predicate, value, subject
        _state(graph, _node(graph, subject), predicate, value)
    elif name == "Declaration":
        [[kind, iri]] = operands
        graph.declare(_node(graph, iri), DECLARED[kind])
    elif name in _BINARY:
        first, second, *others = operands
        # Each pair gets nodes of its own, as in RDF: a shared one would link the named classes.
        for start, end in [
            (first, second),
            *((first, other) for other in others),
            *pairwise(operands[1:]),
        ]:
            graph.add(_node(graph, start), _BINARY[name], _node(graph, end))
    elif name == "ClassAssertion":
        expression, individual = operands
        graph.add(_node(graph, individual), vocabulary.TYPE, _node(graph, expression))
    elif name == "DisjointClasses" and len(operands) == 2:
        graph.add(_node(graph, operands[0]), OWL + "disjointWith", _node(graph, operands[1]))
    elif name in _DISJOINT:
        node = graph.blank()
        graph.declare(node, OWL + _DISJOINT[name])
        graph.add(node, OWL + "members", _list(graph, operands))
    elif name == "DisjointUnion":
        graph.add(_node(graph, operands[0]), OWL + "disjointUnionOf", _list(graph, operands[1:]))
    elif name == "Annotation":
        _state(graph, header, *operands)
    elif name == "Import":
        graph.add(header, OWL + "imports", _node(graph, operands[0]))
    elif name not in _OF_PROPERTY and name not in _UNUSED:
        graph.warn(f"axioms of the unknown kind {name[:100]} were skipped")


def _state(graph: RdfGraph, subject: int, predicate: Any, value: Any) -> None:
    if type(predicate) is not str:
        raise TypeError
    if type(value) is tuple:
        graph.add_text(subject, predicate, *value)
    else:
        graph.add(subject, predicate, _node(graph, value))


def _add_synonym_types(graph: RdfGraph, operands: Term, notes: list[Term]) -> None:
    _, subject, value = operands
    for *_, predicate, note in notes:
        if predicate in vocabulary.SYNONYM_TYPES:
            node = graph.blank()
            _state(graph, node, OWL + "annotatedSource", subject)
            _state(graph, node, OWL + "annotatedTarget", value)
            _state(graph, node, predicate, note)


def _add_mapping(graph: RdfGraph, name: str, operands: Term, notes: list[Term]) -> None:
    """SSSOM/OWL keeps a mapping's slots, such as a rejection, in the annotations of its axiom."""
    triple = [_BINARY[name], *operands] if name in _BINARY else operands
    is_triple = len(triple) == 3 and (name in _BINARY or name in _ASSERTIONS)
    if is_triple and any("://w3id.org/sssom/" in note[-2] for note in notes):
        node = graph.blank()
        for part, term in zip(("Property", "Source", "Target"), triple, strict=True):
            _state(graph, node, f"{OWL}annotated{part}", term)
        for *_, predicate, value in notes:
            _state(graph, node, predicate, value)


def _list(graph: RdfGraph, operands: Term) -> int:
    return graph.add_list([_node(graph, operand) for operand in operands])


def _node(graph: RdfGraph, term: Any) -> int:
    """The node of an entity, or a new one that stands for an expression."""
    if type(term) is str:
        return graph.ids[term]
    if type(term) is not list:
        raise TypeError
    name, *operands = term
    node = graph.blank()
    form = name.removeprefix("Object").removeprefix("Data")
    filler = "onClass" if name.startswith("Object") else "onDataRange"
    if form in _RESTRICTIONS:
        graph.add(node, OWL + "onProperty", _node(graph, operands[0]))
        if len(operands) > 1:
            _state(graph, node, OWL + _RESTRICTIONS[form], operands[-1])
    elif form in _CARDINALITIES:
        (count, _), restricted, *qualifier = operands
        graph.add(node, OWL + "onProperty", _node(graph, restricted))
        if qualifier:
            _state(graph, node, OWL + _CARDINALITIES[form], (count, None))
            _state(graph, node, OWL + filler, qualifier[0])
    elif form in _LISTS:
        graph.add(node, OWL + _LISTS[form], _list(graph, operands))
    elif name == "ObjectComplementOf":
        _state(graph, node, OWL + "complementOf", operands[0])
    elif name == "DatatypeRestriction":
        _state(graph, node, OWL + "onDatatype", operands[0])
    return node
