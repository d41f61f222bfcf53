"""One ontology's part in one match: its encoding, and what the options make of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from ontoweld.matching.decide.eligibility import LEFT_OUT
from ontoweld.matching.models.lexicon import Lexicon
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.names.entries import language_bit
from ontoweld.ontology.arrays import Flags, Ints


@dataclass(frozen=True)
class Side:
    encoded: Encoded
    family: Ints
    searched: Flags
    """The entities for which partners are searched."""
    languages: Ints
    """For each entry, a bit for each language that it may be in."""
    technical: csr_array
    general: csr_array
    """Entities by their concepts in the two background lexicons."""

    @classmethod
    def prepare(
        cls,
        encoded: Encoded,
        family: Ints,
        main_language: str | None,
        lexicons: list[list[Lexicon]],
        focus: Ints | None = None,
    ) -> Self:
        entries, size = encoded.entries, len(encoded.ontology)
        family = np.where(encoded.stubs, LEFT_OUT, family)
        searched = family != LEFT_OUT
        if focus is not None:
            searched &= np.isin(np.arange(size), focus)
        untagged = language_bit(main_language or "") or -1
        languages = np.where(entries.languages, entries.languages, untagged)
        rows = np.flatnonzero(~entries.acronym & ~(entries.two_readings & entries.as_property))
        technical, general = (
            _side_by_side(
                [lex.senses(entries.entity[rows], encoded.signatures[rows], size) for lex in group],
                size,
            )
            for group in lexicons
        )
        return cls(encoded, family, searched, languages, technical, general)


def _side_by_side(parts: list[csr_array], size: int) -> csr_array:
    if len(parts) > 1:
        return hstack(parts, format="csr")
    return parts[0] if parts else csr_array((size, 1), dtype=np.float32)
