"""Parts of ontologies in a form that can be edited, in an old and a new version."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from random import Random

from ontoweld.ontology.arrays import row
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link, Ontology, Scope
from ontoweld.ontology.structure import reachable

_MOST_SYNONYMS = 3  # more only make matching slower
_MOST_LEVELS_SKIPPED = 4  # beyond this many ancestors that are left out, a term becomes a root


@dataclass(frozen=True)
class Term:
    label: str
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    parents: tuple[int, ...] = ()
    wholes: tuple[int, ...] = ()
    links: tuple[int, ...] = ()
    deprecated: bool = False
    successor: int | None = None
    imported: bool = False


Draft = dict[int, Term]
"""Terms by number. A link to a number that the draft lacks counts for nothing."""


def excerpt(ontology: Ontology, entities: set[int], synonyms: bool, definitions: bool) -> Draft:
    """These entities as terms, each under its nearest ancestors among them."""

    def parents_of(entity: int) -> tuple[int, ...]:
        above, found = {entity}, set[int]()
        for _ in range(_MOST_LEVELS_SKIPPED):
            above = {parent for each in above for parent in ontology.linked(Link.PARENT, each)}
            found |= above & entities
            above -= entities
        return tuple(sorted(found - {entity}))

    def term(entity: int) -> Term:
        names, own = ontology.names, range(*ontology.name_starts[entity : entity + 2])
        others = [names.text[name] for name in own if names.scope[name] == Scope.EXACT]
        return Term(
            label=ontology.labels[entity],
            synonyms=tuple(others[: _MOST_SYNONYMS * synonyms]),
            definition=ontology.definitions[entity] if definitions else "",
            parents=parents_of(entity),
            wholes=tuple(ontology.linked(Link.PART_OF, entity)),
            links=tuple(ontology.linked(Link.OTHER, entity)),
        )

    return {entity: term(entity) for entity in sorted(entities)}


def nearest(ontology: Ontology, starts: Iterable[int], count: int, random: Random) -> set[int]:
    """The starts, and up to `count` more live entities from around them in the hierarchy."""
    parents = ontology.links[Link.PARENT]
    family = (parents + parents.T).tocsr()
    found = set(starts)
    frontier, size = sorted(found), len(found) + count
    while frontier and len(found) < size:
        entity = frontier.pop(random.randrange(len(frontier)))
        relatives = row(family, entity)
        unseen = [each for each in relatives if each not in found and not ontology.deprecated[each]]
        frontier += unseen[: size - len(found)]
        found.update(unseen[: size - len(found)])
    return found


def children_of(draft: Draft) -> dict[int, list[int]]:
    children = defaultdict(list)
    for number, term in draft.items():
        for parent in term.parents:
            children[parent].append(number)
    return children


def branch(children: Mapping[int, list[int]], root: int) -> list[int]:
    return sorted(reachable([root], children))


@dataclass
class Side:
    """One ontology in its old and its new version."""

    name: str
    old: Draft
    new: Draft
    late: list[int] = field(default_factory=list)
    """The terms that were made last, in order. Their identifiers follow all the others."""

    def iris(self) -> dict[int, str]:
        terms = self.old | self.new
        order = dict.fromkeys([*sorted(terms.keys() - set(self.late)), *self.late])
        return {
            number: f"urn:{'imported' if terms[number].imported else self.name}:{place:06}"
            for place, number in enumerate(order)
        }


def ontology_of(draft: Draft, iris: Mapping[int, str]) -> Ontology:
    builder = Builder()
    for number, term in draft.items():
        builder.entity(
            iris[number],
            term.label,
            synonyms=term.synonyms,
            definition=term.definition,
            deprecated=term.deprecated,
        )
        for link, others in (
            (Link.PARENT, term.parents),
            (Link.PART_OF, term.wholes),
            (Link.OTHER, term.links),
            (Link.REPLACED_BY, [term.successor]),
        ):
            for other in others:
                if other is not None and other in draft:
                    builder.link(link, iris[number], iris[other])
    return builder.build()
