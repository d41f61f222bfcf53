"""The evidence that comes from the other candidates: rivals, and how well the neighbours match."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ontoweld.matching.candidates.finding import FAINT, Candidates
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import INDIVIDUALS
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.features.properties import PropertyEnds
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.signatures import substitution
from ontoweld.ontology.arrays import (
    Flags,
    Floats,
    Ints,
    best_rival,
    distinct,
    entries,
    find,
    group_best,
    group_max,
    incidence,
    neighbours,
    slices,
    union,
)
from ontoweld.ontology.model import Link

# Above this range, training has mostly benchmarks in which everything has a partner, and would
# teach that "left ventricle" will do for "right ventricle".
SHARE_RANGE = (0.05, 0.4)
MOST_NEIGHBOURS = 40  # a sample of a hub's neighbours says as much as all ten thousand
_MOST_PARENTS, _MOST_GRANDPARENTS = 6, 12  # keeps three levels of a tangled hierarchy sparse
_PAIRS_AT_ONCE = 1 << 14  # whose neighbours fit a processor's cache
_NEIGHBOURS = {
    "parents": "parents",
    "ancestors": "ancestors, up to three levels,",
    "children": "children",
    "descendants": "descendants, down to three levels,",
    "domain": "domains",
    "range": "ranges",
    "other": "other linked entities",
}


def _capped(matrix: csr_array, most: int) -> csr_array:
    if np.diff(matrix.indptr).max(initial=0) <= most:
        return matrix
    rows, columns = neighbours(matrix, np.arange(matrix.shape[0]), most)
    return incidence(rows, columns, matrix.shape)


def _relations(side: Encoded) -> dict[str, csr_array]:
    links, up = side.ontology.links, _capped(side.above, _MOST_PARENTS)
    twice = _capped(up @ up, _MOST_GRANDPARENTS)
    ancestors = up + twice + twice @ up
    ancestors.sort_indices()
    return {
        "parents": side.above,
        "ancestors": ancestors,
        "children": side.below,
        "descendants": union([], backward=[ancestors]),
        "domain": links[Link.DOMAIN],
        "range": links[Link.RANGE],
        "other": union(
            [links[Link.OTHER], links[Link.INVERSE]],
            backward=[links[Link.OTHER], links[Link.DOMAIN], links[Link.RANGE]],
        ),
    }


@dataclass(frozen=True)
class _Relation:
    links1: csr_array
    links2: csr_array
    edges2: Ints
    """The target's links as sorted keys."""


