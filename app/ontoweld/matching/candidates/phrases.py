"""The phrases with which labels of both sides start or end, and how each side uses them.

Whether "guided tour" may be the other side's "tour" depends on its own side: not if that also has
a "city tour" beside it, but quite likely if it is the only tour, or the parent of all the others.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import CLASSES, LEFT_OUT
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import Flags, Ints, distinct, find, join, mask_of, members, neighbours

_MOST_WORDS = 5  # a longer label is specific enough to be told from the others by its words
_LEVELS, _MOST_PARENTS = 3, 4  # of ancestors that are searched for the same phrase
_FEW_RIVALS = 1  # with more, under 1 in 10 longer labels meant the bare phrase in training
_NONE = np.iinfo(np.int32).max  # as the count of a word that is not there


@dataclass(frozen=True)
class Phrases:
    """A row for each entity and shared phrase of its label, sorted by `keys`."""

    keys: Ints
    entity: Ints
    phrase: Ints
    """A number that is alike on both sides."""
    length: Ints
    added: Ints
    """How many of this side's labels have the rarest of the label's other words; 0 if none."""
    at_end: Flags
    below: Ints
    """How many of the entity's descendants have the phrase too."""
    under: Flags
    """One of its ancestors has it."""
    rivals: Ints
    """How many other entities have it, descendants aside."""
    bare: Flags
    """Some entity of this side has just the phrase as its label."""

    @classmethod
    def of_both(cls, one: Side, two: Side, vocabulary: Vocabulary) -> tuple[Self, Self]:
        first, second = _starts_and_ends(one, 0, vocabulary), _starts_and_ends(two, 1, vocabulary)
        hashes, places = np.unique(np.concatenate([first[0], second[0]]), return_inverse=True)
        own1, own2 = np.split(places, [len(first[0])])
        shared = mask_of(own1, len(hashes)) & mask_of(own2, len(hashes))
        numbers = np.where(shared, shared.cumsum() - 1, -1)
        return cls._among(numbers[own1], one, first), cls._among(numbers[own2], two, second)

    @classmethod
    def _among(cls, phrase: Ints, side: Side, columns: list[Ints]) -> Self:
        """`phrase` numbers each row of `columns`; -1 where the other side lacks the phrase."""
        rows = np.flatnonzero(phrase >= 0)
        keys, first = np.unique(columns[1][rows] << 32 | phrase[rows], return_index=True)
        phrase, entity, length, added, at_end = (c[rows[first]] for c in (phrase, *columns[1:]))
        holders = np.bincount(phrase)[phrase]
        row = np.flatnonzero(holders > 1)
        ancestor, links = entity[row], []
        for _ in range(_LEVELS):
            place, ancestor = neighbours(side.encoded.above, ancestor, _MOST_PARENTS)
            row, ancestor = row[place], ancestor.astype(np.int64)
            above = find(keys, ancestor << 32 | phrase[row])
            links.append((row << 32 | above)[(above >= 0) & (above != row)])
        lower, upper = np.divmod(distinct(np.concatenate(links)), 1 << 32)
        under, below = (np.bincount(end, minlength=len(keys)) for end in (lower, upper))
        bare = np.bincount(phrase, added == 0)[phrase] > 0
        rivals = holders - 1 - below
        return cls(keys, entity, phrase, length, added, at_end > 0, below, under > 0, rivals, bare)


def _starts_and_ends(side: Side, end: int, vocabulary: Vocabulary) -> list[Ints]:
    """Columns for every start and end of a label: hash, entity, length, added, and at the end."""
    entries = side.encoded.entries
    entities = np.flatnonzero(side.family != LEFT_OUT)
    label, word = vocabulary.words_of(end, entries.name[entries.starts[entities]])
    label, word = (column[vocabulary.counted[word] > 0] for column in (label, word))
    sizes = np.bincount(label, minlength=len(entities))
    uses = np.bincount(word)
    label, word = (column[sizes[label] <= _MOST_WORDS] for column in (label, word))
    forwards = np.arange(len(label)) - np.searchsorted(label, label)
    found = []
    # Ends come first, so that a whole label counts as one.
    for at_end, place in ((1, sizes[label] - 1 - forwards), (0, forwards)):
        hashes = np.zeros((_MOST_WORDS, len(entities)), np.int64)
        counts = np.full((_MOST_WORDS + 1, len(entities)), _NONE)
        hashes[place, label], counts[place, label] = vocabulary.hashes[word], uses[word]
        rest = np.minimum.accumulate(counts[::-1])[::-1][place + 1, label] % _NONE
        # The family is added, since a class is no rival of a property.
        phrase = hashes.cumsum(0)[place, label] + side.family[entities[label]]
        found.append([phrase, entities[label], place + 1, rest, np.full(len(label), at_end)])
    return [np.concatenate(column) for column in zip(*found, strict=True)]


def longest_shared(first: Phrases, second: Phrases, source: Ints, target: Ints) -> list[Ints]:
    """The places of the pairs whose labels share a phrase, and its row on each side."""
    starts = np.searchsorted(first.entity, np.arange(source.max(initial=0) + 2))
    pair, rows1 = members(starts, source)
    rows2 = find(second.keys, target[pair].astype(np.int64) << 32 | first.phrase[rows1])
    pair, rows1, rows2 = (column[rows2 >= 0] for column in (pair, rows1, rows2))
    order = np.lexsort((~(first.at_end[rows1] & second.at_end[rows2]), -first.length[rows1], pair))
    best = order[np.diff(pair[order], prepend=-1) > 0]
    return [pair[best], rows1[best], rows2[best]]


def with_modifiers(one: Side, first: Phrases, second: Phrases) -> tuple[Ints, Ints]:
    """Pairs of a class, and the other side's nearly only one whose label ends in its label."""
    found = []
    for short, long in ((first, second), (second, first)):
        bare = np.flatnonzero(short.added == 0)
        sole = np.flatnonzero(long.at_end & ~long.bare & ~long.under & (long.rivals <= _FEW_RIVALS))
        mine, theirs = join(short.phrase[bare], long.phrase[sole], _FEW_RIVALS + 1)
        found.append((short.entity[bare[mine]], long.entity[sole[theirs]]))
    source, target = np.r_[found[0][0], found[1][1]], np.r_[found[0][1], found[1][0]]
    classes = one.family[source] == CLASSES
    return source[classes], target[classes]
