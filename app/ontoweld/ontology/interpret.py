"""From statements to an `Ontology`: one reading for every syntax."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ontoweld import progress
from ontoweld.errors import ParseError
from ontoweld.ontology import vocabulary
from ontoweld.ontology.annotations import Annotations
from ontoweld.ontology.arrays import Flags, Nodes
from ontoweld.ontology.columns import NO_KIND, Facts, assemble, clean_texts
from ontoweld.ontology.entities import Kinds, classify
from ontoweld.ontology.graph import RdfGraph, listing, too_many_entities
from ontoweld.ontology.identifiers import NO_BASE, OWL, RDFS, SKOS, namespace
from ontoweld.ontology.links import find_links
from ontoweld.ontology.model import Kind, Link, Ontology, Scope
from ontoweld.ontology.structure import Structure
from ontoweld.ontology.vocabulary import Role


def interpret(graph: RdfGraph, label_properties: Iterable[str], cross_references: bool) -> Ontology:
    """The entities, names and links that the statements describe."""
    structure = Structure(graph)
    annotations = Annotations(structure, label_properties)
    kinds, datatypes = classify(structure, annotations.text_nodes)
    progress.checkpoint()
    names = annotations.names()
    replacements = annotations.replacements()
    # Between individuals, being replaced is a fact about the world, not about the ontology.
    replaced = replacements[kinds[replacements[:, 0]] != Kind.INDIVIDUAL.value, 0]
    deprecated = annotations.deprecated(replaced)

    alt_ids = sorted(annotations.references(vocabulary.ALT_ID))
    merged = {iri: node for node, iri in alt_ids}
    former = np.array(graph.numbers(merged), np.intp)
    if len(former):
        for node in former[(kinds[former] != NO_KIND) & ~deprecated[former]].tolist():
            del merged[structure.iris[node]]
        # OWL releases spell out each of OBO's `alt_id`s as a nameless deprecated class.
        labelled = structure.mask([node for _, part in names[Scope.LABEL] for node in part.nodes])
        kinds[former[deprecated[former] & ~labelled[former]]] = NO_KIND
    _check_count(graph, int((kinds != NO_KIND).sum()))

    links = find_links(structure, kinds, annotations.predicates)
    links[Link.REPLACED_BY] = [replacements]
    progress.checkpoint()
    headers = _headers(structure)
    # Where several terms list one `alt_id`, each is a successor, and `merged` holds only the last.
    further_heirs = _without_base(
        (iri, structure.iris[node])
        for node, iri in alt_ids
        if merged.get(iri, node) != node and kinds[node] != NO_KIND
    )
    facts = Facts(
        iris=_as_written(structure, kinds),
        kinds=kinds,
        deprecated=deprecated,
        names=names,
        definitions=annotations.definitions(),
        links=links,
        values=_values(structure, kinds, annotations, datatypes, links[Link.RANGE][0]),
        merged=merged,
        outside_successors=[*_outside_successors(graph, annotations, kinds), *further_heirs],
        consider=_without_base(annotations.statements(Role.CONSIDER)),
        cross_references=_cross_references(structure, annotations) if cross_references else {},
        versions=_versions(structure, headers[0]) if headers else (),
        gap=graph.gap,
        non_entities=_non_entities(structure, kinds),
    )
    prefixes = {name: iri for name, iri in graph.prefixes.items() if not iri.startswith(NO_BASE)}
    own = next((structure.iris[node] for node in headers if structure.named[node]), "")
    return assemble(facts, own.removeprefix(NO_BASE), graph.syntax, prefixes, graph.warnings)


def _check_count(graph: RdfGraph, entities: int) -> None:
    if entities > graph.max_entities:
        raise too_many_entities(graph.max_entities, graph.field)
    if not entities:
        cause = f"no entities: this {graph.syntax} has no class, concept, property or individual"
        raise ParseError("; ".join([cause, *graph.warnings[:3]]), graph.field)


def _outside_successors(
    graph: RdfGraph, annotations: Annotations, kinds: Kinds
) -> list[tuple[str, str]]:
    """Pairs of a replaced IRI and its successor, where either is no entity."""

    def is_entity(iri: str) -> bool:
        return iri in graph.ids and kinds[graph.ids[iri]] != NO_KIND

    stated = annotations.statements(Role.REPLACED_BY)
    stated += [(old, new) for new, old in annotations.statements(Role.REPLACES)]
    return _without_base(pair for pair in stated if not all(map(is_entity, pair)))


def _without_base(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(one.removeprefix(NO_BASE), other.removeprefix(NO_BASE)) for one, other in pairs]


def _non_entities(structure: Structure, kinds: Kinds) -> frozenset[str]:
    nodes = structure.instances(OWL + "AnnotationProperty", RDFS + "Datatype")
    nodes = nodes[(kinds[nodes] == NO_KIND) & structure.named[nodes]]
    return frozenset(structure.iris[node].removeprefix(NO_BASE) for node in nodes.tolist())


def _as_written(structure: Structure, kinds: Kinds) -> list[str]:
    """Each node's IRI, with relative ones as the file has them."""
    iris = structure.iris
    relative = [n for n in np.flatnonzero(kinds != NO_KIND).tolist() if iris[n].startswith(NO_BASE)]
    if not relative:
        return iris
    iris = iris.copy()
    for node in relative:
        iris[node] = iris[node].removeprefix(NO_BASE)
    examples = listing(sorted(iris[node] for node in relative), shown=2)
    structure.graph.warn(f"there is no base IRI, so identifiers are kept as written: {examples}")
    return iris


