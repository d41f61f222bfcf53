import numpy as np
import pytest
from scipy.special import expit

from ontoweld.training.changes.calibration import calibrate, choose_threshold


def test_calibration_recovers_the_true_probabilities():
    random = np.random.default_rng(0)
    logits = random.normal(0, 3, 20_000)
    labels = random.random(len(logits)) < expit(0.5 * logits - 1)
    assert calibrate([logits], [labels], [1, 0]) == pytest.approx([0.5, -1], abs=0.05)


def test_the_threshold_lies_midway_between_separable_classes():
    probabilities, labels = np.array([0.1, 0.205, 0.395]), np.array([False, False, True])
    assert choose_threshold([probabilities], [labels], np.ones(1)) == 0.3


def test_a_slightly_higher_peak_at_flagging_everything_does_not_decide():
    probabilities = np.repeat([0.025, 0.605], [60, 40])
    labels = np.repeat([True, False, True, False], [23, 37, 27, 13])
    assert choose_threshold([probabilities], [labels], np.ones(1)) == 0.31
