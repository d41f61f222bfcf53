"""The kinds of difference between two names."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from ontoweld.ontology.arrays import Floats, Ints


class Difference(IntEnum):
    """Up to `REDUNDANT` the names mean the same. Weights depend on this order."""

    NONE = 0
    FORM = 1
    TYPO = 2
    ABBREVIATION = 3
    SYNONYM = 4
    REDUNDANT = 5
    OPPOSITE = 6
    NUMBER = 7
    CASE = 8
    QUALIFIER = 9
    SIBLING = 10
    REVERSED = 11
    NARROWER = 12
    RELATED = 13

    @property
    def keeps_meaning(self) -> bool:
        return self <= Difference.REDUNDANT

    def in_words(self, first_is_longer: bool) -> str:
        """A phrase for a curator. Where words were added, it says to which name.

        >>> Difference.NARROWER.in_words(False)
        'the second name adds a modifier, so it is narrower'
        """
        return _WORDS[self].format("first" if first_is_longer else "second")


def as_translated(difference: str | None, glosses: Iterable[str]) -> str:
    """A phrase for names that were compared by their glosses, with any change of meaning.

    >>> as_translated(None, ["iron age"])
    'names in two languages, read as “iron age”'
    """
    quoted = " and ".join(f"“{gloss}”" for gloss in dict.fromkeys(glosses))
    return "; ".join(filter(None, [difference, f"{TWO_LANGUAGES}, read as {quoted}"]))


def likeliest(probabilities: Floats) -> Ints:
    """For each row of probabilities, whether the meaning is kept, and then the likeliest way."""
    same = probabilities[:, SAME_MEANING].sum(1, keepdims=True) > 0.5
    keeps = np.array([kind.keeps_meaning for kind in Difference])
    return np.asarray((probabilities * (keeps == same)).argmax(1))


SAME_MEANING = [kind for kind in Difference if kind.keeps_meaning]
DIRECTED = [Difference.REDUNDANT, Difference.NARROWER, Difference.RELATED]
"""In these, one name adds to the other."""
CONTRADICTIONS = [Difference.OPPOSITE, Difference.NUMBER, Difference.CASE, Difference.QUALIFIER]
"""No likeness of the neighbours makes up for these."""
TWO_LANGUAGES = "names in two languages"

_WORDS = {
    Difference.NONE: "the same name",
    Difference.FORM: "another inflection, spelling or word order",
    Difference.TYPO: "a misspelling",
    Difference.ABBREVIATION: "an abbreviation",
    Difference.SYNONYM: "a synonym",
    Difference.REDUNDANT: "the {} name adds words that change nothing",
    Difference.OPPOSITE: "a negation or an opposite",
    Difference.NUMBER: "another number, letter or sign",
    Difference.CASE: "symbols in another letter case",
    Difference.QUALIFIER: "different qualifiers in brackets",
    Difference.SIBLING: "other words, not known to be synonyms",
    Difference.REVERSED: "another direction, or another head word",
    Difference.NARROWER: "the {} name adds a modifier, so it is narrower",
    Difference.RELATED: "the {} name adds a head word or an ending",
}
