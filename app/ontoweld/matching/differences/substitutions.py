"""How often, in training's vocabularies, a change of words or letters kept a name's meaning."""

import os
import zlib
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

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
    start = len(os.path.commonprefix([one, other]))  # noqa: RUF071 (letters, not paths)
    end = len(os.path.commonprefix([one[start:][::-1], other[start:][::-1]]))  # noqa: RUF071
    if max(start, end) < SHORTEST_ROOT:
        return 0
    place = "$" if not end else "^" if not start else "-"
    parts = sorted(word[start : len(word) - end] for word in (one, other))
    return zlib.crc32(place.join(parts).encode(errors="replace")) << 31
