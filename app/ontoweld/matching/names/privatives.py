"""Names that say that they are free of something, which the networks take for an added word."""

import re

import numpy as np

from ontoweld.matching.names.entries import Entries
from ontoweld.matching.names.normalise import key, normalise
from ontoweld.ontology.arrays import Flags, Ints

# In the middle of a name only with a hyphen: "serum free thyroxine" denies no serum.
_FREE_OF = re.compile(r"(?<=\w)(?:[-‐‑]free\b|[ _]free$)", re.IGNORECASE)


def is_free_of(ours: Entries, rows: Ints, theirs: Entries, partners: Ints) -> Flags:
    """For each row, whether only "-free" sets it apart from its partner's: gluten-free bread."""
    found = np.zeros(len(rows), bool)
    has_word = np.array([" free" in text for text in ours.texts], bool)
    for place in np.flatnonzero(has_word[ours.name[rows]]).tolist():
        rest, count = _FREE_OF.subn("", ours.written[rows[place]])
        other = theirs.texts[theirs.name[partners[place]]]
        found[place] = count > 0 and key(normalise(rest)) == key(other)
    return found
