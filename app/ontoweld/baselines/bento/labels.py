"""A class as the network sees it: its label and five superclasses' labels, as character codes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ontoweld.ontology.arrays import Ints
from ontoweld.ontology.model import Link, Ontology

LENGTH, SUPERCLASSES = 150, 5
PAIR_LENGTH = 2 * (1 + SUPERCLASSES) * LENGTH
# The embeddings cover printable ASCII. Code 0 is the blank, and every other character.
ALPHABET = "".join(map(chr, range(32, 127)))

Codes = NDArray[np.uint8]


def prepare(label: str) -> str:
    """
    >>> prepare("Lymph_Node Part")
    'lymph node part'
    """
    return label.lower().replace("_", " ").strip()


def spell(labels: Sequence[str]) -> Codes:
    """A row of `LENGTH` codes for each label."""
    points = np.array(labels, f"U{LENGTH}").view(np.uint32).reshape(-1, LENGTH)
    return np.where((points > 32) & (points < 127), points - 32, 0).astype(np.uint8)


@dataclass(frozen=True)
class Classes:
    labels: Sequence[str]
    lineage: Ints
    """For each entity, itself and one superclass from each level above; -1 past the top."""

    @classmethod
    def from_ontology(cls, ontology: Ontology) -> Self:
        parents = ontology.links[Link.PARENT]
        above = np.full(len(ontology) + 1, -1)
        children = np.flatnonzero(np.diff(parents.indptr))
        above[children] = parents.indices[parents.indptr[children]]
        levels = [np.arange(len(ontology))]
        for _ in range(SUPERCLASSES):
            levels.append(above[levels[-1]])
        return cls([prepare(label) for label in ontology.labels], np.stack(levels, axis=1))

    def codes(self, entities: Ints) -> Codes:
        """Half of the network's input for each entity."""
        needed, places = np.unique(self.lineage[entities].ravel(), return_inverse=True)
        spelled = spell([self.labels[entity] if entity >= 0 else "" for entity in needed.tolist()])
        return spelled[places].reshape(-1, PAIR_LENGTH // 2)
