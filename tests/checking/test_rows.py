import pytest

import ontoweld
from ontoweld import Alignment, Correspondence
from tests.checking.samples import OBO, SOURCE, TARGET, brief, check

MODIFIER = ["predicate_modifier"]


def test_a_repeated_row_is_a_doubt_that_names_the_first():
    report = check(
        "S:1 exact T:1 1", "S:2 exact T:2 1", f"{OBO}S_1 exact T:1 0.9", columns=["confidence"]
    )
    assert brief(report) == [("doubt", "duplicate", 4)]
    assert report.findings[0].problem == "It repeats line 2."
    assert [row.line for row in report.findings[0].other_rows] == [2]


def test_rows_without_lines_are_named_by_their_ends():
    (found,) = ontoweld.check(
        SOURCE, TARGET, Alignment([Correspondence("S:1", "T:1")] * 2)
    ).findings
    assert found.problem == "It repeats the row S:1 = T:1."


def test_a_mapping_may_be_stated_for_each_piece_of_evidence_and_from_both_sides():
    rows = "S:1 exact T:1 who:1", "S:1 exact T:1 who:2", "T:1 exact S:1 who:1"
    assert check(*rows, columns=["author_id"]).findings == []


@pytest.mark.parametrize(
    ("accepted", "rejected", "severity"),
    [
        ("S:1 exact T:1", "S:1 exact T:1", "error"),
        ("S:1 broad T:1", "T:1 narrow S:1", "error"),
        ("S:1 exact T:1", "S:1 owl:equivalentClass T:1", "doubt"),
        ("S:1 broad T:1", "S:1 exact T:1", None),
        ("S:1 related T:1", "S:1 close T:1", None),
    ],
)
def test_a_pair_that_is_both_accepted_and_rejected(accepted, rejected, severity):
    report = check(f"{accepted} -", f"{rejected} Not", columns=MODIFIER)
    assert brief(report) == ([(severity, "accepted_and_rejected", 2)] if severity else [])


def test_two_relations_for_a_pair_are_a_doubt_unless_one_is_loose():
    report = check("S:1 exact T:1", "S:1 broad T:1", "S:2 exact T:2", "S:2 oio:hasDbXref T:2")
    assert [each.problem for each in report.doubts] == [
        "S:1 “bell” is narrower than T:1 “Bell” here, but equivalent to it on line 2."
    ]


def test_several_exact_matches_are_one_error_that_names_them_all():
    (found,) = check("S:1 exact T:1", "S:1 exact T:2", "S:1 exact T:3").findings
    assert (found.severity, found.entity, found.row.line) == ("error", OBO + "S_1", 4)
    assert found.problem == (
        "S:1 “bell” has 3 exact matches: "
        "T:1 “Bell” (line 2), T:2 “Saddle” (line 3) and T:3 “Pedal” (line 4)."
    )


@pytest.mark.parametrize(
    ("rows", "severity"),
    [
        (["S:1 exact T:1 - -", "S:2 exact T:1 - -"], "error"),
        (["S:1 exact T:1 - 1:n", "S:1 exact T:2 - 1:n"], "doubt"),
        (["S:1 exact T:1 - n:1", "S:1 exact T:2 - n:1"], "error"),
        (["S:3 exact T:3 - -", "S:4 exact T:3 - -"], "doubt"),
        (["S:1 exact MESH:1 - -", "S:1 exact MESH:2 - -"], "doubt"),
        (["S:1 exact T:1 - -", "S:1 exact U:1 - -"], None),
        (["S:2 exact T:2 - -", "S:2 exact T:4 - -"], None),
        (["S:1 exact T:1 - -", "S:1 exact T:2 Not -"], None),
        (["S:1 exact T:1 - -", "S:90 exact T:1 - -"], None),
        (["S:1 oio:hasDbXref T:1 - -", "S:1 oio:hasDbXref T:2 - -"], None),
    ],
)
def test_which_exact_matches_rival_each_other(rows, severity):
    report = check(*rows, columns=[*MODIFIER, "mapping_cardinality"])
    found = [each.severity for each in report.findings if each.kind == "several_exact_matches"]
    assert found == ([severity] if severity else [])


def test_many_to_many_allows_several_exact_matches():
    assert check("S:1 exact T:1", "S:1 exact T:2", many_to_many=True).findings == []


