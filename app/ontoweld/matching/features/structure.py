"""How alike the labels around two entities are: superclasses, siblings and children."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Floats, Ints, row_dots


def hierarchy_features(first: Encoded, second: Encoded, pairs: Candidates) -> Iterator[Feature]:
    def alike(vectors1: Floats, vectors2: Floats) -> Floats:
        return row_dots(vectors1, pairs.source, vectors2, pairs.target)

    def has(links1: csr_array, links2: csr_array) -> tuple[Ints, Ints]:
        return np.diff(links1.indptr)[pairs.source] > 0, np.diff(links2.indptr)[pairs.target] > 0

    parents1, parents2 = first.parent_vectors, second.parent_vectors
    yield Feature("parents", "The cosine of the parents' labels.", alike(parents1, parents2))
    yield Feature(
        "superclasses",
        "The cosine of five levels of superclasses' labels, the nearer counting more.",
        alike(first.superclass_vectors, second.superclass_vectors),
    )
    yield Feature(
        "children",
        "The cosine of the children's labels.",
        alike(first.child_vectors, second.child_vectors),
    )
    siblings = alike(first.sibling_vectors, second.sibling_vectors)
    yield Feature("siblings", "The cosine of the siblings' labels.", siblings)
    yield Feature("have_siblings", "Both have a sibling.", siblings != 0)
    yield Feature(
        "have_parents", "Both have a parent.", np.minimum(*has(first.above, second.above))
    )
    yield from of_each_end("have_children", "It has a child.", *has(first.below, second.below))
    yield from of_each_end(
        "like_parent",
        "The cosine of its label with the labels of the other's parents.",
        alike(first.label_vectors, parents2),
        alike(parents1, second.label_vectors),
    )
