"""Everything about one ontology that matching needs and that does not depend on its partner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.models.encoder import Encoder, WordTable
from ontoweld.matching.names.entries import Entries
from ontoweld.matching.names.lazy import lazy
from ontoweld.matching.names.normalise import stem
from ontoweld.matching.names.provenance import home
from ontoweld.matching.names.signatures import Signatures, Tally, signatures, substitution
from ontoweld.matching.names.words import Words
from ontoweld.ontology import arrays
from ontoweld.ontology.arrays import (
    Flags,
    Floats,
    Ints,
    bag_sums,
    degrees,
    distinct,
    incidence,
    members,
    neighbours,
    number,
    slices,
    starts_of,
    summed,
    union,
    unit,
)
from ontoweld.ontology.model import Kind, Link, Ontology, Scope
from ontoweld.progress import checkpoint

SUPERCLASS_LEVELS = 5  # Bento et al. gain nothing from more
_BETWEEN_DIGITS = re.compile(r" (?=[0-9])(?<=[0-9] )")  # 1.5 is not 15
# Discounts on a cosine, by `Scope` and for an imported term: enough to break ties, and no more.
_BY_SCOPE = np.array([0, 0, 0.015, 0.04, 0.06, 0.06, 0.06])
_IMPORTED = 0.02
_FADING = 0.8  # what each level of superclasses counts beside the one below
_MOST_SETTINGS = 6  # parents, domains or ranges whose words explain a name; few entities have more
_DESCRIPTION_CHARACTERS = 200  # the first sentence or two, which hold the definition proper
_ENTITIES_AT_ONCE = 2048  # whose vectors fit a processor's cache
_SEPARATORS = bytes.maketrans(b".,;:()\"'", b" " * 8)


@dataclass(frozen=True)
class Descriptions:
    """The words of each entity's definition, and for an individual of its literal values."""

    vocabulary: Sequence[bytes]
    bags: csr_array

    @classmethod
    def from_ontology(cls, ontology: Ontology) -> "Descriptions":
        texts = list(ontology.definitions)
        for entity, values in ontology.values.items():
            if ontology.kinds[entity] == Kind.INDIVIDUAL:
                texts[entity] = " ".join([*values, texts[entity]])
        described = [entity for entity, text in enumerate(texts) if text]
        cut = [texts[entity][:_DESCRIPTION_CHARACTERS].replace("\0", " ") for entity in described]
        plain = "".join(f" \0 {text}" for text in cut).lower().encode(errors="replace")
        vocabulary, words = number(plain.translate(_SEPARATORS).split())
        owners = np.array(described, np.int64)[np.cumsum(words == 0) - 1]  # word 0 starts a text
        owners, words = owners[words > 0], words[words > 0]
        return cls(vocabulary, incidence(owners, words, (len(texts), len(vocabulary))))


@dataclass(frozen=True, eq=False)
class Glossed:
    """For each entry of a translated side, how it came about. `Gloss` explains the measures."""

    made: Flags
    """It is a gloss, and not a name of the ontology."""
    original: Sequence[str]
    likelihood: Floats
    probability: Floats
    unknown: Floats
    vectors: Floats
    """Of the original, with all senses of its words."""

    @classmethod
    def none(cls, side: "Encoded") -> "Glossed":
        entries, ones = side.entries, np.ones(len(side.entries.name), np.float32)
        return cls(
            ones == 0, entries.written, ones, ones, ones - 1, side.name_vectors[entries.name]
        )


