import pytest

from ontoweld.errors import LimitError, ParseError
from ontoweld.ontology import Kind
from ontoweld.settings import Settings
from tests.ontology.samples import kinds, short, turtle


def test_declarations_give_kinds():
    ontology = turtle("""
        :A a owl:Class . :B a rdfs:Class, rdfs:Datatype .
        :c a skos:Concept . :i a owl:NamedIndividual .
        :o a owl:ObjectProperty . :t a owl:TransitiveProperty, rdf:Property .
        :d a owl:DatatypeProperty, owl:FunctionalProperty . :r a rdf:Property .""")
    assert kinds(ontology) == {
        **{"A": Kind.CLASS, "B": Kind.CLASS, "c": Kind.CONCEPT, "i": Kind.INDIVIDUAL},
        **{"o": Kind.OBJECT_PROPERTY, "t": Kind.OBJECT_PROPERTY},
        **{"d": Kind.DATA_PROPERTY, "r": Kind.RDF_PROPERTY},
    }


def test_a_punned_iri_is_one_entity_of_its_first_kind():
    ontology = turtle(":Eagle a owl:Class, owl:NamedIndividual, :Species . :harry a :Eagle .")
    assert kinds(ontology) == {"Eagle": Kind.CLASS, "harry": Kind.INDIVIDUAL}


def test_use_makes_an_entity_without_a_declaration():
    ontology = turtle("""
        :A rdfs:subClassOf :B, [ owl:onProperty :o ; owl:someValuesFrom :C ] ,
            [ owl:onProperty :d ; owl:someValuesFrom xsd:int ] ; owl:equivalentClass :E .
        :r rdfs:domain :D . :narrow skos:broader :wide . :wide skos:prefLabel "wide" .""")
    assert kinds(ontology) == {
        **dict.fromkeys("ABCDE", Kind.CLASS),
        **{"o": Kind.OBJECT_PROPERTY, "d": Kind.DATA_PROPERTY, "r": Kind.RDF_PROPERTY},
        **{"narrow": Kind.CONCEPT, "wide": Kind.CONCEPT},
    }


def test_instances_of_a_subclass_of_skos_concept_are_concepts():
    ontology = turtle(":Descriptor rdfs:subClassOf skos:Concept . :x a :Descriptor .")
    assert kinds(ontology)["x"] == Kind.CONCEPT


def test_scaffolding_and_built_in_vocabulary_are_not_entities():
    ontology = turtle("""
        <http://example.org/o> a owl:Ontology, :Vocabulary ; dct:creator :someone .
        owl:Thing a owl:Class . oio:ObsoleteClass a owl:Class . skos:broader a owl:ObjectProperty .
        :note a owl:AnnotationProperty, rdf:Property ; rdfs:domain :Anything .
        :subnote rdfs:subPropertyOf :note .
        :scheme a skos:ConceptScheme, owl:NamedIndividual . :group a skos:Collection .
        :A a owl:Class ; rdfs:subClassOf owl:Thing ; xl:prefLabel :l ; oio:hasRelatedSynonym :s ;
            oio:hasDefinition :d ; owl:equivalentClass <http://elsewhere.org/A> ;
            skos:broader :gone .
        :l a xl:Label . :s a owl:NamedIndividual . :d a oio:Definition . :axiom a owl:Axiom .
        :p a owl:DatatypeProperty ; rdfs:range :Celsius .""")
    assert short(ontology) == ["A", "p"]


def test_cross_references_are_read_only_when_asked_for():
    body = """:A a owl:Class ; oio:hasDbXref "ZFA:1" ; skos:exactMatch <http://b.org/B> ;
        owl:equivalentClass <http://a.org/A>, :Own ."""
    assert turtle(body).cross_references == {}
    assert turtle(body, cross_references=True).cross_references == {
        0: ["http://a.org/A", "http://b.org/B", "http://purl.obolibrary.org/obo/ZFA_1"]
    }


def test_values_are_an_individuals_literals_and_a_propertys_datatypes():
    ontology = turtle("""
        :age a owl:DatatypeProperty ; rdfs:range xsd:int .
        :i a owl:NamedIndividual ; rdfs:label "Ann" ; :age 41 ; :town "Oslo" ;
            oio:hasDbXref "X:1" .""")
    assert ontology.values == {0: ["http://www.w3.org/2001/XMLSchema#int"], 1: ["41", "Oslo"]}


def test_the_summary_says_what_was_read():
    summary = turtle("""
        <http://example.org/o> a owl:Ontology .
        :A a owl:Class ; rdfs:label "a"@en, "a"@de . :B a owl:Class ; rdfs:label "b"@en .
        :C a owl:Class ; owl:deprecated true . :p a owl:ObjectProperty . :q a owl:ObjectProperty .
        """).summary
    assert (summary.iri, summary.syntax) == ("http://example.org/o", "Turtle")
    assert summary.counts == {"class": 2, "object_property": 2}
    assert (summary.deprecated, summary.labelled, summary.languages) == (1, 0.5, ["en", "de"])


def test_no_entities_is_an_error_that_mentions_skipped_imports():
    with pytest.raises(ParseError, match=r"source: no entities.*http://example.org/core"):
        turtle("<http://example.org/o> a owl:Ontology ; owl:imports <http://example.org/core> .")


def test_entities_are_limited_exactly():
    body = ":A a owl:Class . :B a owl:Class . owl:Thing a owl:Class ."
    assert len(turtle(body, settings=Settings(max_entities=2))) == 2
    with pytest.raises(LimitError, match="ONTOWELD_MAX_ENTITIES"):
        turtle(body, settings=Settings(max_entities=1))


def test_blank_nodes_are_bounded_by_the_limit_on_entities():
    with pytest.raises(LimitError, match=r"nodes for each entity.*ONTOWELD_MAX_ENTITIES"):
        turtle(":A :p " + "[], " * 200_000, settings=Settings(max_entities=10))


@pytest.mark.parametrize(
    "statement",
    [
        "a owl:Class",
        "a owl:ObjectProperty",
        "a owl:NamedIndividual",
        "a :Pump",
        "rdfs:subClassOf :Pump",
        "skos:broader :pump",
    ],
)
def test_too_many_entities_are_refused_before_the_file_ends(statement):
    body = "".join(f":C{number} {statement} .\n" for number in range(5000)) + "broken"
    with pytest.raises(LimitError, match="ONTOWELD_MAX_ENTITIES"):
        turtle(body, settings=Settings(max_entities=10))


def test_named_scaffolding_does_not_count_towards_the_limit():
    body = "".join(f":s{number} a owl:Axiom, :Note .\n" for number in range(5000))
    assert len(turtle(body + ":A a owl:Class .", settings=Settings(max_entities=10))) == 1
