"""Real near misses: labels of two entities of one vocabulary that the encoder finds alike."""

from collections.abc import Sequence
from random import Random

import numpy as np

from ontoweld.matching.candidates.finding import FAINTEST, PROPERTY_ALLOWANCE
from ontoweld.matching.candidates.search import nearest
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.models.encoder import Encoder
from ontoweld.matching.names.encoding import encode_with
from ontoweld.matching.names.normalise import key
from ontoweld.ontology.arrays import row_dots
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Link, Ontology, Scope
from ontoweld.training.holdout import Holdout, names_of
from ontoweld.training.name_pairs import NamePair

MOST = 150  # from one vocabulary: in all, a third as many as the labelled pairs
_NEAREST = 4  # one of as many as the matcher searches for
_LONGEST = 40  # characters, as in the labelled pairs


def among_names(
    pairs: Sequence[NamePair], encoder: Encoder, holdout: Holdout, random: Random
) -> list[NamePair]:
    """Look-alikes among the first names of a domain's labelled pairs, which are all different."""
    builder = Builder()
    for number, pair in enumerate(pairs):
        builder.entity(pair.parent, pair.parent).entity(
            f"pair:{number}", pair.name1, parents=[pair.parent]
        )
    return look_alikes(builder.build(), encoder, holdout, random)


def look_alikes(
    ontology: Ontology, encoder: Encoder, holdout: Holdout, random: Random
) -> list[NamePair]:
    """Pairs that are known not to mean the same, but not in which way: their kind is `SIBLING`."""
    names, starts = ontology.names, ontology.name_starts[:-1].tolist()
    usable = np.flatnonzero(
        [
            names.scope[row] == Scope.LABEL
            and names.language[row] in ("", "en")
            and len(names.text[row]) <= _LONGEST
            for row in starts
        ]
        & ~ontology.deprecated
    )
    if len(usable) < 2:
        return []
    vectors = encode_with(ontology, encoder).label_vectors
    first = np.array(random.sample(usable.tolist(), min(len(usable), 4 * MOST)))
    near = nearest(vectors[first], vectors[usable], _NEAREST + 1, encoder.worker)
    second = usable[[random.choice(row[1:]) for row in near.tolist()]]
    alike = row_dots(vectors, first, vectors, second) >= FAINTEST - PROPERTY_ALLOWANCE
    found = {}
    for one, other in zip(first[alike].tolist(), second[alike].tolist(), strict=True):
        own, others = names_of(ontology, one), names_of(ontology, other)
        distinct = set(map(key, own)).isdisjoint(map(key, others))
        distinct &= other not in ontology.linked(Link.EQUIVALENT, one)
        if distinct and not holdout.holds(own, others):
            above = [ontology.labels[e] for e in ontology.linked(Link.PARENT, one)] or ["thing"]
            labels = ontology.labels[one], ontology.labels[other]
            defined = ontology.definitions[one], ontology.definitions[other]
            found[frozenset(labels)] = NamePair(
                Difference.SIBLING, *labels, above[0], definitions=defined, exact=False
            )
    return list(found.values())[:MOST]
