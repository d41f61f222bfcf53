"""The words of two ontologies in one numbering, so that their names can be compared as arrays."""

import numpy as np

from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.normalise import STOP_WORDS
from ontoweld.ontology.arrays import Ints, members, number


class Vocabulary:
    """Each array but `numbers` has one entry for each word. Stop words count as 0."""

    def __init__(self, first: Encoded, second: Encoded) -> None:
        self.sides = first, second
        self.words, places = number([*first.words.vocabulary, *second.words.vocabulary])
        self.numbers = np.split(places, [len(first.words.vocabulary)])
        """For each side, the number here of each of its own words."""
        self.vectors = np.empty((len(self), first.word_vectors.shape[1]), np.float32)
        self.vectors[self.numbers[1]] = second.word_vectors
        self.vectors[self.numbers[0]] = first.word_vectors
        self.counted = np.array([word not in STOP_WORDS for word in self.words], np.float32)
        self.marker = np.array([len(w) == 1 or w.isdigit() for w in self.words], np.float32)
        """A number or a single letter: type 1, vitamin B."""
        used = np.concatenate([first.words.ids, self.numbers[1][second.words.ids]])
        names = len(first.entries.texts) + len(second.entries.texts)
        rarity = np.log((names + 1) / np.bincount(used)).clip(0.1) / np.log(names + 2)
        self.rarity = (rarity * self.counted).astype(np.float32)
        """From near 0 for a word that most names have to near 1 for one that occurs once."""

    def __len__(self) -> int:
        return len(self.words)

    def words_of(self, end: int, names: Ints) -> tuple[Ints, Ints]:
        """The words of some names of the source (0) or target (1): place in `names`, and word."""
        words = self.sides[end].words
        owner, places = members(words.starts, names)
        return owner, self.numbers[end][words.ids[places]]
