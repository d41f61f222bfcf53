"""Removing the pairs of least weight that leave the merged ontologies coherent.

There can be far too many conflicts to list, so they are found as they are needed: a trial merges
the pairs and notes the conflicts that it meets, and the next trial starts without the lightest
hitting set of all conflicts so far. Once no hitting set is lighter than what some trial removed,
that trial is the best.
"""

from collections.abc import Iterable

import numpy as np

from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.hitting_set import Conflict, by_member, lightest_hitting_set
from ontoweld.matching.decide.merger import Incoherence, Merger
from ontoweld.matching.decide.pairs import Pair, ScoredPairs
from ontoweld.matching.side_order import precedes
from ontoweld.ontology.arrays import Ints
from ontoweld.ontology.model import Link
from ontoweld.progress import checked

_MOST_TRIALS = 10
"""After so many, the best trial so far stands. By default no training task needs more than 5."""
_SPARE_STEPS = 50_000
"""Trials also end once the later ones have visited twice as many classes as the first, and so many
more (some 0.1 s). Steps are counted, not seconds, so that every machine gives the same result."""


def repair(
    pairs: ScoredPairs, rows: Ints, constraints: Constraints, threshold: float
) -> dict[Pair, Incoherence]:
    """The pairs to remove when `rows` join the known ones, each with the harm that it would do.

    A pair weighs what its probability exceeds `threshold` by, as it does in selection. None of
    those removed could be put back. Known pairs that do harm are listed too, but they stay.
    """
    if not (found := known_merger(constraints)):
        return {}
    merger, known = found
    rows = rows[np.argsort(-pairs.probability[rows], kind="stable")]
    # Whole numbers add up to the same in any order, and even a pair at the threshold counts.
    weights = np.rint((pairs.probability[rows].astype(float) - threshold) * 1e6).astype(int) + 1
    return known | _Trials(merger, pairs.at(rows), weights.tolist()).best()


def known_merger(constraints: Constraints) -> tuple[Merger, dict[Pair, Incoherence]] | None:
    """Both ontologies with the known pairs, and the harm that those do; None if none can."""
    source, target = constraints.source, constraints.target
    if not source.links[Link.DISJOINT].nnz and not target.links[Link.DISJOINT].nnz:
        return None
    # The conflicts met steer the search, so swapping the sides must not change which are met.
    merger = Merger(source, target, source_first=precedes(source, target))
    known = dict.fromkeys(constraints.equivalent, "=") | constraints.subsumptions
    return merger, {
        pair: incoherence
        for pair, relation in checked(known.items())
        if (incoherence := merger.add(*pair, relation, force=True))
    }


class _Trials:
    """Ways of adding pairs to a merger. A pair goes by its place in `pairs`, likeliest first."""

    def __init__(self, merger: Merger, pairs: list[Pair], weights: list[int]) -> None:
        self._merger, self._pairs, self._weights = merger, pairs, weights
        self._places = {pair: place for place, pair in enumerate(pairs)}
        self._kept: set[int] = set()
        """The pairs that are in the merger now."""
        self._conflicts: dict[Conflict, Incoherence] = {}
        """Each conflict met so far. Its incoherence lists all of its pairs, known ones too."""

    def best(self) -> dict[Pair, Incoherence]:
        """What the best trial removed."""
        best = latest = self._trial(range(len(self._pairs)))
        most_steps = 3 * self._merger.steps + _SPARE_STEPS
        for _ in range(_MOST_TRIALS - 1):
            proposed = lightest_hitting_set(self._conflicts, self._weights)
            if self._weight(proposed) >= self._weight(best):
                break
            self._merger.remove(self._pairs[place] for place in sorted(proposed & self._kept))
            self._kept -= proposed
            # The proposed pairs are tried too, last, so that none stays out needlessly.
            latest = self._trial([*sorted(latest.keys() - proposed), *sorted(proposed)])
            best = min(best, latest, key=self._weight)
            if self._merger.steps > most_steps:
                break
        removed = {}
        for place, (unsatisfiable, causes) in best.items():
            pair = self._pairs[place]
            removed[pair] = Incoherence(unsatisfiable, tuple(c for c in causes if c != pair))
        return removed

    def _weight(self, places: Iterable[int]) -> int:
        return sum(self._weights[place] for place in places)

    def _trial(self, order: Iterable[int]) -> dict[int, Incoherence]:
        """Add in this order each pair that does no harm. Return the others, with their conflict."""
        met, removed = by_member(self._conflicts), {}
        for place in checked(order):
            pair = self._pairs[place]
            self._kept.add(place)
            conflict = next(filter(self._kept.issuperset, met.get(place, ())), None)
            if not conflict and (incoherence := self._merger.add(*pair)):
                causes = (*incoherence.others, pair)
                conflict = tuple(sorted(self._places[c] for c in causes if c in self._places))
                self._conflicts[conflict] = Incoherence(incoherence.unsatisfiable, causes)
            if conflict:
                self._kept.remove(place)
                removed[place] = self._conflicts[conflict]
        return removed
