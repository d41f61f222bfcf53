"""Each term's candidate entities, with the cheap measures of their names against its readings."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ontoweld.annotation.readings import Readings
from ontoweld.annotation.target import Target
from ontoweld.ontology.arrays import Flags, Floats, Ints, distinct, find, members, row_dots

_FIRST_NAMES = 10  # of each candidate, that are compared besides those that were retrieved
# Off a pair's fit, by the name's `Scope` and for an edited reading: enough to break ties.
_BY_SCOPE = np.array([0, 0, 0.01, 0.02, 0.03, 0.03, 0.03], np.float32)
_EDITED = np.float32(0.01)


@dataclass(frozen=True)
class Candidates:
    """A row for each term and entity, sorted by both."""

    term: Ints
    entity: Ints
    technical: Flags
    """A technical lexicon gives a reading and one of the entity's names to one concept."""
    general: Flags
    """The general lexicon does."""

    def take(self, rows: Ints) -> "Candidates":
        return Candidates(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True)
class NamePairs:
    """A row for each reading and name that were compared, sorted by both."""

    candidate: Ints
    reading: Ints
    name: Ints
    cosine: Floats
    shared: Floats
    """The weight of the trigrams that both have."""
    trigrams: Floats
    """The cosine of their trigrams."""
    fit: Floats
    """The mean of the two cosines, less a little for a synonym or an edited reading."""

    def take(self, rows: Ints) -> "NamePairs":
        return NamePairs(*(column[rows] for column in vars(self).values()))


def find_candidates(
    readings: Readings, target: Target, rejected: Iterable[tuple[int, int]]
) -> tuple[Candidates, NamePairs]:
    """Retrieve and compare names. `rejected` holds pairs of a term and an entity to leave out."""
    index, search = target.index, target.search
    names, size = index.names, len(index.ontology)
    linked = target.links(readings.phrases.signatures)
    found = search(readings.term, readings.phrases, readings.wording, readings.queries)
    reading, name = map(np.concatenate, zip(found, *linked, strict=True))
    keys = readings.term[reading] * size + names.entity[name]
    allowed = search.covered[name]
    if refused := [term * size + entity for term, entity in rejected]:
        allowed &= find(np.sort(refused), keys) < 0
    reading, name, keys = reading[allowed], name[allowed], distinct(keys[allowed])

    finder, entity = np.divmod(distinct(reading * size + names.entity[name]), size)
    owner, first_names = members(names.starts, entity, _FIRST_NAMES)
    pairs = np.append(reading, finder[owner]) * len(names.entity) + np.append(name, first_names)
    reading, name = np.divmod(distinct(pairs), len(names.entity))
    candidate = np.searchsorted(keys, readings.term[reading] * size + names.entity[name])

    cosine = row_dots(readings.phrases.vectors, reading, index.phrases.vectors, name)
    shared = readings.queries.shared(reading, index.trigrams.grams, name)
    trigrams = shared / np.sqrt(readings.queries.masses[reading] * index.trigrams.masses[name])
    fit = (cosine + trigrams) / 2 - _BY_SCOPE[names.scope[name]]
    fit -= _EDITED * (readings.edits[reading] > 0)
    measured = NamePairs(candidate, reading, name, cosine, shared, trigrams, fit)
    known = [
        find(distinct(readings.term[text] * size + names.entity[row]), keys) >= 0
        for text, row in linked
    ]
    term, entity = np.divmod(keys, size)
    return Candidates(term, entity, *known), measured
