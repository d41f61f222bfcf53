"""Normalised names as numbered stems, and stems as characters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ontoweld.matching.names.normalise import stem
from ontoweld.ontology.arrays import Ints, members, number, starts_of

PADDED_LENGTHS = (8, 12, 20, 32)  # few buckets, yet little padding for usual words


@dataclass(frozen=True)
class Words:
    """Name `n` is the words `ids[starts[n]:starts[n + 1]]` of `vocabulary`. None is empty."""

    vocabulary: Sequence[str]
    ids: Ints
    starts: Ints
    heads: Ints
    """The word that each name is about: the one before its first "of", else its last."""

    @classmethod
    def from_names(cls, names: Sequence[str]) -> Self:
        inflected, places = number(" ".join(names).split())
        vocabulary, stems = number(map(stem, inflected))
        ids = stems[places]
        starts = starts_of(np.array([name.count(" ") for name in names], np.int64) + 1)
        heads = starts[1:] - 1
        if "of" in vocabulary:
            places = np.flatnonzero(ids == vocabulary.index("of"))
            owners = np.searchsorted(starts, places, "right") - 1
            inner = places > starts[owners]
            np.minimum.at(heads, owners[inner], places[inner] - 1)
        return cls(vocabulary, ids, starts, ids[heads])

    def take(self, names: Ints) -> "Words":
        """Some of the names, with a vocabulary of just their words."""
        used, ids = np.unique(self.ids[members(self.starts, names)[1]], return_inverse=True)
        return Words(
            [self.vocabulary[word] for word in used.tolist()],
            ids,
            starts_of(self.starts[names + 1] - self.starts[names]),
            np.searchsorted(used, self.heads[names]),
        )


def spell(words: Sequence[str]) -> Iterator[tuple[Ints, NDArray[np.uint8]]]:
    """Words as UTF-8 bytes in buckets by length: their places, and a padded row for each.

    A word's padding depends on that word alone, and so its vector does too.
    """
    spelled = np.array(
        [b"<%b>" % word.encode(errors="replace") for word in words], f"S{PADDED_LENGTHS[-1]}"
    )
    buckets = np.searchsorted(PADDED_LENGTHS, np.strings.str_len(spelled))
    characters = spelled.view(np.uint8).reshape(len(words), PADDED_LENGTHS[-1])
    for bucket, length in enumerate(PADDED_LENGTHS):
        if len(places := np.flatnonzero(buckets == bucket)):
            yield places, characters[places, :length]
