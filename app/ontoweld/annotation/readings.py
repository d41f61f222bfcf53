"""The ways in which each term may be read: as it stands, tidied, and with its words repaired."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontoweld.annotation.negation import negations, sign_in_words
from ontoweld.annotation.ngrams import Queries
from ontoweld.annotation.phrases import Phrases
from ontoweld.annotation.repairs import Edit, repairs
from ontoweld.annotation.target import Target
from ontoweld.annotation.tidying import in_brackets, one_gender, tidied
from ontoweld.annotation.wording import Wording, packed
from ontoweld.matching.names.normalise import MAX_NAME_CHARACTERS, normalise_all
from ontoweld.ontology.arrays import Floats, Ints


@dataclass(frozen=True)
class Readings:
    """A row for each reading, by term; a term's first is the term as it stands."""

    term: Ints
    starts: Ints
    edits: Ints
    written: Sequence[str]
    """The reading before it was normalised."""
    uncorrected: Sequence[str]
    """The reading before its words were repaired."""
    whole: Sequence[str]
    """The reading before any edit."""
    negations: Ints
    """How many `whole` has."""
    phrases: Phrases
    queries: Queries
    wording: Wording
    acronyms: Ints
    """The reading as `packed` has it."""

    @property
    def known_share(self) -> Floats:
        """For each reading, the share of its words that occur in the vocabulary."""
        known, starts = self.wording.number[self.wording.ids] >= 0, self.wording.starts
        return np.asarray(np.add.reduceat(known, starts[:-1], dtype="f") / np.diff(starts))


class _Version(NamedTuple):
    term: int
    edit: int
    written: str


def read_terms(terms: Sequence[Sequence[str]], target: Target) -> Readings:
    """From each term's names, none of which is blank."""
    versions = list(_versions(terms))
    texts = normalise_all([version.written for version in versions])
    changes = repairs(dict.fromkeys(" ".join(texts).split()), target)
    found: dict[tuple[int, str], tuple[int, str, str, str]] = {}
    whole = ""
    for (term, edit, written), text in zip(versions, texts, strict=True):
        if not edit:
            whole = text = text or "".join(written.split())[:32]  # as `Entries` has punctuation
        if text:
            found.setdefault((term, text), (edit, written, text, whole))
        if not changes.keys().isdisjoint(words := text.split()):
            for place, word in enumerate(words):
                words[place], change = changes.get(word, (word, 0))
                edit |= change
            found.setdefault((term, " ".join(words)), (edit, written, text, whole))

    owners, read = zip(*found, strict=True)
    edits, as_written, uncorrected, wholes = zip(*found.values(), strict=True)
    encoder, index = target.matcher.encoder, target.index
    phrases = Phrases.encode(read, encoder)
    return Readings(
        term=np.array(owners),
        starts=np.searchsorted(owners, np.arange(len(terms) + 1)),
        edits=np.array(edits),
        written=as_written,
        uncorrected=uncorrected,
        whole=wholes,
        negations=negations(wholes),
        phrases=phrases,
        queries=index.trigrams.queries(phrases.words),
        wording=Wording.from_phrases(phrases, index.dictionary, encoder),
        acronyms=packed(read),
    )


def _versions(terms: Sequence[Sequence[str]]) -> Iterator[_Version]:
    """Each name as it stands, and then what else it may mean."""
    for term, names in enumerate(terms):
        for name in names:
            name = one_gender(sign_in_words(name.strip()[:MAX_NAME_CHARACTERS]))
            yield _Version(term, 0, name)
            if (bare := tidied(name)) != name:
                yield _Version(term, Edit.TIDIED.value, bare)
                yield _Version(term, Edit.IN_BRACKETS.value, in_brackets(name))
