from ontoweld.ontology.builder import Builder
from tests.ontology.samples import EX, content, turtle


def test_building_gives_what_reading_gives():
    builder = Builder()
    builder.entity(EX + "B", "valve", synonyms=["flap"], parents=[EX + "A", EX + "Unknown"])
    builder.entity(EX + "A", definition="An organ.", deprecated=True)
    read = turtle("""
        :A a owl:Class ; skos:definition "An organ." ; owl:deprecated true .
        :B rdfs:label "valve" ; skos:altLabel "flap" ; rdfs:subClassOf :A .""")
    assert content(builder.build()) == content(read)


def test_an_empty_builder_gives_an_empty_ontology():
    assert Builder().build().summary.counts == {}
