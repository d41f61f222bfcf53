"""Pairs of classes as the paper describes them: a label and five superclasses' labels each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ontoweld.matching.names.normalise import STOP_WORDS, normalise_all, stem
from ontoweld.ontology.arrays import Flags, Ints, distinct
from ontoweld.ontology.model import Link, Ontology

SUPERCLASSES = 5
LENGTH = 96  # characters of a label; the paper's 150 would be nearly all padding
WORDS = 16  # about as many as fit in those
# The embeddings cover printable ASCII. Code 0 is the blank, and every other character.
ALPHABET = "".join(map(chr, range(32, 127)))

Points = NDArray[np.uint32]
Codes = NDArray[np.int16]


def prepare(label: str) -> str:
    """What two labels must have in common to count as identical.

    >>> prepare("Lymph_Node Part")
    'lymph node part'
    """
    return label.lower().replace("_", " ").strip()


def spell(labels: Sequence[str], length: int) -> Points:
    """A row of code points for each label, cropped or filled with 0, and a last row of 0."""
    return np.array([*labels, ""], f"U{length}").view(np.uint32).reshape(-1, length)


def to_codes(points: Points) -> Codes:
    """Each character's place in `ALPHABET`."""
    return np.where((points > 32) & (points < 127), points - 32, 0).astype(np.int16)


def parents(ontology: Ontology, random: np.random.Generator | None = None) -> Ints:
    """One parent of each entity, or -1: the first by IRI, or a `random` one."""
    links = ontology.links[Link.PARENT]
    counts = np.diff(links.indptr)
    children = np.flatnonzero(counts)
    places = links.indptr[children] + (random.integers(counts[children]) if random else 0)
    above = np.full(len(ontology), -1)
    above[children] = links.indices[places]
    return above


@dataclass(frozen=True)
class Classes:
    labels: Sequence[str]
    parents: Ints

    @classmethod
    def from_ontology(cls, ontology: Ontology) -> Self:
        return cls(ontology.labels, parents(ontology))

    def lineages(self, entities: Ints) -> Ints:
        """For each entity, itself and one superclass from each level above; -1 past the top."""
        above, levels = np.r_[self.parents, -1], [entities]
        for _ in range(SUPERCLASSES):
            levels.append(above[levels[-1]])
        return np.stack(levels, axis=1)


@dataclass(frozen=True)
class Pairs:
    labels: Sequence[str]
    lineages: Ints
    """[pairs, 2, 6]: the places in `labels` of each class and its superclasses; -1 for none."""
    findings: Flags
    """As in `Candidates`."""

    @classmethod
    def between(
        cls, one: Classes, first: Ints, two: Classes, second: Ints, findings: Flags
    ) -> Self:
        """The pairs of the entities `first` of `one` and `second` of `two`."""
        parts = [(one.labels, one.lineages(first)), (two.labels, two.lineages(second))]
        labels, lineages = pool(parts)
        return cls(labels, np.stack(lineages, axis=1), findings)

    def __len__(self) -> int:
        return len(self.lineages)

    @cached_property
    def normalised(self) -> list[str]:
        return normalise_all(self.labels)

    @cached_property
    def points(self) -> Points:
        return spell(self.normalised, LENGTH)

    @cached_property
    def words(self) -> Points:
        """For each row of `points`, a hash of each word's stem; 0 for a stop word or none."""
        found = np.zeros((len(self.labels) + 1, WORDS), np.uint32)
        for row, label in zip(found, self.normalised, strict=False):
            words = label.split()[:WORDS]
            row[: len(words)] = [(w not in STOP_WORDS) * crc32(stem(w).encode()) for w in words]
        return found


def pool(parts: Sequence[tuple[Sequence[str], Ints]]) -> tuple[list[str], list[Ints]]:
    """Lists of labels, each with places in it, as one list of those in use and places in that.

    >>> pool([(["a", "b"], np.array([1, -1])), (["c", "b"], np.array([0, 1]))])
    (['b', 'c'], [array([ 0, -1]), array([1, 0])])
    """
    numbers: dict[str, int] = {}
    moved = []
    for labels, places in parts:
        used, new = distinct(places[places >= 0]), np.full(len(labels) + 1, -1)
        new[used] = [numbers.setdefault(labels[place], len(numbers)) for place in used]
        moved.append(new[places])
    return list(numbers), moved
