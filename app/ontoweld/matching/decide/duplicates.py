"""Entities that one ontology has twice, and that may therefore share a partner."""

from collections.abc import Iterable

from ontoweld.matching.decide.eligibility import kinds_fit
from ontoweld.matching.names.normalise import normalise_all, stem
from ontoweld.matching.names.provenance import authority
from ontoweld.ontology.model import Kind, Link, Ontology, Scope

MOST_DUPLICATES = 3  # a name that more entities have, such as "other", is no accident


def are_duplicates(ontology: Ontology, one: int, other: int) -> bool:
    """Whether the two are stated to be equivalent, or are classes and one has the other's label.

    Namesakes that the ontology itself tells apart are none: a class and its descendant, disjoint
    classes, one label under different parents, or two definitions. Nor are a term and the outside
    one that it stands for. Properties and individuals reuse names too freely ("name", "Paris").
    """
    if authority(ontology.iris[one]) != authority(ontology.iris[other]):
        return False
    if not kinds_fit(ontology.kinds.item(one), ontology.kinds.item(other)):
        return False
    if other in ontology.linked(Link.EQUIVALENT, one):
        return True
    if ontology.kinds[one] not in (Kind.CLASS, Kind.CONCEPT):
        return False
    if len({ontology.definitions[one], ontology.definitions[other]} - {""}) > 1:
        return False
    parents1, parents2 = _above(ontology, [one]), _above(ontology, [other])
    for entity, parents, partner in ((one, parents1, other), (other, parents2, one)):
        related = {*parents, *_above(ontology, parents), *ontology.linked(Link.DISJOINT, entity)}
        if partner in related:
            return False
    labels1, labels2 = (_names(ontology, entity, Scope.LOCAL_NAME) for entity in (one, other))
    if labels1 & labels2:
        return not (parents1 and parents2 and parents1.isdisjoint(parents2))
    names1, names2 = (_names(ontology, entity, Scope.RELATED) for entity in (one, other))
    return bool(labels1 & names2 or labels2 & names1)


def _above(ontology: Ontology, entities: Iterable[int]) -> set[int]:
    links = Link.PARENT, Link.PART_OF
    return {up for entity in entities for link in links for up in ontology.linked(link, entity)}


def _names(ontology: Ontology, entity: int, loosest: Scope) -> set[tuple[str, str]]:
    """The language and stems of its names, up to that scope."""
    start, stop = ontology.name_starts[entity : entity + 2]
    count = int((ontology.names.scope[start:stop] <= loosest).sum())
    names, rows = ontology.names, slice(start, start + count)
    languages = (tag[:2] or "en" for tag in names.language[rows])
    stems = (" ".join(map(stem, name.split())) for name in normalise_all(names.text[rows]))
    return set(zip(languages, stems, strict=True))
