import numpy as np
import pytest

from ontoweld.evolution.metrics import Metrics, measure


def test_equal_probabilities_are_one_step():
    found = measure(np.array([0.9, 0.5, 0.5, 0.1]), np.array([True, True, False, False]), 0.5)
    assert found == Metrics(4, 2, 0.8, 0.75, 2 / 3, 1.0, 0.875, pytest.approx(5 / 6))


def test_ranking_metrics_are_undefined_without_positives():
    found = measure(np.array([0.2]), np.array([False]), 0.5)
    assert (found.accuracy, found.roc_auc, found.average_precision) == (1.0, None, None)


def test_no_changes_can_be_measured():
    assert measure(np.zeros(0), np.zeros(0, bool), 0.5).changes == 0
