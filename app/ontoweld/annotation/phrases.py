"""Normalised texts with their words and vectors: a vocabulary's names, or terms' readings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ontoweld.inference.worker import TILE
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.names.signatures import Signatures, signatures
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import Floats, Ints, distinct, members


@dataclass(frozen=True)
class Phrases:
    texts: Sequence[str]
    words: Words
    word_vectors: Floats
    """One for each of `words.vocabulary`."""
    vectors: Floats
    """A unit vector for each text."""
    signatures: Signatures

    @classmethod
    def encode(cls, texts: Sequence[str], encoder: Encoder) -> Self:
        words = Words.from_names(texts)
        word_vectors = encoder.words(words.vocabulary)
        # In whole tiles, a text's vector does not depend on the other texts.
        padding = np.zeros((-len(word_vectors) % TILE, word_vectors.shape[1]), np.float32)
        vectors = encoder.names(words, np.concatenate([word_vectors, padding]))
        return cls(texts, words, word_vectors, vectors, signatures(words))

    def take(self, rows: Ints) -> "Phrases":
        """Some of the texts, with only their own words."""
        used = distinct(self.words.ids[members(self.words.starts, rows)[1]])
        texts = list(map(self.texts.__getitem__, rows.tolist()))
        return Phrases(
            texts,
            self.words.take(rows),
            self.word_vectors[used],
            self.vectors[rows],
            self.signatures[rows],
        )
