"""The links between entities. Every parent and every disjointness follows from the axioms."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ontoweld import progress
from ontoweld.ontology import vocabulary
from ontoweld.ontology.arrays import Flags, Nodes
from ontoweld.ontology.entities import Kinds, is_property
from ontoweld.ontology.identifiers import OWL, SKOS, local_name, words
from ontoweld.ontology.model import Kind, Link
from ontoweld.ontology.structure import Structure, grouped, reachable

MAX_DISJOINT_PAIRS = 2_000_000  # a set's pairs grow with its square; this allows 2,000 classes
_PART_OF = re.compile(r"(?<!\bnot )(?<!\bhas )\bpart ?of$")


def find_links(structure: Structure, kinds: Kinds, annotating: set[str]) -> dict[Link, list[Nodes]]:
    """Pairs of nodes for each link but REPLACED_BY. `annotating` predicates give none."""
    graph = structure.graph
    above = _superclasses(structure)
    assertions = {
        iri: graph.pairs(iri)
        for iri in graph.resources
        if iri not in annotating and not iri.startswith(vocabulary.BUILT_IN)
    }
    existentials = _existentials(structure, above)
    is_part = _part_properties(structure, kinds, existentials[:, 0])
    part = is_part[existentials[:, 0]]
    parts, others = [existentials[part, 1:]], [existentials[~part, 1:]]
    for iri, pairs in assertions.items():
        if is_part[graph.ids[iri]] if iri in graph.ids else _says_part_of(iri):
            parts.append(pairs)
        else:
            others.append(pairs[(kinds[pairs] == Kind.INDIVIDUAL.value).all(axis=1)])

    operands = np.concatenate([structure.unions, structure.intersections])
    types = structure.types[kinds[structure.types[:, 0]] == Kind.INDIVIDUAL.value]
    return {
        Link.PARENT: [
            above,
            structure.subproperties,
            graph.pairs(*vocabulary.BROADER),
            graph.pairs(*vocabulary.NARROWER)[:, ::-1],
        ],
        Link.PART_OF: parts,
        Link.OTHER: [*others, *_both_ways(graph.pairs(SKOS + "related"))],
        Link.EQUIVALENT: [graph.pairs(*vocabulary.EQUIVALENCES)],
        Link.DISJOINT: list(_disjoint(structure, above)),
        Link.DOMAIN: [structure.unfold(graph.pairs(*vocabulary.DOMAINS), operands)],
        Link.RANGE: [structure.unfold(graph.pairs(*vocabulary.RANGES), operands)],
        Link.INVERSE: [graph.pairs(*vocabulary.INVERSES)],
        Link.TYPE: [structure.unfold(types, structure.intersections)],
    }


def _both_ways(pairs: Nodes) -> tuple[Nodes, Nodes]:
    return pairs, pairs[:, ::-1]


def _superclasses(structure: Structure) -> Nodes:
    """Pairs of a named class and a class or expression that the axioms put directly above it."""
    equivalents = structure.graph.pairs(OWL + "equivalentClass")
    definitions = equivalents[~structure.named[equivalents].all(axis=1)]
    edges = np.concatenate(
        [
            structure.subclasses,
            *_both_ways(definitions),
            structure.intersections,
            structure.unions[:, ::-1],
        ]
    )
    return structure.unfold(edges[structure.named[edges[:, 0]]], edges)


def _existentials(structure: Structure, above: Nodes) -> Nodes:
    """Rows of property, class and filler."""
    graph = structure.graph
    filler = structure.lookup(OWL + "someValuesFrom", OWL + "hasValue")
    counted = structure.lookup(OWL + "onClass")
    for name in ("minQualifiedCardinality", "qualifiedCardinality"):
        nodes, counts, _ = graph.texts(OWL + name)
        required = [node for node, n in zip(nodes, counts, strict=True) if n.strip(" +0")]
        filler[required] = counted[required]
    on = structure.lookup(OWL + "onProperty")

    classes, restrictions = above[(filler[above[:, 1]] >= 0) & (on[above[:, 1]] >= 0)].T
    numbered = np.column_stack([np.arange(len(classes)), filler[restrictions]])
    rows, fillers = structure.unfold(numbered, structure.intersections).T
    return np.concatenate(
        [
            np.column_stack([on[restrictions[rows]], classes[rows], fillers]),
            *(np.insert(pairs, 0, node, axis=1) for node, pairs in structure.relations.items()),
        ]
    )


def _says_part_of(iri: str, labels: Iterable[str] = ()) -> bool:
    return iri == vocabulary.PART_OF or any(
        "art" in name.lower() and _PART_OF.search(words(name))
        for name in (local_name(iri), *labels)
    )


def _part_properties(structure: Structure, kinds: Kinds, restricted: Nodes) -> Flags:
    """Properties that are called "part of", or "... part of", and their subproperties."""
    graph = structure.graph
    candidates = is_property(kinds) | structure.mask(restricted)
    candidates[graph.numbers(graph.resources)] = True
    labels: dict[int, list[str]] = {node: [] for node in np.flatnonzero(candidates).tolist()}
    nodes, texts, _ = graph.texts(vocabulary.LABEL)
    for row in np.flatnonzero(candidates[np.array(nodes, np.intp)]).tolist():
        labels[nodes[row]].append(texts[row])
    found = [node for node, names in labels.items() if _says_part_of(structure.iris[node], names)]
    return structure.mask(list(reachable(found, structure.property_children)))


def _disjoint(structure: Structure, above: Nodes) -> Iterator[Nodes]:
    graph = structure.graph
    complements = graph.pairs(OWL + "complementOf")
    stated = [graph.pairs(OWL + "disjointWith", OWL + "propertyDisjointWith"), complements]
    if len(complements):
        negated = structure.lookup(OWL + "complementOf")[above[:, 1]]
        anonymous = (negated >= 0) & ~structure.named[above[:, 1]]
        stated.append(np.column_stack([above[:, 0], negated])[anonymous])
    # What is disjoint with a union is disjoint with each member.
    one_side = structure.unfold(np.concatenate(stated), structure.unions)
    yield structure.unfold(one_side[:, ::-1], structure.unions)

    listed = structure.instances(OWL + "AllDisjointClasses", OWL + "AllDisjointProperties")
    lists = graph.pairs(OWL + "members")
    heads = [lists[structure.mask(listed)[lists[:, 0]]], graph.pairs(OWL + "disjointUnionOf")]
    groups = [structure.items(head) for head in grouped(np.concatenate(heads)[:, ::-1])]
    room = MAX_DISJOINT_PAIRS
    for group in sorted(groups, key=len):
        room -= (count := len(group) * (len(group) - 1) // 2)
        if room < 0:
            graph.warn(
                f"a set of {len(group):,} mutually disjoint classes is too large to use for repair"
            )
        else:
            if watcher := progress.watcher():
                watcher.pairs_follow(count)
            yield np.array(group, np.intp)[np.column_stack(np.triu_indices(len(group), 1))]
