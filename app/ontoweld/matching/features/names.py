"""How alike two names are: to the CNN, to the judge, as strings and as sets of words."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Indel, JaroWinkler
from rapidfuzz.process import cpdist

from ontoweld.matching.candidates.finding import FAINT, Candidates
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.models.encoder import Encoder, split_bags
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import (
    Floats,
    Ints,
    best_rival,
    distinct,
    entries,
    find,
    group_max,
    incidence,
    row_dots,
    slices,
    unit,
)
from ontoweld.progress import checkpoint

# The judge's log-odds. It is never shown names with the same words, so those get fixed ones.
_CERTAIN, _IMPOSSIBLE = 8.0, -10.0
_DOUBTFUL = -4.0  # also what a rival must beat to count as one
_ALIKE_LETTERS = 0.7  # unrelated names rarely share more of their letters
_SAME_VECTOR = 0.999  # past this cosine, what is left of a name is rounding
_PAIRS_AT_ONCE = 8192  # keeps their summed word vectors within the processor's cache
_ALSO_OF_LABELS = ("cosine", "judge", "letters", "same_words", "own_markers", "overlap")


def name_features(vocabulary: Vocabulary, pairs: Candidates, encoder: Encoder) -> Iterator[Feature]:
    """Of each candidate's best names in full, and of its labels in brief."""
    first, second = (side.entries for side in vocabulary.sides)
    names1 = first.name[np.concatenate([pairs.entry1, first.starts[pairs.source]])]
    names2 = second.name[np.concatenate([pairs.entry2, second.starts[pairs.target]])]
    width = max(len(second.texts), 1)
    keys, places = np.unique(names1 * width + names2, return_inverse=True)
    pieces = [
        list(_compare(vocabulary, *np.divmod(keys[piece], width), encoder))
        for piece in slices(len(keys), _PAIRS_AT_ONCE)
    ]
    best = {}
    for parts in zip(*pieces, strict=True):
        name, meaning, _ = parts[0]
        values = np.concatenate([part.values for part in parts])
        best[name] = values[places[: len(pairs)]]
        yield Feature(name, meaning, best[name])
        if name.removesuffix("_low").removesuffix("_high") in _ALSO_OF_LABELS:
            base = name.removesuffix("_low").removesuffix("_high")
            of_labels = values[places[len(pairs) :]]
            yield Feature(f"label_{name}", f"As `{base}`, for the two labels.", of_labels)
    del pieces  # or they would add to the peak of a large match

    alike = (best["shared_words"] > 0) | (best["letters"] > _ALIKE_LETTERS)
    yield Feature(
        "acronym",
        "They share an acronym, and their full names are alike too.",
        pairs.acronym & (pairs.cosine >= FAINT) & alike,
    )
    names = names1[: len(pairs)], names2[: len(pairs)]
    yield from _unexplained(vocabulary, (pairs.source, pairs.target), names)
    yield from _support(vocabulary, (pairs.source, pairs.target), names, best["cosine"])
    kinds1, kinds2 = (
        side.head_counts[side.words.heads[own]]
        for side, own in zip(vocabulary.sides, names, strict=True)
    )
    yield Feature(
        "only_of_its_kind",
        'One over the number of labels with the shared head word: "guided tour" may be "tour" if'
        " there is no other kind of tour.",
        best["same_head"] * ~best["same_words"] / np.maximum(kinds1, kinds2).clip(1),
    )
    judged = best["judge"] - _IMPOSSIBLE
    yield from of_each_end(
        "judge_margin",
        "By how much the judge prefers this pair to the entity's best other candidate.",
        *(
            (judged - best_rival(end, judged).clip(_DOUBTFUL - _IMPOSSIBLE)).clip(-8, 8)
            for end in (pairs.source, pairs.target)
        ),
    )


