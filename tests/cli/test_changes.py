import gzip
import json

import pytest

from ontoweld import read_alignment

OLD = "changes source.ttl target.owl reference.sssom.tsv"
WORKSHOP = "https://example.org/workshop#"


def test_the_report_goes_to_stdout_and_a_table_to_stderr(run):
    result = run(f"{OLD} --new-source source-v2.ttl")
    report = json.loads(result.out)
    kinds = {kind for change in report["changes"] for kind in change["kinds"]}
    assert result.status == 0
    assert kinds >= {"added", "removed", "deprecated", "label", "synonyms", "definition", "parents"}
    assert "newSource (Turtle): 53 classes" in result.err
    assert "Proposal" in result.err
    assert result.err.endswith("newly broken: 4 of 51 correspondences\n")


def test_newly_broken_correspondences_can_fail_a_pipeline_after_the_result_is_written(run, here):
    assert run(f"{OLD} --new-source source-v2.ttl --fail-on-broken -o new.sssom.tsv").status == 3
    sources = {row.entity1 for row in read_alignment(here / "new.sssom.tsv")}
    assert WORKSHOP + "Crankset" in sources
    assert WORKSHOP + "Chainset" not in sources


def test_an_unchanged_release_passes(run):
    result = run(f"{OLD} --new-target target.owl --fail-on-broken")
    assert (result.status, json.loads(result.out)["changes"]) == (0, [])


def test_a_new_release_is_needed(run):
    result = run(OLD)
    assert result.status == 2
    assert "give --new-source, --new-target, or both" in result.err


def test_the_curated_alignment_is_never_overwritten(run):
    result = run(f"{OLD} --new-source source-v2.ttl -o reference.sssom.tsv")
    assert result.status == 1
    assert "is one of the inputs" in result.err


def test_in_place_only_the_edits_change_and_a_second_run_changes_nothing(run, here):
    file = here / "reference.sssom.tsv"
    before = file.read_text().splitlines()
    assert run(f"{OLD} --new-source source-v2.ttl --in-place -o report.json").status == 0
    report, after = json.loads((here / "report.json").read_text()), file.read_text()
    assert {each["basis"] for each in report["proposals"] if each["applied"]} == {"dictated"}
    changed = set(before) ^ set(after.splitlines())
    assert any("Crankset" in line for line in changed)
    assert len(changed) < len(before) / 4
    again = run(f"{OLD} --new-source source-v2.ttl --in-place")
    assert (again.status, again.out, file.read_text()) == (0, b"", after)


def test_guesses_are_applied_on_request(run):
    def applied(*flags):
        report = json.loads(run(f"{OLD} --new-source source-v2.ttl", *flags).out)
        return {each["applied"] for each in report["proposals"] if each["action"] == "add"}

    assert (applied(), applied("--apply-guesses")) == ({False}, {True})


def test_a_file_that_would_be_written_anew_is_not_edited_in_place(run, here):
    packed = gzip.compress((here / "reference.sssom.tsv").read_bytes())
    (here / "packed.gz").write_bytes(packed)
    result = run("changes source.ttl target.owl packed.gz --new-source source-v2.ttl --in-place")
    assert (result.status, (here / "packed.gz").read_bytes()) == (1, packed)
    assert "--in-place edits only" in result.err


@pytest.mark.parametrize(("ending", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_an_output_named_like_the_table_is_that_table(run, here, ending, delimiter):
    table = f"{WORKSHOP}Chainset{delimiter}https://example.org/catalogue/other\r\n"
    (here / "target.csv").write_text("id,label\nhttps://example.org/catalogue/other,other\n")
    (here / f"pairs.{ending}").write_bytes(table.encode())
    run(f"changes source.ttl target.csv pairs.{ending} --new-source source-v2.ttl -o new.{ending}")
    assert (here / f"new.{ending}").read_bytes().decode() == table.replace("Chainset", "Crankset")


def test_no_other_alignment_is_written_as_csv(run):
    result = run(f"{OLD} --new-source source-v2.ttl -o new.csv")
    assert (result.status, "only if the alignment is one" in result.err) == (1, True)
