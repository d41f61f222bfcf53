"""No decision of a match is lost, or made without the curator seeing it."""

import json
import random
import re

import pytest

from ontoweld.alignment.predicates import CLOSE_MATCH
from tests.page.curator import Gate, mappings, ontology, rows, seeds

expect = pytest.importorskip("playwright.sync_api").expect
PAIR = {name: ontology(name, x="wheel", y="bell", z="saddle") for name in ("source", "target")}
RELATIONS = {"e": "=", "b": "<", "n": ">", "s": "~"}
TAGS = {"": "e", "broader": "b", "narrower": "n", "close": "s"}
NONE = "0 accepted · 0 rejected · 3 undecided"


@pytest.fixture
def example(examples):
    files = {"source": "source.ttl", "target": "target.owl"}
    return {field: (examples / name).read_bytes() for field, name in files.items()}


@pytest.fixture
def resumed(visit, service):
    """A fresh browser that has matched these files."""

    def resume(export, sides):
        curator = visit(service)
        curator.choose(**sides, inputAlignment=export)
        curator.run("Match")
        return curator

    return resume


def test_a_double_click_or_a_held_key_decides_one_row(curator):
    curator.run("Try the example")
    curator.double_click(curator.detail.get_by_role("button", name="Accept"))
    expect(curator.state).to_contain_text("1 accepted · 0 rejected")
    curator.double_click(curator.detail.get_by_role("button", name="Pick").first)
    expect(curator.state).to_contain_text("2 accepted · 1 rejected")
    curator.grid.focus()
    for _ in range(3):
        curator.page.keyboard.down("r")
    curator.page.keyboard.up("r")
    expect(curator.state).to_contain_text("2 accepted · 2 rejected")


def test_no_key_decides_on_a_rows_pair_while_a_candidate_is_shown_in_its_place(curator):
    curator.run("Try the example")
    compare = curator.detail.get_by_title("Compare side by side").first
    names = curator.detail.locator("h3")
    own = names.all_inner_texts()
    for key in "rb":
        compare.click()
        curator.press(key)
        expect(names).to_have_text(own)
    expect(curator.state).to_contain_text("0 accepted · 0 rejected")
    compare.click()
    seen = tuple(names.all_inner_texts())
    curator.press("a")
    decided = {pair: no for pair, (reviewed, no) in rows(curator.export()).items() if reviewed}
    assert decided == {seen: "", tuple(own): "Not"}


def test_a_key_first_brings_into_view_a_row_that_a_small_window_hides(curator):
    curator.page.set_viewport_size({"width": 400, "height": 600})
    curator.run("Try the example")
    curator.press("a")
    expect(curator.state).to_contain_text("0 accepted")
    expect(curator.grid.get_by_role("row", selected=True)).to_be_in_viewport()
    curator.press(*"aaaaaa")
    expect(curator.state).to_contain_text("6 accepted")


def test_an_answer_does_not_take_the_selected_row_from_under_the_next_key(curator):
    gate = Gate(curator.page)
    curator.run("Try the example")
    curator.export()
    held = gate.hold(lambda: curator.page.get_by_role("slider").fill("1"))
    curator.grid.focus()
    seen = tuple(curator.detail.locator("h3").all_inner_texts())
    held.continue_()
    expect(curator.state).to_contain_text(" 0 undecided")
    curator.press("a")
    assert rows(curator.export()) == {seen: (True, "")}


def test_the_file_in_the_form_does_not_bring_back_what_was_cleared(curator, resumed):
    curator.choose(**PAIR)
    curator.run("Match")
    curator.find("bell")
    curator.press("r")
    other = resumed(curator.export(), PAIR)
    expect(other.shown(".carried")).to_contain_text("Took 1 decision from the file")
    other.find("bell")
    other.press("c")
    other.page.get_by_role("slider").fill("0.2")
    other.click("Change inputs")
    other.run("Match")
    expect(other.state).to_have_text(NONE)
    expect(other.page.get_by_role("slider")).to_have_value("0.2")
    other.click("Use the file's instead")
    expect(other.state).to_contain_text("1 rejected")
    expect(other.page.get_by_role("slider")).not_to_have_value("0.2")


def test_an_export_of_other_ontologies_is_turned_away(curator):
    curator.run("Try the example")
    curator.press("a")
    curator.page.get_by_role("slider").fill("0.9")
    export = curator.export()
    curator.click("Change inputs")
    curator.choose(**PAIR, inputAlignment=export)
    curator.click("Match")
    expect(curator.shown(".field.invalid")).to_contain_text("between other ontologies")
    curator.click("Remove inputAlignment")
    curator.run("Match")
    expect(curator.state).to_have_text(NONE)
    expect(curator.page.get_by_role("slider")).not_to_have_value("0.9")


