import json

from ontoweld import alignment, ontology
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.io.documents import Document
from tests.alignment.samples import FULL, A, B, read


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
    }


def test_two_iris_are_enough_for_a_correspondence():
    found = read('{"correspondences": [{"entity1": "a:1", "entity2": "b:1", "rejected": true}]}')
    assert found.correspondences == [Correspondence("a:1", "b:1", rejected=True)]


def test_details_describe_each_live_entity(examples):
    release = ontology.read(Document("source", examples / "source-v2.ttl"))
    answer = json.loads(alignment.write(Alignment([], ontologies=(release, release)), "json"))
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
