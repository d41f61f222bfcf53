import json

import ontoweld
from ontoweld import Alignment, Correspondence
from ontoweld.checking.report import CheckReport
from tests.checking.samples import OBO, SOURCE, TARGET, check

ROWS = "S:10 exact T:1", "S:2 exact T:2", "S:2 exact T:2"


def test_the_json_has_the_verdict_the_counts_and_every_finding():
    report = check(*ROWS)
    document = json.loads(report.to_json())
    assert (document["passed"], document["rows"]) == (False, 3)
    assert document["summary"] == {
        "errors": 1,
        "doubts": 1,
        "kinds": {"obsolete": 1, "duplicate": 1},
    }
    assert document["findings"][0] == {
        "kind": "obsolete",
        "severity": "error",
        "row": {
            "line": 2,
            "entity1": OBO + "S_10",
            "entity2": OBO + "T_1",
            "relation": "=",
            "rejected": False,
            "text": "S:10 exactMatch T:1",
        },
        "problem": "S:10 “gong” is obsolete in the source. Its successor is S:1 “bell”.",
        "advice": "Replace it with S:1.",
        "side": "source",
        "entity": OBO + "S_10",
        "successors": [
            {
                "of": OBO + "S_10",
                "entity": OBO + "S_1",
                "label": "bell",
                "how": "replaced_by",
                "status": "live",
            }
        ],
        "other_rows": [],
    }
    assert CheckReport.from_json(report.to_json()).to_json() == report.to_json()


def test_the_markdown_shows_errors_and_folds_doubts_away():
    lines = check(*ROWS).to_markdown().splitlines()
    assert lines[0] == "## Alignment check failed"
    assert lines[2].startswith("Errors: 1, doubts: 1, rows: 3.")
    assert "### Error: obsolete terms (1)" in lines
    assert "<details><summary>Doubt: duplicates (1)</summary>" in lines
    assert "| 4 | `S:2` exactMatch `T:2` | It repeats line 3. | Remove one. |" in lines


def test_thousands_of_findings_are_counted_but_not_all_listed():
    text = check(*(f"S:{n} exact T:{n}" for n in range(100, 3100))).to_markdown()
    assert "### Error: unknown terms (6,000)" in text
    assert "The JSON report has 5,975 more." in text
    assert len(text) < 10_000


def test_half_a_character_in_a_label_is_written_in_both_formats():
    report = ontoweld.check(
        SOURCE, TARGET, Alignment([Correspondence("S:1", "T:1", label1="\ud83d")])
    )
    assert "“\ud83d”" in json.loads(report.to_json())["findings"][0]["problem"]
    assert b"stale labels (1)" in report.to_markdown().encode()
