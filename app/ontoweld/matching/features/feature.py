"""A feature: one number for each candidate, with the name and the sentence that define it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ontoweld.progress import checkpoint

Columns = dict[str, np.ndarray]
"""Features' values by name. Weights name the columns that they read."""


class Feature(NamedTuple):
    name: str
    meaning: str
    """One sentence, which the model card lists."""
    values: np.ndarray


def of_each_end(
    name: str, meaning: str, first: np.ndarray, second: np.ndarray
) -> Iterator[Feature]:
    """What is measured on both ends, as its lower and higher value, so that sides can be swapped.

    >>> columns(of_each_end("size", "How large it is.", np.array([3, 1]), np.array([2, 4])))
    {'size_low': array([2, 1]), 'size_high': array([3, 4])}
    """
    yield Feature(f"{name}_low", meaning, np.minimum(first, second))
    yield Feature(f"{name}_high", meaning, np.maximum(first, second))


def columns(features: Iterable[Feature]) -> Columns:
    found = {}
    for feature in features:  # which may be computed as they are asked for
        checkpoint()
        found[feature.name] = feature.values
    return found
