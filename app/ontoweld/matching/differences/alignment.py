"""Two names' words lined up, and measures of the words that are left over."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix
from rapidfuzz.process import cpdist

from ontoweld.matching.differences.substitutions import SHORTEST_ROOT, Substitutions, affix_change
from ontoweld.matching.differences.writing import marks, only_qualifiers_differ, swapped
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.matching.names.normalise import MAX_NAME_CHARACTERS
from ontoweld.matching.names.signatures import Signatures, substitution
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import (
    Flags,
    Floats,
    Ints,
    bag_sums,
    crossed,
    find,
    row_dots,
    starts_of,
    unit,
)

MOST_LEFT_OVER = 5  # words of a name that are compared one by one; with more it is another name

Knowledge = tuple[Substitutions, Sequence[Sequence[Lexicon]]]
"""The trained counts, and the technical and the general lexicons that the request allows."""


class WordAlignment(NamedTuple):
    """The network's input for some pairs of names. Every measure is alike for swapped sides."""

    names: Floats
    """A row for each pair of names."""
    words: Floats
    """A row for each word that only one of the two names has."""
    owners: Ints
    """For each of `words`, twice the number of its pair, plus its side."""
    links: Floats
    """A row for each distinct pair of such words, one from each name."""
    linked_words: Ints
    linked_links: Ints
    """Word `linked_words[i]` is an end of link `linked_links[i]`."""


@dataclass(frozen=True)
class _Rest:
    """The words of one side's names that their partners lack, in order."""

    pair: Ints
    word: Ints
    starts: Ints
    place: list[NDArray[Any]]
    """Where each stands in its name."""
    reordered: Flags
    """For each name, whether the other has the shared words in another order."""
    shared: Floats
    """For each name, the direction of the shared words."""
    grammar: list[NDArray[Any]]
    """For each name, how many words it has, and which little ones."""


def align(
    vocabulary: Vocabulary, entries1: Ints, entries2: Ints, knowledge: Knowledge
) -> WordAlignment:
    """Line up the names in these parallel rows of both sides' entries."""
    sides = vocabulary.sides
    names = sides[0].entries.name[entries1], sides[1].entries.name[entries2]
    first, second = (_rest(vocabulary, end, names) for end in (0, 1))
    count = len(entries1)

    pairs = np.arange(count)
    _, places1, places2 = crossed(first.starts, pairs, second.starts, pairs, MOST_LEFT_OVER)
    keys = first.word[places1] * len(vocabulary) + second.word[places2]
    keys, link = np.unique(keys, return_inverse=True)
    written = [
        [side.entries.written[row][:MAX_NAME_CHARACTERS] for row in rows.tolist()]
        for side, rows in zip(sides, (entries1, entries2), strict=True)
    ]
    return WordAlignment(
        names=_table(
            *_of_whole_names(vocabulary, names, written, first.reordered | second.reordered),
            *_of_rests(vocabulary, first, second, knowledge),
        ),
        words=np.concatenate([_of_words(vocabulary, rest, knowledge) for rest in (first, second)]),
        owners=np.concatenate([2 * first.pair, 2 * second.pair + 1]),
        links=_of_links(vocabulary, *np.divmod(keys, len(vocabulary)), knowledge),
        linked_words=np.concatenate([places1, places2 + len(first.word)]),
        linked_links=np.tile(link, 2),
    )


