"""Features of a pair whose names were translated: how freely their glosses were chosen."""

from collections.abc import Iterator

import numpy as np

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Encoded, Glossed
from ontoweld.ontology.arrays import best_rival, row_dots

TRANSLATED = "translated"


def gloss_features(first: Encoded, second: Encoded, pairs: Candidates) -> Iterator[Feature]:
    """None unless a side has glosses."""
    if not (first.glossed or second.glossed):
        return
    one, two = (side.glossed or Glossed.none(side) for side in (first, second))
    rows1, rows2 = pairs.entry1, pairs.entry2
    yield Feature(TRANSLATED, "One of the names is a gloss.", one.made[rows1] | two.made[rows2])
    yield Feature("both_translated", "Both are.", one.made[rows1] & two.made[rows2])
    yield Feature(
        "gloss_likelihood",
        "The log-odds of the glosses' least likely senses, against those words' likeliest.",
        np.log(one.likelihood[rows1] * two.likelihood[rows2]),
    )
    yield Feature(
        "gloss_probability",
        "How probable their senses are on average.",
        one.probability[rows1] * two.probability[rows2],
    )
    yield Feature(
        "gloss_unknown",
        "The share of the words that the glossary lacks.",
        np.maximum(one.unknown[rows1], two.unknown[rows2]),
    )
    cosine = row_dots(one.vectors, rows1, two.vectors, rows2)
    yield Feature("senses_cosine", "The names' cosine, with all senses of their words.", cosine)
    leads = (cosine - best_rival(side, cosine) for side in (pairs.source, pairs.target))
    yield from of_each_end("senses_margin", "Its lead over the end's best rival.", *leads)
