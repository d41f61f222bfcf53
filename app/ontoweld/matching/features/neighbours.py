"""The evidence that comes from the other candidates: rivals, and how well the neighbours match."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import INDIVIDUALS
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.signatures import substitution
from ontoweld.ontology.arrays import (
    Floats,
    Ints,
    best_rival,
    distinct,
    find,
    group_best,
    incidence,
    neighbours,
)
from ontoweld.ontology.model import Link

# Above this range, training has mostly benchmarks in which everything has a partner, and would
# teach that "left ventricle" will do for "right ventricle".
SHARE_RANGE = (0.05, 0.4)
MOST_NEIGHBOURS = 40  # a sample of a hub's neighbours says as much as all ten thousand
_MOST_PARENTS, _MOST_GRANDPARENTS = 6, 12  # keeps three levels of a tangled hierarchy sparse
_NEIGHBOURS = {
    "parents": "parents",
    "ancestors": "ancestors, up to three levels,",
    "children": "children",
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
    return {
        "parents": side.above,
        "ancestors": up + twice + twice @ up,
        "children": side.below,
        "domain": links[Link.DOMAIN],
        "range": links[Link.RANGE],
        "other": csr_array(
            links[Link.OTHER]
            + links[Link.INVERSE]
            + (links[Link.OTHER] + links[Link.DOMAIN] + links[Link.RANGE]).T
        ),
    }


@dataclass(frozen=True)
class _Relation:
    links1: csr_array
    links2: csr_array
    pair: Ints
    neighbour: Ints
    """For each candidate, the neighbours of its source."""
    edges2: Ints
    """The target's links as sorted keys."""


class Neighbours:
    """Turns one round's probabilities into features for the next."""

    def __init__(self, one: Side, two: Side, pairs: Candidates) -> None:
        first, second = one.encoded, two.encoded
        self._families = one.family, two.family
        self.counted = one.searched, two.searched
        """The entities over which the matched share is taken."""
        self._pairs, self._sizes = pairs, (len(first.ontology), len(second.ontology))
        self._relations = {}
        for (name, links1), links2 in zip(
            _relations(first).items(), _relations(second).values(), strict=True
        ):
            edges = links2.tocoo()
            self._relations[name] = _Relation(
                links1,
                links2,
                *neighbours(links1, pairs.source, MOST_NEIGHBOURS),
                distinct(edges.row.astype(np.int64) * self._sizes[1] + edges.col),
            )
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
        for name, relation in self._relations.items():
            edge = target[relation.pair] * self._sizes[1] + partner[relation.neighbour]
            strength = matched1[relation.neighbour]
            agreeing = strength * (find(relation.edges2, edge) >= 0)
            agree = np.bincount(relation.pair, agreeing, len(source))
            matched = np.minimum(
                np.bincount(relation.pair, strength, len(source)),
                (relation.links2 @ matched2)[target],
            )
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
        share, same = self._matched_share(matched1, matched2), self._pairs.identical > 0
        yield Feature(
            "share_if_same",
            "For a pair that shares a name, how much the two ontologies overlap.",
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
        for family, counted, strength in zip(self._families, self.counted, strengths, strict=True):
            matched = np.bincount(family[counted], strength[counted], INDIVIDUALS + 1)
            count = np.bincount(family[counted], minlength=INDIVIDUALS + 1)
            shares.append((matched + 1) / (count + 4))  # a tiny family starts from a quarter
        low, high = np.log(SHARE_RANGE)
        share = np.log(np.maximum(*shares)).clip(low, high) - high
        return np.asarray(share[self._families[0][self._pairs.source]])


def _among_siblings(parents: csr_array, values: Floats) -> Floats:
    """For each entity, the mean of `values` over its siblings, drawn to 0 where they are few."""
    total, count = parents @ (parents.T @ values), parents @ parents.sum(0)
    own = np.diff(parents.indptr)
    return np.asarray((total - own * values) / (count - own + 2))
