"""What domains and ranges say about two properties, and about two classes."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import INDIVIDUALS, PROPERTIES
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import (
    Floats,
    Ints,
    best_rival,
    distinct,
    entries,
    find,
    group_max,
    incidence,
    neighbours,
    row_dots,
    summed,
    unit,
)
from ontoweld.ontology.model import Kind, Link, Ontology

_LEVELS = 8  # of superclasses above a domain or range; few schemas are deeper
_LOW = 0xFFFFFFFF
_MATCHED = 0.3  # a little under the default threshold
_RANGE_WEIGHT = 0.5  # enough to make "writes", of a letter, like "writes letter"
_MOST_LINKS = 12  # members of a union, or parents, that are followed


def property_features(one: Side, two: Side, pairs: Candidates) -> Iterator[Feature]:
    first, second = one.encoded, two.encoded
    family = one.family[pairs.source]
    yield Feature("property", "The two are properties.", family == PROPERTIES)
    yield Feature("individual", "The two are individuals.", family == INDIVIDUALS)
    rows = np.flatnonzero(family == PROPERTIES)
    source, target = pairs.source[rows], pairs.target[rows]
    kinds = first.ontology.kinds[pairs.source], second.ontology.kinds[pairs.target]
    yield Feature(
        "data_property",
        "The names differ and one is a data property, so there is no range to go by.",
        (np.array(kinds) == Kind.DATA_PROPERTY).any(0) & (pairs.identical == 0),
    )
    sides = (first, source), (second, target)
    vectors = {
        link: [
            unit(summed(side.ontology.links[link], end, side.label_vectors)) for side, end in sides
        ]
        for link in (Link.DOMAIN, Link.RANGE)
    }
    for link, (vectors1, vectors2) in vectors.items():
        alike, unlike, crowd = np.zeros((3, len(pairs)), np.float32)
        for side, end in sides:
            links = side.ontology.links[link]
            place, classes = neighbours(links, end, _MOST_LINKS)
            sharing = np.bincount(links.indices)[classes].astype(np.float32) - 1
            crowd[rows] += group_max(place, sharing, len(rows))
        alike[rows] = np.einsum("ij,ij->i", vectors1, vectors2)
        unlike[rows] = (1 - alike[rows]) * (vectors1.any(1) & vectors2.any(1))
        yield Feature(
            f"{link}_crowded",
            f"For alike {link}s, how many other properties have them too.",
            alike * np.log1p(crowd).clip(0, 4),
        )
        yield Feature(f"{link}_unlike", f"Both state a {link}, and how unlike those are.", unlike)
        yield Feature(f"{link}_alike", f"The cosine of the {link}s' labels.", alike)
    alone, with_range = np.zeros((2, 2, len(pairs)), np.float32)
    if len(rows):
        alone[:, rows] = (
            _alone_between(first.ontology)[source],
            _alone_between(second.ontology)[target],
        )
        ends = [
            unit(side.label_vectors[end] + _RANGE_WEIGHT * ranges)
            for (side, end), ranges in zip(sides, vectors[Link.RANGE], strict=True)
        ]
        with_range[0, rows] = cosine = np.einsum("ij,ij->i", *ends)
        with_range[1, rows] = cosine - np.maximum(
            best_rival(source, cosine), best_rival(target, cosine)
        )
    meaning = "One over the number of properties on its side with the same domain and range."
    yield from of_each_end("alone_between", meaning, *alone)
    yield Feature("with_range", "The cosine of each label taken with its range's.", with_range[0])
    yield Feature("with_range_margin", "By how much that beats the best rival.", with_range[1])


def _alone_between(ontology: Ontology) -> Floats:
    """For each entity, one over how many share its kind, domain and range; 0 if it lacks either."""
    lots = np.random.default_rng(0).integers(1, 1 << 40, len(ontology))
    domain, range_ = (ontology.links[link] @ lots for link in (Link.DOMAIN, Link.RANGE))
    stated = (domain > 0) & (range_ > 0)
    keys = (domain * _LOW + range_ + ontology.kinds) * stated
    _, same, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(stated / counts[same])


def usage_features(first: Encoded, second: Encoded, pairs: Candidates) -> Iterator[Feature]:
    """How alike the properties are that have the two entities as their domain or range."""
    used, linked = np.zeros((2, len(pairs)), np.float32)
    if all(side.ontology.links[Link.DOMAIN].nnz for side in (first, second)):
        one, two = _usage(first, pairs.source), _usage(second, pairs.target)
        used, linked = (
            row_dots(vectors1, one[0], vectors2, two[0])
            for vectors1, vectors2 in zip(one[1], two[1], strict=True)
        )
    yield Feature("used", "Both are the domain or range of a property.", used != 0)
    yield Feature("usage", "The cosine of those properties' labels.", used)
    yield Feature("usage_ends", "The cosine of the labels at those properties' other ends.", linked)


def _usage(side: Encoded, entities: Ints) -> tuple[Ints, list[Floats]]:
    """Each entity's row, in the vectors of the properties that use it and of their other ends."""
    links, labels = side.ontology.links, side.label_vectors
    domain, range_ = links[Link.DOMAIN], links[Link.RANGE]
    (starting, starts), (ending, ends) = entries(domain), entries(range_)
    classes, of_use = np.unique(np.concatenate([starts, ends]), return_inverse=True)
    # The last row, of zeros, is for the entities that no property uses.
    uses = incidence(of_use, np.arange(len(of_use)), (len(classes) + 1, len(of_use)))
    properties = labels[np.concatenate([starting, ending])]
    others = np.concatenate([summed(range_, starting, labels), summed(domain, ending, labels)])
    return find(classes, entities), [unit(uses @ properties), unit(uses @ others)]


