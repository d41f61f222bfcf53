import pytest
from rdflib import Dataset, Graph, URIRef

from ontoweld import alignment
from ontoweld.errors import LimitError, ParseError
from tests.alignment.samples import FULL, SKOS, A, B, cells, read

PREFIXES = {
    "a": A,
    "b": B,
    "skos": SKOS,
    "who": "https://example.org/people/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sssom": "https://w3id.org/sssom/",
    "semapv": "https://w3id.org/semapv/vocab/",
    "dct": "http://purl.org/dc/terms/",
    "pav": "http://purl.org/pav/",
}
HEAD = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())


def axiom(triple, slots=""):
    subject, predicate, object_ = triple.split(" ", 2)
    return f"""[ a owl:Axiom ; owl:annotatedSource {subject} ; owl:annotatedProperty {predicate} ;
        owl:annotatedTarget {object_} ; {slots} ]"""


SET = f"""{HEAD}
a:Bell skos:exactMatch b:C1 . a:Hub skos:broadMatch b:C2 . a:Tyre skos:closeMatch b:C4 .
<https://example.org/set> a sssom:MappingSet ; dct:license <https://example.org/licence> ;
  dct:creator who:1 ; sssom:subject_type owl:Class ; sssom:mappings
  {axiom("a:Bell skos:exactMatch b:C1", "sssom:predicate_modifier sssom:NegatedPredicate")},
  {axiom("a:Hub skos:broadMatch b:C2", 'sssom:confidence 0.3 ; sssom:subject_label "Nabe ß"')},
  {axiom("a:Rim a:fits b:C3", "sssom:mapping_justification semapv:MappingReview")} .
"""


@pytest.mark.parametrize(
    "syntax", ["turtle", "nt", "xml", "pretty-xml", "json-ld", "trig", "nquads"]
)
def test_every_syntax_gives_the_same_mappings_and_metadata(syntax):
    dataset = Dataset()
    graph = dataset.graph(URIRef("urn:graph")) if syntax in ("trig", "nquads") else Graph()
    graph.parse(data=SET, format="turtle")
    found = read((dataset if syntax == "nquads" else graph).serialize(format=syntax))
    assert [(r.entity1, r.relation, r.entity2, r.rejected, r.confidence) for r in found] == [
        (A + "Bell", "=", B + "C1", True, 1),
        (A + "Hub", "<", B + "C2", False, 0.3),
        (A + "Rim", "~", B + "C3", False, 1),
        (A + "Tyre", "~", B + "C4", False, 1),
    ]
    assert found.correspondences[1].label1 == "Nabe ß"
    assert found.correspondences[2].metadata == {"mapping_justification": "semapv:MappingReview"}
    metadata = dict(found.metadata)
    [(prefix, local)] = (curie.split(":") for curie in metadata.pop("creator_id"))
    assert found.prefixes[prefix] + local == PREFIXES["who"] + "1"
    assert metadata == {
        "mapping_set_id": "https://example.org/set",
        "license": "https://example.org/licence",
        "subject_type": "owl class",
    }
    assert found.warnings == ()


FUNCTIONAL = "".join(f"Prefix({prefix}:=<{iri}>)\n" for prefix, iri in PREFIXES.items()) + (
    """Ontology(<https://example.org/set> Annotation(dct:title "Bicycles")
    EquivalentClasses(Annotation(sssom:predicate_modifier "Not") a:Bell b:C1)
    AnnotationAssertion(Annotation(sssom:confidence "0.3") skos:exactMatch a:Hub b:C2))"""
)
OWL_XML = f"""<Ontology xmlns="{PREFIXES["owl"]}" ontologyIRI="https://example.org/set">
<Annotation><AnnotationProperty IRI="{PREFIXES["dct"]}title"/><Literal>Bicycles</Literal>
</Annotation>
<EquivalentClasses><Annotation><AnnotationProperty IRI="{PREFIXES["sssom"]}predicate_modifier"/>
  <Literal>Not</Literal></Annotation><Class IRI="{A}Bell"/><Class IRI="{B}C1"/></EquivalentClasses>
<AnnotationAssertion><Annotation><AnnotationProperty IRI="{PREFIXES["sssom"]}confidence"/>
  <Literal>0.3</Literal></Annotation><AnnotationProperty IRI="{SKOS}exactMatch"/>
  <IRI>{A}Hub</IRI><IRI>{B}C2</IRI></AnnotationAssertion></Ontology>"""


