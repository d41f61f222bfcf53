"""What a term's odd words may stand for: corrected, completed, split or spelt out."""

from collections.abc import Iterable
from enum import IntFlag

from rapidfuzz.distance import LCSseq

from ontoweld.annotation.compounds import parts
from ontoweld.annotation.search import NAMESAKES
from ontoweld.annotation.target import Target
from ontoweld.annotation.wording import packed
from ontoweld.matching.names.normalise import stem
from ontoweld.matching.names.signatures import stem_hashes
from ontoweld.ontology.arrays import members

_LONGEST_ACRONYM = 5
_FREQUENT = 5000  # the first rows of the word table, which are hardly ever meant as acronyms
_FIRST_NAMES = 8  # of an entity, among which its acronym's full form is sought


class Edit(IntFlag):
    """What was done to a term to get a reading."""

    TIDIED = 1
    IN_BRACKETS = 2
    CORRECTED = 4
    COMPLETED = 8
    SPLIT = 16
    """A compound into its parts, or a feminine ending off."""
    EXPANDED = 32


Repairs = dict[str, tuple[str, int]]
"""For some words, the text to put in their place and the `Edit` that this is."""


def repairs(words: Iterable[str], target: Target) -> Repairs:
    """From distinct normalised words. What becomes of one does not depend on the others."""
    stems = {word: stem(word) for word in words}
    return _respelt(stems, target) | _spelt_out(stems, target)


def _respelt(stems: dict[str, str], target: Target) -> Repairs:
    """Words that neither the vocabulary nor the encoder knows, as known ones."""
    dictionary, trained = target.index.dictionary, target.matcher.encoder.table.rows

    def is_known(word: str) -> bool:
        return word in trained or word in dictionary.numbers

    unknown = {word: root for word, root in stems.items() if not is_known(root)}
    near = dictionary.corrections(list(unknown.values()))
    found: Repairs = {}
    split = {}
    for word, root in unknown.items():
        if right := near.get(root):
            edit = Edit.COMPLETED if right.word.startswith(root) else Edit.CORRECTED
            found[word] = right.word, (Edit.SPLIT if root == f"{right.word}in" else edit).value
        if not (right and right.slight):
            pieces = parts(word, is_known)
            if pieces != [word] and (not right or all(map(is_known, pieces))):
                split[word] = pieces
    loose = {part: None for pieces in split.values() for part in pieces if not is_known(part)}
    near = dictionary.corrections(list(loose))
    for word, pieces in split.items():
        text = " ".join(near[part].word if part in near else part for part in pieces)
        found[word] = text, Edit.SPLIT.value
    return found


def _spelt_out(stems: dict[str, str], target: Target) -> Repairs:
    """Short, rare words as the name that the vocabulary, a lexicon or their letters suggest."""
    index, trained = target.index, target.matcher.encoder.table.rows
    short = [
        word
        for word, root in stems.items()
        if 1 < len(word) <= _LONGEST_ACRONYM
        and word.isalpha()
        and trained.get(root, _FREQUENT) >= _FREQUENT
    ]
    if not short:
        return {}
    signatures = stem_hashes([stems[word] for word in short])
    place, row = target.search.by_signature(signatures, NAMESAKES)
    owner, names = members(index.names.starts, index.names.entity[row], _FIRST_NAMES)
    # Initials fit by chance, so they count only for a word that the vocabulary does not use.
    unused = [w if len(w) > 2 and stems[w] not in index.dictionary.numbers else "" for w in short]
    by_initials = target.search.by_initials(packed(unused), 1)
    found: Repairs = {}
    for places, rows in ((place[owner], names), *target.links(signatures), by_initials):
        for word, name in zip(places.tolist(), rows.tolist(), strict=True):
            if _abbreviates(short[word], text := index.phrases.texts[name]):
                found.setdefault(short[word], (text, Edit.EXPANDED.value))
    return found


def _abbreviates(short: str, text: str) -> bool:
    """
    >>> _abbreviates("htn", "hypertension"), _abbreviates("pain", "painful swelling")
    (True, False)
    """
    return (
        2 * len(short) < len(text)
        and short[0] == text[0]
        and not text.startswith(short)
        and LCSseq.similarity(short, text) == len(short)
    )
