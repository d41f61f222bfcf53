import json

import pytest

import ontoweld
from tests.released.files import RELEASE

MATCH = "match inputs/source.ttl inputs/target.owl --format json"
OBVIOUS = {("bell", "Bell"), ("brake lever", "Brake Lever"), ("chain", "Chain"), ("fork", "Fork")}


@pytest.mark.parametrize("models", ["weights", "classifier-alone"])
def test_a_users_matcher_finds_the_obvious_pairs(run, examples, models):
    """`classifier-alone` is from `--stage classifier`, on the encoder that 0.1.0 bundled."""
    rows = json.loads(run(MATCH, models))["correspondences"]
    assert {(row["label1"], row["label2"]) for row in rows} >= OBVIOUS
    bundled = ontoweld.match(examples / "source.ttl", examples / "target.owl")
    assert [row["confidence"] for row in rows] != [row.confidence for row in bundled]


@pytest.mark.parametrize("models", ["weights", "classifier-alone"])
def test_a_users_matcher_annotates_with_the_bundled_ranker(run, models):
    line = "annotate inputs/source.ttl inputs/target.owl --format json"
    rows = json.loads(run(line, models))["correspondences"]
    assert {(row["label1"], row["label2"]) for row in rows} >= OBVIOUS


def test_a_users_matcher_gives_the_pairs_that_it_gave(run):
    line = "match inputs/source-v2.ttl inputs/target.owl --threshold 0.6"
    (stored,) = RELEASE.glob("batch/source-v2--*")
    new, old = (
        {(row.entity1, row.entity2): row.confidence for row in ontoweld.read_alignment(file)}
        for file in (run(line), stored)
    )
    # Confidences have three decimals, and the last may vary with the kind of CPU.
    assert new == pytest.approx(old, abs=0.0015)


def test_a_users_change_predictor_knows_the_rule_of_its_history(run):
    """There the curators move the mapping of each replaced entity, and leave the reworded ones."""
    old, new = "inputs/history/2022-01-01", "inputs/history/2023-01-01"
    line = f"changes {old}/source.ttl {old}/target.ttl {old}/alignment.ttl"
    report = json.loads(run(f"{line} --new-source {new}/source.ttl"))
    assert report["threshold"] == 0.5
    verdicts = [("replaced" in each["kinds"], each["needs_change"]) for each in report["changes"]]
    assert verdicts == [(True, True)] * 6 + [(False, False)] * 18
