import pytest

import ontoweld
from tests.checking.samples import OBO, SOURCE, SOURCE_TERMS, TARGET, brief, check, obo


def test_a_sound_alignment_has_no_findings(examples):
    names = "source.ttl", "target.owl", "reference.sssom.tsv"
    report = ontoweld.check(*(examples / name for name in names))
    assert (report.passed, report.findings, report.rows, report.warnings) == (True, [], 51, [])


@pytest.mark.parametrize("predicate", ["exact", "related", "oio:hasDbXref"])
def test_an_unknown_end_is_an_error(predicate):
    report = check("S:1 exact T:1", f"S:2 {predicate} T:77")
    (found,) = report.findings
    assert (report.passed, found.kind, found.row.line) == (False, "unknown", 3)
    assert (found.side, found.entity) == ("target", OBO + "T_77")
    assert found.problem == "The target has no T:77."


def test_an_unknown_obo_identifier_is_an_error_though_no_file_declares_its_prefix():
    source = f"<{OBO}S_1> a <http://www.w3.org/2002/07/owl#Class> .".encode()
    assert brief(check("S:1 exact T:1", "S:7 exact T:2", source=source)) == [
        ("error", "unknown", 3)
    ]


@pytest.mark.parametrize("written", ["s:2", "S:002", "S_2", "https://purl.obolibrary.org/obo/S_2"])
def test_a_misspelt_identifier_is_not_taken_for_another_vocabulary(written):
    (found,) = check("S:1 exact T:1", f"{written} exact T:2").errors
    assert found.advice.startswith("Did you mean S:2 “saddle”?")


def test_an_end_that_may_be_in_an_unread_import_is_a_doubt():
    source = obo("s", *SOURCE_TERMS, header="import: https://example.org/parts.obo")
    report = check("S:7 exact T:2", "S:14 exact T:3", source=source)
    assert brief(report) == [("error", "obsolete", 3), ("doubt", "unknown", 2)]
    assert "not read whole" in report.doubts[0].problem


def test_an_end_in_a_vocabulary_that_is_only_quoted_is_a_doubt_even_if_that_is_the_larger():
    report = check("S:1 exact U:77", "S:2 exact T:77")
    assert brief(report) == [("error", "unknown", 3), ("doubt", "unknown", 2)]


def test_an_annotation_property_is_not_unknown():
    prefixes = "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <https://%s.example/> ."
    body = ":Bell a owl:Class . :note a owl:AnnotationProperty ."
    source, target = ((prefixes % host + body).encode() for host in "ab")
    rows = [f"https://a.example/{name} exact https://b.example/{name}" for name in ("Bell", "note")]
    assert check(*rows, source=source, target=target).findings == []


def test_rows_to_a_third_vocabulary_give_one_doubt_and_their_other_end_is_still_checked():
    report = check("S:1 exact T:1", "S:1 exact MESH:D1", "S:14 exact MESH:D2")
    assert brief(report) == [("error", "obsolete", 4), ("doubt", "other_vocabulary", 3)]
    assert report.doubts[0].problem.endswith(
        "“MESH:”, so such ends were not checked: in this row and 1 more."
    )


@pytest.mark.parametrize("row", ["A:1 exact B:1", "S:1 exact B:1"])
def test_an_alignment_of_other_ontologies_fails(row):
    assert [each.kind for each in check(row).errors] == ["unrelated"]


def test_an_alignment_without_rows_says_so():
    report = ontoweld.check(SOURCE, TARGET, ontoweld.Alignment([]))
    assert (report.passed, report.warnings) == (True, ["the alignment has no rows"])


@pytest.mark.parametrize(
    ("term", "kind", "successors", "offer", "advice"),
    [
        ("S:10", "obsolete", ["S_1"], "Its successor is S:1 “bell”.", "Replace it with S:1."),
        ("S:90", "merged", ["S_1"], "Its successor is S:1 “bell”.", "Replace it with S:1."),
        (
            "S:12",
            "obsolete",
            ["S_2", "S_3"],
            "consider S:2 “saddle” and S:3 “pedal”.",
            "Map to the",
        ),
        ("S:13", "obsolete", ["X_7"], "Its successor is X:7 (not in this ontology).", "Map to the"),
        ("S:14", "obsolete", [], "It has no successor.", "Map to another term"),
    ],
)
def test_a_retired_end_is_an_error_that_names_its_successors(term, kind, successors, offer, advice):
    (found,) = check(f"{term} exact T:1").findings
    assert (found.severity, found.kind) == ("error", kind)
    assert [each.entity for each in found.successors] == [OBO + name for name in successors]
    assert found.problem.endswith(offer)
    assert found.advice.startswith(advice)


