"""A foreign name as a row of units: words or phrases, each with the senses that it may have."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, islice
from unicodedata import normalize

from ontoweld.matching.languages.glossary import HEAD, Glossary, Senses
from ontoweld.matching.languages.spelling import words_of
from ontoweld.matching.names.normalise import (
    LITTLE_WORDS,
    MAX_NAME_CHARACTERS,
    PREPOSITIONS,
    normalise,
    stem,
)

LONGEST_PHRASE = 4  # words of a glossary's entry; in Chinese, characters
ARTICLES = frozenset({"the", "a", "an"})
GRAMMAR = (
    LITTLE_WORDS | ARTICLES | {"has", "have", "had", "is", "are", "was", "be", "been", "as", ""}
)
"""Senses that say how the other words relate, and that one language has where another has none."""
DIRECTED = (PREPOSITIONS - {"of"}) | {"against", "without", "before", "under", "over", "between"}
"""With these, the order of the words is part of the meaning."""
_UNSPOKEN = 0.3  # the chance that such a word has no counterpart in English
_SAME_LEMMA = 0.8  # the chance that an entry with another ending is the same word
_ITSELF = 0.3  # the share of names and loanwords among the senses that a glossary lacks
_A_GUESS = 0.25  # senses that are this unlikely together say less than the spelling does
_LEAST_DOUBT = 0.04  # a word that is this well known is no name or loanword
# A capital letter or Roman numeral after a word is no little word: vitamina A, Louis XIV. It may be
# one in the middle of a title: Derecho A La Vida.
_LETTER = r"(?:(?<=\w )|(?<=[\u3400-\u9fff]))(?:[A-ZА-Я]|[IVX]{2,5})(?=$|[,()（）]| [^A-ZА-Я])"
_CENTURY = r"\b[IVX]+(?=(?:e|ème) siècle)"
_MARK = re.compile(rf"( > |, |[()（）]|{_LETTER}|{_CENTURY})(?:(?<=[IVX])(?:e|ème))?")
_AS_LATIN = str.maketrans("АБВСДЕКМНОРТХ", "ABBCDEKMHOPTX")  # as vitamins are lettered
_HEAD_FIRST = ("fr", "es", "it", "pt", "ar")  # pression artérielle is arterial pressure


@dataclass(frozen=True, eq=False)
class Unit:
    senses: Senses
    own: int = -1
    """The place among them of the word itself, which may be a name or a loanword; -1 for none."""

    @property
    def is_known(self) -> bool:
        return self.own != 0

    @property
    def is_content(self) -> bool:
        return self.senses[0][0] not in GRAMMAR and self.senses[0][0][0].isalnum()


Reading = tuple[Unit, ...]
_LACKING = Unit([("no", 1), ("non", 1), ("free", 1), ("without", 1)])
"""What a suffix such as "-frei" says. Unlike a modifier, it is never overlooked."""


@cache
def _untranslated(mark: str) -> Unit:
    """Punctuation, a letter or a numeral, which also keeps its place among the words."""
    is_letters = mark.isalpha()
    text = normalise(mark.translate(_AS_LATIN)) if is_letters else normalize("NFKC", mark)
    return Unit([(text, 1)])


class Reader:
    """Reads names with one glossary, and remembers each word."""

    def __init__(self, glossary: Glossary, english: Container[str] = ()) -> None:
        """An entry that is spelt as one of the `english` words means that only if it says so."""
        self._glossary, self._english = glossary, english
        self._word, self._unit = cache(self._look_up), cache(self._read)
        self._denied_by = cache(glossary.denied_by)

    def __call__(self, names: Sequence[str]) -> Iterator[list[Reading]]:
        """Each name's readings: with phrases and compounds whole, and if that differs, in parts."""
        pieces = [_MARK.split(name[:MAX_NAME_CHARACTERS]) for name in names]
        words = iter(words_of([text for own in pieces for text in own[::2]]))
        for own in pieces:
            clauses = list(islice(words, len(own[::2])))
            marks = list(map(_untranslated, own[1::2]))
            whole, parts = (
                tuple(
                    unit
                    for place, clause in enumerate(clauses)
                    for unit in (*self._clause(clause, in_parts), *marks[place : place + 1])
                )
                for in_parts in (False, True)
            )
            yield [whole] if parts == whole else [whole, parts]

    def _clause(self, words: Sequence[str], in_parts: bool) -> list[Unit]:
        units = list[Unit]()
        for denied, run in groupby(words, lambda word: self._denied(word, in_parts)):
            if denied:
                units += [_LACKING, self._unit(denied)]
            else:
                units += map(self._unit, self.units_in(list(run), in_parts))
        return _head_last(units) if self._glossary.language in _HEAD_FIRST else units

    def _denied(self, word: str, in_parts: bool) -> str | None:
        """What the word's suffix denies, unless the word is to be read whole and is well known."""
        denied = self._denied_by(word)
        return denied if denied and (in_parts or not self._unit(word).is_known) else None

    def units_in(self, words: Sequence[str], in_parts: bool = False) -> list[str]:
        """The words, with those of a phrase joined and those of a compound apart.

        A compound's last part has `HEAD` before it. It takes the longest phrase each time, from
        the end. In parts, Chinese has two characters.
        """
        language, units, end = self._glossary.language, list[str](), len(words)
        longest = LONGEST_PHRASE if not in_parts else 2 if language == "zh" else 1
        while end:
            phrases = (
                " ".join(words[start:end]) for start in range(max(end - longest, 0), end - 1)
            )
            phrase = next(filter(self._glossary.entries.__contains__, phrases), None)
            units[:0] = [phrase] if phrase else self._word(words[end - 1], in_parts)
            end -= phrase.count(" ") + 1 if phrase else 1
        return units

    def _look_up(self, word: str, in_parts: bool) -> list[str]:
        is_whole = not in_parts and self._glossary.lemmas_of(word)
        if is_whole or not (parts := self._glossary.parts_of(word)):
            return [word]
        return [*parts[:-1], HEAD + parts[-1]]

    def _read(self, word: str) -> Unit:
        """A compound's head is never left out: "bij" is "at" or "bee", but a "zandbij" is a bee."""
        bare = word.removeprefix(HEAD)
        unit = self._entry(word if word in self._glossary.entries else bare)
        senses = [sense for sense in unit.senses if sense[0] not in GRAMMAR]
        if word == bare or not senses:
            return unit
        own = unit.senses[unit.own] if unit.own >= 0 else None
        return Unit(senses, senses.index(own) if own in senses else -1)

    def _entry(self, word: str) -> Unit:
        if word.isdigit():
            return Unit([(word, 1)])
        chances = Counter[str]()
        for lemma, share in self._glossary.lemmas_of(word).items():
            weight = share if lemma == word else share * _SAME_LEMMA
            chances.update({term: weight * chance for term, chance in self._glossary[lemma]})
        if denied := self._denied_by(word):
            # A teacher puts "alcoholvrij" near "alcohol". "Alcohol free" is its reading in parts.
            for term, _ in self._glossary[denied]:
                del chances[term], chances[f"{term} free"]
        senses = chances.most_common()
        if not senses:
            return Unit([(word, 1)], 0)
        if senses[0][0] == "of":
            return Unit([("", 1), *senses])
        if senses[0][0] in GRAMMAR:
            return Unit([*senses, ("", _UNSPOKEN * senses[0][1])])
        doubt = _ITSELF * (1 - chances.total())
        is_listed = word in self._glossary.entries and stem(word) in self._english
        is_no_loan = " " in word or word.startswith(HEAD) or is_listed or denied
        if is_no_loan or doubt < _LEAST_DOUBT:
            return Unit(senses)
        place = 0 if chances.total() < _A_GUESS else len(senses)
        return Unit([*senses[:place], (word, doubt), *senses[place:]], place)


def _head_last(units: Sequence[Unit]) -> list[Unit]:
    """Each run of nouns and adjectives turned round, "of" and articles being part of the run."""
    runs = groupby(units, _is_in_run)
    return [unit for turned, run in runs for unit in (reversed(list(run)) if turned else run)]


def _is_in_run(unit: Unit) -> bool:
    sense = unit.senses[0][0]
    return not sense or (unit.is_content and not _keeps_its_place(sense))


@lru_cache(maxsize=1 << 16)
def _keeps_its_place(sense: str) -> bool:
    """A preposition, or a number in digits or words: première guerre is the first war."""
    return sense in DIRECTED or normalise(sense).isdigit()
