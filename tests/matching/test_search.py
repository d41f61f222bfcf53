import numpy as np
import pytest

from ontoweld.matching.candidates import search
from ontoweld.matching.candidates.search import approximate, exact
from ontoweld.ontology.arrays import join, unit


def vectors(count, seed):
    return unit(np.random.default_rng(seed).normal(size=(count, 128)))


@pytest.mark.parametrize("size", [5, 70, 499])
def test_exact_search_agrees_with_sorting_every_similarity(matcher, size):
    queries, base = vectors(50, 0), vectors(size, 1)
    expected = np.argsort(-queries @ base.T)[:, :4]
    assert exact(queries, base, 4, matcher.encoder.worker).tolist() == expected.tolist()


def test_a_larger_search_agrees_with_sorting_every_rounded_similarity(matcher):
    queries, base = vectors(50, 0), vectors(1000, 1)
    similarities = np.rint(queries * 256) @ np.rint(base * 256).T
    found = exact(queries, base, 4, matcher.encoder.worker)
    assert all(len(set(row)) == 4 for row in found.tolist())
    best = -np.sort(-similarities)[:, :4]
    assert np.take_along_axis(similarities, found, 1).tolist() == best.tolist()


def test_processors_with_and_without_byte_products_find_the_same(matcher, monkeypatch):
    queries, base = vectors(300, 0), np.tile(vectors(700, 1), (3, 1))  # with ties
    found = []
    for multiplies_bytes in (False, True):
        monkeypatch.setattr(search, "_MULTIPLIES_BYTES", multiplies_bytes)
        found.append(exact(queries, base, 4, matcher.encoder.worker).tolist())
    assert found[0] == found[1]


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
