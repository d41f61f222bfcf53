"""The pre-selection: identical labels are accepted, and distant ones never compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.process import cdist, cpdist

from ontoweld.baselines.bento.labels import LENGTH, prepare
from ontoweld.matching.names.normalise import key, normalise_all
from ontoweld.ontology.arrays import Flags, Ints, distinct, join, number, ranks
from ontoweld.progress import checkpoint

# On FMA-NCI, five labels instead would let through 60 % of the pairs that are not trivial, not 56.
NEAREST = 3
# Per cent of both labels' characters. On FMA-NCI, ten labels that share 45 % would be 3.6 times the
# pairs to score, for 65 % of those that are not trivial.
LEAST_SHARED = 55

_CROWD = 32  # namesakes; a label that very many classes share must not pair them all
_DISTANCES_AT_ONCE = 1 << 22


class Candidates(NamedTuple):
    """Pairs of places in two lists of labels, in order."""

    first: Ints
    second: Ints
    identical: Flags
    findings: Flags
    """[pairs, 2, 2]. For each end: has it an identical partner, and is this pair its nearest?"""


def find_candidates(labels1: Sequence[str], labels2: Sequence[str]) -> Candidates:
    """The pairs of identical labels, and each label of either list with its nearest in the other.

    Nearness is by edit distance, without substitutions, between the labels' sorted words.
    """
    _, numbers = number(map(prepare, [*labels1, *labels2]))
    numbers1, numbers2 = np.split(numbers, [len(labels1)])
    keys1, keys2 = ([key(n)[:LENGTH] for n in normalise_all(side)] for side in (labels1, labels2))
    first, second = np.hstack([_nearest(keys1, keys2), _nearest(keys2, keys1)[::-1]])
    close = (first << 32 | second)[numbers1[first] != numbers2[second]]
    first, second = join(numbers1, numbers2, _CROWD)
    first, second = np.divmod(distinct(np.r_[close, first << 32 | second]), 1 << 32)
    identical = numbers1[first] == numbers2[second]
    shared = cpdist([keys1[i] for i in first], [keys2[i] for i in second], scorer=fuzz.ratio)
    findings = [
        np.c_[np.isin(end, end[identical]), ranks(end, shared.ravel()) == 0]
        for end in (first, second)
    ]
    return Candidates(first, second, identical, np.stack(findings, axis=1))


def _nearest(queries: Sequence[str], others: Sequence[str]) -> Ints:
    """Two rows: places in `queries`, and the places in `others` that are nearest to them."""
    found = [np.zeros((2, 0), np.int64)]
    step = max(_DISTANCES_AT_ONCE // max(len(others), 1), 1)
    for start in range(0, len(queries) if others else 0, step):
        checkpoint()
        shared = cdist(queries[start : start + step], others, scorer=fuzz.ratio, dtype=np.uint8)
        shared[[not query for query in queries[start : start + step]]] = 0  # mere punctuation
        rows = np.arange(len(shared))
        for _ in range(NEAREST):
            best = shared.argmax(1)
            found.append(np.stack([start + rows, best])[:, shared[rows, best] >= LEAST_SHARED])
            shared[rows, best] = 0
    return np.hstack(found)
