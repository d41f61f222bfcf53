import pytest

from ontoweld.errors import LimitError
from ontoweld.ontology import Link
from tests.ontology.samples import links, turtle


def some(predicate, filler):
    return f"[ a owl:Restriction ; owl:onProperty {predicate} ; owl:someValuesFrom {filler} ]"


@pytest.mark.parametrize(
    ("axioms", "parents"),
    [
        (":A rdfs:subClassOf :B, :A, owl:Thing", ["AB"]),
        (":A rdfs:subPropertyOf :B", ["AB"]),
        (":A skos:broader :B . :B a skos:Concept . :C skos:narrower :B", ["AB", "BC"]),
        (
            ":A rdfs:subClassOf [ owl:intersectionOf (:B [ owl:intersectionOf (:C) ]) ]",
            ["AB", "AC"],
        ),
        (f":A owl:equivalentClass [ owl:intersectionOf (:B {some(':p', ':C')}) ]", ["AB"]),
        (":A owl:intersectionOf (:B :C)", ["AB", "AC"]),
        (":A owl:equivalentClass [ owl:unionOf (:B :C) ]", ["BA", "CA"]),
        (":A owl:disjointUnionOf (:B :C)", ["BA", "CA"]),
        ("[ owl:unionOf (:B :C) ; rdfs:subClassOf :A ]", ["BA", "CA"]),
        (":A rdfs:subClassOf [ owl:unionOf (:B :C) ]", []),
        (":A rdfs:subClassOf [ owl:complementOf :B ]", []),
        ("[ owl:intersectionOf (:B :C) ; rdfs:subClassOf :A ]", []),
        (":A owl:equivalentClass [ owl:unionOf (:B [ owl:intersectionOf (:C :D) ]) ]", ["BA"]),
        (":A owl:equivalentClass [ owl:intersectionOf (:B [ owl:unionOf (:C :D) ]) ]", ["AB"]),
    ],
)
def test_parents_are_those_that_the_axioms_entail(axioms, parents):
    assert links(turtle(axioms + " ."), Link.PARENT) == set(map(tuple, parents))


@pytest.mark.parametrize(
    ("predicate", "link"),
    [
        ("obo:BFO_0000050", Link.PART_OF),
        (":UNDEFINED_part_of", Link.PART_OF),
        (":isPartOf", Link.PART_OF),
        ("fma:regional_part_of", Link.PART_OF),
        (":R82", Link.PART_OF),
        (":inside", Link.PART_OF),
        (":counterpart_of", Link.OTHER),
        (":has_part", Link.OTHER),
    ],
)
def test_existential_restrictions_give_part_of_or_other(predicate, link):
    ontology = turtle(f"""
        :R82 a owl:ObjectProperty ; rdfs:label "Is_Physical_Part_Of" .
        :inside rdfs:subPropertyOf :R82 . :A rdfs:subClassOf {some(predicate, ":B")} .""")
    assert links(ontology, link) == {("A", "B")}
    assert links(ontology, Link.OTHER) | links(ontology, Link.PART_OF) == {("A", "B")}


def test_only_restrictions_that_demand_a_filler_give_links():
    ontology = turtle(f""":A rdfs:subClassOf
        [ owl:onProperty :p ; owl:allValuesFrom :All ],
        [ owl:onProperty :p ; owl:qualifiedCardinality 0 ; owl:onClass :None ],
        [ owl:onProperty :p ; owl:qualifiedCardinality 10 ; owl:onClass :Ten ],
        {some(":p", f"[ owl:intersectionOf (:Inner {some(':p', ':Far')}) ]")} .""")
    assert links(ontology, Link.OTHER) == {("A", "Ten"), ("A", "Inner")}


@pytest.mark.parametrize(
    ("axioms", "pairs"),
    [
        (":A owl:disjointWith :B", ["AB"]),
        ("[ a owl:AllDisjointClasses ; owl:members (:A :B :C) ]", ["AB", "AC", "BC"]),
        (":A owl:disjointUnionOf (:B :C)", ["BC"]),
        (":A owl:disjointWith [ owl:unionOf (:B :C) ]", ["AB", "AC"]),
        (":A rdfs:subClassOf [ owl:complementOf :B ]", ["AB"]),
        (":A owl:disjointWith [ owl:intersectionOf (:B :C) ]", []),
        (":A a :C . :B a :C . [ a owl:AllDifferent ; owl:members (:A :B) ]", []),
    ],
)
def test_disjointness_is_symmetric_and_entailed(axioms, pairs):
    expected = {tuple(pair[::step]) for pair in pairs for step in (1, -1)}
    assert links(turtle(axioms + " ."), Link.DISJOINT) == expected


def test_a_huge_disjoint_set_is_left_out_with_a_warning():
    members = " ".join(f":C{number}" for number in range(3000))
    ontology = turtle(f"[ a owl:AllDisjointClasses ; owl:members ({members}) ] .")
    assert (len(ontology), ontology.links[Link.DISJOINT].nnz) == (3000, 0)
    assert "3,000 mutually disjoint" in ontology.warnings[0]


def test_domains_and_ranges_link_to_each_member_of_a_union():
    ontology = turtle("""
        :p rdfs:domain [ owl:unionOf (:A :B) ] ; rdfs:range :C ; owl:inverseOf :q .
        :r a rdf:Property ; schema:domainIncludes :A, :C ; schema:rangeIncludes :B .""")
    assert links(ontology, Link.DOMAIN) == {("p", "A"), ("p", "B"), ("r", "A"), ("r", "C")}
    assert links(ontology, Link.RANGE) == {("p", "C"), ("r", "B")}
    assert links(ontology, Link.INVERSE) == {("p", "q"), ("q", "p")}


def test_individuals_link_to_their_classes_and_to_each_other():
    ontology = turtle(
        ":ann a :Person ; :knows :bob ; owl:sameAs :anne . :bob a :Person . :anne a :Person ."
    )
    assert links(ontology, Link.TYPE) == {(name, "Person") for name in ("ann", "anne", "bob")}
    assert links(ontology, Link.OTHER) == {("ann", "bob")}
    assert links(ontology, Link.EQUIVALENT) == {("ann", "anne"), ("anne", "ann")}


def test_a_cycle_thousands_of_classes_deep_is_read():
    ontology = turtle("".join(f":C{n} rdfs:subClassOf :C{(n + 1) % 5000} ." for n in range(5000)))
    assert (len(ontology), ontology.links[Link.PARENT].nnz) == (5000, 5000)


def test_circular_lists_and_expressions_end():
    ontology = turtle(""":A rdfs:subClassOf _:x . _:x owl:intersectionOf _:l .
        _:l rdf:first :B ; rdf:rest [ rdf:first _:x ; rdf:rest _:l ] .""")
    assert links(ontology, Link.PARENT) == {("A", "B")}


def test_expressions_that_unfold_quadratically_are_refused():
    members = " ".join(f":C{number}" for number in range(1500))
    with pytest.raises(LimitError, match="too often to be unfolded"):
        turtle(
            f"[ owl:unionOf ({members}) ; rdfs:subClassOf [ owl:intersectionOf ({members}) ] ] ."
        )
