"""Whether the words that a label has beyond a shared phrase set it apart on its own side."""

from collections.abc import Iterator

import numpy as np

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.candidates.phrases import Phrases, longest_shared
from ontoweld.matching.features.feature import Feature

_MANY = 3.0  # as a logarithm; beyond twenty, a count says more of the file's size than of a word


def phrase_features(first: Phrases, second: Phrases, pairs: Candidates) -> Iterator[Feature]:
    """For pairs that share no name: where one label adds to the other, and where both add."""
    unshared = np.flatnonzero(pairs.identical == 0)
    places, rows1, rows2 = longest_shared(
        first, second, pairs.source[unshared], pairs.target[unshared]
    )
    added, rivals, below, under, bare, at_end = (
        np.array([getattr(first, name)[rows1], getattr(second, name)[rows2]])
        for name in ("added", "rivals", "below", "under", "bare", "at_end")
    )
    adds = added > 0

    def least(counts: np.ndarray) -> np.ndarray:
        return np.asarray(np.log1p(counts).min(0, initial=_MANY, where=adds))

    measures = {
        "alone": (
            "one over the number of labels on its side with the phrase, descendants aside",
            1 / (1 + (rivals * adds).max(0, initial=0)),
        ),
        "general": ("how many of its descendants have the phrase", least(below)),
        "subordinate": (
            "an ancestor has the phrase, or its side has that alone as a label",
            ((under | bare) & adds).any(0),
        ),
        "topical": ("how many labels on its side have the added words", least(added - 1 * adds)),
        "crowd": ("how many labels have the phrase", np.log1p(rivals.sum(0)).clip(0, _MANY)),
    }
    for prefix, case, rows in (
        ("modified", "one label adds words before the other", (adds.sum(0) == 1) & at_end.all(0)),
        ("extended", "one label adds words after the other", (adds.sum(0) == 1) & ~at_end.all(0)),
        ("varied", "both add words to a phrase at their start or end", adds.all(0)),
    ):
        for name, (meaning, values) in measures.items():
            column = np.zeros(len(pairs), np.float32)
            column[unshared[places[rows]]] = values[rows]
            yield Feature(f"{prefix}_{name}", f"Where {case}: {meaning}.", column)