def _rest(vocabulary: Vocabulary, end: int, names: tuple[Ints, Ints]) -> _Rest:
    count, size = len(names[end]), len(vocabulary)
    pair, word = vocabulary.words_of(end, names[end])
    other_pair, other_word = vocabulary.words_of(1 - end, names[1 - end])
    other_keys = other_pair * size + other_word
    order = np.argsort(other_keys, kind="stable")
    there = find(other_keys[order], pair * size + word)
    counted = vocabulary.counted[word] > 0
    own, shared = (there < 0) & counted, (there >= 0) & counted

    content = shared & ~vocabulary.preposition[word] & ~vocabulary.conjunction[word]
    backwards = (np.diff(order[there[content]]) < 0) & (np.diff(pair[content]) == 0)
    lengths = np.bincount(pair, minlength=count)
    place = np.arange(len(pair)) - starts_of(lengths)[pair]
    head = vocabulary.numbers[end][vocabulary.sides[end].words.heads[names[end]]]

    def so_far(flags: Flags) -> Ints:
        """How many earlier words of the same name are flagged."""
        before: Ints = np.cumsum(flags) - flags
        return np.asarray(before - before[np.arange(len(pair)) - place])

    shared_count = np.bincount(pair[shared], minlength=count)
    earlier = so_far(shared)
    where = [place == 0, place == lengths[pair] - 1, word == head[pair], earlier == 0]
    where += [earlier == shared_count[pair], so_far(vocabulary.preposition[word]) > 0]
    return _Rest(
        pair=pair[own],
        word=word[own],
        starts=starts_of(np.bincount(pair[own], minlength=count)),
        place=[column[own] for column in where],
        reordered=np.bincount(pair[content][1:][backwards], minlength=count) > 0,
        shared=unit(bag_sums(word[shared], starts_of(shared_count), vocabulary.vectors)),
        grammar=[
            np.log1p(shared_count),
            np.bincount(pair, vocabulary.preposition[word], count) > 0,
            np.bincount(pair, vocabulary.conjunction[word], count) > 0,
        ],
    )


def _of_whole_names(
    vocabulary: Vocabulary, names: tuple[Ints, Ints], written: list[list[str]], reordered: Flags
) -> list[NDArray[Any]]:
    first, second = vocabulary.sides
    heads = [
        vocabulary.numbers[end][vocabulary.sides[end].words.heads[names[end]]] for end in (0, 1)
    ]
    texts = [
        list(map(side.entries.texts.__getitem__, own.tolist()))
        for side, own in zip(vocabulary.sides, names, strict=True)
    ]
    edits = cpdist(*texts, scorer=OSA.distance, score_cutoff=3)
    turned = np.zeros_like(reordered)
    for row in np.flatnonzero(reordered).tolist():
        turned[row] = swapped(texts[0][row], texts[1][row])
    return [
        reordered,
        turned,
        row_dots(first.name_vectors, names[0], second.name_vectors, names[1]),
        first.name_signatures[names[0]] == second.name_signatures[names[1]],
        heads[0] == heads[1],
        edits == 0,
        np.array(list(map(only_qualifiers_differ, *written)), bool),
        edits / 4,
        *_either_way(*(np.log(_lengths(side)) for side in texts)),
        *_either_way(*map(marks, written)),
    ]


def _of_rests(
    vocabulary: Vocabulary, first: _Rest, second: _Rest, knowledge: Knowledge
) -> list[NDArray[Any]]:
    """The left-over words of each name taken together: a compound, an initialism or a phrase."""
    rests = first, second
    letters = [_joined(vocabulary.spelling[rest.word], rest.pair, rest.starts) for rest in rests]
    initials = []
    for rest in rests:
        content = ~vocabulary.preposition[rest.word] & ~vocabulary.conjunction[rest.word]
        firsts = vocabulary.initial[rest.word[content]]
        initials.append(_joined(firsts, rest.pair[content], rest.starts))
    lengths = [_lengths(side) for side in letters]
    shorter, first_shorter = np.minimum(*lengths).clip(1), lengths[0] < lengths[1]
    spelt = [cpdist(letters[end], initials[1 - end], scorer=LCSseq.similarity) for end in (0, 1)]
    words = np.where(first_shorter, _lengths(initials[1]), _lengths(initials[0]))
    common = np.where(first_shorter, *spelt) * (lengths[0] != lengths[1])
    within = cpdist(*letters, scorer=LCSseq.similarity)
    sums = []
    for rest in rests:
        running = np.concatenate([[0], np.cumsum(vocabulary.hashes[rest.word])])
        sums.append(np.diff(running[rest.starts]))
    vectors = [unit(bag_sums(rest.word, rest.starts, vocabulary.vectors)) for rest in rests]
    both = np.minimum(*lengths) > 0
    return [
        *(
            c
            for pair in zip(first.grammar, second.grammar, strict=True)
            for c in _either_way(*pair)
        ),
        *_either_way(*(np.diff(rest.starts).clip(0, MOST_LEFT_OVER) / 2 for rest in rests)),
        *_either_way(*map(np.log1p, lengths)),
        both,
        both * cpdist(*letters, scorer=OSA.normalized_similarity),
        both * cpdist(*letters, scorer=OSA.distance, score_cutoff=2) / 3,
        cpdist(*letters, scorer=Prefix.similarity) > 0,
        within / shorter,
        both & (within == shorter),
        common / shorter,
        common / words.clip(1),
        (words > 1) & (common == words) & (within == shorter),
        (words > 1) & (common == words) & (common == shorter),
        np.einsum("ij,ij->i", *vectors),
        *_either_way(*(np.einsum("ij,ij->i", own, first.shared) for own in vectors)),
        *_known(sums[0], sums[1], knowledge),
    ]


