import json

import pytest

import ontoweld
from tests.released.files import RELEASE, result_of, without_additions
from tests.released.write import FORMATS

WORKSHOP, STORE = "https://example.org/workshop#", "https://example.com/store/"


def as_json(file):
    return json.loads(ontoweld.write_alignment(ontoweld.read_alignment(file), "json"))


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("detailed", {"candidates", "source", "target", "threshold"}),
        ("reviewed", {"asides", "metadata"}),
        ("adapted", {"edits", "metadata"}),
    ],
)
def test_a_json_alignment_is_written_again_without_loss(name, fields):
    path = RELEASE / f"alignments/{name}.json"
    old = json.loads(path.read_bytes())
    assert fields <= old.keys()
    old.pop("entities", None)  # They describe the ontologies, and 0.1.0 did not read them either.
    assert without_additions(as_json(path), old) == old


@pytest.mark.parametrize("format", FORMATS)
def test_a_result_in_any_format_is_read_and_written_again_without_loss(format):
    old = json.loads(result_of("json").read_bytes())
    del old["prefixes"]  # Each format declares those that it needs.
    again = ontoweld.write_alignment(ontoweld.read_alignment(result_of(format)), format)
    assert without_additions(as_json(again), old) == old


def test_the_decisions_in_a_json_alignment_hold_in_a_new_match(run):
    line = "match inputs/source.ttl inputs/target.owl --input-alignment alignments/reviewed.json"
    found = json.loads(run(f"{line} --format json"))
    rows = {(row["entity1"], row["entity2"]): row for row in found["correspondences"]}
    assert rows[WORKSHOP + "Bell", STORE + "C1049"]["rejected"]
    assert rows[WORKSHOP + "SteelFrame", STORE + "C1010"]["relation"] == "<"
    assert rows[WORKSHOP + "Chain", STORE + "C1038"]["metadata"]["comment"] == "geprüft & <sicher>"
    assert [row["entity1"] for row in found["asides"]] == [WORKSHOP + "Dynamo"]
