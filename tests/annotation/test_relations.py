import csv
import io

import pytest

import ontoweld
from ontoweld.errors import InputError, ParseError
from tests.matching.test_relations import B, shop

TERMS = b"part\nhammer\nreclining garden chair\nthunderstorm\n"


def sheet(data, **options):
    found = ontoweld.annotate(data, shop(B).build(), relations="all", **options)
    return found, list(csv.DictReader(io.StringIO(found.write("table").decode())))


def as_bytes(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def test_a_term_without_an_answer_gets_a_broader_one():
    found, rows = sheet(TERMS, header=True)
    assert [(row["part_match_relation"], row["part_match_label"]) for row in rows] == [
        ("equivalent", "hammer"), ("broader", "chair"), ("", ""),
    ]  # fmt: skip
    assert rows[1]["part_match_difference"] == "'reclining garden chair' is 'chair' with a modifier"
    assert [row.relation for row in found] == ["=", "<"]


def test_a_term_that_adds_words_to_its_answer_is_not_called_equivalent():
    _, rows = sheet(b"part\nfolding chair\nschool bus\ntable leg\n", header=True)
    assert [(row["part_match_relation"], row["part_match_label"]) for row in rows] == [
        ("broader", "chair"), ("broader", "bus"), ("close", "table"),
    ]  # fmt: skip


def test_by_default_a_sheet_has_no_column_for_the_relation():
    assert b"relation" not in ontoweld.annotate(TERMS, shop(B).build(), header=True).write("table")


def test_an_accepted_broader_term_stays_broader_round_after_round():
    _, rows = sheet(TERMS, header=True)
    rows[1]["part_match_status"] = "accepted"
    for _ in range(2):
        found, rows = sheet(as_bytes(rows))
        assert [(row.relation, row.label2) for row in found if row.known] == [("<", "chair")]


def test_a_rejected_entity_is_not_offered_again():
    _, rows = sheet(TERMS, header=True)
    rows[1]["part_match_status"] = "rejected"
    assert sheet(as_bytes(rows))[1][1]["part_match_label"] != "chair"


def test_an_unknown_relation_is_refused_with_its_row():
    _, rows = sheet(TERMS, header=True)
    rows[1] |= {"part_match_status": "accepted", "part_match_relation": "wider"}
    with pytest.raises(ParseError, match="'wider' is none of equivalent, broader"):
        sheet(as_bytes(rows))


def test_the_vocabularys_scope_holds():
    _, rows = sheet(TERMS, header=True, target_roots=[B + "tool"])
    assert [row["part_match_label"] for row in rows] == ["hammer", "", ""]


def test_only_new_is_refused_rather_than_ignored():
    with pytest.raises(InputError, match="onlyNew: is for matching"):
        sheet(TERMS, header=True, only_new=True)
