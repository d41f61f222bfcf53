"""How alike two entities' definitions are, and two individuals' literal values."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.features.feature import Feature, of_each_end
from ontoweld.matching.names.encoding import Descriptions, Encoded
from ontoweld.ontology.arrays import Floats, Ints, number, row_dots, unit

_USUAL_DEFINITIONS = 2000  # stands for their number, which unrelated terms would move


def definition_features(
    first: Encoded, second: Encoded, pairs: Candidates, whole_inputs: bool
) -> Iterator[Feature]:
    sides, ends = (first, second), (pairs.source, pairs.target)
    has = np.zeros((2, len(pairs)), bool)
    if all(any(side.ontology.definitions) or side.ontology.values for side in sides):
        for own, side in enumerate(sides):
            has[own] = np.diff(side.descriptions.bags.indptr)[ends[own]] > 0
    overlap, cosine, context, *fits = np.zeros((5, len(pairs)), np.float32)
    if len(rows := np.flatnonzero(has[0] & has[1])):
        source, target = pairs.source[rows], pairs.target[rows]
        overlap[rows] = _overlap(
            first.descriptions, second.descriptions, source, target, whole_inputs
        )
        cosine[rows] = row_dots(first.definition_vectors, source, second.definition_vectors, target)
        vectors = (
            _apart(side.definition_vectors[end] + side.superclass_vectors[end], side, end)
            for side, end in ((first, source), (second, target))
        )
        context[rows] = np.einsum("ij,ij->i", *vectors)
    for own, other in ((0, 1), (1, 0)):
        if len(rows := np.flatnonzero(has[own])):
            defined, partner = ends[own][rows], ends[other][rows]
            vectors1, vectors2 = sides[own].definition_vectors, sides[other].label_vectors
            fits[own][rows] = row_dots(vectors1, defined, vectors2, partner) - row_dots(
                vectors1, defined, sides[own].label_vectors, defined
            )
    yield Feature("described", "Both have a definition or literal values.", has[0] & has[1])
    yield Feature("description", "The share of words in both, rare ones counting more.", overlap)
    yield Feature("description_cosine", "The cosine of the definitions' words.", cosine)
    yield Feature(
        "context_cosine",
        "The cosine of definitions and superclasses together, apart from what the labels say.",
        context,
    )
    yield from of_each_end(
        "description_fits", "How much better its definition fits the other's label than its own.",
        *fits,
    )  # fmt: skip


def _apart(vectors: Floats, side: Encoded, entities: Ints) -> Floats:
    """Unit vectors without the direction of each entity's label, which namesakes have in common."""
    labels = side.label_vectors[entities]
    return unit(vectors - labels * np.einsum("ij,ij->i", vectors, labels)[:, None])


def _overlap(
    words1: Descriptions, words2: Descriptions, source: Ints, target: Ints, whole_inputs: bool
) -> Floats:
    vocabulary, places = number([*words1.vocabulary, *words2.vocabulary])
    bags1, bags2 = (
        csr_array((bags.data, own[bags.indices], bags.indptr), (bags.shape[0], len(vocabulary)))
        for bags, own in zip(
            (words1.bags, words2.bags), np.split(places, [len(words1.vocabulary)]), strict=True
        )
    )
    counts = np.bincount(np.concatenate([bags1.indices, bags2.indices]), minlength=len(vocabulary))
    weight = np.log1p(_USUAL_DEFINITIONS / counts.clip(1)) ** 2
    if whole_inputs:
        described = sum(np.count_nonzero(np.diff(bags.indptr)) for bags in (bags1, bags2))
        weight = np.log((described + 1) / counts.clip(1)) ** 2
    bags1, bags2 = bags1[source], bags2[target].sorted_indices()
    common = bags1.multiply(bags2) @ weight
    return np.asarray(common / np.sqrt((bags1 @ weight) * (bags2 @ weight) + 1e-6))
