"""Choosing among the senses of a name's words, with the other side's names in view.

"Zug" is a train, a pull or a move. If the other side has "night train", that is how "Nachtzug" is
glossed. How far the choice was forced goes to the classifier.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.languages import cognates
from ontoweld.matching.languages.reading import DIRECTED, GRAMMAR, Reading
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.names.lazy import lazy
from ontoweld.matching.names.normalise import key
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import (
    Flags,
    Floats,
    Ints,
    group_best,
    group_max,
    incidence,
    mask_of,
    members,
    number,
    row_dots,
    starts_of,
    unit,
)
from ontoweld.progress import checked, checkpoint

# All were chosen on the model-translated cases.
NEIGHBOURS = 6  # names of the other side that may guide one reading
GUIDED = 2  # glosses kept for a name, beside the one of its likeliest senses
GUIDANCE = 6.0  # in log-odds of a sense, for being a word of the neighbour
FURTHER_WORD = 3.0  # for each more of its words: "Bahnhof" is all of "railway station"
UNRELATED = 0.3  # the cosine of words that have nothing to do with each other
LEAST_FIT = 0.55  # of a gloss to the neighbour that guided it
_FOUND = 0.99  # the fit of a sense whose very words the neighbour has
_BLANK_FIT = 0.5  # of leaving a little word out, so that it stays only if the neighbour has it
_MOST_WORDS = 12  # compared of each name or sense
_READINGS_AT_ONCE = 4096


class Gloss(NamedTuple):
    text: str
    likelihood: float
    """Of its least likely sense, beside the likeliest sense of that word."""
    probability: float
    """The mean of its senses'."""
    unknown: float
    """The share of the words that the glossary lacks."""


@dataclass(frozen=True)
class English:
    """Normalised English texts, with their words' vectors. Blanks and punctuation have zeros."""

    texts: Sequence[str]
    words: Words
    sums: Floats
    """Of each text's words' vectors."""
    directions: Floats
    """A unit vector for each of `words.vocabulary`."""
    sizes: Ints
    """How many words of each text are more than grammar."""

    @classmethod
    def of(cls, texts: Sequence[str], encoder: Encoder) -> Self:
        words = Words.from_names([text or "?" for text in texts])
        vectors = encoder.words(words.vocabulary)
        vectors[[not word[0].isalnum() for word in words.vocabulary]] = 0
        ones = np.ones(len(words.ids), np.float32)
        bags = csr_array((ones, words.ids, words.starts), (len(texts), len(vectors)))
        sizes = bags @ np.array([word not in GRAMMAR for word in words.vocabulary])
        return cls(texts, words, bags @ vectors, unit(vectors), sizes.astype(np.int64))

    @lazy
    def vectors(self) -> Floats:
        """A unit vector for each text."""
        return unit(self.sums)


class Choice(NamedTuple):
    """The sense chosen for each unit of some glosses, in the order of the glosses."""

    gloss: Ints
    unit: Ints
    sense: Ints
    words: list[str]


