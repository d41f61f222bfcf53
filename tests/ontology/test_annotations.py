import pytest

from ontoweld import ontology
from ontoweld.io.documents import Document
from ontoweld.ontology import Link
from tests.ontology.samples import OBO, deprecated, links, load, names, rdf_xml, short, turtle


@pytest.mark.parametrize(
    ("predicate", "scope"),
    [
        ("skos:prefLabel", "LABEL"),
        ("skos:altLabel", "EXACT"),
        ("skos:hiddenLabel", "RELATED"),
        ("oio:hasExactSynonym", "EXACT"),
        ("oio:hasRelatedSynonym", "RELATED"),
        ("oio:hasNarrowSynonym", "NARROW"),
        ("oio:hasBroadSynonym", "BROAD"),
        ("oio:hasSynonym", "RELATED"),
        ("obo:IAO_0000118", "EXACT"),
        ("ncit:P90", "EXACT"),
        ("ncit:P108", "EXACT"),
        ("ncit:FULL_SYN", "EXACT"),
        ("fma:synonym", "RELATED"),
        ("fma:non-English_equivalent", "EXACT"),
        ("efo:alternative_term", "EXACT"),
        ("<http://www.orpha.net/ORDO/symbol>", "ABBREVIATION"),
        (":hasAcronym", "ABBREVIATION"),
    ],
)
def test_name_properties_keep_their_scope(predicate, scope):
    ontology = turtle(f':A a owl:Class ; rdfs:label "heart" ; {predicate} "ticker" .')
    assert names(ontology, "A") == ["LABEL heart", f"{scope} ticker"]


@pytest.mark.parametrize(
    "predicate", ["ncit:P108", "fma:preferred_name", "schema:name", "dct:title"]
)
def test_a_preferred_name_is_the_label_where_there_is_none(predicate):
    assert names(turtle(f':A a owl:Class ; {predicate} "heart" .'), "A") == ["LABEL heart"]


def test_an_entity_without_a_label_is_named_from_its_iri():
    ontology = turtle(':Left%20Heart a owl:Class ; rdfs:label " " ; skos:altLabel "cor" .')
    assert names(ontology, "Left%20Heart") == ["LOCAL_NAME Left Heart", "EXACT cor"]


def test_names_come_in_every_language_with_english_first_and_once_each():
    ontology = turtle(""":A a owl:Class ; rdfs:label "Herz"@DE, "heart"@en-GB, "心"@zh ;
        skos:altLabel "Herz"@de, "cor", "Cor" ; oio:hasBroadSynonym "cor" .""")
    assert names(ontology, "A") == [
        *("LABEL heart@en-gb", "LABEL Herz@de", "LABEL 心@zh", "EXACT Cor", "EXACT cor")
    ]


def test_names_and_definitions_are_followed_through_nodes():
    ontology = turtle("""
        :A a skos:Concept ; xl:prefLabel [ xl:literalForm "heart"@en ] ; xl:altLabel :l ;
            oio:hasRelatedSynonym :s, :nothing ; oio:hasDefinition :d .
        :l xl:literalForm "cor"@la ; rdfs:label "label 17" .
        :s a oio:Synonym ; rdfs:label "ticker", "pump" . :d rdfs:label "A muscle." .""")
    assert short(ontology) == ["A"]
    assert names(ontology, "A") == [
        *("LABEL heart@en", "EXACT cor@la", "RELATED pump", "RELATED ticker")
    ]
    assert ontology.definitions == ["A muscle."]


@pytest.mark.parametrize(
    "mark", ["oio:hasSynonymType obo:OMO_0003000", "oio:hasSynonymType :T1", 'ncit:P383 "AB"']
)
def test_an_axiom_marks_a_synonym_as_an_abbreviation(mark):
    ontology = turtle(f"""
        :A a owl:Class ; rdfs:label "left ventricle" ; oio:hasExactSynonym "LV" .
        :T1 a owl:AnnotationProperty ; rdfs:label "abbreviation" .
        [ a owl:Axiom ; owl:annotatedSource :A ; owl:annotatedTarget "LV" ; {mark} ] .""")
    assert names(ontology, "A") == ["LABEL left ventricle", "ABBREVIATION LV"]


def test_older_ncit_synonyms_are_taken_out_of_their_xml():
    term = """<ncit:FULL_SYN rdf:parseType="Literal"><ncit:ComplexTerm>
        <ncit:term-name>{}</ncit:term-name><ncit:term-group>{}</ncit:term-group>
        </ncit:ComplexTerm></ncit:FULL_SYN>"""
    terms = term.format("Head &amp; Neck", "SY") + term.format("HN", "AB")
    ontology = load(rdf_xml(f'<owl:Class rdf:ID="A">{terms}</owl:Class>'))
    assert names(ontology, "A") == ["LOCAL_NAME A", "EXACT Head & Neck", "ABBREVIATION HN"]