def _compare(
    vocabulary: Vocabulary, names1: Ints, names2: Ints, encoder: Encoder
) -> Iterator[Feature]:
    """The features of pairs of names, whichever entities have them."""
    checkpoint()
    first, second = vocabulary.sides
    bags, heads, texts = [], [], []
    for end, (side, names) in enumerate(((first, names1), (second, names2))):
        bags.append(incidence(*vocabulary.words_of(end, names), (len(names), len(vocabulary))))
        heads.append(vocabulary.numbers[end][side.words.heads[names]])
        texts.append(list(map(side.entries.texts.__getitem__, names.tolist())))

    parts = split_bags(*bags)
    shared, only1, only2 = (part @ vocabulary.vectors for part in parts)
    measures = np.stack([vocabulary.counted, vocabulary.marker, vocabulary.rarity], 1)
    (shared_count, _, shared_rarity), own1, own2 = ((part @ measures).T for part in parts)
    counts, markers, rarity = zip(own1, own2, strict=True)
    size1, size2 = (np.sqrt(np.einsum("ij,ij->i", part, part)) for part in (only1, only2))
    same = first.name_signatures[names1] == second.name_signatures[names2]
    judged = np.full(len(same), _CERTAIN, np.float32)
    judged[~same] = encoder.worker.map(encoder.judge, shared[~same], only1[~same], only2[~same])
    # The judge sees sets of words, and so no difference where only numbers changed places.
    reordered = (counts[0] + counts[1] == 0) & ~same
    judged[reordered] = _DOUBTFUL

    yield Feature(
        "cosine",
        "The cosine of the names' vectors.",
        row_dots(first.name_vectors, names1, second.name_vectors, names2),
    )
    yield Feature(
        "judge",
        "The judge's log-odds that the names are synonyms.",
        judged.clip(_IMPOSSIBLE, _CERTAIN),
    )
    yield Feature(
        "letters",
        "The share of letters that the names have in common, in order.",
        cpdist(*texts, scorer=Indel.normalized_similarity, dtype=np.float32),
    )
    yield Feature(
        "prefix",
        "The names' Jaro-Winkler similarity, which favours a common start.",
        cpdist(*texts, scorer=JaroWinkler.similarity, dtype=np.float32),
    )
    yield Feature(
        "rest_cosine",
        "The cosine of the words that only one name has with those that only the other has.",
        np.einsum("ij,ij->i", only1, only2) / (size1 * size2 + 1e-6),
    )
    yield Feature("same_head", "The names have the same head word.", heads[0] == heads[1])
    yield Feature("same_words", "The names have the same words, order and inflection aside.", same)
    yield Feature("shared_words", "How many words the names share.", np.log1p(shared_count))
    yield from of_each_end(
        "rest_weight",
        "The weight that the CNN gives the words that the other name lacks.",
        *map(np.sqrt, (size1, size2)),
    )
    yield from of_each_end(
        "own_words", "How many words the other name lacks.", *(own.clip(0, 4) for own in counts)
    )
    yield from of_each_end(
        "own_markers",
        "The name has a number or single letter that the other lacks.",
        *(np.minimum(own + reordered, 1) for own in markers),
    )
    yield from of_each_end(
        "own_rarity",
        "How rare, in both inputs, the words are that the other name lacks.",
        *(own.clip(0, 2) for own in rarity),
    )
    rarest = []
    for part in parts[1:]:
        pair, word = entries(part)
        rarest.append(group_max(pair, vocabulary.rarity[word], len(names1)))
    yield Feature(
        "topic_added",
        'One name only adds words that many names have, as "hotel" among the terms of a hotel.',
        np.where(
            (np.minimum(*rarest) == 0) & (np.maximum(*rarest) > 0), 1 - np.maximum(*rarest), 0
        ),
    )
    yield from of_each_end(
        "overlap",
        "The share of the name's words that the other has too, rare ones counting more.",
        *(shared_rarity / (shared_rarity + own + 1e-6) for own in rarity),
    )
    everyday = np.minimum(*(bag @ vocabulary.common / np.diff(bag.indptr) ** 2 for bag in bags))
    yield Feature(
        "common_word",
        "1 for names that are one common English word, which has many senses; less if longer.",
        everyday,
    )
    yield Feature(
        "length",
        "The length of the shorter name.",
        np.minimum(*(np.log1p(np.fromiter(map(len, own), np.float32, len(own))) for own in texts)),
    )


def _support(
    vocabulary: Vocabulary, entities: tuple[Ints, Ints], names: tuple[Ints, Ints], cosine: Floats
) -> Iterator[Feature]:
    """Whether what one name adds to the other is what the other entity's superclasses say."""
    sides = vocabulary.sides
    differing = np.flatnonzero(cosine < _SAME_VECTOR)
    support = np.zeros((2, len(cosine)), np.float32)
    for piece in slices(len(differing), _PAIRS_AT_ONCE):
        rows = differing[piece]
        vectors = [side.name_vectors[own[rows]] for side, own in zip(sides, names, strict=True)]
        for own, other in ((0, 1), (1, 0)):
            added = unit(vectors[own] - cosine[rows, None] * vectors[other])
            above = sides[other].superclass_vectors[entities[other][rows]]
            support[own, rows] = np.einsum("ij,ij->i", added, above)
    meaning = "The cosine of what the name adds with the other entity's superclasses."
    yield from of_each_end("implied_by_superclasses", meaning, *support)


def _unexplained(
    vocabulary: Vocabulary, entities: tuple[Ints, Ints], names: tuple[Ints, Ints]
) -> Iterator[Feature]:
    """What is left of each name once the words that the context implies are taken away.

    "germinal center", a part of "lymph node", leaves nothing of "lymph node germinal center".
    """
    width = len(vocabulary)
    named: list[Ints] = []
    placed: list[Ints] = []
    for side, numbers in zip(vocabulary.sides, vocabulary.numbers, strict=True):
        for keys, (holders, words) in ((named, side.name_words), (placed, side.setting_words)):
            keys.append(distinct(holders * width + numbers[words]))

    def left(own: int, rows: slice) -> Floats:
        pair, word = vocabulary.words_of(own, names[own][rows])
        found = np.empty((3, len(names[own][rows])))
        for step, (keys, end) in enumerate(((named, 1 - own), (placed, 1 - own), (placed, own))):
            lacking = find(keys[end], entities[end][rows][pair] * width + word) < 0
            pair, word = pair[lacking], word[lacking]
            found[step] = np.bincount(pair, vocabulary.rarity[word], found.shape[1])
        return np.asarray(np.sqrt(found.clip(0, 2)))

    pieces = slices(len(names[0]), _PAIRS_AT_ONCE)
    lefts = (np.concatenate([left(own, rows) for rows in pieces], 1) for own in (0, 1))
    meanings = {
        "beyond_names": "The weight of the name's words that no name of the other entity has.",
        "beyond_setting": "Of those, the words that its parents, domain and range lack too.",
        "beyond_own_setting": "Of those, the words that this entity's own lack as well.",
    }
    for (name, meaning), left1, left2 in zip(meanings.items(), *lefts, strict=True):
        yield from of_each_end(name, meaning, left1, left2)
