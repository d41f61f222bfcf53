import re

import pytest

from tests.evolution import kitchen
from tests.evolution.kitchen import FILES, pairs
from tests.page.curator import Curator, ontology, rows
from tests.page.steps import delete_in_a_second_tab, kitchen_in, predict
from tests.service.server import running

expect = pytest.importorskip("playwright.sync_api").expect
SCRIPT = "<script>alert(1)</script> horn"


def test_undecided_proposals_export_as_the_service_adapts(curator, service, examples):
    curator.click("Changes", "link")
    expect(curator.shown("form h2")).to_contain_text("new release")
    curator.run("Try the example")
    names = {"source": "source.ttl", "target": "target.owl", "newSource": "source-v2.ttl"}
    names["alignment"] = "reference.sssom.tsv"
    files = {field: (examples / name).read_bytes() for field, name in names.items()}
    adapted = service.client.post("/changes?format=sssom", files=files).content
    assert curator.export() == adapted


def test_decisions_on_proposals_survive_a_reload_and_shape_the_export(curator):
    curator.click("Changes", "link")
    expect(curator.shown("form h2")).to_contain_text("new release")
    table = "subject_id,subject_label,object_id,object_label\n"
    table += "http://a.test/x,x,http://b.test/x,x\nhttp://a.test/y,y,http://b.test/y,y\n"
    curator.choose(
        source=ontology("a", x=SCRIPT, y="wheel"),
        target=ontology("b", x=SCRIPT, y="wheel"),
        newSource=ontology("a", y="wheel"),
        alignment=table.encode(),
    )
    curator.run("Predict changes")
    expect(curator.detail.locator("h3")).to_have_text(SCRIPT)
    expect(curator.detail).to_contain_text("Not in this version")
    curator.click("Proposals", "tab")
    curator.press("r")
    expect(curator.state).to_contain_text("1 rejected")
    curator.page.reload()
    assert set(rows(curator.export())) == {("x", "x"), ("y", "y")}
    curator.press("a")
    assert set(rows(curator.export())) == {("y", "y")}


def test_the_proposal_that_a_key_decides_is_in_view_however_long_the_change(curator):
    wordy = f"id,label,obsolete,definition\nS:4,whisk,true,{'It beats eggs. ' * 300}\n"
    kitchen_in(curator, newSource=wordy.encode())
    curator.click("Changes", "tab")
    curator.find("whisk")
    expect(curator.detail.locator("del.pair")).to_be_in_viewport()


def test_a_change_with_several_proposals_shows_how_many_and_no_key_decides_them(curator):
    second = kitchen.ROWS["ladle"].replace("seen", "again")
    kitchen_in(curator, alignment=FILES["alignment"] + second.encode())
    curator.click("Changes", "tab")
    curator.find("ladle")
    expect(curator.grid.get_by_role("row", selected=True)).to_contain_text("remove+1")
    curator.press("a")
    expect(curator.state).to_contain_text("0 accepted")


def test_a_guess_is_made_only_once_accepted(curator):
    curator.click("Changes", "link")
    expect(curator.shown("form h2")).to_contain_text("new release")
    table = "subject_id,subject_label,object_id,object_label,mapping_cardinality\n"
    table += "http://a.test/x,horn,http://b.test/x,horn,1:1\n"
    curator.choose(
        source=ontology("a", x="horn"),
        target=ontology("b", x="horn", y="wheel"),
        newSource=ontology("a", moved="horn", y="wheel"),
        alignment=table.encode(),
    )
    curator.run("Predict changes")
    curator.click("Proposals", "tab")
    expect(curator.grid.get_by_text("not made")).to_have_count(2)
    expect(curator.detail).to_contain_text("This is a guess.")
    assert rows(curator.export()) == {("horn", "horn"): (False, "")}
    curator.click("Accept shown")
    expect(curator.grid.get_by_text("made", exact=True)).to_have_count(2)
    export = curator.export()
    assert rows(export) == {("horn", "horn"): (True, ""), ("wheel", "wheel"): (True, "")}
    assert b":moved\t" in export
    assert export.count(b"\t1:1\t") == 2
    curator.find("wheel")
    curator.press("r")
    assert rows(curator.export())["wheel", "wheel"] == (True, "Not")


@pytest.fixture
def updating(curator):
    return kitchen_in(curator)


def decide(curator, **keys):
    """Press a key on the first proposal that has each word."""
    for word, key in keys.items():
        curator.find(word)
        curator.press(key)
    curator.find("")


def test_with_every_edit_rejected_the_export_is_the_curators_file(updating):
    decide(updating, S_1="r", S_2="r", ladle="r", whisk="r", fork="r", S_7="r", S_8="r")
    expect(updating.state).to_have_text("0 accepted · 7 rejected · 1 undecided")
    assert updating.export() == FILES["alignment"]


def test_a_plain_table_comes_back_as_that_table(curator):
    lines = ["subject_id;object_id", *(f"{kitchen.OBO}S_{n};{kitchen.OBO}T_{n}" for n in (3, 5))]
    kitchen_in(curator, alignment="\r\n".join(lines).encode())
    assert curator.download() == ("adapted.csv", "\r\n".join([lines[0], lines[2]]).encode())


