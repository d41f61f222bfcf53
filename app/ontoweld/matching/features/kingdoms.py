"""Whether two entities' ancestors put them in different kingdoms of life.

Botany and zoology use many of the same names (placenta, epidermis, nucleus), with definitions in
much the same words, so that no likeness tells them apart. Their hierarchies say it outright.
"""

from collections.abc import Iterator

import numpy as np

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.features.feature import Feature
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Flags, Ints

KINGDOMS = (("plant",), ("animal", "metazoa"), ("fungus", "fungi", "fungal"))
_WORDS = {word: place for place, words in enumerate(KINGDOMS) for word in words}
# A "plant organ" is of a plant, as a "plant pest" or a "power plant" is not.
_PARTS = frozenset({"anatomy", "entity", "structure", "part", "system", "organ", "tissue", "cell"})
_LEVELS = 12  # deeper than any path from an organ to its organism


def kingdom_features(first: Encoded, second: Encoded, pairs: Candidates) -> Iterator[Feature]:
    differ: Flags = np.zeros(len(pairs), bool)
    if all(any(side.ontology.definitions) for side in (first, second)):
        one, two = _kingdoms(first, pairs.source), _kingdoms(second, pairs.target)
        differ = np.asarray(one.any(1) & two.any(1) & ~(one & two).any(1))
    yield Feature("other_kingdom", "Their ancestors name different kingdoms of life.", differ)


def _kingdoms(side: Encoded, entities: Ints) -> Flags:
    """For each of the entities, the kingdoms that one of its ancestors is, or is a part of."""
    words, entries = side.words, side.entries
    named = np.zeros((len(side.ontology), len(KINGDOMS)), np.float32)
    for number, word in enumerate(words.vocabulary):
        if word in _WORDS:
            names = np.searchsorted(words.starts, np.flatnonzero(words.ids == number), "right") - 1
            alone = (np.diff(words.starts)[names] == 1).tolist()
            of_part = [words.vocabulary[head] in _PARTS for head in words.heads[names].tolist()]
            naming = np.isin(entries.name, names[np.logical_or(alone, of_part)])
            named[entries.entity[naming], _WORDS[word]] = 1
    inherited = np.zeros_like(named)
    for _ in range(_LEVELS if named.any() else 0):
        inherited = (side.above @ (named + inherited)).clip(0, 1)
    return np.asarray(inherited[entities] > 0)
