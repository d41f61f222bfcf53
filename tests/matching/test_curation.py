from datetime import date

import pytest

import ontoweld
from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.alignment.predicates import read_relation
from ontoweld.matching.decide.review import Review
from ontoweld.options import Options
from tests.matching.samples import align, build, pairs

IDENTITIES = [
    "=", "skos:exactMatch", "owl:equivalentClass", "semapv:crossSpeciesExactMatch", "hasDbXref",
    "http://www.geneontology.org/formats/oboInOwl#hasDbXref", "https://schema.org/sameAs",
]  # fmt: skip


def known(one, two, written="=", **more):
    fields, metadata = read_relation(written)
    return Alignment([Correspondence(one, two, metadata=metadata, **fields, **more)])


@pytest.fixture(scope="module")
def sides():
    return build("s:", "anvil").build(), build("t:", "anvil, forge").build()


@pytest.mark.parametrize("predicate", IDENTITIES)
def test_an_identity_settles_a_term_and_a_clash_is_reported(matcher, sides, predicate):
    found = align(matcher, *sides, known("s:anvil", "t:forge", predicate))
    assert not pairs(found)
    assert found.correspondences[0].conflict.startswith("the matcher prefers 'anvil' = 'anvil'")
    assert [row.reason.code for row in found.left_out] in ([], ["known_partner"])


@pytest.mark.parametrize(
    "predicate", ["skos:closeMatch", "skos:broadMatch", "semapv:crossSpeciesBroadMatch"]
)
def test_a_looser_row_settles_nothing(matcher, sides, predicate):
    found = align(matcher, *sides, known("s:anvil", "t:forge", predicate))
    assert pairs(found) == {("anvil", "anvil")}


@pytest.mark.parametrize("rejected", [False, True])
def test_a_cross_reference_is_not_proposed_again_as_an_equivalence(matcher, sides, rejected):
    found = align(matcher, *sides, known("s:anvil", "t:anvil", "hasDbXref", rejected=rejected))
    assert not pairs(found)
    assert found.correspondences[0].conflict is None
    assert [row.reason.code for row in found.left_out] == ["rejected"] * rejected


@pytest.mark.parametrize(
    ("partner", "is_free"),
    [("x:anvil", True), ("mesh:D1", True), ("t:retired", True), ("t:of_a_later_release", False)],
)
def test_a_term_is_settled_only_within_its_partners_namespace(matcher, partner, is_free):
    target = build("t:", "anvil").entity("x:anvil", "anvil").entity("t:retired", deprecated=True)
    found = align(matcher, build("s:", "anvil"), target, known("s:anvil", partner), top_k=1)
    assert any(row.entity2 == "t:anvil" for row in found) is is_free


def test_partners_in_two_namespaces_are_no_conflict(matcher):
    rows = Alignment([*known("s:anvil", "t:anvil"), *known("s:anvil", "x:anvil")])
    found = align(matcher, build("s:", "anvil"), build("t:", "anvil").entity("x:anvil"), rows)
    assert [row.conflict for row in found if row.known] == [None, None]


def test_accepting_a_pair_in_a_review_lets_in_no_rival_from_another_namespace(matcher):
    source, target = build("s:", "anvil").build(), build("t:", "anvil").entity("x:anvil").build()
    result = align(matcher, source, target, threshold=0.01, top_k=2)
    found = Review(source, target, result).apply(known("s:anvil", "t:anvil"), Options())
    assert [row.entity2 for row in found if row.entity1 == "s:anvil"] == ["t:anvil"]


def test_a_review_keeps_a_settled_term_and_its_clash_until_the_row_is_rejected(matcher, sides):
    result = align(
        matcher, *sides, known("s:anvil", "t:forge", "hasDbXref"), threshold=0.01, top_k=1
    )
    review = Review(*sides, result)
    assert list(review.apply(Alignment([]), Options())) == list(result)
    rejection = known("s:anvil", "t:forge", "hasDbXref", rejected=True)
    assert ("anvil", "anvil") in pairs(review.apply(rejection, Options()))


def obo(prefix, *names):
    terms = (f"[Term]\nid: {prefix}:{n}\nname: {name}\n" for n, name in enumerate(names, 1))
    return "\n".join([f"format-version: 1.2\nontology: {prefix.lower()}\n", *terms]).encode()


HEADER = (
    "#curie_map:\n#  fish: http://purl.obolibrary.org/obo/AA_\n"
    "#  mouse: http://purl.obolibrary.org/obo/BB_\n#  orcid: https://orcid.org/\n"
    "subject_id\tpredicate_id\tobject_id\tmapping_justification\tauthor_id\n"
)
ROW = "{}\tsemapv:crossSpeciesExactMatch\t{}\tsemapv:{}\t{}\n"


@pytest.mark.parametrize("way", [1, -1])
def test_only_new_rows_are_written_as_the_given_ones_are(way):
    sides = obo("AA", "liver", "kidney", "heart"), obo("BB", "liver", "kidney", "heart", "spleen")
    given = HEADER + "".join(
        ROW.format(*pair[::way], "ManualMappingCuration", "orcid:0")
        for pair in (("fish:1", "mouse:1"), ("fish:3", "mouse:4"))
    )
    found = ontoweld.match(*sides, input_alignment=given.encode(), only_new=True)
    new = ROW.format(*("fish:2", "mouse:2")[::way], "LexicalMatching", "")
    assert alignment.write(found, "sssom").decode() == HEADER + new
    assert "line 7: 'heart' = 'spleen' is known, but the matcher prefers" in found.warnings[-1]
    assert not ontoweld.match(*sides, input_alignment=(given + new).encode(), only_new=True)