class PropertyEnds:
    """Whether one property's domain lies within the other's, given which classes are matched.

    A property without a domain has its superproperty's, or its inverse's range. Any member of a
    union will do. Likewise for ranges.
    """

    def __init__(self, one: Side, two: Side, pairs: Candidates) -> None:
        self._count = len(pairs)
        self._rows = np.flatnonzero(one.family[pairs.source] == PROPERTIES)
        self._parents = [side.encoded.above for side in (one, two)]
        self._ends = {
            link: [
                _classes(side.encoded.ontology, link, end[self._rows])
                for side, end in ((one, pairs.source), (two, pairs.target))
            ]
            for link in (Link.DOMAIN, Link.RANGE)
        }
        self._around = {
            link: [_around(side.encoded, own) for side, own in zip((one, two), ends, strict=True)]
            for link, ends in self._ends.items()
        }

    def __call__(self, partners: Sequence[Ints], matched: Sequence[Floats]) -> Iterator[Feature]:
        """From the likeliest partner of each entity of each side, and how surely it has that."""
        size = len(self._rows)
        for link, ends in self._ends.items():
            stated, within, overlap, placed = np.zeros((4, self._count), np.float32)
            stated[self._rows[np.intersect1d(ends[0] >> 32, ends[1] >> 32)]] = 1
            for own, other in ((0, 1), (1, 0)) if size else ():
                # Up or down one side's hierarchy, across a match, and up the other's.
                for keys, found in zip(self._around[link][own], (overlap, within), strict=True):
                    keys = keys[matched[own][keys & _LOW] > _MATCHED]
                    across = distinct(keys >> 32 << 32 | partners[own][keys & _LOW])
                    reached = _with_superclasses(self._parents[other], across)
                    found[self._rows[reached[find(ends[other], reached) >= 0] >> 32]] = 1
                placed[self._rows[keys >> 32]] += 0.5
            overlap = np.maximum(overlap, within)
            yield Feature(f"{link}_stated", f"Both have a {link}, stated or inherited.", stated)
            meaning = f"One {link} lies within the other, by way of a matched class."
            yield Feature(f"{link}_within", meaning, within)
            meaning = f"That, or the {link}s have a matched subclass in common."
            yield Feature(f"{link}_overlap", meaning, overlap)
            meaning = f"Neither holds, though the {link}s or their superclasses are matched."
            yield Feature(f"{link}_apart", meaning, placed * stated * (1 - overlap))


def _classes(ontology: Ontology, link: Link, properties: Ints) -> Ints:
    """Domains or ranges as sorted keys: the place in `properties` above, and a class below."""
    start, links = np.arange(len(properties)) << 32 | properties, ontology.links
    own = _follow(links[link], start)
    opposite = Link.RANGE if link == Link.DOMAIN else Link.DOMAIN
    for step, end in ((Link.INVERSE, opposite), (Link.PARENT, link)):
        lacking = start[find(own >> 32, start >> 32) < 0]
        own = distinct(np.concatenate([own, _follow(links[end], _follow(links[step], lacking))]))
    return own


def _around(side: Encoded, keys: Ints) -> tuple[Ints, Ints]:
    """Two levels of the classes' subclasses; and the classes with their superclasses."""
    below = _follow(side.below, keys)
    return np.concatenate([below, _follow(side.below, below)]), _with_superclasses(side.above, keys)


def _with_superclasses(parents: csr_array, keys: Ints) -> Ints:
    levels = [keys]
    while len(levels) <= _LEVELS and len(levels[-1]):
        levels.append(_follow(parents, levels[-1]))
    return distinct(np.concatenate(levels))


def _follow(links: csr_array, keys: Ints) -> Ints:
    if not len(keys):
        return keys
    place, reached = neighbours(links, keys & _LOW, _MOST_LINKS)
    return distinct(keys[place] >> 32 << 32 | reached)