def _of_words(vocabulary: Vocabulary, rest: _Rest, knowledge: Knowledge) -> Floats:
    used, word = np.unique(rest.word, return_inverse=True)
    own = _table(
        vocabulary.digits[used],
        vocabulary.marker[used],
        vocabulary.preposition[used],
        vocabulary.conjunction[used],
        vocabulary.known[used],
        vocabulary.common[used],
        vocabulary.weights[used],
        np.log(vocabulary.lengths[used]),
        knowledge[0](np.abs(vocabulary.hashes[used])) / 2,
    )
    return _table(own[word], *rest.place)


def _of_links(vocabulary: Vocabulary, words1: Ints, words2: Ints, knowledge: Knowledge) -> Floats:
    swap = vocabulary.order[words1] > vocabulary.order[words2]
    short, long = np.where(swap, words2, words1), np.where(swap, words1, words2)
    texts = vocabulary.spelling[short].tolist(), vocabulary.spelling[long].tolist()
    start, end, within, edits = (
        cpdist(*texts, scorer=scorer)
        for scorer in (Prefix.similarity, Postfix.similarity, LCSseq.similarity, OSA.distance)
    )
    affixes = np.zeros(len(short), np.int64)
    for row in np.flatnonzero(np.maximum(start, end) >= SHORTEST_ROOT).tolist():
        affixes[row] = affix_change(texts[0][row], texts[1][row])
    length, weights = vocabulary.lengths[short], vocabulary.weights
    dots = row_dots(vocabulary.vectors, short, vocabulary.vectors, long)
    return _table(
        dots / (weights[short] * weights[long] + 1e-6),
        edits == 1,
        edits == 2,
        (edits == 1) & (start + end == length - 2) & (length == vocabulary.lengths[long]),
        vocabulary.consonants[short] == vocabulary.consonants[long],
        edits / vocabulary.lengths[long],
        *(part / length for part in (start, end, within)),
        *(part == length for part in (start, end, within)),
        start > 0,
        end > 0,
        *(np.log(vocabulary.lengths[word]) for word in (short, long)),
        *(flags[word] for flags in vocabulary.flags for word in (short, long)),
        knowledge[0](affixes) / 2,
        *_known(vocabulary.hashes[short], vocabulary.hashes[long], knowledge),
    )


def _known(first: Signatures, second: Signatures, knowledge: Knowledge) -> list[NDArray[Any]]:
    """What is known of putting one of these words or phrases for the other."""
    counts, lexicons = knowledge
    found: list[NDArray[Any]] = [counts(substitution(first, second))]
    for group in lexicons:
        found.append(np.zeros(len(first), bool))
        for lexicon in group:
            found[-1] |= lexicon.synonymous(first, second)
    return found


def _joined(pieces: NDArray[np.object_], owners: Ints, starts: Ints) -> list[str]:
    """The pieces of each owner run together; there is one owner less than `starts`."""
    line = np.full(len(pieces) + len(starts) - 1, "\n", object)
    line[np.arange(len(pieces)) + owners] = pieces
    return "".join(line.tolist()).split("\n")[:-1]


def _lengths(texts: Sequence[str]) -> Ints:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def _either_way(first: NDArray[Any], second: NDArray[Any]) -> list[NDArray[Any]]:
    return [np.minimum(first, second), np.maximum(first, second)]


def _table(*columns: NDArray[Any]) -> Floats:
    return np.concatenate(
        [column if column.ndim == 2 else column[:, None] for column in columns], 1, dtype=np.float32
    )
