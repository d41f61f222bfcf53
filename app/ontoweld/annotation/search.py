"""Retrieval: the names that are near a text, by the CNN's vectors, by trigrams and by words."""

from copy import copy
from dataclasses import replace

import numpy as np

from ontoweld.annotation.lookup import Lookup
from ontoweld.annotation.names import Names
from ontoweld.annotation.ngrams import Queries, Trigrams
from ontoweld.annotation.phrases import Phrases
from ontoweld.annotation.wording import Wording, packed
from ontoweld.inference.worker import Worker
from ontoweld.matching.candidates.search import ExactSearch
from ontoweld.ontology.arrays import Flags, Floats, Ints, distinct, mask_of, row_dots
from ontoweld.ontology.model import Scope

# How many each way finds. Twice as many cost much time, and hardly changed a first answer.
_BY_VECTOR, _BY_TRIGRAMS = 18, 16
_GROUP = 48  # the fastest for `ExactSearch` at these numbers
# A name with at least this cosine to its entity's mean is found through that mean. This spares
# three quarters of the names, and cost one right answer in a thousand.
_LIKE_MEAN = 0.7
_BUDGET = 2500  # names that a text's trigrams may lead to
NAMESAKES = 8  # of the names with one signature, or with the same initials
_ENOUGH_ENTITIES = 4  # an answer and the three candidates that are usually shown
_CONTAINED = 2  # of the names that are one part of a text


class Search:
    """Finds rows of a vocabulary's names. An entity that is found as a whole gives its label."""

    covered: Flags
    """The rows that can be found."""
    by_signature: Lookup
    by_initials: Lookup
    """Both give labels first, and among them those of entities with many names."""

    def __init__(
        self,
        names: Names,
        phrases: Phrases,
        trigrams: Trigrams,
        wording: Wording,
        mean_vectors: Floats,
        worker: Worker,
    ) -> None:
        self._names, self._phrases, self._trigrams = names, phrases, trigrams
        self._wording, self._mean_vectors, self._worker = wording, mean_vectors, worker
        self._narrowed: Search | None = None
        self._cover(np.ones(len(names.entity), bool))

    @property
    def nbytes(self) -> int:
        return self._by_vector.nbytes

    def among(self, entities: Flags) -> "Search":
        """A search that finds only these entities. The latest one is kept for the next call."""
        if np.count_nonzero(entities) == self._entities:
            return self
        rows, narrowed = entities[self._names.entity], self._narrowed
        if narrowed is None or not np.array_equal(narrowed.covered, rows):
            narrowed, postings = copy(self), self._trigrams.postings.copy()
            postings.data *= rows[postings.indices]
            postings.eliminate_zeros()
            narrowed._narrowed = None
            narrowed._trigrams = replace(self._trigrams, postings=postings)
            narrowed._cover(rows)
            self._narrowed = narrowed
        return narrowed

    def __call__(
        self, term: Ints, texts: Phrases, wording: Wording, queries: Queries
    ) -> tuple[Ints, Ints]:
        """Places in `texts` and rows of names, in no order and with repeats.

        `term` says of which term each text is a reading. Comparing vectors costs the most, and is
        spared for a term that has a namesake and enough rivals for it.
        """
        namesakes = self.by_signature(texts.signatures, NAMESAKES)
        by_trigrams = self._trigrams.search(queries, _BY_TRIGRAMS, _BUDGET)
        initials = self.by_initials(packed(texts.texts), NAMESAKES)
        found = [namesakes, by_trigrams, initials, self._within(wording)]

        size, count = len(self._mean_vectors), term[-1] + 1
        rivals = distinct(term[by_trigrams[0]] * size + self._names.entity[by_trigrams[1]]) // size
        settled = mask_of(term[namesakes[0]], count)
        settled &= np.bincount(rivals, minlength=count) >= _ENOUGH_ENTITIES
        if len(asked := np.flatnonzero(~settled[term])):
            nearest = self._by_vector(texts.vectors[asked])
            place, rank = np.nonzero(nearest >= 0)
            found.append((asked[place], self._vector_rows[nearest[place, rank]]))
        text, row = map(np.concatenate, zip(*found, strict=True))
        return text, row

    def _within(self, texts: Wording) -> tuple[Ints, Ints]:
        """The names that are a text less one word, one of its words, or two that are neighbours."""
        hashes, sizes = texts.hashes[texts.ids], np.diff(texts.starts)
        text = np.arange(len(sizes)).repeat(sizes)
        whole = np.add.reduceat(hashes, texts.starts[:-1])[text]
        next_word = np.append(hashes[1:] * (text[1:] == text[:-1]), 0)
        parts = np.concatenate([whole - hashes, hashes, hashes + next_word])
        place, row = self.by_signature(parts, _CONTAINED)
        return text[place % len(text)], row

    def _cover(self, covered: Flags) -> None:
        self.covered, rows = covered, np.flatnonzero(covered)
        entity = self._names.entity[rows]
        names = np.bincount(entity)[entity]
        is_label = np.diff(entity, prepend=-1) > 0
        apart = row_dots(self._phrases.vectors, rows, self._mean_vectors, entity) < _LIKE_MEAN
        vectors = self._mean_vectors[entity[is_label]], self._phrases.vectors[rows[apart]]
        base = np.concatenate(vectors)
        self._by_vector = ExactSearch(base, _BY_VECTOR, self._worker, _GROUP, in_bytes=True)
        self._vector_rows = np.concatenate([rows[is_label], rows[apart]])
        self._entities = np.count_nonzero(is_label)
        rows = rows[np.lexsort((-names, self._names.scope[rows] > Scope.LOCAL_NAME))]
        self.by_signature = Lookup(self._phrases.signatures[rows], rows)
        initials = self._wording.whole_initials[rows]
        self.by_initials = Lookup(initials[initials > 0], rows[initials > 0])
