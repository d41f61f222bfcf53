"""The routes behind the review of a list of terms."""

import json

import pytest

from ontoweld.alignment.records import NO_TERM_FOUND
from tests.annotation.sheets.parts import OBO, SHEET, VOCABULARY, answers


def suggest(service, source=SHEET, query="column=part", **more):
    files = {"source": source, "target": VOCABULARY, **more}
    return service.client.post(f"/suggest?{query}", files=files).json()


def answer(service, review, source=SHEET, query="column=part", target=VOCABULARY, **decided):
    """`decided` replaces the decisions of the items that it names."""
    items = [i | {"decisions": decided.get(i["id"], i["decisions"])} for i in review["items"]]
    files = {"source": source, "target": target}
    files["review"] = json.dumps(review | {"items": items}).encode()
    return service.client.post(f"/answer?{query}", files=files)


def entity(number, **more):
    return {"entity": f"{OBO}V_{number}", **more}


@pytest.fixture(scope="module")
def review(service):
    return suggest(service, query="column=part&topK=5")


def test_terms_that_differ_only_in_case_or_id_are_one_item(service, review):
    assert [(item["id"], item["rows"]) for item in review["items"]] == [
        ("saddle", [2, 5, 8]),
        ("handelbar tape", [3]),
        ("gift voucher", [6]),
        ("inner tubes", [7]),
    ]
    (item,) = suggest(service, b"id,term\n1,bell\n2,bell\n", "")["items"]
    assert item["terms"] == ["1", "2"]


def test_symbols_in_another_case_are_other_terms_and_take_no_decision_over(service):
    symbols = b"id,label,synonyms\nV:1,millimetre,mm\nV:2,millimolar,mM\nV:3,megawatt,MW\n"
    symbols += b"V:4,Cat,\nV:5,CAT,\nV:6,fever,\n"
    terms = b"term\nmm\nmM\nMW\nmW\nCat\nCAT\nFever\nFEVER\n"
    review = suggest(service, terms, "", target=symbols)
    assert [item["rows"] for item in review["items"]] == [[2], [3], [4], [5], [6], [7], [8, 9]]
    best = [item["candidates"][0]["entity"] for item in review["items"][:2]]
    assert best == [f"{OBO}V_1", f"{OBO}V_2"]

    decided = {"mm": [entity(1)], "mw": [entity(3)], "Cat": [entity(4)], "fever": [entity(6)]}
    sheet = answer(service, review, terms, "", symbols, **decided).content
    resumed = suggest(service, sheet, "", target=symbols)
    assert [len(item["decisions"]) for item in resumed["items"]] == [1, 0, 1, 0, 1, 0, 1]
    later = suggest(service, b"term\nmW\ncat\nfever\n", "", target=symbols, inputAlignment=sheet)
    assert [len(item["decisions"]) for item in later["items"]] == [0, 0, 1]


@pytest.mark.parametrize("format", ["table", "sssom"])
def test_without_decisions_the_answer_is_that_of_annotate(service, examples, format):
    source, target = ((examples / name).read_bytes() for name in ("terms.csv", "target.owl"))
    review = suggest(service, source, "topK=5", target=target)
    files = {"source": source, "target": target}
    expected = service.client.post(f"/annotate?format={format}", files=files).content
    assert answer(service, review, source, f"format={format}", target).content == expected


def test_decisions_reach_every_row_and_come_back_from_the_sheet(service, review):
    decided = {
        "saddle": [entity(6, relation="<"), entity(1, rejected=True)],
        "gift voucher": [{"entity": NO_TERM_FOUND}],
        "inner tubes": [entity(7, rejected=True)],
    }
    sheet = answer(service, review, **decided).content
    assert answers(sheet) == [
        ("saddle", "broad match", "V:6", "V:1"),
        ("handelbar tape", "suggested", "V:4", ""),
        ("Saddle", "broad match", "V:6", "V:1"),
        ("gift voucher", "no match", "", ""),
        ("inner tubes", "unmapped", "", "V:7"),
        ("saddle", "broad match", "V:6", "V:1"),
    ]
    resumed = suggest(service, sheet, "topK=5")
    assert answer(service, resumed, sheet, "").content == sheet
    cleared = answer(service, resumed, sheet, "", **dict.fromkeys(decided, ())).content
    assert answers(cleared) == answers(answer(service, review).content)


