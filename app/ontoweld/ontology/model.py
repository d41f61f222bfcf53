"""An ontology as columns indexed by entity number."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.ontology.arrays import row


class Kind(IntEnum):
    """What an entity is. A punned IRI is one entity, of the first of its kinds in this order."""

    CLASS = 0
    OBJECT_PROPERTY = 1
    DATA_PROPERTY = 2
    RDF_PROPERTY = 3
    CONCEPT = 4
    INDIVIDUAL = 5


class Scope(IntEnum):
    """How a name relates to its entity, most telling first."""

    LABEL = 0
    LOCAL_NAME = 1
    """Taken from the IRI, only for an entity without a label."""
    EXACT = 2
    RELATED = 3
    """Also synonyms given without a scope."""
    NARROW = 4
    BROAD = 5
    ABBREVIATION = 6


class Link(StrEnum):
    """A relation between two entities of one ontology."""

    PARENT = "parent"
    """Stated subclass, subproperty or broader concept, with the named operands of intersections."""
    PART_OF = "part_of"
    OTHER = "other"
    """Any other existential restriction, `skos:related`, or a link between individuals."""
    EQUIVALENT = "equivalent"
    DISJOINT = "disjoint"
    DOMAIN = "domain"
    """From a property to its domain; a union gives a link to each member. Likewise RANGE."""
    RANGE = "range"
    INVERSE = "inverse"
    TYPE = "type"
    """From an individual to its class."""
    REPLACED_BY = "replaced_by"


@dataclass(frozen=True)
class Names:
    """Every name as written, sorted by entity, then scope, language (English and none first), text.

    Each entity has at least one.
    """

    entity: NDArray[np.int32]
    text: Sequence[str]
    scope: NDArray[np.int8]
    language: Sequence[str]
    """Lower-case language tags; empty where there is none."""
    predicate: Sequence[str] = ()
    """The IRI of the property that gives the name; empty for a name taken from the entity's IRI."""


@dataclass(frozen=True)
class Summary:
    """What was read, as every answer reports it. Deprecated entities count only in `deprecated`."""

    iri: str
    syntax: str
    counts: Mapping[str, int]
    """Entities by kind: `class`, `object_property`, ..."""
    deprecated: int
    labelled: float
    languages: Sequence[str]
    warnings: Sequence[str]


@dataclass(frozen=True, eq=False)
class Ontology:
    """Entities are numbered in the order of their IRIs, so that syntax and order leave no trace.

    Built-in vocabulary and annotation properties are not entities. Deprecated entities are.
    """

    iris: Sequence[str]
    kinds: NDArray[np.int8]
    deprecated: NDArray[np.bool_]
    names: Names
    definitions: Sequence[str]
    """One for each entity; empty where there is none."""
    links: Mapping[Link, csr_array]
    """A boolean entity-by-entity matrix for every `Link`, without self-loops.

    EQUIVALENT, DISJOINT and INVERSE are symmetric.
    """
    values: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """An individual's literal values; the datatype IRIs in a property's range."""
    merged: Mapping[str, int] = field(default_factory=dict)
    """Former IRIs (OBO's `alt_id`) and the entity that each was merged into."""
    outside_successors: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By IRI, the replaced-by statements that `links` can't hold, since an end is no entity.

    It also has the other entities that list an `alt_id` which `merged` gives to one.
    """
    consider: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By IRI, what to consider in place of a term that is not live, here or elsewhere."""
    cross_references: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """IRIs of cross-referenced and foreign equivalent entities. Read only for training."""
    iri: str = ""
    syntax: str = ""
    prefixes: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    versions: Sequence[str] = ()
    """What its header calls this release: its version IRI first, then any `owl:versionInfo`."""
    gap: str = ""
    """If it was not read whole, as when an import was not followed: the warning that says so."""
    non_entities: frozenset[str] = frozenset()
    """The IRIs of the annotation properties and datatypes that it declares."""

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def index(self) -> dict[str, int]:
        """The entity number of each IRI."""
        return {iri: number for number, iri in enumerate(self.iris)}

    @cached_property
    def name_starts(self) -> NDArray[np.intp]:
        """Entity `e` has the names from `name_starts[e]` up to `name_starts[e + 1]`."""
        return np.searchsorted(self.names.entity, np.arange(len(self) + 1))

    @cached_property
    def labels(self) -> list[str]:
        """The name to show for each entity."""
        text = self.names.text
        return [text[start] for start in self.name_starts[:-1].tolist()]

    def property_of(self, entity: int, name: str) -> str | None:
        """The property that gives an entity this name, perhaps with a qualifier in brackets."""
        span = slice(self.name_starts.item(entity), self.name_starts.item(entity + 1))
        given = dict(zip(self.names.text[span], self.names.predicate[span], strict=False))
        if found := given.get(name):
            return found
        return (
            next((iri for text, iri in given.items() if text.startswith(f"{name} (")), "") or None
        )

    def knows(self, iri: str) -> bool:
        """Whether it is an entity, deprecated or not, or a former one that has a successor."""
        known = self.index, self.merged, self.outside_successors, self.consider
        return any(iri in each for each in known)

    def linked(self, link: Link, entity: int) -> list[int]:
        """The entities that `entity` has this link to."""
        return row(self.links[link], entity)

    @cached_property
    def summary(self) -> Summary:
        live = ~self.deprecated
        counts = np.bincount(self.kinds[live], minlength=len(Kind))
        labelled = self.names.scope[self.name_starts[:-1]][live] == Scope.LABEL
        languages = Counter(self.names.language)
        return Summary(
            iri=self.iri,
            syntax=self.syntax,
            counts={kind.name.lower(): int(counts[kind]) for kind in Kind if counts[kind]},
            deprecated=int(self.deprecated.sum()),
            labelled=round(float(labelled.mean()), 4) if len(labelled) else 0.0,
            languages=sorted(filter(None, languages), key=lambda tag: (-languages[tag], tag)),
            warnings=tuple(self.warnings),
        )
