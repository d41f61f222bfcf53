"""Background knowledge: which names a third vocabulary gives to one concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ontoweld.inference import weights
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.matching.names.signatures import Signatures, signatures
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import Ints, distinct, incidence, ranges
from ontoweld.ontology.model import Ontology, Scope

MOST_SENSES = 6  # a name of more concepts than this says nothing


def _shorten(full: Signatures) -> NDArray[np.int32]:
    """Half the bits. One unknown name in ten thousand then hits some concept, to no effect unless
    a candidate partner has that concept too."""
    return (full >> 32).astype(np.int32)


@dataclass(frozen=True)
class Lexicon:
    """Sorted name signatures and the concept that each names."""

    keys: NDArray[np.int32]
    concepts: NDArray[np.int32]
    size: int

    @classmethod
    def from_concepts(cls, concepts: Sequence[Sequence[str]]) -> Self:
        """From each concept's normalised names."""
        keys = _shorten(signatures(Words.from_names(list(chain.from_iterable(concepts)))))
        numbers = np.repeat(np.arange(len(concepts)), [len(names) for names in concepts])
        entries = distinct(keys.astype(np.int64) << 32 | numbers.astype(np.int64))
        return cls(_shorten(entries), entries.astype(np.int32), len(concepts))

    @classmethod
    def from_ontologies(cls, ontologies: Sequence[Ontology]) -> Self:
        concepts: list[list[str]] = []
        for ontology in ontologies:
            names, first = ontology.names, len(concepts)
            concepts += [[] for _ in ontology.iris]
            usable = (names.scope <= Scope.RELATED) & ~ontology.deprecated[names.entity]
            rows = np.flatnonzero(usable).tolist()
            for row, name in zip(rows, normalise_all([names.text[r] for r in rows]), strict=True):
                if name:
                    concepts[first + names.entity[row]].append(name)
        return cls.from_concepts(concepts)

    def senses(self, entities: Ints, names: Signatures, count: int) -> csr_array:
        """Entities by the concepts that their names have."""
        keys = _shorten(names)
        low = np.searchsorted(self.keys, keys)
        lengths = np.searchsorted(self.keys, keys, "right") - low
        owner, places = ranges(low, lengths * (lengths <= MOST_SENSES))
        return incidence(entities[owner], self.concepts[places], (count, max(self.size, 1)))


@dataclass(frozen=True)
class Background:
    """The bundled lexicons. They are apart because a dictionary's synonyms are far looser."""

    technical: Lexicon
    general: Lexicon

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        arrays, config = weights.load("lexicon", folder)
        return cls(
            *(
                Lexicon(arrays[f"{part}.keys"], arrays[f"{part}.concepts"], config[part])
                for part in ("technical", "general")
            )
        )

    def save(self, folder: Path, config: dict[str, Any]) -> None:
        arrays: dict[str, NDArray[np.int32]] = {}
        for part, lexicon in (("technical", self.technical), ("general", self.general)):
            arrays |= {f"{part}.keys": lexicon.keys, f"{part}.concepts": lexicon.concepts}
            config = config | {part: lexicon.size}
        weights.save("lexicon", folder, arrays, config)
