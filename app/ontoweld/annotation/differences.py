"""How a term differs from the name that it matched: by the matcher's model, and in words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from ontoweld.annotation.candidates import NamePairs
from ontoweld.annotation.phrases import Phrases
from ontoweld.annotation.readings import Readings
from ontoweld.annotation.repairs import Edit
from ontoweld.annotation.target import Target
from ontoweld.matching.differences.kinds import SAME_MEANING, Difference, as_translated, likeliest
from ontoweld.matching.languages.glossing import Gloss
from ontoweld.matching.models.differences import no_differences
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.arrays import Flags, Floats

# What an edit of the term undid, where the edited term means the same as the name.
_UNDONE = {
    Edit.CORRECTED: Difference.TYPO,
    Edit.COMPLETED: Difference.ABBREVIATION,
    Edit.EXPANDED: Difference.ABBREVIATION,
    Edit.SPLIT: Difference.FORM,
}
_TIDIED = " (ignoring a code, unit or bracket)"


def differences(readings: Readings, pairs: NamePairs, target: Target) -> Floats:
    """For each pair of a reading and a name, the probability of each `Difference`."""
    index, model = target.index, target.matcher.differences
    if model is None:  # beside a user's own encoder: all that is known is whether the words differ
        found = no_differences(len(pairs.name))
        other = readings.phrases.signatures[pairs.reading] != index.phrases.signatures[pairs.name]
        found[other] = np.eye(len(Difference))[Difference.SIBLING]
        return found
    used, places = np.unique(pairs.name, return_inverse=True)
    written = list(map(index.names.written.__getitem__, used.tolist()))
    vocabulary = Vocabulary(
        _side(readings.phrases, readings.written, index.vocabulary),
        _side(index.phrases.take(used), written, index.vocabulary),
    )
    return model(vocabulary, pairs.reading, places, target.links.lexicons)


def _side(phrases: Phrases, written: Sequence[str], like: Encoded) -> Encoded:
    """Only these names, in the form that the model takes. It reads nothing about entities."""
    rows = np.arange(len(written))
    entries = replace(like.entries, texts=phrases.texts, name=rows, written=written)
    return Encoded(
        like.ontology, entries, phrases.words, phrases.word_vectors, phrases.vectors, like.table
    )


def in_words(
    readings: Readings,
    pairs: NamePairs,
    target: Target,
    probabilities: Floats,
    denied: Flags,
    glosses: Sequence[Gloss | None],
) -> list[str]:
    """A phrase for each pair, about the term as it was given and not about its edited reading.

    `glosses` has, for each pair, the gloss that its reading comes from, if it does.
    """
    kinds = np.where(denied, Difference.OPPOSITE, likeliest(probabilities))
    edits, names = readings.edits[pairs.reading], target.index.phrases.texts
    for edit, kind in _UNDONE.items():
        kinds[(edits & edit.value > 0) & (kinds <= Difference.FORM)] = kind
    tidied = (edits & (Edit.TIDIED | Edit.IN_BRACKETS).value > 0) & ~denied
    columns = (column.tolist() for column in (kinds, pairs.reading, pairs.name, tidied))
    phrases = [
        _phrase(kind, len(readings.phrases.texts[reading]) > len(names[name]), was_tidied)
        for kind, reading, name, was_tidied in zip(*columns, strict=True)
    ]
    return [
        as_translated(phrase if differs else None, [gloss.text]) if gloss else phrase
        for phrase, gloss, differs in zip(phrases, glosses, kinds > SAME_MEANING[-1], strict=True)
    ]


@cache
def _phrase(kind: int, term_is_longer: bool, tidied: bool) -> str:
    return Difference(kind).in_words(term_is_longer) + _TIDIED * tidied