def test_rows_of_one_term_keep_their_own_answers_until_it_is_decided_anew(service):
    sheet = b"term,term_match_id,term_match_status,term_match_label\n"
    sheet += b"seat,V:1,accepted,saddle\nseat,V:2,accepted,saddle bag\nseat,,no match,\n"
    review = suggest(service, sheet, "")
    assert [row[1:3] for row in answers(answer(service, review, sheet, "").content)] == [
        ("accepted", "V:1"),
        ("accepted", "V:2"),
        ("no match", ""),
    ]
    anew = answer(service, review, sheet, "", seat=[entity(1)]).content
    assert answers(anew) == [("seat", "accepted", "V:1", "")] * 3


def test_ids_that_were_decided_differently_stay_apart(service):
    sheet = b"id,term,term_match_id,term_match_status,term_match_label\n"
    sheet += b"1,seat,V:2,accepted,saddle bag\n2,seat,V:1,suggested,saddle\n"
    review = suggest(service, sheet, "")
    assert [len(item["decisions"]) for item in review["items"]] == [1, 0]
    exported = answers(answer(service, review, sheet, "").content)
    assert [row[1:3] for row in exported] == [("accepted", "V:2"), ("suggested", "V:1")]


@pytest.mark.parametrize("format", ["sssom", "json", "turtle", "alignment"])
def test_an_exported_alignment_brings_its_decisions_and_no_others(service, review, format):
    decided = {"saddle": [entity(6, relation="<")], "gift voucher": [{"entity": NO_TERM_FOUND}]}
    decided["inner tubes"] = [entity(7, rejected=True)]
    query = f"column=part&format={format}"
    export = answer(service, review, query=query, **decided).content
    resumed = suggest(service, query="column=part&topK=5", inputAlignment=export)
    assert [len(item["decisions"]) for item in resumed["items"]] == [1, 0, 1, 1]
    assert answer(service, resumed).content == answer(service, review, **decided).content


def test_a_decision_for_an_entity_that_is_gone_is_shown_and_exported_as_a_conflict(service):
    earlier = b"term,term_match_id,term_match_status,term_match_name\n"
    earlier += b"bell,V:99,accepted,horn\nseat,V:1,accepted,saddle\n"
    review = suggest(service, b"bell\n", "", inputAlignment=earlier)
    assert review["items"][0]["decisions"][0]["conflict"] == "the target has no such entity"
    sheet = answer(service, review, b"bell\n", "").content
    assert answers(sheet) == [("bell", "accepted", "V:99", "")]
    assert b"the target has no such entity" in sheet


def test_a_review_of_other_files_is_refused(service, review):
    other_terms = answer(service, review, SHEET + b"0048;bell;east\n")
    other_vocabulary = answer(service, review, target=b"id,label\nV:3,bell\n")
    assert [each.json()["field"] for each in (other_terms, other_vocabulary)] == [
        "source",
        "target",
    ]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("V:3", ["bell"]),
        ("v:3", ["bell"]),
        (f"{OBO}V_3", ["bell"]),
        ("handleb", ["handlebar", "handlebar tape"]),
        ("BAG sad", ["saddle bag"]),
        ("seat", ["saddle"]),
        ("lugage", ["luggage"]),
    ],
)
def test_a_search_finds_ids_unfinished_words_synonyms_and_typos(service, text, first):
    found = service.client.post("/search", data={"text": text}, files={"target": VOCABULARY}).json()
    assert [each["label"] for each in found["entities"].values()][: len(first)] == first
    brief = {"text": text, "basis": found["basis"]}
    assert service.client.post("/search", json=brief).json() == found


def test_columns_are_listed_with_the_one_that_would_be_taken(service):
    def columns(source, query=""):
        (sheet,) = service.client.post(f"/columns?{query}", files={"source": source}).json()[
            "sheets"
        ]
        return [(c["option"], c["heading"], c["cells"][0], c["found"]) for c in sheet["columns"]]

    assert columns(SHEET) == [
        ("A", "order", "0041", False),
        ("B", "part", "saddle", False),
        ("C", "shop", "north", False),
    ]
    assert [found for *_, found in columns(SHEET, "column=B")] == [False, True, False]
    assert [option for option, *_ in columns(b"B,term\n1,bell\n2,seat\n")] == ["A", "2"]
