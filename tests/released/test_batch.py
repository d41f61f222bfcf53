import csv
import shutil

from tests.released.files import RELEASE

RESUME = "batch inputs/pairs.csv -o batch --format sssom --threshold 0.6"


def report(folder):
    with (folder / "batch/report.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_a_batch_resumes_with_the_pair_that_failed(run, here):
    shutil.copy(here / "inputs/source.ttl", here / "inputs/late.ttl")
    run(RESUME)
    assert [row["status"] for row in report(here)] == ["kept", "kept", "done"]
    for new, old in zip(report(here)[:2], report(RELEASE)[:2], strict=True):
        assert (new["result"], new["correspondences"]) == (old["result"], old["correspondences"])
        result = f"batch/{old['result']}"
        assert (here / result).read_bytes() == (RELEASE / result).read_bytes()


def test_a_batch_is_made_again_with_other_options(run, here):
    run(RESUME.replace("0.6", "0.7"), status=1)
    assert [row["status"] for row in report(here)] == ["done", "done", "failed"]


def test_a_file_in_the_place_of_a_result_is_not_replaced(run, here):
    shutil.copy(here / "inputs/review.sssom.tsv", mine := here / "batch/reviewed.sssom.tsv")
    run(RESUME.replace("0.6", "0.7"), status=1)
    assert mine.read_bytes() == (here / "inputs/review.sssom.tsv").read_bytes()
    assert report(here) == report(RELEASE)
