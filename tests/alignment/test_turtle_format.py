from dataclasses import replace

import pytest
from rdflib import DCTERMS, OWL, RDFS, SKOS, Graph, Literal, URIRef

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.result import Result
from ontoweld.errors import LimitError, ParseError
from ontoweld.ontology.model import Kind
from tests.alignment.samples import FULL, NASTY, A, B, cells, read


def graph_of(rows):
    return Graph().parse(data=alignment.write(rows, "turtle"), format="turtle")


def asserted(rows):
    return {(str(s), p, str(o)) for s, p, o in graph_of(rows) if str(s).startswith((A, B))}


def test_only_what_holds_is_asserted():
    assert asserted(FULL) == {
        (A + "Tyre", OWL.equivalentClass, B + "C1?x=1&y=2"),
        (A + "colour", OWL.equivalentProperty, B + "color"),
        (A + "Hub", RDFS.subClassOf, B + "C4"),
        (B + "C5", RDFS.subClassOf, A + "Hub"),
        (A + "Rim", SKOS.closeMatch, B + "C7"),
    }
    assert len(list(graph_of(FULL).subjects(OWL.annotatedSource))) == 5


@pytest.mark.parametrize(
    ("kind", "predicate"),
    [(Kind.CONCEPT, SKOS.exactMatch), (Kind.INDIVIDUAL, OWL.sameAs), (None, SKOS.exactMatch)],
)
def test_the_predicate_suits_the_kind(kind, predicate):
    row = Correspondence(A + "x", B + "y", kind=kind)
    assert asserted(Alignment([row])) == {(A + "x", predicate, B + "y")}


def test_a_concept_is_not_made_a_class_by_its_partner():
    thesaurus = replace(FULL.target, counts={"concept": 8})
    rows = Result([Correspondence(A + "x", B + "y", kind=Kind.CLASS)], target=thesaurus)
    assert asserted(rows) == {(A + "x", SKOS.exactMatch, B + "y")}


def test_a_sets_metadata_is_stated_in_the_standards_properties():
    metadata = {"mapping_set_id": A + "set", "license": B + "licence", "creator_id": ["who:1"]}
    graph = graph_of(replace(FULL, metadata=metadata | {"mapping_set_title": "Bicycles"}))
    assert {
        (DCTERMS.license, URIRef(B + "licence")),
        (DCTERMS.creator, URIRef("https://example.org/people/1")),
        (DCTERMS.title, Literal("Bicycles")),
    } < set(graph.predicate_objects(URIRef(A + "set")))


def test_labels_stay_text():
    assert (None, URIRef("urn:ontoweld:alignment#label1"), Literal(NASTY)) in graph_of(FULL)


def test_anyones_mapping_triples_are_read():
    text = f"""@prefix skos: <{SKOS}> . @prefix a: <{A}> .
        a:Hub skos:broadMatch <{B}C1> ; skos:prefLabel "hub" ; <{RDFS.subClassOf}> a:Part ."""
    assert cells(read(text)) == [(A + "Hub", "<", B + "C1")]
    assert cells(read(f"<{A}Hub> <{OWL.sameAs}> <{B}C1> .")) == [(A + "Hub", "=", B + "C1")]


def test_broken_turtle_is_named_by_its_line():
    with pytest.raises(ParseError, match="alignment, line 2: broken Turtle"):
        read(f"@prefix a: <{A}> .\na:Hub b:unknown a:Rim .")


def test_deeply_nested_triple_terms_are_refused():
    with pytest.raises(LimitError, match="triple terms"):
        read(f"@prefix : <{A}> . :a :b " + "<<( :a :b " * 5000 + ":c" + " )>>" * 5000 + " .")


@pytest.mark.parametrize(
    ("length", "statements", "cause"),
    [
        (3000, ":a :b :c . " * 10, "2,048 characters"),
        (2000, ":a :b :c . " * 3000, "add up to over 16 MB"),
        (1, ":a :b " + "[ :b " * 20_000, "nested more than 10,000"),
    ],
    ids=["long prefix", "prefix used often", "deep"],
)
def test_turtle_that_would_exhaust_memory_is_refused(length, statements, cause):
    with pytest.raises(LimitError, match=cause):
        read(f"@prefix : <{A}{'a' * length}> . {statements}")
