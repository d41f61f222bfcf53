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
from ontoweld.matching.names.signatures import Signatures, shorten, signatures
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import Flags, Ints, distinct, find, incidence
from ontoweld.ontology.model import Ontology, Scope

MOST_SENSES = 6  # a name of more concepts than this says nothing


@dataclass(frozen=True)
class Lexicon:
    """Sorted name signatures and the concept that each names."""

    keys: NDArray[np.int32]
    concepts: NDArray[np.int32]
    size: int

    @classmethod
    def from_concepts(cls, concepts: Sequence[Sequence[str]]) -> Self:
        """From each concept's normalised names."""
        keys = shorten(signatures(Words.from_names(list(chain.from_iterable(concepts)))))
        numbers = np.repeat(np.arange(len(concepts)), [len(names) for names in concepts])
        entries = distinct(keys.astype(np.int64) << 32 | numbers.astype(np.int64))
        return cls(shorten(entries), entries.astype(np.int32), len(concepts))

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
        owner, concepts = self.concepts_of(names)
        return incidence(entities[owner], concepts, (count, max(self.size, 1)))

    def synonymous(self, first: Signatures, second: Signatures) -> Flags:
        """Whether each of these pairs of names has a concept in common."""
        (owner1, concepts1), (owner2, concepts2) = self.concepts_of(first), self.concepts_of(second)
        shared = find(owner1 << 32 | concepts1, owner2 << 32 | concepts2) >= 0
        return np.bincount(owner2[shared], minlength=len(first)) > 0

    def concepts_of(self, names: Signatures) -> tuple[Ints, Ints]:
        """Places in `names` and their concepts, sorted."""
        keys = shorten(names)
        first = find(self.keys, keys)
        known = np.flatnonzero(first >= 0)
        # Equal keys stand together, and one more than the most allowed shows a name to be vague.
        following = first[known, None] + np.arange(MOST_SENSES + 1)
        same = self.keys.take(following, mode="clip") == keys[known, None]
        same &= following < len(self.keys)
        owner, sense = np.nonzero(same & ~same[:, -1:])
        return known[owner], self.concepts[following[owner, sense]]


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

    def lexicons(self, bundled: bool = True, own: Sequence[Ontology] = ()) -> list[list[Lexicon]]:
        """One match's technical lexicons, with the user's `own` ontologies, and its general."""
        technical = [self.technical] * bundled + ([Lexicon.from_ontologies(own)] if own else [])
        return [technical, [self.general] * bundled]

    def save(self, folder: Path, config: dict[str, Any]) -> None:
        arrays: dict[str, NDArray[np.int32]] = {}
        for part, lexicon in (("technical", self.technical), ("general", self.general)):
            arrays |= {f"{part}.keys": lexicon.keys, f"{part}.concepts": lexicon.concepts}
            config = config | {part: lexicon.size}
        weights.save("lexicon", folder, arrays, config)