class Neighbours:
    """Turns one round's probabilities into features for the next."""

    def __init__(self, one: Side, two: Side, pairs: Candidates, whole_inputs: bool) -> None:
        first, second = one.encoded, two.encoded
        self._families = one.family, two.family
        near = pairs.cosine >= FAINT
        self._counted = _related(one, pairs.source[near]), _related(two, pairs.target[near])
        if whole_inputs:
            self._counted = one.searched, two.searched
        self._pairs, self._sizes = pairs, (len(first.ontology), len(second.ontology))
        self._relations = {}
        for (name, links1), links2 in zip(
            _relations(first).items(), _relations(second).values(), strict=True
        ):
            starts, ends = entries(links2)
            self._relations[name] = _Relation(
                links1,
                links2,
                distinct(starts * self._sizes[1] + ends),
            )
        self._lower, self._upper = _rivals_in_line(self._relations["ancestors"], pairs)
        self._properties = PropertyEnds(one, two, pairs)
        change = substitution(first.signatures[pairs.entry1], second.signatures[pairs.entry2])
        self._change = np.unique(change, return_inverse=True)[1]
        self._changed = change != 0

    def __call__(self, probability: Floats) -> Iterator[Feature]:
        source, target = self._pairs.source, self._pairs.target
        rival1, rival2 = best_rival(source, probability), best_rival(target, probability)
        # Rivals for one entity share its probability out among them.
        net = probability * probability / (probability + np.maximum(rival1, rival2) + 1e-6)
        best = group_best(source, net, self._sizes[0])
        partner, matched1 = np.append(target, 0)[best], np.append(net, 0)[best]
        matched2 = np.zeros(self._sizes[1])
        np.maximum.at(matched2, partner, matched1)

        yield Feature(
            "before",
            "The pair's log-odds in the round before.",
            np.log((probability + 1e-3) / (1.001 - probability)),
        )
        yield from of_each_end(
            "rival", "The probability of the entity's best other candidate.", rival1, rival2
        )
        for name, kin, own, other in (
            ("above", "an ancestor", self._lower, self._upper),
            ("below", "a descendant", self._upper, self._lower),
        ):
            meaning = f"The probability of the best rival that is {kin} of one of the two."
            yield Feature(f"rival_{name}", meaning, group_max(own, probability[other], len(source)))
        for name, relation in self._relations.items():
            agree, total1 = np.zeros((2, len(source)))
            for rows in slices(len(source), _PAIRS_AT_ONCE):
                pair, neighbour = neighbours(relation.links1, source[rows], MOST_NEIGHBOURS)
                edge = target[rows][pair] * self._sizes[1] + partner[neighbour]
                strength, count = matched1[neighbour], len(agree[rows])
                agree[rows] = np.bincount(
                    pair, strength * (find(relation.edges2, edge) >= 0), count
                )
                total1[rows] = np.bincount(pair, strength, count)
            total2 = (relation.links2 @ matched2)[target]
            matched = np.minimum(total1, total2)
            yield Feature(
                f"{name}_agree",
                f"How many of their {_NEIGHBOURS[name]} are matched with each other.",
                np.log1p(agree).clip(0, 2),
            )
            yield Feature(
                f"{name}_disagree",
                f"How many of their {_NEIGHBOURS[name]} are matched elsewhere.",
                np.log1p((matched - agree).clip(0)).clip(0, 2),
            )
            if name in ("ancestors", "descendants"):
                if name == "ancestors":  # whose links count the paths
                    below, above = entries(relation.links2)
                    total2 = np.bincount(below, matched2[above], self._sizes[1])[target]
                sampled = np.diff(relation.links1.indptr)[source] / MOST_NEIGHBOURS
                astray = np.maximum(total1 - agree, total2 - agree * sampled.clip(1))
                yield Feature(
                    f"{name}_astray",
                    f"The same on the side that has more such {name}: one of the two is broader.",
                    np.log1p(astray.clip(0)).clip(0, 2),
                )
        partner2 = np.append(source, 0)[group_best(target, net, self._sizes[1])]
        yield from self._properties((partner, partner2), (matched1, matched2))
        others = np.bincount(self._change, net)[self._change] - net
        yield Feature(
            "recurring_change",
            "How many other matched pairs differ by the same change of words.",
            np.log1p(others.clip(0) * self._changed).clip(0, 4),
        )
        parents = self._relations["parents"]
        yield from of_each_end(
            "siblings_matched",
            "The share of the entity's siblings that are matched.",
            _among_siblings(parents.links1, matched1)[source],
            _among_siblings(parents.links2, matched2)[target],
        )
        ancestors, differ = self._relations["ancestors"], self._pairs.identical == 0
        yield from of_each_end(
            "cousins_matched",
            "For a pair that shares no name, the matched share of those with a common ancestor.",
            _among_siblings(ancestors.links1, matched1)[source] * differ,
            _among_siblings(ancestors.links2, matched2)[target] * differ,
        )
        yield Feature(
            "matched_count",
            "For a pair that shares no name, how many entities are matched in all.",
            np.log1p(matched1.sum()).clip(2, 7) * differ,
        )
        share, same = self._matched_share(matched1, matched2), self._pairs.identical > 0
        yield Feature(
            "share_if_same",
            "For a pair that shares a name, how much the related parts of the two overlap.",
            share * same,
        )
        yield Feature(
            "share_if_alike",
            "The same for other pairs: between unrelated ontologies a likeness is often chance.",
            share * ~same,
        )

    def _matched_share(self, *strengths: Floats) -> Floats:
        """For each candidate, the logarithm of the matched share of its family; 0 if ample."""
        shares = []
        for family, counted, strength in zip(self._families, self._counted, strengths, strict=True):
            matched = np.bincount(family[counted], strength[counted], INDIVIDUALS + 1)
            count = np.bincount(family[counted], minlength=INDIVIDUALS + 1)
            shares.append((matched + 1) / (count + 4))  # a tiny family starts from a quarter
        low, high = np.log(SHARE_RANGE)
        share = np.log(np.maximum(*shares)).clip(low, high) - high
        return np.asarray(share[self._families[0][self._pairs.source]])


def _rivals_in_line(ancestors: _Relation, pairs: Candidates) -> tuple[Ints, Ints]:
    """Each two candidates with one end in common, the second's other end above the first's."""
    keys = pairs.source << 32 | pairs.target
    lower, upper = [], []
    for rows in slices(len(keys), _PAIRS_AT_ONCE):
        source, target = pairs.source[rows], pairs.target[rows]
        pair1, above1 = neighbours(ancestors.links1, source, MOST_NEIGHBOURS)
        pair2, above2 = neighbours(ancestors.links2, target, MOST_NEIGHBOURS)
        wanted = above1.astype(np.int64) << 32 | target[pair1], source[pair2] << 32 | above2
        found = find(keys, np.concatenate(wanted))
        lower.append(np.concatenate([pair1, pair2])[found >= 0] + rows.start)
        upper.append(found[found >= 0])
    return np.concatenate(lower), np.concatenate(upper)


def _related(side: Side, with_candidates: Ints) -> Flags:
    """The searched entities that have a candidate, or that a chain of links joins to one.

    The matched share is taken over these, so terms that have nothing to do with the other side do
    not move it.
    """
    links = side.encoded.ontology.links
    joined = union([side.encoded.above, links[Link.DOMAIN], links[Link.RANGE]])
    count, part = connected_components(joined, connection="weak")
    reached = np.bincount(part[with_candidates], minlength=count) > 0
    return np.asarray(side.searched & reached[part])


def _among_siblings(parents: csr_array, values: Floats) -> Floats:
    """For each entity, the mean of `values` over its siblings, drawn to 0 where they are few."""
    child, parent = entries(parents)
    total = np.bincount(parent, values[child])[parent] - values[child]
    count = np.bincount(parent)[parent] - 1
    return np.bincount(child, total, len(values)) / (np.bincount(child, count, len(values)) + 2)