@pytest.mark.parametrize(("searched", "count"), [("obo:t", 1), ("-", 1), ("obo:mesh", 0)])
def test_no_term_found_is_at_odds_only_with_a_match_in_that_vocabulary(searched, count):
    rows = "S:1 exact T:1 obo:t", f"S:1 exact sssom:NoTermFound {searched}"
    report = check(*rows, columns=["object_source"])
    assert brief(report) == [("doubt", "matched_and_unmatched", 3)] * count


@pytest.mark.parametrize("bare_is_rejected", [True, False])
def test_a_row_without_a_predicate_is_at_odds_with_any_of_its_relation(bare_is_rejected):
    exact = "http://www.w3.org/2004/02/skos/core#exactMatch"
    bare = Correspondence("S:1", "T:1", rejected=bare_is_rejected)
    named = Correspondence("S:1", "T:1", rejected=not bare_is_rejected, predicate=exact)
    report = ontoweld.check(SOURCE, TARGET, Alignment([bare, named]))
    assert brief(report) == [("error", "accepted_and_rejected", None)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("skos:exactMach", "skos:exactMatch"),
        ("skos:exactmatch", "skos:exactMatch"),
        ("skso:broadMatch", "skos:broadMatch"),
        ("owl:exactMatch", "skos:exactMatch"),
        ("https://www.w3.org/2004/02/skos/core#closeMatch", "skos:closeMatch"),
        ("oio:hasDBXref", "oboInOwl:hasDbXref"),
        ("semapv:crossSpecieExactMatch", "semapv:crossSpeciesExactMatch"),
        ("owl:equivalentTo", None),
    ],
)
@pytest.mark.parametrize("row", ["S:1 {} T:1", "T:1 {} S:1", "S:1 {} sssom:NoTermFound"])
def test_a_predicate_that_does_not_exist_is_an_error(row, written, meant):
    report = check(row.format(written))
    assert brief(report) == [("error", "unknown_predicate", 2)]
    advice = f"Write {meant}." if meant else "Use one that exists, such as skos:exactMatch."
    assert report.findings[0].advice == advice


def test_a_misspelt_word_for_a_relation_is_an_error():
    report = ontoweld.check(SOURCE, TARGET, b"source,relation,target\nS:1,exactMach,T:1\n")
    assert [each.problem for each in report.errors] == ["There is no predicate exactMach."]


@pytest.mark.parametrize(
    "predicate",
    ["skos:broader", "rdfs:seeAlso", "rdf:type", "oboInOwl:hasDbXref", "semapv:isomorphicMatch",
     "RO:0002162", "https://schema.org/sameAs", "sssom:superClassOf"],
)  # fmt: skip
def test_any_other_predicate_is_allowed(predicate):
    assert check(f"S:1 {predicate} T:1").findings == []


@pytest.mark.parametrize(
    ("match", "denial", "is_error"),
    [
        ("exact", "S:1 owl:differentFrom T:1 -", True),
        ("owl:sameAs", "T:1 owl:differentFrom S:1 -", True),
        ("exact", "S:1 owl:disjointWith T:1 -", True),
        ("broad", "T:1 owl:disjointWith S:1 -", True),
        ("broad", "S:1 owl:differentFrom T:1 -", False),
        ("close", "S:1 owl:differentFrom T:1 -", False),
        ("exact", "S:1 owl:differentFrom T:1 Not", False),
    ],
)
def test_a_match_of_terms_that_are_said_to_differ(match, denial, is_error):
    report = check(f"S:1 {match} T:1 -", denial, columns=MODIFIER)
    assert brief(report) == [("error", "accepted_and_rejected", 2)] * is_error


def test_triples_with_a_misspelt_predicate_or_a_difference_are_checked_too():
    text = f"""@prefix s: <{OBO}S_> . @prefix t: <{OBO}T_> .
    @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    @prefix owl: <http://www.w3.org/2002/07/owl#> .
    s:1 skos:exactMatch t:1 ; owl:differentFrom t:1 ; owl:disjointWith s:2 ; skos:note "A note" .
    s:2 skos:exactMach t:2 ."""
    report = ontoweld.check(SOURCE, TARGET, text.encode())
    assert [each.kind for each in report.findings] == ["unknown_predicate", "accepted_and_rejected"]
    assert report.rows == 3
