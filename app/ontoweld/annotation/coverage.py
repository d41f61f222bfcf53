"""How much of a reading's words a name accounts for, and the other way round."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import LCSseq, Postfix, Prefix
from rapidfuzz.process import cpdist

from ontoweld.annotation.wording import LETTER_BITS, Wording
from ontoweld.matching.features.feature import Feature
from ontoweld.matching.names.lazy import lazy
from ontoweld.ontology.arrays import Floats, Ints, group_max, members, ranges, row_dots, starts_of

_ALIKE = 0.75  # the share of common letters from which two words are variants
_ROOT = 4  # letters that a common start or a compound's last part has at least
_ENDING = 7  # a shorter common end is a suffix such as "ation", unless it is a whole word
# What a word counts that is short for another: as its start, by its length; by leaving letters out;
# as the initials of several.
_AS_START = np.array([0, 0.3, 0.5, 0.8, 0.9], np.float32)
_AS_CONTRACTION, _AS_INITIALS = 0.7, 0.8


@dataclass(frozen=True)
class Covered:
    """One side's words of each pair of texts, and how well the other side has each, up to 1."""

    wording: Wording
    pair: Ints
    word: Ints
    starts: Ints
    same: Floats
    spelling: Floats
    meaning: Floats
    best: Floats

    def mean(self, values: Floats, weights: Floats) -> Floats:
        """For each pair, the mean over its words; `weights` has one for each distinct word."""
        own, starts = weights[self.word], self.starts[:-1]
        return np.asarray(np.add.reduceat(values * own, starts) / np.add.reduceat(own, starts))

    @lazy
    def share(self) -> Floats:
        """For each pair, how much of this side's words is covered, rare words counting more."""
        return self.mean(self.best, self.wording.rarity)

    def features(self, side: str, other: str) -> Iterator[Feature]:
        words, first, last = self.wording, self.starts[:-1], self.starts[1:] - 1
        share = f"How much of the {side}'s words the {other} has, rare words counting more"
        for name, values, how in (
            ("same", self.same, "as they are"),
            ("spelt", self.spelling, "also misspelt, shortened or within compounds"),
            ("meant", self.meaning, "by their vectors"),
        ):
            yield Feature(f"{side}_{name}", f"{share}: {how}.", self.mean(values, words.rarity))
        yield Feature(f"{side}_covered", f"{share}: in any of these ways.", self.share)
        yield Feature(
            f"{side}_weight_covered",
            f"As `{side}_covered`, by the encoder's weights of words.",
            self.mean(self.best, words.weight + np.float32(1e-3)),
        )
        missing = 1 - self.best
        loss = missing * (words.rarity * words.weight)[self.word]
        yield Feature(
            f"{side}_worst",
            f"The weight of the {side}'s most telling word that the {other} lacks.",
            np.maximum.reduceat(loss, first),
        )
        yield Feature(
            f"{side}_missing",
            f"How many of the {side}'s words the {other} lacks.",
            np.log1p(np.add.reduceat(missing, first)),
        )
        yield Feature(
            f"{side}_markers",
            f"Whether the {other} lacks a number or a single letter of the {side}.",
            np.maximum.reduceat(missing * words.marker[self.word], first),
        )
        ends = f"How well the {other} has the {side}'s first word, and its last."
        yield Feature(f"{side}_first", ends, self.best[first])
        yield Feature(f"{side}_last", ends, self.best[last])
        rarest = np.maximum.reduceat(words.rarity[self.word], first)
        yield Feature(f"{side}_rarity", f"How rare the {side}'s rarest word is.", rarest)
        count = np.log(np.diff(self.starts))
        yield Feature(f"{side}_words", f"How many words the {side} has.", count)


