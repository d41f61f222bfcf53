"""The array helpers that take another way for long inputs than for short ones."""

import numpy as np
import pytest

from ontoweld.ontology.arrays import find, incidence, join, ranks, stable_order, summed, union

SIZES = [0, 7, 3000]


def keys(size, seed):
    """With many repeats, and over the whole range of 64 bits."""
    chance = np.random.default_rng(seed)
    return np.random.default_rng(0).integers(-(1 << 63), 1 << 63, size + 1)[
        chance.integers(size + 1, size=size)
    ]


@pytest.mark.parametrize("size", SIZES)
def test_equal_keys_keep_their_order(size):
    values = keys(size, 1)
    assert stable_order(values).tolist() == sorted(range(size), key=values.item)


@pytest.mark.parametrize("size", SIZES)
def test_a_join_pairs_all_equal_keys_and_no_others(size):
    first, second = keys(size, 1), keys(size, 2)
    found = sorted(zip(*join(first, second, most=12), strict=True))
    assert found == list(zip(*np.nonzero(first[:, None] == second), strict=True))


@pytest.mark.parametrize("size", SIZES)
def test_a_value_is_found_at_its_place_or_not_at_all(size):
    ordered, wanted = np.unique(keys(size, 1)), keys(size, 2)
    places = {value: place for place, value in enumerate(ordered.tolist())}
    assert find(ordered, wanted).tolist() == [places.get(value, -1) for value in wanted.tolist()]


@pytest.mark.parametrize("size", SIZES)
def test_a_rank_counts_the_larger_values_of_the_group(size):
    groups, values = keys(size, 1) % 50, keys(size, 2) % 9 / 8
    larger = (groups[:, None] == groups) & (values[:, None] < values)
    assert ranks(groups, values).tolist() == larger.sum(1).tolist()


def test_a_union_has_each_link_once_and_turns_the_backward_ones():
    links = incidence(np.array([0, 0]), np.array([1, 2]), (3, 3))
    assert union([links, links], [links]).toarray().tolist() == [[0, 1, 1], [1, 0, 0], [1, 0, 0]]


def test_only_the_rows_asked_for_are_summed():
    links = incidence(np.array([0, 0, 2]), np.array([1, 2, 0]), (3, 3))
    vectors = np.array([[1], [10], [100]], np.float32)
    assert summed(links, np.array([1, 0, 0]), vectors).tolist() == [[0], [110], [110]]
