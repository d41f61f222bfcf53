import csv

import pytest

from ontoweld.evolution.diff import Diff
from ontoweld.evolution.history import StepReader, steps_of
from ontoweld.evolution.release import Release
from ontoweld.evolution.report import SIDES
from ontoweld.options import Options
from ontoweld.settings import Settings
from tests.evolution.samples import S, aligned, onto, pair, release_of

HISTORIES = ("attack-nist80053", "capec-attack", "capec-cwe", "mondo-doid", "mondo-ncit", "zfa-cl")
# Its definition lost a final line break, which the table takes for a change and we do not.
LAYOUT_ONLY = {"zfa-cl/2019-08-12": ("target", "http://purl.obolibrary.org/obo/CL_0011107")}


def labels(release, curated):
    return {
        (SIDES[node >= release.offset], release.iris[node]): needed
        for node, needed in zip(release.near.tolist(), release.needs_change(curated), strict=True)
    }


def test_near_reaches_parents_and_children_of_either_version_and_no_further():
    old = onto(S, "m", left={"parents": "m"}, deep={"parents": "left"})
    new = onto(S, "m left", came={"parents": "m"}, deep={"parents": "left", "label": "deeper"})
    release = release_of(old, new, "m=x")
    assert sorted(release.labels[node] for node in release.near) == ["came", "left"]


def test_a_change_needs_an_edit_if_a_relative_gains_or_loses_a_correspondence():
    old = onto(S, "a b c", a1={"parents": "a"}, b1={"parents": "b"}, c1={"parents": "c"})
    release = release_of(old, onto(S, "a b c a1 b1 c1"), "a=x", "b=y", "c=z")
    assert labels(release, aligned("a=x", "a=y", "c=z")) == {
        ("source", S + "a1"): True,
        ("source", S + "b1"): True,
        ("source", S + "c1"): False,
    }


def test_a_rejection_brings_nothing_near():
    release = release_of(onto(S, "a"), onto(S, a={"label": "b"}), pair("a=x", rejected=True))
    assert release.near.tolist() == []


@pytest.mark.data
@pytest.mark.parametrize("history", HISTORIES)
def test_labelling_reproduces_the_published_labels(data, history):
    reader = StepReader(Options(), Settings())
    for step in steps_of(data / "history" / history):
        old, new = reader.read(step)
        release = Release(Diff(old.source, new.source), Diff(old.target, new.target), old.alignment)
        with (step.new.folder / "labels.tsv").open() as file:
            rows = csv.DictReader(file, delimiter="\t")
            expected = {(row["side"], row["entity"]): row["needs_change"] == "1" for row in rows}
        expected.pop(LAYOUT_ONLY.get(step.name), None)
        assert labels(release, new.alignment) == expected, step.name
