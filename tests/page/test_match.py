import pytest

from tests.page.curator import Curator, Gate, ontology, rows
from tests.service.server import running

expect = pytest.importorskip("playwright.sync_api").expect
SCRIPT = "<script>alert(1)</script><img src=x> bell"
NOTE_FIELDS = """() => {
    const send = fetch;
    fetch = (url, options) => ((window.fields = [...options.body.keys()]), send(url, options));
}"""


def test_a_row_shows_both_entities_with_their_matched_ancestors_joined(curator):
    curator.run("Try the example")
    curator.find("hydraulic")
    expect(curator.detail.locator("mark").first).to_have_text("disc")
    expect(curator.detail.locator(".joined").first).to_contain_text("brake")
    curator.page.get_by_role("slider").fill("1")
    curator.click("Unmatched source", "tab")
    expect(curator.detail.get_by_role("heading", name="Candidates")).to_be_visible()


def test_decisions_survive_a_reload_matching_again_and_a_round_trip(
    curator, visit, service, examples
):
    curator.run("Try the example")
    curator.find("workshop#Bell")
    curator.press("r", "u")
    expect(curator.state).to_contain_text("0 accepted · 0 rejected")
    curator.press("a")
    curator.find("workshop#Fork")
    curator.press("1")
    expect(curator.state).to_contain_text("2 accepted · 1 rejected")
    curator.page.reload()
    expect(curator.state).to_contain_text("2 accepted · 1 rejected")
    curator.run("Match again")
    exported = curator.export()
    assert rows(exported)["bell", "Bell"] == (True, "")
    assert rows(exported)["fork", "Fork"] == (True, "Not")
    assert rows(exported)["cassette", "Cassette"] == (False, "")
    curator.page.get_by_role("slider").fill("1")
    assert rows(curator.export())["bell", "Bell"] == (True, "")
    for format, sign in [("alignment", b"<Cell"), ("turtle", b"Axiom"), ("json", b'"entity1"')]:
        assert sign in curator.export(format)

    other = visit(service)
    source, target = ((examples / name).read_bytes() for name in ("source.ttl", "target.owl"))
    other.choose(source=source, target=target, inputAlignment=exported)
    other.run("Match")
    assert rows(other.export()) == rows(exported)


def test_labels_stay_text_and_decisions_stay_with_their_ontologies(curator):
    curator.choose(source=ontology("a", x=SCRIPT), target=ontology("b", x=SCRIPT))
    curator.run("Match")
    expect(curator.detail.locator("h3")).to_have_text([SCRIPT, SCRIPT])
    assert curator.page.locator("main script, main img").count() == 0
    curator.press("r")
    expect(curator.state).to_contain_text("1 rejected")
    curator.click("Change inputs")
    curator.choose(source=ontology("a", x="wheel"), target=ontology("b", x="wheel"))
    curator.run("Match")
    expect(curator.state).to_have_text("0 accepted · 0 rejected · 1 undecided")


def test_a_double_click_starts_one_job(curator):
    jobs = []
    curator.page.on("request", lambda request: "/match?" in request.url and jobs.append(request))
    curator.double_click(curator.page.get_by_role("button", name="Try the example"))
    curator.export()
    assert len(jobs) == 1


def test_an_error_appears_beside_its_field(curator):
    curator.choose(source=ontology("a", x="wheel"), target=b"<?xml version='1.0'?>\n<broken")
    curator.click("Match")
    expect(curator.shown(".field.invalid h3")).to_have_text("Target")
    expect(curator.shown(".field .error")).not_to_be_empty()


def test_the_table_draws_only_the_rows_in_view_of_50000(curator):
    def entities(side):
        blank = {"kind": "class", "names": [], "parents": []}
        return [{"iri": f"{side}:{n}", "label": f"{side} {n}", **blank} for n in range(50_000)]

    pair = {"relation": "=", "evidence": "similar"}
    pairs = [
        {"entity1": f"a:{n}", "entity2": f"b:{n}", "confidence": 1 - n / 1e5, **pair}
        for n in range(50_000)
    ]

    def enlarge(route):
        large = {"source": entities("a"), "target": entities("b")}
        more = {"entities": large, "correspondences": pairs, "candidates": [], "threshold": 0.5}
        route.fulfill(json=route.fetch().json() | more)

    curator.page.route("**/results/*", enlarge)
    answer = {"correspondences": pairs, "warnings": []}
    curator.page.route("**/review?*", lambda route: route.fulfill(json=answer))
    curator.run("Try the example")
    expect(curator.detail.locator("h3").first).to_have_text("a 49999")
    curator.press("End", "a")
    expect(curator.detail.locator("h3").first).to_have_text("a 0")
    expect(curator.state).to_have_text("1 accepted · 0 rejected · 49,999 undecided")
    assert curator.grid.get_by_role("row").count() < 60


