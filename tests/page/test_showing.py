"""What a match shows: true reasons, relations, scope, and all of it at any size."""

import pytest

from ontoweld.matching.differences.kinds import Difference
from tests.page.curator import mappings, ontology, rows
from tests.page.steps import open_form

expect = pytest.importorskip("playwright.sync_api").expect
SIZES = [(360, "13px"), (768, "26px"), (1280, "26px"), (1440, "13px")]
CUT_OFF = """() => [...document.querySelectorAll("body *")].filter((element) => {
    // A row's long name ends in an ellipsis, and is whole in the details.
    const mayBeCut = element.closest(".unseen, .rows .clip, option");
    if (!element.checkVisibility() || mayBeCut) return false;
    const { left, right, width } = element.getBoundingClientRect();
    const hides = getComputedStyle(element).overflowX !== "visible";
    const isCut = hides && element.scrollWidth > width + 1 && !element.matches("input, select");
    return width && (left < 0 || right > innerWidth + 1 || isCut);
}).map((element) => element.outerHTML.slice(0, 90))"""


def test_labels_are_called_the_same_only_if_they_are(curator):
    curator.run("Try the example")
    for text, said in [("ws:Bell", "are the same"), ("ws:hasManufacturer", "differ only in form")]:
        curator.find(text)
        expect(curator.detail.locator(".reason")).to_contain_text(f"Their labels {said}")


def test_no_pair_is_put_down_to_its_neighbours_where_there_is_no_hierarchy(curator):
    curator.choose(
        source=ontology("a", w="hub", x="luggage rack", y="lock", z="tandem"),
        target=ontology("b", w="Wheel Hub", x="Cargo Rack", y="Bike Lock", z="Tandem Bike"),
    )
    curator.run("Match")
    curator.page.get_by_role("slider").fill("0.05")
    assert len(rows(curator.export())) == 4
    expect(curator.grid).not_to_contain_text("structure")


def test_the_example_keeps_the_chosen_options(curator):
    several = curator.page.get_by_role("checkbox", name="Allow several partners")
    several.check()
    curator.run("Try the example")
    expect(curator.shown(".overview")).to_contain_text("several partners")
    curator.click("Change inputs")
    expect(several).to_be_checked()


def test_a_candidate_above_the_threshold_says_why_it_is_left_out(curator):
    curator.choose(source=ontology("a", x="wheel", y="bell"), target=ontology("b", x="wheel"))
    curator.run("Match")
    curator.pick("source", "bell", "wheel")
    expect(curator.grid.locator(".tag")).to_have_text("taken")
    expect(curator.detail).to_contain_text("Not in the alignment: 'bell' = 'wheel'")


def test_a_hovered_tick_does_not_look_pressed(curator):
    curator.run("Try the example")
    curator.press("a")
    pressed, other = curator.grid.get_by_role("button", name="Accept").all()[:2]
    other.hover()
    expect(other).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(pressed).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_a_curie_finds_its_row(curator):
    sides = {"source": ontology("a", MA_0000001="wheel", MA_0000002="bell")}
    curator.choose(**sides, target=ontology("b", x="wheel", y="bell"))
    curator.run("Match")
    curator.find("MA:0000001")
    expect(curator.shown(".rows .row > div:first-child")).to_have_text(["wheel"])


def test_a_curie_finds_its_row_in_a_release_and_in_a_list_of_terms(curator):
    curator.click("Changes", "link")
    expect(curator.shown("form h2")).to_contain_text("new release")
    curator.run("Try the example")
    iri = curator.detail.locator(".versions > .iri").inner_text()
    curator.find(f"ws:{iri.partition('#')[2]}")
    expect(curator.detail.locator(".versions > .iri")).to_have_text(iri)
    expect(curator.shown(".total")).to_have_text("1 shown")

    open_form(curator, source=b"wheel\nbell\n", target=ontology("b", C1="wheel", C2="bell"))
    curator.run("Annotate")
    curator.find("b:C2")
    expect(curator.shown(".rows .row > div:first-child")).to_have_text(["bell"])


def test_a_search_for_a_branch_gives_the_one_so_named_and_then_the_largest(curator):
    small = {f"s{n}": f"muscle {n}" for n in range(8)}
    source = ontology("a", **small, organ="skeletal muscle organ", named="Muscle", leaf="biceps")
    below = {"leaf": "s0", "s0": "organ", "s1": "organ"}
    source += "".join(f" :{child} r:subClassOf :{up} ." for child, up in below.items()).encode()
    curator.choose(source=source)
    curator.shown("summary").click()
    scope = curator.page.get_by_role("group", name="source scope")
    scope.get_by_role("searchbox").fill("muscle")
    found = scope.locator("li > :first-child").all_inner_texts()
    assert found[:3] == ["Muscle", "skeletal muscle organ", "muscle 0"]


def test_the_buttons_stay_in_place_from_a_short_reason_to_a_long_one(curator):
    curator.run("Try the example")
    accept = curator.detail.get_by_role("button", name="Accept")
    curator.export()
    place = accept.bounding_box()
    curator.detail.locator(".reason").evaluate("reason => reason.append(' and so on'.repeat(30))")
    assert accept.bounding_box() == place


