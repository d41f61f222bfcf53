"""A term to learn from."""

from collections.abc import Sequence
from enum import StrEnum
from random import Random
from typing import NamedTuple, TypeVar

T = TypeVar("T")

PER_LIST = 1000  # terms of one sort from one vocabulary, so that none outweighs the rest


class Sort(StrEnum):
    """Where a term comes from."""

    CURATED = "curated"
    """A real list of terms."""
    ALIGNED = "aligned"
    """A label in a matching task's source."""
    TRANSLATION = "translation"
    SYNONYM = "synonym"
    """One that was taken out of the vocabulary."""
    NARROWER = "narrower"
    """The label of a leaf that was taken out. Its parents are the best that is left."""
    NAME = "name"
    MESSY = "messy"
    ABSENT = "absent"
    """A name that is denied, or is of an entity that the vocabulary lacks."""


class Term(NamedTuple):
    text: str
    right: frozenset[int]
    """The acceptable entities; none if the vocabulary lacks the term."""
    sort: Sort
    removed: frozenset[int] = frozenset()
    """Entities that are taken out of the vocabulary for this term."""
    background: bool = True
    """Whether the bundled lexicon is used for it."""


def sample(items: Sequence[T], most: int, random: Random) -> list[T]:
    return random.sample(items, min(len(items), most))
