import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from ontoweld.matching.decide.selection import assign


@pytest.mark.parametrize("seed", range(10))
def test_the_assignment_is_one_to_one_and_as_good_as_the_dense_optimum(seed):
    random = np.random.default_rng(seed)
    dense = random.random((12, 9)).round(2) * (random.random((12, 9)) < 0.4)
    source, target = np.nonzero(dense)
    rows = assign(source, target, dense[source, target], 0.3)
    gain = (dense - 0.3).clip(0)
    assert len(set(source[rows])) == len(set(target[rows])) == len(rows)
    assert gain[source[rows], target[rows]].sum() == pytest.approx(
        gain[linear_sum_assignment(-gain)].sum()
    )


def test_ties_fall_the_same_way_in_either_direction():
    source, target = np.divmod(np.arange(12), 3)
    tied = np.full(12, 0.9)
    assert assign(source, target, tied, 0.5).tolist() == assign(target, source, tied, 0.5).tolist()


def test_many_groups_of_rivals_are_each_settled():
    count = 5000
    rows = assign(
        np.repeat(np.arange(count), 2), np.arange(2 * count), np.tile([0.6, 0.9], count), 0.4
    )
    assert rows.tolist() == list(range(1, 2 * count, 2))
