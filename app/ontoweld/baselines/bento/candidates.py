"""The paper's pre-selection: identical labels are accepted, and distant ones never compared."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from ontoweld.baselines.bento.labels import LENGTH
from ontoweld.ontology.arrays import Ints, join, number
from ontoweld.progress import checkpoint

# The largest multiple of 0.005 that by itself leaves Anatomy under two minutes on one core.
MAX_INDEX = 0.025
# Any two labels of 40 characters pass that test, so long labels need a second limit. On FMA-NCI
# this one keeps about 97 % of the reference pairs that the first does.
NEAREST = 5

_CROWD = 32
_DISTANCES_AT_ONCE = 1 << 21


def identical(labels1: Sequence[str], labels2: Sequence[str]) -> tuple[Ints, Ints]:
    _, keys = number([*labels1, *labels2])
    return join(keys[: len(labels1)], keys[len(labels1) :], _CROWD)


def close(labels1: Sequence[str], labels2: Sequence[str]) -> tuple[Ints, Ints]:
    """For each of `labels1`, the nearest other labels by levenshtein(a, b) / (len(a) * len(b))."""
    if not labels1 or not labels2:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    one, two = ([label[:LENGTH] or " " for label in labels] for labels in (labels1, labels2))
    lengths1, lengths2 = (np.array([len(label) for label in side]) for side in (one, two))
    step, nearest = max(_DISTANCES_AT_ONCE // len(two), 1), min(NEAREST, len(two))
    firsts, seconds = [], []
    for start in range(0, len(one), step):
        checkpoint()
        distances = cdist(one[start : start + step], two, scorer=Levenshtein.distance)
        index = distances / np.outer(lengths1[start : start + step], lengths2)
        index[distances == 0] = np.inf
        columns = np.argpartition(index, nearest - 1, axis=1)[:, :nearest]
        rows, places = np.nonzero(np.take_along_axis(index, columns, axis=1) <= MAX_INDEX)
        firsts.append(start + rows)
        seconds.append(columns[rows, places])
    return np.concatenate(firsts), np.concatenate(seconds)
