import json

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
