"""How alike two names are: to the CNN, to the judge, as strings and as sets of words."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, JaroWinkler
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from ontoweld.matching.models.encoder import Encoder, split_bags
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import STOP_WORDS
from ontoweld.ontology.arrays import (
    Floats,
    Ints,
    T,
    distinct,
    find,
    incidence,
    members,
    number,
    row_dots,
)
from ontoweld.progress import checkpoint

Features = dict[str, np.ndarray]

_CERTAIN = 8.0  # the judge's log-odds for names with the same words, which it is never shown
_DOUBTFUL = -4.0
_PIECE = 8192


def both(name: str, first: np.ndarray, second: np.ndarray) -> Features:
    """A feature of each end, in a form that does not say which end is which."""
    return {f"{name}_low": np.minimum(first, second), f"{name}_high": np.maximum(first, second)}


def shared_numbering(first: Sequence[T], second: Sequence[T]) -> tuple[list[T], Ints]:
    """One vocabulary that starts with `first`, and the places of `second` in it."""
    vocabulary, places = number([*first, *second])
    return vocabulary, places[len(first) :]


def weighted_overlap(bags1: csr_array, bags2: csr_array, weight: Floats) -> tuple[Floats, Floats]:
    """Row by row, the share of each bag's weight that the other has too."""
    common = bags1.multiply(bags2) @ weight
    return common / (bags1 @ weight + 1e-6), common / (bags2 @ weight + 1e-6)


class NameComparison:
    """Compares pairs of one ontology's names with the other's."""

    def __init__(self, first: Encoded, second: Encoded, encoder: Encoder) -> None:
        self._sides, self._encoder = (first, second), encoder
        vocabulary, places = shared_numbering(first.words.vocabulary, second.words.vocabulary)
        self._words = np.arange(len(first.words.vocabulary)), places
        self._vectors = np.empty((len(vocabulary), first.word_vectors.shape[1]), np.float32)
        self._vectors[places] = second.word_vectors
        self._vectors[self._words[0]] = first.word_vectors
        used = np.concatenate([first.words.ids, places[second.words.ids]])
        names = len(first.entries.texts) + len(second.entries.texts)
        rarity = np.log((names + 1) / np.bincount(used)).clip(0.1) / np.log(names + 2)
        counted = [word not in STOP_WORDS for word in vocabulary]
        marker = [len(word) == 1 or word.isdigit() for word in vocabulary]  # type 1, vitamin B
        self._measures = (np.array([counted, marker, rarity]) * counted).T.astype(np.float32)

    def __call__(self, names1: Ints, names2: Ints) -> Features:
        pieces = []
        for start in range(0, max(len(names1), 1), _PIECE):
            checkpoint()
            pieces.append(
                self._compare(names1[start : start + _PIECE], names2[start : start + _PIECE])
            )
        return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}

    def unexplained(self, entities: tuple[Ints, Ints], names: tuple[Ints, Ints]) -> Features:
        """What is left of each name once the words that its partner implies are taken away.

        "germinal center", a part of "lymph node", leaves nothing of "lymph node germinal center".
        """
        width, count = len(self._vectors), len(names[0])
        named: list[Ints] = []
        placed: list[Ints] = []
        for side, joint in zip(self._sides, self._words, strict=True):
            for keys, (holders, words) in ((named, side.name_words), (placed, side.setting_words)):
                keys.append(distinct(holders * width + joint[words]))
        left: dict[str, list[Floats]] = {"names": [], "setting": [], "own_setting": []}
        for own, other in ((0, 1), (1, 0)):
            pair, places = members(self._sides[own].words.starts, names[own])
            word = self._words[own][self._sides[own].words.ids[places]]
            weight = self._measures[word, 2]
            for rest, keys, end in zip(
                left.values(), (named, placed, placed), (other, other, own), strict=True
            ):
                weight = weight * (find(keys[end], entities[end][pair] * width + word) < 0)
                rest.append(np.sqrt(np.bincount(pair, weight, count).clip(0, 2)))
        return {
            k: v for name, rest in left.items() for k, v in both(f"beyond_{name}", *rest).items()
        }

    def _compare(self, names1: Ints, names2: Ints) -> Features:
        first, second = self._sides
        bags, heads, texts = [], [], []
        for side, joint, names in zip(self._sides, self._words, (names1, names2), strict=True):
            owner, places = members(side.words.starts, names)
            words = joint[side.words.ids[places]]
            bags.append(incidence(owner, words, (len(names), len(self._vectors))))
            heads.append(joint[side.words.heads[names]])
            texts.append(list(map(side.entries.texts.__getitem__, names.tolist())))

        parts = split_bags(*bags)
        shared, only1, only2 = (part @ self._vectors for part in parts)
        common, own1, own2 = ((part @ self._measures).T for part in parts)
        counts, markers, rarity = zip(own1, own2, strict=True)
        size1, size2 = (np.sqrt(np.einsum("ij,ij->i", part, part)) for part in (only1, only2))
        judged = self._encoder.worker.map(self._encoder.judge, shared, only1, only2)
        same = first.name_signatures[names1] == second.name_signatures[names2]
        # The judge sees sets of words, and so no difference where only numbers changed places.
        reordered = (counts[0] + counts[1] == 0) & ~same
        judged[reordered] = _DOUBTFUL
        lengths = [np.log1p(np.fromiter(map(len, side), np.float32, len(side))) for side in texts]
        return {
            "cosine": row_dots(first.name_vectors, names1, second.name_vectors, names2),
            "judge": np.where(same, _CERTAIN, judged.clip(-10, _CERTAIN)),
            "letters": cpdist(*texts, scorer=Indel.normalized_similarity, dtype=np.float32),
            "prefix": cpdist(*texts, scorer=JaroWinkler.similarity, dtype=np.float32),
            "rest_cosine": np.einsum("ij,ij->i", only1, only2) / (size1 * size2 + 1e-6),
            "same_head": heads[0] == heads[1],
            "same_words": same,
            "shared_words": np.log1p(common[0]),
            **both("rest_weight", np.sqrt(size1), np.sqrt(size2)),
            **both("own_words", *(np.minimum(own, 4) for own in counts)),
            **both("own_markers", *(np.minimum(own + reordered, 1) for own in markers)),
            **both("own_rarity", *(np.minimum(own, 2) for own in rarity)),
            **both("overlap", *(common[2] / (common[2] + own + 1e-6) for own in rarity)),
            "length": np.minimum(*lengths),
        }
