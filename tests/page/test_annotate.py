import io
import re

import pytest

from tests.annotation.sheets.parts import SHEET, VOCABULARY, answers
from tests.page.steps import annotate, delete_in_a_second_tab, open_form

expect = pytest.importorskip("playwright.sync_api").expect
SCRIPT = "<img src=x onerror=alert(1)> bell"


@pytest.fixture
def annotating(curator):
    return annotate(curator)


def on(curator, term, *keys):
    curator.find(term)
    curator.press(*keys)
    curator.find("")


def test_the_example_exports_as_the_service_annotates_it(curator, service, examples):
    open_form(curator).run("Try the example")
    files = {"source": "terms.csv", "target": "target.owl"}
    files = {field: (examples / name).read_bytes() for field, name in files.items()}
    expected = service.client.post("/annotate?format=table", files=files).content
    assert curator.export("table") == expected
    expect(curator.grid.locator(".rows .row").first).to_contain_text("gift voucher")


def test_pasted_terms_stay_text_and_survive_a_reload(curator):
    pasted = open_form(curator, target=VOCABULARY).page.get_by_role("textbox", name="pasted terms")
    pasted.fill(f"saddle\n{SCRIPT}\nsaddle\n")
    curator.run("Annotate")
    expect(curator.detail.locator(".side1 h3")).to_have_text(SCRIPT)
    assert [row[0] for row in answers(curator.export("table"))] == ["saddle", SCRIPT, "saddle"]
    curator.page.reload()
    curator.click("Change inputs")
    expect(pasted).to_have_value(f"saddle\n{SCRIPT}\nsaddle\n")


def test_a_decision_on_a_term_reaches_all_its_rows(annotating):
    expect(annotating.state).to_have_text("0 accepted · 0 no match · 3 suggested · 1 unmapped")
    on(annotating, "saddle", "a")
    on(annotating, "gift", "x")
    on(annotating, "inner tubes", "b")
    expect(annotating.state).to_have_text("2 accepted · 1 no match · 1 suggested · 0 unmapped")
    sheet = annotating.export("table")
    assert [row[:3] for row in answers(sheet)] == [
        ("saddle", "accepted", "V:1"),
        ("handelbar tape", "suggested", "V:4"),
        ("Saddle", "accepted", "V:1"),
        ("gift voucher", "no match", ""),
        ("inner tubes", "broad match", "V:7"),
        ("saddle", "accepted", "V:1"),
    ]
    assert all(map(bytes.startswith, sheet.splitlines(), SHEET.splitlines()))


def test_a_rejection_shows_the_next_candidate_and_can_be_restored(annotating):
    annotating.find("handelbar")
    annotating.press("r")
    expect(annotating.detail.locator(".side2 h3")).to_have_text("handlebar")
    assert answers(annotating.export("table"))[1] == ("handelbar tape", "unmapped", "", "V:4")
    expect(annotating.grid).to_contain_text("1 rejected")
    annotating.click("Restore handlebar tape")
    expect(annotating.grid).not_to_contain_text("rejected")
    annotating.press("1")
    assert answers(annotating.export("table"))[1] == ("handelbar tape", "accepted", "V:5", "")


def test_a_search_of_the_vocabulary_gives_a_better_entity(annotating):
    annotating.find("gift")
    annotating.press("f")
    annotating.page.keyboard.type("lugg")
    annotating.shown(".found").get_by_role("button", name="Pick luggage").click()
    assert answers(annotating.export("table"))[3] == ("gift voucher", "accepted", "V:6", "")
    annotating.page.reload()
    annotating.find("luggage")
    expect(annotating.detail.locator(".side1 h3")).to_have_text("gift voucher")


def test_a_scope_limits_the_suggestions_and_the_search_but_keeps_the_decisions(annotating):
    on(annotating, "inner tubes", "a")
    annotating.click("Change inputs")
    annotating.shown("summary").click()
    annotating.page.get_by_role("searchbox", name="branch of the vocabulary").fill("lugg")
    annotating.click("Only luggage")
    annotating.run("Annotate")
    expect(annotating.shown(".overview")).to_contain_text("Scope: under luggage")
    given = {(status, id) for _, status, id, _ in answers(annotating.export("table")) if id}
    assert given - {("suggested", "V:2"), ("suggested", "V:6")} == {("accepted", "V:7")}
    annotating.detail.get_by_role("searchbox").fill("saddle")
    expect(annotating.shown(".found li").first).to_contain_text("saddle bag")


