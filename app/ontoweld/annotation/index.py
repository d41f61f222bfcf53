"""A vocabulary prepared for looking terms up: everything that does not depend on the terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoweld.annotation.background import Concepts
from ontoweld.annotation.names import Names, collect_names
from ontoweld.annotation.ngrams import Trigrams
from ontoweld.annotation.phrases import Phrases
from ontoweld.annotation.search import Search
from ontoweld.annotation.spelling import Dictionary
from ontoweld.annotation.wording import Wording
from ontoweld.matching.features.feature import Feature
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Floats, degrees, group_max, incidence, members, unit
from ontoweld.ontology.model import Ontology
from ontoweld.progress import checkpoint

_BYTES_PER_NAME = 300  # its text, and its rows in the smaller tables


@dataclass(frozen=True, eq=False)
class Index:
    vocabulary: Encoded

    # These have a row for each name.
    names: Names
    phrases: Phrases
    trigrams: Trigrams
    wording: Wording

    # These have a row for each entity.
    mean_vectors: Floats
    """The direction of all its names together."""
    entity_trigrams: csr_array
    """The trigrams of all its names, pooled."""
    context: Mapping[str, Floats]
    """The directions of its parents, its children and its definition."""
    traits: Sequence[Feature]
    """What makes it a likely answer, whatever the term."""

    dictionary: Dictionary
    """The words of `phrases`, in their numbering."""
    concepts: Sequence[Concepts]
    """For each bundled lexicon, the names of each of its concepts."""
    search: Search

    @property
    def ontology(self) -> Ontology:
        return self.vocabulary.ontology

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held, besides `vocabulary.nbytes`."""
        vectors = self.phrases.vectors, self.phrases.word_vectors, self.mean_vectors
        tables = self.trigrams, self.wording, self.dictionary, self.search
        pooled = self.entity_trigrams.data, self.entity_trigrams.indices
        held = sum(part.nbytes for part in (*vectors, *tables, *pooled))
        return int(held) + _BYTES_PER_NAME * len(self.names.entity)


def build_index(vocabulary: Encoded, matcher: Matcher) -> Index:
    """Prepare a vocabulary. The index may be kept with it, and used by several threads at once."""
    names, texts = collect_names(vocabulary)
    phrases = Phrases.encode(texts, matcher.encoder)
    checkpoint()
    trigrams = Trigrams.from_words(phrases.words)
    checkpoint()
    words, size = phrases.words, len(vocabulary.ontology)
    owners = names.entity.repeat(np.diff(words.starts))
    used = incidence(owners, words.ids, (size, len(words.vocabulary))).indices
    live = int((~vocabulary.ontology.deprecated).sum())
    dictionary = Dictionary(words.vocabulary, np.bincount(used), live)
    wording = Wording.from_phrases(phrases, dictionary, matcher.encoder)
    rows = np.arange(len(texts))
    mean_vectors = unit(incidence(names.entity, rows, (size, len(rows))) @ phrases.vectors)
    checkpoint()
    lexicons = matcher.background.technical, matcher.background.general
    _ = vocabulary.synonymous, vocabulary.distinguishing  # or the first term would wait for them
    return Index(
        vocabulary=vocabulary,
        names=names,
        phrases=phrases,
        trigrams=trigrams,
        wording=wording,
        mean_vectors=mean_vectors,
        entity_trigrams=trigrams.pooled(names.starts),
        context={
            "parents": vocabulary.parent_vectors(np.arange(size)),
            "children": vocabulary.child_vectors(np.arange(size)),
            "definition": vocabulary.definition_vectors,
        },
        traits=list(_traits(vocabulary, names, wording, mean_vectors)),
        dictionary=dictionary,
        concepts=[Concepts.from_names(lexicon, phrases.signatures) for lexicon in lexicons],
        search=Search(names, phrases, trigrams, wording, mean_vectors, matcher.encoder.worker),
    )


def _traits(
    vocabulary: Encoded, names: Names, wording: Wording, means: Floats
) -> Iterator[Feature]:
    size, live = len(vocabulary.ontology), np.flatnonzero(np.diff(names.starts))
    count = np.log(np.diff(names.starts).clip(1), dtype=np.float32)
    meaning = "How many names the entity has, and how many more than is usual in its vocabulary."
    yield Feature("names", meaning, count)
    yield Feature("more_names", meaning, count - count.sum() / max(len(live), 1))
    yield Feature("children", "How many children it has.", np.log1p(degrees(vocabulary.below)))
    meaning = "The mean and the spread of its cosines with all entities: a hub is near many terms."
    centre, moments = means.sum(0) / max(len(live), 1), means.T @ means / max(len(live), 1)
    yield Feature("centrality", meaning, means @ centre)
    yield Feature(
        "hubness", meaning, np.sqrt(np.einsum("ij,ij->i", means @ moments, means).clip(0))
    )
    owner, places = members(wording.starts, names.starts[live])
    entity, word = live[owner], wording.ids[places]
    meaning = "How many words its label has, how rare the rarest is, and whether one is a number."
    yield Feature("label_words", meaning, np.log1p(np.bincount(entity, minlength=size), dtype="f"))
    yield Feature("label_rarity", meaning, group_max(entity, wording.rarity[word], size))
    yield Feature("label_marker", meaning, np.bincount(entity, wording.marker[word], size) > 0)
