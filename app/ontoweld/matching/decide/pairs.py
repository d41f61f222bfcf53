"""Pairs of entities, one by one and as parallel arrays."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ontoweld.ontology.arrays import Flags, Floats, Ints

Pair = tuple[int, int]
"""The numbers of a source entity and a target entity."""


class ScoredPairs(NamedTuple):
    """Parallel arrays. A place in them is called a row."""

    source: Ints
    target: Ints
    probability: Floats

    def at(self, rows: Ints) -> list[Pair]:
        return list(zip(self.source[rows].tolist(), self.target[rows].tolist(), strict=True))


def as_arrays(pairs: Collection[Pair]) -> tuple[Ints, Ints]:
    first, second = np.array(list(pairs), np.int64).reshape(-1, 2).T
    return first, second


def among(source: Ints, target: Ints, pairs: Collection[Pair]) -> Flags:
    """Whether each pair of these parallel arrays is one of `pairs`."""
    first, second = as_arrays(pairs)
    return np.isin(source << 32 | target, first << 32 | second)
