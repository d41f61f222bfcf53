import numpy as np
import pytest

from ontoweld.training.changes.batches import draw

LABELS = np.arange(10) < 2


@pytest.mark.parametrize(
    ("balance", "positives", "negatives", "weight", "odds"),
    [
        ("none", 2, 8, 1, 1),
        ("weights", 2, 8, 4, 4),
        ("oversample", 8, 8, 1, 4),
        ("undersample", 2, 2, 1, 4),
    ],
)
def test_classes_are_balanced_as_asked(balance, positives, negatives, weight, odds):
    rows, found, shift = draw(LABELS, balance, 100, np.random.default_rng(0))
    assert (LABELS[rows].sum(), (~LABELS[rows]).sum()) == (positives, negatives)
    assert (found, np.exp(shift)) == pytest.approx((weight, odds))


def test_a_step_without_positives_is_drawn_as_it_is():
    rows, *_ = draw(np.zeros(5, bool), "undersample", 100, np.random.default_rng(0))
    assert sorted(rows) == [0, 1, 2, 3, 4]
