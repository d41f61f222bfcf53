import numpy as np

from ontoweld.baselines.bento.labels import Classes
from ontoweld.ontology.builder import Builder


def test_a_class_is_its_label_and_five_levels_of_superclasses():
    builder = Builder()
    for level in range(8):
        builder.entity(f"x:{level}", f"Level_{level}", parents=[f"x:{level + 1}"])
    lineages = Classes.from_ontology(builder.build()).lineages(np.array([0, 6]))
    assert lineages.tolist() == [[0, 1, 2, 3, 4, 5], [6, 7, -1, -1, -1, -1]]
