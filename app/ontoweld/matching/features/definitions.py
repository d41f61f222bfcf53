"""How alike two entities' definitions are, and two individuals' literal values."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.candidates.finding import Candidates
from ontoweld.matching.features.feature import Feature
from ontoweld.matching.names.encoding import Descriptions, Encoded
from ontoweld.ontology.arrays import Floats, Ints, number


def definition_features(first: Encoded, second: Encoded, pairs: Candidates) -> Iterator[Feature]:
    described, overlap = np.zeros((2, len(pairs)), np.float32)
    if all(any(side.ontology.definitions) or side.ontology.values for side in (first, second)):
        rows, shared = _overlap(first.descriptions, second.descriptions, pairs)
        described[rows], overlap[rows] = 1, shared
    yield Feature("described", "Both have a definition or literal values.", described)
    yield Feature("description", "The share of words in both, rare ones counting more.", overlap)


def _overlap(words1: Descriptions, words2: Descriptions, pairs: Candidates) -> tuple[Ints, Floats]:
    """The candidates of which both ends are described, and the weighted overlap of each."""
    vocabulary, places = number([*words1.vocabulary, *words2.vocabulary])
    bags1, bags2 = (
        csr_array((bags.data, own[bags.indices], bags.indptr), (bags.shape[0], len(vocabulary)))
        for bags, own in zip(
            (words1.bags, words2.bags), np.split(places, [len(words1.vocabulary)]), strict=True
        )
    )
    bags2 = bags2.sorted_indices()
    has1, has2 = np.diff(bags1.indptr) > 0, np.diff(bags2.indptr) > 0
    counts = np.bincount(np.concatenate([bags1.indices, bags2.indices]), minlength=len(vocabulary))
    weight = np.log((has1.sum() + has2.sum() + 1) / counts.clip(1)) ** 2
    rows = np.flatnonzero(has1[pairs.source] & has2[pairs.target])
    bags1, bags2 = bags1[pairs.source[rows]], bags2[pairs.target[rows]]
    common = bags1.multiply(bags2) @ weight
    return rows, np.sqrt(common / (bags1 @ weight + 1e-6) * (common / (bags2 @ weight + 1e-6)))
