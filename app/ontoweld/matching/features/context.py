"""The evidence that comes from the other candidates: rivals, and how well the neighbours match."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import INDIVIDUALS
from ontoweld.matching.features.names import Features, both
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


def _capped(matrix: csr_array, most: int) -> csr_array:
    if np.diff(matrix.indptr).max(initial=0) <= most:
        return matrix
    rows, columns = neighbours(matrix, np.arange(matrix.shape[0]), most)
    return incidence(rows, columns, matrix.shape)


def _relations(side: Encoded) -> dict[str, csr_array]:
    links, up = side.ontology.links, _capped(side.above, 6)
    twice = _capped(up @ up, 12)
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


class Context:
    """Turns one round's probabilities into features for the next."""

    def __init__(self, one: Side, two: Side, pairs: Candidates) -> None:
        first, second = one.encoded, two.encoded
        self._families = one.family, two.family
        self.counted = one.asking, two.asking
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

    def __call__(self, probability: Floats) -> Features:
        source, target = self._pairs.source, self._pairs.target
        rival1, rival2 = best_rival(source, probability), best_rival(target, probability)
        # A pair's standing is what is left of its probability after its rivals have had theirs.
        standing = probability * probability / (probability + np.maximum(rival1, rival2) + 1e-6)
        best = group_best(source, standing, self._sizes[0])
        partner, strength1 = np.append(target, 0)[best], np.append(standing, 0)[best]
        strength2 = np.zeros(self._sizes[1])
        np.maximum.at(strength2, partner, strength1)

        found = {
            "before": np.log((probability + 1e-3) / (1.001 - probability)),
            **both("rival", rival1, rival2),
        }
        for name, relation in self._relations.items():
            edge = target[relation.pair] * self._sizes[1] + partner[relation.neighbour]
            strength = strength1[relation.neighbour]
            agreeing = strength * (find(relation.edges2, edge) >= 0)
            agree = np.bincount(relation.pair, agreeing, len(source))
            matched = np.minimum(
                np.bincount(relation.pair, strength, len(source)),
                (relation.links2 @ strength2)[target],
            )
            found[f"{name}_agree"] = np.log1p(agree).clip(0, 2)
            found[f"{name}_disagree"] = np.log1p((matched - agree).clip(0)).clip(0, 2)

        # Are the branches that the two lie in matched at all? And is this wording a habit?
        up = self._relations["parents"]
        busy = []
        for links, strength, end in (
            (up.links1, strength1, source),
            (up.links2, strength2, target),
        ):
            total, count = links @ (links.T @ strength), links @ links.sum(0)
            own = np.diff(links.indptr)
            busy.append(((total - own * strength) / (count - own + 2))[end])
        habit = np.bincount(self._change, standing)[self._change] - standing
        found["habit"] = np.log1p(habit.clip(0) * self._changed).clip(0, 4)
        return found | both("siblings_matched", *busy) | self._matched_share(strength1, strength2)

    def _matched_share(self, *strengths: Floats) -> Features:
        """How much the two overlap at all: between strangers, a likeness is more often chance."""
        shares = []
        for family, counted, strength in zip(self._families, self.counted, strengths, strict=True):
            matched = np.bincount(family[counted], strength[counted], INDIVIDUALS + 1)
            count = np.bincount(family[counted], minlength=INDIVIDUALS + 1)
            shares.append((matched + 1) / (count + 4))
        low, high = np.log(SHARE_RANGE)
        share = np.log(np.maximum(*shares)).clip(low, high) - high
        share, same = share[self._families[0][self._pairs.source]], self._pairs.identical > 0
        return {"share_if_same": share * same, "share_if_alike": share * ~same}
