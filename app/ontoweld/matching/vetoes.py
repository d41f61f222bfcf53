"""Pairs that are refused for how their names differ, however well their neighbours match.

The classifier's tracks hold too few opposites and reversals for it to learn them.
"""

import numpy as np
from rapidfuzz.distance import LCSseq

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.differences.kinds import CONTRADICTIONS, Difference
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.entries import INVERSE
from ontoweld.matching.names.normalise import PREPOSITIONS, normalise, stem
from ontoweld.ontology.arrays import Flags, Floats, Ints
from ontoweld.ontology.model import Scope

SURE = 0.8  # of a kind; at this, 1 in 2,000 right pairs of the training tracks is refused
_DIRECTED = PREPOSITIONS - {"with"}
_SHORT = 3  # an abbreviation has at most a third of the letters: "kg", but not "m" for "mm"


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
        labels = side.ontology.labels
        shortened |= side.entries.scope[names] == Scope.BROAD
        qualified &= np.array([labels[entity].endswith(")") for entity in entities.tolist()], bool)
    first, second = (
        np.where(shortened & qualified, side.entries.starts[entities], names)
        for side, entities, names in ends
    )
    return first, second


def _abbreviated(one: str, other: str) -> bool:
    """Whether a final bracket holds a short form of the name, or of the other's bracket.

    >>> _abbreviated("Mass (kg)", "Mass (kilograms)"), _abbreviated("Seal (animal)", "Seal (stamp)")
    (True, False)
    """
    (name, _, first), (_, _, second) = (text[:-1].lower().rpartition("(") for text in (one, other))
    return any(
        short[:1] == long[:1]
        and _SHORT * len(short) <= len(long)
        and LCSseq.similarity(short, long) == len(short)
        for short in (first, second)
        for long in (name, first, second)
    )


def vetoed(
    differences: Floats, source: Encoded, target: Encoded, entry1: Ints, entry2: Ints
) -> Flags:
    """From each pair's probability of each `Difference`, and the entries of its two names."""

    def written(row: int) -> tuple[str, str]:
        return source.entries.written[entry1[row]], target.entries.written[entry2[row]]

    found = differences[:, CONTRADICTIONS].sum(1) > SURE
    for row in np.flatnonzero(found & (differences.argmax(1) == Difference.QUALIFIER)).tolist():
        found[row] = not _abbreviated(*written(row))
    # In real references, most other reorderings that it flags keep the meaning: "vermouth, dry".
    for row in np.flatnonzero(differences[:, Difference.REVERSED] > SURE).tolist():
        found[row] = _swapped(*written(row))
    return np.asarray(found)


def inverse_of_a_row(source: Encoded, target: Encoded, pairs: Candidates) -> Flags:
    """Pairs of a table's row and a property of which one is "author of", the other "has author"."""
    first, second = source.entries, target.entries
    found = first.two_readings[pairs.entry1] | second.two_readings[pairs.entry2]
    for row in np.flatnonzero(found).tolist():
        one = first.texts[first.name[pairs.entry1[row]]]
        other = second.texts[second.name[pairs.entry2[row]]]
        found[row] = one != other and one.removesuffix(INVERSE) == other.removesuffix(INVERSE)
    return np.asarray(found)


def _swapped(one: str, other: str) -> bool:
    """Whether words change sides, in both directions, around a preposition that both names have.

    >>> _swapped("road to rail", "rail to road"), _swapped("left lobe of lung", "lobe of left lung")
    (True, False)
    """
    first, second = ([stem(word) for word in normalise(name).split()] for name in (one, other))
    for word in _DIRECTED.intersection(first, second):
        at1, at2 = first.index(word), second.index(word)
        before1, before2 = set(first[:at1]), set(second[:at2])
        after1, after2 = set(first[at1 + 1 :]), set(second[at2 + 1 :])
        # "Cost of living index" is "index of cost of living": only a whole exchange counts.
        if word == "of" and (before1, after1) != (after2, before2):
            continue
        if (before1 - before2) & after2 and (before2 - before1) & after1:
            return True
    return False
