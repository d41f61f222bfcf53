"""Which pairs of names contradict each other, without their ontologies being encoded."""

from collections.abc import Sequence

import numpy as np

from ontoweld.matching.differences.kinds import CONTRADICTIONS, SAME_MEANING, Difference
from ontoweld.matching.models.matcher import Matcher
from ontoweld.matching.names.encoding import encode_with
from ontoweld.matching.names.vocabulary import Vocabulary
from ontoweld.ontology.builder import Builder

# The network shares opposites such as "acute" and "chronic" about evenly between a contradiction
# and "other words", but is sure that the meaning changes.
_LEAST_CONTRADICTION, _MOST_SAME_MEANING = 0.35, 0.02


def contradictions(
    names: Sequence[tuple[str, str]], matcher: Matcher, background: bool
) -> dict[int, Difference]:
    """By their place in `names`, the pairs that do, and how. `background` allows the lexicon."""
    if matcher.differences is None:
        return {}
    sides = []
    for texts in zip(*names, strict=True):
        builder = Builder()
        for place, text in enumerate(texts):
            builder.entity(f"name:{place:010}", text)  # Entities are numbered by their IRIs.
        sides.append(encode_with(builder.build(), matcher.encoder))
    first, second = (side.entries.starts[:-1] for side in sides)
    lexicons = matcher.background.lexicons(background)
    found = matcher.differences(Vocabulary(sides[0], sides[1]), first, second, lexicons)
    same, found = found[:, SAME_MEANING].sum(1), found[:, CONTRADICTIONS]
    places = np.flatnonzero((found.sum(1) > _LEAST_CONTRADICTION) & (same < _MOST_SAME_MEANING))
    return {place: CONTRADICTIONS[found[place].argmax()] for place in places.tolist()}