def test_the_kind_of_difference_is_on_the_names(curator):
    curator.choose(source=ontology("a", x="left lung"), target=ontology("b", x="right lung"))
    curator.run("Match")
    curator.click("Unmatched source", "tab")
    expect(curator.detail.locator(".names mark")).to_have_text(["left", "right"])
    expect(curator.detail.locator(".difference .tag.doubt")).to_have_text("opposite")


def test_each_kind_of_difference_has_a_short_name(curator):
    kinds = list(Difference)[1:]
    found = curator.page.evaluate(
        """async (phrases) => {
            const { differenceOf } = await import("./page/shared/differences.js");
            return phrases.map((difference) => differenceOf({ difference }));
        }""",
        [kind.in_words(True) for kind in kinds],
    )
    assert [each["harmless"] for each in found] == [kind.keeps_meaning for kind in kinds]
    assert len({each["kind"] for each in found}) == len(kinds)


def test_a_key_changes_a_rows_relation_and_clearing_brings_the_proposal_back(curator):
    curator.choose(source=ontology("a", x="wheel"), target=ontology("b", x="wheel"))
    curator.run("Match")
    for key, name, predicate in [
        ("b", "broader", "broadMatch"),
        (">", "narrower", "narrowMatch"),
        ("s", "close", "closeMatch"),
    ]:
        curator.grid.press(key)
        assert [row["predicate_id"] for row in mappings(curator.export())] == [f"skos:{predicate}"]
        expect(curator.grid.locator(".tag")).to_have_text(name)
        expect(curator.state).to_have_text("1 accepted · 0 rejected · 0 undecided")
    curator.grid.press("c")
    assert [row["predicate_id"] for row in mappings(curator.export())] == ["skos:exactMatch"]


def test_a_term_without_an_equivalent_shows_its_broader_one_until_it_is_given_one(curator):
    curator.page.get_by_role("checkbox", name="Broader, narrower and close").check()
    curator.run("Try the example")
    curator.page.get_by_role("combobox", name="Relation").select_option("broader")
    curator.find("steel frame")
    expect(curator.grid.locator(".tag")).to_have_text("broader")
    expect(curator.detail.locator(".reason")).to_contain_text("'steel frame'")
    curator.press("e")
    steel = [row for row in mappings(curator.export()) if row["subject_label"] == "steel frame"]
    assert [row["predicate_id"] for row in steel] == ["skos:exactMatch"]


def test_a_scope_is_chosen_from_prefixes_and_branches_and_goes_with_the_export(
    curator, visit, service
):
    def side(name):
        own = ontology(name, part="part", wheel="wheel", rim="rim", bell="bell", rider="rider")
        below = ":wheel r:subClassOf :part . :bell r:subClassOf :part . :rim r:subClassOf :wheel ."
        pump = '<http://purl.obolibrary.org/obo/GO_1> r:label "pump" ; r:subClassOf :part .'
        return own + f"{below} {pump.replace('1', str(len(name)))}".encode()

    sides = {"source": side("a"), "target": side("bb")}
    curator.choose(**sides)
    curator.shown("summary").click()
    source, target = (curator.page.get_by_role("group", name=f"{s} scope") for s in sides)
    expect(target.get_by_role("checkbox", name="GO 1")).to_be_visible()
    target.get_by_role("checkbox", name="5 (its own)").check()
    source.get_by_role("searchbox").fill("part")
    expect(source.get_by_role("listitem")).to_contain_text("5 terms")
    curator.click("Only part")
    source.get_by_role("searchbox").fill("whe")
    curator.click("Without wheel")
    curator.run("Match")
    export = curator.export()
    assert set(rows(export)) == {("part", "part"), ("bell", "bell")}

    other = visit(service)
    other.choose(**sides, inputAlignment=export)
    other.run("Match")
    card = other.page.get_by_role("region", name="Source")
    expect(card).to_contain_text("2 of 3 matched")
    expect(card).to_contain_text("Scope: under part; without wheel")
    other.click("Change inputs")
    other.shown("summary").click()
    other.click("Remove: Without wheel")
    other.run("Match")
    assert ("rim", "rim") in rows(other.export())


def test_the_table_keeps_its_selected_row_in_view_when_the_text_grows(curator):
    curator.page.set_viewport_size({"width": 420, "height": 1900})
    curator.run("Try the example")
    curator.export()
    curator.grid.press("End")
    curator.page.evaluate("document.documentElement.style.fontSize = '20px'")
    curator.grid.scroll_into_view_if_needed()
    for row in (-1, -2):
        expect(curator.grid.get_by_role("row").nth(row)).to_be_in_viewport()


@pytest.mark.parametrize(("width", "text"), SIZES)
def test_nothing_is_cut_off_in_a_narrow_window_or_with_large_text(curator, width, text):
    curator.page.set_viewport_size({"width": width, "height": 720})
    curator.page.evaluate("size => document.documentElement.style.fontSize = size", text)
    for flow in curator.page.locator("nav a").all():
        flow.click()
        curator.shown("form").wait_for()
        assert curator.page.evaluate(CUT_OFF) == []
        curator.run("Try the example")
        for tab in curator.page.get_by_role("tab").all():
            tab.click()
            assert curator.page.evaluate(CUT_OFF) == []
