from contextlib import closing

import pytest
from rich.console import Console

from ontoweld.engine.core import Engine
from ontoweld.evaluation.edits import Applied, Edits, audit
from ontoweld.evaluation.history import evaluate_history
from ontoweld.evolution.release import pairs_of
from ontoweld.settings import Settings
from tests.evolution.samples import S, T, aligned, dead, onto, release_of
from tests.training.changes.histories import write_history


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """The curators follow six replacements, and add a pair that nothing foretells."""
    history = write_history(tmp_path_factory.mktemp("histories") / "[tools]", snapshots=2)
    with (history / "2021-01-01" / "alignment.ttl").open("a") as file:
        file.write(f"\n<{S}elsewhere> skos:exactMatch <{T}elsewhere> .")
    with closing(Engine(Settings())) as engine:
        return evaluate_history(history, engine)


def test_proposals_are_set_against_the_curators_edits(result):
    assert result.edits["added"] == Edits(proposed=6, curated=7, agreed=6)
    assert result.edits["removed"] == Edits(proposed=6, curated=6, agreed=6)
    assert result.to_dict()["edits"]["all"]["recall"] == 12 / 13


def test_applied_edits_are_checked_against_the_curators_and_the_release(result):
    assert result.applied == Applied(edits=12, by_curators=12, by_statements=12, by_either=12)
    assert result.edits["proposed additions"] == Edits(proposed=0, curated=1, agreed=0)


def test_an_edit_that_no_statement_bears_out_counts_against_the_share():
    old, new = onto(S, "a b c d"), onto(S, "e f", a=dead("e"), c=dead(), d=dead("e f"))
    release = release_of(old, new, "a=x", "b=y", "c=z", "d=x")
    adapted = pairs_of(aligned("e=x", "f=y"))
    curated = pairs_of(aligned("a=x", "b=y", "d=x"))
    found = audit(adapted, release, curated)
    assert found == Applied(edits=6, by_curators=1, by_statements=3, by_either=4)


def test_the_six_metrics_are_printed(result):
    console = Console(width=120)
    with console.capture() as capture:
        console.print(result)
    text = capture.get()
    assert "[tools]/2021-01-01: 24 changes near the alignment, of which 6 led to an edit" in text
    assert all(
        name in text for name in ("F1", "Accuracy", "Recall", "ROC AUC", "Average precision")
    )
