"""Floors under annotating, on the lists of `terms/test`."""

import numpy as np
import pytest
from benchmarks.term_lists import index_of, measure

from ontoweld.annotation.annotator import Annotator
from ontoweld.training.corpus import Corpus

pytestmark = pytest.mark.data

# 0.01 under the measured figures. Raise a floor when its figure rises.
ACCURACY_FLOORS = {
    "clinical": 0.815,
    "diseases": 0.743,
    "occupations-de-de": 0.527,
    "occupations-de-en": 0.339,
    "occupations-en-en": 0.573,
}
MEAN_FLOORS = {"sure": 0.212, "sure_right": 0.925}


@pytest.fixture(scope="module")
def results(data, matcher):
    annotator = Annotator.load(matcher.encoder.worker)
    return {
        task.name: measure(task, index_of(task, matcher), matcher, annotator, background=True)
        for task in Corpus(data).term_lists("test")
    }


@pytest.mark.parametrize("name", ACCURACY_FLOORS)
def test_accuracy_stays_above_its_floor(results, name):
    assert results[name].accuracy >= ACCURACY_FLOORS[name]


@pytest.mark.parametrize("figure", MEAN_FLOORS)
def test_sure_answers_stay_many_and_right(results, figure):
    assert np.mean([getattr(one, figure) for one in results.values()]) >= MEAN_FLOORS[figure]
