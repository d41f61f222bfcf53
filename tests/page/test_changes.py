import pytest

from tests.page.curator import ontology, rows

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
    assert rows(curator.export()) == rows(adapted)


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
    assert set(rows(curator.export())) == {(SCRIPT, SCRIPT), ("y", "y")}
    curator.press("a")
    assert set(rows(curator.export())) == {("y", "y")}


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
    assert b"1:1" not in export
    curator.find("wheel")
    curator.press("r")
    assert rows(curator.export())["wheel", "wheel"] == (True, "Not")
