import pytest

import ontoweld
from ontoweld.errors import InputError

HOUSE = b"""
@prefix : <https://example.org/house#> . @prefix other: <https://example.com/other#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<https://example.org/house> a owl:Ontology .
:1 a owl:Class ; rdfs:label "animal" .
:2 a owl:Class ; rdfs:label "device" .
:3 a owl:Class ; rdfs:label "mouse" ; rdfs:subClassOf :1 .
:4 a owl:Class ; rdfs:label "mouse" ; rdfs:subClassOf :2 .
:5 a owl:Class ; rdfs:label "vacuum cleaner"@en, "Staubsauger"@de ; rdfs:subClassOf :2 ;
   skos:altLabel "Zorbix" .
other:6 a owl:Class ; rdfs:label "kettle" .
"""


def answers(terms, **options):
    found = ontoweld.annotate(terms, HOUSE, **options)
    return [row and row.entity2[-1] for row in found.answers]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"target_roots": ":1"}, ["3", None]),
        ({"target_roots": ":2,other:6"}, ["4", "6"]),
        ({"exclude": ":2", "target_prefixes": "own"}, ["3", None]),
    ],
)
def test_answers_come_from_the_scope(options, expected):
    assert answers(["mouse", "kettle"], **options) == expected


def test_candidates_come_from_the_scope_too():
    found = ontoweld.annotate(["mouse"], HOUSE, target_roots=":1", threshold=0, top_k=9)
    assert {row.entity2[-1] for row in (*found, *found.candidates)} == {"1", "3"}


def test_an_ontology_as_the_source_has_a_scope_and_a_list_has_none():
    found = ontoweld.annotate(HOUSE, HOUSE, source_roots=":2", exclude=":4")
    assert [row.label1 for row in found] == ["device", "vacuum cleaner"]
    with pytest.raises(InputError, match="sourceRoots: needs an ontology"):
        answers(["mouse"], source_roots=":2")
    with pytest.raises(InputError, match=r"exclude: 'devise' names nothing .*\(device\)"):
        answers(["mouse"], exclude="devise")


def test_an_ignored_name_finds_nothing_and_is_back_in_the_next_request():
    terms = ["Zorbix", "Zorbyx", "vacuum cleaner", "kettle", "kettel"]
    assert answers(terms, ignore_names="zorbix,kettle") == [None, None, "5", None, None]
    assert answers(terms[:1]) == ["5"]


def test_a_suggestion_by_a_name_that_is_now_ignored_is_not_taken_for_a_decision():
    sheet = ontoweld.annotate(b"term\nZorbix\n", HOUSE).write()
    assert answers(sheet, ignore_names="Zorbix") == [None]


def test_labels_are_shown_in_the_preferred_language_and_are_read_back_in_any():
    found = ontoweld.annotate(b"term\nvacuum cleaner\n", HOUSE, label_language="de")
    assert [(row.label2, row.explanation.evidence) for row in found] == [
        ("Staubsauger", "identical")
    ]
    without_id = found.write().replace(b"https://example.org/house#5", b"")
    assert [row.rejected for row in ontoweld.annotate(without_id, HOUSE) if row.known] == [True]
