"""Counting which changes of words and letters keep a name's meaning, and which do not."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from ontoweld.matching.differences.kinds import SAME_MEANING, Difference
from ontoweld.matching.differences.substitutions import Seen, Substitutions, affix_change
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.matching.names.signatures import (
    Signatures,
    shorten,
    signatures,
    stem_hashes,
    substitution,
)
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import Flags, Ints, distinct, find, join, members, starts_of
from ontoweld.training.holdout import Holdout
from ontoweld.training.name_pairs import NamePair
from ontoweld.training.thesaurus import Thesaurus

Sightings = Mapping[Seen, Signatures]
"""For each place, a key for each time that its substitution was seen there."""

MOST_SYNONYMS = 8  # of a concept, that are compared with each other
_NEIGHBOURS = 4  # labels that each is compared with, among those equal to it but for one word


def in_vocabularies(thesauri: Sequence[Thesaurus], holdout: Holdout) -> Sightings:
    """What turns a name into its synonym, and what turns a label into another concept's."""
    found: dict[Seen, list[Signatures]] = {Seen.SYNONYMS: [], Seen.CONCEPTS: []}
    swaps: dict[Seen, set[tuple[str, str]]] = {seen: set() for seen in found}
    for thesaurus in thesauri:
        sizes = np.array([len(names) for names in thesaurus.concepts])
        if not sizes.any():
            continue
        texts = list(chain.from_iterable(thesaurus.concepts))
        words = Words.from_names(texts)
        names, concept = signatures(words), np.repeat(np.arange(len(sizes)), sizes)
        first, second = members(starts_of(sizes), concept, MOST_SYNONYMS)
        first, second = first[first > second], second[first > second]
        keys = substitution(names[first], names[second])
        found[Seen.SYNONYMS].append(keys[np.unique(keys + concept[first], return_index=True)[1]])

        name = np.repeat(np.arange(len(names)), np.diff(words.starts))
        hashes = stem_hashes(words.vocabulary)[words.ids]
        rest = names[name] - hashes
        one, two = _neighbours(rest + concept[name], np.arange(len(rest)))
        swaps[Seen.SYNONYMS] |= _word_pairs(words, one, two)
        if any(thesaurus.parents):  # in a list of pairs, two entries may be one concept
            labels = starts_of(sizes)[:-1][sizes > 0]
            tokens = np.flatnonzero((find(labels, name) >= 0) & (rest != 0) & (hashes != 0))
            one, two = _neighbours(rest, tokens)
            bare = labels[np.unique(names[labels], return_index=True)[1]]
            places, shorter = join(rest[tokens], names[bare], len(tokens))
            ends = {label: holdout.ends([texts[label]]) for label in labels.tolist()}
            usable = _not_held(ends, name[one], name[two])
            one, two = one[usable], two[usable]
            added = tokens[places][_not_held(ends, name[tokens[places]], bare[shorter])]
            found[Seen.CONCEPTS] += [substitution(hashes[one], hashes[two]), np.abs(hashes[added])]
            swaps[Seen.CONCEPTS] |= _word_pairs(words, one, two)

    held = [a for a in swaps[Seen.CONCEPTS] if holdout.holds(a[:1], a[1:])]
    swaps[Seen.CONCEPTS] -= set(held)
    seen = {}
    for place, parts in found.items():
        affixes = np.array([affix_change(*pair) for pair in sorted(swaps[place])], np.int64)
        seen[place] = np.concatenate([*parts, affixes])
    seen[Seen.CONCEPTS] = seen[Seen.CONCEPTS][~np.isin(seen[Seen.CONCEPTS], _changes(held))]
    # What was seen once is mostly a pair of whole names, and is not met again.
    keys, counts = np.unique(np.concatenate(list(seen.values())), return_counts=True)
    worth = distinct(np.concatenate([keys[counts > 1], _changes(sorted(swaps[Seen.SYNONYMS]))]))
    return {place: own[find(worth, own) >= 0] for place, own in seen.items()}


def _not_held(ends: Mapping[int, set[int]], first: Ints, second: Ints) -> Flags:
    """Whether each pair of labels may be counted, given the held-out ends of each label."""
    pairs = zip(first.tolist(), second.tolist(), strict=True)
    return np.array([not Holdout.opposed(ends[one], ends[other]) for one, other in pairs], bool)


def _neighbours(keys: Signatures, tokens: Ints) -> tuple[Ints, Ints]:
    """Some pairs of these tokens that have equal keys."""
    tokens = tokens[np.argsort(keys[tokens], kind="stable")]
    shifts = range(1, _NEIGHBOURS + 1)
    one = np.concatenate([tokens[shift:] for shift in shifts])
    two = np.concatenate([tokens[:-shift] for shift in shifts])
    equal: Flags = keys[one] == keys[two]
    return one[equal], two[equal]


def _word_pairs(words: Words, one: Ints, two: Ints) -> set[tuple[str, str]]:
    low, high = np.sort([words.ids[one], words.ids[two]], axis=0)
    keys = distinct((low << 32 | high)[low != high]).tolist()
    return {(words.vocabulary[key >> 32], words.vocabulary[key & 0xFFFFFFFF]) for key in keys}


def _changes(pairs: Sequence[Sequence[str]]) -> Signatures:
    """The substitution between each two normalised names."""
    if not pairs:
        return np.empty(0, np.int64)
    both = signatures(Words.from_names(list(chain.from_iterable(pairs))))
    return substitution(both[::2], both[1::2])


def in_pairs(pairs: Iterable[Sequence[str]], holdout: Holdout) -> Signatures:
    """Between each two names, their change of words; and of letters, if it is one word for one."""
    names = normalise_all(list(chain.from_iterable(pairs)))
    kept = [
        (one, two)
        for one, two in zip(names[::2], names[1::2], strict=True)
        if one and two and not holdout.holds([one], [two])
    ]
    affixes = []
    for pair in kept:
        words = Words.from_names(pair)
        first, second = (set(part.tolist()) for part in np.split(words.ids, words.starts[1:2]))
        if len(first - second) == len(second - first) == 1:
            affixes.append(affix_change(*(words.vocabulary[word] for word in first ^ second)))
    return np.concatenate([_changes(kept), np.array(affixes, np.int64)])


def in_labelled(pairs: Sequence[NamePair]) -> Sightings:
    def keys(*kinds: Difference) -> Signatures:
        return in_pairs((p[1:3] for p in pairs if p.kind in kinds), Holdout())

    return {
        Seen.LABELLED_SAME: keys(*SAME_MEANING),
        Seen.LABELLED_OTHER: keys(*set(Difference) - {*SAME_MEANING, Difference.OPPOSITE}),
        Seen.OPPOSITES: keys(Difference.OPPOSITE),
    }


def tally(sightings: Iterable[Sightings]) -> Substitutions:
    parts = [
        (place, shorten(keys[keys != 0])) for each in sightings for place, keys in each.items()
    ]
    keys = distinct(np.concatenate([keys for _, keys in parts]))
    counts = np.zeros((len(keys) + 1, len(Seen)), np.int64)
    for place, own in parts:
        counts[:, place] += np.bincount(np.searchsorted(keys, own), minlength=len(counts))
    return Substitutions(keys, counts.clip(0, 255).astype(np.uint8))


def subtract(table: Substitutions, sightings: Sightings) -> Substitutions:
    own, counts = tally([sightings]), table.counts.copy()
    rows = find(table.keys, own.keys)
    counts[rows] -= np.minimum(own.counts[:-1], counts[rows])
    return Substitutions(table.keys, counts)
