import json

import pytest

import ontoweld
from ontoweld import Alignment, Correspondence, InputError
from tests.annotation.sheets.samples import OBO, VOCABULARY, annotate, column, labels, rows, typed

TERMS = ["fever", "cough", "tax return", "fever"]
HEADER = "subject_label\tsubject_type\tpredicate_id\tpredicate_modifier\tobject_id\n"


def literals(*decisions):
    lines = ("{}\trdfs literal\tskos:{}Match\t{}\t{}\n".format(*each) for each in decisions)
    return (HEADER + "".join(lines)).encode()


DECIDED = literals(
    ("Fever", "exact", "Not", "S:1"),
    ("cough", "exact", "", "sssom:NoTermFound"),
    ("tax return", "broad", "", "S:3"),
)


@pytest.fixture(scope="module")
def sheet():
    return annotate(TERMS).write()


def test_terms_without_ids_are_literals_in_sssom(tmp_path):
    from sssom.parsers import parse_sssom_table

    (path := tmp_path / "a.sssom.tsv").write_bytes(annotate(TERMS).write("sssom"))
    table = parse_sssom_table(path).df.sort_values("object_id")
    assert table[["subject_label", "subject_type", "object_id"]].values.tolist() == [
        ["fever", "rdfs literal", "S:1"],
        ["cough", "rdfs literal", "S:2"],
    ]


@pytest.mark.parametrize("format", ["sssom", "json", "alignment", "turtle"])
def test_an_answer_reads_back_as_decisions(format):
    again = annotate(["cough", "headache"], annotate(TERMS).write(format))
    assert [(row.label2, row.known) for row in again] == [("cough", True), ("headache", False)]
    assert "1 rows are about other terms, such as 'fever'" in again.warnings[0]


@pytest.mark.parametrize("format", ["sssom", "json", "turtle", "table", "tsv", "xlsx"])
def test_decisions_hold_from_one_round_to_the_next(format):
    first = annotate(TERMS, DECIDED, threshold=0)
    for found in (first, annotate(TERMS, first.write(format), threshold=0)):
        assert labels(found) == ["high fever", None, "headache", "high fever"]
        assert found.answers[2].relation == "<"
        assert [(row.label1, row.entity2) for row in found if row.rejected] == [
            ("fever", OBO + "1")
        ]
        assert OBO + "1" not in [row.entity2 for row in found.candidates]


def test_a_decision_stands_round_after_round_beside_the_matchers_objection():
    first = annotate(["cough", "fever"], literals(("cough", "exact", "", "S:3")))
    for found in (first, annotate(first.write())):
        assert labels(found) == ["headache", "fever"]
        assert found.answers[0].conflict.startswith("the matcher prefers 'cough' = 'cough'")
        assert "earlier decisions in conflict: 1; each says how" in found.warnings
        assert column(found.write(), "term_match_status") == ["accepted", "suggested"]
        assert column(found.write(), "term_match_difference")[0] == found.answers[0].conflict


@pytest.mark.parametrize(
    ("decisions", "options"),
    [
        ([("cough", "exact", "", "S:2")], {}),
        ([("cough", "broad", "", "S:3")], {}),
        ([("cough", "exact", "", "S:3"), ("cough", "exact", "Not", "S:2")], {}),
        ([("cough", "exact", "", "S:3")], {"exclude": ["S:3"]}),
    ],
)
def test_the_matcher_objects_only_to_an_equivalent_that_it_weighed_and_beat(decisions, options):
    found = annotate(["cough"], literals(*decisions), **options)
    assert not any(row.conflict for row in found)
    assert not found.candidates


def test_a_row_number_does_not_carry_a_decision_to_another_term():
    earlier = Alignment([Correspondence("1", OBO + "3", label1="sore head")])
    assert labels(annotate(b"id,term\n1,fever\n2,sore head", earlier)) == ["fever", "headache"]


def test_a_decision_by_id_holds_for_that_id_alone_in_either_direction():
    for row in (Correspondence("T:1", "S:3"), Correspondence("S:3", "T:1")):
        found = annotate(b"id,term\nT:1,fever\nT:2,fever", Alignment([row]))
        assert labels(found) == ["headache", "fever"]


def test_a_decision_for_an_obsolete_entity_is_flagged_and_the_term_annotated_anew():
    found = annotate(["fever"], literals(("fever", "exact", "", "S:7")))
    assert labels(found) == ["fever"]
    assert [row.conflict for row in found if row.known] == ["one of the entities is deprecated"]