def test_a_subproperty_of_a_name_property_gives_names():
    ontology = turtle(""":nick rdfs:subPropertyOf skos:altLabel .
        :A a owl:Class ; rdfs:label "heart" ; :nick "ticker" .""")
    assert (short(ontology), names(ontology, "A")) == (["A"], ["LABEL heart", "EXACT ticker"])


@pytest.mark.parametrize("name", ["http://example.org/o#nom", "dct:nom"])
def test_users_name_further_label_properties(name):
    body = ':A a owl:Class ; :nom "coeur" ; dct:nom "coeur" .'
    assert names(turtle(body), "A") == ["LOCAL_NAME A"]
    assert names(turtle(body, label_properties=[name]), "A") == ["LABEL coeur"]


def test_a_label_property_that_is_not_used_is_reported():
    ontology = turtle(":A a owl:Class .", label_properties=["http://example.org/typo"])
    assert ontology.warnings == (
        "the label property http://example.org/typo is not used in this ontology",
    )


def test_a_definition_is_preferred_to_a_comment_and_english_to_other_languages():
    ontology = turtle("""
        :A a owl:Class ; skos:definition "Ein Muskel."@de, "A muscle."@en ; rdfs:comment "Hm." .
        :B a owl:Class ; rdfs:comment "A valve." . :C a owl:Class ; ncit:P97 "A vein." .""")
    assert ontology.definitions == ["A muscle.", "A valve.", "A vein."]


def test_comments_are_not_definitions_in_obo_style():
    ontology = turtle("""
        :A a owl:Class ; obo:IAO_0000115 "A muscle." . :B a owl:Class ; rdfs:comment "To do." .""")
    assert ontology.definitions == ["A muscle.", ""]


@pytest.mark.parametrize(
    "mark",
    [
        "owl:deprecated true",
        'owl:deprecated "True"',
        'owl:deprecated "1"^^xsd:boolean',
        "a owl:DeprecatedClass",
        "rdfs:subClassOf oio:ObsoleteClass",
        'ncit:P310 "Retired_Concept"',
        'efo:reason_for_obsolescence "duplicate"',
        '<http://www.w3.org/2003/06/sw-vocab-status/ns#term_status> "deprecated"',
        'rdfs:label "obsolete_heart"',
    ],
)
def test_deprecation_in_its_several_spellings(mark):
    ontology = turtle(f"""
        :A a owl:Class ; {mark} .
        :B a owl:Class ; owl:deprecated false ; rdfs:label "obsolete weapon" .""")
    assert deprecated(ontology) == {"A"}


@pytest.mark.parametrize(
    "statement",
    [
        "obo:T_1 obo:IAO_0100001 obo:T_2",
        'obo:T_1 obo:IAO_0100001 "T:2"',
        'obo:T_1 obo:IAO_0100001 "T_2"',
        "obo:T_1 dct:isReplacedBy obo:T_2",
        "obo:T_1 schema:supersededBy obo:T_2",
        "obo:T_2 dct:replaces obo:T_1",
    ],
)
def test_replacement_in_its_several_spellings(statement):
    ontology = turtle(f"obo:T_1 a owl:Class . obo:T_2 a owl:Class . {statement} .")
    assert (links(ontology, Link.REPLACED_BY), deprecated(ontology)) == ({("T_1", "T_2")}, {"T_1"})


def test_facts_about_individuals_are_not_taken_for_annotations():
    ontology = turtle("""
        :album a :Record ; :label :acme . :acme a :Company ; rdfs:label "Acme" ; :replacedBy :apex .
        :apex a :Company .""")
    assert names(ontology, "album") == ["LOCAL_NAME album"]
    assert (names(ontology, "acme"), deprecated(ontology)) == (["LABEL Acme"], set())


def test_a_merged_id_is_not_an_entity_even_when_owl_declares_it():
    ontology = turtle("""obo:T_1 a owl:Class ; oio:hasAlternativeId "T:9" .
        obo:T_9 a owl:Class ; owl:deprecated true ; obo:IAO_0100001 obo:T_1 .""")
    assert (short(ontology), ontology.merged) == (["T_1"], {OBO + "T_9": 0})


def test_each_name_knows_the_property_that_gives_it():
    text = """@prefix : <urn:x:> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        @prefix owl: <http://www.w3.org/2002/07/owl#> .
        @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
        :a a skos:Concept ; skos:prefLabel "hub (wheel)" ; skos:altLabel "nave", "boss", "WH" ;
            oio:hasExactSynonym "centre" .
        [] owl:annotatedSource :a ; owl:annotatedTarget "WH" ; oio:hasSynonymType :abbreviation .
        :rim a skos:Concept ."""
    found = ontology.read(Document("source", text.encode()))
    names = ["hub (wheel)", "hub", "nave", "boss", "centre", "WH"]
    assert [found.property_of(0, name).partition("#")[2] for name in names] == [
        *["prefLabel"] * 2,
        *["altLabel"] * 2,
        "hasExactSynonym",
        "altLabel",
    ]
    assert found.property_of(1, "rim") is None
