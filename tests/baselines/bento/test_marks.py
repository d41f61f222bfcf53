import numpy as np
import pytest

from ontoweld.baselines.bento.labels import ALPHABET, Classes, Pairs
from ontoweld.baselines.bento.marks import Mark, marked


def pair(one, two):
    """Of two classes, each given as its label and those of its superclasses."""
    sides = [Classes(labels, np.r_[1 : len(labels), -1]) for labels in (one, two)]
    findings = np.array([[[True, False], [False, True]]])
    return Pairs.between(sides[0], np.array([0]), sides[1], np.array([0]), findings)


def shown(pairs, mark):
    """For each class, the characters that have this mark."""
    marks, codes = np.divmod(marked(pairs, np.array([0])).reshape(2, -1), len(ALPHABET))
    texts = ("".join(ALPHABET[code] for code in row) for row in codes * (marks & mark > 0))
    return [" ".join(text.split()) for text in texts]


@pytest.mark.parametrize(
    ("mark", "expected"),
    [
        (Mark.LABEL, ["veins of thorax", "thoracic vein wall"]),
        (Mark.WORD_NOT_IN_OTHER_LABEL, ["thorax vessel", "thoracic wall wall"]),
        (Mark.WORD_IN_OTHER_SUPERCLASS, ["thorax", "vein"]),
        (Mark.WORD_INHERITED, ["veins vein", "wall wall"]),
        (Mark.RUN_NOT_IN_OTHER_LABEL, ["s of x", "cic wall"]),
        (Mark.HAS_IDENTICAL_PARTNER, ["veins of thorax", ""]),
        (Mark.OTHER_IS_NEAREST, ["", "thoracic vein wall"]),
    ],
)
def test_characters_are_marked_with_what_the_classes_share(mark, expected):
    pairs = pair(["Veins_of_Thorax", "vein", "vessel"], ["thoracic vein wall", "thorax wall"])
    assert shown(pairs, mark) == expected


def test_long_labels_are_cropped_and_unknown_characters_are_marked_blanks():
    codes = marked(pair(["Größe ж " + "x" * 200, "y" * 200], ["z"]), np.array([0]))[0]
    marks, characters = np.divmod(codes[:256], len(ALPHABET))
    assert "".join(ALPHABET[c] for c in characters).rstrip() == "grosse   " + "x" * 87 + "y" * 32
    assert marks[7] & Mark.WORD_NOT_IN_OTHER_LABEL
