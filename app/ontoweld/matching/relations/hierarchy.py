"""An ontology's live classes and concepts, and what lies above each."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.relations.sparse import at, strongest, with_values
from ontoweld.ontology.arrays import Flags, Ints, entries
from ontoweld.ontology.model import Kind, Link, Ontology
from ontoweld.progress import checkpoint

# These bound the work on a deep or tangled hierarchy. Hardly a class of Uberon reaches either.
_MOST_PARENTS, _MOST_ANCESTORS = 12, 64


class Hierarchy:
    """Each matrix has a row and a column for each entity."""

    def __init__(self, ontology: Ontology) -> None:
        self.classes: Flags = np.isin(ontology.kinds, (Kind.CLASS, Kind.CONCEPT))
        self.classes &= ~ontology.deprecated
        self.parents = self._among_classes(ontology.links[Link.PARENT])
        self.wholes = self._among_classes(ontology.links[Link.PART_OF])
        self.children, self.parts = csr_array(self.parents.T), csr_array(self.wholes.T)

    def _among_classes(self, links: csr_array) -> csr_array:
        lower, upper = entries(links)
        live = with_values(links, self.classes[lower] & self.classes[upper])
        return strongest(live, _MOST_PARENTS)

    @cached_property
    def nearness(self) -> csr_array:
        """Each class's ancestors: 1 for a parent, a half for a grandparent, and so on."""
        return _closure(self.parents)

    @cached_property
    def surroundings(self) -> csr_array:
        """As `nearness`, by way of parents and wholes alike."""
        return _closure(with_values(self.parents + self.wholes, 1))

    @cached_property
    def ancestors(self) -> csr_array:
        return with_values(self.nearness, 1)

    def is_under(self, lower: Ints, upper: Ints) -> Flags:
        """For each of these pairs, whether the second is an ancestor of the first."""
        return at(self.ancestors, lower, upper) > 0


def _closure(links: csr_array) -> csr_array:
    found = front = links
    for level in range(1, _MOST_ANCESTORS):
        checkpoint()
        front = with_values(front @ links, 1)
        front = csr_array(front - front.multiply(with_values(found, 1)))
        lower, upper = entries(front)
        has_room = np.diff(found.indptr)[lower] < _MOST_ANCESTORS
        front = with_values(front, front.data * (has_room & (lower != upper)))
        if not front.nnz:
            break
        found = found + with_values(strongest(front, _MOST_ANCESTORS), 0.5**level)
    return found
