"""Floors under `relations=all`, on the case of `broader/test`."""

import pytest
from benchmarks.relations import measure

from ontoweld.matching.models.relations import Relations
from ontoweld.training.corpus import Corpus

pytestmark = pytest.mark.data

# Just under the measured figures. Raise a floor when its figure rises.
FLOORS = {"nearest": 0.70, "true": 0.80, "no_false_match": 0.96}
CALIBRATION = 0.05  # the most that the mean confidence may be off the share of true rows


@pytest.fixture(scope="module")
def figures(data, matcher):
    (task,) = Corpus(data).broader_cases("test")
    return measure(task, matcher, Relations.load(matcher.encoder.worker))


@pytest.mark.parametrize("name", FLOORS)
def test_a_figure_stays_above_its_floor(figures, name):
    assert getattr(figures, name) >= FLOORS[name]


def test_broader_rows_are_true_about_as_often_as_they_claim(figures):
    assert figures.confidence == pytest.approx(figures.true, abs=CALIBRATION)
