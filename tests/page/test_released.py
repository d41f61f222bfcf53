"""What the page of release 0.1.0 kept in a browser, and what it exported from that.

The database has a match, with decisions from before and after "Match again", and a release.
A second one has the release of `kitchen`, with two proposals rejected and one accepted.
A third has a match with a pick from before "Match again".
"""

import json
import re
from pathlib import Path

import pytest

from tests.evolution.kitchen import pairs
from tests.page.curator import rows

expect = pytest.importorskip("playwright.sync_api").expect
SAVED = json.loads(Path(__file__).with_name("saved-by-0.1.0.json").read_text())
EXPORTED = Path(__file__).with_name("exported-by-0.1.0.sssom.tsv").read_bytes()
RELEASE = json.loads(Path(__file__).with_name("release-saved-by-0.1.0.json").read_text())
PICKED = json.loads(Path(__file__).with_name("picked-by-0.1.0.json").read_text())
BLANK = '<link rel="icon" href="page/icon.svg">'
RESTORE = """({ version, stores }) => new Promise((resolve) => {
    indexedDB.deleteDatabase("ontoweld");
    const request = indexedDB.open("ontoweld", version);
    request.onupgradeneeded = () => {
        for (const [name, records] of Object.entries(stores)) {
            const store = request.result.createObjectStore(name);
            for (const [key, value] of records) {
                for (const [field, file] of Object.entries(value.inputs ?? {})) {
                    if (file?.text) value.inputs[field] = new File([file.text], file.name);
                }
                store.put(value, key);
            }
        }
    };
    request.onsuccess = () => resolve(request.result.close());
})"""


def with_database(curator, service, saved):
    curator.page.route(
        "**/blank", lambda route: route.fulfill(content_type="text/html", body=BLANK)
    )
    curator.page.goto(f"{service.url}/blank")
    curator.page.evaluate(RESTORE, saved)
    curator.page.goto(service.url)
    return curator


@pytest.fixture
def returning(curator, service):
    return with_database(curator, service, SAVED)


@pytest.fixture
def updating(curator, service):
    with_database(curator, service, RELEASE).click("Changes", "link")
    curator.click("Proposals", "tab")
    return curator


def test_a_saved_match_opens_with_every_decision(returning):
    expect(returning.state).to_have_text("4 accepted · 3 rejected · 2 undecided")
    expect(returning.page.get_by_role("slider")).to_have_value("0.3")
    assert rows(returning.export()) == rows(EXPORTED)
    returning.find("wheel")
    returning.press("c")
    assert rows(returning.export()) == rows(EXPORTED) | {("wheel", "wheel"): (False, "")}


def test_a_saved_pick_is_kept_and_is_gone_once_cleared(curator, service):
    with_database(curator, service, PICKED)
    others = {("wheel", "wheel"): (True, "Not"), ("bell", "bell"): (False, "")}
    assert rows(curator.export()) == others | {("dynamo", "kickstand"): (True, "")}
    curator.find("dynamo")
    expect(curator.detail.locator(".reason")).to_have_text("Picked by hand")
    curator.press("c")
    assert rows(curator.export()) == others


def test_a_saved_release_opens_with_every_decision(returning):
    returning.click("Changes", "link")
    expect(returning.state).to_have_text("1 accepted · 2 rejected · 0 undecided")
    export = returning.export()
    assert re.findall(rb"(?m)^\w+:(\w+)\t", export) == [b"horn", b"lamp", b"pump", b"tyre"]
    assert rows(export) == {
        ("", ""): (False, ""),
        ("pump", "pump"): (True, ""),
        ("tyre", "tyre"): (True, "Not"),
    }


def test_an_addition_that_a_saved_release_had_made_is_still_made_without_a_decision(returning):
    returning.click("Changes", "link")
    returning.click("Proposals", "tab")
    returning.find("tyre")
    returning.press("c")
    expect(returning.state).to_contain_text("1 undecided")
    assert rows(returning.export())["tyre", "tyre"] == (False, "")


def test_the_guesses_that_a_saved_release_showed_as_made_are_still_made(updating):
    expect(updating.state).to_have_text("1 accepted · 2 rejected · 5 undecided")
    # 0.1.0 exported the same pairs, but with the rejected removal last.
    expected = ["11=1", "3=3", "5=5", "16=6", "17=7", "8=8", "9=9", "20=20"]
    assert pairs(updating.export()) == expected
    updating.find("fork")
    expect(updating.detail).to_contain_text("This is a guess.")
    expect(updating.detail).to_contain_text("The export has this edit.")


def test_a_saved_release_reconsiders_a_removal_too(updating):
    updating.find("water kettle")
    updating.press("r")
    assert pairs(updating.export())[:2] == ["1=1", "2=1"]


def test_running_a_saved_release_again_says_which_edits_now_wait_for_a_decision(updating):
    updating.click("Change inputs")
    updating.run("Predict changes")
    expect(updating.shown(".review")).to_contain_text("The earlier run made 3 undecided edits")
    expect(updating.state).to_contain_text("1 accepted · 2 rejected")


def test_an_export_resumes_with_every_decision(curator):
    inputs = next(body["inputs"] for key, body in SAVED["stores"]["bodies"] if "match" in key)
    sides = {side: inputs[side]["text"].encode() for side in ("source", "target")}
    curator.choose(**sides, inputAlignment=EXPORTED)
    curator.run("Match")
    expect(curator.state).to_contain_text("4 accepted · 3 rejected")
    assert rows(curator.export()).items() >= rows(EXPORTED).items()