def test_dropped_files_are_matched_and_the_table_sorts_and_filters(curator):
    texts = [ontology(name, x="wheel", y="bell").decode() for name in "ab"]
    curator.shown(".field").first.evaluate(
        """(field, texts) => {
            const dataTransfer = new DataTransfer();
            for (const text of texts) dataTransfer.items.add(new File([text], "dropped.ttl"));
            field.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        texts,
    )
    curator.run("Match")
    sources = curator.shown(".rows .row > div:first-child")
    curator.click("Source")
    curator.click("Source")
    expect(sources).to_have_text(["wheel", "bell"])
    curator.press("a")
    curator.page.get_by_role("combobox", name="Decision").select_option("undecided")
    expect(sources).to_have_text(["bell"])


def test_an_older_export_does_not_overwrite_a_later_decision_unasked(curator):
    curator.choose(source=ontology("a", x="wheel"), target=ontology("b", x="wheel"))
    curator.run("Match")
    curator.press("a")
    older = curator.export()
    curator.press("r")
    curator.click("Change inputs")
    curator.choose(inputAlignment=older)
    curator.run("Match")
    expect(curator.state).to_contain_text("0 accepted · 1 rejected")
    curator.click("Use the file's instead")
    expect(curator.state).to_contain_text("1 accepted · 0 rejected")


def test_pasted_urls_are_matched(curator, examples):
    for label, name in [("Source URL", "source.ttl"), ("Target URL", "target.owl")]:
        curator.page.get_by_role("textbox", name=label).fill((examples / name).as_uri())
    curator.run("Match")
    expect(curator.shown(".bar h2")).to_have_text("source.ttl ↔ target.owl")


def test_a_left_out_pair_shows_its_reason_and_a_clash_of_accepted_ones_is_flagged(curator):
    disjoint = "<http://www.w3.org/2002/07/owl#disjointWith>"
    source = ontology("a", fish="fish", whale="whale") + f":whale {disjoint} :fish .".encode()
    target = ontology("b", fish="fish", whale="whale") + b":whale r:subClassOf :fish ."
    curator.choose(source=source, target=target)
    curator.run("Match")
    curator.page.get_by_role("slider").fill("0.05")
    ((kept, _),) = rows(curator.export())
    (dropped,) = {"fish", "whale"} - {kept}
    expect(curator.detail).to_contain_text(f"incoherent with this pair: “{dropped}” = “{dropped}”")
    curator.find(kept)
    curator.press("a")
    decision = curator.page.get_by_role("combobox", name="Decision")
    decision.select_option("left_out")
    curator.find(f"a.test/{dropped} b.test/{dropped}")
    expect(curator.detail).to_contain_text(
        f"Not in the alignment: together with '{kept}' = '{kept}'"
    )
    expect(curator.grid.locator(".tag")).to_have_text("incoherent")
    curator.press("a")
    decision.select_option("")
    curator.find("")
    expect(curator.grid.locator(".tag")).to_have_text("conflict")
    curator.find(dropped)
    curator.press("c")
    assert set(rows(curator.export())) == {(kept, kept)}


def test_a_decision_shows_before_the_answer_and_sends_no_ontology(curator):
    gate = Gate(curator.page)
    curator.choose(source=ontology("a", x="wheel"), target=ontology("b", x="wheel"))
    curator.run("Match")
    curator.export()
    curator.page.evaluate(NOTE_FIELDS)
    held = gate.hold(lambda: curator.press("r"))
    expect(curator.state).to_have_text("0 accepted · 1 rejected · 0 undecided")
    expect(curator.shown(".checking")).to_have_text("Checking…")
    assert curator.page.evaluate("fields") == ["decisions", "basis"]
    held.continue_()
    expect(curator.shown(".checking")).to_have_count(0)


def test_a_review_goes_on_when_the_service_has_forgotten_its_files(browser, tmp_path):
    with running(tmp_path, cache_bytes=1) as server:
        curator, statuses = Curator(browser, server.url), set()
        curator.page.on("response", lambda response: statuses.add(response.status))
        curator.choose(source=ontology("a", x="wheel"), target=ontology("b", x="wheel"))
        curator.run("Match")
        assert rows(curator.export()) == {("wheel", "wheel"): (False, "")}
        curator.find("wheel")
        curator.press("r")
        assert rows(curator.export()) == {("wheel", "wheel"): (True, "Not")}
        curator.page.context.close()
    assert {status for status in statuses if status >= 400} == {400}
    assert [fault for fault in curator.faults if "status of 400" not in fault] == []


def test_a_failed_check_is_shown_and_can_be_tried_again(curator):
    curator.page.route("**/review?*", lambda route: route.fulfill(body="not JSON"), times=1)
    curator.choose(source=ontology("a", x="wheel"), target=ontology("b", x="wheel"))
    curator.run("Match")
    expect(curator.shown(".notices")).to_contain_text("could not be checked")
    curator.click("Try again")
    expect(curator.shown(".notices")).to_have_count(0)


def test_matching_again_carries_the_decisions_over_to_an_ontology_that_has_changed(
    browser, tmp_path
):
    (source := tmp_path / "source.ttl").write_bytes(ontology("a", x="wheel"))
    with running(tmp_path, file_roots=tmp_path) as server:
        curator = Curator(browser, server.url)
        curator.page.get_by_role("textbox", name="Source").fill(source.as_uri())
        curator.choose(target=ontology("b", x="wheel", y="bell"))
        curator.run("Match")
        curator.press("r")
        curator.page.get_by_role("slider").fill("0.3")
        source.write_bytes(ontology("a", x="wheel", y="bell"))
        curator.run("Match again")
        expect(curator.state).to_have_text("0 accepted · 1 rejected · 1 undecided")
        expect(curator.page.get_by_role("slider")).to_have_value("0.3")
        curator.page.context.close()
    assert curator.faults == []
