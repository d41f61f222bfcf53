"""The words of both sides' names as sparse matrices, for comparing many entities at once."""

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.matching.relations.sparse import matrix, overlaps, shares, strongest, with_values
from ontoweld.ontology.arrays import Flags, Floats, Ints, entries, group_best, incidence, members
from ontoweld.ontology.model import Scope

WHOLE = 0.999  # a share of a name's words above this is all of them, rounding aside
_MOST_NAMES = 6  # of an entity; its label and its exact synonyms come first
_NAMES_BY_WORD = 48  # of those whose rarest word is the same, the shortest are looked at


class Bags:
    """One side's words. Each matrix has a column for each word of the `Vocabulary`."""

    def __init__(self, vocabulary: Vocabulary, end: int, classes: Flags) -> None:
        side, size = vocabulary.sides[end], len(vocabulary)
        names = side.entries
        rows = members(names.starts, np.flatnonzero(classes), _MOST_NAMES)[1]
        is_label = rows == names.starts[names.entity[rows]]
        self.rows = rows[is_label | ((names.scope[rows] <= Scope.RELATED) & ~names.acronym[rows])]
        """The entries that are used."""
        self.entity = names.entity
        place, word = vocabulary.words_of(end, names.name[self.rows])
        content = (vocabulary.counted > 0) & ~vocabulary.preposition & ~vocabulary.conjunction
        row, word = self.rows[place[content[word]]], word[content[word]]
        shape, in_label = (len(classes), size), row == names.starts[names.entity[row]]
        self.of_entries = incidence(row, word, (len(names.name), size))
        self.of_names = incidence(names.entity[row], word, shape)
        self.of_labels = incidence(names.entity[row[in_label]], word[in_label], shape)
        self.head = vocabulary.numbers[end][side.words.heads[names.name]]
        """For each entry, the word that it is about."""
        self.heads = incidence(names.entity[self.rows], self.head[self.rows], shape)
        labels = rows[is_label]
        self.label_heads = incidence(names.entity[labels], self.head[labels], shape)


class Wording:
    def __init__(self, vocabulary: Vocabulary, classes: tuple[Flags, Flags]) -> None:
        self.source, self.target = (Bags(vocabulary, end, classes[end]) for end in (0, 1))
        used = self.target.of_names.sum(0)
        self.rarity: Floats = 1 / np.log2(4 + used)
        """By the target alone, so that no term's rows depend on the other terms of a list."""
        self._order = vocabulary.hashes

    def weighted(self, bags: csr_array) -> csr_array:
        """Each word as a share of its row, the rare ones counting for more."""
        return shares(with_values(bags, self.rarity[bags.indices]))

    def within(self) -> csr_array:
        """Source by target entities, where a name of the first has all words of one of the second.

        The value is the share of the longer name that these words make up.
        """
        source, target = self.source, self.target
        row, word = entries(target.of_entries)
        order = np.argsort(self._order[word], kind="stable")  # ties go alike in every request
        rarest = group_best(row[order], self.rarity[word[order]], len(target.entity))
        rarest = order[rarest[rarest < len(row)]]
        lengths = np.diff(target.of_entries.indptr)
        brevity, shape = 1 / lengths[row[rarest]], target.of_entries.shape[::-1]
        index = strongest(matrix(word[rarest], row[rarest], brevity, shape), _NAMES_BY_WORD)
        rows1, rows2 = entries(source.of_entries @ index)
        whole = overlaps(target.of_entries, rows2, source.of_entries, rows1) == lengths[rows2]
        rows1, rows2 = rows1[whole], rows2[whole]
        share = overlaps(target.of_entries, rows2, self.weighted(source.of_entries), rows1)
        shape = source.of_names.shape[0], target.of_names.shape[0]
        return matrix(source.entity[rows1], target.entity[rows2], share, shape)

    def covered(self, rows1: Ints, rows2: Ints) -> tuple[Floats, Floats]:
        """For pairs of entries, the share of each name that the other has."""
        first, second = self.source.of_entries[rows1], self.target.of_entries[rows2]
        pairs = np.arange(len(rows1))
        return (
            overlaps(self.weighted(first), pairs, second, pairs),
            overlaps(self.weighted(second), pairs, first, pairs),
        )
