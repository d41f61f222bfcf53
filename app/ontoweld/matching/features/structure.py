"""How alike the labels around two entities are: superclasses, siblings and children."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Ints, row_dots


def hierarchy_features(first: Encoded, second: Encoded, pairs: Candidates) -> Iterator[Feature]:
    def has(links1: csr_array, links2: csr_array) -> tuple[Ints, Ints]:
        return np.diff(links1.indptr)[pairs.source] > 0, np.diff(links2.indptr)[pairs.target] > 0

    (sources, rows1), (targets, rows2) = pairs.entities
    parents1, parents2 = first.parent_vectors(sources), second.parent_vectors(targets)
    yield Feature(
        "parents", "The cosine of the parents' labels.", row_dots(parents1, rows1, parents2, rows2)
    )
    like_parent = (
        row_dots(first.label_vectors, pairs.source, parents2, rows2),
        row_dots(parents1, rows1, second.label_vectors, pairs.target),
    )
    del parents1, parents2  # or they would add to the peak of a large match
    yield Feature(
        "superclasses",
        "The cosine of five levels of superclasses' labels, the nearer counting more.",
        row_dots(first.superclass_vectors, pairs.source, second.superclass_vectors, pairs.target),
    )
    yield Feature(
        "children",
        "The cosine of the children's labels.",
        row_dots(first.child_vectors(sources), rows1, second.child_vectors(targets), rows2),
    )
    siblings = row_dots(
        first.sibling_vectors(sources), rows1, second.sibling_vectors(targets), rows2
    )
    yield Feature("siblings", "The cosine of the siblings' labels.", siblings)
    yield Feature("have_siblings", "Both have a sibling.", siblings != 0)
    yield Feature(
        "have_parents", "Both have a parent.", np.minimum(*has(first.above, second.above))
    )
    yield from of_each_end("have_children", "It has a child.", *has(first.below, second.below))
    yield from of_each_end(
        "like_parent",
        "The cosine of its label with the labels of the other's parents.",
        *like_parent,
    )
