"""What every flow has from the browser's storage."""

import random

import pytest

from tests.page.curator import Curator, ontology
from tests.page.steps import delete_in_a_second_tab

expect = pytest.importorskip("playwright.sync_api").expect
SIDES = {name: ontology(name, x="wheel", y="bell") for name in ("source", "target")}


def test_a_large_review_opens_again_after_the_browser_was_closed(browser, service, tmp_path):
    """A profile on disk keeps a large record in a file of its own, and reads it another way."""
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot start an ordinary Firefox with a given profile")
    noise = random.Random(0)
    lines = [f"S:{n},part {n},{noise.randbytes(250).hex()}" for n in range(2000)]
    source = "\n".join(["id,label,definition", "S:x,wheel,", *lines]).encode()
    curator = Curator(browser, service.url, tmp_path)
    curator.choose(source=source, target=SIDES["target"])
    curator.run("Match")
    curator.press("r")
    export = curator.export()
    curator.page.context.close()

    curator = Curator(browser, service.url, tmp_path)
    expect(curator.state).to_have_text("0 accepted · 1 rejected · 0 undecided")
    assert curator.export() == export
    curator.page.context.close()


def test_a_review_that_another_tab_deletes_is_saved_again_by_the_next_decision(curator):
    curator.choose(**SIDES)
    curator.run("Match")
    curator.press("a")
    delete_in_a_second_tab(curator.page)
    curator.press("r")
    curator.export()
    curator.page.reload()
    expect(curator.state).to_have_text("1 accepted · 1 rejected · 0 undecided")


def test_so_is_one_whose_database_is_cleared(curator):
    curator.choose(**SIDES)
    curator.run("Match")
    curator.press("a")
    curator.page.evaluate("new Promise((r) => indexedDB.deleteDatabase('ontoweld').onsuccess = r)")
    curator.press("r")
    curator.export()
    curator.page.reload()
    expect(curator.state).to_have_text("1 accepted · 1 rejected · 0 undecided")


def test_two_tabs_have_one_threshold(curator):
    curator.choose(**SIDES)
    curator.run("Match")
    second = curator.page.context.new_page()
    second.goto(curator.page.url)
    second.get_by_role("slider").fill("1")
    expect(curator.page.get_by_role("slider")).to_have_value("1")
    expect(curator.state).to_have_text("0 accepted · 0 rejected · 0 undecided")


def test_decisions_outlast_another_run_in_a_browser_that_cannot_save(curator):
    curator.page.evaluate("() => { IDBObjectStore.prototype.put = () => { throw Error(); }; }")
    curator.choose(**SIDES)
    curator.run("Match")
    expect(curator.shown("#unsaved")).to_contain_text("cannot save the review")
    curator.press("r")
    for source in (SIDES["source"], ontology("source", x="wheel", y="bell", z="horn")):
        curator.click("Change inputs")
        curator.choose(source=source)
        curator.run("Match")
        expect(curator.state).to_have_text("0 accepted · 1 rejected · 1 undecided")