@pytest.mark.parametrize("content", [FUNCTIONAL, OWL_XML], ids=["functional", "OWL/XML"])
def test_owls_own_syntaxes_keep_rejections_and_confidences(content):
    found = read(content)
    assert [(row.entity1, row.rejected, row.confidence) for row in found] == [
        (A + "Bell", True, 1),
        (A + "Hub", False, 0.3),
    ]
    assert found.metadata == {
        "mapping_set_id": "https://example.org/set",
        "mapping_set_title": "Bicycles",
    }


@pytest.mark.parametrize(
    "rejection",
    [
        axiom("a:Bell owl:equivalentClass b:C1", 'sssom:predicate_modifier "Not"'),
        axiom("b:C1 owl:equivalentClass a:Bell", 'sssom:predicate_modifier "Not"'),
        axiom(
            "a:Bell owl:equivalentClass b:C1", '<http://w3id.org/sssom/predicate_modifier> "Not"'
        ),
        """[ sssom:subject_id a:Bell ; sssom:predicate_id owl:equivalentClass ;
             sssom:object_id b:C1 ; sssom:predicate_modifier "Not" ]""",
        """[ rdf:subject a:Bell ; rdf:predicate owl:equivalentClass ; rdf:object b:C1 ;
             sssom:predicate_modifier "Not" ]""",
    ],
    ids=["axiom", "turned round", "old namespace", "slots by name", "reified"],
)
def test_a_rejected_triple_is_no_match_though_it_is_stated(rejection):
    found = read(f"{HEAD} a:Bell owl:equivalentClass b:C1 . {rejection} .")
    assert [row.rejected for row in found] == [True]


def test_axioms_that_are_no_mappings_are_passed_over():
    synonym = axiom('a:Hub skos:altLabel "nave"', 'rdfs:comment "rare"')
    match = axiom("a:Hub skos:exactMatch b:C1", 'rdfs:comment "sure" ; a:shelf 7')
    (row,) = read(f"{HEAD} {synonym} . {match} . a:Hub rdfs:subClassOf owl:Thing, a:Part .")
    assert row.metadata == {"comment": "sure", A + "shelf": "7"}


def test_a_mapping_by_an_object_property_is_read_from_its_restriction():
    restriction = "[ owl:onProperty a:fits ; owl:someValuesFrom b:C1 ]"
    (row,) = read(f"{HEAD} {axiom(f'a:Hub rdfs:subClassOf {restriction}', 'sssom:confidence 1')} .")
    assert (row.predicate, row.relation, row.entity2) == (A + "fits", "~", B + "C1")


def test_literal_mappings_and_missing_terms_are_asides():
    found = read(f"""{HEAD} a:Hub skos:exactMatch "wheel hub" .
        {axiom("a:Bell skos:exactMatch sssom:NoTermFound")} .
        [ a owl:Axiom ; sssom:subject_label "cog" ; sssom:subject_type rdfs:Literal ;
          owl:annotatedProperty skos:exactMatch ; owl:annotatedTarget b:C4 ] .""")
    assert len(found) == 0
    assert [(row.entity1 or row.label1, row.entity2 or row.label2) for row in found.asides] == [
        ("cog", B + "C4"),
        (A + "Bell", PREFIXES["sssom"] + "NoTermFound"),
        (A + "Hub", "wheel hub"),
    ]


@pytest.mark.parametrize(
    ("mapped", "published"), [("pav:authoredOn", "dct:created"), ("dct:created", "dct:issued")]
)
def test_the_dates_of_sssom_1_0_and_1_1_are_told_apart(mapped, published):
    slots = f'{mapped} "2020-01-02" ; {published} "2021-03-04" ; pav:authoredBy who:2, who:1'
    (row,) = read(f"{HEAD} {axiom('a:Hub skos:exactMatch b:C1', slots)} .")
    assert row.metadata == {
        "mapping_date": "2020-01-02",
        "publication_date": "2021-03-04",
        "author_id": "who:1|who:2",
    }


