import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOUND = "check source.ttl target.owl reference.sssom.tsv"
BROKEN = "check source-v2.ttl target.owl reference.sssom.tsv"
MANUAL = Path(__file__).parents[2] / "docs" / "changes.md"


def test_a_sound_alignment_passes(run):
    result = run(SOUND)
    assert (result.status, json.loads(result.out)["passed"]) == (0, True)
    assert result.err.endswith("passed; errors: 0, doubts: 0, rows: 51\n")


def test_errors_give_3_after_the_report_is_written_and_a_failure_to_run_gives_1(run, here):
    assert run(f"{BROKEN} -o report.md").status == 3
    assert (here / "report.md").read_text().startswith("## Alignment check failed")
    (here / "source.ttl").write_text("@prefix broken")
    assert run(SOUND).status == 1


def test_doubts_do_not_fail_and_cannot_move_the_cursor(run, here):
    path = here / "reference.sssom.tsv"
    path.write_text(path.read_text().replace("\tbell\t", "\t\x1b[2Jgong\t"))
    result = run(SOUND)
    assert result.status == 0
    assert "doubt: Stale labels (1)\n  line 10: ws:Bell exactMatch store:C1049\n" in result.err
    assert "\x1b" not in result.err


def test_the_manual_shows_what_is_printed(run):
    (shown,) = re.findall(r"```text\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    assert shown in run(BROKEN).err


def test_a_report_is_not_written_as_an_alignment(run):
    result = run(f"{SOUND} -o report.sssom.tsv")
    assert (result.status, result.err) == (
        1,
        "error: output: .tsv is not written; use .json or .md\n",
    )
    assert run(f"{SOUND} -f sssom").status == 2


@pytest.mark.parametrize("line", [SOUND, BROKEN, f"{BROKEN} -f markdown --many-to-many"])
def test_a_service_gives_the_same_answer_and_status(run, service, monkeypatch, line):
    monkeypatch.setenv("ONTOWELD_API_KEY", "sesame")
    assert run(f"{line} --url", service) == run(line)


@pytest.mark.parametrize(
    ("source", "status", "verdict"), [("source.ttl", 0, "passed"), ("source-v2.ttl", 3, "failed")]
)
def test_the_manuals_recipe_for_ci(here, source, status, verdict):
    (step,) = re.findall(r"run: \|\n((?: {10}.*\n)+)", MANUAL.read_text())
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "SOURCE": source,
        "TARGET": "target.owl",
        "ALIGNMENT": "reference.sssom.tsv",
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    done = subprocess.run(["bash", "-e", "-c", step], env=environment, capture_output=True)
    assert done.returncode == status, done.stderr
    assert (here / "summary.md").read_text().startswith(f"## Alignment check {verdict}")


def test_a_release_is_applied_with_a_report_and_check_then_finds_what_was_left_to_decide(run, here):
    line = "changes source.ttl target.owl reference.sssom.tsv --new-source source-v2.ttl"
    assert run(f"{line} --in-place -o report.md").status == 0
    assert "### Needs a decision (2)" in (here / "report.md").read_text()
    left = [each["row"]["text"].split()[0] for each in json.loads(run(BROKEN).out)["findings"]]
    assert left == ["ws:Tandem", "ws:TubelessTyre"]
