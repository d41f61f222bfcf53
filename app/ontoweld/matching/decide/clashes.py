"""The known rows in whose place the matcher would much rather have another pair."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ontoweld.alignment.model import CLASH, Correspondence
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import Pair, ScoredPairs, among
from ontoweld.ontology.arrays import Flags

Clashes = Mapping[tuple[str, str], str]
"""By the two IRIs of a known row, the clash in words."""

# A curator outranks the matcher, so it objects only when it is sure, and far surer than of theirs.
_SURE, _LEAD = 0.8, 0.5


def challenges(
    pairs: ScoredPairs, wanted: Flags, constraints: Constraints
) -> Iterator[tuple[int, Correspondence, int | None]]:
    """Each `wanted` row that a known row keeps out, that known row, and its own row, if any."""
    source, target = constraints.source.index, constraints.target.index
    is_held = among(pairs.source, pairs.target, constraints.held)
    places = dict(zip(pairs.at(held := np.flatnonzero(is_held)), held.tolist(), strict=True))
    wanted = wanted & constraints.scopes.contain(pairs.source, pairs.target)
    rows = np.flatnonzero(wanted & ~among(pairs.source, pairs.target, constraints.decided))
    for row, pair in zip(rows.tolist(), pairs.at(rows), strict=True):
        for known in constraints.settled.holders(pair):
            own: Pair = source.get(known.entity1, -1), target.get(known.entity2, -1)
            yield row, known, places.get(own)


def find_clashes(pairs: ScoredPairs, constraints: Constraints) -> Clashes:
    """`pairs` must have been scored without taking the doubted rows for granted."""
    if not constraints.settled:
        return {}
    source, target, probability = constraints.source, constraints.target, pairs.probability
    found = {}
    strong = challenges(pairs, probability >= _SURE, constraints)
    for row, known, own in sorted(strong, key=lambda each: probability[each[0]]):
        theirs = None if own is None else probability[own]
        if _objects(probability[row], theirs):
            one, two = pairs.source.item(row), pairs.target.item(row)
            other = source.iris[one] if source.iris[one] != known.entity1 else target.iris[two]
            labels = source.labels[one], target.labels[two]
            found[known.entity1, known.entity2] = _in_words(labels, other, probability[row], theirs)
    return found


def clash_among(known: Correspondence, ranked: Sequence[Correspondence]) -> Clashes:
    """For a term of a list, from its `known` row and the matcher's rows, best first."""
    best = ranked[0]
    theirs = next((row.confidence for row in ranked if row.entity2 == known.entity2), None)
    if not _objects(best.confidence, theirs):
        return {}
    words = _in_words((best.label1, best.label2), best.entity2, best.confidence, theirs)
    return {(known.entity1, known.entity2): words}


def _objects(preferred: float, theirs: float | None) -> bool:
    """From the confidences in the matcher's pair and, if it was weighed, in the curator's."""
    return preferred >= _SURE and (theirs is None or preferred - theirs >= _LEAD)


def _in_words(labels: tuple[str, str], other: str, preferred: float, theirs: float | None) -> str:
    """`other` is the IRI that the preferred pair does not share with the known one."""
    against = "" if theirs is None else f" against {theirs:.2f}"
    pair = "{!r} = {!r}".format(*labels)
    return f"{CLASH} {pair} ({other}), with confidence {preferred:.2f}{against}"


def with_clash(row: Correspondence, clashes: Clashes) -> Correspondence:
    """A known row with its clash, after any other conflict."""
    if row.rejected or not (clash := clashes.get((row.entity1, row.entity2))):
        return row
    return replace(row, conflict=f"{row.conflict}; {clash}" if row.conflict else clash)


def clash_of(row: Correspondence) -> Clashes:
    """The reverse of `with_clash`."""
    _, start, rest = (row.conflict or "").partition(CLASH)
    return {(row.entity1, row.entity2): start + rest} if start else {}


def is_sound(row: Correspondence) -> bool:
    """Whether a known row is in no conflict but a clash, which is only the matcher's opinion."""
    return not row.conflict or row.conflict.startswith(CLASH)


def is_preferred_to(known: Correspondence, row: Correspondence) -> bool:
    """Whether `row` is the pair that the clash of a `known` row is about."""
    others = {row.entity2: row.entity1 == known.entity1, row.entity1: row.entity2 == known.entity2}
    return any(shares and f" ({iri})," in (known.conflict or "") for iri, shares in others.items())