def test_the_threshold_moves_only_undecided_terms_and_outlasts_a_reload_and_an_edit(annotating):
    on(annotating, "inner tubes", "a")
    annotating.page.get_by_role("slider").fill("1")
    expect(annotating.state).to_have_text("1 accepted · 0 no match · 0 suggested · 3 unmapped")
    sheet = annotating.export("table")
    assert [row[1] for row in answers(sheet)] == [*["unmapped"] * 4, "accepted", "unmapped"]
    annotating.page.reload()
    assert annotating.export("table") == sheet
    annotating.click("Change inputs")
    annotating.choose(source=SHEET + b"0048;bell;east\n")
    annotating.page.get_by_role("radio", name="part").check()
    annotating.run("Annotate")
    expect(annotating.page.get_by_role("slider")).to_have_value("1")


def test_a_double_click_decides_one_term(annotating):
    annotating.double_click(annotating.detail.get_by_role("button", name="No match"))
    expect(annotating.state).to_have_text("0 accepted · 1 no match · 3 suggested · 0 unmapped")


def test_accepting_all_leaves_out_the_terms_without_a_suggestion(annotating):
    annotating.click("Accept shown")
    expect(annotating.state).to_have_text("3 accepted · 0 no match · 0 suggested · 1 unmapped")


def test_an_exported_sheet_resumes_and_a_cleared_decision_stays_cleared(annotating, visit, service):
    on(annotating, "saddle", "r", "a")
    on(annotating, "gift", "x")
    sheet = annotating.export("table")
    fresh = annotate(visit(service), sheet, column=None)
    expect(fresh.shown(".carried")).to_contain_text("Took 2 decisions from the file")
    assert fresh.export("table") == sheet
    on(fresh, "gift", "c")
    fresh.click("Change inputs")
    fresh.run("Annotate")
    expect(fresh.shown(".carried")).to_contain_text("Kept 1 decision saved in this browser")
    assert answers(fresh.export("table"))[3] == ("gift voucher", "unmapped", "", "")


def test_decisions_carry_over_to_an_edited_sheet_and_vocabulary(annotating):
    on(annotating, "saddle", "a")
    on(annotating, "inner tubes", "a")
    annotating.click("Change inputs")
    annotating.choose(source=SHEET + b"0048;bell;east\n")
    annotating.page.get_by_role("radio", name="part").check()
    annotating.run("Annotate")
    expect(annotating.shown(".carried")).to_contain_text("Took 2 decisions from the earlier review")
    annotating.click("Change inputs")
    annotating.choose(target=VOCABULARY.replace(b"V:7", b"V:8"))
    annotating.run("Annotate")
    expect(annotating.state).to_contain_text("1 accepted")
    expect(annotating.shown(".review")).to_contain_text("Left in the earlier review: 1 decision")


def test_a_review_that_another_tab_deletes_is_saved_again(annotating):
    on(annotating, "saddle", "a")
    delete_in_a_second_tab(annotating.page)
    on(annotating, "gift", "x")
    annotating.export("table")
    annotating.page.reload()
    expect(annotating.state).to_contain_text("1 accepted · 1 no match")


def test_a_workbook_comes_back_with_answers_on_the_chosen_sheet(curator):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for sheet, term in ((book.active, "bell"), (book.create_sheet("Later"), "seat")):
        for row in (["order", "term"], [41, term]):
            sheet.append(row)
    book.save(file := io.BytesIO())
    open_form(curator, source=file.getvalue(), target=VOCABULARY)
    curator.page.get_by_role("combobox", name="Sheet").select_option("Later")
    expect(curator.shown(".column:has(:checked)")).to_have_text(re.compile("term.*seat"))
    curator.run("Annotate")
    name, content = curator.download()
    assert name == "source-annotated.xlsx"
    answered = openpyxl.load_workbook(io.BytesIO(content))
    assert [cell.value for cell in answered["Later"][2][:4]] == [41, "seat", "V:1", "saddle"]
    assert answered["Sheet"].max_column == 2


def test_a_first_term_that_looks_like_a_heading_can_be_kept(curator):
    open_form(curator, source=b"label\nbell\n", target=VOCABULARY)
    curator.page.get_by_role("checkbox", name="The first row is a header").uncheck()
    curator.run("Annotate")
    expect(curator.shown(".overview")).to_contain_text("2 distinct terms")
