"""The words of two ontologies in one numbering, so that their names can be compared as arrays."""

import re

import numpy as np

from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import CONJUNCTIONS, PREPOSITIONS, STOP_WORDS
from ontoweld.matching.names.signatures import stem_hashes
from ontoweld.ontology.arrays import Flags, Ints, members, number

# Rarity is measured against a vocabulary of this many names rather than the inputs' own number, so
# that unrelated terms in a file do not move it.
_USUAL_NAMES = 20_000
_SILENT = re.compile(r"(?<=.)[aeiouy]+|([a-z])(?=\1)|s$", re.MULTILINE)
_COMMON_WORDS = 20_000  # the word table starts with English words by frequency


class Vocabulary:
    """Each array but `numbers` has one entry for each word."""

    def __init__(self, first: Encoded, second: Encoded, whole_inputs: bool = False) -> None:
        self.sides = first, second
        words, places = number([*first.words.vocabulary, *second.words.vocabulary])
        self.numbers = np.split(places, [len(first.words.vocabulary)])
        """For each side, the number here of each of its own words."""
        self.spelling = np.array(words, object)
        self.initial = np.array([word[0] for word in words], object)
        self.lengths = np.fromiter(map(len, words), np.int64, len(words))
        consonants = _SILENT.sub("", "\n".join(words).replace("ph", "f")).split("\n")[: len(words)]
        self.consonants = np.fromiter(map(hash, consonants), np.int64, len(words))
        """Equal for words that differ only in vowels, doubled letters, ph or a final s."""
        self.hashes = stem_hashes(words)
        self.order = self.lengths << 40 | self.hashes & (1 << 40) - 1
        """Sorts shorter words first, whichever side they are of."""
        self.vectors = np.empty((len(words), first.word_vectors.shape[1]), np.float32)
        self.vectors[self.numbers[1]] = second.word_vectors
        self.vectors[self.numbers[0]] = first.word_vectors
        self.weights = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))

        def among(group: frozenset[str]) -> Flags:
            return np.fromiter(map(group.__contains__, words), bool, len(words))

        self.counted = (~among(STOP_WORDS)).astype(np.float32)
        self.preposition, self.conjunction = among(PREPOSITIONS), among(CONJUNCTIONS)
        self.digits = np.fromiter(map(str.isdigit, words), bool, len(words))
        self.marker = self.digits | (self.lengths == 1)
        """A number or a single letter: type 1, vitamin B."""
        rows = first.table.find(words)
        self.known = rows >= 0
        """The encoder was trained on it, so it is hardly a typo."""
        self.common = self.known & (rows < _COMMON_WORDS)
        self.flags = self.known, self.common, self.digits
        used = np.bincount(np.concatenate([first.words.ids, self.numbers[1][second.words.ids]]))
        rarity = (1 - np.log(used) / np.log(_USUAL_NAMES)).clip(0.01)
        if whole_inputs:
            names = len(first.entries.texts) + len(second.entries.texts)
            rarity = np.log((names + 1) / used).clip(0.1) / np.log(names + 2)
        self.rarity = (rarity * self.counted).astype(np.float32)
        """1 for a word that occurs once, less for one that many names have, 0 for a stop word."""

    def __len__(self) -> int:
        return len(self.spelling)

    def words_of(self, end: int, names: Ints) -> tuple[Ints, Ints]:
        """The words of some names of the source (0) or target (1): place in `names`, and word."""
        words = self.sides[end].words
        owner, places = members(words.starts, names)
        return owner, self.numbers[end][words.ids[places]]
