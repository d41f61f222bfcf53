import json
import re
import shutil

import pytest


def fill(folder, here, source="source.ttl", alignment="reference.rdf"):
    folder.mkdir(parents=True)
    shutil.copy(here / source, folder / "source.rdf")
    shutil.copy(here / "target.owl", folder / "target.rdf")
    shutil.copy(here / "reference.sssom.tsv", folder / alignment)


@pytest.fixture
def track(here):
    fill(here / "cycles" / "whole", here)
    return here / "cycles"


def test_the_table_has_each_case_each_kind_and_both_averages(run, track):
    result = run("evaluate cycles")
    rows = [line.split() for line in result.out.decode().splitlines() if line.strip(" ─")]
    assert (result.status, result.err) == (0, "")
    assert rows[0] == ["Case", "Precision", "Recall", "F1", "Recall+", "Seconds"]
    names = [row[0] for row in rows[1:]]
    assert names == ["cycles/whole", "micro", "classes", "properties", "macro"]
    assert float(rows[1][3]) > 0.8


def test_a_reversed_reference_is_turned_round_with_a_warning(run, track):
    before = json.loads(run("evaluate cycles --json").out)["micro"]["f1"]
    reference = track / "whole" / "reference.rdf"
    swapped = {"subject_id": "object_id", "object_id": "subject_id"}
    reference.write_text(
        re.sub("(?:sub|ob)ject_id", lambda m: swapped[m[0]], reference.read_text())
    )
    result = run("evaluate cycles --json")
    assert json.loads(result.out)["micro"]["f1"] == before
    assert re.match("warning: cycles/whole: reference: .* were turned round", result.err)


def test_a_service_scores_the_same(run, track, service):
    local, remote = (
        json.loads(run("evaluate cycles --json --no-matching-classes", *more).out)["micro"]
        for more in ([], ["--url", f"{service}?api_key=sesame"])
    )
    assert local["kinds"]["classes"]["correct"] == 0
    assert remote | {"seconds": 0} == local | {"seconds": 0}


def test_a_failed_case_is_reported_and_not_averaged(run, here, track):
    fill(track / "broken", here)
    (track / "broken" / "target.rdf").write_bytes(b"")
    result = run("evaluate cycles --json")
    answer = json.loads(result.out)
    assert result.status == 1
    assert [each["case"] for each in answer["failures"]] == ["cycles/broken"]
    assert answer["macro"]["f1"] == answer["cases"][0]["f1"]
    assert "1 of 2 cases failed" in result.err


def test_a_history_is_recognised(run, here):
    fill(here / "history" / "2025-01-01", here, alignment="alignment.tsv")
    fill(here / "history" / "2026-01-01", here, "source-v2.ttl", "alignment.tsv")
    newest = here / "history" / "2026-01-01" / "alignment.tsv"
    newest.write_text(newest.read_text().replace("ws:Chainset", "ws:Crankset"))
    result = run("evaluate history")
    assert result.status == 0
    assert b"Average precision" in result.out


def test_a_folder_without_cases_says_what_is_expected(run, here):
    (here / "empty").mkdir()
    assert "empty holds no test case" in run("evaluate empty").err