def test_a_review_gives_only_new_rows_with_the_known_predicate():
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    given = HEADER + ROW.format("fish:1", "mouse:1", "ManualMappingCuration", "")
    result = ontoweld.match(*sides, input_alignment=given.encode())
    (row,) = ontoweld.review(*sides, result, only_new=True)
    assert (row.label1, row.predicate[-22:]) == ("kidney", "crossSpeciesExactMatch")


DATED = "#mapping_date: 2020-02-02\n" + HEADER + ROW.format("fish:1", "mouse:1", "Review", "")


@pytest.mark.parametrize("run", [ontoweld.match, ontoweld.annotate])
def test_the_input_alignments_date_covers_only_its_own_rows(run):
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    found = run(*sides, input_alignment=DATED.encode())
    assert "mapping_date" not in found.metadata
    assert [row.metadata.get("mapping_date") for row in found] == ["2020-02-02", None]


def test_only_new_rows_do_not_come_under_the_input_alignments_date():
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    found = ontoweld.match(*sides, input_alignment=DATED.encode(), only_new=True)
    new = ROW.format("fish:2", "mouse:2", "LexicalMatching", "")
    expected = f"#mapping_date: {date.today()}\n{HEADER}{new}"
    assert alignment.write(found, "sssom").decode() == expected
    assert found.warnings[-1].endswith("in the header, where it will cover the appended rows")


METHOD = (
    "#subject_match_field:\n#- rdfs:label\n#- skos:altLabel\n"
    "#object_preprocessing:\n#  - semapv:Stemming\n"
)


@pytest.mark.parametrize("run", [ontoweld.match, ontoweld.annotate])
def test_the_input_alignments_method_covers_only_its_own_rows(run):
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    found = run(*sides, input_alignment=(METHOD + DATED).encode())
    read = ontoweld.read_alignment(alignment.write(found, "sssom"))
    assert not {"subject_match_field", "object_preprocessing"} & read.metadata.keys()
    assert [row.metadata.get("object_preprocessing") for row in read] == ["semapv:Stemming", None]
    assert read.correspondences[0].metadata["subject_match_field"] == "rdfs:label|skos:altLabel"


@pytest.mark.parametrize("way", [1, -1])
def test_only_new_rows_do_not_come_under_the_input_alignments_method(way):
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    given = METHOD + HEADER + ROW.format("fish:1", "mouse:1", "Review", "")
    found = ontoweld.match(*sides[::way], input_alignment=given.encode(), only_new=True)
    new = ROW.format("fish:2", "mouse:2", "LexicalMatching", "")
    assert alignment.write(found, "sssom").decode() == HEADER + new
    assert "inputAlignment has its object_preprocessing in the header" in found.warnings[-1]


@pytest.mark.parametrize("rows", ["", "fish:2\tskos:exactMatch\tsssom:NoTermFound\tsemapv:R\t\n"])
def test_only_new_rows_keep_the_layout_of_a_set_without_a_row_to_copy(rows):
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver")
    found = ontoweld.match(*sides, input_alignment=(HEADER + rows).encode(), only_new=True)
    new = "fish:1\tskos:exactMatch\tmouse:1\tsemapv:LexicalMatching\t\n"
    assert alignment.write(found, "sssom").decode() == HEADER + new


def test_a_term_with_two_rows_counts_once_under_its_prefix(matcher, sides):
    rows = Alignment([*known("s:anvil", "t:anvil"), *known("s:anvil", "t:forge", "<")])
    found = align(matcher, *sides, rows).coverage["source"]
    assert (found.terms, found.unmatched, found.prefixes) == (7, 0, {"s:": 7})


def test_terms_that_are_said_to_differ_are_not_matched_and_count_as_unmatched(matcher, sides):
    found = align(matcher, *sides, known("s:anvil", "t:anvil", "owl:differentFrom"))
    assert not pairs(found)
    assert found.coverage["source"].unmatched == 1


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(("searched", "is_free"), [("x:mesh", True), ("x:bb", False), ("", False)])
def test_no_term_found_in_another_vocabulary_leaves_a_term_free(searched, is_free, way):
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    given = (
        "subject_id,object_id,object_source\nAA:1,BB:1,x:bb\nAA:1,MESH:1,x:mesh\n"
        f"AA:2,sssom:NoTermFound,{searched}\n"
    )
    found = ontoweld.match(*sides[::way], input_alignment=given.encode())
    assert [row.label1 for row in found if not row.known] == ["kidney"] * is_free


def test_only_new_rows_are_curies_beside_a_row_about_an_undeclared_vocabulary():
    sides = obo("AA", "liver", "kidney"), obo("BB", "liver", "kidney")
    rows = "AA:1\tskos:exactMatch\tBB:1\nAA:2\tskos:exactMatch\tUBERON:9\n"
    given = "subject_id\tpredicate_id\tobject_id\n" + rows
    found = ontoweld.match(*sides, input_alignment=given.encode(), only_new=True)
    assert alignment.write(found, "sssom").decode().endswith("\nAA:2\tskos:exactMatch\tBB:2\n")
