"""Pairs that are refused for how their names differ, however well their neighbours match.

The classifier's tracks hold too few opposites and reversals for it to learn them.
"""

from collections.abc import Sequence

import numpy as np

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.differences.kinds import CONTRADICTIONS, Difference
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import PREPOSITIONS, stem
from ontoweld.ontology.arrays import Flags, Floats, Ints
from ontoweld.ontology.model import Scope

SURE = 0.8  # of a kind; at this, 1 in 2,000 right pairs of the training tracks is refused


def names_to_compare(
    source: Encoded, target: Encoded, pairs: Candidates, rows: Ints
) -> tuple[Ints, Ints]:
    """The best names of these pairs; the labels, if both have a qualifier that was taken off."""
    ends = (
        (source, pairs.source[rows], pairs.entry1[rows]),
        (target, pairs.target[rows], pairs.entry2[rows]),
    )
    shortened, qualified = np.zeros(len(rows), bool), np.ones(len(rows), bool)
    for side, entities, names in ends:
        shortened |= side.entries.scope[names] == Scope.BROAD
        qualified &= np.array(
            [side.ontology.labels[e][-1:] == ")" for e in entities.tolist()], bool
        )
    first, second = (
        np.where(shortened & qualified, side.entries.starts[entities], names)
        for side, entities, names in ends
    )
    return first, second


def vetoed(differences: Floats, names: tuple[Sequence[str], Sequence[str]]) -> Flags:
    """From each pair's probability of each `Difference`, and its two normalised names."""
    found = differences[:, CONTRADICTIONS].sum(1) > SURE
    # In real references, most other reorderings that it flags keep the meaning: "vermouth, dry".
    for row in np.flatnonzero(differences[:, Difference.REVERSED] > SURE).tolist():
        found[row] = _swapped(names[0][row], names[1][row])
    return np.asarray(found)


def _swapped(one: str, other: str) -> bool:
    """Whether words change sides, in both directions, around a preposition that both names have.

    >>> _swapped("road to rail", "rail to road"), _swapped("left lobe of lung", "lobe of left lung")
    (True, False)
    """
    first, second = ([stem(word) for word in name.split()] for name in (one, other))
    for word in PREPOSITIONS.intersection(first, second):
        at1, at2 = first.index(word), second.index(word)
        before1, before2 = set(first[:at1]), set(second[:at2])
        if (before1 - before2) & set(second[at2:]) and (before2 - before1) & set(first[at1:]):
            return True
    return False
