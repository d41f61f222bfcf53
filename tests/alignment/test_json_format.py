import json

import pytest

from ontoweld import alignment, ontology
from ontoweld.alignment.model import Correspondence, Reason
from ontoweld.alignment.result import Result
from ontoweld.errors import ParseError
from ontoweld.io.documents import Document
from ontoweld.ontology.model import Kind
from tests.alignment.samples import FULL, SKOS, SYNONYM, A, B, read


def test_a_correspondence_says_why():
    answer = json.loads(alignment.write(FULL, "json"))
    assert answer["source"]["counts"] == {"class": 4}
    assert answer["correspondences"][1] == {
        "entity1": A + "colour",
        "entity2": B + "color",
        "relation": "=",
        "confidence": 1e-05,
        "kind": "data_property",
        "known": True,
        "conflict": "colour has another partner",
        "evidence": "identical",
        "name1": "colour",
        "name2": "colour",
        "field1": SKOS + "prefLabel",
        "field2": SYNONYM,
    }


def test_a_version_and_a_kind_may_be_spelled_as_other_programs_write_them():
    row = {"entity1": "a:1", "entity2": "b:1", "relation": " < ", "kind": "CLASS"}
    (found,) = read(json.dumps({"version": 1.0, "correspondences": [row]}))
    assert (found.relation, found.kind) == ("<", Kind.CLASS)


def test_two_iris_are_enough_for_a_correspondence():
    found = read('{"correspondences": [{"entity1": "a:1", "entity2": "b:1", "rejected": true}]}')
    assert found.correspondences == [Correspondence("a:1", "b:1", rejected=True)]


def test_details_describe_each_live_entity(examples):
    release = ontology.read(Document("source", examples / "source-v2.ttl"))
    answer = json.loads(alignment.write(Result([], ontologies=(release, release)), "json"))
    entities = answer["entities"]["target"]
    by_label = {entity["label"]: entity for entity in entities}
    saddle = by_label["saddle"]
    assert "tandem" not in by_label
    assert [entities[parent]["label"] for parent in by_label["tricycle"]["parents"]] == ["cycle"]
    assert saddle == {
        "iri": "https://example.org/workshop#Saddle",
        "kind": "class",
        "label": "saddle",
        "names": [["saddle", "label", "en"], ["seat", "exact", "en"]],
        "definition": "What the rider sits on.",
        "parents": [entities.index(by_label["component"])],
    }


BEATEN = Correspondence("a:1", "b:2", reason=Reason("better_partner", "b:1 wins", "a:1", "b:1"))
UNLIKELY = Correspondence("a:2", "b:2", reason=Reason("below_threshold", "0.3 is too low"))


def test_pairs_that_were_left_out_keep_their_reasons():
    result = Result([], left_out=(BEATEN,), candidates=(UNLIKELY,))
    written = alignment.write(result, "json")
    assert json.loads(written)["left_out"][0]["reason"] == {
        "code": "better_partner",
        "text": "b:1 wins",
        "entity1": "a:1",
        "entity2": "b:1",
    }
    assert read(written) == result


@pytest.mark.parametrize("format", ["alignment", "sssom", "turtle"])
def test_only_json_says_what_was_left_out(format):
    plain = alignment.write(Result([Correspondence("a:1", "b:2")]), format)
    assert alignment.write(Result([BEATEN], left_out=[UNLIKELY]), format) == plain


def test_an_unknown_reason_is_refused():
    with pytest.raises(ParseError, match="the reason 'whim' is none of rejected, "):
        read('{"correspondences": [{"entity1": "a", "entity2": "b", "reason": {"code": "whim"}}]}')
