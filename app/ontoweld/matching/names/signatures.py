"""A number for each name that ignores word order, stop words and inflection.

A signature is the sum of a hash of each stem. So the difference of two signatures depends only on
the words that differ: "kidney artery" less "renal artery" equals "kidney cyst" less "renal cyst".
That makes a thesaurus of substitutions one array of numbers. The lexicon file stores signatures,
so changing them needs a new format version.
"""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ontoweld.matching.names.normalise import STOP_WORDS
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import Ints, find

Signatures = NDArray[np.int64]


def digest(text: str) -> int:
    """A hash that is the same in every process; 0 for the empty text."""
    packed = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(packed, signed=True) if text else 0


@lru_cache(maxsize=1 << 17)
def _stem_digest(word: str) -> int:
    return 0 if word in STOP_WORDS else digest(word)


def stem_hashes(vocabulary: Sequence[str]) -> Signatures:
    return np.fromiter(map(_stem_digest, vocabulary), np.int64, len(vocabulary))


def signatures(words: Words) -> Signatures:
    if not len(words.ids):
        return np.empty(0, np.int64)
    hashes = stem_hashes(words.vocabulary)[words.ids]
    # The order of numbers does matter: 1q21 is not 21q1.
    places = np.flatnonzero(np.array([word.isdigit() for word in words.vocabulary])[words.ids])
    owners = np.searchsorted(words.starts, places, "right")
    hashes[places] *= 2 * (np.arange(len(places)) - np.searchsorted(owners, owners)) + 1
    return np.add.reduceat(hashes, words.starts[:-1])


def shorten(full: Signatures) -> NDArray[np.int32]:
    """Half the bits, for storing. One look-up in ten thousand then finds an entry by chance."""
    return (full >> 32).astype(np.int32)


def substitution(first: Signatures, second: Signatures) -> Signatures:
    """What turns one name into the other, either way round."""
    return np.asarray(np.abs(first - second))


class Tally:
    """How often each signature or substitution was seen."""

    def __init__(self, seen: Signatures) -> None:
        self.values, counts = np.unique(seen, return_counts=True)
        self.counts = np.append(counts, 0)

    def __call__(self, wanted: Signatures) -> Ints:
        return self.counts[find(self.values, wanted)]
