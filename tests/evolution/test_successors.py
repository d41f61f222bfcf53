import pytest

from ontoweld import ontology
from ontoweld.evolution.successors import sole_successor, successors_of
from ontoweld.io.documents import Document
from ontoweld.ontology.identifiers import OBO, SKOS
from tests.evolution.samples import S, dead, onto


def offered(new, former=None):
    found = successors_of(S + "a", new, former)
    return [f"{each.how} {each.entity.removeprefix(S)} {each.status}" for each in found]


@pytest.mark.parametrize(
    ("new", "expected", "sole"),
    [
        (onto(S, "a"), [], None),
        (onto(S, "c", a=dead("b"), b=dead("c")), ["replaced_by c live"], "c"),
        (onto(S, a=dead("b"), c={"merged": "b"}), ["replaced_by c live"], "c"),
        (onto(S, b={"merged": "a"}), ["merged b live"], "b"),
        (onto(S, a=dead("far")), ["replaced_by far outside"], None),
        (onto(S, "b", a=dead("b far")), ["replaced_by b live", "replaced_by far outside"], None),
        (onto(S, "b", a=dead(consider="b")), ["consider b live"], None),
        (onto(S, "b c", a=dead("b", "c")), ["replaced_by b live", "consider c live"], "b"),
        (onto(S, "c", a=dead("b", "c"), b=dead("c")), ["replaced_by c live"], "c"),
        (
            onto(S, "c", a=dead("b"), b=dead(consider="c")),
            ["replaced_by b deprecated", "consider c live"],
            None,
        ),
        (onto(S, "c", a=dead(consider="b"), b=dead("c")), ["consider c live"], None),
        (onto(S, a=dead("b"), b=dead("a")), [], None),
    ],
)
def test_chains_are_followed_to_their_ends(new, expected, sole):
    assert offered(new) == expected
    found = sole_successor(successors_of(S + "a", new))
    assert (found and found.label) == sole


def test_the_old_version_speaks_for_a_term_that_was_dropped():
    assert offered(onto(S, "b"), onto(S, "b", a=dead("b"))) == ["replaced_by b live"]


@pytest.mark.parametrize(
    "text",
    [
        "[Term]\nid: T:1\nis_obsolete: true\nreplaced_by: FAR:1\nconsider: T:2 ! two\n\n"
        "[Term]\nid: T:2\nname: two\n",
        "id,label,obsolete,replaced by,consider\nT:1,one,true,FAR:1,T:2\nT:2,two,,,\n",
        f"@prefix o: <{OBO}> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
        "o:T_2 a owl:Class . o:T_1 a owl:Class ; o:IAO_0100001 o:FAR_1 ;"
        ' <http://www.geneontology.org/formats/oboInOwl#consider> "T:2" .',
    ],
    ids=["OBO", "table", "Turtle"],
)
def test_every_syntax_keeps_outside_successors_and_terms_to_consider(text):
    read = ontology.read(Document("source", text.encode()))
    assert read.iris == [OBO + "T_1", OBO + "T_2"]
    assert read.outside_successors == {OBO + "T_1": [OBO + "FAR_1"]}
    assert (read.consider, read.gap) == ({OBO + "T_1": [OBO + "T_2"]}, "")


def test_a_term_that_is_only_said_to_be_replaced_has_its_successor():
    text = f"<{S}b> a <{SKOS}Concept> ; <http://purl.org/dc/terms/replaces> <{S}a> ."
    assert offered(ontology.read(Document("source", text.encode()))) == ["replaced_by b live"]


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        ("import: http://example.org/more.obo\n[Term]\nid: T:1\n", "imports that were not read"),
        ("[Term]\nid: T:1\nis_a: T:2\n", "parents are not defined"),
        ("id,label\nT:1,one\nT:2\n", "line 3 holds only"),
    ],
)
def test_an_ontology_says_when_it_was_not_read_whole(text, gap):
    assert ontology.read(Document("source", text.encode())).gap.startswith(gap)


def test_an_alt_id_of_two_terms_has_no_sole_successor():
    text = "[Term]\nid: T:1\nalt_id: T:9\n\n[Term]\nid: T:2\nalt_id: T:9\n"
    found = successors_of(OBO + "T_9", ontology.read(Document("source", text.encode())))
    assert {each.entity for each in found} == {OBO + "T_1", OBO + "T_2"}
    assert sole_successor(found) is None
