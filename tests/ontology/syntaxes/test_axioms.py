from itertools import permutations, product

import pytest

from ontoweld.errors import ParseError
from ontoweld.ontology import Kind, Link
from tests.ontology.samples import EX, kinds, links, load, names


def functional(axioms):
    return load(f"Prefix( : = <{EX}> )\nOntology(<http://example.org/o>\n{axioms}\n)")


def owl_xml(axioms):
    return load(f"""<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="{EX[:-1]}">
        <Prefix name="" IRI="{EX}"/>\n{axioms}</Ontology>""")


def test_functional_syntax_with_comments_annotations_and_awkward_literals():
    ontology = functional(r"""Import(<http://example.org/core>) Annotation(rdfs:comment "mine")
        # SubClassOf(:Commented :Out)
        SubClassOf (Annotation(Annotation(:by :me) :why "so") :A :B)
        AnnotationAssertion(rdfs:label :A "a \"#1\" (x\\"@en)
        AnnotationAssertion(skos:altLabel :A "two
lines"^^xsd:string)
        DisjointUnion(:B :C :D) DataPropertyDomain(:age :A)
        ClassAssertion(:A :i) ClassAssertion(:A _:anonymous) ClassAssertion(:A :j)
        ObjectPropertyAssertion(ObjectInverseOf(:p) :i :j)
        DLSafeRule(Body(ClassAtom(:A Variable(:x))) Head())""")
    assert kinds(ontology) == {
        **dict.fromkeys("ABCD", Kind.CLASS),
        **{"age": Kind.DATA_PROPERTY, "i": Kind.INDIVIDUAL, "j": Kind.INDIVIDUAL},
    }
    assert names(ontology, "A") == ['LABEL a "#1" (x\\@en', "EXACT two\nlines"]
    assert links(ontology, Link.PARENT) == {("A", "B"), ("C", "B"), ("D", "B")}
    assert links(ontology, Link.OTHER) == {("j", "i")}
    assert "http://example.org/core" in ontology.warnings[0]


def test_axioms_of_three_operands_link_them_all():
    ontology = functional("DisjointClasses(:A :B :C) EquivalentClasses(:D :E ObjectUnionOf(:A :B))")
    assert links(ontology, Link.DISJOINT) == set(permutations("ABC", 2))
    assert links(ontology, Link.EQUIVALENT) == set(permutations("DE"))
    assert links(ontology, Link.PARENT) == set(product("AB", "DE"))


def test_owl_xml_resolves_relative_and_abbreviated_iris():
    ontology = owl_xml("""<SubClassOf><Class IRI="#A"/><Class abbreviatedIRI=":B"/></SubClassOf>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/>
        <IRI>#A</IRI><Literal xml:lang="de">Herz</Literal></AnnotationAssertion>""")
    assert links(ontology, Link.PARENT) == {("A", "B")}
    assert names(ontology, "A") == ["LABEL Herz@de"]


@pytest.mark.parametrize(
    ("read", "axiom", "cause"),
    [
        (functional, "SubClassOf(:A)", "SubClassOf has the wrong operands"),
        (functional, "SubClassOf(:A nope:B)", "the prefix nope: is not declared"),
        (
            owl_xml,
            '<SubClassOf><Class IRI="#A"/></SubClassOf>',
            "SubClassOf has the wrong operands",
        ),
        (owl_xml, "<Declaration><Class/></Declaration>", "an entity has no IRI"),
    ],
)
def test_an_error_has_its_line(read, axiom, cause):
    with pytest.raises(ParseError, match=f"source, line 3: broken .*: {cause}"):
        read(axiom)


def test_an_unknown_axiom_is_reported():
    ontology = functional("SubClassOf(:A :B) SubclassOf(:B :C)")
    assert ontology.warnings == ("axioms of the unknown kind SubclassOf were skipped",)
