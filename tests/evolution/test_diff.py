import pytest

from ontoweld import ontology
from ontoweld.evolution.diff import Diff
from ontoweld.io.documents import Document
from ontoweld.ontology.arrays import row
from tests.evolution.samples import S, dead, onto


def kinds(old, new):
    diff = Diff(old, new)
    found = {
        iri.removeprefix(S): [kind for kind, mask in diff.kinds.items() if mask[node]]
        for node, iri in enumerate(diff.iris)
    }
    return {name: each for name, each in found.items() if each}


def successors(old, new, name):
    diff = Diff(old, new)
    return {diff.iris[n].removeprefix(S) for n in row(diff.successors, diff.index[S + name])}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"label": "other"}, ["label"]),
        ({}, {"synonyms": ["other"]}, ["synonyms"]),
        ({"synonyms": ["b"]}, {"label": "b", "synonyms": ["a"]}, ["label", "synonyms"]),
        ({"definition": "One."}, {"definition": "Two."}, ["definition"]),
        ({"parents": "p"}, {"parents": "q"}, ["parents"]),
        ({}, dead(), ["deprecated"]),
        ({}, dead("p"), ["deprecated", "replaced"]),
        (dead(), dead("p"), ["replaced"]),
        (dead(), {}, ["restored"]),
    ],
)
def test_each_kind_of_change_is_named(before, after, expected):
    assert kinds(onto(S, "p q", a=before), onto(S, "p q", a=after)) == {"a": expected}


def test_entities_are_added_removed_and_merged():
    found = kinds(onto(S, "a b c"), onto(S, "d", a={"merged": "b"}))
    assert found == {"d": ["added"], "b": ["removed", "merged"], "c": ["removed"]}


def test_order_and_layout_are_no_change():
    old = onto(S, "p q", a={"synonyms": ["b  c", "d"], "parents": "p q", "definition": "A\xa0 b."})
    new = onto(S, "q p", a={"synonyms": ["d", "b c"], "parents": "q p", "definition": "A b."})
    assert kinds(old, new) == {}


def test_a_change_of_syntax_is_no_change():
    obo = b"""format-version: 1.2

[Term]
id: EX:2
name: heart
def: "A pump." []
synonym: "cor" EXACT []
is_a: EX:1

[Term]
id: EX:1
name: organ
"""
    turtle = b"""@prefix : <http://purl.obolibrary.org/obo/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:EX_1 a owl:Class ; rdfs:label "organ"@en .
:EX_2 a owl:Class ; rdfs:label "heart"@en ; skos:definition "A pump." ; skos:altLabel "cor" ;
    rdfs:subClassOf :EX_1 .
"""
    old, new = (ontology.read(Document("source", content)) for content in (obo, turtle))
    assert (len(old), kinds(old, new)) == (2, {})


def test_successors_are_the_live_ends_of_chains_and_merges():
    new = onto(S, "d", a=dead("b"), b=dead("c e"), c=dead("d"), e={"merged": "f"})
    assert successors(onto(S, "a f"), new, "a") == {"d", "e"}
    assert successors(onto(S, "a f"), new, "f") == {"e"}


def test_a_cycle_of_replacements_has_no_successor():
    assert successors(onto(S, "a b"), onto(S, a=dead("b"), b=dead("a")), "a") == set()


def test_a_chain_goes_on_through_an_entity_that_is_gone():
    assert successors(onto(S, "b", a=dead("b")), onto(S, c={"merged": "b"}), "a") == {"c"}
