from random import Random

import pytest
from typer.testing import CliRunner

from ontoweld.annotation.annotator import Annotator
from ontoweld.cli.train import app
from ontoweld.training.annotator import run
from ontoweld.training.annotator.derived import derive
from ontoweld.training.annotator.lists import training_lists
from ontoweld.training.annotator.mess import SPOILERS
from ontoweld.training.annotator.terms import Sort
from ontoweld.training.corpus import Corpus
from ontoweld.training.holdout import reporting_pairs
from tests.annotation.samples import Vocabulary, listed
from tests.training.samples import COLOURS, SYNONYMS, corpus, write_obo

THINGS = SYNONYMS + [(f"{colour} {a}", f"{colour} {b}") for colour in COLOURS for a, b in SYNONYMS]


def write_list(folder, terms):
    """`terms` maps each term to its entity's place in `THINGS`, or to None."""
    write_obo(folder / "target.obo", "T", THINGS)
    source = [f"urn:term:{number}\t{term}" for number, term in enumerate(terms)]
    reference = [
        f"urn:term:{number}\thttp://purl.obolibrary.org/obo/T_{entity}"
        for number, entity in enumerate(terms.values())
        if entity is not None
    ]
    (folder / "source.tsv").write_text("\n".join(["id\tlabel", *source]))
    (folder / "reference.tsv").write_text("\n".join(["source\ttarget", *reference]))


@pytest.fixture
def folder(tmp_path):
    terms = {"juggernaut": 0, "settees": 1, "sofa": 1, "cloud": None}
    write_list(tmp_path / "terms/train/home", terms)
    write_list(tmp_path / "terms/test/home", {"Settee": 1, "pink elevator": 67})
    return corpus(tmp_path)


def test_no_pair_of_a_test_list_is_taught(folder):
    data = Corpus(folder)
    lists = list(training_lists(data, reporting_pairs(data)))
    curated = {term.text: term.right for term in lists[0].terms if not term.removed}
    assert curated == {"juggernaut": {0}, "sofa": {1}, "cloud": set()}
    held_out = {term.text for one in lists for term in one.terms if term.sort == Sort.SYNONYM}
    assert "pink elevator" not in held_out
    assert {"pink faucet", "pink flashlight", "pink apartment"} & held_out


def test_a_synonym_that_becomes_a_term_leaves_the_vocabulary():
    left, terms = derive(listed(["myocardial infarction|heart attack"]).build(), Random(0))
    assert list(left.names.text) == ["myocardial infarction"]
    assert [(t.text, t.right) for t in terms if t.sort == Sort.SYNONYM] == [("heart attack", {0})]


@pytest.mark.parametrize("kind", SPOILERS)
def test_each_kind_of_mess_changes_a_name_and_copes_with_any(kind):
    name = "chronic obstructive pulmonary disease"
    assert SPOILERS[kind](name, Random(0)) != name
    assert all(SPOILERS[kind](short, Random(0)) for short in ("a", "B 12", "ear"))


def test_the_command_writes_a_ranker_that_works(folder, matcher, monkeypatch):
    for plan in ("SCREEN", "RANKER", "JUDGE"):
        monkeypatch.setattr(run, plan, getattr(run, plan)._replace(steps=60))
    result = CliRunner().invoke(app, ["annotator", str(folder), "-o", str(folder / "out")])
    assert result.exit_code == 0, result.output
    vocabulary = Vocabulary(listed(), matcher)
    bundled, vocabulary.annotator = (
        vocabulary.annotator,
        Annotator.load(matcher.encoder.worker, folder / "out"),
    )
    assert vocabulary.annotator.id != bundled.id
    assert vocabulary.best("abdominal pian").label == "abdominal pain"


def test_too_little_data_is_refused(tmp_path):
    write_obo(tmp_path / "corpus/ontologies/things.obo", "C", SYNONYMS)
    result = CliRunner().invoke(app, ["annotator", str(tmp_path), "-o", str(tmp_path / "out")])
    assert "gives 0 terms to train on" in str(result.exception)