@dataclass(frozen=True, eq=False)
class Encoded:
    ontology: Ontology
    entries: Entries
    words: Words
    word_vectors: Floats
    name_vectors: Floats
    """A unit vector for each of `entries.texts`."""
    table: WordTable
    nameless: Sequence[int] = ()
    """The entities all of whose names the caller wants ignored."""
    glossed: Glossed | None = None

    @classmethod
    def of(cls, ontology: Ontology, entries: Entries, words: Words, encoder: Encoder) -> "Encoded":
        word_vectors = encoder.words(words.vocabulary)
        name_vectors = encoder.names(words, word_vectors)
        return cls(ontology, entries, words, word_vectors, name_vectors, encoder.table)

    def by(self, encoder: Encoder) -> "Encoded":
        """The same names, with another encoder's vectors."""
        return self.of(self.ontology, self.entries, self.words, encoder)

    @property
    def written(self) -> Sequence[str]:
        """Each entry as the ontology has it: for a gloss, the name that was translated."""
        return self.glossed.original if self.glossed else self.entries.written

    def is_gloss(self, rows: Ints) -> Flags:
        return self.glossed.made[rows] if self.glossed else np.zeros(np.shape(rows), bool)

    def vectors_at(self, rows: Ints, by_senses: bool = False) -> Floats:
        """Those of some entries; `by_senses`, a gloss has that of its original's senses."""
        if by_senses and self.glossed:
            return self.glossed.vectors[rows]
        return self.name_vectors[self.entries.name[rows]]

    @property
    def nbytes(self) -> int:
        """An estimate of the memory held once matched, with the ontology itself."""
        vectors = self.word_vectors.nbytes + self.name_vectors.nbytes
        descriptions = sum(map(len, self.ontology.definitions))
        return vectors + 4200 * len(self.ontology) + 400 * len(self.entries.name) + 3 * descriptions

    @lazy
    def name_signatures(self) -> Signatures:
        return signatures(self.words)

    @lazy
    def signatures(self) -> Signatures:
        """One for each row of `entries`, like `spellings`."""
        return self.name_signatures[self.entries.name]

    @lazy
    def spellings(self) -> Signatures:
        """Equal for names that differ only in spaces. Valid within this process."""
        joined = _BETWEEN_DIGITS.sub(".", "\n".join(self.entries.texts)).replace(" ", "")
        return np.fromiter(map(hash, joined.split("\n")), np.int64)[self.entries.name]

    @lazy
    def ambiguity(self) -> Ints:
        """How many entities have each row's name."""
        return np.bincount(self.entries.name)[self.entries.name]

    @lazy
    def imported(self) -> Flags:
        return home(self.ontology)[1]

    @lazy
    def stubs(self) -> Flags:
        """Bare declarations of outside terms, where an own labelled term has the same name.

        They are passed over, and so are the `nameless`.
        """
        entries, outside = self.entries, self.imported[self.entries.entity]
        own = entries.name[(entries.scope == Scope.LABEL) & ~outside]
        bare = (entries.scope == Scope.LOCAL_NAME) & outside
        found = np.zeros(len(self.ontology), bool)
        found[entries.entity[bare][np.isin(entries.name[bare], own)]] = True
        found[list(self.nameless)] = True
        return found

    @lazy
    def discounts(self) -> Floats:
        """Off each cosine, to prefer a label to a synonym, and an own term to an imported one."""
        imported = self.imported[self.entries.entity]
        return np.asarray(_BY_SCOPE[self.entries.scope] + _IMPORTED * imported, np.float32)

    @lazy
    def descriptions(self) -> Descriptions:
        return Descriptions.from_ontology(self.ontology)

    @lazy
    def definition_vectors(self) -> Floats:
        """One for each entity, from the words of its definition that the encoder knows."""
        words = [word.decode(errors="replace") for word in self.descriptions.vocabulary]
        rows = self.table.find(words)
        missing = np.flatnonzero(rows < 0)
        rows[missing] = self.table.find([stem(words[place]) for place in missing.tolist()])
        return unit(self.descriptions.bags @ self.table.at(rows), overwrite=True)

    @lazy
    def label_vectors(self) -> Floats:
        """One for each entity; zero for a deprecated one."""
        live = ~self.ontology.deprecated
        labels = self.entries.name[self.entries.starts[:-1][live]]
        return bag_sums(labels, starts_of(live), self.name_vectors)

    def mean_vectors(self, entities: Ints) -> Floats:
        """The direction of all of each entity's names together."""
        owner, rows = members(self.entries.starts, entities)
        shape = (len(entities), len(self.name_vectors))
        sums = incidence(owner, self.entries.name[rows], shape) @ self.name_vectors
        return unit(sums, overwrite=True)

    @lazy
    def above(self) -> csr_array:
        """Each entity's parents, the wholes it is part of, and its classes."""
        links = self.ontology.links
        return union([links[Link.PARENT], links[Link.PART_OF], links[Link.TYPE]])

    @lazy
    def below(self) -> csr_array:
        return union([], backward=[self.above])

    def parent_vectors(self, entities: Ints) -> Floats:
        return unit(summed(self.above, entities, self.label_vectors), overwrite=True)

    def child_vectors(self, entities: Ints) -> Floats:
        return unit(summed(self.below, entities, self.label_vectors), overwrite=True)

    def sibling_vectors(self, entities: Ints) -> Floats:
        owner, parent = neighbours(self.above, entities)
        parents, counts = distinct(parent), np.bincount(owner, minlength=len(entities))
        families = summed(self.below, parents, self.label_vectors)
        sums = bag_sums(parents.searchsorted(parent), starts_of(counts), families)
        for rows in slices(len(entities), _ENTITIES_AT_ONCE):
            sums[rows] -= self.label_vectors[entities[rows]] * counts[rows, None].astype(np.float32)
        sums[np.bincount(owner, degrees(self.below)[parent] - 1, len(entities)) == 0] = 0
        return unit(sums, overwrite=True)

    @lazy
    def superclass_vectors(self) -> Floats:
        return self.relatives_vectors(self.above, SUPERCLASS_LEVELS)

    def relatives_vectors(self, links: csr_array, levels: int) -> Floats:
        """The labels that some steps along `links` reach, the nearer counting for more."""
        reached, place = np.unique(links.indices, return_inverse=True)
        counts = np.diff(links.indptr)
        shares = np.repeat(_FADING / counts.clip(1), counts).astype(np.float32)
        step = csr_array((shares, place, links.indptr), (len(counts), len(reached)))
        # Going up, most entities are leaves, which only the last step concerns.
        onward, labels = step[reached], self.label_vectors[reached]
        total = labels
        for _ in range(levels - 1):
            total = onward @ total + labels
        return unit(step @ total, overwrite=True)

    @lazy
    def name_words(self) -> tuple[Ints, Ints]:
        """Entities, and the words of all their names."""
        row, places = members(self.words.starts, self.entries.name)
        return self.entries.entity[row], self.words.ids[places]

    @lazy
    def setting_words(self) -> tuple[Ints, Ints]:
        """Entities, and the words in the labels of their parents, domains and ranges."""
        links, everyone = self.ontology.links, np.arange(len(self.ontology))
        around = (self.above, links[Link.DOMAIN], links[Link.RANGE])
        found = [neighbours(matrix, everyone, _MOST_SETTINGS) for matrix in around]
        entity, other = (np.concatenate(column) for column in zip(*found, strict=True))
        link, label = members(self.entries.starts, other, 1)
        row, places = members(self.words.starts, self.entries.name[label])
        return entity[link[row]], self.words.ids[places]

    @lazy
    def head_counts(self) -> Ints:
        """For each word, how many labels it is the head of."""
        labels = self.entries.name[np.diff(self.entries.entity, prepend=-1) > 0]
        return np.bincount(self.words.heads[labels], minlength=len(self.words.vocabulary))

    @lazy
    def synonymous(self) -> Tally:
        """The substitutions that turn a label into one of its synonyms: a thesaurus."""
        entries = self.entries
        rows = np.flatnonzero((entries.scope <= Scope.RELATED) & ~entries.acronym)
        labels = entries.starts[entries.entity[rows]]
        found = substitution(self.signatures[rows], self.signatures[labels])
        return Tally(found[found != 0])

    @lazy
    def distinguishing(self) -> Tally:
        """The substitutions between a label and its parent's or a sibling's: changes of meaning."""
        parent, child = arrays.entries(self.below)
        siblings = parent[1:] == parent[:-1]
        first = np.concatenate([parent, child[1:][siblings]])
        second = np.concatenate([child, child[:-1][siblings]])
        live = ~(self.ontology.deprecated[first] | self.ontology.deprecated[second])
        rows1, rows2 = self.entries.starts[first[live]], self.entries.starts[second[live]]
        found = substitution(self.signatures[rows1], self.signatures[rows2])
        return Tally(found[found != 0])


def encode_with(ontology: Ontology, encoder: Encoder) -> Encoded:
    entries = Entries.from_ontology(ontology)
    checkpoint()
    return Encoded.of(ontology, entries, Words.from_names(entries.texts), encoder)
