import numpy as np

from ontoweld.baselines.bento.labels import ALPHABET, Classes
from ontoweld.ontology.builder import Builder


def text(codes):
    return ["".join(ALPHABET[code] for code in row).rstrip() for row in codes.reshape(-1, 150)]


def test_a_class_is_its_label_and_five_levels_of_superclasses():
    builder = Builder()
    for level in range(8):
        builder.entity(f"x:{level}", f"Level_{level}", parents=[f"x:{level + 1}"])
    classes = Classes.from_ontology(builder.build())
    assert text(classes.codes(np.array([0]))) == [f"level {n}" for n in range(6)]
    assert text(classes.codes(np.array([6]))) == ["level 6", "level 7", "", "", "", ""]


def test_long_labels_are_cropped_and_unknown_characters_are_blanks():
    classes = Classes.from_ontology(Builder().entity("x:a", "Größe " + "x" * 200).build())
    assert text(classes.codes(np.array([0])))[0] == "gr  e " + "x" * 144