@pytest.mark.parametrize("format", ["table", "tsv", "xlsx"])
def test_an_untouched_sheet_comes_back_the_same(format):
    first = annotate(TERMS).write(format)
    again = annotate(first)
    assert again.write() == annotate(TERMS).write()
    assert not any(row.known for row in again)


@pytest.mark.parametrize(
    ("row", "cells", "ids", "statuses"),
    [
        (1, {"status": "Accepted"}, ["S:1", "S:1"], ["accepted", "accepted"]),
        (1, {"status": "yes"}, ["S:1", "S:1"], ["accepted", "accepted"]),
        (1, {"id": "S:3"}, ["S:3", "S:3"], ["accepted", "accepted"]),
        (1, {"id": OBO + "3", "label": "headache"}, ["S:3", "S:3"], ["accepted", "accepted"]),
        (1, {"label": "Headache"}, ["S:3", "S:3"], ["accepted", "accepted"]),
        (1, {"id": "S:99"}, ["S:99", "S:1"], ["accepted", "suggested"]),
        (1, {"status": "no match"}, ["", ""], ["no match", "no match"]),
        (1, {"status": "rejected"}, ["S:5", "S:5"], ["suggested", "suggested"]),
        (4, {"id": ""}, ["S:5", "S:5"], ["suggested", "suggested"]),
    ],
)
def test_what_is_typed_into_a_sheet_is_a_decision_and_lasts(sheet, row, cells, ids, statuses):
    second = annotate(typed(sheet, row, **cells), threshold=0).write()
    assert column(second, "term_match_id")[::3] == ids
    assert column(second, "term_match_status")[::3] == statuses
    assert annotate(second, threshold=0).write() == second


def test_an_id_typed_for_an_unmapped_term_is_accepted_for_a_new_list(sheet):
    assert labels(annotate(["Tax return"], typed(sheet, 3, id="S:3"))) == ["headache"]


def test_two_rows_with_one_term_keep_their_own_decisions(sheet):
    again = annotate(typed(typed(sheet, 1, id="S:3"), 4, status="ok")).write()
    assert column(again, "term_match_id")[::3] == ["S:3", "S:1"]


def test_a_release_that_drops_or_renames_a_suggestion_decides_nothing(sheet):
    release = VOCABULARY.replace(b"S:2,cough,,\n", b"").replace(b"fever,pyrexia", b"pyrexia,fever")
    assert not any(row.known for row in ontoweld.annotate(sheet, release))


def test_a_deleted_term_loses_its_suggestion(sheet):
    again = annotate(sheet.replace(b"\ncough,", b"\n,"))
    assert rows(again.write())[2] == [""] * 8
    assert ontoweld.write_alignment(again, "table") == again.write()


def test_the_headings_may_be_retyped_as_words(sheet):
    header, rest = typed(sheet, 1, status="Rejected.").split(b"\n", 1)
    retyped = header.replace(b"_", b" ").title() + b"\n" + rest
    for found in (annotate(retyped, threshold=0), annotate(TERMS, retyped, threshold=0)):
        assert labels(found)[0] == "high fever"


def test_a_column_of_the_users_with_such_a_heading_is_left_alone():
    table = annotate(b"term,term_match_id\nfever,S:3").write()
    assert (column(table, "term_match_id"), column(table, "term_match2_id")) == (["S:3"], ["S:1"])


def test_two_columns_with_one_heading_keep_their_answers_apart():
    table = annotate(annotate(b"Dx,Dx\nfever,cough", column="B").write(), column="A").write()
    assert (column(table, "dx_match_id"), column(table, "dx_2_match_id")) == (["S:1"], ["S:2"])


def test_an_unknown_status_is_refused(sheet):
    with pytest.raises(InputError, match="line 3: the status 'maybe' is none of accepted"):
        annotate(typed(sheet, 2, status="maybe"))


def test_another_vocabulary_or_column_gets_columns_of_its_own():
    first = annotate(b"Main,Other\nfever,cough", column="Main").write()
    second = ontoweld.annotate(first, b"id,label\nX:1,fever").write()
    third = annotate(second, column="Other").write()
    assert rows(third)[1][: len(rows(first)[1])] == rows(first)[1]
    assert [column(third, f"{name}_id") for name in ("main_match2", "other_match")] == [
        ["X:1"],
        ["S:2"],
    ]


