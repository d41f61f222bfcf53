"""How alike two names are: to the CNN, to the judge, as strings and as sets of words."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, JaroWinkler
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from ontoweld.matching.arrays import Floats, Ints, incidence, members, number, row_dots
from ontoweld.matching.encoder import Encoder, differences
from ontoweld.matching.encoding import Encoded
from ontoweld.matching.signatures import stem_hashes
from ontoweld.progress import checkpoint

Features = dict[str, np.ndarray]

_CERTAIN = 8.0  # the judge's log-odds for names with the same words, which it is never shown
_PIECE = 8192


def both(name: str, first: np.ndarray, second: np.ndarray) -> Features:
    """A feature of each end, in a form that does not say which end is which."""
    return {f"{name}_low": np.minimum(first, second), f"{name}_high": np.maximum(first, second)}


def shared_numbering(first: Sequence[str], second: Sequence[str]) -> tuple[list[str], Ints]:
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
        hashes, self._stem = np.unique(stem_hashes(vocabulary), return_inverse=True)
        used = self._stem[np.concatenate([first.words.ids, places[second.words.ids]])]
        names = len(first.entries.texts) + len(second.entries.texts)
        rarity = np.log((names + 1) / np.bincount(used, minlength=len(hashes))).clip(0.1)
        self._rarity = (rarity / np.log(names + 2) * (hashes != 0)).astype(np.float32)
        self._counted = (hashes != 0).astype(np.float32)
        self._marker = np.zeros(len(hashes), np.float32)
        self._marker[self._stem[[len(word) == 1 or word.isdigit() for word in vocabulary]]] = 1
        self._marker *= self._counted

    def __call__(self, names1: Ints, names2: Ints) -> Features:
        pieces = []
        for start in range(0, max(len(names1), 1), _PIECE):
            checkpoint()
            pieces.append(
                self._compare(names1[start : start + _PIECE], names2[start : start + _PIECE])
            )
        return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}

    def _compare(self, names1: Ints, names2: Ints) -> Features:
        first, second = self._sides
        bags, stems, heads, texts = [], [], [], []
        for side, joint, names in zip(self._sides, self._words, (names1, names2), strict=True):
            owner, places = members(side.words.starts, names)
            words = joint[side.words.ids[places]]
            bags.append(incidence(owner, words, (len(names), len(self._vectors))))
            stems.append(incidence(owner, self._stem[words], (len(names), len(self._rarity))))
            heads.append(joint[side.words.heads[names]])
            texts.append([side.entries.texts[name] for name in names.tolist()])

        shared, only1, only2 = differences(bags[0], bags[1], self._vectors)
        size1, size2 = (np.sqrt(np.einsum("ij,ij->i", part, part)) for part in (only1, only2))
        judged = self._encoder.worker.map(self._encoder.judge, shared, only1, only2)
        common = stems[0].multiply(stems[1])
        own = [bag @ self._counted - common @ self._counted for bag in stems]
        markers = [bag @ self._marker - common @ self._marker for bag in stems]
        rare = [bag @ self._rarity - common @ self._rarity for bag in stems]
        lengths = [np.log1p(np.fromiter(map(len, side), np.float32, len(side))) for side in texts]
        return {
            "cosine": row_dots(first.name_vectors, names1, second.name_vectors, names2),
            "judge": np.where(size1 + size2 > 0, judged.clip(-10, _CERTAIN), _CERTAIN),
            "letters": cpdist(*texts, scorer=Indel.normalized_similarity, dtype=np.float32),
            "prefix": cpdist(*texts, scorer=JaroWinkler.similarity, dtype=np.float32),
            "rest_cosine": np.einsum("ij,ij->i", only1, only2) / (size1 * size2 + 1e-6),
            "same_head": self._stem[heads[0]] == self._stem[heads[1]],
            "same_words": own[0] + own[1] == 0,
            "shared_words": np.log1p(common @ self._counted),
            **both("rest_weight", np.sqrt(size1), np.sqrt(size2)),
            **both("own_words", np.minimum(own[0], 4), np.minimum(own[1], 4)),
            **both("own_markers", np.minimum(markers[0], 1), np.minimum(markers[1], 1)),
            **both("own_rarity", np.minimum(rare[0], 2), np.minimum(rare[1], 2)),
            **both("overlap", *weighted_overlap(stems[0], stems[1], self._rarity)),
            "length": np.minimum(*lengths),
        }