def line_up(terms: Wording, reading: Ints, names: Wording, name: Ints) -> tuple[Covered, Covered]:
    """Compare each word of each reading with each word of its name."""
    pair1, slots1 = members(terms.starts, reading)
    pair2, slots2 = members(names.starts, name)
    words1, words2 = terms.ids[slots1], names.ids[slots2]
    starts1, starts2 = starts_of(np.diff(terms.starts)[reading]), starts_of(np.bincount(pair2))
    end1, end2 = members(starts2, pair1)
    keys, link = np.unique(words1[end1] * len(names.number) + words2[end2], return_inverse=True)
    one, other = np.divmod(keys, len(names.number))
    same = terms.number[one] == other
    meaning = row_dots(terms.direction, one, names.direction, other)
    meaning *= same | ~(terms.marker[one] | names.marker[other])
    same_links, meaning = same[link], meaning[link]
    spelt = _spelling(terms, one, names, other)
    acronyms = _acronyms(terms, words1, end1, names.initials[slots2], end2)

    def covered(side: int, wording: Wording, pair: Ints, word: Ints, starts: Ints) -> Covered:
        end, size = (end1, end2)[side], len(word)
        exact = np.zeros(size, np.float32)
        exact[end[same_links]] = 1
        spelling = sum((group_max(end, part[link], size) for part in spelt[side]), exact).clip(0, 1)
        spelling[acronyms[side]] = spelling[acronyms[side]].clip(_AS_INITIALS)
        meant = group_max(end, meaning, size)
        best = np.maximum(spelling, meant)
        return Covered(wording, pair, word, starts, exact, spelling, meant, best)

    return covered(0, terms, pair1, words1, starts1), covered(1, names, pair2, words2, starts2)


def _spelling(terms: Wording, one: Ints, names: Wording, other: Ints) -> Floats:
    """How much of each word the other spells, as [side, from its start or from its end, link]."""
    found = np.zeros((2, 2, len(one)), np.float32)
    differ = (terms.number[one] != other) & ~names.marker[other]

    rows = np.flatnonzero(differ & (terms.first_letter[one] == names.first_letter[other]))
    texts = terms.sound[one[rows]], names.sound[other[rows]]
    lengths = np.stack([terms.length[one[rows]], names.length[other[rows]]])
    start, common = (cpdist(*texts, scorer=s.similarity) for s in (Prefix, LCSseq))
    alike = 2 * common / lengths.sum(0)
    short = (start == lengths[0]) * _AS_START[start.clip(0, len(_AS_START) - 1)]
    contracted = (common == lengths[0]) & (common > 1) & ~terms.common[one[rows]]
    short = np.maximum(short, _AS_CONTRACTION * contracted)
    # A real word is no abbreviation of what starts with it: "metal" covers half of "metalworker".
    real = terms.trained[one[rows]] & (lengths[0] > _ROOT)
    whole = np.maximum(alike * (alike >= _ALIKE), [short, short * ~real])
    found[:, 0, rows] = np.maximum(whole, start / lengths * (start >= _ROOT))

    rows = np.flatnonzero(differ & (terms.last_letters[one] == names.last_letters[other]))
    lengths = np.stack([terms.length[one[rows]], names.length[other[rows]]])
    end = cpdist(terms.sound[one[rows]], names.sound[other[rows]], scorer=Postfix.similarity)
    part = (end >= _ENDING) | ((end >= _ROOT) & (end == lengths.min(0)))
    # The whole of "employed" is in "unemployed", so only the shared part of the longer one counts.
    found[:, 1, rows] = part * end / lengths.max(0) * (found[:, 0, rows] < _ALIKE)
    return found


def _acronyms(
    terms: Wording, words: Ints, end1: Ints, initials: Ints, end2: Ints
) -> tuple[Ints, Ints]:
    """The places of readings' words that are the initials of names' words, and of those words."""
    links = np.flatnonzero(terms.letters[words][end1])
    word = words[end1[links]]
    size = terms.letter_count[word]
    fits = initials[end2[links]] & ((1 << LETTER_BITS * size) - 1) == terms.letters[word]
    return end1[links[fits]], ranges(end2[links[fits]], size[fits])[1]
