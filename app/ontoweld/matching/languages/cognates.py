"""Whether a word that no glossary lists is an English word in another spelling.

A cognate is replaced by its English form, after which nothing can tell the two apart. So words that
are spelt alike, but differ in a part that carries the meaning, must be refused here.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Indel, LCSseq
from rapidfuzz.process import cpdist

from ontoweld.matching.languages.spelling import as_heard
from ontoweld.matching.names.prefixes import CONTRARY, PRIVATIVE
from ontoweld.ontology.arrays import Floats

COGNATE = 0.68  # the share of letters in common; chosen on the model-translated cases
_FEWEST_LETTERS = 4  # in common, or Irak would be Iran
_HYP = re.compile(r"^g?ip(?=o|er)")  # hypo- and hyper-, as Italian and Russian begin them
# Each prefix as it is heard, with what it says. Languages exchange those that only deny.
_PREFIXES = {as_heard(each): "non" if each in PRIVATIVE else each for each in CONTRARY}
# The endings of nitrite and nitrate, alkane and alkene, nephritis and nephrosis; not of Italian.
_SUFFIXED = re.compile(r"(.*[^aeiou])(it|at|id|an|en|in|ol|al|os|om)(?:is|[aeo]?s?)")


def likeness(words: Sequence[str], english: Sequence[str]) -> Floats:
    """For each pair, the share of letters that they have in common; 0 unless they are cognates.

    >>> likeness(["nitrito", "nitrito"], ["nitrite", "nitrate"]).round(1) > 0
    array([ True, False])
    """
    first, second = (list(map(as_heard, side)) for side in (words, english))
    shares = cpdist(first, second, scorer=Indel.normalized_similarity, score_cutoff=COGNATE)
    for at in np.flatnonzero((shares > 0) & (shares < 1)).tolist():
        shares[at] *= not _differ_in_meaning(first[at], second[at])
    return np.asarray(shares, np.float32)


@lru_cache(maxsize=1 << 16)
def _differ_in_meaning(word: str, other: str) -> bool:
    word = _HYP.sub("hip", word)
    is_short = LCSseq.similarity(word, other) < _FEWEST_LETTERS
    return is_short or _in_prefix(word, other) or _in_suffix(word, other)


def _in_prefix(word: str, other: str) -> bool:
    """They are most alike once each has lost another prefix, or only one has lost any."""
    first, second = (
        [(says, text[len(start) :]) for start, says in _PREFIXES.items() if text.startswith(start)]
        for text in (word, other)
    )
    _, is_same = max(
        (-Indel.distance(rest1, rest2), says1 == says2)
        for says1, rest1 in first
        for says2, rest2 in second
    )
    return not is_same


def _in_suffix(word: str, other: str) -> bool:
    first, second = _SUFFIXED.fullmatch(word), _SUFFIXED.fullmatch(other)
    return bool(first and second and first[1] == second[1] and first[2] != second[2])
