"""The names of a vocabulary that a lexicon gives to the same concept as some text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ontoweld.annotation.lookup import Lookup
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.matching.names.signatures import Signatures
from ontoweld.ontology.arrays import Ints

_MOST_NAMES = 12  # that one concept leads to


@dataclass(frozen=True)
class Concepts:
    """One lexicon's concepts, and the vocabulary's names of each."""

    lexicon: Lexicon
    names: Lookup

    @classmethod
    def from_names(cls, lexicon: Lexicon, names: Signatures) -> Self:
        row, concept = lexicon.concepts_of(names)
        return cls(lexicon, Lookup(concept, row))

    def __call__(self, texts: Signatures) -> tuple[Ints, Ints]:
        text, concept = self.lexicon.concepts_of(texts)
        place, row = self.names(concept, _MOST_NAMES)
        return text[place], row


class Links:
    """The technical and the general lexicons that a request allows, for one vocabulary."""

    def __init__(
        self, lexicons: Sequence[Sequence[Lexicon]], prepared: Sequence[Concepts], names: Signatures
    ) -> None:
        ready = {id(concepts.lexicon): concepts for concepts in prepared}
        self.lexicons = lexicons
        self._groups = [
            [ready.get(id(lexicon)) or Concepts.from_names(lexicon, names) for lexicon in group]
            for group in lexicons
        ]

    def __call__(self, texts: Signatures) -> list[tuple[Ints, Ints]]:
        """For each of the two sorts of lexicon, places in `texts` and the rows of their names."""
        none = np.empty((2, 0), np.int64)
        found = (np.hstack([none, *(one(texts) for one in group)]) for group in self._groups)
        return [(text, row) for text, row in found]
