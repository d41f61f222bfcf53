"""What kind of difference lies between the two names, and between the two labels."""

from collections.abc import Iterator

import numpy as np

from ontoweld.matching.differences.kinds import CONTRADICTIONS, SAME_MEANING, Difference
from ontoweld.matching.features.feature import Feature
from ontoweld.ontology.arrays import Floats, Ints, best_rival

_SURE = 0.002  # probabilities nearer than this to 0 or 1 say no more
_KINDS = {
    "variant": ([Difference.FORM, Difference.TYPO], "a form or a misspelling of the other"),
    "abbreviation": ([Difference.ABBREVIATION], "short for the other"),
    "redundant": ([Difference.REDUNDANT], "the other with words that change nothing"),
    "contradiction": (CONTRADICTIONS, "contradicted by the other"),
    "sibling": ([Difference.SIBLING], "another thing of the same sort"),
    "reversed": ([Difference.REVERSED], "the other turned round"),
    "narrower": ([Difference.NARROWER], "the other with a modifier"),
    "related": ([Difference.RELATED], "the other with a new head"),
}


def difference_features(
    of_names: Floats, of_labels: Floats, ends: tuple[Ints, Ints]
) -> Iterator[Feature]:
    """From each candidate's probabilities of the kinds of `Difference`."""
    for prefix, noun, probabilities in (("", "name", of_names), ("label_", "label", of_labels)):
        same = probabilities[:, SAME_MEANING].sum(1)
        yield Feature(
            f"{prefix}same_meaning",
            f"The log-odds that the difference between the {noun}s keeps the meaning.",
            np.log((same + _SURE) / (1 + _SURE - same)),
        )
        for name, (kinds, words) in _KINDS.items():
            meaning = f"The probability that one {noun} is {words}."
            yield Feature(prefix + name, meaning, probabilities[:, kinds].sum(1))
    same = of_names[:, SAME_MEANING].sum(1)
    yield Feature(
        "same_meaning_rival",
        "The highest probability that a rival candidate's names mean the same.",
        np.maximum(*(best_rival(end, same) for end in ends)),
    )
