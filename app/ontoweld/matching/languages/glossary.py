"""One language's words and phrases, each with the English terms that it may mean."""

import json
import lzma
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ontoweld.matching.names.lazy import lazy
from ontoweld.ontology.arrays import Ints, starts_of

Senses = Sequence[tuple[str, float]]
"""English terms, each with its probability, the likeliest first."""

Endings = Sequence[tuple[str, str, int]]
"""How inflection goes: a form's ending, its dictionary form's, and how many words do so."""

MOST_TERMS = 1 << 16  # a sense names its English term in two bytes
_LEVELS = 15  # to which the root of a probability is rounded; finer ones only take more room
LONGEST_ENDING = 5  # letters that inflection may change: Czech -ující, Russian -ского
_MOST_LEMMAS = 3
_SHORTEST_STEM = 3
_SHORTEST_PART = 3  # of a compound: Tag, Ort, Bau
_LONGEST_COMPOUND = 48
_JOINTS = ("s", "n", "en", "e", "es", "er")  # Altertum-s-kunde
_COMPOUNDING = ("de", "nl")
HEAD = "-"  # leads the entry of a word as a compound's last part: only "-zeit" is "age"
# Suffixes that deny the word before them, with their inflections: glutenfreies, pitloze.
_PRIVATIVES = {
    "de": re.compile(r"(.+)(?:frei|los)(?:e[mnrs]?)?"),
    "nl": re.compile(r"(.+)(?:vrije?|loos|lozen?)"),
}
_UMLAUTS = (("ae", "a"), ("oe", "o"), ("ue", "u"))  # as typed without the letter
_ARABIC_PREFIXES = ("ال", "لل", "بال", "وال", "ب", "ل", "و")  # "the", "for", "with", "and"