@pytest.mark.parametrize(
    ("other", "advice"),
    [
        ("S:1 exact T:1 -", "Remove the row: line 3 already has this mapping for S:1."),
        ("S:1 exact T:1 Not", "Remove the row: line 3 rejects this mapping for S:1."),
        (
            "S:1 exact T:2 -",
            "Decide between this row and line 3, where S:1 has another partner.",
        ),
        ("S:1 exact U:1 -", "Replace it with S:1."),
    ],
)
def test_the_advice_takes_the_successors_own_rows_into_account(other, advice):
    (found,) = check("S:10 exact T:1 -", other, columns=["predicate_modifier"]).findings
    assert found.advice == advice


@pytest.mark.parametrize(
    ("row", "severities"),
    [
        ("S:14 exact T:1 Not", ["doubt"]),
        ("S:77 exact T:1 Not", ["doubt"]),
        ("S:14 exact sssom:NoTermFound -", ["doubt"]),
        ("S:2 exact sssom:NoTermFound -", []),
        ("S:14 exact T:14 -", ["doubt", "doubt"]),
        ("S:14 oio:hasDbXref T:1 -", ["doubt"]),
        ("S:10 oio:hasDbXref T:1 -", ["error"]),
        ("S:2 oio:hasDbXref T:14 -", ["error"]),
        ("T:1 oio:hasDbXref S:14 -", ["error"]),
    ],
)
def test_a_row_that_misleads_nobody_is_at_most_a_doubt(row, severities):
    report = check("S:3 exact T:3 -", row, columns=["predicate_modifier"])
    assert [each.severity for each in report.findings] == severities


def test_swapped_sides_give_the_same_findings_and_a_warning():
    rows = "S:1 exact T:1", "S:2 broad T:77", "S:90 exact T:3"
    swapped = check("T:1 exact S:1", "T:77 narrow S:2", "T:3 exact S:90")
    assert swapped.findings == check(*rows).findings
    assert brief(swapped) == [("error", "unknown", 3), ("error", "merged", 4)]
    assert "were turned round" in swapped.warnings[-1]


@pytest.mark.parametrize(
    ("label", "problem"),
    [
        ("bell", None),
        ("BELL", None),
        ("bell.", None),
        ("\uff42ell", None),
        ("-", None),
        (
            "ringer",
            "The row has the label “ringer” for S:1 “bell”, of which that is only a synonym.",
        ),
        ("air_horn", "The row has the label “air horn” for S:1 “bell”."),
    ],
)
def test_a_label_that_the_ontology_does_not_give_is_a_doubt(label, problem):
    report = check(f"S:1 exact T:1 {label}", columns=["subject_label"])
    assert report.passed
    assert [each.problem for each in report.findings] == ([problem] if problem else [])


def test_a_label_in_another_language_or_for_an_unlabelled_term_is_not_stale():
    source = f"""@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    <{OBO}S_1> a rdfs:Class ; rdfs:label "bell"@en, "Klingel"@de . <{OBO}S_2> a rdfs:Class ."""
    rows = "S:1 close T:1 Klingel", "S:2 close T:2 saddle"
    assert check(*rows, columns=["subject_label"], source=source.encode()).findings == []


def test_the_term_that_has_the_rows_label_is_named():
    report = check("S:77 exact T:2 Saddle", "S:1 exact T:3 pedal", columns=["subject_label"])
    assert [each.advice for each in report.findings] == [
        "See whether S:2, which has this label, is the same term.",
        "It is the label of S:3: correct it, or the identifier.",
    ]


def test_a_term_that_is_no_longer_defined_still_has_its_successor():
    source = f"""@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix : <{OBO}> .
    :S_1 a owl:Class . :S_7 :IAO_0100001 :S_1 ."""
    (found,) = check("S:7 exact T:1", source=source.encode()).findings
    assert (found.kind, found.advice) == ("obsolete", "Replace it with S:1.")


def test_a_successor_is_not_urged_over_a_term_to_consider():
    source = obo("s", *SOURCE_TERMS, "S:20|horn|is_obsolete: true|replaced_by: S:1|consider: S:2")
    (found,) = check("S:20 exact T:1", source=source).findings
    assert found.advice == "Replace it with S:1, unless a term to consider fits better."


def test_a_merged_end_is_found_in_a_row_that_goes_the_other_way():
    report = check("S:2 exact T:2", "S:3 exact T:3", "X:1 exact S:90")
    assert ("error", "merged", 4) in brief(report)


def test_a_word_in_place_of_an_identifier_is_no_imported_term():
    assert brief(check("S:1 exact T:1", "S:2 exact TODO")) == [("error", "unknown", 3)]