def test_a_removal_is_reconsidered_when_its_replacement_is_rejected(updating):
    decide(updating, water="r")
    updating.find("tea kettle")
    expect(updating.detail).to_contain_text("is not in the alignment as it now stands")
    expect(updating.grid.get_by_role("row").last).to_contain_text("not made")
    assert pairs(updating.export())[:2] == ["1=1", "2=1"]
    decide(updating, water="c")
    assert pairs(updating.export())[:2] == ["11=1", "4=4"]


def test_decisions_carry_over_when_a_line_of_the_alignment_is_deleted(updating):
    decide(updating, ladle="r", fork="a", colander="a")
    updating.click("Change inputs")
    predict(updating, alignment=kitchen.alignment("plate"))
    expect(updating.shown(".carried")).to_contain_text("Took 3 decisions from the earlier review")
    assert pairs(updating.export()) == ["11=1", "3=3", "4=4", "5=5", "16=6", "7=7", "8=8", "20=20"]

    updating.click("Change inputs")
    predict(updating, alignment=kitchen.alignment("plate", "ladle"))
    expect(updating.state).to_contain_text("2 accepted · 0 rejected")
    expect(updating.shown(".review")).to_contain_text("Kept without effect: 1 decision")


def test_decisions_carry_over_to_a_corrected_release(updating):
    decide(updating, ladle="r", fork="a")
    updating.click("Change inputs")
    predict(updating, newSource=FILES["newSource"] + b"S:30,sieve,,\n")
    expect(updating.state).to_contain_text("1 accepted · 1 rejected")


def test_a_review_whose_url_moves_on_or_is_gone_says_how_to_go_on_and_loses_nothing(
    browser, tmp_path
):
    (release := tmp_path / "new.csv").write_bytes(FILES["newSource"])
    with running(tmp_path, file_roots=tmp_path) as server:
        curator = Curator(browser, server.url)
        curator.click("Changes", "link")
        curator.page.get_by_role("textbox", name="New source URL").fill(release.as_uri())
        predict(curator, **{name: FILES[name] for name in ("source", "target", "alignment")})
        decide(curator, ladle="r", fork="a")
        before = curator.export()
        expect(curator.shown(".notices")).to_have_count(0)
        release.write_bytes(FILES["newSource"] + b"S:30,sieve,,\n")
        curator.page.reload()
        expect(curator.shown(".notices")).to_contain_text("new.csv has changed since this review")
        release.unlink()
        curator.page.reload()
        expect(curator.shown(".notices")).to_contain_text("Give that input as a file")
        curator.click("Change inputs")
        assert predict(curator, newSource=FILES["newSource"]).export() == before
        curator.page.context.close()


def test_a_rejected_addition_is_in_the_curators_xml(curator, service):
    xml = service.client.post("/convert", files={"alignment": FILES["alignment"]}).content
    decide(kitchen_in(curator, alignment=xml), colander="r")
    files = {"alignment": curator.export("alignment")}
    assert pairs(service.client.post("/convert?format=sssom", files=files).content)[-1] == "20≠20"
    expect(curator.shown(".notices")).to_have_count(0)


def test_a_rejection_that_the_curators_table_cannot_hold_is_announced(curator):
    table = f"subject_id;object_id\n{kitchen.OBO}S_5;{kitchen.OBO}T_5\n".encode()
    decide(kitchen_in(curator, alignment=table), colander="r")
    expect(curator.shown(".notices")).to_contain_text("listed only in the other formats")
    assert curator.export("table") == table
    assert rows(curator.export())["colander", "colander"] == (True, "Not")


def test_a_review_that_another_tab_deletes_is_saved_again(updating):
    decide(updating, ladle="r")
    delete_in_a_second_tab(updating.page)
    decide(updating, fork="a")
    before = updating.export()
    updating.page.reload()
    expect(updating.state).to_contain_text("1 accepted · 1 rejected")
    assert updating.export() == before


def test_dictated_edits_are_told_from_guesses(updating):
    expect(updating.shown(".bases")).to_have_text("Proposals: 3 dictated · 2 guessed · 3 left open")
    updating.page.get_by_role("combobox", name="Basis").select_option("guessed")
    shown = updating.grid.locator(".rows .row")
    expect(shown).to_have_text(
        [re.compile(f"{n}.*guessed.*not made") for n in ("fork", "colander")]
    )


def test_findings_follow_the_decisions_and_lead_to_their_proposals(updating):
    decide(updating, whisk="a", fork="a", S_7="a", S_8="a")
    expect(updating.shown(".exported")).to_contain_text("1 error")
    updating.click("Findings", "tab")
    updating.find("exact matches")
    expect(updating.detail).to_contain_text("“frying pan” has 2 exact matches")
    updating.detail.get_by_role("button", name="Reject").last.click()
    updating.find("Obsolete")
    expect(updating.detail).to_contain_text("S:8")
