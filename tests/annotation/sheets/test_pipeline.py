import json

import numpy as np
import pandas as pd
import pytest
import rdflib

import ontoweld
from ontoweld.progress import Run
from tests.annotation.sheets.samples import OBO, annotate, labels


def test_each_row_gets_its_best_entity_and_many_may_share_one():
    found = annotate(["fever", "", "pyrexia", "tax return", "fever", None])
    assert labels(found) == ["fever", None, "fever", None, "fever", None]
    assert [(row.label1, row.entity2) for row in found] == [
        ("fever", OBO + "1"),
        ("pyrexia", OBO + "1"),
    ]
    why = found.answers[2].explanation
    assert (why.evidence, why.name2, why.difference) == ("synonym", "pyrexia", "the same name")


def test_the_summary_counts_and_lists_the_unmapped_terms():
    document = json.loads(annotate(b"term\nfever\ntax return\n\ntax return").write("json"))
    term = {"entity1": "urn:ontoweld:term:tax%20return", "label1": "tax return", "rows": [3, 5]}
    counts = {"rows": 3, "terms": 2, "mapped": 1, "unmapped": 1}
    assert document["summary"] == counts | {"unmapped_terms": [term], "prefixes": {"S": 1}}


def test_the_summary_counts_by_prefix_and_says_how_to_keep_to_own_terms():
    terms = {"CL:1": "neuron", "GO:1": "axon", "GO:2": "nucleus", "GO:3": "synapse"}
    stanzas = (f"[Term]\nid: {curie}\nname: {name}\n" for curie, name in terms.items())
    vocabulary = "\n".join(["format-version: 1.2\nontology: cl\n", *stanzas]).encode()
    summary = ontoweld.annotate([*terms.values(), "axons"], vocabulary).summary
    assert summary["prefixes"] == {"GO": 3, "CL": 1}
    assert summary["advice"].startswith("the target imports 3 of its 4 matched terms;")
    own = ontoweld.annotate(terms.values(), vocabulary, target_prefixes=["own"]).summary
    assert (own["prefixes"], "advice" in own) == ({"CL": 1}, False)


@pytest.mark.parametrize("format", ["alignment", "sssom", "turtle"])
def test_other_formats_name_the_unmapped_terms_in_a_warning(format):
    written = ontoweld.read_alignment(annotate(["fever", "tax return"]).write(format))
    assert "of 2 terms, 1 unmapped: 'tax return'" in written.warnings


def test_without_a_threshold_every_term_has_a_row():
    terms = ["tax return", "???", "12345", "-", "发烧", "x" * 5000]
    assert [row.label1 for row in annotate(terms, threshold=0)] == terms


@pytest.mark.parametrize(("options", "count"), [({}, 3), ({"top_k": 1}, 1), ({"top_k": 0}, 0)])
def test_the_next_best_are_candidates(options, count):
    found = annotate(["fever"], **options)
    assert [row.label2 for row in found.candidates][:1] == ["high fever"][:count]
    assert len(found.candidates) == count
    assert found.answers[0].explanation.runner_up_label == "high fever"


def test_a_data_frame_gets_its_answers_row_by_row():
    frame = pd.DataFrame({"age": [3, 4, 5], "Said": ["cough", np.nan, "fever"]}, index=[7, 7, 2])
    for found in (annotate(frame["Said"]), annotate(frame), annotate(frame, column="Said")):
        ids = frame.assign(**found.new_columns())["said_match_id"]
        assert ids.fillna("").tolist() == ["S:2", "", "S:1"]


@pytest.mark.parametrize("kind", [tuple, iter, np.array])
def test_any_iterable_of_strings_is_terms_without_a_header(kind):
    assert labels(annotate(kind(["term", "fracture, femur"]))) == [None, "femur fracture"]


def test_an_ontologys_entities_are_terms(examples):
    path = examples / "source.ttl"
    for source in (path, rdflib.Graph().parse(path)):
        found = ontoweld.annotate(source, examples / "target.owl")
        pairs = {(row.entity1, row.label2) for row in found}
        assert ("https://example.org/workshop#Bell", "Bell") in pairs


def test_details_describe_the_terms_too():
    document = json.loads(annotate(["fever"], details=True).write("json"))
    assert [entity["label"] for entity in document["entities"]["source"]] == ["fever"]


def test_a_long_list_tells_how_far_it_has_come(monkeypatch):
    monkeypatch.setattr("ontoweld.annotation.sheets.pipeline._QUERIES_AT_ONCE", 2)
    told = []
    with Run(on_share=lambda *news: told.append(news)):
        found = annotate(["fever", "cough", "headache", "pyrexia", "fever"])
    assert told == [("rank", 0.5), ("rank", 1.0)]
    assert labels(found) == ["fever", "cough", "headache", "fever", "fever"]


def test_a_data_frame_keeps_two_columns_of_one_name():
    import pandas as pd

    found = annotate(pd.DataFrame([["fever", "cough"]], columns=["dx", "dx"]), column="B")
    assert labels(found) == ["cough"]
    assert found.write().splitlines()[1].startswith(b"fever,cough,S:2,")
