import ontoweld
from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.ontology.model import Scope
from tests.evolution.samples import S, T, dead, onto, release_of
from tests.evolution.test_proposals import outcome, run
from tests.matching.samples import build

OLD = onto(S, "in out", a={"parents": "in"}, b={"parents": "out"})


def test_only_rows_in_scope_are_edited_though_a_retired_term_has_no_parents():
    new = onto(S, "in out", a=dead("c"), b=dead("d"), c={"parents": "in"}, d={"parents": "out"})
    release = release_of(OLD, new, "a=x", "b=y")
    expected = [("replace", "a=x", "c=x")], ["c=x", "b=y"]
    assert outcome(release, source_roots=[S + "in"]) == expected
    assert outcome(release, exclude=[T + "y"]) == expected


def test_a_successor_out_of_scope_is_for_the_curator_to_decide():
    release = release_of(OLD, onto(S, "in out", a=dead("b"), b={"parents": "out"}), "a=x")
    (proposal,) = run(release, source_roots=[S + "in"])
    assert (proposal.action, proposal.new) == ("review", None)
    assert "'b' is out of scope" in proposal.reason


def test_a_root_that_the_release_removes_is_no_error():
    release = release_of(OLD, onto(S, "in out b"), "a=x")
    assert outcome(release, source_roots=[S + "a"])[0] == [("remove", "a=x", None)]


def test_scope_and_names_limit_the_additions_but_not_the_predictions():
    old, target = build("s:").build(), build("t:", "anvil, oar").build()
    new = build("s:", "anvil, oar", "hammer, kettle, ladder, umbrella, violin")
    new.entity("s:bicycle", "bicycle", deprecated=True).name("s:oar", "Ruder", Scope.LABEL, "de")
    rows = Alignment([Correspondence(f"s:{n}", f"t:{n}") for n in ("bicycle", "hammer", "kettle")])

    def report(**options):
        return ontoweld.predict_changes(old, target, rows, new_source=new.build(), **options)

    def added(found):
        return {each.new.label1 for each in found.proposals if each.action == "add"}

    whole, scoped = report(), report(exclude="t:anvil,t:bicycle", label_language="de")
    assert added(whole) == {"anvil", "oar"}
    assert added(scoped) == {"Ruder"}
    assert added(report(ignore_names=["oar"])) == {"anvil"}
    assert [c.probability for c in scoped.changes] == [c.probability for c in whole.changes] != []
    assert "out of scope are left as they are: 1" in scoped.warnings[-1]
    assert (whole.newly_broken, scoped.newly_broken) == (1, 0)
