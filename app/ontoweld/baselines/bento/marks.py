"""The network's input: a pair's characters, each marked with what the two classes share of it.

In the paper's layout the two labels lie hundreds of characters apart, so only the last layers can
compare them. Without marks, a network trained for minutes finds nothing beyond identical labels.
"""

from enum import IntFlag, auto

import numpy as np

from ontoweld.baselines.bento.labels import (
    ALPHABET,
    LENGTH,
    SUPERCLASSES,
    WORDS,
    Codes,
    Pairs,
    Points,
    to_codes,
)
from ontoweld.ontology.arrays import Flags, Ints

SUPERCLASS_LENGTH = 32  # so that a pair has 512 characters, which eight poolings divide evenly
PAIR_LENGTH = 2 * (LENGTH + SUPERCLASSES * SUPERCLASS_LENGTH)
_RUN = 3  # characters; enough to see a shared root, as in "thorax" and "thoracic"


class Mark(IntFlag):
    WORD_NOT_IN_OTHER_LABEL = auto()
    WORD_IN_OTHER_SUPERCLASS = auto()
    WORD_INHERITED = auto()
    """It is both in this class's label and in one of its superclasses."""
    # The rest are only on the classes' own labels.
    LABEL = auto()
    RUN_NOT_IN_OTHER_LABEL = auto()
    HAS_IDENTICAL_PARTNER = auto()
    OTHER_IS_NEAREST = auto()


def marked(pairs: Pairs, rows: Ints) -> Codes:
    """For each row, one class and then the other, as `character + len(ALPHABET) * marks`."""
    lineages, findings = pairs.lineages[rows], pairs.findings[rows]
    points = pairs.points[lineages]
    word = np.minimum((points == ord(" ")).cumsum(-1, dtype=np.uint8), WORDS - 1)
    marks = np.take_along_axis(_word_marks(pairs.words[lineages]), word, -1)
    marks[:, :, 0] += (
        Mark.LABEL
        + Mark.RUN_NOT_IN_OTHER_LABEL * ~_in_shared_run(points[:, :, 0])
        + Mark.HAS_IDENTICAL_PARTNER * findings[..., :1]
        + Mark.OTHER_IS_NEAREST * findings[..., 1:]
    )
    codes = to_codes(points) + len(ALPHABET) * marks * (points > ord(" "))
    above = codes[:, :, 1:, :SUPERCLASS_LENGTH].reshape(len(rows), 2, -1)
    return np.concatenate([codes[:, :, 0], above], axis=2).reshape(-1, PAIR_LENGTH)


def _word_marks(words: Points) -> Codes:
    """The marks of [pairs, 2, 6, WORDS] words. A stop word has none."""
    labels, above = words[:, :, :1], words[:, :, 1:]
    inherited = np.concatenate([_among(labels, above), _among(above, labels)], axis=2)
    marks = (
        Mark.WORD_NOT_IN_OTHER_LABEL * ~_among(words, labels[:, ::-1])
        + Mark.WORD_IN_OTHER_SUPERCLASS * _among(words, above[:, ::-1])
        + Mark.WORD_INHERITED * inherited
    )
    return np.asarray(marks * (words > 0), np.int16)


def _in_shared_run(labels: Points) -> Flags:
    """Is each of [pairs, 2, LENGTH] characters in a run that the pair's other label has too?"""
    starts = LENGTH - _RUN + 1
    runs = np.zeros((len(labels), 2, starts), np.uint32)
    for shift in range(_RUN):
        runs <<= 10
        runs ^= labels[..., shift : shift + starts]
    shared, covered = _among(runs, runs[:, ::-1]), np.zeros(labels.shape, np.bool_)
    for shift in range(_RUN):
        covered[..., shift : shift + starts] |= shared
    return covered


def _among(values: Points, others: Points) -> Flags:
    """Is each value among the `others` that have the same first two indices?"""
    count = len(values)
    equal = values.reshape(count, 2, 1, -1) == others.reshape(count, 2, -1, 1)
    return np.asarray(equal.any(2)).reshape(values.shape)
