from ontoweld import ontology
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.orientation import orient, reverse
from ontoweld.io.documents import Document
from tests.alignment.samples import SKOS, A, B, cells

OBO = "http://purl.obolibrary.org/obo/"


def classes(*iris):
    text = f"@prefix a: <{A}> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
    text += "".join(f"<{iri}> a owl:Class ." for iri in iris)
    return ontology.read(Document("source", text.encode()))


SOURCE, TARGET = classes(A + "Hub", A + "Rim"), classes(B + "C1", B + "C2", OBO + "HP_1")


def oriented(*pairs, source=SOURCE):
    return orient(Alignment([Correspondence(*pair) for pair in pairs]), source, TARGET)


def test_an_alignment_the_right_way_round_is_untouched():
    found = oriented((A + "Hub", B + "C1"), (A + "Gone", B + "Gone"))
    assert cells(found) == [(A + "Hub", "=", B + "C1"), (A + "Gone", "=", B + "Gone")]
    assert found.warnings == ()


def test_one_the_wrong_way_round_is_turned_with_its_broken_rows():
    found = oriented((B + "C1", A + "Hub", "<"), (B + "Gone", A + "Gone"))
    assert cells(found) == [(A + "Hub", ">", B + "C1"), (A + "Gone", "=", B + "Gone")]
    assert "2 of the 2 given correspondences went from the target" in found.warnings[0]


def test_a_single_row_the_wrong_way_round_is_turned():
    found = oriented((A + "Hub", B + "C1"), (A + "Rim", B + "C2"), (B + "C2", A + "Hub"))
    assert [row.entity1 for row in found] == [A + "Hub", A + "Rim", A + "Hub"]


def test_terms_that_both_sides_have_turn_nothing():
    importing = classes(A + "Hub", A + "Rim", B + "C1", B + "C9")
    pairs = (A + "Hub", B + "C1"), (A + "Rim", B + "C2"), (B + "C1", B + "C9")
    assert oriented(*pairs, source=importing).warnings == ()


def test_undeclared_curies_are_resolved_against_the_ontologies():
    found = oriented(("a:Hub", "HP:1"), ("a:Rim", "HP:2"))
    assert cells(found) == [(A + "Hub", "=", OBO + "HP_1"), (A + "Rim", "=", "HP:2")]


def test_an_alignment_of_other_ontologies_is_noticed():
    assert "names no entity of either ontology" in oriented(("x:1", "y:1")).warnings[0]


def test_reversing_keeps_what_a_row_says():
    metadata = {"subject_source": "a:", "mapping_cardinality": "1:n", "comment": "c"}
    row = Correspondence(
        "a", "b", "<", predicate=SKOS + "broadMatch", label1="x", metadata=metadata
    )
    assert reverse(row) == Correspondence(
        "b",
        "a",
        ">",
        predicate=SKOS + "narrowMatch",
        label2="x",
        metadata={"object_source": "a:", "mapping_cardinality": "n:1", "comment": "c"},
    )


def test_a_predicate_without_an_inverse_is_not_stated_backwards():
    row = Correspondence("a", "b", "~", predicate=OBO + "BFO_0000050")
    assert (reverse(row).predicate, reverse(row).relation) == (None, "~")
    assert reverse(reverse(row)) == row


def test_a_curie_of_another_release_is_expanded_like_its_neighbours():
    found = oriented(("a:Hub", B + "C1"), ("a:Gone", B + "C2"), ("x:1", B + "C2"))
    assert [row.entity1 for row in found] == [A + "Hub", A + "Gone", "x:1"]


def test_literal_mappings_are_resolved_and_turned_too():
    literal = Correspondence("", "a:Hub", label1="nave", metadata={"subject_type": "rdfs literal"})
    (row,) = orient(Alignment([], asides=[literal]), SOURCE, TARGET).asides
    assert (row.entity1, row.entity2, row.label2) == (A + "Hub", "", "nave")
    assert row.metadata == {"object_type": "rdfs literal"}