def test_a_plain_table_of_pairs_in_a_workbook_is_still_an_alignment():
    from tests.io.sheets import workbook

    pairs = workbook(a=[["subject_id", "object_id"], ["T:1", "S:3"]])
    document = json.loads(annotate(b"id,term\nT:1,fever", pairs).write("json"))
    assert [row["label2"] for row in document["correspondences"]] == ["headache"]


def answer(table, row):
    cells = dict(zip(rows(table)[0], rows(table)[row], strict=True))
    return tuple(cells.get(f"term_match_{slot}", "") for slot in ("id", "status", "rejected"))


@pytest.mark.parametrize(
    ("before", "row", "cells", "expected"),
    [
        ({}, 2, {"label": "headache", "status": "accepted"}, ("S:3", "accepted", "")),
        ({}, 2, {"id": "", "label": "headache"}, ("S:3", "accepted", "")),
        ({}, 2, {"id": "headache [S:3] 0.02"}, ("S:3", "accepted", "")),
        ({}, 2, {"id": "", "label": ""}, ("S:6", "suggested", "S:2")),
        ({}, 3, {"label": "cephalalgia", "status": "ok"}, ("S:3", "accepted", "")),
        ({"status": "no match"}, 2, {"id": "S:6"}, ("S:6", "accepted", "S:2")),
        ({"status": "ok"}, 2, {"label": "headache"}, ("S:3", "accepted", "")),
        ({"status": "ok"}, 2, {"id": "S:3"}, ("S:3", "accepted", "")),
        ({"status": "ok"}, 2, {"id": ""}, ("S:6", "suggested", "S:2")),
        ({"status": "ok"}, 2, {"status": "no match"}, ("", "no match", "S:2")),
    ],
)
def test_a_correction_counts_as_it_was_meant(sheet, before, row, cells, expected):
    first = annotate(typed(sheet, row, **before)).write()
    second = annotate(typed(first, row, **cells), threshold=0).write()
    assert answer(second, row) == expected
    assert annotate(second, threshold=0).write() == second


@pytest.mark.parametrize(
    ("row", "cells", "cause"),
    [
        (2, {"id": "S:3", "status": "wrong"}, "line 3: another entity was typed in"),
        (3, {"label": "hedache", "status": "ok"}, "line 4: no entity is called 'hedache'"),
    ],
)
def test_an_unclear_correction_is_refused(sheet, row, cells, cause):
    with pytest.raises(InputError, match=cause):
        annotate(typed(sheet, row, **cells))


def test_a_mistyped_label_beside_an_id_is_reported(sheet):
    (warning,) = annotate(typed(sheet, 2, label="hedache")).warnings
    assert warning == "labels that no entity has were ignored, in the rows 3"


@pytest.mark.parametrize("old", [b"pyrexia", b"cough"])
def test_a_release_that_drops_the_matched_name_decides_nothing(old):
    first = annotate(["pyrexia", "cough"]).write()
    assert not any(row.known for row in ontoweld.annotate(first, VOCABULARY.replace(old, b"other")))


def test_to_delete_an_id_rejects_it_and_not_its_namesake():
    twins = VOCABULARY + b"S:8,cough,,\n"
    first = ontoweld.annotate(["cough"], twins).write()
    (gone,) = column(first, "term_match_id")
    (other,) = {"S:2", "S:8"} - {gone}
    second = ontoweld.annotate(typed(first, 1, id=""), twins, threshold=0).write()
    assert answer(second, 1) == (other, "suggested", gone)


def test_a_decision_holds_in_any_case_unless_that_has_its_own():
    terms = ["fever", "Fever", "FEVER"]
    decided = typed(typed(annotate(terms).write(), 1, status="no"), 3, status="yes")
    for found in (annotate(decided, threshold=0), annotate(terms, decided, threshold=0)):
        assert labels(found) == ["high fever", "high fever", "fever"]


def test_plain_ids_stay_whole_in_sssom_and_read_back():
    terms, codes = b"id,term\nA2,fever\n17,cough", b"id,label\nR50.9,fever\n005,cough"
    document = ontoweld.annotate(terms, codes).write("sssom")
    lines = [line.split("\t") for line in document.decode().splitlines() if line[0] != "#"]
    assert [(line[0], line[3]) for line in lines[1:]] == [
        ("id:A2", "id:R50.9"),
        ("id:17", "id:005"),
    ]
    again = ontoweld.annotate(terms, codes, input_alignment=document)
    assert [(row.entity1, row.entity2, row.known, row.conflict) for row in again] == [
        ("A2", "R50.9", True, None),
        ("17", "005", True, None),
    ]