class Glosser:
    """The senses of some names, as arrays: names have readings, those have units, those senses."""

    def __init__(self, names: Sequence[Sequence[Reading]], encoder: Encoder) -> None:
        self._encoder, self._count = encoder, len(names)
        readings = list(chain.from_iterable(names))
        self._name = np.repeat(np.arange(len(names)), list(map(len, names)))
        self._starts = starts_of(np.array(list(map(len, readings)), np.int64))
        units, self._unit = number(chain.from_iterable(readings))
        self._senses = starts_of(np.array([len(each.senses) for each in units], np.int64))
        self._is_content = np.array([each.is_content for each in units], bool)
        own = np.array([each.own for each in units], np.int64)
        self._is_own = mask_of((self._senses[:-1] + own)[own >= 0], self._senses[-1])
        texts, self._term = number(text.strip() for each in units for text, _ in each.senses)
        self._terms = English.of(texts, encoder)
        self._is_blank = np.array([not text for text in texts], bool)[self._term]
        self._chance = np.array([p for each in units for _, p in each.senses], np.float32)
        owner = np.repeat(np.arange(len(units)), np.diff(self._senses))
        self._likelihood = np.minimum(self._chance / self._chance[self._senses[owner]], 1)

        shares = self._chance / np.bincount(owner, self._chance)[owner]
        of_units = csr_array((shares, self._term, self._senses), (len(units), len(texts)))
        counts = np.ones(len(self._unit), np.float32), self._unit, self._starts
        of_readings = csr_array(counts, (len(readings), len(units)))
        self._expected = unit(of_readings @ (of_units @ self._terms.sums).astype(np.float32))

    @property
    def vectors(self) -> Floats:
        """For each name, the mean of all that it may mean: a vector that no choice has biased."""
        size = len(self._name)
        return unit(incidence(self._name, np.arange(size), (self._count, size)) @ self._expected)

    def plain(self) -> list[Gloss]:
        """For each name, the likeliest sense of each word."""
        gloss, places = members(self._starts, np.searchsorted(self._name, np.arange(self._count)))
        senses = self._senses[units := self._unit[places]]
        return self._glosses(Choice(gloss, units, senses, self._words(senses)), self._count)

    def guided(self, partners: English) -> list[list[Gloss]]:
        """For each name, the glosses that come near one of the English `partners`, best first."""
        found: list[list[tuple[float, Gloss]]] = [[] for _ in range(self._count)]
        near = nearest(self._expected, partners.vectors, NEIGHBOURS, self._encoder.worker)
        for start in range(0, len(near), _READINGS_AT_ONCE):
            checkpoint()
            readings, places = np.nonzero(near[start : start + _READINGS_AT_ONCE] >= 0)
            readings += start
            for name, merit, gloss in self._towards(partners, readings, near[readings, places]):
                found[name].append((merit, gloss))
        return list(map(_best, checked(found)))

    def _towards(
        self, other: English, readings: Ints, partners: Ints
    ) -> Iterator[tuple[int, float, Gloss]]:
        """Each reading's gloss that is nearest to its partner, with its name and its merit.

        Those that are not near at all are left out.
        """
        pair, places = members(self._starts, readings)
        slot, senses = members(self._senses, units := self._unit[places])
        fit, cognate = self._fit(senses, other, partners[pair[slot]])
        further = (self._terms.sizes[self._term[senses]] - 1).clip(0) * (fit >= _FOUND)
        merit = np.log(self._likelihood[senses]) + GUIDANCE * fit + FURTHER_WORD * further
        chosen = group_best(slot, merit, len(units))
        senses, fit, cognate = senses[chosen], fit[chosen], cognate[chosen]

        def mean(values: Floats) -> Floats:
            return _mean(pair, values, self._is_content[units], len(readings))

        spoken = self._terms.sizes[self._term[senses]] * self._is_content[units]
        covered = np.bincount(pair, spoken, len(readings)) / other.sizes[partners].clip(1)
        overlap = mean(fit) * np.sqrt(covered.clip(0, 1))
        merits = GUIDANCE * overlap + mean(np.log(self._likelihood[senses]))

        is_near = overlap >= LEAST_FIT
        kept = is_near[pair]
        words = self._words(senses[kept])
        for place, word in enumerate(cognate[kept].tolist()):
            if word >= 0:
                words[place] = other.words.vocabulary[word]
        choice = Choice(np.cumsum(is_near)[pair[kept]] - 1, units[kept], senses[kept], words)
        columns = (column[is_near].tolist() for column in (self._name[readings], merits, partners))
        glosses = self._glosses(choice, int(is_near.sum()))
        for gloss, name, merit, partner in zip(glosses, *columns, strict=True):
            yield name, merit, gloss._replace(text=_worded(gloss.text, other.texts[partner]))

    def _fit(self, senses: Ints, other: English, partners: Ints) -> tuple[Floats, Ints]:
        """From 0 to 1, how well each sense's words are found in its partner.

        Also, where the sense is the foreign word itself, the partner's word that it is a cognate
        of, or -1.
        """
        ours, theirs = self._terms.words, other.words
        sense, places = members(ours.starts, self._term[senses], _MOST_WORDS)
        word, its = members(theirs.starts, partners[sense], _MOST_WORDS)
        links, link = np.unique(ours.ids[places][word] << 32 | theirs.ids[its], return_inverse=True)
        first, second = links >> 32, links & 0xFFFFFFFF
        cosine = row_dots(self._terms.directions, first, other.directions, second)
        likeness = ((cosine - UNRELATED) / (1 - UNRELATED)).clip(0, 1)[link]

        own = np.flatnonzero(self._is_own[senses][sense[word]])
        spelt = (
            [words.vocabulary[each] for each in ids[link[own]].tolist()]
            for words, ids in ((ours, first), (theirs, second))
        )
        alike = np.zeros(len(link), np.float32)
        alike[own] = cognates.likeness(*spelt)

        best = group_best(word, likeness := np.maximum(likeness, alike), len(places))
        fit = _mean(sense, likeness[best], np.ones(len(best), bool), len(senses))
        cognate, heard = np.full(len(senses), -1), best[alike[best] > 0]
        cognate[sense[word[heard]]] = second[link[heard]]
        return np.where(self._is_blank[senses], _BLANK_FIT, fit), cognate

    def _words(self, senses: Ints) -> list[str]:
        return list(map(self._terms.texts.__getitem__, self._term[senses].tolist()))

    def _glosses(self, choice: Choice, count: int) -> list[Gloss]:
        gloss, units, senses, words = choice
        content = self._is_content[units]
        likelihood = -group_max(gloss[content], -self._likelihood[senses[content]], count, -1)
        probability = _mean(gloss, self._chance[senses], content, count)
        unknown = _mean(gloss, self._is_own[senses].astype(np.float32), content, count)
        bounds = pairwise(np.searchsorted(gloss, np.arange(count + 1)).tolist())
        texts = (_joined(words[start:stop]) for start, stop in bounds)
        return list(map(Gloss, texts, likelihood.tolist(), probability.tolist(), unknown.tolist()))


def _mean(groups: Ints, values: Floats, counted: Flags, size: int) -> Floats:
    """Of each group's values that are `counted`; 0 if it has none."""
    sums, counts = (np.bincount(groups, each, size) for each in (values * counted, counted))
    return np.asarray(sums / counts.clip(1))


def _joined(words: Sequence[str]) -> str:
    """
    >>> _joined(["", "has", "has", "bank", "(", "finance", ")"])
    'has bank (finance)'
    """
    said = [word for word in words if word]
    text = " ".join(
        w for w, before in zip(said, ["", *said], strict=False) if w != before or w not in GRAMMAR
    )
    return text.replace("( ", "(").replace(" )", ")").replace(" ,", ",")


def _worded(gloss: str, partner: str) -> str:
    """The partner's wording, if it has the gloss's words and their order cannot matter.

    >>> _worded("date birth", "date of birth"), _worded("rail to road", "road to rail")
    ('date of birth', 'rail to road')
    """
    is_same = DIRECTED.isdisjoint(gloss.split()[1:-1]) and key(gloss) == key(partner)
    return partner if is_same else gloss


def _best(found: Sequence[tuple[float, Gloss]]) -> list[Gloss]:
    """Those of the highest merit that differ in their words."""
    best: dict[str, Gloss] = {}
    for _, gloss in sorted(found, reverse=True):
        if len(best) < GUIDED:
            best.setdefault(key(gloss.text), gloss)
    return list(best.values())
