"""Texts as sets of character trigrams, weighted by rarity: searching them and comparing them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.names.normalise import by_sound
from ontoweld.matching.names.words import Words
from ontoweld.ontology.arrays import (
    Floats,
    Ints,
    distinct,
    entries,
    find,
    incidence,
    starts_of,
)

_CODE_BITS = 21  # of a Unicode code point, so that three fit one integer
_TABLE_CELLS = 1 << 18  # of which query has which trigram: it fits a processor's cache
_NEAR_BEST = 0.5  # of the best partial score; what is below is not worth sorting


@dataclass(frozen=True)
class Queries:
    """Some texts' trigrams, in the numbering of one `Trigrams`."""

    grams: csr_array
    """For each text, those of its trigrams that the indexed texts have, rarest first."""
    masses: Floats
    """The sum of the weights of all of its trigrams."""

    def shared(self, query: Ints, grams: csr_array, row: Ints) -> Floats:
        """For each pair of a query and a row of `grams`, the weight of their common trigrams."""
        count, width = self.grams.shape
        block = min(count, max(_TABLE_CELLS // width, 1))
        present, found = np.zeros(block * width, np.float32), np.empty(len(row), np.float32)
        owner, column = entries(self.grams)
        cells, of_pair = owner % block * width + column, query // block
        order = np.argsort(of_pair, kind="stable")
        blocks = np.split(order, np.searchsorted(of_pair[order], np.arange(1, -(-count // block))))
        for first, pairs in zip(range(0, count, block), blocks, strict=True):
            own = cells[self.grams.indptr[first] : self.grams.indptr[min(first + block, count)]]
            present[own] = 1
            # With each row's columns moved to its query's part of the table, a product does it all.
            rows = grams[row[pairs]]
            offsets = ((query[pairs] - first) * width).astype(rows.indices.dtype)
            rows.indices += offsets.repeat(np.diff(rows.indptr))
            rows.resize(len(pairs), len(present))
            found[pairs] = rows @ present
            present[own] = 0
        return found


@dataclass(frozen=True)
class Trigrams:
    """An index of texts. A trigram's weight is the square of its inverse document frequency."""

    codes: Ints
    """The distinct trigrams, sorted."""
    columns: Ints
    """The column of each of `codes`. Rarer trigrams have lower columns."""
    weights: Floats
    """One for each column, and last the weight of an unknown trigram."""
    grams: csr_array
    """Texts by columns, with the weights."""
    masses: Floats
    postings: csr_array
    """Columns by texts, with each weight divided by the text's norm."""

    @classmethod
    def from_words(cls, words: Words) -> Self:
        codes, grams = _trigram_sets(words)
        counts = np.bincount(grams.indices, minlength=len(codes))
        order = np.argsort(counts, kind="stable")
        columns = np.argsort(order).astype(np.int32)
        rarity = 1 + np.log((grams.shape[0] + 1) / (np.append(counts[order], 1) + 1))
        weights = np.square(rarity, dtype=np.float32)
        indices = columns[grams.indices]
        grams = csr_array((weights[indices], indices, grams.indptr.astype(np.int32)), grams.shape)
        masses = grams @ np.ones(len(codes), np.float32)
        postings = csr_array(grams.T)
        postings.data /= np.sqrt(masses)[postings.indices]
        return cls(codes, columns, weights, grams, masses, postings)

    @property
    def nbytes(self) -> int:
        return 16 * int(self.grams.nnz) + 24 * len(self.codes)

    def queries(self, words: Words) -> Queries:
        codes, grams = _trigram_sets(words)
        text, gram = entries(grams)
        place = find(self.codes, codes)[gram]
        known, shape = place >= 0, (grams.shape[0], len(self.codes))
        found = incidence(text[known], self.columns[place[known]], shape)
        unknown = np.bincount(text[~known], minlength=shape[0]).astype(np.float32)
        return Queries(found, found @ self.weights[:-1] + unknown * self.weights[-1])

    def search(self, queries: Queries, k: int, budget: int) -> tuple[Ints, Ints]:
        """For each query up to `k` similar texts: the query's number, and the text's.

        Only a query's rarest trigrams are looked up, until they have led to `budget` texts.
        """
        query, column = entries(queries.grams)
        starts, count = self.postings.indptr, queries.grams.shape[0]
        spent = starts_of(starts[column + 1] - starts[column])
        used = spent[:-1] - spent[queries.grams.indptr[query]] < budget
        kept = starts_of(np.bincount(query[used], minlength=count)).astype(np.int32)
        # With the postings' type of index, or each product would first convert all of them.
        columns = column[used].astype(np.int32)
        rarest = csr_array((queries.grams.data[used], columns, kept), queries.grams.shape)
        return _largest(rarest @ self.postings, k)

    def pooled(self, starts: Ints) -> csr_array:
        """Like `grams`, for groups of texts. A weight is less where only some have the trigram."""
        size = self.grams.shape[0]
        share = (1 / np.diff(starts).clip(1)).astype(np.float32).repeat(np.diff(starts))
        rows = np.arange(size, dtype=np.int32), starts.astype(np.int32)
        pooled = csr_array((share, *rows), (len(starts) - 1, size)) @ self.grams
        pooled.data = np.sqrt(pooled.data * self.weights[pooled.indices])
        return csr_array(pooled)


def _largest(scores: csr_array, k: int) -> tuple[Ints, Ints]:
    """The rows and columns of each row's `k` largest entries; of equal ones, the first."""
    lengths = np.diff(scores.indptr)
    filled = lengths > 0
    best = np.maximum.reduceat(scores.data, scores.indptr[:-1][filled])
    near = np.flatnonzero(scores.data >= (_NEAR_BEST * best).repeat(lengths[filled]))
    starts = np.searchsorted(near, scores.indptr)
    row = np.arange(len(lengths)).repeat(np.diff(starts))
    # Row, score and column in one integer sort far faster than as three keys.
    column_bits = int(scores.shape[1]).bit_length()
    coarse = (0x7FFFFFFF - scores.data[near].view(np.int32).astype(np.int64)) >> 15
    keys = np.sort((row << 16 | coarse) << column_bits | scores.indices[near])
    first = np.arange(len(row)) - starts[row] < k
    return row[first], keys[first] & (1 << column_bits) - 1


def _trigram_sets(words: Words) -> tuple[Ints, csr_array]:
    """The distinct trigrams of these texts' words, and which text has which."""
    word, codes = _trigrams(words.vocabulary)
    ordered = distinct(codes)
    size = len(words.vocabulary)
    of_words = incidence(word, np.searchsorted(ordered, codes), (size, len(ordered)))
    shape = len(words.heads), size
    bags = csr_array((np.ones(len(words.ids), np.float32), words.ids, words.starts), shape)
    return ordered, bags @ of_words


def _trigrams(words: Sequence[str]) -> tuple[Ints, Ints]:
    """Each trigram of each word between two spaces: the word's number, and the trigram's code."""
    line = by_sound(f" {' '.join(words)} ").encode("utf-32-le", "replace")
    letters = np.frombuffer(line, np.uint32).astype(np.int64)
    codes = (letters[:-2] << _CODE_BITS | letters[1:-1]) << _CODE_BITS | letters[2:]
    space = letters[1:-1] == ord(" ")
    return np.cumsum(space)[~space], codes[~space]
