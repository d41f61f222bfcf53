"""The words of some texts, with what is needed to line them up with those of other texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ontoweld.annotation.phrases import Phrases
from ontoweld.annotation.spelling import Dictionary
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.names.normalise import LITTLE_WORDS, by_sound
from ontoweld.matching.names.signatures import Signatures, stem_hashes
from ontoweld.ontology.arrays import Flags, Floats, Ints, starts_of

MOST_INITIALS = 6
LETTER_BITS = 8
_MOST_WORDS = 12  # of a text, that are lined up
# Rarity is measured as if the vocabulary had at least so many entities: in a small one, a word
# that three names have is still a telling one.
_FEWEST_ENTITIES = 1000
_COMMON_WORDS = 20_000  # the word table starts with English words by frequency


@dataclass(frozen=True)
class Wording:
    """Text `t` has the words `ids[starts[t]:starts[t + 1]]`: at least one, and no little ones."""

    ids: Ints
    starts: Ints
    initials: Ints
    """For each of `ids`, its first letter and those of the text's next words, `packed`."""

    # The rest has one entry for each distinct word.
    number: Ints
    """Its number in the vocabulary's dictionary, or -1."""
    hashes: Signatures
    sound: NDArray[np.object_]
    length: Ints
    first_letter: Ints
    last_letters: Ints
    letters: Ints
    """The word, `packed`."""
    letter_count: Ints
    direction: Floats
    weight: Floats
    """How much the encoder lets it count in a name."""
    rarity: Floats
    """From near 0 for a word of all entities to 1 for a word of at most one."""
    marker: Flags
    """A number or a single letter."""
    trained: Flags
    """The encoder was trained on it."""
    common: Flags

    @classmethod
    def from_phrases(cls, phrases: Phrases, dictionary: Dictionary, encoder: Encoder) -> Self:
        words = phrases.words.vocabulary
        ids, starts = _content_words(phrases)
        first = np.array([ord(word[0]) & 0xFF for word in words], np.uint8)
        later = np.arange(len(ids))[:, None] + np.arange(8)
        within = later < starts[1:].repeat(np.diff(starts))[:, None]
        initials = (first[ids].take(later, mode="clip") * within).view("<i8")[:, 0]

        sound = by_sound(" ".join(words)).split()
        number, rows = dictionary.find(words), encoder.table.find(words)
        used = np.where(number < 0, 1, dictionary.counts[number])
        entities = max(dictionary.entities, _FEWEST_ENTITIES)
        weight = np.sqrt(np.einsum("ij,ij->i", phrases.word_vectors, phrases.word_vectors))
        return cls(
            ids=ids,
            starts=starts,
            initials=initials,
            number=number,
            hashes=stem_hashes(words),
            sound=np.array(sound, object),
            length=np.array(list(map(len, sound)), np.int64),
            first_letter=np.array([ord(word[0]) for word in sound], np.int64),
            last_letters=np.array([hash(word[-4:]) for word in sound], np.int64),
            letters=packed(words),
            letter_count=np.array(list(map(len, words)), np.int64),
            direction=phrases.word_vectors / weight.clip(1e-6)[:, None],
            weight=weight,
            rarity=(1 - np.log(used) / np.log(2 * entities)).astype("f"),
            marker=np.array([word.isdigit() or len(word) == 1 for word in words], bool),
            trained=rows >= 0,
            common=(rows >= 0) & (rows < _COMMON_WORDS),
        )

    @property
    def nbytes(self) -> int:
        return self.direction.nbytes + 24 * len(self.ids) + 130 * len(self.number)

    @property
    def whole_initials(self) -> Ints:
        """For each text of several words, its initials as `packed` has them; else 0."""
        return np.asarray(self.initials[self.starts[:-1]] * (np.diff(self.starts) > 1))


def packed(texts: Sequence[str]) -> Ints:
    """Each text that could be an acronym as one integer, its first letter lowest; else 0.

    >>> packed(["ab", "a b"]).tolist() == [ord("a") + (ord("b") << LETTER_BITS), 0]
    True
    """
    short = [
        t if 1 < len(t) <= MOST_INITIALS and t.isascii() and t.isalpha() else "" for t in texts
    ]
    return np.array(short, "S8").view("<i8")


def _content_words(phrases: Phrases) -> tuple[Ints, Ints]:
    words = phrases.words
    kept = np.array([word not in LITTLE_WORDS for word in words.vocabulary], bool)[words.ids]
    text = np.arange(len(words.heads)).repeat(np.diff(words.starts))
    kept |= (np.bincount(text, kept) == 0)[text]
    before = starts_of(kept)
    kept &= before[:-1] - before[words.starts[text]] < _MOST_WORDS
    return words.ids[kept], starts_of(kept)[words.starts]
