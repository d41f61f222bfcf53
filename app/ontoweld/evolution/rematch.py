"""What the matcher says about the new versions, asked only where the answer can matter."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontoweld import matching
from ontoweld.evolution.release import Release
from ontoweld.matching import Encoded, Matcher
from ontoweld.matching.decide.pairs import among
from ontoweld.ontology.arrays import (
    Flags,
    Ints,
    Nodes,
    Values,
    adjacency,
    any_of,
    degrees,
    find,
    join,
)
from ontoweld.options import Options

# Where most of a side is mapped, the curators aim at all of it, and the rest is their to-do list.
_COMPLETE_COVERAGE = 0.5
_MOST_NAMESAKES = 4


@dataclass(frozen=True)
class Rematch:
    """Scored pairs of a source node and a target node, both live, that no curator has rejected."""

    one: Nodes
    two: Nodes
    probability: Values
    cosine: Values
    identical: Flags
    difference: Ints
    """The likeliest `Difference` between the two names that fit best."""
    aligned: Flags
    """The old alignment has the pair."""
    searched: Flags
    """For each node, whether partners were searched for it."""
    threshold: float

    def find(self, one: Nodes, two: Nodes) -> Ints:
        """The index of each of these pairs, or -1 for one that was not scored."""
        keys = self.one << 32 | self.two
        order = keys.argsort()
        return np.asarray(np.r_[order, -1][find(keys[order], one << 32 | two)])

    @cached_property
    def likely(self) -> list[tuple[int, int, float]]:
        """The unaligned pairs that reach the threshold, with their probabilities, best first."""
        rows = np.flatnonzero(~self.aligned & (self.probability >= self.threshold))
        rows = rows[np.lexsort((self.two[rows], self.one[rows], -self.probability[rows]))]
        probabilities = self.probability[rows].astype(np.float64).round(4).tolist()
        return list(
            zip(self.one[rows].tolist(), self.two[rows].tolist(), probabilities, strict=True)
        )

    @cached_property
    def matches(self) -> dict[int, dict[int, float]]:
        """The `likely` partners of each node that has any, best first."""
        matches: dict[int, dict[int, float]] = {}
        for one, two, probability in self.likely:
            matches.setdefault(one, {})[two] = matches.setdefault(two, {})[one] = probability
        return matches


def rematch(
    release: Release, source: Encoded, target: Encoded, matcher: Matcher, options: Options
) -> Rematch:
    """The background lexicon stays off: it may hold later releases of these very ontologies."""
    offset = release.offset
    searched = _worth_searching(release)
    focus = np.flatnonzero(searched[:offset]), np.flatnonzero(searched[offset:])
    one, two = _worth_scoring(release, searched, source, target)
    scores = matching.score(
        source,
        target,
        matcher,
        options.model_copy(update={"background": False, "threshold": None, "top_k": 0}),
        focus=focus,
        include=(one, two - offset),
    )
    one, two = scores.source.astype(np.intp), scores.target.astype(np.intp) + offset
    allowed = ~among(one, two, release.nodes(release.rejected).tolist())
    aligned = among(one, two, release.ends.tolist())
    return Rematch(
        one=one[allowed],
        two=two[allowed],
        probability=scores.probability[allowed].astype(np.float32),
        cosine=scores.cosine[allowed].astype(np.float32),
        identical=scores.identical[allowed],
        difference=scores.difference[allowed],
        aligned=aligned[allowed],
        searched=searched,
        threshold=matcher.threshold if options.threshold is None else options.threshold,
    )


def _worth_searching(release: Release) -> Flags:
    searched = (release.fresh & ~release.mapped) | any_of(release.partners, ~release.is_live)
    for side in (slice(release.offset), slice(release.offset, None)):
        live = release.was_live[side]
        if (release.mapped[side] & live).sum() >= _COMPLETE_COVERAGE * live.sum():
            searched[side] |= ~release.mapped[side]
    return np.asarray(searched & release.is_live)


def _worth_scoring(
    release: Release, searched: Flags, source: Encoded, target: Encoded
) -> tuple[Nodes, Nodes]:
    """Unaligned namesakes, the old pairs that they rival, and what successors would inherit.

    Also the old pairs around what changed, by which the matcher judges a candidate's neighbours.
    """
    partners = release.partners
    one, two = _namesakes(source, target)
    namesakes = adjacency(one, two + release.offset, len(release)) > partners
    rivalled = degrees(namesakes + namesakes.T) > 0
    inherited = release.successors.T @ partners
    around = any_of(release.family, searched | release.renamed)
    pairs = namesakes + inherited + partners.multiply((around | rivalled)[:, None])
    one, two = (pairs + pairs.T).nonzero()
    wanted = (one < two) & release.is_live[one] & release.is_live[two]
    return one[wanted].astype(np.intp), two[wanted].astype(np.intp)


def _namesakes(source: Encoded, target: Encoded) -> tuple[Nodes, Nodes]:
    first, second = join(source.signatures, target.signatures, _MOST_NAMESAKES)
    one, two = source.entries.entity[first], target.entries.entity[second]
    return one.astype(np.intp), two.astype(np.intp)