def test_decisions_carry_over_to_an_edited_ontology_with_a_notice(curator):
    curator.choose(**PAIR)
    curator.run("Match")
    for text, key in [("bell", "r"), ("saddle", "a")]:
        curator.find(text)
        curator.press(key)
    curator.click("Change inputs")
    curator.choose(source=ontology("source", x="wheel", y="bell", w="horn"))
    curator.run("Match")
    expect(curator.shown(".carried")).to_contain_text("Took 2 decisions from the earlier review")
    curator.find("saddle")
    expect(curator.detail).to_contain_text("In conflict: the source has no such entity")
    expect(curator.state).to_have_text("1 accepted · 1 rejected · 1 undecided")


def test_decisions_carry_back_to_the_ontology_as_it_was_and_outrank_an_older_export(curator):
    def match(**files):
        curator.click("Change inputs")
        curator.choose(**files)
        curator.run("Match")

    curator.choose(**PAIR)
    curator.run("Match")
    curator.find("bell")
    curator.press("a")
    older = curator.export()
    match(source=ontology("source", x="wheel", y="bell", z="saddle", w="horn"))
    curator.find("wheel")
    curator.press("r")
    match(source=PAIR["source"])
    expect(curator.shown(".carried")).to_contain_text("Took 1 decision from the earlier review")
    expect(curator.state).to_have_text("1 accepted · 1 rejected · 1 undecided")

    curator.find("bell")
    curator.press("r")
    match(
        target=ontology("target", x="wheel", y="bell", z="saddle", v="pump"), inputAlignment=older
    )
    expect(curator.state).to_have_text("0 accepted · 2 rejected · 1 undecided")
    curator.click("Use the file's instead")
    expect(curator.state).to_have_text("1 accepted · 1 rejected · 1 undecided")


def test_a_cleared_pick_is_gone_after_matching_again_and_after_a_resume(curator, resumed, example):
    curator.run("Try the example")
    untouched = rows(curator.export())
    curator.pick("source", "dynamo", "Kickstand")
    curator.run("Match again")
    export = curator.export()
    assert rows(export) == untouched | {("dynamo", "Kickstand"): (True, "")}
    for each in (curator, resumed(export, example)):
        each.find("dynamo")
        expect(each.detail.locator(".reason")).not_to_contain_text("input alignment")
        each.press("c")
        expect(each.grid.get_by_role("row")).to_have_count(1)
        assert rows(each.export()) == untouched


def test_an_export_carries_its_options_until_the_curator_changes_them(curator, resumed, example):
    several = {"name": "Allow several partners"}
    curator.page.get_by_role("checkbox", **several).check()
    curator.run("Try the example")
    curator.pick("target", "Cargo Bike", "bicycle")
    export = curator.export()
    assert {("bicycle", "Bike"), ("bicycle", "Cargo Bike")} <= rows(export).keys()
    other = resumed(export, example)
    assert mappings(other.export()) == mappings(export)
    other.click("Change inputs")
    expect(other.page.get_by_role("checkbox", **several)).to_be_checked()
    other.page.get_by_role("checkbox", **several).uncheck()
    other.run("Match")
    assert ("bicycle", "Bike") not in rows(other.export())


def test_a_rejection_under_a_low_threshold_exports_the_same_after_a_reload(curator):
    curator.run("Try the example")
    curator.page.get_by_role("slider").fill("0.05")
    curator.export()
    curator.find("")
    curator.press("r", "r", "r")
    export = curator.export()
    curator.page.reload()
    assert curator.export() == export


def test_what_repair_removes_stays_out_and_says_so_after_a_resume(curator, resumed):
    disjoint = "<http://www.w3.org/2002/07/owl#disjointWith>"
    names = {"animal": "animal", "plant": "plant", "cat": "cat", "oak": "oak", "kiwi": "kiwi"}
    shared = f":animal {disjoint} :plant . :cat r:subClassOf :animal . :oak r:subClassOf :plant ."
    sides = {
        side: ontology(side, **names) + f"{shared} :kiwi r:subClassOf :{kingdom} .".encode()
        for side, kingdom in (("source", "animal"), ("target", "plant"))
    }
    curator.choose(**sides)
    curator.run("Match")
    curator.page.get_by_role("slider").fill("0.05")
    coherent = rows(curator.export())
    assert set(coherent) == {(name, name) for name in names if name != "kiwi"}
    other = resumed(curator.export(), sides)
    other.click("Unmatched source", "tab")
    expect(other.grid.locator(".tag")).to_have_text("incoherent")
    expect(other.detail).to_contain_text("unsatisfiable")
    other.detail.get_by_role("button", name="Accept").click()
    expect(other.shown(".displaced")).to_contain_text("2 pairs left out as incoherent")
    other.click("Correspondences", "tab")
    other.find("kiwi")
    expect(other.detail).to_contain_text("Left out as incoherent with this pair")
    other.press("c")
    assert rows(other.export()) == coherent
    expect(other.shown(".displaced")).to_have_count(0)


