"""A vocabulary's own words, as a dictionary for the words of terms."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from sys import maxunicode
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Indel, Prefix
from rapidfuzz.process import cpdist

from ontoweld.annotation.ngrams import Trigrams
from ontoweld.matching.names.normalise import by_sound
from ontoweld.matching.names.prefixes import contrary
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import Ints, group_best

_SHORTEST = 4  # letters of a word that is corrected
_LETTERS_PER_EDIT = 4  # so one typo from four letters on, and two from eight
_MOST_EDITS = 2
_NEAR_WORDS, _BUDGET = 24, 1500  # for the search by trigrams
_MOST_COMPLETIONS = 64
# Two words' likeness is their share of common letters, and a little for a common start, for a
# much used word and for few edits. From `_COGNATE` on, most pairs in the training lists were kin.
_BY_START, _BY_USE, _TYPO = 0.15, 0.01, 0.4
_BY_VOWELS = 0.1  # vowels and doubled letters are what people get wrong most
_VOWELS = re.compile(r"[aeiou]|(.)(?=\1)")
_COGNATE = 0.9


class Correction(NamedTuple):
    word: str
    slight: bool
    """It undoes a typo or completes a word; otherwise it is a looser likeness, as of cognates."""


class Dictionary:
    def __init__(self, words: Sequence[str], counts: Ints, entities: int) -> None:
        """`counts` says how many of all the `entities` have each word in a name."""
        self.words = np.array(words, object)
        self.numbers = dict(zip(words, range(len(words)), strict=True))
        self.counts, self.entities = counts, entities
        self._sounds = _sounds(words)
        self._sorted = sorted(words)
        self._trigrams = Trigrams.from_words(_each_alone(words))

    @property
    def nbytes(self) -> int:
        return self._trigrams.nbytes + 200 * len(self.words)

    def find(self, words: Sequence[str]) -> Ints:
        """Each word's number, or -1."""
        return np.array([self.numbers.get(word, -1) for word in words], np.int64)

    def corrections(self, words: Sequence[str]) -> dict[str, Correction]:
        """For those of these unknown words that resemble one of the dictionary, that one.

        A word is never corrected into its opposite.
        """
        words = [word for word in words if len(word) >= _SHORTEST and word.isalpha()]
        if not words:
            return {}
        queries = self._trigrams.queries(_each_alone(words))
        word, near = self._trigrams.search(queries, _NEAR_WORDS, _BUDGET)
        pairs = _sounds(words)[word], self._sounds[near]
        length = np.array(list(map(len, words)))[word]
        edits = cpdist(*pairs, scorer=OSA.distance, score_cutoff=_MOST_EDITS)
        typo = edits <= (length // _LETTERS_PER_EDIT).clip(0, _MOST_EDITS)
        likeness = cpdist(*pairs, scorer=Indel.normalized_similarity)
        likeness += _BY_START * cpdist(*pairs, scorer=Prefix.similarity) / length
        likeness += _BY_USE * np.log1p(self.counts[near]) + _TYPO * typo / (edits + 1)
        skeletons = ([_VOWELS.sub("", text) for text in side[typo]] for side in pairs)
        likeness[typo] += _BY_VOWELS * np.array(list(map(str.__eq__, *skeletons)))
        best = group_best(word, likeness, len(words)).tolist()
        found = {}
        for text, place in zip(words, best, strict=True):
            if place < len(near) and typo[place]:
                found[text] = Correction(self.words[near[place]], slight=True)
            elif whole := self._completion(text):
                found[text] = Correction(whole, slight=True)
            elif place < len(near) and likeness[place] >= _COGNATE:
                found[text] = Correction(self.words[near[place]], slight=False)
        return {text: right for text, right in found.items() if not contrary(text, right.word)}

    def _completion(self, start: str) -> str:
        """The most used word with this start, if any."""
        first, last = (bisect_left(self._sorted, text) for text in (start, start + chr(maxunicode)))
        longer = self._sorted[first : min(last, first + _MOST_COMPLETIONS)]
        return max(longer, key=lambda word: int(self.counts[self.numbers[word]]), default="")


def _sounds(words: Sequence[str]) -> NDArray[np.object_]:
    return np.array(by_sound(" ".join(words)).split(), object)


def _each_alone(words: Sequence[str]) -> Words:
    numbers = np.arange(len(words) + 1)
    return Words(words, numbers[:-1], numbers, numbers[:-1])