def _headers(structure: Structure) -> list[int]:
    """The ontologies that no other imports, then all ontologies, then the concept schemes."""
    imported = structure.mask(structure.graph.pairs(OWL + "imports")[:, 1])
    headers = structure.instances(OWL + "Ontology")
    return [*headers[~imported[headers]], *headers, *structure.instances(SKOS + "ConceptScheme")]


def _versions(structure: Structure, header: int) -> list[str]:
    pairs = structure.graph.pairs(OWL + "versionIRI")
    iris = [structure.iris[node] for node in pairs[pairs[:, 0] == header, 1].tolist()]
    nodes, texts, _ = structure.graph.texts(vocabulary.VERSION)
    infos = [text.strip() for node, text in zip(nodes, texts, strict=True) if node == header]
    return [*sorted(iri for iri in iris if "://" in iri), *sorted(filter(None, infos))]


def _values(
    structure: Structure, kinds: Kinds, annotations: Annotations, datatypes: Flags, ranges: Nodes
) -> dict[int, list[str]]:
    graph = structure.graph
    values = defaultdict(list)
    restricted = structure.unfold(ranges, graph.pairs(OWL + "onDatatype"))
    for node, datatype in restricted[(datatypes & structure.named)[restricted[:, 1]]].tolist():
        values[node].append(structure.iris[datatype].removeprefix(NO_BASE))
    individual = kinds == Kind.INDIVIDUAL.value
    if individual.any():
        for predicate, column in graph.literals.items():
            if predicate in annotations.predicates or predicate.startswith((OWL, vocabulary.XREF)):
                continue
            rows = np.flatnonzero(individual[np.array(column[::3], np.intp)]).tolist()
            texts = clean_texts([column[3 * row + 1] for row in rows])
            for row, text in zip(rows, texts, strict=True):
                if text:
                    values[column[3 * row]].append(text)
    return values


def _cross_references(structure: Structure, annotations: Annotations) -> dict[int, list[str]]:
    iris = structure.iris
    found = defaultdict(list)
    for node, iri in annotations.references(vocabulary.XREF):
        found[node].append(iri)
    stated = structure.graph.pairs(*vocabulary.EQUIVALENCES[:2], SKOS + "exactMatch")
    stated = stated[structure.named[stated].all(axis=1)]
    for node, other in np.concatenate([stated, stated[:, ::-1]]).tolist():
        if namespace(iris[node]) != namespace(iris[other]):
            found[node].append(iris[other])
    return found
