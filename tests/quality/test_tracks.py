"""The matcher's answers on the test tracks: the recorded pairs, and a floor under each F1."""

import json

import pytest

import ontoweld
from tests.quality.tracks import RECORD, TRACKS, matched, summary

pytestmark = pytest.mark.data

# Just under the measured F1. Raise a floor when its figure rises.
F1_FLOORS = {
    "anatomy": 0.945,
    "biodiv": 0.680,
    "conference": 0.685,
    "multifarm": 0.55,
    "phenotype/doid-ordo": 0.792,
    "phenotype/hp-mp": 0.711,
}
# Another kind of CPU moves a track's mean confidence by up to half of this.
CONFIDENCE_TOLERANCE = 5e-5


def pairs(rows, relation):
    return {(r.entity1, r.entity2) for r in rows if r.relation == relation and not r.rejected}


def micro_f1(cases):
    """By MELT's rules, and apart from the product's own scoring, so a fault there hides nothing."""
    correct = total = 0
    for case, rows in cases.items():
        reference = ontoweld.read_alignment(case / "reference.rdf")
        unsure = pairs(reference, "?")
        found, expected = pairs(rows, "=") - unsure, pairs(reference, "=") - unsure
        correct += len(found & expected)
        total += len(found) + len(expected)
    return 2 * correct / total


@pytest.mark.parametrize("track", TRACKS)
def test_a_track_gives_the_recorded_pairs(data, track):
    recorded = json.loads(RECORD.read_text())[track]
    assert summary(data, track) == pytest.approx(recorded, abs=CONFIDENCE_TOLERANCE)


@pytest.mark.parametrize("track", TRACKS)
def test_f1_stays_above_its_floor(data, track):
    assert micro_f1(matched(data, track)) >= F1_FLOORS[track]
