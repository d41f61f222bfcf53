import numpy as np
import pytest

from ontoweld.matching.candidates.search import approximate, exact
from ontoweld.ontology.arrays import join, unit


def vectors(count, seed):
    return unit(np.random.default_rng(seed).normal(size=(count, 128)))


@pytest.mark.parametrize("size", [5, 70, 1000])
def test_exact_search_agrees_with_sorting_every_similarity(matcher, size):
    queries, base = vectors(50, 0), vectors(size, 1)
    expected = np.argsort(-queries @ base.T)[:, :4]
    assert exact(queries, base, 4, matcher.encoder.worker).tolist() == expected.tolist()


def test_a_base_smaller_than_k_is_padded_with_minus_one(matcher):
    found = exact(vectors(1, 0), vectors(2, 1), 4, matcher.encoder.worker)
    assert sorted(found[0].tolist()) == [-1, -1, 0, 1]


def test_the_approximate_index_finds_near_duplicates_and_repeats_itself():
    base = vectors(3000, 0)
    queries = unit(base + 0.2 * vectors(3000, 1))
    found = approximate(queries, base, 4)
    assert (found[:, 0] == np.arange(3000)).mean() > 0.99
    assert (found == approximate(queries, base, 4)).all()


def test_a_crowd_of_equal_keys_is_paired_one_to_one():
    first, second = join(np.array([7] * 10_000 + [1, 1]), np.array([1, 1] + [7] * 10_000), 12)
    assert len(first) == len(second) == 10_000 + 4