def packed(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(lzma.compress(data), np.uint8)


def unpacked(array: NDArray[Any]) -> bytes:
    return lzma.decompress(array.tobytes())


@dataclass(frozen=True, eq=False)
class Glossary:
    """Entry `n` is `keys[n]`, with the senses from `starts[n]` to `starts[n + 1]`."""

    language: str
    keys: Sequence[str]
    """Sorted. The words of a phrase, as `words_of` gives them, have spaces between."""
    starts: Ints
    senses: Ints
    """Places in `english`."""
    levels: Ints
    english: Sequence[str]
    endings: Endings

    @classmethod
    def from_senses(
        cls, language: str, senses: Mapping[str, Senses], english: Sequence[str], endings: Endings
    ) -> Self:
        keys, place = sorted(senses), {term: n for n, term in enumerate(english)}
        terms, chances = zip(*(sense for key in keys for sense in senses[key]), strict=True)
        starts = starts_of(np.array([len(senses[key]) for key in keys]))
        levels = np.rint(np.sqrt(chances) * _LEVELS).astype(np.int64).clip(1)
        return cls(
            language, keys, starts, np.array([place[t] for t in terms]), levels, english, endings
        )

    @classmethod
    def from_arrays(
        cls, language: str, arrays: Mapping[str, NDArray[Any]], english: Sequence[str]
    ) -> Self:
        keys = unpacked(arrays[f"{language}.keys"]).decode().split("\n")
        low, high, marks = (
            np.frombuffer(unpacked(arrays[f"{language}.senses"]), np.uint8)
            .reshape(3, -1)
            .astype(np.int64)
        )
        starts = np.r_[np.flatnonzero(marks > _LEVELS), len(marks)]
        endings = json.loads(unpacked(arrays[f"{language}.endings"]))
        return cls(language, keys, starts, high << 8 | low, marks & _LEVELS, english, endings)

    def to_arrays(self) -> dict[str, NDArray[np.uint8]]:
        """Compressed. A sense is three bytes: two for its term, and its level, marked if first."""
        marks = self.levels.copy()
        marks[self.starts[:-1]] += _LEVELS + 1
        senses = np.array([self.senses & 0xFF, self.senses >> 8, marks], np.uint8)
        return {
            f"{self.language}.keys": packed("\n".join(self.keys).encode()),
            f"{self.language}.senses": packed(senses.tobytes()),
            f"{self.language}.endings": packed(json.dumps(self.endings).encode()),
        }

    @lazy
    def entries(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    def __getitem__(self, key: str) -> Senses:
        span = slice(*self.starts[(entry := self.entries[key]) : entry + 2].tolist())
        pairs = zip(self.senses[span].tolist(), self.levels[span].tolist(), strict=True)
        return [(self.english[term], (level / _LEVELS) ** 2) for term, level in pairs]

    def lemmas_of(self, word: str) -> dict[str, float]:
        """The entries of which this word may be a form, with shares; itself, if it is one."""
        spellings = list(self._spellings(word))
        for spelling in spellings:
            if spelling in self.entries:
                return {spelling: 1}
        return self.by_endings(spellings)

    def by_endings(self, spellings: Sequence[str]) -> dict[str, float]:
        """The other entries that a change of ending gives. A longer ending says more."""
        found: dict[str, float] = {}
        for word in spellings:
            for cut in range(max(len(word) - LONGEST_ENDING, _SHORTEST_STEM), len(word) + 1):
                for ending, count in self._endings.get(word[cut:], ()):
                    stem = word[:cut]
                    # The participles of gekauft and gekocht have lost their ge-.
                    for lemma in {stem + ending, stem.removeprefix(self._participle) + ending}:
                        if lemma in self.entries and len(lemma) >= _SHORTEST_STEM:
                            found[lemma] = max(found.get(lemma, 0), count**0.5)
        best = sorted(found, key=lambda lemma: (-found[lemma], lemma))[:_MOST_LEMMAS]
        return {lemma: found[lemma] / sum(map(found.__getitem__, best)) for lemma in best}

    @property
    def _participle(self) -> str:
        return "ge" if self.language in _COMPOUNDING else ""

    @lazy
    def _endings(self) -> dict[str, list[tuple[str, int]]]:
        found: dict[str, list[tuple[str, int]]] = {}
        for of_form, of_lemma, count in self.endings:
            found.setdefault(of_form, []).append((of_lemma, count))
        return found

    def parts_of(self, word: str) -> list[str]:
        """The entries that make up a compound, the fewest that do; none if it is no compound."""
        if self.language in _COMPOUNDING and len(word) <= _LONGEST_COMPOUND:
            for count in (2, 3, 4):
                for spelling in self._spellings(word):
                    if found := self._split(spelling, count):
                        return found
        return []

    def denied_by(self, word: str) -> str | None:
        """The entry that this word's suffix says is lacking: "zucker", for "zuckerfrei"."""
        pattern = _PRIVATIVES.get(self.language)
        if found := pattern and pattern.fullmatch(word):
            for spelling in self._spellings(found[1]):
                for entry in self._without_joint(spelling):
                    return entry
        return None

    def _spellings(self, word: str) -> Iterator[str]:
        yield word
        if self.language == "ar":
            yield from (
                word[len(p) :]
                for p in _ARABIC_PREFIXES
                if word.startswith(p) and len(word) > len(p) + 1
            )
        elif self.language == "de":
            plain = word
            for typed, letter in _UMLAUTS:
                plain = plain.replace(typed, letter)
            yield from [plain] * (plain != word)

    def _split(self, word: str, count: int) -> list[str]:
        """Of the ways to cut it into so many parts, the one with the most even lengths."""
        if count == 1:
            return self._without_joint(word)
        ways = [
            [*start, *end]
            for cut in range(_SHORTEST_PART * (count - 1), len(word) - _SHORTEST_PART + 1)
            if (end := self._without_joint(word[cut:]) or list(self.by_endings([word[cut:]]))[:1])
            and (start := self._split(word[:cut], count - 1))
        ]
        return max(ways, key=lambda parts: sorted(map(len, parts)), default=[])

    def _without_joint(self, part: str) -> list[str]:
        # Schule loses its e in Schulhof, and Arbeit gains an s in Arbeitszeit.
        for bare in (part, *map(part.removesuffix, _JOINTS), part + "e", part + "en"):
            if len(bare) >= _SHORTEST_PART and bare in self.entries:
                return [bare]
        return []
