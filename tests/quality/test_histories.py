"""A floor under change prediction on the last step of each history."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.data

# Just under the measured average precision. Raise a floor when its figure rises.
AVERAGE_PRECISION_FLOORS = {
    "attack-nist80053": 0.88,
    "capec-attack": 0.61,
    "capec-cwe": 0.42,
    "mondo-doid": 0.855,
    "mondo-ncit": 0.44,
    "zfa-cl": 0.97,
}


@pytest.fixture(scope="module")
def results(data):
    folders = [data / "history" / name for name in AVERAGE_PRECISION_FLOORS]
    command = [sys.executable, "-m", "ontoweld", "evaluate", "--json", *folders]
    answer = json.loads(subprocess.check_output(command))
    return dict(zip(AVERAGE_PRECISION_FLOORS, answer["histories"], strict=True))


@pytest.mark.parametrize("history", AVERAGE_PRECISION_FLOORS)
def test_average_precision_stays_above_its_floor(results, history):
    assert not results[history]["trained_on"]
    assert results[history]["metrics"]["average_precision"] >= AVERAGE_PRECISION_FLOORS[history]