def test_a_declared_extension_gets_its_column():
    found = read(f"""{HEAD} [] a sssom:MappingSet ;
        sssom:extension_definitions [ sssom:slot_name "ext_shelf" ; sssom:property a:shelf ] ;
        sssom:mappings {axiom("a:Hub skos:exactMatch b:C1", "a:shelf 7")} .""")
    assert found.correspondences[0].metadata == {"ext_shelf": "7"}
    definition = {"slot_name": "ext_shelf", "property": "a:shelf"}
    assert found.metadata == {"extension_definitions": [definition]}


def test_rows_of_several_sets_keep_their_own_licence():
    sets = (
        f"a:set{n} dct:license b:licence{n} ; sssom:mappings {axiom(f'a:Hub owl:sameAs b:C{n}')} ."
        for n in (1, 2)
    )
    found = read(HEAD + "\n".join(sets))
    assert [row.metadata for row in found] == [
        {"license": f"{B}licence{n}", "mapping_source": f"a:set{n}"} for n in (1, 2)
    ]
    assert "2 mapping sets" in found.warnings[0]


def test_metadata_that_would_fill_the_memory_when_copied_is_refused():
    members = ", ".join(f"a:{number}" for number in range(1000))
    long_set = f'a:one rdfs:comment "{"x" * 100_000}" ; sssom:mappings {members} .'
    with pytest.raises(LimitError, match=r"^alignment: .* copied into its 1,000 rows"):
        read(f"{HEAD} {long_set} a:two a sssom:MappingSet .")


def test_an_empty_mapping_set_is_an_alignment():
    assert read(f"{HEAD} a:set a sssom:MappingSet .").metadata == {"mapping_set_id": A + "set"}


def test_triples_added_to_our_turtle_join_its_rows():
    added = f"<{A}Fork> <{SKOS}narrowMatch> <{B}C9> .".encode()
    found = read(alignment.write(FULL, "turtle") + added)
    assert cells(found) == [*cells(FULL), (A + "Fork", ">", B + "C9")]


@pytest.mark.parametrize(
    "template",
    [
        "<urn:a> <{p}> <urn:b> .",
        "<urn:a><{p}><urn:b>.",
        "<urn:a> <{p}> <urn:b> <urn:graph> .",
        "<urn:graph> {{ <urn:a> <{p}> <urn:b> }}",
        "{{ <urn:a> <{p}> <urn:b> }}",
        "# mappings\rPREFIX\tx: <urn:>\rx:a <{p}> x:b .",
        '{{"@id": "urn:a", "{p}": {{"@id": "urn:b"}}}}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rdf_is_recognised_however_it_begins(template, encoding):
    content = template.format(p=SKOS + "exactMatch").encode(encoding)
    assert cells(read(content)) == [("urn:a", "=", "urn:b")]


@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        (axiom("a:Hub owl:sameAs b:C1", "sssom:confidence 30"), f"{A}Hub.*confidence '30'"),
        (axiom("a:Hub owl:sameAs b:C1, b:C2", "sssom:confidence 1"), "several values for object"),
        ('a:Hub owl:sameAs b:C1 {| sssom:predicate_modifier "Not" |}', "no subject_id"),
    ],
    ids=range(3),
)
def test_a_mapping_that_cannot_be_understood_is_refused(statements, cause):
    with pytest.raises(ParseError, match=cause):
        read(f"{HEAD} {statements} .")


def test_a_rejection_that_gives_its_triple_as_curies_in_text_speaks_for_that_triple():
    found = read(
        f"@prefix a: <{A}> . @prefix b: <{B}> . @prefix sssom: <https://w3id.org/sssom/> .\n"
        "@prefix skos: <http://www.w3.org/2004/02/skos/core#> . a:Hub skos:exactMatch b:C1 .\n"
        '[] sssom:subject_id "a:Hub" ; sssom:predicate_id "skos:exactMatch" ;\n'
        '   sssom:object_id "b:C1" ; sssom:predicate_modifier "Not" .'
    )
    assert [(row.entity1, row.entity2, row.rejected) for row in found] == [
        (A + "Hub", B + "C1", True)
    ]
