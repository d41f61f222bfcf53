"""How often, in training's vocabularies, a change of words or letters kept a name's meaning."""

import zlib
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Postfix, Prefix

from ontoweld.matching.names.signatures import Signatures, shorten
from ontoweld.ontology.arrays import Floats, find

SHORTEST_ROOT = 3  # letters that two words must share at one end for the rest to be an affix


class Seen(IntEnum):
    """Where a substitution was seen."""

    SYNONYMS = 0
    """Between two names of one concept in a public vocabulary."""
    CONCEPTS = 1
    """Between the labels of two concepts there."""
    DERIVATIONS = 2
    OPPOSITES = 3
    LABELLED_SAME = 4
    LABELLED_OTHER = 5


@dataclass(frozen=True)
class Substitutions:
    """Sorted keys, and for each its count in each place of `Seen`; a last row of zeros.

    A key is a `signatures.substitution` (an added word is one too), or an `affix_change`.
    """

    keys: NDArray[np.int32]
    counts: NDArray[np.uint8]

    def __call__(self, keys: Signatures) -> Floats:
        """The logarithm of each count, as [key, place]."""
        return np.log1p(self.counts[find(self.keys, shorten(keys))], dtype=np.float32)


def affix_change(one: str, other: str) -> int:
    """A key for the letters in which two words differ, and where; 0 if they share no root.

    >>> affix_change("hypertonic", "hypotonic") == affix_change("hypoactive", "hyperactive")
    True
    """
    start = Prefix.similarity(one, other)
    end = Postfix.similarity(one[start:], other[start:])
    if max(start, end) < SHORTEST_ROOT:
        return 0
    place = "$" if not end else "^" if not start else "-"
    parts = sorted((one[start : len(one) - end], other[start : len(other) - end]))
    return zlib.crc32(place.join(parts).encode(errors="replace")) << 31