def test_a_pick_of_another_kind_or_against_a_given_row_is_flagged(curator, example):
    given = b"subject_id,object_id\nws:Bell,https://example.com/store/C1049\n"
    curator.choose(**example, inputAlignment=given)
    curator.run("Match")
    curator.pick("source", "dynamo", "price")
    curator.pick("target", "Kickstand", "bell")
    assert not re.search(rb"Dynamo>\s+owl:equivalentClass", curator.export("turtle"))
    curator.click("Correspondences", "tab")
    curator.find("dynamo")
    expect(curator.detail).to_contain_text("In conflict: the two are of different kinds")
    expect(curator.detail.locator(".reason")).to_have_text("Picked by hand")
    curator.find("ws:Bell")
    expect(curator.grid.locator(".tag")).to_have_text(["conflict", "conflict"])
    curator.press("r")
    expect(curator.grid.locator(".tag")).to_have_count(0)


@pytest.mark.parametrize("seed", seeds(2))
def test_whatever_the_path_the_export_is_that_of_the_decisions_and_is_what_the_screen_counts(
    seed, curator, resumed, service, example
):
    """The decisions are followed here from what the screen showed, and reviewed afresh."""
    chance, options = random.Random(seed), {"manyToMany": seed % 2 == 1, "relations": "all"}
    if options["manyToMany"]:
        curator.page.get_by_role("checkbox", name="Allow several partners").check()
    curator.page.get_by_role("checkbox", name="Broader, narrower and close").check()
    curator.run("Try the example")
    query = options | {"format": "json", "topK": 3}
    result = service.client.post("/match", params=query, files=example)
    threshold, decisions, history = result.json()["threshold"], {}, []

    def decide(key):
        curator.grid.focus()
        curator.press("Home", *["j"] * chance.randrange(8))
        ends = curator.detail.locator(".names .iri").all_inner_texts()
        own_key = curator.detail.locator(".relations [aria-pressed=true] kbd").inner_text()
        shown = *ends, RELATIONS[own_key.lower()]
        changed = dict(decisions)
        if key == "c":
            changed.pop(shown, None)
        elif key in RELATIONS:
            changed = {said: no for said, no in changed.items() if no or said[:2] != shown[:2]}
            changed[*ends, RELATIONS[key]] = False
        elif key in "ar":
            changed[shown] = key == "r"
        elif (candidates := curator.detail.locator("ol.candidates li")).count():
            candidates.first.get_by_title("Compare side by side").click()
            tag = "".join(candidates.first.locator(".tag.info").all_inner_texts())
            picked = curator.detail.locator(".names .iri").all_inner_texts()
            changed[shown] = True
            changed[*picked, RELATIONS[TAGS[tag]]] = False
        curator.press(key)
        if changed != decisions:
            history.append(decisions)
        return changed

    def check():
        export = curator.export()
        decided = [
            {"entity1": one, "entity2": two, "relation": relation, "rejected": rejected}
            | ({"predicate": CLOSE_MATCH} if relation == "~" else {})
            for (one, two, relation), rejected in decisions.items()
        ]
        file = json.dumps({"correspondences": decided, "threshold": threshold}).encode()
        files = example | {"result": result.content, "decisions": file}
        expected = service.client.post("/review", params=query | {"format": "sssom"}, files=files)
        assert mappings(export) == mappings(expected.content)
        no = sum(decisions.values())
        yes, open_ = len(decisions) - no, len(mappings(export)) - len(decisions)
        assert curator.state.inner_text() == f"{yes} accepted · {no} rejected · {open_} undecided"
        return export

    steps = [*"aarrrcc11ebns", "undo", "undo", "threshold", "threshold"]
    steps += ["Match again", "Match", "reload", "resume", "resume"]
    for step in chance.sample(steps, len(steps)):
        if step == "undo":
            curator.grid.focus()
            curator.press("u")
            decisions = history.pop() if history else decisions
        elif step == "threshold":
            threshold = chance.choice([0.05, 0.2, 0.6])
            curator.page.get_by_role("slider").fill(str(threshold))
        elif len(step) == 1:
            decisions = decide(step)
        else:
            history.clear()
            if step == "reload":
                curator.page.reload()
            elif step == "resume":
                format = chance.choice(["sssom", "alignment", "turtle", "json"])
                curator = resumed(curator.export(format), example)
            else:
                if step == "Match":
                    curator.click("Change inputs")
                curator.run(step)
        check()
