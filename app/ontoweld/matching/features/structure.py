"""How alike the labels around two entities are: superclasses, children, domains and ranges."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.candidates.sides import Side
from ontoweld.matching.decide.eligibility import INDIVIDUALS, PROPERTIES
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Floats, Ints, row_dots, unit
from ontoweld.ontology.model import Link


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


def property_features(one: Side, two: Side, pairs: Candidates) -> Iterator[Feature]:
    first, second = one.encoded, two.encoded
    family = one.family[pairs.source]
    yield Feature("property", "The two are properties.", family == PROPERTIES)
    yield Feature("individual", "The two are individuals.", family == INDIVIDUALS)
    rows = np.flatnonzero(family == PROPERTIES)
    source, target = pairs.source[rows], pairs.target[rows]
    for link in (Link.DOMAIN, Link.RANGE):
        vectors1 = unit(first.ontology.links[link][source].astype("f") @ first.label_vectors)
        vectors2 = unit(second.ontology.links[link][target].astype("f") @ second.label_vectors)
        alike, unlike = np.zeros((2, len(pairs)), np.float32)
        alike[rows] = np.einsum("ij,ij->i", vectors1, vectors2)
        unlike[rows] = (1 - alike[rows]) * (vectors1.any(1) & vectors2.any(1))
        yield Feature(f"{link}_unlike", f"Both state a {link}, and how unlike those are.", unlike)
        yield Feature(f"{link}_alike", f"The cosine of the {link}s' labels.", alike)
