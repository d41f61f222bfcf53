import random
from itertools import combinations

import numpy as np
import pytest

from ontoweld.matching.decide.hitting_set import lightest_hitting_set


def tangle(seed, members, conflicts):
    rng = random.Random(seed)
    found = {tuple(rng.sample(range(members), rng.choice([2, 2, 3]))) for _ in range(conflicts)}
    return sorted(found), [rng.randint(1, 100) for _ in range(members)]


def test_one_member_goes_if_it_is_lighter_than_the_many_against_it():
    star = [(0, 1), (0, 2), (0, 3)]
    assert lightest_hitting_set(star, [6, 1, 1, 5]) == {0}
    assert lightest_hitting_set(star, [8, 1, 1, 5]) == {1, 2, 3}


def test_a_member_that_is_a_conflict_alone_goes_whatever_it_weighs():
    assert lightest_hitting_set([(0, 1), (0,)], [9, 1]) == {0}


def test_among_members_that_all_conflict_the_heaviest_stays():
    assert lightest_hitting_set(list(combinations(range(4), 2)), [5, 7, 6, 5]) == {0, 2, 3}


@pytest.mark.parametrize("seed", range(20))
def test_a_small_group_gets_the_lightest_of_all_sets(seed):
    conflicts, weights = tangle(seed, 15, 40)
    sets = np.arange(1 << 15)[:, None] >> np.arange(15) & 1
    hits = np.all([sets[:, conflict].any(axis=1) for conflict in conflicts], axis=0)
    found = lightest_hitting_set(conflicts, weights)
    assert not any(map(found.isdisjoint, conflicts))
    assert sum(weights[member] for member in found) == (sets[hits] @ weights).min()


def test_a_group_too_large_to_search_is_hit_and_leaves_a_small_one_exact():
    conflicts, weights = tangle(0, 2000, 8000)
    small = list(combinations(range(2000, 2004), 2))
    found = lightest_hitting_set(conflicts + small, [*weights, 5, 7, 6, 5])
    assert not any(map(found.isdisjoint, conflicts))
    assert found - set(range(2000)) == {2000, 2002, 2003}
